#include "Core/Analysis/SavedSums.h"

#include "Core/Base/Error.h"

namespace bt {
namespace {

constexpr std::size_t wordBytes = 8;

void require(bool fits) {
  if (!fits) {
    throw InputError("the saved sums are damaged, or come from another version or other settings");
  }
}

}  // namespace

void SumsWriter::put(std::int64_t word) {
  for (std::size_t i = 0; i < wordBytes; ++i) {
    bytes_.push_back(static_cast<char>(word >> (8 * i)));
  }
}

std::int64_t SumsReader::next(std::int64_t lowest, std::int64_t highest) {
  require(bytes_.size() >= wordBytes);
  std::uint64_t bits = 0;
  for (std::size_t i = 0; i < wordBytes; ++i) {
    bits |= std::uint64_t{static_cast<unsigned char>(bytes_[i])} << (8 * i);
  }
  bytes_.remove_prefix(wordBytes);
  const auto word = static_cast<std::int64_t>(bits);
  require(word >= lowest && word <= highest);
  return word;
}

void SumsReader::expectEnd() const {
  require(bytes_.empty());
}

}  // namespace bt
