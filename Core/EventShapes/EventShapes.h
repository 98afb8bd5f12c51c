#pragma once

// Event shapes, axes and jet resolutions, as Rivet defines them; see docs/analysis.md. Each function gives
// one record for each event, on the queue's device.

#include "Core/EventShapes/EventTiles.h"

namespace bt {

/// With fewer than two particles the three thrusts are -1, and without any momentum the broadenings are too.
struct EventShapes {
  double thrust, thrustMajor, thrustMinor;
  double heavyJetMass;  ///< the larger squared mass of a hemisphere, over the squared total energy
  double totalBroadening, wideBroadening;
  double cParameter;
};

/// Unit vectors, of either sign.
struct EventAxes {
  struct Axis {
    double x, y, z;
  };
  Axis thrust;  ///< zero with fewer than two particles
  Axis sphericity, sphericityMajor, sphericityMinor;
};

/// y(n, n + 1) is the largest y of all merges that lead to n jets; 0 if there are no more than n particles.
struct JetResolutions {
  double y23, y34, y45;
};

Buffer<EventShapes> findEventShapes(Queue& queue, const EventTiles& tiles);
Buffer<EventAxes> findEventAxes(Queue& queue, const EventTiles& tiles);
Buffer<JetResolutions> findDurhamResolutions(Queue& queue, const EventTiles& tiles);

}  // namespace bt
