#include "Core/Calorimetry/Beam.h"

#include <strings.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "Core/Base/Error.h"
#include "Core/Base/Units.h"
#include "Core/Geometry/Navigator.h"
#include "Core/Species/PdgCode.h"

namespace bt {
namespace {

using pdg::electron;
using pdg::photon;
constexpr int positron = -electron;

constexpr auto spellings = std::to_array<std::pair<const char*, int>>({
    {"e-", electron},
    {"electron", electron},
    {"eminus", electron},
    {"e\u2212", electron},
    {"e\u207b", electron},
    {"11", electron},
    {"e+", positron},
    {"positron", positron},
    {"eplus", positron},
    {"e\u207a", positron},
    {"-11", positron},
    {"gamma", photon},
    {"photon", photon},
    {"\u03b3", photon},
    {"22", photon},
});

geo::Vector unitVector(const std::array<double, 3>& direction) {
  const auto [x, y, z] = direction;
  const double largest = std::max({std::abs(x), std::abs(y), std::abs(z)});
  const geo::Vector scaled{x / largest, y / largest, z / largest};  // so that no square overflows
  return 1 / std::sqrt(dot(scaled, scaled)) * scaled;
}

}  // namespace

int beamParticleNamed(const std::string& name) {
  for (const auto& [spelling, pdgId] : spellings) {
    if (::strcasecmp(name.c_str(), spelling) == 0) {
      return pdgId;
    }
  }
  throw InputError(concat("unknown particle '", name.substr(0, 60),
                          "'; the gun shoots e- (PDG code 11), e+ (-11) or gamma (22)"));
}

void checkStartsInside(const Beam& beam, const geo::Geometry& geometry) {
  const auto [x, y, z] = beam.position;
  if (!locate(geometry.host(), geo::Vector{x, y, z}).inWorld()) {
    const geo::Description& description = geometry.description();
    const geo::Volume& world = description.volumes[description.world];
    throw InputError(concat("the position (", x, ", ", y, ", ", z, ") mm is outside the world, the volume '",
                            world.name, "' at ", world.where));
  }
}

Particles particlesOf(const Beam& beam, int events) {
  const std::int64_t rows = std::int64_t{events} * beam.multiplicity;
  const auto fill = [rows]<class T>(Column<T>& column, std::type_identity_t<T> value) {
    std::ranges::fill(column.reset(rows), value);
  };
  const double mass = beam.pdgId == photon ? 0 : constants::electronMass;
  const geo::Vector momentum = std::sqrt(beam.energy * (beam.energy + 2 * mass)) * unitVector(beam.direction);

  Particles particles;
  fill(particles.pdgId, beam.pdgId);
  fill(particles.status, ParticleStatus::final);
  fill(particles.charge, beam.pdgId == photon ? 0.0F : beam.pdgId == positron ? 1.0F : -1.0F);
  fill(particles.px, momentum.x);
  fill(particles.py, momentum.y);
  fill(particles.pz, momentum.z);
  fill(particles.mass, mass);
  fill(particles.x, beam.position[0]);
  fill(particles.y, beam.position[1]);
  fill(particles.z, beam.position[2]);
  fill(particles.time, 0);
  fill(particles.parent, -1);
  fill(particles.endVertex, -1);
  fill(particles.colour, 0);
  fill(particles.anticolour, 0);
  int event = 0;
  for (int& offset : particles.offsets.reset(events + 1)) {
    offset = event++ * beam.multiplicity;
  }
  return particles;
}

}  // namespace bt
