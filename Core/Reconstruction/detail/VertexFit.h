#pragma once

// The common point of two helices, by least squares with the momenta eliminated: Billoir and Qian,
// Nucl. Instrum. Meth. A 311 (1992) 139. The field is uniform for each, and there is no material.

#include "Core/Base/Units.h"
#include "Core/Compute/FourVector.h"

namespace bt::detail {

using Point = ThreeVector<double>;

/// A track with the parameters (u, z, phi, cot theta, q / pT) of Tracks.
struct VertexTrack {
  Point point;
  double phi, cotTheta, qOverPt;
  double bending;  ///< the curvature, dphi/ds, over q / pT
  double covariance[5][5];

  BT_KERNEL double curvature() const { return bending * qOverPt; }

  BT_KERNEL Point centre() const {
    const SinCos<double> heading = sinCos(phi);
    return {point.x - heading.sin / curvature(), point.y + heading.cos / curvature(), 0};
  }
};

/// A track where it passes nearest to a target in the transverse plane, within half a turn either way.
class Passage {
public:
  BT_KERNEL Passage(const VertexTrack& track, const Point& target)
      : cotTheta_{track.cotTheta}, qOverPt_{track.qOverPt} {
    const double k = track.curvature();
    const SinCos<double> start = sinCos(track.phi);
    const Point forward{start.cos, start.sin, 0};
    const Point left{-start.sin, start.cos, 0};
    const Point apart = target - track.point;
    const double angle = atan2(k * dot(apart, forward), 1 - k * dot(apart, left));
    const double length = angle / k;
    const SinCos<double> turn = sinCos(angle);
    const double sagitta = 2 * square(sin(angle / 2)) / k;
    point_ = track.point + (turn.sin / k) * forward + sagitta * left + Point{0, 0, length * cotTheta_};
    phi_ = track.phi + angle;
    across = turn.cos * left - turn.sin * forward;
    along = Point{0, 0, 1} - cotTheta_ * (turn.cos * forward + turn.sin * left);

    // How far a change of u, of phi or of q / pT moves the end forwards, off its plane.
    const double slip[3] = {turn.sin, sagitta, track.bending * (angle - turn.sin) / (k * k)};
    const double jacobian[5][5] = {
        {turn.cos, 0, turn.sin / k, 0, track.bending * sagitta / k},
        {-cotTheta_ * slip[0], 1, -cotTheta_ * slip[1], length, -cotTheta_ * slip[2]},
        {-k * slip[0], 0, 1 - k * slip[1], 0, track.bending * length - k * slip[2]},
        {0, 0, 0, 1, 0},
        {0, 0, 0, 0, 1}};
    for (int offset = 0; offset < 2; ++offset) {
      double half[5] = {};
      for (int i = 0; i < 25; ++i) {
        half[i / 5] += track.covariance[i / 5][i % 5] * jacobian[offset][i % 5];
      }
      for (int i = 0; i < 25; ++i) {
        covariance_[i / 5][offset] += jacobian[i / 5][i % 5] * half[i % 5];
      }
    }
    // From here on `along` measures the part of z that u does not predict, so that the two are independent.
    const double slope = covariance_[1][0] / covariance_[0][0];
    along = along - slope * across;
    for (auto& row : covariance_) {
      row[1] -= slope * row[0];
    }
    acrossVariance = covariance_[0][0];
    alongVariance = covariance_[1][1];
  }

  /// A point's two independent distances from the track are the products of these with `offsetTo` it.
  Point across, along;
  double acrossVariance, alongVariance;

  BT_KERNEL Point offsetTo(const Point& point) const { return point - point_; }

  BT_KERNEL double chi2At(const Point& vertex) const {
    const Point offset = offsetTo(vertex);
    return square(dot(across, offset)) / acrossVariance + square(dot(along, offset)) / alongVariance;
  }

  /// Given that the track comes from the target.
  BT_KERNEL Point momentumFrom(const Point& target) const {
    const Point offset = offsetTo(target);
    const auto shift = [&](int parameter) {
      return covariance_[parameter][0] * dot(across, offset) / acrossVariance +
             covariance_[parameter][1] * dot(along, offset) / alongVariance;
    };
    const SinCos<double> heading = sinCos(phi_ + shift(2));
    return (1 / abs(qOverPt_ + shift(4))) * Point{heading.cos, heading.sin, cotTheta_ + shift(3)};
  }

private:
  Point point_;
  double phi_, cotTheta_, qOverPt_;
  double covariance_[5][2] = {};  ///< of the five parameters with the two distances
};

/// The normal equations of a point.
struct PointEquations {
  Point rows[3] = {};
  Point right{};

  BT_KERNEL void add(const Point& axis, double variance, const Point& offset) {
    const Point weighted = (1 / variance) * axis;
    rows[0] = addScaled(axis.x, weighted, rows[0]);
    rows[1] = addScaled(axis.y, weighted, rows[1]);
    rows[2] = addScaled(axis.z, weighted, rows[2]);
    right = addScaled(-dot(axis, offset), weighted, right);
  }

  /// The point's covariance times a vector.
  BT_KERNEL Point solve(const Point& vector) const {
    const Point first = cross(rows[1], rows[2]);
    const Point scaled{dot(first, vector), dot(cross(rows[2], rows[0]), vector),
                       dot(cross(rows[0], rows[1]), vector)};
    return (1 / dot(rows[0], first)) * scaled;
  }
};

struct FittedVertex {
  Point point;
  Point momenta[2];
  double chi2;  ///< NaN if the fit fails
  PointEquations equations;
};

/// Where the two circles cross, on the `side` +1 or -1; if they do not, where they come nearest.
BT_KERNEL Point crossingOf(const VertexTrack& a, const VertexTrack& b, double side) {
  const double first = 1 / abs(a.curvature());
  const double second = 1 / abs(b.curvature());
  const Point centre = a.centre();
  const Point apart = b.centre() - centre;
  const double distance = length(apart);
  const Point axis = (1 / distance) * apart;
  const double foot = clamp((distance + (first - second) * (first + second) / distance) / 2, -first, first);
  const double height = side * sqrt((first - foot) * (first + foot));
  return centre + foot * axis + height * Point{-axis.y, axis.x, 0};
}

BT_KERNEL FittedVertex fitVertex(const VertexTrack (&tracks)[2], const Point& start) {
  constexpr int steps = 3;
  FittedVertex fit{start, {}, 0, {}};
  for (int step = 0; step <= steps; ++step) {
    fit.equations = {};
    fit.chi2 = 0;
    for (int which = 0; which < 2; ++which) {
      const Passage passage{tracks[which], fit.point};
      fit.equations.add(passage.across, passage.acrossVariance, passage.offsetTo(fit.point));
      fit.equations.add(passage.along, passage.alongVariance, passage.offsetTo(fit.point));
      fit.chi2 += passage.chi2At(fit.point);
      fit.momenta[which] = passage.momentumFrom(fit.point);
    }
    if (step < steps) {
      fit.point = fit.point + fit.equations.solve(fit.equations.right);
    }
  }
  return fit;
}

}  // namespace bt::detail
