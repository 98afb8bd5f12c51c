#include "Core/Base/Names.h"

#include <algorithm>
#include <cctype>
#include <limits>
#include <numeric>

#include "Core/Base/Error.h"

namespace bt {
namespace {

constexpr std::size_t longestCompared = 200;
/// Pairs of letters. A file may define millions of names, and a hint is not worth minutes.
constexpr std::size_t mostComparisons = 50'000'000;

bool sameLetter(char a, char b) {
  return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

/// Levenshtein distance, one row at a time.
std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (sameLetter(letter, to[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string nearestName(std::string_view name, const std::vector<std::string>& valid) {
  std::string nearest;
  std::size_t fewest = std::numeric_limits<std::size_t>::max();
  std::size_t comparisons = 0;
  name = name.substr(0, longestCompared);
  for (const std::string& candidate : valid) {
    if (comparisons > mostComparisons) {
      break;
    }
    const std::string_view start = std::string_view{candidate}.substr(0, longestCompared);
    comparisons += name.size() * start.size();
    const std::size_t edits = editDistance(name, start);
    if (edits < fewest) {
      fewest = edits;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string unknownName(std::string_view kind, std::string_view name, const std::vector<std::string>& valid) {
  std::string shown{name.substr(0, longestCompared)};
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' '; }, '?');  // keeps it one line
  const std::string start = concat("unknown ", kind, " '", shown, "'; ");
  return start +
         (valid.empty() ? "there are none" : concat("did you mean '", nearestName(name, valid), "'?"));
}

}  // namespace bt
