#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <regex>

#include "cards/image_recipe.hpp"
#include "cli/commands.hpp"
#include "quadrille/boards.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

/// The loader erases whole blocks of this size, and an ECP5 boots only from the start of one.
constexpr int kFlashBlock = 0x10000;
/// Flash addresses wrap to 0 at 16 MiB. This leaves room for the largest ECP5's image.
constexpr int kHighestOffset = 0xd00000;

struct FlashArguments {
  std::string board;
  std::optional<std::string> image;
  std::optional<std::string> offset;
  bool permanent = false;
  bool unprotect = false;
  bool dry_run = false;
};

std::vector<BoardRevision> revisions_of(std::string_view board) {
  std::vector<BoardRevision> revisions;
  std::ranges::copy_if(board_revisions(), std::back_inserter(revisions),
                       [&](const BoardRevision& revision) { return revision.board == board; });
  if (revisions.empty()) {
    throw InputError(fmt::format("unknown board {}: choose from {}", quote(board),
                                 fmt::join(board_names(), ", ")));
  }
  return revisions;
}

/// The loader would take the first device with the right chip, so this picks one for it. With no
/// such chip plugged in there is nothing to pick, and nothing that the loader could disturb.
std::optional<usb::Device> choose_device(const std::vector<BoardRevision>& revisions,
                                         const Globals& globals) {
  const usb::Selector selector = usb_selector(globals.cards.front()).value_or(usb::Selector());
  std::vector<usb::Device> devices;
  try {
    devices = usb::list_devices();
  } catch (const CardError& error) {
    warn(error.what());
  }
  if (!selector.device.empty() && !devices.empty() && selector.choose(devices).high_speed()) {
    throw InputError(
        fmt::format("usb:{} is a running image, which cannot load another: name the "
                    "board's FTDI chip, on its programming port",
                    selector.device));
  }
  std::erase_if(devices, [&](const usb::Device& device) {
    return device.high_speed() ||
           std::ranges::count(revisions, device.product_id, &BoardRevision::product_id) == 0;
  });
  return devices.empty() && selector.device.empty() ? std::nullopt
                                                    : std::optional(selector.choose(devices));
}

int parse_offset(std::string_view text) {
  const bool hexadecimal = same_ignoring_case(text.substr(0, 2), "0x");
  const std::string_view digits = text.substr(hexadecimal ? 2 : 0);
  int offset = 0;
  const auto [end, error] =
      std::from_chars(digits.begin(), digits.end(), offset, hexadecimal ? 16 : 10);
  if (error != std::errc{} || end != digits.end() || offset < 0 || offset > kHighestOffset ||
      offset % kFlashBlock != 0) {
    throw InputError(fmt::format("the offset is {}, not a multiple of {:#x} from 0 to {:#x}",
                                 quote(text), kFlashBlock, kHighestOffset));
  }
  return offset;
}

/// Nothing on USB shows whether a board has a bootloader, so where it may, the user must choose.
int flash_offset(const FlashArguments& arguments) {
  const int bootloader_end = board_fpga(arguments.board).bootloader_end;
  const int offset = arguments.offset ? parse_offset(*arguments.offset) : 0;
  const bool asked_to_replace_it = arguments.offset && offset == 0;
  if (arguments.permanent && offset < bootloader_end && !asked_to_replace_it) {
    throw InputError(fmt::format(
        "this board may keep a bootloader in its flash below {0:#x}. If it has one, keep it with "
        "--offset {0:#x}. If it has none, or to erase it, give --offset 0",
        bootloader_end));
  }
  return offset;
}

/// The loader, aimed at the device, with nothing to do yet.
CommandLine loader_for(const std::vector<BoardRevision>& revisions,
                       const std::optional<usb::Device>& device) {
  const BoardRevision& revision =
      device ? *std::ranges::find(revisions, device->product_id, &BoardRevision::product_id)
             : revisions.front();
  CommandLine command = {"openFPGALoader"};
  for (const std::string_view word : split_words(revision.loader)) {
    command.emplace_back(word);
  }
  if (device) {
    command.insert(command.end(),
                   {"--busdev-num", fmt::format("{}:{}", device->bus, device->address)});
  }
  return command;
}

CommandLine loading(CommandLine command, const FlashArguments& arguments, int offset,
                    const std::string& image) {
  if (arguments.permanent) {
    command.emplace_back("-f");
  }
  if (offset != 0) {
    command.insert(command.end(), {"--offset", fmt::format("{:#x}", offset)});
  }
  if (arguments.unprotect) {
    command.emplace_back("--unprotect-flash");
  }
  command.push_back(image);
  return command;
}

struct LoaderRun {
  bool succeeded = false;
  std::string output;
};

/// Its output goes to stderr as it comes, and is kept, since its exit status names no cause.
LoaderRun run_loader(const CommandLine& command) {
  print_error("{}\n", shell_text(command));
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot run " + command[0]);
  }
  // The child inherits stderr, so that is the pipe while it starts.
  const int own_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  const auto restore = [&] {
    dup2(own_stderr, STDERR_FILENO);
    close(own_stderr);
    close(ends[1]);
  };
  dup2(ends[1], STDERR_FILENO);
  pid_t child = 0;
  try {
    child = start_program(command, STDIN_FILENO, ends[1]);
  } catch (...) {
    restore();
    close(ends[0]);
    throw;
  }
  restore();

  LoaderRun run;
  std::array<char, 4096> buffer{};
  ssize_t size = 0;
  while ((size = TEMP_FAILURE_RETRY(read(ends[0], buffer.data(), buffer.size()))) > 0) {
    run.output.append(buffer.data(), size);
    // A failure to show it must not stop a write to flash half way.
    std::ignore = write(STDERR_FILENO, buffer.data(), size);
  }
  close(ends[0]);
  int status = 0;
  run.succeeded = TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child && WIFEXITED(status) &&
                  WEXITSTATUS(status) == 0;
  return run;
}

std::optional<int> number_in(const std::string& text, const char* pattern) {
  std::smatch match;
  return std::regex_search(text, match, std::regex(pattern)) ? parse_integer<int>(match.str(1))
                                                             : std::nullopt;
}

std::optional<int> size_over_jtag(CommandLine loader) {
  loader.emplace_back("--detect");
  try {
    return number_in(run_loader(loader).output, R"(LFE5U\w*-(\d+))");
  } catch (const std::system_error& error) {
    warn(error.what());
    return std::nullopt;
  }
}

/// The loader would find a wrong size too, but only after the build. A ULX3S's name gives its
/// size, but is typed in by hand, so the FPGA has the last word.
void check_fpga_size(const FlashArguments& arguments, const std::vector<BoardRevision>& revisions,
                     const usb::Device& device) {
  const int wanted = board_fpga(arguments.board).size;
  std::optional<int> size = number_in(device.product, R"(FPGA (\d+)[KF]\b)");
  if (size != wanted && !arguments.dry_run) {
    if (const auto detected = size_over_jtag(loader_for(revisions, device))) {
      size = detected;
    } else if (!size) {
      warn("the FPGA's size could not be read, so it is checked only after the build");
    }
  }
  if (!size || size == wanted) {
    return;
  }
  std::set<std::string_view> fitting;
  for (const BoardRevision& revision : board_revisions()) {
    if (revision.product_id == device.product_id && board_fpga(revision.board).size == size) {
      fitting.insert(revision.board);
    }
  }
  throw InputError(fmt::format("the FPGA of usb:{} is size {}F, and {} is for size {}F: {}",
                               device.port, *size, arguments.board, wanted,
                               fitting.empty()
                                   ? "no image fits this board"
                                   : fmt::format("flash {}", fmt::join(fitting, " or "))));
}

std::string loader_failure(const std::string& output, const FlashArguments& arguments, int offset) {
  const auto says = [&](std::string_view words) { return output.find(words) != std::string::npos; };
  if (says("block protection is set")) {
    const int bootloader_end = board_fpga(arguments.board).bootloader_end;
    return "the flash is write-protected, and nothing was written. " +
           (offset < bootloader_end ? fmt::format("That may guard a bootloader: keep it with "
                                                  "--offset {:#x}, or erase it with --unprotect",
                                                  bootloader_end)
                                    : "To write there all the same, add --unprotect");
  }
  if (says("disable protection failed")) {
    return "the flash is write-protected, and the loader could not lift that, so nothing was "
           "written";
  }
  if (says("mismatch between target's idcode")) {
    return "the image is for another FPGA than this board's, so nothing was loaded";
  }
  return "the loader failed: check that the board is plugged in, that the udev rule is "
         "installed, and that no other program is using it";
}

ExitStatus run_flash(const FlashArguments& arguments, const Globals& globals) {
  globals.refuse_fen("flash");
  const std::vector<BoardRevision> revisions = revisions_of(arguments.board);
  if (globals.cards.size() > 1) {
    throw InputError("flash loads one board at a time");
  }
  if (globals.cards != Globals().cards && !usb_selector(globals.cards.front())) {
    throw InputError("flash loads a board on USB, so --card must be usb or usb:SELECTOR");
  }
  const int offset = flash_offset(arguments);
  const ImageRecipe recipe = arguments.image
                                 ? ImageRecipe{{}, std::filesystem::absolute(*arguments.image)}
                                 : image_recipe(arguments.board);

  std::optional<usb::Device> device = choose_device(revisions, globals);
  if (device && !arguments.image) {
    check_fpga_size(arguments, revisions, *device);
  }
  if (!arguments.dry_run && !arguments.image) {
    if (!device) {
      warn("no board is plugged in yet");
    }
    if (!run_program(recipe.command)) {
      throw std::runtime_error("the bitstream did not build, so nothing was loaded");
    }
    device = choose_device(revisions, globals);
  }
  const CommandLine command =
      loading(loader_for(revisions, device), arguments, offset, recipe.image);
  if (!arguments.dry_run) {
    if (const LoaderRun run = run_loader(command); !run.succeeded) {
      throw CardError(loader_failure(run.output, arguments, offset));
    }
    if (offset != 0) {
      warn(fmt::format("an image at {:#x} runs only if a bootloader starts it", offset));
    }
  }

  if (globals.json) {
    print_json({{"command", command}, {"loaded", !arguments.dry_run}});
  } else if (arguments.dry_run) {
    print_output("{}\n", shell_text(command));
  } else if (revisions.front().fast_baud == 0) {
    print_output(
        "loaded; plug in the USB-C port, and check it with: quadrille selftest --card usb\n");
  } else {
    print_output("loaded; check it with: quadrille selftest --card usb{}\n",
                 device ? ":" + device->port : "");
  }
  return Success;
}

}  // namespace

Command add_flash(CLI::App& app) {
  const auto arguments = std::make_shared<FlashArguments>();
  CLI::App* parser =
      app.add_subcommand("flash", "Build a board's bitstream if need be, and load it");
  parser
      ->add_option("board", arguments->board,
                   fmt::format("One of {}", fmt::join(board_names(), ", ")))
      ->required();
  parser->add_option("--image", arguments->image, "Load this bitstream instead")
      ->check(CLI::ExistingFile);
  CLI::Option* permanent = parser->add_flag("--permanent", arguments->permanent,
                                            "Write to flash, so that it survives power-off");
  parser
      ->add_option("--offset", arguments->offset,
                   "Where in flash. On a ULX3S, 0x200000 keeps a bootloader and 0 erases it")
      ->type_name("ADDRESS")
      ->needs(permanent);
  parser
      ->add_flag("--unprotect", arguments->unprotect,
                 "Lift the flash's write protection for this write")
      ->needs(permanent);
  parser->add_flag("--dry-run", arguments->dry_run, "Only print the loader's command");
  return {parser, [arguments](const Globals& globals) { return run_flash(*arguments, globals); }};
}

}  // namespace quadrille::cli
