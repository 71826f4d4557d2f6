#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "cards/image_recipe.hpp"
#include "cli/commands.hpp"
#include "quadrille/boards.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

struct FlashArguments {
  std::string board;
  std::optional<std::string> image;
  bool permanent = false;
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

CommandLine loader_command(const FlashArguments& arguments, const std::string& image,
                           const std::vector<BoardRevision>& revisions,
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
  if (arguments.permanent) {
    command.emplace_back("-f");
  }
  command.push_back(image);
  return command;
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
  const ImageRecipe recipe = arguments.image
                                 ? ImageRecipe{{}, std::filesystem::absolute(*arguments.image)}
                                 : image_recipe(arguments.board);

  std::optional<usb::Device> device = choose_device(revisions, globals);
  if (!arguments.dry_run && !arguments.image) {
    if (!device) {
      warn("no board is plugged in yet");
    }
    if (!run_program(recipe.command)) {
      throw std::runtime_error("the bitstream did not build, so nothing was loaded");
    }
    device = choose_device(revisions, globals);
  }
  const CommandLine command = loader_command(arguments, recipe.image, revisions, device);
  if (!arguments.dry_run) {
    fmt::print(stderr, "{}\n", shell_text(command));
    if (!run_program(command)) {
      throw CardError(
          "the loader failed: check that the board is plugged in, that the udev rule is "
          "installed, and that no other program is using it");
    }
  }

  if (globals.json) {
    print_json({{"command", command}, {"loaded", !arguments.dry_run}});
  } else if (arguments.dry_run) {
    fmt::print("{}\n", shell_text(command));
  } else if (revisions.front().fast_baud == 0) {
    fmt::print(
        "loaded; plug in the USB-C port, and check it with: quadrille selftest --card usb\n");
  } else {
    fmt::print("loaded; check it with: quadrille selftest --card usb{}\n",
               device ? ":" + device->location() : "");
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
  parser->add_flag("--permanent", arguments->permanent,
                   "Write to flash, so that it survives power-off");
  parser->add_flag("--dry-run", arguments->dry_run, "Only print the loader's command");
  return {parser, [arguments](const Globals& globals) { return run_flash(*arguments, globals); }};
}

}  // namespace quadrille::cli
