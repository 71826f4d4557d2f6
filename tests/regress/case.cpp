#include "regress/case.hpp"

#include <fmt/format.h>
#include <fmt/os.h>

#include <sstream>
#include <utility>

#include "files/line_reader.hpp"
#include "quadrille/error.hpp"

namespace quadrille::regress {
namespace {

constexpr std::string_view kFirstLine = "quadrille-case 1";

}  // namespace

void save(const Case& saved, const std::string& path) {
  fmt::ostream file = fmt::output_file(path);
  file.print("{}\nseed {}\nstalls {:d}\nlockstep {:d}\n", kFirstLine, saved.seed, saved.stalls,
             saved.lockstep);
  for (const Transaction& transaction : saved.transactions) {
    if (transaction.delay != 0) {
      file.print("delay {}\n", transaction.delay);
    }
    const std::string ending =
        transaction.abort_after ? fmt::format("{} {} ", transaction.endless ? "endless" : "abort",
                                              *transaction.abort_after)
                                : "send ";
    file.print("{}{:08x}\n", ending, fmt::join(transaction.request, " "));
  }
  file.close();
}

Case load_case(const std::string& path) {
  LineReader reader({path});
  if (reader.next() != kFirstLine) {
    throw InputError(reader.locate(fmt::format("a case starts with '{}'", kFirstLine)));
  }
  Case loaded;
  int delay = 0;
  while (const auto line = reader.next()) {
    std::istringstream words(*line);
    std::string kind;
    bool read = !(words >> kind);
    if (kind == "seed") {
      read = words >> loaded.seed && loaded.seed > 0;
    } else if (kind == "stalls") {
      read = static_cast<bool>(words >> loaded.stalls);
    } else if (kind == "lockstep") {
      read = static_cast<bool>(words >> loaded.lockstep);
    } else if (kind == "delay") {
      read = static_cast<bool>(words >> delay);
    } else if (kind == "send" || kind == "abort" || kind == "endless") {
      Transaction& transaction = loaded.transactions.emplace_back(Transaction{
          .request = {}, .endless = kind == "endless", .delay = std::exchange(delay, 0)});
      if (kind != "send") {
        words >> transaction.abort_after.emplace();
      }
      for (wire::Word word = 0; words >> std::hex >> word;) {
        transaction.request.push_back(word);
      }
      read = words.eof() && !transaction.request.empty();
    }
    if (!read) {
      throw InputError(reader.locate("this is no line of a case"));
    }
  }
  return loaded;
}

}  // namespace quadrille::regress
