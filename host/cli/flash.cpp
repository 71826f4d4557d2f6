#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>
#include <regex>

#include "boards/boards.hpp"
#include "cards/image_label.hpp"
#include "cards/image_recipe.hpp"
#include "cli/commands.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

/// The loader erases whole blocks of this size, and an ECP5 boots only from the start of one.
constexpr int kFlashBlock = 0x10000;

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

bool has_ftdi_chip(const std::vector<BoardRevision>& revisions) {
  return revisions.front().product_id != 0;
}

/// The loader would take the first device with the right chip, so this picks one for it. With no
/// such chip plugged in there is nothing to pick, and nothing that the loader could disturb. Of
/// several CMSIS-DAP probes, it takes none.
std::optional<usb::Device> choose_device(const std::vector<BoardRevision>& revisions,
                                         const Globals& globals) {
  if (!has_ftdi_chip(revisions)) {
    return std::nullopt;
  }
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

int parse_offset(std::string_view text, int last) {
  const bool hexadecimal = same_ignoring_case(text.substr(0, 2), "0x");
  const std::string_view digits = text.substr(hexadecimal ? 2 : 0);
  int offset = 0;
  const auto [end, error] =
      std::from_chars(digits.begin(), digits.end(), offset, hexadecimal ? 16 : 10);
  if (error != std::errc{} || end != digits.end() || offset < 0 || offset > last ||
      offset % kFlashBlock != 0) {
    throw InputError(fmt::format("the offset is {}, not a multiple of {:#x} from 0 to {:#x}",
                                 quote(text), kFlashBlock, last));
  }
  return offset;
}

/// Nothing on USB shows whether a board has a bootloader, so where it may, the user must choose.
int flash_offset(const FlashArguments& arguments) {
  const int bootloader_end = board_fpga(arguments.board).bootloader_end;
  const int offset = arguments.offset
                         ? parse_offset(*arguments.offset, board_fpga(arguments.board).last_offset)
                         : 0;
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

/// Its exit status names no cause, so its output is needed too.
ProgramRun run_loader(const CommandLine& command) {
  print_error("{}\n", shell_text(command));
  return run_program(command);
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
  } catch (const ProcessError& error) {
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
      warn("the FPGA's size could not be read, so only the loader checks it");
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

/// Whether the file says that it is for this board.
bool check_image(const std::string& path, std::string_view board) {
  const auto labelled = board_of_image(path);
  if (!labelled) {
    warn("the image does not say which board it is for, so only its FPGA is checked, as it loads");
  } else if (*labelled != board) {
    throw InputError(fmt::format("the image {} is for {}, not for {}: take quadrille-{}.bit",
                                 quote(path), quote(*labelled), board, board));
  }
  return labelled.has_value();
}

void check_card(const Globals& globals, const std::vector<BoardRevision>& revisions) {
  if (globals.cards.size() > 1) {
    throw InputError("flash loads one board at a time");
  }
  if (globals.cards == Globals().cards) {
    return;
  }
  if (has_ftdi_chip(revisions) && !usb_selector(globals.cards.front())) {
    throw InputError("flash loads this board over USB, so --card must be usb or usb:SELECTOR");
  }
  if (!has_ftdi_chip(revisions)) {
    throw InputError(
        "the loader finds this board's programmer by itself: leave out --card, and "
        "unplug any other CMSIS-DAP probe");
  }
}

ExitStatus run_flash(const FlashArguments& arguments, const Globals& globals) {
  globals.refuse_fen("flash");
  const std::vector<BoardRevision> revisions = revisions_of(arguments.board);
  check_card(globals, revisions);
  const int offset = flash_offset(arguments);
  const ImageRecipe recipe = arguments.image
                                 ? ImageRecipe{{}, std::filesystem::absolute(*arguments.image)}
                                 : image_recipe(arguments.board);

  const bool for_this_board =
      !arguments.image || check_image(recipe.image.string(), arguments.board);

  std::optional<usb::Device> device = choose_device(revisions, globals);
  if (device && for_this_board) {
    check_fpga_size(arguments, revisions, *device);
  }
  if (!arguments.dry_run && !arguments.image) {
    if (!device && has_ftdi_chip(revisions)) {
      warn("no board is plugged in yet");
    }
    if (!run_program(recipe.command).succeeded) {
      throw std::runtime_error("the bitstream did not build, so nothing was loaded");
    }
    device = choose_device(revisions, globals);
  }
  const CommandLine command =
      loading(loader_for(revisions, device), arguments, offset, recipe.image.string());
  if (!arguments.dry_run) {
    if (const ProgramRun run = run_loader(command); !run.succeeded) {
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
  } else if (!has_ftdi_chip(revisions)) {
    print_output("loaded; check it with: quadrille selftest --card serial:/dev/ttyACM0\n");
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
  parser->add_option("--image", arguments->image, "Load this ready image, and build none")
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
