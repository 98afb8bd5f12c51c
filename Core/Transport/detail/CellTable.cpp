#include "Core/Transport/detail/CellTable.h"

#include <algorithm>
#include <array>

namespace bt::transport {
namespace {

using geo::detail::DaughterIndex;
using geo::detail::SolidKind;

/// A bin with a boundary in it names the wrong cell for a quarter of its points.
constexpr int binsPerCell = 32;
constexpr int mostBins = 1 << 15;

bool isOnAxis(const Location& location) {
  return !location.rotated && location.frame.origin.x == 0 && location.frame.origin.y == 0;
}

/// What a plain cell spans of a guide's coordinate.
std::array<double, 2> extentOf(const Cell& cell, int axis) {
  if (axis == Cell::radialAxis) {
    return {max(cell.innerRadius, 0.0), cell.outerRadius};
  }
  const double half = axis == 2 ? cell.half.z : min(guideLevel(axis, cell.half), cell.outerRadius);
  return {guideLevel(axis, cell.centre) - half, guideLevel(axis, cell.centre) + half};
}

class GuideBuilder {
public:
  GuideBuilder(const geo::GeometryView& geometry, CellTable& table) : geometry_{geometry}, table_{table} {}

  /// Mothers come before their daughters, so an inner stack along another axis replaces the outer guide.
  void addGuide(int mother) {
    const Location& location = table_.locations[mother];
    const geo::VolumeRecord& volume = geometry_.volumes[location.volume];
    const int axis = static_cast<int>(volume.index.kind);
    if (volume.daughterCount < 2 || volume.index.kind == DaughterIndex::Kind::hierarchy || location.rotated ||
        (table_.cells[mother].guide.lastBin > 0 && table_.cells[mother].guideAxis == axis)) {
      return;
    }
    int end = mother + 1;
    std::vector<int> members;
    for (; end < std::ssize(table_.cells) && table_.locations[end].depth > location.depth; ++end) {
      if (canBeNamed(end, axis)) {
        members.push_back(end);
      }
    }
    const int bins = std::min(binsPerCell * static_cast<int>(members.size()), mostBins);
    // Floats must hold the numbers of the bins.
    if (members.empty() || std::ssize(table_.guideBins) + bins > 1 << 20) {
      return;
    }
    const Guide guide = paint(members, axis, bins);
    const bool guidesPhotons = keepsChords(mother, axis);
    for (int index = mother; index < end; ++index) {
      table_.cells[index].guide = guide;
      table_.cells[index].guideAxis = axis;
      table_.cells[index].guidesPhotons = guidesPhotons ? 1 : 0;
    }
  }

private:
  /// A cell that another overlaps, or that sticks out of its mother, is left to the navigator.
  bool canBeNamed(int index, int axis) const {
    const Cell& cell = table_.cells[index];
    const bool round = cell.outerRadius < geo::infinite;
    if (!hasFlag(cell.flags, CellFlag::plain | CellFlag::transported) ||
        (axis == Cell::radialAxis && !(round && isOnAxis(table_.locations[index])))) {
      return false;
    }
    constexpr double inset = geo::boundaryPush;
    for (int corner = 0; corner < (round ? 16 : 8); ++corner) {
      const auto sign = [&](int bit) { return (corner >> bit & 1) == 0 ? 1.0 : -1.0; };
      Vector offset{sign(0) * (cell.half.x - inset), sign(1) * (cell.half.y - inset),
                    sign(2) * (cell.half.z - inset)};
      if (round) {
        const double radius =
            sign(0) * (sign(3) > 0 ? cell.outerRadius - inset : max(cell.innerRadius, 0.0) + inset);
        offset = {sign(1) > 0 ? radius : 0, sign(1) > 0 ? 0 : radius, offset.z};
      }
      if (geo::locate(geometry_, cell.centre + offset).cell != index) {
        return false;
      }
    }
    return true;
  }

  Guide paint(const std::vector<int>& members, int axis, int bins) {
    double low = geo::infinite;
    double high = -geo::infinite;
    for (const int member : members) {
      const auto [from, to] = extentOf(table_.cells[member], axis);
      low = min(low, from);
      high = max(high, to);
    }
    const auto first = static_cast<int>(table_.guideBins.size());
    table_.guideBins.resize(first + bins, -1);
    const double perLength = bins / (high - low);
    const auto edge = [&](double level) {
      return table_.guideBins.begin() + first +
             convert<int>(clamp(round((level - low) * perLength), 0.0, bins));
    };
    for (const int member : members) {
      const auto [from, to] = extentOf(table_.cells[member], axis);
      std::fill(edge(from), edge(to), member);
    }
    return {static_cast<float>(perLength), static_cast<float>(first - low * perLength),
            static_cast<float>(first), static_cast<float>(first + bins - 1)};
  }

  /// Whether the mother lies in an envelope that is convex, or whose bore PlainShape::mayStray guards.
  bool keepsChords(int mother, int axis) const {
    const int level = table_.cells[mother].envelopeLevel;
    if (level < 0) {
      return false;
    }
    const Location envelope = geo::ancestorOf(geometry_, table_.locations[mother], level + 1);
    const geo::detail::SolidRecord& solid = geometry_.volumes[envelope.volume].solid;
    if (solid.kind == SolidKind::tube) {
      return solid.size.x == 0 || (axis == Cell::radialAxis && isOnAxis(envelope));
    }
    return solid.kind == SolidKind::box || solid.kind == SolidKind::ball || solid.kind == SolidKind::convex;
  }

  geo::GeometryView geometry_;
  CellTable& table_;
};

}  // namespace

CellTable tabulateCells(const geo::Geometry& geometry, const std::vector<VolumeFacts>& facts,
                        int layerLevel) {
  const geo::GeometryView view = geometry.host();
  const auto count = static_cast<int>(geometry.cellCount());
  CellTable table;
  for (int cell = 0; cell < count; ++cell) {
    table.locations.push_back(geo::locationOf(view, cell));
    table.cells.push_back(describeCell(view, {facts.data(), static_cast<int>(facts.size())}, layerLevel,
                                       table.locations.back()));
  }
  GuideBuilder guides{view, table};
  for (int cell = 0; cell < count; ++cell) {
    guides.addGuide(cell);
  }
  return table;
}

}  // namespace bt::transport
