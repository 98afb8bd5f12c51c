#pragma once

#include <array>
#include <charconv>
#include <string>
#include <string_view>

#include "Bridge/TextStream/Descriptor.h"

namespace bt {

/// Writes a table of numbers and text under a heading. Reals get the fewest digits that read back exactly.
/// A failed write throws Error.
class CsvWriter {
public:
  CsvWriter(const std::string& path, const std::string& heading);

  template <class... Fields>
  void row(Fields... fields) {
    (append(fields), ...);
    endRow();
  }

  /// Copies the rows of another file with the same heading.
  void appendFile(const std::string& path);
  void close();

private:
  template <class Number>
  void append(Number value) {
    std::array<char, 32> digits{};
    waiting_.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
    waiting_.push_back(',');
  }
  /// Quoted as RFC 4180 asks. Text that a spreadsheet would take for a formula gets an apostrophe in front.
  void append(std::string_view text);
  void endRow();
  void flush();

  std::string heading_, waiting_;
  stream::Descriptor file_;
};

}  // namespace bt
