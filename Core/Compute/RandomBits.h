#pragma once

// For draws that need fewer than 32 bits, so that one block of the generator serves more of them.

#include "Core/Compute/Lane.h"

namespace bt {

/// A number between 0 and 1, and never either, from that many bits with none set above them.
template <int Bits, class Word>
BT_KERNEL auto uniformOf(Word bits) {
  static_assert(Bits <= 23);
  constexpr float step = 1.0F / (1U << Bits);
  return fma(convert<float>(bitCast<int>(bits)), step, step / 2);
}

}  // namespace bt
