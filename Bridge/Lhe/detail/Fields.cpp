#include "Bridge/Lhe/detail/Fields.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "Core/Base/Error.h"

namespace bt::lhe::detail {
namespace {

bool isBlank(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

[[noreturn]] void failExpecting(const char* what, std::string_view word) {
  constexpr std::size_t longestQuote = 40;
  std::string quote{word.substr(0, longestQuote)};
  std::ranges::replace_if(
      quote, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  throw InputError(word.empty() ? concat("the line ends before ", what)
                                : concat("expected ", what, ", not '", quote, "'"));
}

}  // namespace

std::optional<double> realOf(std::string_view word) {
  word.remove_prefix(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
  const char* end = word.end();
  double value = 0;
  auto result = std::from_chars(word.begin(), end, value);
  if (result.ec == std::errc{} && result.ptr != end) {
    const bool hasLetter = std::string_view{"dDqQ"}.find(*result.ptr) != std::string_view::npos;
    const bool isBare = end - result.ptr == 4 && (*result.ptr == '-' || *result.ptr == '+');
    if (!hasLetter && !isBare) {
      return std::nullopt;
    }
    const std::string mended =
        std::string{word.begin(), result.ptr}.append("e").append(result.ptr + (hasLetter ? 1 : 0), end);
    result = std::from_chars(mended.data(), mended.data() + mended.size(), value);
    if (result.ptr != mended.data() + mended.size()) {
      return std::nullopt;
    }
  }
  return result.ec == std::errc{} && std::isfinite(value) ? std::optional{value} : std::nullopt;
}

bool Fields::atEnd() {
  while (!rest_.empty() && isBlank(rest_.front())) {
    rest_.remove_prefix(1);
  }
  return rest_.empty() || rest_.front() == '#';
}

std::string_view Fields::word() {
  if (atEnd()) {
    return {};
  }
  const std::string_view taken{rest_.begin(),
                               std::ranges::find_if(rest_, [](char letter) { return isBlank(letter); })};
  rest_.remove_prefix(taken.size());
  return taken;
}

double Fields::real(const char* what) {
  const std::string_view text = word();
  const std::optional<double> value = realOf(text);
  if (!value) {
    failExpecting(what, text);
  }
  return *value;
}

int Fields::integer(const char* what) {
  const std::string_view text = word();
  // Most are short and plain.
  if (int plain = 0; !text.empty() && text.size() < 10 &&
                     std::from_chars(text.begin(), text.end(), plain).ptr == text.end()) {
    return plain;
  }
  const std::optional<double> real = realOf(text);
  const std::optional<int> value = real ? integerOf(*real) : std::nullopt;
  if (!value) {
    failExpecting(what, text);
  }
  return *value;
}

void Fields::expectEnd() {
  if (!atEnd()) {
    failExpecting("the end of the line", word());
  }
}

int Fields::countNumbers() {
  int count = 0;
  while (realOf(word())) {
    ++count;
  }
  return count;
}

std::optional<Fields> NumberLines::take() {
  while (!rest_.empty()) {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    ++number_;
    if (Fields fields{line}; !fields.atEnd()) {
      return fields;
    }
  }
  return std::nullopt;
}

Fields NumberLines::next(const char* what) {
  const std::optional<Fields> fields = take();
  if (!fields) {
    throw InputError(concat(what, " is missing"));
  }
  return *fields;
}

bool NumberLines::numbersFollow(int count) {
  std::optional<Fields> fields = take();
  return fields && fields->countNumbers() == count;
}

}  // namespace bt::lhe::detail
