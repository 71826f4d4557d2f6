#include "rules/population.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <sstream>

#include "files/line_reader.hpp"
#include "quadrille/error.hpp"
#include "rules/breeding.hpp"
#include "threads/threads.hpp"

namespace quadrille::rules {
namespace {

constexpr std::string_view kFormat = "quadrille-population 1";
constexpr int kCrossoverPercent = 75;
constexpr int kMutationPercent = 15;
constexpr int kTournament = 7;
/// The accuracy that a gene must earn.
constexpr double kParsimony = 5e-5;

/// Each individual has a stream of its own, so that threads can make them in any order.
Random stream_of(std::uint32_t seed, std::size_t generation, std::size_t index) {
  return Random((std::uint64_t{seed} * 0x9e3779b97f4a7c15) ^ (generation << 32U | index));
}

}  // namespace

Population::Population(const Settings& settings, const Cases& cases, int threads,
                       const std::filesystem::path& saved)
    : settings_(settings), judges_(threads, Judge(cases)) {
  if (exists(saved) && file_size(saved) > 0) {
    load(saved);
    return;
  }
  replace_all([&](std::size_t index) {
    for (Random random = stream_of(settings_.seed, 0, index);;) {
      if (Program program = random_program(random); program.size() <= settings_.most_genes) {
        return program;
      }
    }
  });
  record();
}

void Population::replace_all(const std::function<Program(std::size_t)>& make) {
  std::vector<Individual> next(settings_.population);
  std::vector<double> merits(next.size());
  std::atomic<std::size_t> taken = 0;
  on_threads(static_cast<int>(judges_.size()), [&](int thread) {
    for (std::size_t index = taken++; index < next.size(); index = taken++) {
      Individual& individual = next[index] = {make(index)};
      individual.accuracy = judges_[thread].improve(individual.program);
      merits[index] = individual.accuracy - kParsimony * individual.program.size();
    }
  });
  individuals_ = std::move(next);
  merits_ = std::move(merits);
}

const Individual& Population::best() const {
  return individuals_[std::ranges::max_element(merits_) - merits_.begin()];
}

void Population::record() {
  double sum = 0;
  for (const Individual& individual : individuals_) {
    sum += individual.accuracy;
  }
  history_.push_back({best().accuracy, sum / settings_.population, best().program.size()});
}

Program Population::child(std::size_t index) const {
  if (index == 0) {
    return best().program;
  }
  Random random = stream_of(settings_.seed, history_.size(), index);
  const auto select = [&]() -> const Program& {
    std::size_t winner = random() % merits_.size();
    for (int round = 1; round < kTournament; ++round) {
      const std::size_t rival = random() % merits_.size();
      winner = merits_[rival] > merits_[winner] ? rival : winner;
    }
    return individuals_[winner].program;
  };
  const Program& mother = select();
  const auto percent = static_cast<int>(random() % 100);
  if (percent >= kCrossoverPercent + kMutationPercent) {
    return mother;
  }
  const Program program =
      percent < kCrossoverPercent ? crossed(mother, select(), random) : mutated(mother, random);
  // A function that nothing calls is under no pressure, so it has a limit of its own.
  const bool fits =
      program.size() <= settings_.most_genes &&
      std::ranges::all_of(program.functions, [](const Tree& body) { return body.size() <= 32; });
  return fits ? program : mother;
}

void Population::breed() {
  replace_all([this](std::size_t index) { return child(index); });
  record();
}

std::string Population::heading() const {
  return fmt::format("rules KRK --population {} --max-size {} --seed {}{}", settings_.population,
                     settings_.most_genes, settings_.seed,
                     settings_.only ? fmt::format(" --class {}", *settings_.only) : "");
}

/// The format, the settings and the number of generations; a line for each of those, and for each
/// program; and the CRC-32 of all that.
std::string Population::to_text() const {
  std::string text = fmt::format("{}\n{}\n{}\n", kFormat, heading(), history_.size());
  for (const Generation& each : history_) {
    text += fmt::format("{} {} {}\n", each.best_accuracy, each.mean_accuracy, each.best_size);
  }
  for (const Individual& individual : individuals_) {
    text += individual.program.to_letters() + '\n';
  }
  return text + fmt::format("{:08x}\n", checksum_of(text));
}

void Population::load(const std::filesystem::path& path) {
  LineReader reader({path.string()}, InputFile::Use::Output);
  std::uint32_t checksum = 0;
  const auto require = [&](bool holds) {
    if (!holds) {
      throw InputError(reader.locate("the population is damaged; remove this file to start again"));
    }
  };
  const auto next_line = [&] {
    const std::optional<std::string> line = reader.next();
    require(line.has_value());
    checksum = checksum_of(*line + '\n', checksum);
    return *line;
  };
  if (next_line() != kFormat) {
    throw InputError(reader.locate(fmt::format("expected '{}'; choose another folder", kFormat)));
  }
  if (const std::string found = next_line(); found != heading()) {
    throw InputError(reader.locate(
        fmt::format("this is a run of '{}', not '{}'; repeat its settings or choose another folder",
                    found, heading())));
  }
  std::size_t generations = 0;
  std::istringstream(next_line()) >> generations;
  while (history_.size() < generations) {
    Generation& each = history_.emplace_back();
    std::istringstream(next_line()) >> each.best_accuracy >> each.mean_accuracy >> each.best_size;
  }
  std::vector<Program> programs;
  while (std::ssize(programs) < settings_.population) {
    std::optional<Program> program = Program::from_letters(next_line());
    require(program.has_value());
    programs.push_back(std::move(*program));
  }
  require(generations > 0 && reader.next() == fmt::format("{:08x}", checksum));
  replace_all([&](std::size_t index) { return programs[index]; });
}

}  // namespace quadrille::rules
