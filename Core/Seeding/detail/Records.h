#pragma once

// What the seeding kernels share. Records are whole quads, since lanes visit them at random.

#include "Core/Compute/Items.h"
#include "Core/Compute/Math.h"
#include "Core/Compute/Matrix.h"

namespace bt::detail {

/// A hit, or the crossing of two strips. x, y, r and phi count from the beam line.
struct alignas(16) PointRecord {
  float x, y, z, r;
  float varianceU;   ///< along phi
  float varianceZ;   ///< of z - r cot(theta)
  float scattering;  ///< (beta p theta0)^2 of the material there, in GeV^2
  float slide;       ///< crossed strips move by this in z, times the sine of the track's angle to the radius
  float phi;
  int event;
  int station;
  int hit;        ///< row in the batch
  int secondHit;  ///< the outer of two crossed strips; else -1
  int unused[3];
};

template <class Real>
struct Point {
  Real x, y, z, r, varianceU, varianceZ, scattering, slide;
};

template <class Int>
BT_KERNEL auto gatherPoint(Span<const PointRecord> points, Int index) {
  const auto place = gatherQuad(points, index, 0);
  const auto errors = gatherQuad(points, index, 1);
  return Point<LaneLike<float, Int>>{place.a,  place.b,  place.c,  place.d,
                                     errors.a, errors.b, errors.c, errors.d};
}

enum StationRole : int { plainStation, monoStation, stereoStation };

/// A layer that seeding uses. A stereo side follows its mono side.
struct alignas(16) StationRecord {
  float rMin, rMax, zMin, zMax;
  float etaMin, inverseEtaRange;
  float varianceU, varianceZ;  ///< no less than its hits', for windows
  int role;
  int unused[3];
};

/// The combinations form a tree, from the outside in. Node s is the root for station s.
struct alignas(16) NodeRecord {
  int station, firstChild, children;
  int complete;  ///< 1 if the way here is a whole combination
};

/// It depends on that event alone.
struct alignas(16) EventRecord {
  int firstCell;
  int phiBins;  ///< a power of two
  int etaBins;
  float beamOffset;  ///< from the z axis
  float beamX, beamY, beamZ, unused;
};

/// A seed in the making.
struct alignas(16) Stub {
  int points[4];  ///< from the outside in; -1 where there is none yet
  float cost;     ///< -2 log likelihood, up to a constant
  int node;
  int unused[2];
};

struct SeedCuts {
  float bending;  ///< curvature times pT
  float maxInversePt, maxCurvature, maxCotTheta, maxD0, maxZ0, maxChi2;
  int maxWindowHits;
  bool slides;  ///< whether any point is a crossing of strips
};

/// Places in the array of counters.
enum SeedingCounter : int { cappedWindowCount, cappedBranchCount, invalidHitCount, seedingCounters };

/// A box of cells: `rows` rows in phi from `firstRow`, not yet wrapped, and a range of eta bins in each.
template <class Int>
struct CellBox {
  Int firstRow, rows, etaBegin, etaEnd;
};

/// asinh to within 0.06, by reading a float's bits as its logarithm. It never falls, which is all that bins
/// need.
template <class Real>
BT_KERNEL Real roughEta(Real zOverR) {
  constexpr float logPerBit = 0.693147F / (1 << 23);
  const Real growth = abs(zOverR) + sqrt(fma(zOverR, zOverR, Real{1}));
  return copySign(convert<float>(bitCast<int>(abs(growth)) - bitCast<int>(1.0F)) * logPerBit, zOverR);
}

/// The cells of one station in one event. Eta, as seen from the origin, runs fastest: unlike z or r it hardly
/// changes while a track crosses a thick layer.
template <class Real>
struct StationGrid {
  using Int = IntOf<Real>;

  BT_KERNEL StationGrid(const Quad<Real>& event, Span<const StationRecord> stations, Int station)
      : phiBins{bitCast<int>(event.b)}, etaBins{bitCast<int>(event.c)} {
    firstCell = bitCast<int>(event.a) + station * phiBins * etaBins;
    const Quad<Real> range = gatherQuad(stations, station, 1);
    etaMin = range.a;
    inverseEtaRange = range.b;
    varianceU = range.c;
    varianceZ = range.d;
  }

  BT_KERNEL Int row(Real phi) const {
    return convert<int>(floor(clamp(phi * (0.5F / pi<float>), -2.0F, 2.0F) * convert<float>(phiBins)));
  }

  /// What lies beyond the layer's ends belongs to its outermost bins.
  BT_KERNEL Int etaBin(Real zOverR) const {
    const Real bins = convert<float>(etaBins);
    return convert<int>(clamp((roughEta(zOverR) - etaMin) * inverseEtaRange * bins, 0.0F, bins - 1.0F));
  }

  BT_KERNEL Int rowStart(Int anyRow) const { return firstCell + (anyRow & (phiBins - 1)) * etaBins; }

  BT_KERNEL CellBox<Int> box(MaskOf<Real> wanted, Real phiLow, Real phiHigh, Real zOverRLow,
                             Real zOverRHigh) const {
    const Int first = row(phiLow);
    const Int begin = etaBin(zOverRLow);
    return {first, select(wanted, clamp(row(phiHigh) - first + 1, 0, phiBins), 0), begin,
            max(etaBin(zOverRHigh) + 1, begin)};
  }

  Int phiBins, etaBins, firstCell;
  Real etaMin, inverseEtaRange, varianceU, varianceZ;
};

/// Points, stored cell by cell and within a cell in the order of their hits.
struct PointsView {
  Span<const PointRecord> points;
  Span<const int> cellOffsets;
  Span<const EventRecord> events;
  Span<const StationRecord> stations;
};

}  // namespace bt::detail
