// Global placement, by the electrostatic method (ePlace). Block RAMs and multipliers are meanwhile
// drawn to the sites of a least-cost assignment, since nearly all of those are taken.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "assignment.hpp"
#include "design.hpp"
#include "field.hpp"
#include "numbers.hpp"
#include "timing.hpp"
#include "wiring.hpp"

namespace quadrille::pnr {

class Spreader {
 public:
  Spreader(const Design& design, Timing& timing, Random& random)
      : design_(design),
        timing_(timing),
        field_(design.width, design.height),
        targets_(design.parts.size()) {
    const auto width = static_cast<float>(design.width - 1);
    const auto height = static_cast<float>(design.height - 1);
    for (int p = 0; p < design.size(); ++p) {
      places_.push_back({(width / 2) + random.fraction(), (height / 2) + random.fraction()});
    }
    add_logic([](const Part& part) { return std::popcount(part.luts); }, kFill * kSlots, random);
    add_logic([](const Part& part) { return std::popcount(part.flip_flops); }, kFill * kSlots,
              random);
    add_sites(Kind::BlockRam);
    add_sites(Kind::Multiplier);
    add_logic([](const Part& part) { return part.kind == Kind::Logic ? part.pins : 0; }, kPinsATile,
              random);
    pins_ = resources_.back().charges;
    speeds_.resize(places_.size());
  }

  // Hard cells end on sites of their own; logic still overlaps a little.
  std::vector<Tile> run() {
    for (int round = 0; round < kRounds; ++round) {
      // The cells start in a heap, which only the nets shape. The other forces then take over.
      const float progress = static_cast<float>(round) / kRounds;
      const float softness = 8 * exponential(-2.5F * progress);
      slopes_.assign(places_.size(), {});
      masses_.assign(places_.size(), 1);
      pull_nets(&Point::x, softness);
      pull_nets(&Point::y, softness);
      if (round % 20 == 0 && progress > 0.35F && progress < 0.85F) {
        inflate();
      }
      if (progress > 0.4F) {
        if (round % 4 == 0) {
          timing_.estimate(tiles());
          timing_.reweigh();
        }
        pull_late_wires(softness);
      }
      if (const float late = progress - 0.6F; late > 0) {
        if (round % 10 == 1) {
          assign_sites(Kind::BlockRam);
          assign_sites(Kind::Multiplier);
        }
        pull_to_sites(2 * late * late);
      }
      push_apart(3e-4F * exponential(9.7F * progress));
      step(softness);
    }
    std::vector<Tile> result = tiles();
    for (int p = 0; p < design_.size(); ++p) {
      if (is_hard(p)) {
        result[p] = targets_[p];
      }
    }
    return result;
  }

 private:
  static constexpr int kRounds = 2000;
  static constexpr float kFill = 0.85F;  // of a tile's slots, which leaves the legaliser room
  static constexpr float kPinsATile = 38;
  static constexpr float kRate = 0.4F;
  static constexpr float kMomentum = 0.985F;

  struct Charge {
    int place;
    float tiles;  // that it would fill
  };
  struct Resource {
    std::vector<Charge> charges;
    std::vector<float> background;
    float blur = 0.6F;  // in tiles
  };

  static Point point_of(Tile tile) {
    return {static_cast<float>(tile.x), static_cast<float>(tile.y)};
  }
  bool is_hard(int p) const {
    return design_.parts[p].kind == Kind::BlockRam || design_.parts[p].kind == Kind::Multiplier;
  }

  // Fillers, which no net holds, take the room that is left over.
  template <typename Need>
  void add_logic(Need need, float room, Random& random) {
    const std::vector<Tile> logic = design_.sites_of(Kind::Logic);
    float total = 0;
    for (const Part& part : design_.parts) {
      total += static_cast<float>(need(part));
    }
    room = std::max(room, total / static_cast<float>(logic.size()));
    Resource resource{.charges = {}, .background = std::vector<float>(design_.sites.size())};
    for (int p = 0; p < design_.size(); ++p) {
      if (const int needed = need(design_.parts[p]); needed > 0) {
        resource.charges.push_back({p, static_cast<float>(needed) / room});
      }
    }
    constexpr float kFiller = 0.5F;
    for (auto left =
             static_cast<int>((static_cast<float>(logic.size()) - (total / room)) / kFiller);
         left > 0; --left) {
      resource.charges.push_back({static_cast<int>(places_.size()), kFiller});
      const Point place = point_of(logic[random.below(static_cast<int>(logic.size()))]);
      places_.push_back({place.x + random.fraction() - 0.5F, place.y + random.fraction() - 0.5F});
    }
    for (const Tile tile : logic) {
      resource.background[design_.index(tile)] = -1;
    }
    resources_.push_back(resource);
  }

  // Blurred, so that hard cells spread with their logic before any has a site.
  void add_sites(Kind kind) {
    const std::vector<Tile> sites = design_.sites_of(kind);
    constexpr float kCharge = 30;
    Resource resource{
        .charges = {}, .background = std::vector<float>(design_.sites.size()), .blur = 5};
    for (int p = 0; p < design_.size(); ++p) {
      if (design_.parts[p].kind == kind) {
        resource.charges.push_back({p, kCharge});
      }
    }
    for (const Tile site : sites) {
      resource.background[design_.index(site)] =
          -kCharge * static_cast<float>(resource.charges.size()) / static_cast<float>(sites.size());
    }
    resources_.push_back(resource);
  }

  std::vector<Tile> tiles() const {
    std::vector<Tile> result;
    result.reserve(design_.parts.size());
    for (int p = 0; p < design_.size(); ++p) {
      result.push_back(tile_at(static_cast<int>(std::lround(places_[p].x)),
                               static_cast<int>(std::lround(places_[p].y))));
    }
    return result;
  }

  // Cells among too many wires ask for more room, and the fillers give it up.
  void inflate() {
    const std::vector<Tile> now = tiles();
    const std::vector<float> crowds = crowding(design_, now, spanning_trees(design_, now));
    std::vector<Charge>& charges = resources_.back().charges;
    float whole = 0;
    float taken = 0;
    float fillers = 0;
    for (std::size_t i = 0; i < charges.size(); ++i) {
      Charge& charge = charges[i];
      whole += pins_[i].tiles;
      if (charge.place < design_.size()) {
        const float growth =
            exponential(0.15F * ((crowds[design_.index(now[charge.place])] / kRoutableCrowd) - 1));
        charge.tiles = std::clamp(charge.tiles * growth, 0.6F * pins_[i].tiles, 3 * pins_[i].tiles);
        taken += charge.tiles;
      } else {
        ++fillers;
      }
    }
    for (Charge& charge : charges) {
      charge.tiles = charge.place < design_.size() ? charge.tiles * std::min(1.0F, whole / taken)
                                                   : std::max(0.0F, whole - taken) / fillers;
    }
  }

  void assign_sites(Kind kind) {
    const std::vector<Tile> sites = design_.sites_of(kind);
    std::vector<int> cells;
    for (int p = 0; p < design_.size(); ++p) {
      if (design_.parts[p].kind == kind) {
        cells.push_back(p);
      }
    }
    const auto chosen = least_cost_assignment(
        static_cast<int>(cells.size()), static_cast<int>(sites.size()), [&](int cell, int site) {
          const float dx = places_[cells[cell]].x - static_cast<float>(sites[site].x);
          const float dy = places_[cells[cell]].y - static_cast<float>(sites[site].y);
          return (dx * dx) + (dy * dy);
        });
    for (std::size_t i = 0; i < cells.size(); ++i) {
      targets_[cells[i]] = sites[chosen[i]];
    }
  }

  // The slope of each net's span, softened by log-sum-exp.
  void pull_nets(float Point::*axis, float softness) {
    std::vector<Point> shares;  // towards the high end, and the low
    const float sharpness = 1 / softness;
    for (const std::vector<int>& net : design_.nets) {
      // A tree over many pins is longer than their span.
      const float weight = std::max(1.0F, 0.45F * std::sqrt(static_cast<float>(net.size())));
      float low = places_[net[0]].*axis;
      float high = low;
      for (const int p : net) {
        low = std::min(low, places_[p].*axis);
        high = std::max(high, places_[p].*axis);
      }
      shares.resize(std::max(shares.size(), net.size()));
      Point totals;
      for (std::size_t i = 0; i < net.size(); ++i) {
        const float at = places_[net[i]].*axis;
        shares[i] = {exponential((at - high) * sharpness), exponential((low - at) * sharpness)};
        totals = {totals.x + shares[i].x, totals.y + shares[i].y};
      }
      totals = {weight / totals.x, weight / totals.y};
      for (std::size_t i = 0; i < net.size(); ++i) {
        const float up = shares[i].x * totals.x;
        const float down = shares[i].y * totals.y;
        slopes_[net[i]].*axis += up - down;
        masses_[net[i]] += (up + down) / 2;
      }
    }
  }

  void pull_late_wires(float softness) {
    constexpr float kDelayOfATile = 0.08F;  // in ns
    for (std::size_t a = 0; a < design_.arcs.size(); ++a) {
      const float weight = timing_.weights()[a] * kDelayOfATile * design_.wire_scale;
      if (weight < 0.01F || !design_.arcs[a].wired()) {
        continue;
      }
      const int from = design_.nodes[design_.arcs[a].from].part;
      const int to = design_.nodes[design_.arcs[a].to].part;
      for (const auto axis : {&Point::x, &Point::y}) {
        const float pull =
            weight *
            std::clamp((places_[to].*axis - places_[from].*axis) / (2 * softness), -1.0F, 1.0F);
        slopes_[to].*axis += pull;
        slopes_[from].*axis -= pull;
      }
      masses_[from] += weight;
      masses_[to] += weight;
    }
  }

  void pull_to_sites(float strength) {
    for (int p = 0; p < design_.size(); ++p) {
      if (is_hard(p)) {
        const float pull = strength * masses_[p];
        slopes_[p].x += pull * (places_[p].x - static_cast<float>(targets_[p].x));
        slopes_[p].y += pull * (places_[p].y - static_cast<float>(targets_[p].y));
        masses_[p] += pull;
      }
    }
  }

  void push_apart(float spreading) {
    for (const Resource& resource : resources_) {
      field_.reset(resource.background);
      for (const Charge& charge : resource.charges) {
        field_.add(places_[charge.place], charge.tiles);
      }
      field_.solve(resource.blur);
      for (const Charge& charge : resource.charges) {
        const Point slope = field_.slope(places_[charge.place]);
        const float push = spreading * kSlots * charge.tiles;
        slopes_[charge.place].x += push * slope.x;
        slopes_[charge.place].y += push * slope.y;
        masses_[charge.place] += 2 * push;
      }
    }
  }

  void step(float softness) {
    for (int p = design_.size() - 1; p >= 0; --p) {
      if (const int head = design_.parts[p].head; head != p) {
        slopes_[head] = {slopes_[head].x + slopes_[p].x, slopes_[head].y + slopes_[p].y};
        masses_[head] += masses_[p];
      }
    }
    for (std::size_t p = 0; p < places_.size(); ++p) {
      const int length = p < design_.parts.size() ? design_.parts[p].length : 1;
      const float rate = kRate * softness / masses_[p];
      speeds_[p] = {(kMomentum * speeds_[p].x) - (rate * slopes_[p].x),
                    (kMomentum * speeds_[p].y) - (rate * slopes_[p].y)};
      places_[p] = {
          std::clamp(places_[p].x + speeds_[p].x, 0.0F, static_cast<float>(design_.width - length)),
          std::clamp(places_[p].y + speeds_[p].y, 0.0F, static_cast<float>(design_.height - 1))};
    }
    for (int p = 0; p < design_.size(); ++p) {
      const Part& part = design_.parts[p];
      const Point head = places_[part.head];
      places_[p] = part.kind == Kind::Fixed
                       ? point_of(part.tile)
                       : Point{head.x + static_cast<float>(p - part.head), head.y};
    }
  }

  const Design& design_;
  Timing& timing_;
  Field field_;
  std::vector<Resource> resources_;  // the last is room for pins
  std::vector<Charge> pins_;         // its charges, before any inflation
  std::vector<Tile> targets_;        // of hard cells
  std::vector<Point> places_;        // of parts, and then of fillers
  std::vector<Point> speeds_;
  std::vector<Point> slopes_;
  std::vector<float> masses_;
};

}  // namespace quadrille::pnr
