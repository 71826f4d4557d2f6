// The electrostatic field of ePlace, which pushes cells from where there are too many.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "numbers.hpp"

namespace quadrille::pnr {

struct Point {
  float x = 0;
  float y = 0;
};

class Field {
 public:
  Field(int width, int height)
      : width_(width),
        height_(height),
        across_(width),
        down_(height),
        grid_(static_cast<std::size_t>(width) * height) {}

  // Starts again from a charge for each tile.
  void reset(const std::vector<float>& charges) { grid_ = charges; }

  void add(Point point, float charge) {
    const auto [at, x, y] = corner(point);
    grid_[at] += charge * (1 - x) * (1 - y);
    grid_[at + 1] += charge * x * (1 - y);
    grid_[at + width_] += charge * (1 - x) * y;
    grid_[at + width_ + 1] += charge * x * y;
  }

  // Turns the charges into their potential, by Poisson's equation, with each blurred over `blur`
  // tiles.
  void solve(float blur) {
    grid_ = product(down_.forward, product(grid_, across_.backward, width_), height_);
    for (int v = 0; v < height_; ++v) {
      for (int u = 0; u < width_; ++u) {
        const float square = across_.squares[u] + down_.squares[v];
        float& wave = grid_[(v * width_) + u];
        wave = square > 0 ? wave * exponential(-square * blur * blur / 2) / square : 0;
      }
    }
    grid_ = product(down_.backward, product(grid_, across_.forward, width_), height_);
  }

  Point slope(Point point) const {
    const auto [at, x, y] = corner(point);
    const float* const above = &grid_[at];
    const float* const below = &grid_[at + width_];
    return {((above[1] - above[0]) * (1 - y)) + ((below[1] - below[0]) * y),
            ((below[0] - above[0]) * (1 - x)) + ((below[1] - above[1]) * x)};
  }

 private:
  // The orthonormal cosine transform, as matrices.
  struct Cosines {
    explicit Cosines(int size)
        : forward(static_cast<std::size_t>(size) * size), backward(forward.size()) {
      for (int wave = 0; wave < size; ++wave) {
        const double frequency = std::numbers::pi * wave / size;
        squares.push_back(static_cast<float>(frequency * frequency));
        for (int i = 0; i < size; ++i) {
          const double value =
              std::sqrt((wave == 0 ? 1.0 : 2.0) / size) * std::cos(frequency * (i + 0.5));
          forward[(wave * size) + i] = backward[(i * size) + wave] = static_cast<float>(value);
        }
      }
    }
    std::vector<float> forward;
    std::vector<float> backward;
    std::vector<float> squares;
  };

  struct Corner {
    int at;
    float x;
    float y;
  };

  Corner corner(Point point) const {
    const int x = std::min(static_cast<int>(point.x), width_ - 2);
    const int y = std::min(static_cast<int>(point.y), height_ - 2);
    return {(y * width_) + x, point.x - static_cast<float>(x), point.y - static_cast<float>(y)};
  }

  std::vector<float> product(const std::vector<float>& left, const std::vector<float>& right,
                             int inner) const {
    std::vector<float> result(grid_.size());
    for (int row = 0; row < height_; ++row) {
      for (int k = 0; k < inner; ++k) {
        const float factor = left[(row * inner) + k];
        for (int column = 0; column < width_; ++column) {
          result[(row * width_) + column] += factor * right[(k * width_) + column];
        }
      }
    }
    return result;
  }

  int width_;
  int height_;
  Cosines across_;
  Cosines down_;
  std::vector<float> grid_;
};

}  // namespace quadrille::pnr
