// When the host believes a job.
#include "offload/question.hpp"

#include "support/catch.hpp"

namespace quadrille::testing {
namespace {

constexpr int kPly = 5;
constexpr Score kDoubt = 50;

Question asked(NodeType type, Score beta, Score doubt = kDoubt, Features features = {}) {
  const Node node = {.ply = kPly, .depth = 6, .window = {beta - 1, beta}, .type = type};
  return {node, doubt, DrawGrades(features)};
}

/// As a card would answer, had it found `score`.
std::optional<Score> believed(const Question& question, Score score) {
  SearchJob job;
  job.score = score;
  job.bound = score >= question.beta() ? Bound::Lower : Bound::Upper;
  return question.score(job);
}

}  // namespace

TEST_CASE("A doubted job settles a node only as expected, and by the margin") {
  const Question cut = asked(NodeType::Cut, 100);
  CHECK(believed(cut, 180) == 130);
  CHECK(believed(cut, 150) == 100);
  CHECK_FALSE(believed(cut, 149));
  CHECK_FALSE(believed(cut, -500));

  const Question all = asked(NodeType::All, 100);
  CHECK(believed(all, 20) == 70);
  CHECK(believed(all, 49) == 99);
  CHECK_FALSE(believed(all, 50));
  CHECK_FALSE(believed(all, 500));
}

TEST_CASE("With no doubt, every answer stands") {
  const Question question = asked(GENERATE(NodeType::Cut, NodeType::All), 100, 0);
  CHECK(question.beta() == 100);
  CHECK(believed(question, 99) == 99);
  CHECK(believed(question, 100) == 100);
}

TEST_CASE("A job that meets its node limit settles nothing") {
  CHECK_FALSE(
      asked(GENERATE(NodeType::Cut, NodeType::All), 100, GENERATE(0, kDoubt)).score(SearchJob()));
}

TEST_CASE("Doubt moves no mate, and makes none") {
  CHECK(believed(asked(NodeType::Cut, 100), mates_at(3)) == mates_at(kPly + 3));
  CHECK(believed(asked(NodeType::All, 100), mated_at(4)) == mated_at(kPly + 4));
  CHECK(asked(NodeType::Cut, mates_at(kPly + 3)).beta() == mates_at(3));
  CHECK(asked(NodeType::Cut, kMateBound - 1).beta() == kMateBound - 1);
  CHECK(asked(NodeType::All, 1 - kMateBound).beta() == 1 - kMateBound);
}

TEST_CASE("Among graded draws, a believed score still lies on its side of the window") {
  for (Score beta = -100; beta <= 100; ++beta) {
    const Question cut = asked(NodeType::Cut, beta, kDoubt, Features::all());
    const Question all = asked(NodeType::All, beta, kDoubt, Features::all());
    CHECK(cut.beta() > beta);
    CHECK(all.beta() < beta);
    CHECK(believed(cut, cut.beta()).value_or(-kInfinity) >= beta);
    CHECK(believed(all, all.beta() - 1).value_or(kInfinity) < beta);
  }
}

}  // namespace quadrille::testing
