#include <fmt/format.h>
#include <fmt/ranges.h>

#include "standalone/format.hpp"
#include "support/catch.hpp"

namespace quadrille::testing {

TEST_CASE("The standalone engine formats as fmt does") {
  const auto agrees = [](std::string_view pattern, const auto& value) {
    CHECK(standalone::format(pattern, value) == fmt::format(fmt::runtime(pattern), value));
  };
  for (const int number : {0, 7, 65, 1'234'567}) {
    for (const char* const pattern :
         {"a {} b", "{:#010x}", "{:016X}", "{:02x}", "{:5}", "{:<5}", "{:+}"}) {
      agrees(pattern, number);
    }
  }
  for (const double number : {0.0, -0.004, 2.5, 1e7}) {
    agrees("{:+.2f}", number);
    agrees("{:.0f}", number);
  }
  agrees("{:c}", 97);
  agrees("{:d}", std::int8_t{-5});
  agrees("{}", std::uint8_t{200});
  agrees("{}", 'x');
  agrees("{}", true);
  agrees("{:5}|", "{}");
  agrees("{:>10}", std::string("text"));
  const std::array<std::int8_t, 2> row = {1, -2};
  CHECK(standalone::format("{:d} {}", standalone::join(row, ", "), "{}") == "1, -2 {}");
}

}  // namespace quadrille::testing
