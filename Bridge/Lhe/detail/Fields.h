#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

namespace bt::lhe::detail {

/// Nothing unless it is a whole number that an int can hold and negate.
inline std::optional<int> integerOf(double value) {
  return std::abs(value) <= 2147483647 && value == std::trunc(value) ? std::optional{static_cast<int>(value)}
                                                                     : std::nullopt;
}

/// Numbers between blanks. Each `what` names a field for the InputError, which names neither file nor line.
class Fields {
public:
  explicit Fields(std::string_view text) : rest_{text} {}

  /// A comment counts as the end.
  bool atEnd();
  double real(const char* what);
  int integer(const char* what);
  void expectEnd();
  /// Takes the numbers that come next.
  int countNumbers();

private:
  std::string_view word();

  std::string_view rest_;
};

/// The lines of a block up to its first tag, less those that are blank or comments.
class NumberLines {
public:
  /// `number` is that of the text's first line in its file.
  NumberLines(std::string_view text, std::int64_t number)
      : rest_{text.substr(0, text.find('<'))}, number_{number - 1} {}

  /// Throws InputError if there is none.
  Fields next(const char* what);
  /// Takes a line, and tells whether it starts with just that many numbers.
  bool numbersFollow(int count);
  /// Of the latest line.
  std::int64_t number() const { return number_; }

private:
  std::optional<Fields> take();

  std::string_view rest_;
  std::int64_t number_;
};

}  // namespace bt::lhe::detail
