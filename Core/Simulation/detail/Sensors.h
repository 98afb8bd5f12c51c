#pragma once

// What a sensor reports: the hit of a crossing, a noise hit, and the covariance of either.

#include "Core/Simulation/detail/Streams.h"
#include "Core/Simulation/detail/TrackerView.h"

namespace bt::detail {

/// The unit vector away from the beam; along x on the beam itself.
BT_KERNEL SinCos<double> radialAt(double x, double y) {
  const double radius = sqrt(x * x + y * y);
  return radius > 0 ? SinCos<double>{y / radius, x / radius} : SinCos<double>{0, 1};
}

BT_KERNEL Vector3 measure(const TrackerLayer& layer, const Vector3& point, RandomStream<double>& random) {
  const auto inPlane = random.gaussians();
  const double alongZ = layer.sigmaZ * random.gaussian();
  const double alongTangent = layer.sigmaRPhi * inPlane.first;
  const double alongRadius = layer.sigmaR * inPlane.second;
  const SinCos<double> radial = radialAt(point.x, point.y);
  return {point.x + alongRadius * radial.cos - alongTangent * radial.sin,
          point.y + alongRadius * radial.sin + alongTangent * radial.cos, point.z + alongZ};
}

/// The hit for a charge at (u, v). It stays on the sensor, and moves along a strip to the strip's centre.
BT_KERNEL Vector3 readOut(const Plane& plane, double u, double v) {
  v = max(-plane.halfLength, min(v, plane.halfLength));
  const double strip = max(-plane.halfWidth, min(u / plane.widening(v), plane.halfWidth));
  if (plane.stripRows > 0) {
    const double length = 2 * plane.halfLength / plane.stripRows;
    const int row = min(static_cast<int>((v + plane.halfLength) / length), plane.stripRows - 1);
    v = (row + 0.5) * length - plane.halfLength;
  }
  return plane.centre + strip * plane.widening(v) * plane.u + v * plane.v;
}

BT_KERNEL Vector3 measure(const Plane& plane, const Vector3& point, RandomStream<double>& random) {
  const auto errors = random.gaussians();
  return readOut(
      plane, dot(plane.u, point - plane.centre) + plane.sigmaU * errors.first,
      dot(plane.v, point - plane.centre) + (plane.stripRows > 0 ? 0 : plane.sigmaV * errors.second));
}

struct Spot {
  Vector3 point;
  int plane = -1;
};

/// Uniform in the area of a layer without modules, its gap included.
BT_KERNEL Spot anywhereOn(const TrackerLayer& layer, RandomStream<double>& random) {
  const auto [forPhi, forPlace] = random.uniforms().value;
  const SinCos<double> phi = sinCos(2 * pi<double> * forPhi);
  const double radius = layer.barrel
                            ? between(layer.rMin, layer.rMax, 0.5)
                            : sqrt(between(square<double>(layer.rMin), square<double>(layer.rMax), forPlace));
  return {
      {radius * phi.cos, radius * phi.sin, between(layer.zMin, layer.zMax, layer.barrel ? forPlace : 0.5)}};
}

/// Uniform in the area of a layer's modules.
BT_KERNEL Spot anywhereOn(const TrackerLayer& layer, Span<const Plane> planes, RandomStream<double>& random) {
  int low = layer.firstPlane;
  int high = low + layer.planes - 1;
  const double area = planes[high].areaSoFar * random.uniform();
  while (low < high) {
    const int middle = low + (high - low) / 2;
    if (planes[middle].areaSoFar < area) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  const Plane& plane = planes[low];
  const auto [forU, forV] = random.uniforms().value;
  // The square of the width is uniform. This form of the solution also holds for a rectangle.
  const double near = plane.widening(-plane.halfLength);
  const double widening = sqrt(between(square(near), square(2 - near), forV));
  const double v = plane.halfLength * (4 * forV / (near + widening) - 1);
  return {readOut(plane, (2 * forU - 1) * plane.halfWidth * widening, v), low};
}

/// In the order of Hits::covariance.
struct HitCovariance {
  double element[6] = {};

  BT_KERNEL void add(double variance, const Vector3& axis) {
    element[0] += variance * axis.x * axis.x;
    element[1] += variance * axis.x * axis.y;
    element[2] += variance * axis.y * axis.y;
    element[3] += variance * axis.x * axis.z;
    element[4] += variance * axis.y * axis.z;
    element[5] += variance * axis.z * axis.z;
  }
};

// Both take their axes at the measured point: the true ones would give the truth away.

BT_KERNEL HitCovariance covarianceAt(const TrackerLayer& layer, const Vector3& hit) {
  const SinCos<double> radial = radialAt(hit.x, hit.y);
  HitCovariance covariance;
  covariance.add(square<double>(layer.sigmaR), {radial.cos, radial.sin, 0});
  covariance.add(square<double>(layer.sigmaRPhi), {-radial.sin, radial.cos, 0});
  covariance.element[5] = square<double>(layer.sigmaZ);
  return covariance;
}

BT_KERNEL HitCovariance covarianceAt(const Plane& plane, const Vector3& hit) {
  HitCovariance covariance;
  covariance.add(square<double>(plane.sigmaU), plane.u);
  if (plane.stripRows == 0) {
    covariance.add(square<double>(plane.sigmaV), plane.v);
  } else {
    const double strip = dot(plane.u, hit - plane.centre) / plane.widening(dot(plane.v, hit - plane.centre));
    covariance.add(square(2 * plane.halfLength / plane.stripRows) / 12,
                   plane.v + strip * plane.flare * plane.u);
  }
  return covariance;
}

}  // namespace bt::detail
