#include "Core/Analysis/ExactSum.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace bt {
namespace {

constexpr int digitBits = 32;
constexpr std::int64_t digitMask = (std::int64_t{1} << digitBits) - 1;
constexpr int lowestExponent = -1074;
constexpr int mostDigits = 70;  // the range of double, and 2^64 terms
constexpr int termsPerCarry = 1 << 28;

/// Brings every digit into 0 .. 2^32 - 1, and returns what is left over at the top.
std::int64_t carryThrough(std::vector<std::int64_t>& digits) {
  std::int64_t carry = 0;
  for (std::int64_t& digit : digits) {
    digit += carry;
    carry = digit >> digitBits;
    digit &= digitMask;
  }
  return carry;
}

void negate(std::vector<std::int64_t>& digits) {
  for (std::int64_t& digit : digits) {
    digit = -digit;
  }
}

}  // namespace

void ExactSum::add(double term) {
  if (term == 0) {
    return;
  }
  if (!std::isfinite(term)) {
    infinities_ |= (term < 0 ? 0 : 1) | (term > 0 ? 0 : 2);
    return;
  }
  constexpr int fractionBits = 52;
  constexpr std::uint64_t hiddenBit = std::uint64_t{1} << fractionBits;
  const auto bits = std::bit_cast<std::uint64_t>(std::abs(term));
  const auto exponent = static_cast<int>(bits >> fractionBits);
  const std::uint64_t mantissa = exponent == 0 ? bits : (bits & (hiddenBit - 1)) | hiddenBit;
  const int position = std::max(exponent - 1, 0);
  const int digit = position / digitBits;
  const int shift = position % digitBits;
  const auto upper = static_cast<std::int64_t>(mantissa >> (digitBits - shift));
  const std::int64_t sign = term < 0 ? -1 : 1;

  cover(digit, digit + 3);
  digits_[digit - first_] += sign * static_cast<std::int64_t>((mantissa << shift) & digitMask);
  digits_[digit - first_ + 1] += sign * (upper & digitMask);
  digits_[digit - first_ + 2] += sign * (upper >> digitBits);
  if (++termsSinceCarry_ >= termsPerCarry) {
    normalise();
  }
}

void ExactSum::merge(const ExactSum& other) {
  infinities_ |= other.infinities_;
  if (other.digits_.empty()) {
    return;
  }
  const auto size = static_cast<int>(other.digits_.size());
  cover(other.first_, other.first_ + size);
  for (int i = 0; i < size; ++i) {
    digits_[other.first_ - first_ + i] += other.digits_[i];
  }
  termsSinceCarry_ += other.termsSinceCarry_ + 1;
  if (termsSinceCarry_ >= termsPerCarry) {
    normalise();
  }
}

void ExactSum::cover(int first, int end) {
  if (digits_.empty()) {
    first_ = first;
  } else if (first < first_) {
    digits_.insert(digits_.begin(), first_ - first, 0);
    first_ = first;
  }
  if (end - first_ > std::ssize(digits_)) {
    digits_.resize(end - first_);
  }
}

void ExactSum::normalise() {
  digits_.push_back(0);
  const bool negative = carryThrough(digits_) < 0;
  if (negative) {  // the digits are a two's complement
    negate(digits_);
    carryThrough(digits_);
    negate(digits_);
  }
  while (!digits_.empty() && digits_.back() == 0) {
    digits_.pop_back();
  }
  const auto lowest = std::ranges::find_if(digits_, [](std::int64_t digit) { return digit != 0; });
  first_ = digits_.empty() ? 0 : first_ + static_cast<int>(lowest - digits_.begin());
  digits_.erase(digits_.begin(), lowest);
  termsSinceCarry_ = 0;
}

double ExactSum::value() const {
  if (infinities_ != 0) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    return ((infinities_ & 1) != 0 ? infinity : 0) - ((infinities_ & 2) != 0 ? infinity : 0);
  }
  ExactSum sum = *this;
  sum.normalise();
  const auto size = static_cast<int>(sum.digits_.size());
  if (size == 0) {
    return 0;
  }
  // The leading 64 bits, of which the last also stands for all below it, round as the whole would.
  const auto fromTop = [&](int i) {
    return i < size ? static_cast<std::uint64_t>(std::abs(sum.digits_[size - 1 - i])) : 0;
  };
  const int shift = std::countl_zero(static_cast<std::uint32_t>(fromTop(0)));
  const std::uint64_t third = fromTop(2) << shift;
  const std::uint64_t rest = size > 3 || (third & digitMask) != 0 ? 1 : 0;
  const std::uint64_t leading = ((fromTop(0) << digitBits | fromTop(1)) << shift) | third >> digitBits | rest;
  const int exponent = digitBits * (sum.first_ + size - 2) - shift + lowestExponent;
  return std::ldexp(static_cast<double>(leading), exponent) * (sum.digits_.back() < 0 ? -1 : 1);
}

void ExactSum::save(SumsWriter& words) const {
  ExactSum sum = *this;
  sum.normalise();
  words.put(infinities_);
  words.put(sum.first_);
  words.put(std::ssize(sum.digits_));
  for (const std::int64_t digit : sum.digits_) {
    words.put(digit);
  }
}

ExactSum ExactSum::load(SumsReader& words) {
  ExactSum sum;
  sum.infinities_ = static_cast<int>(words.next(0, 3));
  sum.first_ = static_cast<int>(words.next(0, mostDigits));
  sum.digits_.resize(words.next(0, mostDigits - sum.first_));
  for (std::int64_t& digit : sum.digits_) {
    digit = words.next(-digitMask, digitMask);
  }
  return sum;
}

}  // namespace bt
