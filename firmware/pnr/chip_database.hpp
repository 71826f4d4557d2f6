// nextpnr's database of an ECP5: its wires, and the switches (pips) between them.
#pragma once

#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "design.hpp"

namespace quadrille::pnr {

class ChipDatabase {
 public:
  struct Pip {
    int from;
    Tile tile;
    int delay;         // in ps
    int fanout_delay;  // for each pip that `from` drives
    Freedom needs;
  };

  ChipDatabase(const std::filesystem::path& path, int grade)
      : bytes_(std::filesystem::file_size(path)) {
    std::ifstream(path, std::ios::binary)
        .read(bytes_.data(), static_cast<std::streamsize>(bytes_.size()));
    const auto& chip = *reinterpret_cast<const Pointer<ChipRecord>*>(bytes_.data())->get();
    if (chip.width * chip.height != chip.tiles || std::ssize(chip.layout.all()) != chip.tiles) {
      throw std::runtime_error(path.string() + " is not in the pinned nextpnr's format");
    }
    width_ = chip.width;
    delays_ = chip.grades.all()[grade].pip_delays.all();
    for (const std::int32_t type : chip.layout.all()) {
      types_.push_back(&chip.types.all()[type]);
      first_wires_.push_back(wires());
      tiles_.resize(tiles_.size() + types_.back()->wires.all().size(),
                    static_cast<int>(types_.size()) - 1);
    }
  }

  int wires() const { return static_cast<int>(tiles_.size()); }
  Tile tile_of(int wire) const { return tile_at(tiles_[wire] % width_, tiles_[wire] / width_); }
  std::string_view name_of(int wire) const { return record_of(wire).name.get(); }

  int wire_named(Tile tile, std::string_view name) const {
    for (int wire = first_wires_.at(index(tile)); wire < wires() && tile_of(wire) == tile; ++wire) {
      if (name_of(wire) == name) {
        return wire;
      }
    }
    throw std::runtime_error("the chip has no wire " + place(tile) + std::string(name));
  }

  template <typename Visit>
  void for_each_pip_into(int wire, Visit visit) const {
    for (const PipPlace& place : record_of(wire).uphill.all()) {
      const Tile tile = sum(tile_of(wire), place.offset);
      const PipRecord& pip = types_[index(tile)]->pips.all()[place.index];
      const PipDelay& delay = delays_[pip.timing_class];
      visit(Pip{first_wires_[index(sum(tile, pip.from_offset))] + pip.from, tile, delay.most,
                delay.most_for_fanout, needs(pip.permutation)});
    }
  }

  // As an entry of nextpnr's ROUTING attribute. `from` is negative at a net's source.
  std::string routing_of(int from, int wire) const {
    std::string text = place(tile_of(wire)) + std::string(name_of(wire)) + ';';
    for_each_pip_into(wire, [&](const Pip& pip) {
      const auto end = [&](int w) {
        return std::to_string(tile_of(w).x - pip.tile.x) + '_' +
               std::to_string(tile_of(w).y - pip.tile.y) + '_' + std::string(name_of(w));
      };
      if (pip.from == from && text.back() == ';') {
        text += place(pip.tile) + end(from) + "->" + end(wire);
      }
    });
    return text + ";5";  // locked: once nextpnr rips up a wire here, it never finishes
  }

 private:
  // Each is an offset from its own address.
  template <typename T>
  struct Pointer {
    std::int32_t offset;
    const T* get() const {
      return reinterpret_cast<const T*>(reinterpret_cast<const char*>(this) + offset);
    }
  };
  template <typename T>
  struct List {
    Pointer<T> first;
    std::uint32_t size;
    std::span<const T> all() const { return {first.get(), size}; }
  };
  using Unused = List<char>;

  struct PipRecord {
    Tile from_offset, to_offset;
    std::int16_t from, to, timing_class, kind;
    std::uint16_t permutation, padding;
  };
  struct PipPlace {
    Tile offset;
    std::int32_t index;
  };
  struct WireRecord {
    Pointer<char> name;
    std::int32_t kind;
    List<PipPlace> uphill;
    Unused downhill, pins;
  };
  struct TileType {
    Unused bels;
    List<WireRecord> wires;
    List<PipRecord> pips;
  };
  struct PipDelay {
    std::int32_t least, most, least_for_fanout, most_for_fanout;
  };
  struct Grade {
    Unused cell_delays;
    List<PipDelay> pip_delays;
  };
  struct ChipRecord {
    std::int32_t width, height, tiles, names;
    List<TileType> types;
    List<std::int32_t> layout;
    Unused clocks, type_names, packages, pads, tile_names;
    List<Grade> grades;
  };

  // A flagged pip swaps a LUT's inputs: the two that are numbered in its low four bits.
  static Freedom needs(unsigned permutation) {
    if ((permutation & 0x4000U) == 0) {
      return Freedom::None;
    }
    return ((permutation ^ (permutation >> 2U)) & 2U) == 0 ? Freedom::Pairs : Freedom::Any;
  }
  static Tile sum(Tile a, Tile b) { return tile_at(a.x + b.x, a.y + b.y); }
  static std::string place(Tile tile) {
    return 'X' + std::to_string(tile.x) + "/Y" + std::to_string(tile.y) + '/';
  }
  int index(Tile tile) const { return (tile.y * width_) + tile.x; }
  const WireRecord& record_of(int wire) const {
    return types_[tiles_[wire]]->wires.all()[wire - first_wires_[tiles_[wire]]];
  }

  std::vector<char> bytes_;
  int width_ = 0;
  std::span<const PipDelay> delays_;
  std::vector<const TileType*> types_;  // by tile
  std::vector<int> first_wires_;        // by tile
  std::vector<int> tiles_;              // by wire
};

}  // namespace quadrille::pnr
