#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace quadrille::uci {

/// The options that `uci` declares and `setoption` changes.
class Options {
 public:
  void add_spin(std::string name, int initial, int least, int most, std::function<void(int)> set);
  void add_check(std::string name, bool initial, std::function<void(bool)> set);
  void add_string(std::string name, const std::string& initial,
                  std::function<void(const std::string&)> set);
  void add_combo(std::string name, std::string_view initial, std::vector<std::string> choices,
                 std::function<void(const std::string&)> set);
  void add_button(std::string name, std::function<void()> press);

  [[nodiscard]] std::vector<std::string> declarations() const;

  /// `text` is what follows `setoption`. Throws InputError, and then changes nothing.
  void set(std::string_view text) const;

 private:
  struct Option {
    std::string name;
    std::string type;
    std::function<void(const std::string&)> set;
  };

  std::vector<Option> options_;
};

}  // namespace quadrille::uci
