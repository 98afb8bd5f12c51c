#include "Core/Geometry/detail/Facets.h"

#include <algorithm>
#include <map>

#include "Core/Base/Error.h"
#include "Core/Geometry/detail/Arrays.h"
#include "Core/Geometry/detail/Extent.h"
#include "Core/Geometry/detail/MeshSolid.h"

namespace bt::geo::detail {
namespace {

constexpr int maxCorners = 4096;
constexpr int maxTriangles = 4'000'000;

/// Twice the area of the triangle; positive if it is anticlockwise.
double turn(PlanePoint a, PlanePoint b, PlanePoint c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

double separation(PlanePoint a, PlanePoint b) {
  return sqrt(square(a.x - b.x) + square(a.y - b.y));
}

/// 1 if `point` is clearly left of the line from a to b, -1 if right, and else 0.
int sideOf(PlanePoint a, PlanePoint b, PlanePoint point) {
  const double area = turn(a, b, point);
  return abs(area) <= skin * separation(a, b) ? 0 : area > 0 ? 1 : -1;
}

/// Cuts off ears until none is left.
std::vector<std::array<PlanePoint, 3>> triangulate(std::vector<PlanePoint> corners) {
  std::vector<std::array<PlanePoint, 3>> triangles;
  for (std::size_t tip = 0, failures = 0; corners.size() > 2;) {
    const std::size_t count = corners.size();
    tip %= count;
    const PlanePoint a = corners[(tip + count - 1) % count];
    const PlanePoint b = corners[tip];
    const PlanePoint c = corners[(tip + 1) % count];
    const auto blocks = [&](PlanePoint point) {
      return sideOf(c, a, point) >= 0 && sideOf(a, b, point) >= 0 && sideOf(b, c, point) >= 0 &&
             min(min(separation(point, a), separation(point, b)), separation(point, c)) > skin;
    };
    const int side = sideOf(c, a, b);
    if (side == 0 || (side > 0 && std::ranges::none_of(corners, blocks))) {
      if (side > 0) {
        triangles.push_back({a, b, c});
      }
      corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(tip));
      failures = 0;
    } else if (++failures > count) {
      throw InputError("its polygon crosses itself");
    } else {
      ++tip;
    }
  }
  return triangles;
}

using Corner = std::array<double, 3>;
/// For each edge, how much more often triangles run along it from the lesser corner than from the greater.
using EdgeBalance = std::map<std::pair<Corner, Corner>, int>;

void addEdge(EdgeBalance& balance, const Corner& from, const Corner& to, int times) {
  if (from != to) {
    const auto entry = balance.try_emplace({std::min(from, to), std::max(from, to)}, 0).first;
    entry->second += from < to ? times : -times;
    if (entry->second == 0) {
      balance.erase(entry);
    }
  }
}

Vector toVector(const Corner& corner) {
  return {corner[0], corner[1], corner[2]};
}

/// Joins corners that differ by rounding, and splits edges at the corners that lie on them.
EdgeBalance withSeamsClosed(const EdgeBalance& open) {
  constexpr double seam = 1e-6;
  std::vector<Corner> corners;
  const auto joined = [&](const Corner& corner) {
    const auto near = std::ranges::find_if(
        corners, [&](const Corner& other) { return length(toVector(other) - toVector(corner)) < seam; });
    return near != corners.end() ? *near : corners.emplace_back(corner);
  };
  EdgeBalance welded;
  for (const auto& [ends, times] : open) {
    const Corner from = joined(ends.first);
    addEdge(welded, from, joined(ends.second), times);
  }
  EdgeBalance result;
  for (const auto& [ends, times] : welded) {
    const Vector start = toVector(ends.first);
    const Vector side = toVector(ends.second) - start;
    std::map<double, Corner> stops;
    for (const Corner& corner : corners) {
      if (squaredDistanceToSegment(toVector(corner) - start, side) < seam * seam) {
        stops.emplace(dot(toVector(corner) - start, side), corner);
      }
    }
    Corner from = ends.first;
    for (const auto& [along, to] : stops) {
      addEdge(result, from, to, times);
      from = to;
    }
  }
  return result;
}

void checkClosed(const Facets& facets) {
  EdgeBalance open;
  for (const auto& facet : facets) {
    for (int corner = 0; corner < 3; ++corner) {
      const Vector& from = facet[corner];
      const Vector& to = facet[(corner + 1) % 3];
      addEdge(open, {from.x, from.y, from.z}, {to.x, to.y, to.z}, 1);
    }
  }
  if (open.size() <= maxCorners) {
    open = withSeamsClosed(open);
  }
  if (!open.empty()) {
    const auto& [ends, times] = *open.begin();
    const auto text = [](const Corner& at) { return concat("(", at[0], ", ", at[1], ", ", at[2], ")"); };
    throw InputError(
        concat(times % 2 != 0 ? "the mesh is open" : "the mesh has facets that face opposite ways",
               " at the edge from ", text(ends.first), " to ", text(ends.second), " mm"));
  }
}

Vector normalOf(const std::array<Vector, 3>& facet) {
  return cross(facet[1] - facet[0], facet[2] - facet[0]);
}

bool hasNoArea(const std::array<Vector, 3>& facet) {
  return length(normalOf(facet)) <= 1e-3 * skin * (length(facet[1] - facet[0]) + length(facet[2] - facet[0]));
}

}  // namespace

std::vector<PlanePoint> tidyPolygon(const std::vector<PlanePoint>& corners) {
  if (corners.size() > maxCorners) {
    throw InputError(concat("its outline has more than ", maxCorners, " corners"));
  }
  std::vector<PlanePoint> tidy = corners;
  for (std::size_t before = 0; before != tidy.size();) {
    before = tidy.size();
    for (std::size_t index = 0; index < tidy.size() && tidy.size() > 2;) {
      const std::size_t count = tidy.size();
      if (sideOf(tidy[(index + count - 1) % count], tidy[(index + 1) % count], tidy[index]) == 0) {
        tidy.erase(tidy.begin() + static_cast<std::ptrdiff_t>(index));
      } else {
        ++index;
      }
    }
  }
  double area = 0;
  for (std::size_t first = 0; first < tidy.size(); ++first) {
    const PlanePoint a = tidy[first];
    const PlanePoint b = tidy[(first + 1) % tidy.size()];
    area += turn(tidy[0], a, b);
    for (std::size_t second = 1; second < first; ++second) {
      const PlanePoint c = tidy[second - 1];
      const PlanePoint d = tidy[second];
      if (sideOf(a, b, c) * sideOf(a, b, d) < 0 && sideOf(c, d, a) * sideOf(c, d, b) < 0) {
        throw InputError("its outline crosses itself");
      }
    }
  }
  if (area == 0 || !isFinite(area)) {
    throw InputError("its outline has no area");
  }
  if (area < 0) {
    std::ranges::reverse(tidy);
  }
  return tidy;
}

Facets facetsOf(const Extruded& extruded) {
  const std::vector<PlanePoint> polygon = tidyPolygon(extruded.polygon);
  const auto& sections = extruded.sections;
  const auto outOfOrder = [](const auto& a, const auto& b) {
    return !(a.z < b.z && a.scale > 0 && b.scale > 0);
  };
  if (sections.size() < 2 || std::ranges::adjacent_find(sections, outOfOrder) != sections.end()) {
    throw InputError("it needs two sections or more, with rising z and positive scales");
  }
  if (2 * polygon.size() * sections.size() > maxTriangles) {
    throw InputError(concat("it has more than ", maxTriangles, " triangles"));
  }
  const auto at = [](const Extruded::Section& section, PlanePoint point) {
    return Vector{section.scale * point.x + section.offset.x, section.scale * point.y + section.offset.y,
                  section.z};
  };
  Facets facets;
  for (const auto& [a, b, c] : triangulate(polygon)) {
    facets.push_back({at(sections.front(), a), at(sections.front(), c), at(sections.front(), b)});
    facets.push_back({at(sections.back(), a), at(sections.back(), b), at(sections.back(), c)});
  }
  for (std::size_t upper = 1; upper < sections.size(); ++upper) {
    for (std::size_t corner = 0; corner < polygon.size(); ++corner) {
      const PlanePoint a = polygon[corner];
      const PlanePoint b = polygon[(corner + 1) % polygon.size()];
      facets.push_back({at(sections[upper - 1], a), at(sections[upper - 1], b), at(sections[upper], b)});
      facets.push_back({at(sections[upper - 1], a), at(sections[upper], b), at(sections[upper], a)});
    }
  }
  return facets;
}

Facets facetsOf(const Tessellated& tessellated) {
  Facets facets = tessellated.triangles;
  if (facets.size() > maxTriangles) {
    throw InputError(concat("it has more than ", maxTriangles, " triangles"));
  }
  double volume = 0;
  for (const auto& facet : facets) {
    volume += dot(normalOf(facet), facet[0] - facets[0][0]);
  }
  if (isFinite(volume)) {
    checkClosed(facets);
  }
  if (volume == 0 || !isFinite(volume)) {
    throw InputError("the mesh encloses no volume");
  }
  std::erase_if(facets, hasNoArea);
  if (volume < 0) {
    for (auto& facet : facets) {
      std::swap(facet[1], facet[2]);
    }
  }
  return facets;
}

std::optional<std::vector<Plane>> convexFaces(const Facets& facets) {
  constexpr std::size_t mostFaces = 32;
  std::vector<Plane> faces;
  for (const auto& facet : facets) {
    const Vector normal = unit(normalOf(facet));
    if (std::ranges::any_of(faces, [&](const Plane& face) {
          return length(face.normal - normal) < 1e-10 && abs(dot(face.normal, facet[0]) - face.offset) < skin;
        })) {
      continue;
    }
    const Plane& face = faces.emplace_back(Plane{normal, dot(normal, facet[0])});
    const auto sticksOut = [&](const std::array<Vector, 3>& other) {
      return std::ranges::any_of(other,
                                 [&](const Vector& at) { return dot(face.normal, at) > face.offset + skin; });
    };
    if (faces.size() > mostFaces || std::ranges::any_of(facets, sticksOut)) {
      return std::nullopt;
    }
  }
  return faces;
}

std::array<Vector, 8> cornersOf(const Trapezoid& trapezoid) {
  std::array<Vector, 8> corners{};
  for (int index = 0; index < 8; ++index) {
    const PlanePoint corner = trapezoid.corners[index];
    corners[index] = {corner.x, corner.y, index < 4 ? -trapezoid.halfLength : trapezoid.halfLength};
  }
  return corners;
}

std::vector<Plane> facesOf(const Trapezoid& trapezoid) {
  constexpr double mostWarp = 1e-3;
  const std::array<Vector, 8> corners = cornersOf(trapezoid);
  Vector centre{0, 0, 0};
  for (const Vector& corner : corners) {
    centre = addScaled(0.125, corner, centre);
  }
  std::vector<Plane> faces{{{0, 0, 1}, trapezoid.halfLength}, {{0, 0, -1}, trapezoid.halfLength}};
  for (int side = 0; side < 4; ++side) {
    const int next = (side + 1) % 4;
    const Vector area = cross(corners[next + 4] - corners[side], corners[side + 4] - corners[next]);
    if (length(area) < skin) {
      continue;
    }
    const Vector middle = 0.25 * (corners[side] + corners[next] + corners[side + 4] + corners[next + 4]);
    const Vector normal = dot(area, middle - centre) > 0 ? unit(area) : -unit(area);
    if (std::ranges::any_of(corners, [&](const Vector& at) { return dot(normal, at - middle) > mostWarp; })) {
      throw InputError("twisted or concave sides are not supported");
    }
    faces.push_back({normal, dot(normal, middle)});
  }
  if (faces.size() < 5 || !(convexClearance({faces.data(), countOf(faces)}, centre) > skin)) {
    throw InputError("it has no volume");
  }
  return faces;
}

}  // namespace bt::geo::detail
