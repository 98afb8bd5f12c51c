#pragma once

#include <charconv>
#include <cmath>
#include <string_view>
#include <type_traits>

#include "Core/Base/Error.h"
#include "Core/Base/Text.h"

namespace bt::hepmc3::detail {

/// Takes one line apart. Each `what` names a field for the InputError, which names neither file nor line.
class Fields {
public:
  explicit Fields(std::string_view line) : next_{line.data()}, end_{line.data() + line.size()} {}

  bool atEnd() {
    skipBlanks();
    return next_ == end_;
  }

  /// Takes that character if it comes next.
  bool take(char wanted) {
    const bool found = !atEnd() && *next_ == wanted;
    next_ += found ? 1 : 0;
    return found;
  }

  std::string_view word() {
    skipBlanks();
    const char* begin = next_;
    while (next_ != end_ && !isBlank(*next_)) {
      ++next_;
    }
    return {begin, next_};
  }

  bool atNumber() { return !atEnd() && (*next_ == '-' || (*next_ >= '0' && *next_ <= '9')); }

  template <class T>
  T number(const char* what) {
    take('+');
    T value{};
    const auto [stop, error] = std::from_chars(next_, end_, value);
    bool good = error == std::errc{} && (stop == end_ || isBlank(*stop) || *stop == ',' || *stop == ']');
    if constexpr (std::is_floating_point_v<T>) {
      good = good && std::isfinite(value);
    }
    if (!good) {
      failExpecting(what);
    }
    next_ = stop;
    return value;
  }

  /// A momentum or length, which will be scaled and squared.
  double measure(const char* what) {
    const auto value = number<double>(what);
    if (std::abs(value) > 1e150) {
      throw InputError(concat(what, " is ", value, ", which is too large to be squared"));
    }
    return value;
  }

  void expectEnd() {
    if (!atEnd()) {
      failExpecting("the end of the line");
    }
  }

  [[noreturn]] void failExpecting(const char* what) {
    throw InputError(atEnd() ? concat("the line ends before ", what)
                             : concat("expected ", what, ", not ", excerpt(word())));
  }

private:
  void skipBlanks() {
    while (next_ != end_ && isBlank(*next_)) {
      ++next_;
    }
  }

  const char* next_;
  const char* end_;
};

}  // namespace bt::hepmc3::detail
