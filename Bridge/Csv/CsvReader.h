#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "Core/Base/Error.h"

namespace bt {

namespace stream {
class LineReader;
}

/// The rows of a table of numbers whose first line names its columns. The file may be compressed by gzip,
/// whatever its name. Fields are parted by commas, semicolons or tabs, and may be quoted. A byte order mark,
/// blanks, empty rows and lines that start with # are skipped. Every fault is an InputError with its line.
class CsvReader {
public:
  /// Where the heading is optional, columns go by their place. A first line that holds a number is
  /// then a row, blanks may part the fields too, and the file may have any length.
  enum class Heading { required, optional };

  explicit CsvReader(const std::string& path, Heading heading = Heading::required);
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;
  ~CsvReader();

  /// Names are in lower case; the file's may be in any. Without a heading they are "column 1" and so on.
  const std::vector<std::string>& names() const { return names_; }
  int column(std::string_view name) const;
  std::optional<int> columnIfPresent(std::string_view name) const;

  /// Moves to the next row. False at the end.
  bool next();

  /// Finite, also as a float.
  double real(int column) const;
  /// May be written like 7.0, as long as a double holds it exactly.
  std::int64_t integer(int column, std::int64_t lowest, std::int64_t highest) const;
  /// All 64 bits. A negative number stands for its two's complement.
  std::uint64_t identifier(int column) const;

  std::int64_t line() const;
  /// Throws InputError at the present line.
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    failWith(concat(parts...));
  }

private:
  std::optional<std::string_view> nextLine();
  void split(std::string_view line);
  [[noreturn]] void failWith(const std::string& cause) const;
  [[noreturn]] void failField(int column, const std::string& wanted) const;

  std::unique_ptr<stream::LineReader> lines_;
  Heading heading_;
  bool rowWaits_ = false;
  char separator_ = ',';
  std::vector<std::string> names_;
  std::vector<std::string_view> fields_;
};

}  // namespace bt
