#include "rules/program.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace quadrille::rules {
namespace {

constexpr char kFirstLetter = 'A';
constexpr std::array<std::string_view, GeneCount - FirstCoordinate> kNames = {
    "wk_file", "wk_rank",  "wr_file", "wr_rank", "bk_file", "bk_rank", "i",    "j",
    "edge",    "distance", "compare", "ifthen",  "adf1",    "adf2",    "adf3", "ifthen"};

/// Removes a subtree from the front of `genes`. A result's branches each start a line, unless both
/// are constants.
std::string take_text(Subtree& genes, int indent) {
  const Gene gene = genes.front();
  genes = genes.subspan(1);
  if (gene < FirstCoordinate) {
    return std::to_string(gene);
  }
  std::string text(kNames[gene - FirstCoordinate]);
  std::string separator = ", ";
  for (int argument = 0; argument < arity(gene); ++argument) {
    if (argument == 1 && gene == Decide && (genes[0] == Decide || genes[1] == Decide)) {
      separator = fmt::format(",\n{:{}}", "", indent + 2);
    }
    text += argument == 0 ? "(" : separator;
    text += take_text(genes, indent + 2);
  }
  return arity(gene) > 0 ? text + ')' : text;
}

enum class Part { Result, Condition, Body };

/// Moves a subtree from the front of `letters` to `tree`. False if it is none of that type.
bool take_tree(std::string_view& letters, Part part, Tree& tree) {
  if (letters.empty() || letters.front() < kFirstLetter ||
      letters.front() >= kFirstLetter + GeneCount) {
    return false;
  }
  const Gene gene = tree.emplace_back(static_cast<Gene>(letters.front() - kFirstLetter));
  letters.remove_prefix(1);
  const bool fits = part == Part::Result ? gene < FirstCoordinate || gene == Decide
                    : part == Part::Body
                        ? gene < FirstCall
                        : gene != Decide && gene != FirstArgument && gene != SecondArgument;
  for (int argument = 0; fits && argument < arity(gene); ++argument) {
    if (!take_tree(letters, gene == Decide && argument == 0 ? Part::Condition : part, tree)) {
      return false;
    }
  }
  return fits;
}

}  // namespace

bool Program::calls(int function) const {
  return std::ranges::find(result, FirstCall + function) != result.end();
}

int Program::size() const {
  std::size_t genes = result.size();
  for (int function = 0; function < kFunctions; ++function) {
    genes += calls(function) ? functions[function].size() : 0;
  }
  return static_cast<int>(genes);
}

std::string Program::to_text() const {
  std::string text;
  for (int function = 0; function < kFunctions; ++function) {
    if (Subtree genes = functions[function]; calls(function)) {
      text += fmt::format("adf{}(i, j) = {}\n", function + 1, take_text(genes, 0));
    }
  }
  Subtree genes = result;
  return fmt::format("{}result = {}\n", text, take_text(genes, 0));
}

std::string Program::to_letters() const {
  std::string letters;
  const auto add = [&](const Tree& tree) {
    for (const Gene gene : tree) {
      letters += static_cast<char>(kFirstLetter + gene);
    }
  };
  add(result);
  std::ranges::for_each(functions, add);
  return letters;
}

std::optional<Program> Program::from_letters(std::string_view letters) {
  Program program;
  const bool whole = take_tree(letters, Part::Result, program.result) &&
                     std::ranges::all_of(program.functions, [&](Tree& body) {
                       return take_tree(letters, Part::Body, body);
                     });
  return whole && letters.empty() ? std::optional(program) : std::nullopt;
}

}  // namespace quadrille::rules
