#pragma once

// Uniform numbers from the words of a random block, for samplers that need more than four.

#include "Core/Compute/Random.h"

namespace bt::em::detail {

/// As RandomStream makes it from a word.
template <class Word>
BT_KERNEL LaneLike<float, Word> fineUniform(Word word) {
  return bt::detail::openUnit<widthOf<Word>>(word);
}

/// Half of a random word, 0 or 1, as a whole number below 2^16.
template <class Word>
BT_KERNEL LaneLike<float, Word> halfOf(Word word, int half) {
  return convert<float>(bitCast<int>(half == 0 ? word & 0xFFFFU : word >> 16));
}

/// The middle of one of 2^16 steps from 0 to 1: enough for an azimuth or a count.
template <class Word>
BT_KERNEL LaneLike<float, Word> coarseUniform(Word word, int half) {
  return fma(halfOf(word, half), 0x1p-16F, 0x1p-17F);
}

}  // namespace bt::em::detail
