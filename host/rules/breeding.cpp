#include "rules/breeding.hpp"

namespace quadrille::rules {
namespace {

int below(std::size_t bound, Random& random) { return static_cast<int>(random() % bound); }
bool one_in(int times, Random& random) { return below(times, random) == 0; }

/// Where an expression stands decides what it may use.
enum class Scope { Condition, Body };

Gene random_terminal(Scope scope, Random& random) {
  if (scope == Scope::Body && one_in(2, random)) {
    return static_cast<Gene>(FirstArgument + below(2, random));
  }
  return static_cast<Gene>(one_in(3, random) ? 1 + below(8, random)
                                             : FirstCoordinate + below(kCoordinates, random));
}

/// Koza's grow method, with a function at the top unless `depth` is 0.
void grow(Tree& tree, Scope scope, int depth, Random& random) {
  if (depth == 0) {
    tree.push_back(random_terminal(scope, random));
    return;
  }
  constexpr std::array kCommon = {Distance, Distance, Distance, Compare,
                                  Compare,  Compare,  Edge,     IfThen};
  const bool calls = scope == Scope::Condition && one_in(6, random);
  const Gene gene =
      tree.emplace_back(calls ? static_cast<Gene>(FirstCall + below(kFunctions, random))
                              : kCommon[below(kCommon.size(), random)]);
  for (int argument = 0; argument < arity(gene); ++argument) {
    grow(tree, scope, one_in(2, random) ? 0 : depth - 1, random);
  }
}

void grow_result(Tree& tree, int depth, Random& random) {
  tree.push_back(depth == 0 ? Zero : Decide);
  if (depth > 0) {
    grow(tree, Scope::Condition, 1 + below(3, random), random);
    grow_result(tree, depth - 1, random);
    grow_result(tree, depth - 1, random);
  }
}

/// The places in a result's tree at which each type of subtree starts.
struct Places {
  std::vector<std::size_t> results, conditions, expressions;

  explicit Places(const Tree& tree) {
    for (std::size_t place = 0; place < tree.size();) {
      results.push_back(place);
      if (tree[place++] == Decide) {
        conditions.push_back(place);
        for (const std::size_t end = place + subtree(Subtree(tree).subspan(place)).size();
             place < end; ++place) {
          expressions.push_back(place);
        }
      }
    }
  }
};

std::size_t any_of(const std::vector<std::size_t>& places, Random& random) {
  return places[below(places.size(), random)];
}

Subtree at(const Tree& tree, std::size_t place) { return subtree(Subtree(tree).subspan(place)); }

/// `genes` may be a part of `tree`.
void replace(Tree& tree, std::size_t place, Subtree genes) {
  const Subtree whole = tree;
  const Subtree after = whole.subspan(place + at(tree, place).size());
  Tree next;
  next.reserve(place + genes.size() + after.size());
  for (const Subtree part : {whole.first(place), genes, after}) {
    next.insert(next.end(), part.begin(), part.end());
  }
  tree = std::move(next);
}

/// Puts a decision at a result's place, with that result as one of its branches.
void insert_decision(Tree& tree, std::size_t place, Subtree condition, Random& random) {
  Tree decision = {Decide};
  decision.insert(decision.end(), condition.begin(), condition.end());
  const Subtree kept = at(tree, place);
  decision.push_back(Zero);
  decision.insert(decision.end() - below(2, random), kept.begin(), kept.end());
  replace(tree, place, decision);
}

/// Walks down two results by the same branches for a while, to places that have the same role in
/// related programs. So a child can join what each parent gained.
std::pair<std::size_t, std::size_t> homologous_places(const Tree& a, const Tree& b,
                                                      Random& random) {
  std::array<std::size_t, 2> places = {0, 0};
  do {
    const bool otherwise = one_in(2, random);
    if (a[places[0]] != Decide || b[places[1]] != Decide) {
      break;
    }
    for (const auto& [tree, place] : {std::pair(&a, places.data()), {&b, &places[1]}}) {
      *place += 1 + at(*tree, *place + 1).size();
      *place += otherwise ? at(*tree, *place).size() : 0;
    }
  } while (!one_in(3, random));
  return {places[0], places[1]};
}

}  // namespace

Program random_program(Random& random) {
  Program program;
  grow_result(program.result, 1 + below(4, random), random);
  for (Tree& body : program.functions) {
    grow(body, Scope::Body, 1 + below(3, random), random);
  }
  return program;
}

Program crossed(Program mother, const Program& father, Random& random) {
  const int kind = below(20, random);
  if (kind == 0) {
    const int function = below(kFunctions, random);
    Tree& body = mother.functions[function];
    const Subtree given =
        at(father.functions[function], below(father.functions[function].size(), random));
    replace(body, below(body.size(), random), given);
    return mother;
  }
  if (kind < 8) {
    const auto [own, other] = homologous_places(mother.result, father.result, random);
    replace(mother.result, own, at(father.result, other));
    return mother;
  }
  const Places own(mother.result);
  const Places other(father.result);
  if (kind < 11 || own.conditions.empty() || other.conditions.empty()) {
    const Subtree given = at(father.result, any_of(other.results, random));
    replace(mother.result, any_of(own.results, random), given);
  } else if (kind < 16) {
    const Subtree given = at(father.result, any_of(other.conditions, random));
    insert_decision(mother.result, any_of(own.results, random), given, random);
  } else {
    const Subtree given = at(father.result, any_of(other.expressions, random));
    replace(mother.result, any_of(own.expressions, random), given);
  }
  return mother;
}

Program mutated(Program program, Random& random) {
  const Places places(program.result);
  const int kind = places.conditions.empty() ? 0 : below(10, random);
  Tree fresh;
  if (kind < 5) {
    grow(fresh, Scope::Condition, 1 + below(3, random), random);
    insert_decision(program.result, any_of(places.results, random), fresh, random);
  } else if (kind < 8) {
    grow(fresh, Scope::Condition, below(3, random), random);
    replace(program.result, any_of(places.expressions, random), fresh);
  } else if (kind == 8) {
    const std::size_t condition = any_of(places.conditions, random);
    std::size_t branch = condition + at(program.result, condition).size();
    branch += one_in(2, random) ? at(program.result, branch).size() : 0;
    replace(program.result, condition - 1, at(program.result, branch));
  } else {
    Tree& body = program.functions[below(kFunctions, random)];
    grow(fresh, Scope::Body, below(3, random), random);
    replace(body, below(body.size(), random), fresh);
  }
  return program;
}

}  // namespace quadrille::rules
