#include "player/full_player.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "cards/timed_cards.hpp"
#include "common/text.hpp"
#include "endgame/folder.hpp"
#include "formats/weights.hpp"
#include "quadrille/error.hpp"
#include "text/escape.hpp"

namespace quadrille::uci {

FullPlayer::FullPlayer(Say say, const Defaults& defaults, Sources sources)
    : Player(std::move(say), defaults, load_weights(sources.weights)),
      sources_(std::move(sources)) {
  sources_.card_options.in_game = true;
  sources_.card_options.warn = warner();
  if (!sources_.endgames.empty()) {
    engine().set_endgames(endgame::open_tables(sources_.endgames));
  }
  declare_card_options();
  declare_file_options();
}

std::string FullPlayer::escaped(std::string_view text) const { return terminal_text(text); }

void FullPlayer::declare_card_options() {
  options().add_string("Card", fmt::format("{}", fmt::join(sources_.cards, " ")),
                       [this](const std::string& text) { choose_cards(text); });
  Offload& offload = sources_.offload;
  options().add_combo(
      "Offload", offload.mode_name(), {Offload::kModeNames.begin(), Offload::kModeNames.end()},
      [&offload](const std::string& name) { offload.mode = Offload::mode_named(name); });
  // 0 is for all the contexts.
  options().add_spin("In Flight", offload.in_flight.value_or(0), 0, Offload::kMostInFlight,
                     [&offload](int value) {
                       offload.in_flight = value == 0 ? std::nullopt : std::optional(value);
                     });
  options().add_string("Link", sources_.card_options.link.value_or(""),
                       [this](const std::string& name) {
                         const auto link = name.empty() ? std::nullopt : std::optional(name);
                         if (link) {
                           check_link_name(*link);
                         }
                         if (std::exchange(sources_.card_options.link, link) != link) {
                           close_cards();
                         }
                       });
}

void FullPlayer::choose_cards(const std::string& text) {
  const std::vector<std::string_view> words = split_words(text);
  if (words.empty()) {
    throw InputError("Card needs a name, such as emulator");
  }
  std::ranges::for_each(words, check_card_name);
  const std::vector<std::string> names(words.begin(), words.end());
  if (std::exchange(sources_.cards, names) != names) {
    close_cards();
  }
}

CardSet FullPlayer::open_chosen_cards(int threads) {
  return quadrille::open_cards(sources_.cards, threads, sources_.card_options);
}

bool FullPlayer::has_hardware() const { return std::ranges::any_of(sources_.cards, is_hardware); }

void FullPlayer::declare_file_options() {
  options().add_check("OwnBook", own_book_, [this](bool on) { own_book_ = on; });
  options().add_string("BookFile", "", [this](const std::string& path) {
    book_ = path.empty() ? std::nullopt : std::optional(Book(path));
  });
  options().add_string("Style", "", [this](const std::string& path) {
    playing_style_ = path.empty() ? std::nullopt : std::optional(style::Style::load(path));
  });
  options().add_string("EndgamePath", sources_.endgames,
                       [this](const std::string& path) { load_endgames(path); });
  options().add_string("SyzygyPath", "", [this](const std::string& path) { load_syzygy(path); });
  options().add_string("Weights", sources_.weights, [this](const std::string& name) {
    engine().set_weights(load_weights(name.empty() ? "shipped" : name));
  });
}

void FullPlayer::load_endgames(const std::string& path) {
  const auto tables = path.empty() ? nullptr : endgame::open_tables(path);
  engine().set_endgames(tables);
  if (tables) {
    inform(fmt::format("endgame tables in use: {}", tables->size()));
  }
}

void FullPlayer::load_syzygy(const std::string& path) {
  syzygy::Folders folders(path, warner());
  engine().set_syzygy(syzygy_ = nullptr);
  if (folders.wdl_files > 0) {
    engine().set_syzygy(syzygy_ = std::make_shared<syzygy::Tables>(folders));
    inform(fmt::format("Syzygy tables in use: {} WDL and {} DTZ files, of up to {} men",
                       folders.wdl_files, folders.dtz_files, syzygy_->most_men()));
  }
  syzygy_folders_ = std::move(folders);
}

void FullPlayer::prepare(const Game& game, Go& go) {
  if (syzygy_folders_ && (syzygy_folders_->have_changed() || (syzygy_ && syzygy_->was_cut()))) {
    warn("a Syzygy file has changed or gone, so the folders are read again");
    load_syzygy(syzygy_folders_->list);
  }
  if (playing_style_) {
    go.limits.root_bonus = *playing_style_;
  }
  consult_book(game, go);
}

void FullPlayer::consult_book(const Game& game, Go& go) {
  if (!book_ || !own_book_ || go.infinite || go.limits.mate || go.limits.variations > 1) {
    return;
  }
  if (const auto move = book_->pick(game, random_, go.limits.root_moves)) {
    inform("book move");
    go.limits.root_moves = {*move};
    go.limits.depth = std::min(go.limits.depth, 2);
  }
}

}  // namespace quadrille::uci
