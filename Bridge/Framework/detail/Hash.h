#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace bt::detail {

/// A 128-bit hash, or a sum of them modulo 2^128.
struct Digest {
  std::uint64_t high = 0;
  std::uint64_t low = 0;

  void add(const Digest& other) {
    low += other.low;
    high += other.high + (low < other.low ? 1 : 0);
  }
  std::string hex() const;
};

/// XXH3 with 128 bits, of bytes that come in pieces.
class Hash {
public:
  Hash();
  ~Hash();

  void reset();
  void add(const void* bytes, std::size_t count);
  Digest value() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace bt::detail
