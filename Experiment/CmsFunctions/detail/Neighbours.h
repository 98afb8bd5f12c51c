#pragma once

// The two ways to find a row's possible duplicates without looking at all rows: by direction and through
// hits.

#include "Core/Compute/Exchange.h"
#include "Experiment/CmsFunctions/detail/Circle.h"

namespace bt::cms {

/// NaN would leave rows without an order.
template <class Real>
BT_KERNEL Real orderable(Real merit) {
  return select(isFinite(merit), merit, Real{-1e30F});
}

/// A strict order of rows.
struct Ranking {
  Span<const float> merit;
  Span<const int> seed;
  Span<const int> favoured{};  ///< 1 for rows that beat all with 0; may be empty

  BT_KERNEL bool isBetter(int one, int other) const {
    if (!favoured.empty() && favoured[one] != favoured[other]) {
      return favoured[one] != 0;
    }
    return merit[one] != merit[other] ? merit[one] > merit[other] : seed[one] < seed[other];
  }
};

/// For each key, a chain of the rows that have it, in any order.
struct Chains {
  struct Link {
    int row;
    int next;  ///< 0 at the end, else 1 + a place in `links`
  };
  Span<int> first;  ///< by key, like Link::next
  Span<Link> links;

  /// Calls `visit` for the other rows with this key, until it returns true.
  template <class Visit>
  BT_KERNEL bool anyOf(int key, int row, Visit visit) const {
    for (int link = first[key]; link != 0; link = links[link - 1].next) {
      if (links[link - 1].row != row && visit(links[link - 1].row)) {
        return true;
      }
    }
    return false;
  }
};

struct ChainRows {
  static constexpr KernelInfo info{"cms_functions", "ChainRows", Lanes::one, 2048};
  Span<const int> keep;
  Span<const int> keys;
  Span<const int> begin, count;  ///< of each row's keys; empty if it has one
  Chains chains;
  Span<int> others;  ///< by key: its rows beyond the first

  BT_KERNEL void operator()(int row) const {
    if (keep[row] == 0) {
      return;
    }
    const int start = begin.empty() ? row : begin[row];
    for (int place = start; place < start + (begin.empty() ? 1 : count[row]); ++place) {
      const int next = exchangeShared(chains.first[keys[place]], place + 1);
      chains.links[place] = {row, next};
      if (next != 0) {
        fetchAdd(others[keys[place]], 1);
      }
    }
  }
};

/// Cuts each chain down to its best rows, and counts the rest. Those can still be dropped, but drop no other.
struct TrimChains {
  static constexpr KernelInfo info{"cms_functions", "TrimChains", Lanes::one, 32768};
  Chains chains;
  Span<const int> others;
  Ranking ranking;
  int longest;
  Span<int> cappedCount;

  BT_KERNEL void operator()(int key) const {
    if (others[key] < longest) {
      return;
    }
    const auto at = [&](int link) -> Chains::Link& { return chains.links[link - 1]; };
    int worst = 0;  // the start of a new chain, in rising order
    for (int link = chains.first[key], taken = 0; link != 0; ++taken) {
      const int next = at(link).next;
      int* place = &worst;
      while (*place != 0 && ranking.isBetter(at(link).row, at(*place).row)) {
        place = &at(*place).next;
      }
      at(link).next = *place;
      *place = link;
      worst = taken < longest ? worst : at(worst).next;
      link = next;
    }
    chains.first[key] = worst;
    fetchAdd(cappedCount[0], others[key] + 1 - longest);
  }
};

/// Rows in cells of event, eta and phi. A cap acts on cells, so their size must not depend on the batch.
struct DirectionGrid {
  static constexpr float widestEta = 4;  ///< the outermost cells take all beyond
  static constexpr int etaCells = 80, phiCells = 64;
  static constexpr int cellsPerEvent = etaCells * phiCells;
  Span<const float> eta, phi;  ///< by row
  Chains cells;

  template <class Real>
  BT_KERNEL static auto etaCell(Real value) {
    const Real cell = (value + widestEta) * (etaCells / (2 * widestEta));
    return convert<int>(min(select(cell > 0.0F, cell, Real{0}), float{etaCells - 1}));
  }

  /// Not yet wrapped.
  template <class Real>
  BT_KERNEL static auto phiCell(Real value) {
    return convert<int>(floor(select(isFinite(value), value, Real{0}) * (phiCells / (2 * pi<float>))));
  }

  template <class Int>
  BT_KERNEL static Int cellOf(Int event, Int inPhi, Int inEta) {
    return (event * int{phiCells} + (inPhi & (phiCells - 1))) * int{etaCells} + inEta;
  }

  /// Calls `visit` for the rows of the event that may be within these distances, until it returns true.
  template <class Visit>
  BT_KERNEL bool anyNear(int event, int row, float etaReach, float phiReach, Visit visit) const {
    constexpr float rounding = 1e-4F;
    const int lastPhi = phiCell(phi[row] + phiReach + rounding);
    const int firstEta = etaCell(eta[row] - etaReach - rounding);
    const int lastEta = etaCell(eta[row] + etaReach + rounding);
    for (int inPhi = phiCell(phi[row] - phiReach - rounding); inPhi <= lastPhi; ++inPhi) {
      for (int inEta = firstEta; inEta <= lastEta; ++inEta) {
        if (cells.anyOf(cellOf(event, inPhi, inEta), row, visit)) {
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
  bool atPerigee;  ///< phi is taken at the closest approach to the beam spot, and not at the row's state
  Span<float> eta, phi;
  Span<int> cell;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> event = items.load(rows.event);
    const Floats<N> ownEta = asinh(items.load(rows.cotTheta));
    Floats<N> ownPhi = atan2(items.load(rows.sinPhi), items.load(rows.cosPhi));
    if (atPerigee) {
      ownPhi += loadCircle(items, rows).turnToPerigee(gather(rows.beamX, event), gather(rows.beamY, event));
    }
    items.store(eta, ownEta);
    items.store(phi, ownPhi);
    items.store(cell, DirectionGrid::cellOf<Ints<N>>(event, DirectionGrid::phiCell(ownPhi),
                                                     DirectionGrid::etaCell(ownEta)));
  }
};

}  // namespace bt::cms
