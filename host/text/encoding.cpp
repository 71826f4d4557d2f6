#include "text/encoding.hpp"

#include <fmt/format.h>
#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unistr.h>
#include <unicode/ustring.h>

#include "common/text.hpp"
#include "quadrille/error.hpp"

namespace quadrille {

bool is_utf8(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), static_cast<int>(bytes.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::string case_folded(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  std::string folded;
  return icu::Normalizer2::getNFKCCasefoldInstance(status)
      ->normalize(icu::UnicodeString::fromUTF8(text), status)
      .toUTF8String(folded);
}

std::optional<std::string> wide_encoding_of(std::string_view start) {
  constexpr int kLikely = 50;  // of 100: a byte order mark, or four ASCII letters
  start = start.substr(0, kBytesToTellWideEncoding);
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), start.data(), static_cast<int>(start.size()), &status);
  const UCharsetMatch* const match = ucsdet_detect(detector.getAlias(), &status);
  if (match == nullptr || ucsdet_getConfidence(match, &status) < kLikely) {
    return std::nullopt;
  }
  const std::string name = ucsdet_getName(match, &status);
  return name.starts_with("UTF-16") || name.starts_with("UTF-32") ? std::optional(name)
                                                                  : std::nullopt;
}

Decoder::Decoder(const std::string& encoding) : converter_(nullptr, ucnv_close) {
  UErrorCode status = U_ZERO_ERROR;
  converter_.reset(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  if (U_FAILURE(status) || encoding.empty()) {
    throw InputError(fmt::format("unknown encoding {}: expected one such as windows-1251 or GBK",
                                 quote(encoding)));
  }
}

bool Decoder::decode(std::string_view bytes, std::string& text) {
  std::u16string units(2 * bytes.size() + 2, 0);
  char16_t* end = units.data();
  const char* next = bytes.data();
  UErrorCode status = U_ZERO_ERROR;
  ucnv_toUnicode(converter_.get(), &end, end + units.size(), &next, next + bytes.size(), nullptr,
                 static_cast<UBool>(false), &status);
  icu::UnicodeString(units.data(), static_cast<int>(end - units.data())).toUTF8String(text);
  return U_SUCCESS(status);
}

}  // namespace quadrille
