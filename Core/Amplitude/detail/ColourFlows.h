#pragma once

// SU(3) algebra on sums of colour flows, by the Fierz identity.

#include <vector>

#include "Core/Amplitude/detail/ColourBasis.h"

namespace bt::amplitude {

struct WeightedFlow {
  Flow flow{};
  double coefficient = 0;
};

/// Each flow at most once.
using FlowSum = std::vector<WeightedFlow>;

enum class Colours { exact, leading };

/// The colour factor of a primitive, with the sign of its pairing. `leading` leaves out the 1 / N terms of
/// the gluons between quark lines.
FlowSum colourFactor(const Legs& legs, const Primitive& primitive, Colours colours);

/// Takes the U(1) part out of each external gluon.
FlowSum projectGluons(const Legs& legs, FlowSum sum);

/// The sum over U(3) colours of `sum` times the conjugate of `flow`.
double overlap(const FlowSum& sum, const Flow& flow);

}  // namespace bt::amplitude
