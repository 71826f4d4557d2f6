// Plain values in a task's strings. Ranks run one version of the program, on little-endian hosts.
#pragma once

#include <bit>
#include <cassert>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

namespace quadrille::queue {

static_assert(std::endian::native == std::endian::little);

template <typename Value>
requires std::has_unique_object_representations_v<Value> std::string to_bytes(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// From the start of `bytes`.
template <typename Value>
requires std::has_unique_object_representations_v<Value> Value from_bytes(std::string_view bytes) {
  assert(bytes.size() >= sizeof(Value));
  Value value{};
  std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
  return value;
}

/// The same, and removes them.
template <typename Value>
Value take_bytes(std::string_view& bytes) {
  const auto value = from_bytes<Value>(bytes);
  bytes.remove_prefix(sizeof value);
  return value;
}

}  // namespace quadrille::queue
