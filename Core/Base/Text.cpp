#include "Core/Base/Text.h"

#include <algorithm>
#include <cmath>

namespace bt {
namespace {

std::optional<double> withUnusualExponent(std::string_view word) {
  constexpr std::size_t longest = 100;  // so that only the exponent can put it out of range
  const std::size_t mark = word.find_first_of("eEdDqQ+-", 1);
  if (mark == std::string_view::npos || word.size() > longest) {
    return std::nullopt;
  }
  const bool hasLetter = word[mark] != '+' && word[mark] != '-';
  const std::string_view digits = word.substr(0, mark);
  const std::string_view exponent = word.substr(hasLetter ? mark + 1 : mark);
  if (!hasLetter && exponent.size() != 4) {
    return std::nullopt;
  }
  const auto value = numberIn<double>(std::string{digits}.append("e").append(exponent));
  const bool underflows = !value && numberIn<int>(exponent).value_or(0) < 0 &&
                          std::isfinite(numberIn<double>(digits).value_or(HUGE_VAL));
  return underflows ? 0 : value;
}

}  // namespace

std::string lowerCase(std::string_view text) {
  std::string lower{text};
  for (char& letter : lower) {
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return lower;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string start{text.substr(0, longest)};
  std::ranges::replace_if(
      start, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return "'" + start + (text.size() > longest ? "...'" : "'");
}

std::optional<double> detail::unusualRealIn(std::string_view word) {
  std::optional<double> value = numberIn<double>(word);
  value = value ? value : withUnusualExponent(word);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

}  // namespace bt
