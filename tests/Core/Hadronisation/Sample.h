#pragma once

#include <random>
#include <vector>

#include "Core/Hadronisation/Hadroniser.h"
#include "tests/Core/Support/Rows.h"

namespace bt::test {

const ParticleTable& table();

/// The shipped table with every hadron at its pole mass.
const ParticleTable& narrowTable();

/// The settings of the paper, which has neither alignment nor weights of hadrons.
ClusterConfig plainModel();

/// A triplet along +z and an antitriplet against it, without mass.
Event backToBack(int triplet, int antitriplet, double mass);

/// One colour line with that many gluons, in random directions and at rest as a whole. Without end flavours
/// the gluons form a loop.
Event colourLine(std::mt19937& dice, int triplet, int antitriplet, int gluons, double mass);

std::vector<Event> hadronise(Queue& queue, const Hadroniser& hadroniser, const std::vector<Event>& events,
                             std::uint64_t firstEvent = 0);

/// The hadrons alone, for each event.
std::vector<Event> hadronsOf(const ClusterConfig& config, const std::vector<Event>& events,
                             const ParticleTable& species = narrowTable());

}  // namespace bt::test
