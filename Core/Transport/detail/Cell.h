#pragma once

// What the transport knows of a cell of the geometry, in a form that lanes can fetch. A cell is plain if it
// is a box or a whole tube along the world's axes, and has no daughters. Steps within such a cell do without
// the navigator.

#include "Core/Transport/detail/Lanes.h"

namespace bt::transport {

/// The first sums of each event. Its materials, layers and profiles follow. Lanes that have no use for a sum
/// add to the spare one.
struct Tally {
  enum {
    escaped,
    abandoned,
    tracks,
    leptonSteps,
    photonSteps,
    loopers,
    stuck,
    outside,
    spare,
    firstMaterial
  };
};

struct CellFlag {
  static constexpr int transported = 1;
  static constexpr int divided = 2;
  static constexpr int cylindrical = 4;  ///< of its grid
  static constexpr int rotated = 8;
  static constexpr int plain = 16;
};

template <class Int>
BT_KERNEL MaskOf<Int> hasFlag(Int flags, int flag) {
  return (flags & flag) == flag;
}

/// What the transport knows of a geometry's VolumeRecord.
struct VolumeFacts {
  int couple;  ///< a vacuum outside the chosen regions
  /// The row of majorants for the couples of this volume and all within it, if it is the outermost in which
  /// all are transported and there is more than one cell; else -1. Photons ignore the boundaries inside.
  int envelope;
  int materialTally;  ///< where a deposit is summed; with the escaped energy outside the chosen regions
  int firstLayerTally, layers;  ///< no layers unless it is in a group
  int grid;                     ///< -1 unless it is sensitive
  int flags;                    ///< those of CellFlag that all its cells share
};

/// Equal bins along the axis of a stack of layers, each of which names the plain cell that is likely to hold
/// a point there, or -1. The default is bin 0, which names none.
struct Guide {
  float binsPerLength = 0, binAtZero = 0, firstBin = 0, lastBin = 0;
};

struct alignas(16) Cell {
  enum { centreQuad = 0, sizeQuad = 2, tallyQuad = 4, physicsQuad, guideQuad };
  static constexpr int radialAxis = 3;

  /// A plain cell is the part of a box that lies between two radii. Any other has an empty box.
  Vector centre;
  double innerRadius;
  Vector half;
  double outerRadius;

  int materialTally, layerTally, grid, flags;

  int couple;
  int photonRow;      ///< of the majorants: its envelope's, or its couple's if it has none
  int guideAxis;      ///< 0 to 2 for x, y and z, or the radius about the world's z axis
  int guidesPhotons;  ///< 1 if a straight line to a cell of its guide stays within the envelope

  Guide guide;
  std::int64_t number;
  int envelopeLevel;  ///< in its path, or -1
  int unused = 0;     ///< nvcc copies a record that ends in padding byte by byte
};

BT_KERNEL int layerOf(const geo::GeometryView& geometry, const Location& location, int level) {
  return geo::copyNumberOf(geometry, location, min(level, location.depth - 1));
}

/// Without a guide.
BT_KERNEL Cell describeCell(const geo::GeometryView& geometry, Span<const VolumeFacts> volumes,
                            int layerLevel, const Location& location) {
  constexpr double far = geo::infinite;
  const VolumeFacts& facts = volumes[location.volume];
  Cell cell{.centre = location.frame.origin,
            .innerRadius = -far,
            .half = {-far, -far, -far},
            .outerRadius = far,
            .materialTally = facts.materialTally,
            .layerTally = Tally::spare,
            .grid = facts.grid,
            .flags = facts.flags | (location.rotated ? CellFlag::rotated : 0),
            .couple = facts.couple,
            .photonRow = facts.couple,
            .guideAxis = 0,
            .guidesPhotons = 0,
            .guide = {},
            .number = location.cell,
            .envelopeLevel = -1};
  const geo::VolumeRecord& volume = geometry.volumes[location.volume];
  if (Vector size; geo::isPlainBox(geometry, location, size)) {
    cell.half = size;
    cell.flags |= CellFlag::plain;
  } else if (volume.solid.kind == geo::detail::SolidKind::tube && volume.daughterCount == 0 &&
             !location.rotated) {
    cell.half = {far, far, size.z};
    cell.innerRadius = size.x > 0 ? size.x : -far;
    cell.outerRadius = size.y;
    cell.flags |= CellFlag::plain;
  }
  if (facts.layers > 0) {
    cell.layerTally =
        facts.firstLayerTally + clamp(layerOf(geometry, location, layerLevel), 0, facts.layers - 1);
  }
  for (int level = 0; level < location.depth && cell.envelopeLevel < 0; ++level) {
    if (const int row = volumes[geometry.placements[location.path[level]].volume].envelope; row >= 0) {
      cell.photonRow = row;
      cell.envelopeLevel = level;
    }
  }
  return cell;
}

/// The shapes of one cell in each lane.
template <int N>
class PlainShape {
public:
  using Real = Floats<N>;

  BT_KERNEL explicit PlainShape(const RecordPicker<const Cell, N>& cell)
      : centre_{cell.doubles(Cell::centreQuad)},
        size_{cell.doubles(Cell::sizeQuad)},
        anyRound_{any(size_.d < geo::infinite)} {}

  /// The distance to the surface. It is negative outside, and -infinity unless the cell is plain.
  BT_KERNEL Real clearance(const Points<N>& point) const {
    const Points<N> local = point - vectorIn(centre_);
    Doubles<N> least = geo::boxClearance(vectorIn(size_), local);
    if (anyRound_) {
      const Doubles<N> radius = sqrt(fma(local.x, local.x, local.y * local.y));
      least = min(min(size_.d - radius, radius - centre_.d), least);
    }
    return convert<float>(least);
  }

  /// Whether a chord between two points inside may leave the cell: if it passes closest to a tube's bore.
  BT_KERNEL MaskOf<Real> mayStray(const Points<N>& start, const ThreeVector<Real>& chord) const {
    if (!anyRound_) {
      return MaskOf<Real>{false};
    }
    const Real outward =
        fma(convert<float>(start.x - centre_.a), chord.x, convert<float>(start.y - centre_.b) * chord.y);
    return convert<float>(centre_.d) > 0.0F && outward < 0.0F &&
           fma(chord.x, chord.x, fma(chord.y, chord.y, outward)) > 0.0F;
  }

private:
  Quad<Doubles<N>> centre_, size_;
  bool anyRound_;
};

/// The coordinate of a point along a guide.
template <class Real>
BT_KERNEL Real guideLevel(IntOf<Real> axis, const ThreeVector<Real>& point) {
  const Real straight = select(axis == 0, point.x, select(axis == 1, point.y, point.z));
  const auto radial = axis == Cell::radialAxis;
  return any(radial) ? select(radial, sqrt(fma(point.x, point.x, point.y * point.y)), straight) : straight;
}

/// The cell that is likely to lie at that level, or so many bins beyond it; else -1.
template <class Real>
BT_KERNEL IntOf<Real> guess(Span<const int> bins, const Quad<Real>& guide, Real level, Same<Real> beyond) {
  return gather(bins, convert<int>(clamp(fma(level, guide.a, guide.b + beyond), guide.c, guide.d)));
}

}  // namespace bt::transport
