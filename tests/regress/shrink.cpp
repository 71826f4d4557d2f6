#include "regress/shrink.hpp"

#include <algorithm>
#include <utility>

#include "chess/move_generator.hpp"
#include "protocol/card_codec.hpp"
#include "quadrille/error.hpp"

namespace quadrille::regress {
namespace {

using Fails = std::function<bool(const Case&)>;

/// Requests that are simpler than a job, the boldest first.
class Simpler {
 public:
  static std::vector<wire::Packet> than(const wire::Packet& request) {
    Simpler simpler;
    std::visit([&](const auto& job) { simpler.vary(job); }, wire::decode_request(request, ~0U).job);
    std::erase(simpler.found_, request);
    return simpler.found_;
  }

 private:
  template <typename SomeJob, typename Change>
  void add(SomeJob job, Change change) {
    change(job);
    found_.push_back(wire::encode_request(job, 0));
  }

  void vary(const auto& /*no_position*/) {}

  void vary(const GenerateJob& job) {
    add(job, [](auto& each) { each.mode = Mode::All; });
    add(job, [](auto& each) { each.skip = 0; });
    add(job, [](auto& each) { each.count = wire::kMaxReplyMoves; });
    drop_hints(job);
    drop_pieces(job);
  }

  void vary(const PerftJob& job) {
    list_moves(job.position);
    go_down(job);
    drop_pieces(job);
  }

  void vary(const DeepenJob& job) {
    add(job, [](auto& each) { each.contexts = 1; });
    add(job, [](auto& each) { each.last_depth = std::max(each.first_depth, each.last_depth - 1); });
    add(job, [](auto& each) { each.first_depth = each.last_depth; });
    add(job, [](auto& each) { each.node_limit = (each.node_limit + 1) / 2; });
    for (unsigned technique = 1; technique <= DeepenJob::kAllTechniques; technique *= 2) {
      add(job, [technique](auto& each) { each.techniques &= ~technique; });
    }
    add(job, [](auto& each) { each.alpha = -(each.beta = kInfinity); });
    add(job, [](auto& each) { each.margin = 0; });
    add(job, [](auto& each) { each.grade_draws = false; });
    add(job, [](auto& each) { each.game_keys.clear(); });
    add(job, [](auto& each) { each.root_moves.clear(); });
    add(job, [](auto& each) { each.position.set_halfmove_clock(0); });
    drop_pieces(job);
  }

  void vary(const ExchangeJob& job) {
    add(job, [](auto& each) { each.to_card.resize(each.to_card.size() / 2); });
  }

  void list_moves(const Position& position) {
    add(GenerateJob(), [&](auto& each) { each.position = position; });
  }

  void go_down(const PerftJob& job) {
    if (job.depth == 0) {
      return;
    }
    add(job, [](auto& each) { --each.depth; });
    for (const FlaggedMove move : legal_moves(job.position)) {
      add(job, [move](auto& each) {
        --each.depth;
        each.position.play(move.move());
      });
    }
  }

  void drop_hints(const GenerateJob& job) {
    add(job, [](auto& each) { each.hash_move = {}; });
    add(job, [](auto& each) { each.killers[0] = {}; });
    add(job, [](auto& each) { each.killers[1] = {}; });
  }

  void drop_pieces(const auto& job) {
    const Position& position = job.position;
    Setup whole = {.black = position.pieces(Black),
                   .castling_rooks = position.castling_rooks(),
                   .en_passant = position.en_passant(),
                   .halfmove_clock = position.halfmove_clock()};
    whole.mover = position.mover();
    for (Square square = 0; square < 64; ++square) {
      whole.kinds[square] = position.kind_at(square);
    }
    const auto offer = [&](auto change) {
      Setup setup = whole;
      change(setup);
      try {
        add(job, [&](auto& each) { each.position = Position(setup); });
      } catch (const InputError&) {
        return;  // no card would take it
      }
    };
    for (const Square square : Squares(position.occupied() & ~position.pieces(King))) {
      offer([square](Setup& setup) {
        setup.kinds[square] = NoKind;
        setup.black &= ~bit(square);
        setup.castling_rooks &= ~bit(square);
      });
    }
    for (const Square rook : Squares(position.castling_rooks())) {
      offer([rook](Setup& setup) { setup.castling_rooks &= ~bit(rook); });
    }
    offer([](Setup& setup) { setup.en_passant = kNoSquare; });
  }

  std::vector<wire::Packet> found_;
};

class Shrinker {
 public:
  Shrinker(Case failing, const Fails& fails) : best_(std::move(failing)), fails_(fails) {}

  Case run() {
    for (bool changed = true; changed;) {
      changed = drop_transactions();
      changed = (best_.stalls && attempt([](Case& each) { each.stalls = false; })) || changed;
      // A fault that needs a crowd will not be found by looking at each of its members.
      constexpr std::size_t kFewTransactions = 16;
      for (std::size_t index = 0;
           index < best_.transactions.size() && best_.transactions.size() <= kFewTransactions;
           ++index) {
        while (simplify(index)) {
          changed = true;
        }
      }
    }
    return best_;
  }

 private:
  bool attempt(const std::function<void(Case&)>& change) {
    Case trial = best_;
    change(trial);
    const bool still_fails = fails_(trial);
    if (still_fails) {
      best_ = std::move(trial);
    }
    return still_fails;
  }

  /// In ever smaller runs, from the end.
  bool drop_transactions() {
    const std::size_t before = best_.transactions.size();
    for (auto run = std::ssize(best_.transactions); run > 1;) {
      run = (run + 1) / 2;
      for (auto end = std::ssize(best_.transactions); end > 0; end -= run) {
        attempt([&](Case& each) {
          each.transactions.erase(
              each.transactions.begin() + std::max<std::ptrdiff_t>(0, end - run),
              each.transactions.begin() + end);
        });
      }
    }
    return best_.transactions.size() < before;
  }

  bool simplify(std::size_t index) {
    Transaction transaction = best_.transactions[index];
    if (transaction.endless) {
      return false;
    }
    if (transaction.abort_after &&
        attempt([&](Case& each) { each.transactions[index].abort_after.reset(); })) {
      return true;
    }
    transaction.request[0] &= ~wire::RequestHeader::kTagMask;
    return std::ranges::any_of(
        Simpler::than(transaction.request), [&](const wire::Packet& request) {
          return attempt([&](Case& each) { each.transactions[index].request = request; });
        });
  }

  Case best_;
  const Fails& fails_;
};

}  // namespace

Case shrink(Case failing, const Fails& fails) { return Shrinker(std::move(failing), fails).run(); }

}  // namespace quadrille::regress
