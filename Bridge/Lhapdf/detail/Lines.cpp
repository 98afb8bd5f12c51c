#include "Bridge/Lhapdf/detail/Lines.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace bt::detail::lhapdf {
namespace {

bool partsNumbers(char letter) {
  return isBlank(letter) || letter == ',';
}

/// CT14qed has numbers with no blank between them, which LHAPDF parts after the exponent.
bool touchesNext(const char* start, const char* stop) {
  const std::string_view number{start, stop};
  const bool zero = number.find_first_not_of("0.eE+-") == std::string_view::npos;
  return number.find_first_of("eE") != std::string_view::npos && (*stop == '-' || (*stop == '.' && zero));
}

}  // namespace

std::string_view withoutComment(std::string_view text) {
  return trimmed(text.substr(0, text.find('#')));
}

bool isSeparator(std::string_view line) {
  return line.starts_with(separator) && withoutComment(line) == separator;
}

std::string_view appendNumbers(std::string_view text, std::vector<double>& numbers) {
  const char* const end = text.data() + text.size();
  for (const char* start = text.data();;) {
    start = std::find_if_not(start, end, [](char letter) { return partsNumbers(letter); });
    if (start == end || *start == '#') {
      return {};
    }
    double number = 0;
    auto [stop, error] = std::from_chars(start, end, number);
    if (error != std::errc{} || (stop != end && !partsNumbers(*stop) && !touchesNext(start, stop)) ||
        !std::isfinite(number)) {
      stop = std::find_if(start, end, partsNumbers);
      const std::optional<double> unusual = fortranRealIn({start, stop});
      if (!unusual) {
        return {start, stop};
      }
      number = *unusual;
    }
    numbers.push_back(number);
    start = stop;
  }
}

std::optional<std::string_view> Lines::nextFilled() {
  while (const auto whole = nextWithBlanks()) {
    if (const std::string_view text = trimmed(*whole); !text.empty() && text.front() != '#') {
      indentation_ = text.data() - whole->data();
      return text;
    }
  }
  return std::nullopt;
}

}  // namespace bt::detail::lhapdf
