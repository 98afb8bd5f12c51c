#include "Bridge/Lhapdf/detail/Lines.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>

namespace bt::detail::lhapdf {
namespace {

constexpr std::uintmax_t largestFile = 256 << 20;  // a hundred times a usual member

bool isBlank(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r';
}

bool partsNumbers(char letter) {
  return isBlank(letter) || letter == ',';
}

/// CT14qed has numbers with no blank between them, which LHAPDF parts after the exponent.
bool touchesNext(const char* start, const char* stop) {
  const std::string_view number{start, stop};
  const bool zero = number.find_first_not_of("0.eE+-") == std::string_view::npos;
  return number.find_first_of("eE") != std::string_view::npos && (*stop == '-' || (*stop == '.' && zero));
}

/// The spellings that from_chars does not take: a plus sign, Fortran's D, and what underflows to 0.
std::optional<double> unusualNumber(std::string_view word) {
  std::string plain{word.substr(word.starts_with('+') && !word.starts_with("+-") ? 1 : 0)};
  std::ranges::replace_if(
      plain, [](char letter) { return letter == 'd' || letter == 'D' || letter == 'E'; }, 'e');
  double number = 0;
  const auto [end, error] = std::from_chars(plain.data(), plain.data() + plain.size(), number);
  const bool underflow = error == std::errc::result_out_of_range && plain.find("e-") != std::string::npos;
  const bool read = end == plain.data() + plain.size() && (error == std::errc{} || underflow);
  return read && std::isfinite(number) ? std::optional{number} : std::nullopt;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && isBlank(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::string_view withoutComment(std::string_view text) {
  return trimmed(text.substr(0, text.find('#')));
}

bool isSeparator(std::string_view line) {
  return line.starts_with(separator) && withoutComment(line) == separator;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string start{text.substr(0, longest)};
  std::ranges::replace_if(
      start, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return "'" + start + (text.size() > longest ? "...'" : "'");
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
      const std::optional<double> unusual = unusualNumber({start, stop});
      if (!unusual) {
        return {start, stop};
      }
      number = *unusual;
    }
    numbers.push_back(number);
    start = stop;
  }
}

Lines::Lines(const std::filesystem::path& path) : path_{path} {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) {
    throw InputError(concat(path_, ": cannot be read: ", error.message()));
  }
  if (size > largestFile) {
    throw InputError(concat(path_, ": a file of a PDF set may have ", largestFile >> 20, " MB at most"));
  }
  text_.resize(size);
  if (!std::ifstream{path, std::ios::binary}.read(text_.data(), static_cast<std::streamsize>(size))) {
    throw InputError(concat(path_, ": cannot be read"));
  }
  rest_ = text_;
  if (rest_.starts_with("\xFF\xFE") || rest_.starts_with("\xFE\xFF")) {
    throw InputError(concat(path_, ": the text is UTF-16; save it as UTF-8"));
  }
  if (rest_.starts_with("\xEF\xBB\xBF")) {
    rest_.remove_prefix(3);
  }
  lineEnd_ = rest_.find('\n') == std::string_view::npos ? '\r' : '\n';
}

std::optional<std::string_view> Lines::next() {
  while (!rest_.empty()) {
    const std::string_view whole = rest_.substr(0, rest_.find(lineEnd_));
    rest_.remove_prefix(std::min(whole.size() + 1, rest_.size()));
    ++line_;
    if (const std::string_view text = trimmed(whole); !text.empty() && text.front() != '#') {
      indentation_ = text.data() - whole.data();
      return text;
    }
  }
  return std::nullopt;
}

}  // namespace bt::detail::lhapdf
