#include "cli/run.hpp"

#include <iostream>
#include <sstream>

#include "cards/timed_cards.hpp"
#include "cli/grammar.hpp"
#include "os/interrupt.hpp"
#include "os/system.hpp"
#include "player/full_player.hpp"
#include "quadrille/error.hpp"
#include "uci/server.hpp"

namespace quadrille::cli {
namespace {

/// Counting the contexts is asking for them.
void settle_offload(Offload& offload) {
  if (offload.in_flight) {
    if (offload.mode == Offload::Mode::Off) {
      throw InputError("--in-flight does not apply with --offload off");
    }
    offload.mode = Offload::Mode::On;
  }
}

ExitStatus speak_uci(const Globals& globals) {
  globals.refuse_fen("UCI, which takes a position command");
  if (globals.json) {
    throw InputError("--json needs a command");
  }
  reserve_standard_input("the UCI commands");
  uci::serve(std::cin, std::cout, [&](uci::Player::Say say) {
    return std::make_unique<uci::FullPlayer>(
        std::move(say), uci::Defaults{globals.threads, globals.chess960, globals.tune},
        uci::FullPlayer::Sources{globals.cards, globals.card_options(), globals.offload,
                                 globals.weights.value_or("shipped"),
                                 globals.endgames.value_or("")});
  });
  return Success;
}

ExitStatus dispatch(int argc, char** argv) {
  auto [app, globals, commands] = Grammar();
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    std::ostringstream complaint;
    const int status = app.exit(error, std::cout, complaint);
    print_text(stderr, complaint.str());
    return status == 0 ? Success : BadInput;
  }

  std::ranges::for_each(globals.cards, check_card_name);
  check_link(globals.cards, globals.link);
  if (globals.traces && std::ranges::count(globals.cards, "rtl") == 0 &&
      !app.got_subcommand("explain")) {
    throw InputError("--trace needs --card rtl");
  }
  settle_offload(globals.offload);
  if (globals.encoding) {
    const Decoder refused_if_unknown(*globals.encoding);
  }
  const auto command =
      std::ranges::find_if(commands, [](const Command& each) { return each.parser->parsed(); });
  const ExitStatus status = command == commands.end() ? speak_uci(globals) : command->run(globals);
  if (globals.traces) {
    globals.traces->check();
  }
  return status;
}

ExitStatus fail(const std::exception& error, ExitStatus status) {
  print_error("quadrille: {}\n", error.what());
  return status;
}

ExitStatus run_guarded(int argc, char** argv) {
  try {
    return dispatch(argc, argv);
  } catch (const InputError& error) {
    return fail(error, BadInput);
  } catch (const std::bad_alloc&) {
    return fail(std::runtime_error("there is not enough memory"), Failure);
  } catch (const std::exception& error) {
    return fail(error, Failure);
  }
}

}  // namespace

int run(int argc, char** argv) {
  prepare_process();
  const int status = run_guarded(argc, argv);
  resume_interrupt();
  return status;
}

}  // namespace quadrille::cli
