#pragma once

#include <zlib.h>

#include <array>
#include <new>
#include <string_view>

namespace quadrille {

/// libarchive does not check gzip's CRCs, so zlib follows the same bytes for that alone.
class GzipCheck {
 public:
  GzipCheck() {
    constexpr int kGzipOnly = 16;
    if (inflateInit2(&stream_, MAX_WBITS + kGzipOnly) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  GzipCheck(const GzipCheck&) = delete;
  GzipCheck& operator=(const GzipCheck&) = delete;
  ~GzipCheck() { inflateEnd(&stream_); }

  /// False if these bytes show a member to be damaged. What is not gzip is ignored from there on.
  bool follow(std::string_view bytes) {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream_.avail_in = bytes.size();
    while (following_ && stream_.avail_in > 0) {
      stream_.next_out = discarded_.data();
      stream_.avail_out = discarded_.size();
      const int status = inflate(&stream_, Z_NO_FLUSH);
      if (status == Z_STREAM_END) {
        inflateReset(&stream_);
      } else if (status != Z_OK) {
        following_ = false;
        return stream_.total_out == 0;
      }
    }
    return true;
  }

 private:
  z_stream stream_{};
  std::array<Bytef, 1U << 14U> discarded_{};
  bool following_ = true;
};

}  // namespace quadrille
