#pragma once

#include "Core/Compute/Math.h"
#include "Core/Data/ParticleSpans.h"

namespace bt::detail {

struct CountChosenParticles {
  static constexpr KernelInfo info{"acceptance", "CountChosenParticles", Lanes::one, 256};
  Span<const int> pdgIds;
  bool decayed;
  double minPt, maxEta;
  Span<const int> offsets;
  ParticlesIn particles;
  Span<int> counts;

  BT_KERNEL void operator()(int event) const {
    int count = 0;
    for (int row = offsets[event]; row < offsets[event + 1]; ++row) {
      count += isChosen(row) ? 1 : 0;
    }
    counts[event] = count;
  }

private:
  BT_KERNEL bool isChosen(int row) const {
    bool named = pdgIds.empty();
    for (int index = 0; index < pdgIds.size(); ++index) {
      named = named || pdgIds[index] == particles.pdgId[row];
    }
    const int status = particles.status[row];
    if (!named || (status != ParticleStatus::final && (!decayed || status != ParticleStatus::decayed))) {
      return false;
    }
    const double pt = sqrt(square(particles.px[row]) + square(particles.py[row]));
    return pt >= minPt && (pt > 0 ? abs(asinh(particles.pz[row] / pt)) : infinity<double>) <= maxEta;
  }
};

}  // namespace bt::detail
