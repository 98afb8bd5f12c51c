#pragma once

// Sums are stored as little-endian 64-bit words. Equal sums give equal bytes.

#include <cstdint>
#include <string>
#include <string_view>

namespace bt {

class SumsWriter {
public:
  void put(std::int64_t word);
  const std::string& bytes() const { return bytes_; }

private:
  std::string bytes_;
};

/// Hands out saved words in order. They come from files, so it throws InputError for any that does not fit.
class SumsReader {
public:
  explicit SumsReader(std::string_view bytes) : bytes_{bytes} {}

  std::int64_t next(std::int64_t lowest, std::int64_t highest);
  std::int64_t nextCount() { return next(0, std::int64_t{1} << 53); }
  void expect(std::int64_t word) { next(word, word); }
  void expectEnd() const;

private:
  std::string_view bytes_;
};

}  // namespace bt
