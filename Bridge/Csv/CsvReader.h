#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "Core/Base/Error.h"

namespace bt {

/// The rows of a table of numbers whose first line names its columns. The file may be compressed by gzip,
/// whatever its name. Fields are parted by commas, semicolons or tabs, and may be quoted. A byte order mark,
/// blanks, blank lines and lines that start with # are skipped. Every fault is an InputError with its line.
class CsvReader {
public:
  explicit CsvReader(const std::string& path);
  CsvReader(const CsvReader&) = delete;
  CsvReader& operator=(const CsvReader&) = delete;

  /// Names are in lower case; the file's may be in any.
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

  /// Throws InputError at the present line.
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw InputError(concat(path_, ":", line_, ": ", parts...));
  }

private:
  std::optional<std::string_view> nextLine();
  void split(std::string_view line);
  [[noreturn]] void failField(int column, const std::string& wanted) const;

  std::string path_, text_;
  std::string_view rest_;
  std::int64_t line_ = 0;
  char separator_ = ',';
  std::vector<std::string> names_;
  std::vector<std::string_view> fields_;
};

}  // namespace bt
