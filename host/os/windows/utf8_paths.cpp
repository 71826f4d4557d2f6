// MinGW's libstdc++ writes a path as UTF-8, but reads one with mbrtowc, which has no UTF-8 locale
// in msvcrt. So the linker sends those calls here.
#include <windows.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <cwchar>
#include <utility>

/// A character that takes two units gives the second for its last byte.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the linker's name
extern "C" std::size_t __wrap_mbrtowc(wchar_t* unit, const char* bytes, std::size_t size,
                                      std::mbstate_t* state) {
  wchar_t second = 0;
  std::memcpy(&second, state, sizeof second);
  *state = {};
  if (second != 0) {
    *unit = second;
    return 1;
  }
  const int length = std::max(std::countl_one(static_cast<unsigned char>(*bytes)), 1);
  std::array<wchar_t, 2> units{};
  if (std::cmp_greater(length, size) ||
      MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, bytes, length, units.data(), 2) == 0) {
    return static_cast<std::size_t>(-1);
  }
  *unit = units[0];
  std::memcpy(state, &units[1], sizeof second);
  return *bytes == 0 ? 0 : length - (units[1] != 0 ? 1 : 0);
}
