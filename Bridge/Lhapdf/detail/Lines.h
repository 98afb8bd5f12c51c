#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "Core/Base/Error.h"

namespace bt::detail::lhapdf {

/// The line that ends a header or a block.
constexpr std::string_view separator = "---";
bool isSeparator(std::string_view line);

std::string_view trimmed(std::string_view text);
std::string_view withoutComment(std::string_view text);
/// The start of a user's text in quotes, fit for a one-line message.
std::string excerpt(std::string_view text);

/// Appends the numbers in `text`, which are parted by blanks or commas and may have Fortran's exponent D.
/// Stops at a comment. Returns the first word that is not a finite number, or an empty one.
std::string_view appendNumbers(std::string_view text, std::vector<double>& numbers);

/// A text file's lines, without a byte order mark, blank lines, and lines that start with #.
class Lines {
public:
  explicit Lines(const std::filesystem::path& path);
  Lines(const Lines&) = delete;
  Lines& operator=(const Lines&) = delete;

  /// Trimmed; nothing at the end of the file.
  std::optional<std::string_view> next();
  /// The number of blanks before the present line's text.
  std::size_t indentation() const { return indentation_; }

  const std::string& path() const { return path_; }
  /// "file:line"
  std::string place() const { return concat(path_, ":", line_); }

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... parts) const {
    throw InputError(concat(place(), ": ", parts...));
  }

private:
  std::string path_, text_;
  std::string_view rest_;
  char lineEnd_ = '\n';
  int line_ = 0;
  std::size_t indentation_ = 0;
};

}  // namespace bt::detail::lhapdf
