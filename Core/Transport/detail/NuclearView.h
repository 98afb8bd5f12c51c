#pragma once

#include "Core/Transport/detail/Track.h"

namespace bt::transport {

/// Rates per mm of the reactions with nuclei, which a host program carries out. They are constant within each
/// of 16 bins an octave, from 1 MeV.
struct NuclearView {
  static constexpr int bins = 24 * 16 + 1;
  static constexpr int bitsWithinBin = 19;
  static constexpr int firstBin = (127 - 10) * 16;  // the float 2^-10
  /// Stands beside the numbers of em::Process.
  static constexpr int process = -1;

  Span<const float> rates;  ///< by kind, row of majorants, and bin
  int rows;

  BT_KERNEL bool present() const { return !rates.empty(); }

  template <RealLane Real>
  BT_KERNEL Real rate(IntOf<Real> kind, IntOf<Real> row, Real energy) const {
    const IntOf<Real> bin = (bitCast<int>(energy) >> bitsWithinBin) - firstBin;
    return select(bin < 0, Real{0}, gather(rates, (kind * rows + row) * bins + clamp(bin, 0, bins - 1)));
  }

  static float middleOf(int bin) {
    return bitCast<float>(((firstBin + bin) << bitsWithinBin) + (1 << (bitsWithinBin - 1)));
  }
};

}  // namespace bt::transport
