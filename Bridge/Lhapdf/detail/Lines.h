#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "Bridge/TextStream/LineReader.h"
#include "Core/Base/Text.h"

namespace bt::detail::lhapdf {

/// The line that ends a header or a block.
constexpr std::string_view separator = "---";
bool isSeparator(std::string_view line);

std::string_view withoutComment(std::string_view text);

/// Appends the numbers in `text`, which are parted by blanks or commas and may have Fortran's exponent D.
/// Stops at a comment. Returns the first word that is not a finite number, or an empty one.
std::string_view appendNumbers(std::string_view text, std::vector<double>& numbers);

/// A text file's lines, without blank ones and those that start with #.
class Lines : private stream::LineReader {
public:
  using LineReader::allow;
  using LineReader::fail;
  using LineReader::LineReader;
  using LineReader::place;

  /// Trimmed; nothing at the end of the file.
  std::optional<std::string_view> nextFilled();
  /// The number of blanks before the present line's text.
  std::size_t indentation() const { return indentation_; }

private:
  std::size_t indentation_ = 0;
};

}  // namespace bt::detail::lhapdf
