// `learn rules`.
#include <fmt/format.h>

#include <numeric>

#include "cli/endgame_build.hpp"
#include "cli/learn.hpp"
#include "cli/run_folder.hpp"
#include "learn/plots.hpp"
#include "os/interrupt.hpp"
#include "quadrille/error.hpp"
#include "rules/population.hpp"

namespace quadrille::cli {
namespace {

constexpr int kPopulationForOneClass = 1000;
constexpr double kSecondsBetweenSaves = 2;

struct RulesArguments {
  std::string ending;
  std::string folder;
  rules::Settings settings;
  std::optional<int> population;
  int generations = 100;
};

void evolve(rules::Population& population, int generations, const Output& saved) {
  const std::atomic<bool>& interrupt = defer_termination();
  ProgressLine progress("evolving");
  Stopwatch since_saved;
  while (std::ssize(population.history()) <= generations && !interrupt) {
    population.breed();
    const auto& latest = population.history().back();
    progress.show(
        static_cast<double>(population.history().size() - 1) / generations,
        fmt::format("accuracy {:.1f}%, {} nodes", 100 * latest.best_accuracy, latest.best_size));
    if (since_saved.seconds() >= kSecondsBetweenSaves) {
      saved.replace_with(population.to_text());
      since_saved = {};
    }
  }
  saved.replace_with(population.to_text());
  if (interrupt) {
    throw std::runtime_error("interrupted; the same command carries on");
  }
}

struct Outcome {
  const rules::Cases& cases;
  std::vector<std::size_t> right;

  [[nodiscard]] std::vector<double> accuracies() const {
    std::vector<double> shares(right.size());
    for (std::size_t label = 0; label < right.size(); ++label) {
      shares[label] =
          static_cast<double>(right[label]) / static_cast<double>(cases.classes[label].size);
    }
    return shares;
  }
};

std::string summary_of(const Outcome& outcome, double accuracy, std::optional<int> only) {
  const std::string found = !only
                                ? ""
                                : fmt::format(
                                      "it finds {} of the {} mates in {}, and rejects {:.2f}% of "
                                      "the other {} positions\n",
                                      outcome.right[1], outcome.cases.classes[1].size, *only,
                                      100 * outcome.accuracies()[0], outcome.cases.classes[0].size);
  return fmt::format("{}mean class accuracy {:.2f}%, adjusted fitness {:.4f}\n", found,
                     100 * accuracy, rules::adjusted_fitness(accuracy));
}

std::string heading_of(std::optional<int> only) {
  return fmt::format(
      "# quadrille-rules 1\n# For KRK with Black to move, mirrored as in 'endgame export KRK'. It "
      "gives {}.\n",
      only ? fmt::format("1 for a mate in {}, and otherwise 0", *only)
           : "the moves to mate, if it is won");
}

void learn_rules(RulesArguments arguments, const Globals& globals) {
  const auto material = endgame::Material::parse(arguments.ending);
  if (material.name() != "KRK") {
    throw InputError(fmt::format("rules are learned for KRK alone, not for {}", material.name()));
  }
  if (globals.weights) {
    throw InputError("learn rules evaluates no position, so it takes no --weights");
  }
  rules::Settings& settings = arguments.settings;
  settings.population =
      arguments.population.value_or(settings.only ? kPopulationForOneClass : settings.population);
  const CardSet cards = globals.open_cards();
  const RunFolder folder(arguments.folder, "population.txt",
                         {{"rules.txt", FileKind::Rules},
                          {"fitness.svg", FileKind::Svg},
                          {"classes.svg", FileKind::Svg}});
  const Output saved(folder.record(), FileKind::Population);
  const Stopwatch stopwatch;
  const rules::Cases cases(*build_table(material, {}, cards), settings.only);
  std::optional<Staging> keeps_other_runs_out(Output(folder.path_of("rules.txt"), FileKind::Rules));
  rules::Population population(settings, cases, globals.threads, folder.record());
  evolve(population, arguments.generations, saved);
  keeps_other_runs_out.reset();

  // The figures are those of the program as it is printed, from a judge that remembers nothing.
  const rules::Program& program = population.best().program;
  const Outcome outcome = {cases, rules::Judge(cases).count_right(program)};
  const std::vector<double> accuracies = outcome.accuracies();
  const double accuracy =
      std::reduce(accuracies.begin(), accuracies.end()) / static_cast<double>(accuracies.size());
  const std::string path =
      folder.save_text("rules.txt", FileKind::Rules, heading_of(settings.only) + program.to_text());
  folder.save_picture("fitness.svg", [&] { return learn::draw_fitness(population.history()); });
  folder.save_picture("classes.svg",
                      [&] { return learn::draw_classes(accuracies, settings.only); });
  const std::size_t generations = population.history().size() - 1;
  if (!globals.json) {
    print_output("{}\n{}{} nodes, after {} generations; the program is in {}\n", program.to_text(),
                 summary_of(outcome, accuracy, settings.only), program.size(), generations, path);
    return;
  }
  Json classes = Json::array();
  for (std::size_t label = 0; label < accuracies.size(); ++label) {
    classes.push_back({{"result", label},
                       {"mate_in", !settings.only ? Json(label)
                                   : label == 1   ? Json(*settings.only)
                                                  : Json()},
                       {"positions", cases.classes[label].size},
                       {"right", outcome.right[label]}});
  }
  print_json({{"mean_class_accuracy", accuracy},
              {"adjusted_fitness", rules::adjusted_fitness(accuracy)},
              {"program", program.to_text()},
              {"size", program.size()},
              {"classes", classes},
              {"generations", generations},
              {"seconds", stopwatch.seconds()}});
}

}  // namespace

Command add_learn_rules(CLI::App& learn) {
  const auto arguments = std::make_shared<RulesArguments>();
  CLI::App* parser =
      add_method(learn, "rules", "A short program for an endgame table, by genetic programming",
                 arguments->folder, arguments->settings.seed);
  parser->add_option("ending", arguments->ending, "KRK")->required();
  parser
      ->add_option("--class", arguments->settings.only,
                   "Tell only mates in so many moves from the rest")
      ->transform(whole_number(0, rules::kLongestMate));
  parser
      ->add_option("--population", arguments->population,
                   "Programs; by default 5000, or 1000 with --class")
      ->transform(whole_number(2, 1'000'000));
  add_number(*parser, "--generations", arguments->generations,
             "Generations; raising it extends a run", 1, 1'000'000);
  add_number(*parser, "--max-size", arguments->settings.most_genes, "The most nodes in a program",
             10, 2000);
  return {parser, [arguments, program = learn.get_parent()](const Globals& globals) {
            learn_rules(*arguments, on_every_core(globals, *program));
            return Success;
          }};
}

}  // namespace quadrille::cli
