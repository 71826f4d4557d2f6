// What an engine is made of, so that a match does not carry on against another.
#pragma once

#include <string>
#include <vector>

#include "match/contestant.hpp"

namespace quadrille::match {

struct Part {
  std::string key;   ///< one word, for its place in the command or among the options
  std::string name;  ///< for a message
  std::uint32_t checksum;
};

inline constexpr std::string_view kOwnProgram = "quadrille";  ///< a key

/// The program, and each file or folder of tables that its command or options name. Logs are left
/// out, since the engine changes them.
std::vector<Part> parts_of(const Entry& entry);

}  // namespace quadrille::match
