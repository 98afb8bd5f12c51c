#pragma once

// Words and numbers of the text that users give. Nothing here depends on the locale.

#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>

namespace bt {

constexpr bool isBlank(char letter) {
  return letter <= ' ' && (letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n');
}

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && isBlank(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

/// Changes only the letters of ASCII.
std::string lowerCase(std::string_view text);

/// The start of the text in quotes, fit for a message of one line.
std::string excerpt(std::string_view text);

/// The number that is the whole word, which may have a plus sign. A real one may be infinite or NaN.
template <class Number>
std::optional<Number> numberIn(std::string_view word) {
  word.remove_prefix(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0);
  Number value{};
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc{} && stop == word.data() + word.size() ? std::optional{value} : std::nullopt;
}

namespace detail {
std::optional<double> unusualRealIn(std::string_view word);
}

/// A finite number as C or Fortran writes it: 1.5e3, 1.5D+03, or 1.5-103 for want of room. What is too small
/// for a double is 0.
inline std::optional<double> fortranRealIn(std::string_view word) {
  double value = 0;
  const auto [stop, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  const bool isPlain = error == std::errc{} && stop == word.data() + word.size() && std::isfinite(value);
  return isPlain ? value : detail::unusualRealIn(word);
}

}  // namespace bt
