#pragma once

#include "Core/Field/FieldView.h"
#include "Core/Reconstruction/Settings.h"
#include "Core/Reconstruction/detail/VertexFit.h"

namespace bt::detail {

struct VertexTracks {
  FieldView field;
  Span<const int> offsets;
  Span<const float> x, y, z, phi, cotTheta, qOverPt;
  Span<const float> covariance[15];

  BT_KERNEL VertexTrack operator[](int row) const {
    const float tesla = field.at(square(x[row] - field.axisX) + square(y[row] - field.axisY), z[row]);
    VertexTrack track{{x[row], y[row], z[row]},    phi[row], cotTheta[row], qOverPt[row],
                      -constants::bending * tesla, {}};
    for (int i = 0, element = 0; i < 5; ++i) {
      for (int j = 0; j <= i; ++j, ++element) {
        track.covariance[i][j] = track.covariance[j][i] = covariance[element][row];
      }
    }
    return track;
  }
};

/// The columns of a BeamSpot; if they are empty, the z axis.
struct BeamLines {
  Span<const float> x, y, z, sigmaX, sigmaY, dxdz, dydz;

  BT_KERNEL Point at(int event, double where) const {
    if (x.empty()) {
      return {0, 0, where};
    }
    return {x[event] + dxdz[event] * (where - z[event]), y[event] + dydz[event] * (where - z[event]), where};
  }

  BT_KERNEL double varianceAlong(int event, const Point& direction) const {
    return x.empty() ? 0 : square(sigmaX[event] * direction.x) + square(sigmaY[event] * direction.y);
  }
};

/// Gives each track that misses the beam line its charge, and the others 0.
struct MarkDisplaced {
  static constexpr KernelInfo info{"reconstruction", "MarkDisplaced", Lanes::one};
  VertexTracks tracks;
  BeamLines beams;
  double minSignificance;
  Span<int> charges;

  BT_KERNEL void operator()(int row) const {
    const int event = rowOf(tracks.offsets, row);
    const VertexTrack track = tracks[row];
    const Point beam = beams.at(event, track.point.z);
    const Passage passage{track, beam};
    const double variance = passage.acrossVariance + beams.varianceAlong(event, passage.across);
    const bool displaced =
        abs(dot(passage.across, passage.offsetTo(beam))) >= minSignificance * sqrt(variance);
    charges[row] = !displaced ? 0 : track.qOverPt > 0 ? 1 : -1;
  }
};

struct V0Columns {
  Span<int> positive, negative;
  Span<float> x, y, z, px, py, pz, mass, chi2, flightSignificance;
};

/// An item is a track, and makes the V0s whose positive track it is. Without `firstV0` it only counts them.
struct PairTracks {
  static constexpr KernelInfo info{"reconstruction", "PairTracks", Lanes::one, 1024};
  V0Config config;
  VertexTracks tracks;
  BeamLines beams;
  Span<const int> charges;
  Span<int> counts;
  Span<const int> firstV0{};
  V0Columns v0s{};

  BT_KERNEL void operator()(int row) const {
    int count = 0;
    if (charges[row] > 0 && (firstV0.empty() || counts[row] > 0)) {
      const int event = rowOf(tracks.offsets, row);
      const int first = tracks.offsets[event];
      for (int other = first; other < tracks.offsets[event + 1]; ++other) {
        Candidate best;
        if (charges[other] < 0 && findBest(event, row, other, best)) {
          if (!firstV0.empty()) {
            store(firstV0[row] + count, row - first, other - first, best);
          }
          ++count;
        }
      }
    }
    counts[row] = count;
  }

private:
  struct Candidate {
    Point point{}, momentum{};
    double mass = 0, chi2 = infinity<double>, flightSignificance = 0;
  };

  /// Two circles cross twice. Of the crossings that pass the cuts, that of lower chi2 counts.
  BT_KERNEL bool findBest(int event, int positive, int negative, Candidate& best) const {
    const VertexTrack pair[2] = {tracks[positive], tracks[negative]};
    for (int side = -1; side <= 1; side += 2) {
      const FittedVertex fit = fitVertex(pair, crossingOf(pair[0], pair[1], side));
      const FourVector<double> sum =
          onShell(fit.momenta[0], config.positiveMass) + onShell(fit.momenta[1], config.negativeMass);
      const double mass = sqrt(dot(sum, sum));
      const Point flight = fit.point - beams.at(event, fit.point.z);
      const Point outwards = unit(flight);
      const double variance =
          dot(outwards, fit.equations.solve(outwards)) + beams.varianceAlong(event, outwards);
      const double significance = length(flight) / sqrt(variance);
      const double pointing = abs(atan2(cross(flight, sum.p).z, dot(flight, sum.p)));
      if (fit.chi2 <= config.maxChi2 && fit.chi2 < best.chi2 && mass >= config.minMass &&
          mass <= config.maxMass && significance >= config.minFlightSignificance &&
          pointing <= config.maxPointingAngle) {
        best = {fit.point, sum.p, mass, fit.chi2, significance};
      }
    }
    return isFinite(best.chi2);
  }

  BT_KERNEL void store(int row, int positive, int negative, const Candidate& v0) const {
    v0s.positive[row] = positive;
    v0s.negative[row] = negative;
    v0s.x[row] = static_cast<float>(v0.point.x);
    v0s.y[row] = static_cast<float>(v0.point.y);
    v0s.z[row] = static_cast<float>(v0.point.z);
    v0s.px[row] = static_cast<float>(v0.momentum.x);
    v0s.py[row] = static_cast<float>(v0.momentum.y);
    v0s.pz[row] = static_cast<float>(v0.momentum.z);
    v0s.mass[row] = static_cast<float>(v0.mass);
    v0s.chi2[row] = static_cast<float>(v0.chi2);
    v0s.flightSignificance[row] = static_cast<float>(v0.flightSignificance);
  }
};

}  // namespace bt::detail
