#include "learn/game_file.hpp"

#include <fmt/format.h>

#include <boost/endian/arithmetic.hpp>
#include <cstring>

#include "common/text.hpp"
#include "quadrille/error.hpp"

namespace quadrille::learn {
namespace {

using boost::endian::little_int16_t;
using boost::endian::little_uint16_t;
using boost::endian::little_uint32_t;

constexpr std::string_view kMagic = "quadrille-games ";
constexpr std::string_view kVersion = "1";
constexpr std::int16_t kNoScore = INT16_MIN;

// A record is a Head, its Turns, and the CRC-32 of both.
struct Head {
  little_uint32_t number;
  little_uint16_t turns;
  std::uint8_t white_half_points;
  HomeRank home_rank;
};
struct Turn {
  little_uint16_t move;
  little_int16_t score;
};
using Checksum = little_uint32_t;

constexpr std::size_t record_size(std::size_t turns) {
  return sizeof(Head) + turns * sizeof(Turn) + sizeof(Checksum);
}

template <typename Part>
void append(std::string& bytes, const Part& part) {
  bytes.append(reinterpret_cast<const char*>(&part), sizeof part);
}

template <typename Part>
Part take(std::string_view& bytes) {
  Part part;
  std::memcpy(&part, bytes.data(), sizeof part);
  bytes.remove_prefix(sizeof part);
  return part;
}

bool is_legal(const Position& position, Move move) {
  GenerateJob job;
  job.position = position;
  job.hash_move = move;
  job.count = 1;
  generate_moves(job);
  return job.found == 1 && job.storage[0].move() == move;
}

/// Empty unless `record` is whole, and holds a legal game.
std::optional<NumberedGame> parse_record(std::string_view record) {
  const std::uint32_t sum = checksum_of(record.substr(0, record.size() - sizeof(Checksum)));
  const auto head = take<Head>(record);
  std::string_view last = record.substr(record.size() - sizeof(Checksum));
  if (take<Checksum>(last) != sum || head.number >= kMostGames || head.white_half_points > 2) {
    return std::nullopt;
  }
  PlayedGame game = {head.home_rank, {}, head.white_half_points};
  Position position;
  try {
    position = start_position(game.home_rank);
  } catch (const InputError&) {
    return std::nullopt;
  }
  while (game.turns.size() < head.turns) {
    const auto turn = take<Turn>(record);
    const Move move = Move::from_bits(turn.move);
    if (!is_legal(position, move)) {
      return std::nullopt;
    }
    position.play(move);
    game.turns.push_back(
        {move, turn.score == kNoScore ? std::nullopt : std::optional<Score>(turn.score)});
  }
  return NumberedGame{head.number, std::move(game)};
}

}  // namespace

std::string games_heading(const std::string& settings) {
  return fmt::format("{}{}\n{}\n", kMagic, kVersion, settings);
}

std::string to_record(const NumberedGame& numbered) {
  const PlayedGame& game = numbered.game;
  std::string bytes;
  append(bytes, Head{numbered.number, static_cast<std::uint16_t>(game.turns.size()),
                     static_cast<std::uint8_t>(game.white_half_points), game.home_rank});
  for (const PlayedGame::Turn& turn : game.turns) {
    append(bytes, Turn{turn.move.bits(), static_cast<std::int16_t>(turn.score.value_or(kNoScore))});
  }
  append(bytes, Checksum(checksum_of(bytes)));
  return bytes;
}

GameReader::GameReader(const std::string& path, InputFile::Use use) : file_(path, use) {
  const std::string first = heading_line();
  if (!first.starts_with(kMagic)) {
    throw InputError(fmt::format("{} is not a file of games from 'learn games'", path));
  }
  if (const std::string version = first.substr(kMagic.size()); version != kVersion) {
    throw InputError(fmt::format("{}: the format is version {}, but this program reads version {}",
                                 path, quote(version), kVersion));
  }
  settings_ = heading_line();
  end_of_games_ = offset_;
}

std::optional<NumberedGame> GameReader::next() {
  for (std::string_view start; (start = peek(sizeof(Head))).size() == sizeof(Head); skip(1)) {
    const std::size_t turns = take<Head>(start).turns;
    const std::size_t size = record_size(turns);
    if (turns == 0 || turns > PlayedGame::kMostTurns || peek(size).size() < size) {
      continue;
    }
    if (auto game = parse_record(peek(size))) {
      damaged_bytes_ += offset_ - end_of_games_;
      skip(size);
      end_of_games_ = offset_;
      return game;
    }
  }
  skip(peek(sizeof(Head)).size());
  return std::nullopt;
}

bool GameReader::tail_is_short() const {
  return offset_ - end_of_games_ < record_size(PlayedGame::kMostTurns);
}

std::optional<std::string> GameReader::damage() const {
  const std::uint64_t bytes = damaged_bytes_ + (tail_is_short() ? 0 : offset_ - end_of_games_);
  if (bytes == 0) {
    return std::nullopt;
  }
  return fmt::format("{}: {} damaged bytes are left out", file_.path(), bytes);
}

std::string_view GameReader::peek(std::size_t count) {
  for (std::string_view more; buffer_.size() - used_ < count && !(more = file_.read()).empty();) {
    buffer_.erase(0, std::exchange(used_, 0));
    buffer_ += more;
  }
  return std::string_view(buffer_).substr(used_, count);
}

void GameReader::skip(std::size_t count) {
  used_ += count;
  offset_ += count;
}

/// Empty if there is no whole line of a heading's length.
std::string GameReader::heading_line() {
  constexpr std::size_t kLongest = 200;
  const std::string_view start = peek(kLongest);
  const std::size_t end = start.find('\n');
  if (end == std::string_view::npos) {
    return {};
  }
  skip(end + 1);
  return std::string(start.substr(0, end));
}

}  // namespace quadrille::learn
