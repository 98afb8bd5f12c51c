#pragma once

#include <cstdint>

#include "Core/HardProcess/Integrand.h"

namespace bt {

/// A caller's own points of the hypercube, and where their results go. Arrays hold one point after another.
struct UserPoints {
  int count = 0;
  /// Whether they lie in the memory of the queue's device. Otherwise they are the host's.
  bool onDevice = false;

  const double* uniforms = nullptr;  ///< dimension() for each point
  double* weights = nullptr;         ///< in pb; 0 for a point that is cut or has no finite value

  // The rest may be null.
  const double* jacobians = nullptr;  ///< of the caller's own mapping; they multiply the weights
  double* squared = nullptr;          ///< as in Evaluation; 0 for a point that is cut
  double* momenta = nullptr;          ///< E, px, py and pz of each leg; 0 for a point that is cut
  int* groups = nullptr;              ///< which of the process's groups the point drew
};

/// Sums over points' weights.
struct PointSums {
  std::int64_t points = 0, nonZero = 0, notFinite = 0;
  double sum = 0, squares = 0, sizes = 0, largest = 0;

  void add(const PointSums& other);
};

/// The results do not depend on the queue. Throws InputError for a number outside [0, 1], or a Jacobian that
/// is negative or not finite; the results are then undefined.
PointSums evaluate(Queue& queue, const Integrand& integrand, const DensityTables& density,
                   const UserPoints& points);

}  // namespace bt
