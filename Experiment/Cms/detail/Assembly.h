#pragma once

// Puts sensors on ladders, rods and rings. Lengths in mm, angles in radians.

#include <vector>

#include "Core/Compute/Math.h"
#include "Core/Tracking/Detector.h"

namespace bt::detail {

inline constexpr double degree = pi<double> / 180;
inline constexpr double facingZ = 90 * degree;
inline constexpr double rootOf12 = 3.4641016151377544;  ///< a strip's length over its resolution

// The resolutions of both detectors.
inline constexpr float pixelSigmaU = 0.015F;
inline constexpr float pixelSigmaV = 0.025F;
inline constexpr float outerStripSigmaU = 0.040F;

/// The active area.
struct Sensor {
  double width, length;
  double farWidth = 0;  ///< of a trapezoid
  int stripRows = 0;
  float sigmaU = 0;
};

/// A sensor starts with its normal along r and its length along z, and is turned by each angle in order.
struct Placement {
  double r, phi, z;
  double tilt = 0;    ///< about its width, from r towards z; `facingZ` makes its length point outwards
  double skew = 0;    ///< about its length
  double stereo = 0;  ///< about its normal
  double lift = 0;    ///< then moved along its normal
};

void addModule(Layer& layer, const Sensor& sensor, const Placement& place);

/// +1 for an odd index, -1 for an even one.
inline double alternating(int index) {
  return index % 2 != 0 ? 1 : -1;
}

inline double phiOf(int index, int count) {
  return 2 * pi<double> * index / count;
}

/// Centres in z of `count` modules from zMin to zMax, the even ones at `evenRadius` and the others at
/// `oddRadius`. Seen from the origin, all their overlaps or gaps are equal.
std::vector<double> centresAlongRod(int count, double length, double zMin, double zMax, double evenRadius,
                                    double oddRadius);

/// Its mirror image in z = 0.
SensorModule mirrored(SensorModule module);
Layer mirrored(Layer layer);

/// Appends the discs, then their mirror images, and gives every module an id: 65536 layer + index + 1.
void closeWithDiscs(Detector& detector, const std::vector<Layer>& discs);

}  // namespace bt::detail
