#pragma once

// Simulated events with one track for each particle, and ways to change and compare tracks.

#include <string>
#include <vector>

#include "Core/Analysis/TrackValidation.h"
#include "Core/Simulation/ParticleGun.h"
#include "Core/Simulation/TrackerSimulator.h"
#include "tests/Core/Support/ProductBytes.h"

namespace bt::test {

using Lists = std::vector<std::vector<int>>;

struct Events {
  Detector detector;
  Particles particles;
  Hits hits;
  HitTruth truth;
  Tracks tracks;  ///< of each particle's true hits, with a state from only the first seven
};

Events simulate(const Detector& detector, const GunConfig& gun, int events = 1);
/// Ten cylinders, each of 2% of a radiation length.
Detector thickBarrel();
Queue queueOn(const std::string& backend);

/// The pulls of tracks whose states are at the perigee.
TrackValidation validate(const Events& events, const Tracks& tracks);

/// The hits of every track of every event.
Lists listsOf(const HitLists& lists);
/// Gives every track other hits.
void setLists(HitLists& lists, const Lists& hits);

template <class P>
P pickEvents(const P& product, const std::vector<int>& events) {
  P picked;
  copyEvents(product, events, picked);
  return picked;
}

template <class T>
std::vector<T> valuesOf(const Column<T>& column) {
  return {column.host().begin(), column.host().end()};
}

}  // namespace bt::test
