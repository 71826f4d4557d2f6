// The records of varying length or number that follow a message's fixed words.
#pragma once

#include "protocol/codec.hpp"

namespace quadrille::wire {

void append_moves(Packet& packet, std::span<const Move> moves);
void append_entry(Packet& packet, const TableEntry& entry);
void append_report(Packet& packet, const Report& report);

/// Reads what those three write. Past the end it reads zeros.
class RecordReader {
 public:
  explicit RecordReader(PacketView words) : words_(words) {}

  std::vector<Move> moves(int count);
  TableEntry entry();
  Report report();

  /// Whether the records took every word and no more, and had no reserved bit set.
  [[nodiscard]] bool ended_well() const { return clean_ && taken_ == words_.size(); }

 private:
  Word take() { return taken_++ < words_.size() ? words_[taken_ - 1] : 0; }
  template <typename Layout>
  Layout take() {
    const Word word = take();
    clean_ = clean_ && (word & Layout::kReserved) == 0;
    return Layout::unpack(word);
  }

  PacketView words_;
  std::size_t taken_ = 0;
  bool clean_ = true;
};

}  // namespace quadrille::wire
