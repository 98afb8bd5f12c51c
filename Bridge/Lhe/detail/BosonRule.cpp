#include "Bridge/Lhe/detail/BosonRule.h"

#include <algorithm>
#include <cstdlib>

#include "Core/Species/PdgCode.h"

namespace bt::lhe::detail {
namespace {

constexpr int wBoson = 24;

bool isLoneHeavyQuark(const Particle& quark, const std::vector<Particle>& all) {
  const int flavour = std::abs(quark.pdgId);
  if ((flavour != pdg::charm && flavour != pdg::bottom) || quark.status != Particle::outgoing ||
      quark.mass != 0) {
    return false;
  }
  return std::ranges::none_of(all, [&](const Particle& other) {
    return other.status == Particle::outgoing &&
           (quark.pdgId > 0 ? other.anticolour == quark.colour : other.colour == quark.anticolour);
  });
}

}  // namespace

bool leaveOutBoson(Event& event) {
  std::vector<Particle>& all = event.particles;
  if (std::ranges::none_of(all, [&](const Particle& particle) { return isLoneHeavyQuark(particle, all); })) {
    return false;
  }
  const auto found = std::ranges::find_if(all, [](const Particle& particle) {
    return particle.status == Particle::resonance && particle.mother1 == 1 &&
           (particle.pdgId == pdg::zBoson || std::abs(particle.pdgId) == wBoson);
  });
  if (found == all.end()) {
    return false;
  }
  const Particle boson = *found;
  const int place = static_cast<int>(found - all.begin()) + 1;
  all.erase(found);
  for (Particle& particle : all) {
    if (particle.mother1 == place && particle.mother2 == place) {
      particle.mother1 = boson.mother1;
      particle.mother2 = boson.mother2;
    } else {
      particle.mother1 -= particle.mother1 > place ? 1 : 0;
      particle.mother2 -= particle.mother2 >= place ? 1 : 0;
    }
  }
  return true;
}

}  // namespace bt::lhe::detail
