#include "formats/polyglot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <vector>

#include "chess/move_generator.hpp"
#include "formats/polyglot_keys.hpp"
#include "os/descriptor.hpp"
#include "quadrille/error.hpp"

namespace quadrille {
namespace {

constexpr std::uint64_t kEntryBytes = 16;
/// More entries than a position has moves.
constexpr std::uint64_t kBlockEntries = 256;
constexpr std::uint64_t kCheckedBlocks = 256;

struct Entry {
  std::uint64_t key;
  unsigned move;  ///< from the top: three bits of promotion, six of origin, six of target
  unsigned weight;

  [[nodiscard]] bool well_formed() const { return (move >> 12U) <= Queen - Pawn; }
};

std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  for (const unsigned char byte : bytes) {
    value = value << 8U | byte;
  }
  return value;
}

std::vector<Entry> decode(std::string_view bytes) {
  std::vector<Entry> entries;
  for (; bytes.size() >= kEntryBytes; bytes.remove_prefix(kEntryBytes)) {
    entries.push_back({.key = big_endian(bytes.substr(0, 8)),
                       .move = static_cast<unsigned>(big_endian(bytes.substr(8, 2))),
                       .weight = static_cast<unsigned>(big_endian(bytes.substr(10, 2)))});
  }
  return entries;
}

/// Books write castling as Move does: the king takes its rook.
Move move_of(const Entry& entry) {
  const unsigned promotion = entry.move >> 12U & 7U;
  return {static_cast<Square>(entry.move >> 6U & 63U), static_cast<Square>(entry.move & 63U),
          promotion == 0 ? NoKind : static_cast<Kind>(Pawn + promotion)};
}

bool is_text(std::string_view bytes) {
  return std::ranges::all_of(bytes, [](unsigned char byte) {
    return byte >= ' ' || byte == '\t' || byte == '\n' || byte == '\r';
  });
}

bool allows_claim(const Game& game, Move move) {
  const Position next = game.position().after(move);
  return game.can_claim_in(next) || std::ranges::any_of(legal_moves(next), [&](FlaggedMove reply) {
           return game.can_claim_in(next.after(reply.move()));
         });
}

[[noreturn]] void refuse(const std::string& path, std::string_view cause) {
  throw InputError(fmt::format("cannot use {} as a Polyglot book: {}", path, cause));
}

/// Returns the size.
std::uint64_t copy(InputFile& input, std::FILE& file) {
  constexpr std::uint64_t kMostBytes = 256U << 20U;
  std::uint64_t bytes = 0;
  for (std::string_view block; !(block = input.read()).empty();) {
    bytes += block.size();
    if (bytes > kMostBytes) {
      refuse(input.path(), "it is over 256 MiB, so unpack it into a file first");
    }
    if (std::fwrite(block.data(), 1, block.size(), &file) != block.size() ||
        std::fflush(&file) != 0) {
      refuse(input.path(), "its temporary copy failed: " + std::generic_category().message(errno));
    }
  }
  return bytes;
}

}  // namespace

std::uint64_t polyglot_key(const Position& position, Square crossed) {
  using polyglot::kKeys;
  const Color mover = position.mover();
  std::uint64_t key = mover == White ? kKeys[polyglot::kWhiteMovesKey] : 0;
  for (const Color color : {White, Black}) {
    for (const Square square : Squares(position.pieces(color))) {
      key ^=
          kKeys[64 * (2 * (position.kind_at(square) - Pawn) + (color == White ? 1 : 0)) + square];
    }
    for (const Square rook : Squares(position.castling_rooks() & position.pieces(color))) {
      key ^= kKeys[polyglot::kCastlingKeys + 2 * color + (rook < position.king(color) ? 1 : 0)];
    }
  }
  crossed = crossed == kNoSquare ? position.en_passant() : crossed;
  if (crossed != kNoSquare && (pawn_attacks(!mover, crossed) & position.pieces(mover, Pawn)) != 0) {
    key ^= kKeys[polyglot::kEnPassantKeys + file_of(crossed)];
  }
  return key;
}

Book::Book(const std::string& path) {
  InputFile input(path);
  std::error_code unknown;
  const bool in_place = !input.packed() && std::filesystem::is_regular_file(path, unknown);
  file_.reset(in_place ? open_to_read(path) : open_temporary());
  if (!file_) {
    refuse(path, std::generic_category().message(errno));
  }
  const std::uint64_t bytes = in_place ? std::filesystem::file_size(path) : copy(input, *file_);
  entries_ = bytes / kEntryBytes;
  check(path, bytes);
}

void Book::check(const std::string& path, std::uint64_t bytes) const {
  if (is_text(read(0, kBlockEntries))) {
    refuse(path, bytes == 0 ? "it is empty" : "it is a text file");
  }
  const std::uint64_t stride = std::max(kBlockEntries, entries_ / kCheckedBlocks);
  std::uint64_t last_key = 0;
  bool sorted = true;
  for (std::uint64_t first = 0; first < entries_; first += stride) {
    for (const Entry& entry : decode(read(first, kBlockEntries))) {
      // Entries with key 0 are a header that some programs add.
      if (entry.key != 0 && !entry.well_formed()) {
        refuse(path, "it holds something other than moves");
      }
      sorted = sorted && entry.key >= last_key;
      last_key = entry.key;
    }
  }
  if (!sorted) {
    refuse(path, "its entries are not sorted by key");
  }
  if (bytes % kEntryBytes != 0) {
    refuse(path,
           fmt::format("it is truncated, for {} bytes are not a whole number of entries of {}",
                       bytes, kEntryBytes));
  }
  if (last_key == 0) {
    refuse(path, "it holds no positions");
  }
}

std::string Book::read(std::uint64_t first, std::uint64_t count) const {
  return read_at(fileno(file_.get()), first * kEntryBytes, count * kEntryBytes);
}

std::uint64_t Book::first_entry_from(std::uint64_t key) const {
  std::uint64_t low = 0;
  for (std::uint64_t high = entries_; low < high;) {
    const std::uint64_t middle = low + (high - low) / 2;
    const std::vector<Entry> probed = decode(read(middle, 1));
    if (!probed.empty() && probed.front().key < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

std::optional<Move> Book::pick(const Position& position, Square crossed, std::mt19937_64& random,
                               std::span<const Move> allowed) const {
  const std::uint64_t key = polyglot_key(position, crossed);
  const std::vector<FlaggedMove> legal = legal_moves(position);
  std::optional<Move> chosen;
  std::uint64_t total = 0;
  for (const Entry& entry : decode(read(first_entry_from(key), kBlockEntries))) {
    const Move move = move_of(entry);
    if (entry.key != key || entry.weight == 0 || !entry.well_formed() ||
        std::ranges::count(legal, move, &FlaggedMove::move) == 0 ||
        (!allowed.empty() && std::ranges::count(allowed, move) == 0)) {
      continue;
    }
    // Each move displaces the choice so far with its share of the weight so far.
    total += entry.weight;
    if (random() % total < entry.weight) {
      chosen = move;
    }
  }
  return chosen;
}

std::optional<Move> Book::pick(const Game& game, std::mt19937_64& random,
                               std::span<const Move> allowed) const {
  std::vector<Move> safe;
  for (const FlaggedMove legal : legal_moves(game.position())) {
    if ((allowed.empty() || std::ranges::count(allowed, legal.move()) != 0) &&
        !allows_claim(game, legal.move())) {
      safe.push_back(legal.move());
    }
  }
  return safe.empty() ? std::nullopt : pick(game.position(), game.crossed(), random, safe);
}

}  // namespace quadrille
