// docs/endgames.md gives the file's format.
#include "endgame/table.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>

#include "files/input_file.hpp"
#include "quadrille/error.hpp"

namespace quadrille::endgame {
namespace {

constexpr std::string_view kMagic = "QDENDING";
constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kWord = 4;
constexpr std::size_t kVersionAt = kMagic.size();
constexpr std::size_t kLengthAt = kVersionAt + kWord;
constexpr std::size_t kNameAt = kLengthAt + kWord;
constexpr std::size_t kNameBytes = 8;
constexpr std::size_t kSizesAt = kNameAt + kNameBytes;
/// More than any table takes, even unpacked.
constexpr std::uintmax_t kMostBytes = 32U << 20U;

std::string word(std::size_t value) {
  std::string bytes;
  for (; bytes.size() < kWord; value >>= 8U) {
    bytes += static_cast<char>(value);
  }
  return bytes;
}

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
  std::uint32_t value = 0;
  for (std::size_t place = kWord; place-- > 0;) {
    value = value << 8U | static_cast<unsigned char>(bytes[offset + place]);
  }
  return value;
}

const Bytef* data_of(std::string_view bytes) {
  return reinterpret_cast<const Bytef*>(bytes.data());
}

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, 0);
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &size, data_of(bytes), bytes.size()) !=
      Z_OK) {
    throw std::bad_alloc();
  }
  packed.resize(size);
  return packed;
}

/// A byte that nobody reads repeats the one before it, which packs well.
std::string block_of(const Table::Distances& distances, Goal goal, Index start) {
  const auto& [mates, zeroings] = distances;
  std::string block;
  char code = 0;
  for (Index index = start; index < start + Table::kBlockSize; ++index) {
    const Score mate = index < mates.size() ? mates[index] : Table::kUnused;
    if (mate != Table::kUnused && goal == Goal::Mate) {
      code = static_cast<char>(mate == kDraw ? 0 : plies_of(mate) + 1);
    } else if (mate != Table::kUnused && mate != kDraw) {
      code = static_cast<char>(zeroings[index] == mate ? 0 : plies_of(zeroings[index]));
    }
    block += code;
  }
  return block;
}

[[noreturn]] void refuse(const std::string& source, std::string_view fault) {
  throw InputError(fmt::format("{} is {}; make it again with 'endgame build'", source, fault));
}

[[noreturn]] void refuse_stranger(const std::string& source) {
  throw InputError(fmt::format("{} is not an endgame table of Quadrille's", source));
}

Material checked_material(std::string_view bytes, const std::string& source) {
  if (!kMagic.starts_with(bytes.substr(0, kMagic.size()))) {
    refuse_stranger(source);
  }
  if (bytes.size() < kSizesAt + kWord) {
    refuse(source, "cut short");
  }
  if (const std::uint32_t version = word_at(bytes, kVersionAt); version != kVersion) {
    refuse(source,
           fmt::format("in format {}, and this release reads only format {}", version, kVersion));
  }
  if (bytes.size() < word_at(bytes, kLengthAt)) {
    refuse(source, "cut short");
  }
  const std::size_t end = bytes.size() - kWord;
  if (checksum_of(bytes.substr(0, end)) != word_at(bytes, end)) {
    refuse(source, "damaged: its checksum is wrong");
  }
  const std::string_view name = bytes.substr(kNameAt, kNameBytes);
  try {
    return Material::parse(name.substr(0, name.find('\0')));
  } catch (const InputError&) {
    refuse(source, "damaged: it names no ending");
  }
}

}  // namespace

std::unique_ptr<Table> Table::pack(const Layout& layout, const Distances& distances) {
  std::string sizes;
  std::string blocks;
  for (Index start = 0; start < layout.size(); start += kBlockSize) {
    for (const Goal goal : {Goal::Mate, Goal::Zeroing}) {
      const std::string packed = deflated(block_of(distances, goal, start));
      sizes += word(packed.size());
      blocks += packed;
    }
  }
  std::string name = layout.material().name();
  name.resize(kNameBytes);
  std::string bytes = std::string(kMagic) + word(kVersion) +
                      word(kSizesAt + sizes.size() + blocks.size() + kWord) + name + sizes + blocks;
  bytes += word(checksum_of(bytes));
  return std::make_unique<Table>(std::move(bytes), layout.material().name());
}

std::unique_ptr<Table> Table::read(const std::filesystem::path& path) {
  InputFile file(path);
  std::string bytes;
  for (std::string_view block; !(block = file.read()).empty();) {
    bytes += block;
    if (bytes.size() > kMostBytes) {
      refuse_stranger(file.path());
    }
  }
  return std::make_unique<Table>(std::move(bytes), file.path());
}

Table::Table(std::string bytes, std::string source)
    : bytes_(std::move(bytes)),
      source_(std::move(source)),
      layout_(checked_material(bytes_, source_)),
      blocks_(2 * ((layout_.size() + kBlockSize - 1) / kBlockSize)) {
  const std::size_t end = bytes_.size() - kWord;
  std::size_t offset = kSizesAt + kWord * blocks_.size();
  while (packed_.size() < blocks_.size() && offset < end) {
    const std::size_t size = word_at(bytes_, kSizesAt + kWord * packed_.size());
    packed_.push_back(this->bytes().substr(offset, size));
    offset += size;
  }
  if (packed_.size() != blocks_.size() || offset != end) {
    refuse(source_, "damaged: its blocks do not add up");
  }
}

const Table::Block& Table::unpack(std::size_t number) const {
  const std::scoped_lock lock(unpacking_);
  if (blocks_[number] == nullptr) {
    Block block;
    uLongf size = block.size();
    if (uncompress(block.data(), &size, data_of(packed_[number]), packed_[number].size()) != Z_OK ||
        size != block.size()) {
      refuse(source_, "damaged: a block does not unpack");
    }
    blocks_[number] = &unpacked_.emplace_back(block);
  }
  return *blocks_[number];
}

}  // namespace quadrille::endgame
