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

/// "000", "001" and so on, and room to copy four bytes from anywhere among them.
inline constexpr auto digitTriples = [] {
  std::array<char, 3003> triples{};
  for (std::size_t value = 0; value < 1000; ++value) {
    triples[3 * value] = static_cast<char>('0' + value / 100);
    triples[3 * value + 1] = static_cast<char>('0' + value / 10 % 10);
    triples[3 * value + 2] = static_cast<char>('0' + value % 10);
  }
  return triples;
}();

/// How to write the numbers from one power of two up to the next. They have one of two decimal exponents.
struct Binade {
  static constexpr int least = -29, count = 58;

  double limit;                  ///< from which the second exponent holds, after rounding
  std::array<double, 2> factor;  ///< that makes a whole number of 13 digits; exact
  std::array<std::array<char, 4>, 2> exponent;
};

inline constexpr auto binades = [] {
  std::array<Binade, Binade::count> all{};
  for (int index = 0; index < Binade::count; ++index) {
    for (const int second : {0, 1}) {
      const int exponent = ((index + Binade::least) * 1233 >> 12) + second;  // 1233 / 4096 is log10(2)
      all[index].factor[second] = 1;
      for (int power = exponent; power < 12; ++power) {
        all[index].factor[second] *= 10;
      }
      all[index].exponent[second] = {'e', exponent < 0 ? '-' : '+', '0',
                                     static_cast<char>('0' + (exponent < 0 ? -exponent : exponent))};
    }
    all[index].limit = (1e13 - 0.51) / all[index].factor[0];
  }
  return all;
}();

/// Overwrites the byte after them too.
inline void putThreeDigits(char* to, std::size_t value) {
  std::memcpy(to, &digitTriples[3 * value], 4);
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
  const std::size_t length = 1 + static_cast<std::size_t>(size >= 10) + static_cast<std::size_t>(size >= 100);
  std::memcpy(to, &digitTriples[3 * size + 3 - length], 4);
  return to + length;
}

[[gnu::noinline]] inline char* putExtremeReal(char* to, double value) {
  if (!std::isfinite(value)) {
    throw InputError("it holds a number that is not finite");
  }
  *to++ = ' ';
  return std::to_chars(to, to + numberRoom - 1, value, std::chars_format::scientific, 12).ptr;
}

/// 13 significant digits, or fewer for a round number. Throws InputError unless the value is finite.
[[gnu::always_inline]] inline char* putReal(char* to, double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const std::uint64_t index = (bits << 1 >> 53) - (1023 + Binade::least);
  if (index >= Binade::count) {
    return value == 0 ? putInteger(to, 0) : putExtremeReal(to, value);
  }
  to[0] = ' ';
  to[1] = '-';
  to += 1 + (bits >> 63);

  const Binade& binade = binades[index];
  const double size = std::abs(value);
  const auto second = static_cast<std::size_t>(size >= binade.limit);
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is positive, and far below 2^52
  const std::uint64_t digits = static_cast<std::int64_t>(size * binade.factor[second] + 0.5);
  const auto high = static_cast<std::uint32_t>(digits / 1'000'000);
  const auto low = static_cast<std::uint32_t>(digits % 1'000'000);
  const std::uint32_t first = high / 1'000'000, highTriples = high / 1000, lowTriple = low / 1000;
  to[0] = static_cast<char>('0' + first);
  to[1] = '.';
  putThreeDigits(to + 2, highTriples - 1000 * first);
  putThreeDigits(to + 5, high - 1000 * highTriples);
  putThreeDigits(to + 8, lowTriple);
  putThreeDigits(to + 11, low - 1000 * lowTriple);
  to += 14;
  if (low == 1000 * lowTriple) {
    while (to[-1] == '0' && to[-2] != '.') {
      --to;
    }
  }
  std::memcpy(to, binade.exponent[second].data(), 4);
  return to + 4;
}

}  // namespace bt::lhe::detail
