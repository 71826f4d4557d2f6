#include "cli/learn.hpp"

#include "cli/commands.hpp"
#include "os/system.hpp"
#include "quadrille/error.hpp"
#include "threads/threads.hpp"

namespace quadrille::cli {

CLI::App* add_method(CLI::App& learn, const std::string& name, const std::string& help,
                     std::string& folder, std::uint32_t& seed) {
  CLI::App* parser = learn.add_subcommand(name, help);
  parser->add_option("-o,--output", folder, "The run's folder; a run that is there carries on")
      ->required();
  add_number(*parser, "--seed", seed, "Seeds the run's random choices", 0, UINT32_MAX);
  return parser;
}

Globals on_every_core(Globals globals, const CLI::App& program) {
  if (program.count("--threads") == 0 && program.count("--card") == 0) {
    globals.threads = threads_that_fit(std::min(usable_cores(), kMostThreads));
  }
  return globals;
}

Command add_learn(CLI::App& app) {
  CLI::App* parser = app.add_subcommand("learn", "Learn the evaluation, a style, or endgame rules");
  parser->require_subcommand(1);
  const std::array methods = {add_learn_games(*parser),  add_learn_network(*parser),
                              add_learn_pieces(*parser), add_learn_tables(*parser),
                              add_learn_style(*parser),  add_learn_rules(*parser)};
  return {parser, [methods](const Globals& globals) {
            globals.refuse_fen("learn");
            if (globals.offload.mode == Offload::Mode::On || globals.endgames) {
              throw InputError(
                  "so that a run repeats, learn takes no offload options but --offload off, and no "
                  "--endgames");
            }
            const auto is_chosen = [](const Command& method) { return method.parser->parsed(); };
            return std::ranges::find_if(methods, is_chosen)->run(globals);
          }};
}

}  // namespace quadrille::cli
