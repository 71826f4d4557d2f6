// One run of the core: its requests, and all else that is needed to repeat it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/codec.hpp"

namespace quadrille::regress {

struct Transaction {
  wire::Packet request;              ///< its tag is chosen when it is sent
  std::optional<int> abort_after{};  ///< clocks
  bool endless = false;              ///< only the abort can end it
  int delay = 0;                     ///< clocks after the one before, at least
};

struct Case {
  int seed = 1;  ///< from 1: of the registers' first values, the tags and the stalls
  bool stalls = true;
  bool lockstep = false;  ///< each reply must also come on the clock of the model's
  std::vector<Transaction> transactions{};
};

/// Both throw InputError.
void save(const Case& saved, const std::string& path);
Case load_case(const std::string& path);

}  // namespace quadrille::regress
