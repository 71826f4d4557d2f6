// quadrille._core. The package's Card checks the arguments, and lets one call in at a time.

#include <fmt/format.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <future>

#include "python/positions.hpp"
#include "python/session.hpp"
#include "quadrille/error.hpp"
#include "text/escape.hpp"

namespace quadrille::python {
namespace {

namespace nb = nanobind;

/// A card's move, with castling written as its position's owner writes it.
struct ListedMove {
  FlaggedMove flagged;
  std::string uci;

  bool operator==(const ListedMove&) const = default;
  [[nodiscard]] Square to() const { return square_at(uci[2] - 'a', uci[3] - '1'); }
};

/// Set while the interpreter, on its way out, waits for the calls of daemon threads.
std::atomic<bool> exiting = false;

/// Python runs a signal's handler only on its main thread, and with its lock. So the work goes to
/// another thread, while this one looks for signals.
template <typename Work>
auto interruptibly(Work work) {
  constexpr std::chrono::milliseconds kBetweenLooks(20);
  Session::Interrupt interrupt = false;
  auto result = std::async(std::launch::async, [&] { return work(interrupt); });
  for (bool done = false; !done;) {
    {
      const nb::gil_scoped_release unlocked;
      done = result.wait_for(kBetweenLooks) == std::future_status::ready;
    }
    if (!done && exiting) {
      PyErr_SetNone(PyExc_SystemExit);
    }
    if (!done && (PyErr_Occurred() != nullptr || PyErr_CheckSignals() != 0)) {
      interrupt = true;
      {
        const nb::gil_scoped_release unlocked;
        result.wait();
      }
      throw nb::python_error();
    }
  }
  return result.get();
}

/// Each method gives a list, with a result for each position.
class Core {
 public:
  Core(std::vector<std::string> cards, int threads, const nb::bytes& weights,
       const std::string& offload, std::optional<std::string> link) {
    const std::string path(weights.c_str(), weights.size());
    const nb::gil_scoped_release unlocked;
    session_ = std::make_unique<Session>(std::move(cards), threads, path, offload, std::move(link));
  }

  nb::list moves(const Positions& positions, const std::string& only) {
    const Mode some = only == "captures" ? Mode::Captures : Mode::Checks;
    std::vector<MoveList> lists;
    {
      const nb::gil_scoped_release unlocked;
      lists = session_->moves(positions.games, only == "all" ? Mode::All : some);
    }
    return each(lists, positions, [](const MoveList& list, const Position& position, auto style) {
      nb::list moves;
      for (const FlaggedMove move : list.moves) {
        moves.append(ListedMove{move, to_uci(position, move.move(), style)});
      }
      return moves;
    });
  }

  std::vector<Score> evaluate(const Positions& positions) {
    const nb::gil_scoped_release unlocked;
    std::vector<Score> scores(positions.games.size());
    std::ranges::transform(positions.games, scores.begin(),
                           [&](const Game& game) { return session_->evaluate(game.position()); });
    return scores;
  }

  std::vector<std::uint64_t> perft(const Positions& positions, int depth) {
    return interruptibly([&](auto& stop) { return session_->perft(positions.games, depth, stop); });
  }

  nb::list analyse(const Positions& positions, bool many, int depth,
                   std::optional<std::uint64_t> nodes, std::optional<int> movetime, int multipv) {
    const Limits limits = {.depth = depth,
                           .nodes = nodes,
                           .movetime = std::optional<Milliseconds>(movetime),
                           .variations = multipv};
    const std::vector<SearchResult> results = interruptibly([&](auto& stop) {
      return !many ? std::vector{session_->analyse(positions.games.at(0), limits, stop)}
                   : session_->analyse_each(positions.games, limits, stop);
    });
    return each(
        results, positions, [](const SearchResult& result, const Position& root, auto style) {
          nb::list lines;
          const auto add = [&](const Variation& variation) {
            lines.append(nb::make_tuple(to_uci(root, variation.line, style), variation.score,
                                        mate_in_moves(variation.score), variation.depth));
          };
          add(result);
          std::ranges::for_each(result.runners_up, add);
          return nb::make_tuple(lines, result.nodes, result.card_nodes);
        });
  }

  nb::list mate(const Positions& positions, int moves, bool checks_only,
                std::optional<std::uint64_t> nodes, std::optional<int> movetime) {
    const mate::Solver::Settings settings = {
        .attacks = checks_only ? mate::Attacks::ChecksOnly : mate::Attacks::Any,
        .nodes = nodes,
        .time = std::optional<Milliseconds>(movetime)};
    const std::vector<mate::Solution> solutions = interruptibly(
        [&](auto& stop) { return session_->mate(positions.games, moves, settings, stop); });
    return each(solutions, positions, [](const auto& solution, const Position& root, auto style) {
      nb::dict keys;
      for (const mate::Attack& key : solution.keys) {
        keys[to_uci(root, key.move, style).c_str()] = key.mate_in;
      }
      return nb::make_tuple(keys, solution.moves_searched, solution.nodes);
    });
  }

  void close_cards() { session_->close_cards(); }

  std::vector<std::string> take_warnings() {
    std::vector<std::string> warnings = session_->take_warnings();
    std::ranges::transform(warnings, warnings.begin(), terminal_text);
    return warnings;
  }

 private:
  template <typename Result, typename Convert>
  static nb::list each(const std::vector<Result>& results, const Positions& positions,
                       Convert convert) {
    nb::list converted;
    for (std::size_t index = 0; index < results.size(); ++index) {
      converted.append(
          convert(results[index], positions.games[index].position(), positions.styles[index]));
    }
    return converted;
  }

  std::unique_ptr<Session> session_;
};

/// A message may quote bytes that are not UTF-8, which Python would refuse.
template <typename Error>
void add_error(nb::module_& module, const char* name, PyObject* base) {
  PyObject* const type =
      PyErr_NewException(fmt::format("quadrille.{}", name).c_str(), base, nullptr);
  module.attr(name) = nb::handle(type);
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* python_type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Error& error) {
          PyErr_SetString(static_cast<PyObject*>(python_type), terminal_text(error.what()).c_str());
        }
      },
      type);
}

void add_move(nb::module_& module) {
  nb::class_<ListedMove> move(module, "Move", "A legal move, with the flags that a card gave it.");
  move.def_ro("uci", &ListedMove::uci)
      .def_prop_ro("from_square", [](const ListedMove& own) { return own.flagged.move().from(); })
      .def_prop_ro("to_square", &ListedMove::to)
      .def_prop_ro("promotion",
                   [](const ListedMove& own) {
                     const Kind kind = own.flagged.move().promotion();
                     return kind == NoKind ? std::nullopt : std::optional<int>(kind);
                   })
      .def("__eq__", std::equal_to<ListedMove>(), nb::is_operator())
      .def("__hash__", [](const ListedMove& own) { return own.flagged.move().bits(); })
      .def("__str__", [](const ListedMove& own) { return own.uci; })
      .def("__repr__", [](const ListedMove& own) { return fmt::format("<Move {}>", own.uci); });
  for (const auto& [name, flag] : {std::pair("capture", &FlaggedMove::capture),
                                   {"en_passant", &FlaggedMove::en_passant},
                                   {"castle", &FlaggedMove::castle},
                                   {"check", &FlaggedMove::check},
                                   {"direct_check", &FlaggedMove::direct_check},
                                   {"discovered_check", &FlaggedMove::discovered_check},
                                   {"double_check", &FlaggedMove::double_check}}) {
    move.def_prop_ro(name, [has = flag](const ListedMove& own) { return (own.flagged.*has)(); });
  }
}

void define(nb::module_& module) {
  nb::set_leak_warnings(false);  // a daemon thread keeps its objects to the end
  module.attr("VERSION") = QUADRILLE_VERSION;
  module.attr("MOST_THREADS") = kMostThreads;
  module.attr("MOST_DEPTH") = kMaxDepth;
  module.attr("MOST_PERFT_DEPTH") = wire::kMaxPerftDepth;
  module.attr("MOST_MATE_MOVES") = mate::kMostMoves;
  module.attr("MOST_VARIATIONS") = kMostVariations;
  add_error<InputError>(module, "InputError", PyExc_ValueError);
  add_error<CardError>(module, "CardError", PyExc_RuntimeError);
  add_move(module);
  nb::class_<Positions>(module, "Positions")
      .def(nb::init<>())
      .def("add", &Positions::add, nb::arg().none(), nb::arg(), nb::arg())
      .def_ro("warnings", &Positions::warnings)
      .def("__len__", [](const Positions& own) { return own.games.size(); });
  module.def("set_exiting", [](bool now) { exiting = now; });
  nb::class_<Core>(module, "Core")
      .def(nb::init<std::vector<std::string>, int, const nb::bytes&, const std::string&,
                    std::optional<std::string>>())
      .def("moves", &Core::moves)
      .def("evaluate", &Core::evaluate)
      .def("perft", &Core::perft)
      .def("analyse", &Core::analyse)
      .def("mate", &Core::mate)
      .def("close_cards", &Core::close_cards)
      .def("take_warnings", &Core::take_warnings);
}

}  // namespace
}  // namespace quadrille::python

NB_MODULE(_core, module) { quadrille::python::define(module); }  // NOLINT
