#include "endgame/material.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "common/text.hpp"
#include "quadrille/error.hpp"

namespace quadrille::endgame {
namespace {

constexpr std::string_view kLetters = " PNBRQ";

std::vector<Kind> army(std::span<const Man> men, Color color) {
  std::vector<Kind> kinds;
  for (const Man man : men) {
    if (man.color == color) {
      kinds.push_back(man.kind);
    }
  }
  std::ranges::sort(kinds, std::greater());
  return kinds;
}

bool can_mate(std::span<const Man> men) {
  return men.size() > 1 || (!men.empty() && men[0].kind != Knight && men[0].kind != Bishop);
}

}  // namespace

Material::Material(const std::vector<Man>& men) {
  std::array armies = {army(men, White), army(men, Black)};
  if (std::pair(armies[White].size(), armies[White]) <
      std::pair(armies[Black].size(), armies[Black])) {
    std::swap(armies[White], armies[Black]);
  }
  for (const Color color : {White, Black}) {
    for (const Kind kind : armies[color]) {
      men_.push_back({color, kind});
    }
  }
}

Material Material::parse(std::string_view name) {
  std::string letters(name);
  std::ranges::transform(letters, letters.begin(),
                         [](unsigned char letter) { return std::toupper(letter); });
  if (const std::size_t versus = letters.find("VK", 1); versus != std::string::npos) {
    letters.erase(versus, 1);
  }
  if (!letters.starts_with('K') || std::ranges::count(letters, 'K') != 2 ||
      letters.find_first_not_of("KQRBNP") != std::string::npos) {
    throw InputError(fmt::format(
        "{} is not an ending: name White's men, then Black's, each from the king, as in KQKR",
        quote(name)));
  }
  if (letters.size() > kMostMen) {
    throw InputError(fmt::format("{} has {} men; a table has {} at most", quote(name),
                                 letters.size(), kMostMen));
  }
  std::vector<Man> men;
  for (std::size_t at = 1; at < letters.size(); ++at) {
    if (letters[at] != 'K') {
      men.push_back(
          {at < letters.rfind('K') ? White : Black, static_cast<Kind>(kLetters.find(letters[at]))});
    }
  }
  return Material(men);
}

std::optional<Material> Material::of(const Position& position) {
  if (std::popcount(position.occupied()) > kMostMen) {
    return std::nullopt;
  }
  std::vector<Man> men;
  for (const Square square : Squares(position.occupied() ^ position.pieces(King))) {
    men.push_back({position.color_at(square), position.kind_at(square)});
  }
  return Material(men);
}

std::string Material::name() const {
  std::string name;
  for (const Color color : {White, Black}) {
    name += 'K';
    for (const Kind kind : army(men_, color)) {
      name += kLetters[kind];
    }
  }
  return name;
}

bool Material::has_pawns() const { return std::ranges::count(men_, Pawn, &Man::kind) != 0; }

std::vector<Material> Material::subendings() const {
  std::vector<Material> subendings;
  const auto add = [&](const std::vector<Man>& men) {
    if (can_mate(men) && std::ranges::count(subendings, Material(men)) == 0) {
      subendings.push_back(Material(men));
    }
  };
  for (int index = 0; index < std::ssize(men_); ++index) {
    std::vector<Man> men = men_;
    if (men_[index].kind == Pawn) {
      for (const Kind promotion : {Queen, Rook, Bishop, Knight}) {
        men[index].kind = promotion;
        add(men);
      }
    }
    men.erase(men.begin() + index);
    add(men);
  }
  return subendings;
}

}  // namespace quadrille::endgame
