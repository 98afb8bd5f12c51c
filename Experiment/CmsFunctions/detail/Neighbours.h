#pragma once

// The two ways to find a row's possible duplicates without looking at all rows: by direction and through
// hits.

#include "Core/Compute/Exchange.h"
#include "Experiment/CmsFunctions/detail/Circle.h"

namespace bt::cms {

/// Rows sorted into cells of event, eta and phi. The cells set only the cost of a search, never its result.
struct DirectionGrid {
  static constexpr float widestEta = 3;  ///< the outermost cells take all beyond
  int etaCells = 1, phiCells = 1;
  Span<const float> eta, phi;  ///< by row
  Span<const int> offsets;
  Span<const int> rows;

  template <class Real>
  BT_KERNEL auto etaCell(Real value) const {
    const Real cell = (value + widestEta) * (static_cast<float>(etaCells) / (2 * widestEta));
    return convert<int>(min(select(cell > 0.0F, cell, Real{0}), static_cast<float>(etaCells - 1)));
  }

  /// Not yet wrapped; phiCells is a power of two.
  template <class Real>
  BT_KERNEL auto phiCell(Real value) const {
    return convert<int>(
        floor(select(isFinite(value), value, Real{0}) * (static_cast<float>(phiCells) / (2 * pi<float>))));
  }

  /// Calls `visit` for the rows of the event that may be within these distances, until it returns true.
  template <class Visit>
  BT_KERNEL bool anyNear(int event, int row, float etaReach, float phiReach, Visit visit) const {
    constexpr float rounding = 1e-4F;
    const int firstPhi = phiCell(phi[row] - phiReach - rounding);
    const int lastPhi = min(phiCell(phi[row] + phiReach + rounding), firstPhi + phiCells - 1);
    const int firstEta = etaCell(eta[row] - etaReach - rounding);
    const int lastEta = etaCell(eta[row] + etaReach + rounding);
    for (int cell = firstPhi; cell <= lastPhi; ++cell) {
      const int start = (event * phiCells + (cell & (phiCells - 1))) * etaCells;
      for (int place = offsets[start + firstEta]; place < offsets[start + lastEta + 1]; ++place) {
        if (rows[place] != row && visit(rows[place])) {
          return true;
        }
      }
    }
    return false;
  }

  BT_KERNEL float phiBetween(int one, int other) const { return abs(wrapAngle(phi[one] - phi[other])); }
};

struct FindDirections {
  static constexpr KernelInfo info{"cms_functions", "FindDirections"};
  TrackColumns rows;
  Span<const int> keep;
  DirectionGrid grid;
  int spareCell;  ///< for rows that are gone
  Span<float> eta, phi;
  Span<int> cell;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Floats<N> ownEta = asinh(items.load(rows.cotTheta));
    const Floats<N> ownPhi = atan2(items.load(rows.sinPhi), items.load(rows.cosPhi));
    items.store(eta, ownEta);
    items.store(phi, ownPhi);
    const Ints<N> column =
        items.load(rows.event) * grid.phiCells + (grid.phiCell(ownPhi) & (grid.phiCells - 1));
    items.store(cell,
                select(items.load(keep) != 0, column * grid.etaCells + grid.etaCell(ownEta), spareCell));
  }
};

/// For each hit, a chain of the rows that have it.
struct HitUsers {
  struct Link {
    int row;
    int next;  ///< 0 at the end, else 1 + a place in TrackColumns::hits
  };
  Span<const int> first;  ///< by hit, like Link::next
  Span<const Link> links;

  /// Calls `visit` for the other rows that have one of these hits, until it returns true. It may see a row
  /// more than once.
  template <class Visit>
  BT_KERNEL bool anyOf(Span<const int> hits, int row, Visit visit) const {
    int latest = row;
    for (int k = 0; k < hits.size(); ++k) {
      for (int link = first[hits[k]]; link != 0; link = links[link - 1].next) {
        const int other = links[link - 1].row;
        if (other != row && other != latest && visit(other)) {
          return true;
        }
        latest = other != row ? other : latest;
      }
    }
    return false;
  }
};

struct ChainUsers {
  static constexpr KernelInfo info{"cms_functions", "ChainUsers", Lanes::one, 2048};
  TrackColumns rows;
  Span<const int> keep;
  Span<int> first;
  Span<HitUsers::Link> links;

  BT_KERNEL void operator()(int row) const {
    if (keep[row] != 0) {
      for (int place = rows.hitBegin[row]; place < rows.hitBegin[row] + rows.hitCount[row]; ++place) {
        links[place] = {row, exchangeShared(first[rows.hits[place]], place + 1)};
      }
    }
  }
};

}  // namespace bt::cms
