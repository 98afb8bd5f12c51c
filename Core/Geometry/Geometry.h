#pragma once

#include <memory>

#include "Core/Geometry/Description.h"
#include "Core/Geometry/GeometryView.h"

namespace bt {
class Queue;
}

namespace bt::geo {

/// A description made ready for navigation. It is constant, and its size is that of the folded tree.
class Geometry {
public:
  /// Particles are transported in the regions of these names, or everywhere if there are none. Of the rest,
  /// only what surrounds those regions or lies directly within them is built. Throws InputError, with the
  /// name and place of the part at fault.
  explicit Geometry(Description description, const std::vector<std::string>& chosenRegions = {});
  Geometry(Geometry&&) noexcept;
  Geometry& operator=(Geometry&&) noexcept;
  ~Geometry();

  GeometryView on(Queue& queue) const;
  GeometryView host() const;

  const Description& description() const;
  /// Those in which particles are transported.
  const std::vector<Material>& materials() const;
  /// The description's, and a last one for the world if that has none. Cuts that a region leaves open are
  /// those of the world's region.
  const std::vector<Region>& regions() const;

  std::int64_t cellCount() const;
  /// Names and copy numbers of the placements that lead to the cell: "World/calorimeter#0/layer#7".
  std::string pathOf(std::int64_t cell) const;
  /// The same way through the description: for each volume or assembly from the world down, the index among
  /// its daughters, or the copy number of its replica.
  std::vector<int> routeTo(std::int64_t cell) const;

private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace bt::geo
