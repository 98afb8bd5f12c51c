#pragma once

// Numbers as text, several times faster than std::to_chars, which would cost as much as making the events.

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "Core/Base/Error.h"

namespace bt::lhe::detail {

/// The room that each function here needs. They put a blank and then the number, and return the new end.
inline constexpr std::size_t numberRoom = 32;

inline constexpr auto digitPairs = [] {
  std::array<char, 200> pairs{};
  for (std::size_t value = 0; value < 100; ++value) {
    pairs[2 * value] = static_cast<char>('0' + value / 10);
    pairs[2 * value + 1] = static_cast<char>('0' + value % 10);
  }
  return pairs;
}();

/// Those that a double holds exactly.
inline constexpr auto powersOfTen = [] {
  std::array<double, 23> powers{1};
  for (std::size_t power = 1; power < powers.size(); ++power) {
    powers[power] = 10 * powers[power - 1];
  }
  return powers;
}();

inline void putPair(char* to, std::uint32_t value) {
  std::memcpy(to, &digitPairs[2 * value], 2);
}

inline void putSixDigits(char* to, std::uint32_t value) {
  putPair(to, value / 10000);
  putPair(to + 2, value / 100 % 100);
  putPair(to + 4, value % 100);
}

inline char* putInteger(char* to, int value) {
  to[0] = ' ';
  to[1] = '-';
  to += value < 0 ? 2 : 1;
  const std::uint32_t size = value < 0 ? 0U - value : value;
  if (size >= 1000) {
    return std::to_chars(to, to + 10, size).ptr;
  }
  // Without branches, since the lengths of codes and colour tags are as good as random.
  *to = static_cast<char>('0' + size / 100);
  to += size >= 100 ? 1 : 0;
  *to = digitPairs[2 * (size % 100)];
  to += size >= 10 ? 1 : 0;
  *to = digitPairs[2 * (size % 100) + 1];
  return to + 1;
}

/// 13 significant digits, or fewer for a round number. Throws InputError unless the value is finite.
inline char* putReal(char* to, double value) {
  const double size = std::abs(value);
  if (size == 0) {
    return putInteger(to, 0);
  }
  *to++ = ' ';
  if (!(size >= 1e-9 && size < 1e9)) {
    if (!std::isfinite(value)) {
      throw InputError("it holds a number that is not finite");
    }
    return std::to_chars(to, to + numberRoom - 1, value, std::chars_format::scientific, 12).ptr;
  }
  *to = '-';
  to += value < 0 ? 1 : 0;

  // 1233 / 4096 is log10(2), so this is the decimal exponent or one less.
  int exponent = (static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52) - 1023) * 1233 >> 12;
  exponent += size * powersOfTen[12 - exponent] + 0.5 >= 1e13 ? 1 : 0;
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is positive, and far below 2^52
  const auto digits = static_cast<std::int64_t>(size * powersOfTen[12 - exponent] + 0.5);
  const auto high = static_cast<std::uint32_t>(digits / 1'000'000);
  to[0] = static_cast<char>('0' + high / 1'000'000);
  to[1] = '.';
  putSixDigits(to + 2, high % 1'000'000);
  putSixDigits(to + 8, static_cast<std::uint32_t>(digits % 1'000'000));
  to += 14;
  if (digits % 1000 == 0) {
    while (to[-1] == '0' && to[-2] != '.') {
      --to;
    }
  }
  to[0] = 'e';
  to[1] = exponent < 0 ? '-' : '+';
  putPair(to + 2, std::abs(exponent));
  return to + 4;
}

}  // namespace bt::lhe::detail
