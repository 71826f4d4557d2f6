#pragma once

#include "cards/open_card.hpp"
#include "formats/polyglot.hpp"
#include "style/style.hpp"
#include "syzygy/tables.hpp"
#include "uci/player.hpp"

namespace quadrille::uci {

/// Adds the options that open cards and files.
class FullPlayer final : public Player {
 public:
  /// What the command line asks for.
  struct Sources {
    std::vector<std::string> cards = {"emulator"};
    CardOptions card_options{};
    Offload offload{};
    std::string weights = "shipped";
    std::string endgames{};
  };

  FullPlayer(Say say, const Defaults& defaults, Sources sources);

 private:
  CardSet open_chosen_cards(int threads) override;
  [[nodiscard]] bool has_hardware() const override;
  [[nodiscard]] Offload offload() const override { return sources_.offload; }
  void prepare(const Game& game, Go& go) override;
  [[nodiscard]] std::string escaped(std::string_view text) const override;

  void declare_card_options();
  void declare_file_options();
  void choose_cards(const std::string& text);
  void load_endgames(const std::string& path);
  void load_syzygy(const std::string& path);
  /// If the book has a move, narrows the search to that move, for a quick score.
  void consult_book(const Game& game, Go& go);

  Sources sources_;
  std::optional<syzygy::Folders> syzygy_folders_;
  std::shared_ptr<const syzygy::Tables> syzygy_;
  std::optional<Book> book_;
  std::optional<style::Style> playing_style_;
  bool own_book_ = true;
  std::mt19937_64 random_{std::random_device()()};
};

}  // namespace quadrille::uci
