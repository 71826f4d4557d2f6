#include "text/encoding.hpp"

#include <fmt/format.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include "common/text.hpp"
#include "quadrille/error.hpp"

namespace quadrille {

namespace {

// ICU's C functions link across compilers, as on Windows, where its classes do not.
constexpr UChar32 kReplacement = 0xfffd;

std::string to_utf8(std::u16string_view units) {
  std::string text(3 * units.size(), 0);
  int size = 0;
  UErrorCode status = U_ZERO_ERROR;
  u_strToUTF8WithSub(text.data(), static_cast<int>(text.size()), &size, units.data(),
                     static_cast<int>(units.size()), kReplacement, nullptr, &status);
  return text.substr(0, size);
}

}  // namespace

bool is_utf8(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, bytes.data(), static_cast<int>(bytes.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::string case_folded(std::string_view text) {
  constexpr std::size_t kMostExpansion = 18;  // of NFKC
  UErrorCode status = U_ZERO_ERROR;
  std::u16string units(text.size(), 0);
  int size = 0;
  u_strFromUTF8WithSub(units.data(), static_cast<int>(units.size()), &size, text.data(),
                       static_cast<int>(text.size()), kReplacement, nullptr, &status);
  std::u16string folded(kMostExpansion * size, 0);
  const UNormalizer2* const folder = unorm2_getNFKCCasefoldInstance(&status);
  folded.resize(unorm2_normalize(folder, units.data(), size, folded.data(),
                                 static_cast<int>(folded.size()), &status));
  return to_utf8(folded);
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
  text += to_utf8({units.data(), end});
  return U_SUCCESS(status);
}

}  // namespace quadrille
