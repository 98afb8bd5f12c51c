#include "Core/EmPhysics/detail/PhotonOnAtoms.h"

#include <algorithm>

namespace bt::em::detail {
namespace {

using units::keV;

/// The elements follow one another, each starting again at 1 keV. An edge is two knots of one energy.
struct Knot {
  float kev, barns;
};

constexpr Knot photoelectricKnots[]{
#include "Core/EmPhysics/detail/Photoelectric.inc"
};

constexpr Knot rayleighKnots[]{
#include "Core/EmPhysics/detail/Rayleigh.inc"
};

std::span<const Knot> knotsOf(std::span<const Knot> all, const Atoms& atoms) {
  const auto endOfFirst = [&] {
    return std::is_sorted_until(all.begin(), all.end(), [](Knot a, Knot b) { return a.kev < b.kev; });
  };
  for (int z = 1; z < round(atoms.z); ++z) {
    all = {endOfFirst(), all.end()};
  }
  return {all.begin(), endOfFirst()};
}

PhotonOnAtoms::Curve curveOf(std::span<const Knot> knots, double density) {
  PhotonOnAtoms::Curve curve;
  for (const Knot& knot : knots) {
    curve.logEnergies.push_back(log(knot.kev * keV));
    curve.logRates.push_back(log(knot.barns * barn * density));
  }
  return curve;
}

double fittedCompton(double z, double energy) {
  const auto parabola = [z](double a, double b, double c) { return z * (a + z * (b + z * c)); };
  const double x = energy / mass;
  const double numerator =
      parabola(-0.183, -1.0205e-2, 6.8241e-5) +
      x * (parabola(6.7527, -7.3913e-2, 6.048e-5) + x * parabola(-19.798, 2.7079e-2, 3.0274e-4));
  return barn * (parabola(0.27965, 1.9756e-5, -3.9178e-7) * log(1 + 2 * x) / x +
                 numerator / (1 + x * (20 + x * (230 + x * 440))));
}

}  // namespace

double PhotonOnAtoms::Curve::operator()(double logEnergy) const {
  const auto [bin, fraction] = placeIn(logEnergies, logEnergy);
  return exp(between(logRates[bin], logRates[bin + 1], max(fraction, 0.0)));
}

PhotonOnAtoms::PhotonOnAtoms(const Medium& medium) {
  for (const Atoms& atoms : medium.atoms) {
    const std::span<const Knot> knots = knotsOf(photoelectricKnots, atoms);
    Element element{curveOf(knots, atoms.density), curveOf(knotsOf(rayleighKnots, atoms), atoms.density)};
    for (std::size_t i = knots.size() - 1; i > 0; --i) {
      if (knots[i].kev == knots[i - 1].kev) {
        element.edges.push_back({knots[i].kev * keV, knots[i].barns / knots[i - 1].barns});
      }
    }
    elements_.push_back(std::move(element));
  }
}

double PhotonOnAtoms::photoelectricRate(double energy) const {
  const double logEnergy = log(energy);
  double rate = 0;
  for (const Element& element : elements_) {
    rate += element.photoelectric(logEnergy);
  }
  return rate;
}

double PhotonOnAtoms::rayleighRate(double energy) const {
  const double logEnergy = log(energy);
  double rate = 0;
  for (const Element& element : elements_) {
    rate += element.rayleigh(logEnergy);
  }
  return rate;
}

Shells PhotonOnAtoms::shellsAt(double energy) const {
  struct Shell {
    double rate = 0, binding = 0;
  };
  // The first stands for all that are bound by less than 1 keV.
  std::vector<Shell> shells(4);
  const double logEnergy = log(energy);
  double total = 0;
  for (const Element& element : elements_) {
    double left = element.photoelectric(logEnergy);
    total += left;
    for (const Edge& edge : element.edges) {
      if (edge.energy <= energy) {
        shells.push_back({left * (1 - 1 / edge.jump), edge.energy});
        left /= edge.jump;
      }
    }
    shells[0].rate += left;
  }
  std::ranges::stable_sort(shells, std::greater{}, &Shell::rate);
  Shell others;
  for (const Shell& shell : std::span{shells}.subspan(3)) {
    others.rate += shell.rate;
    others.binding += shell.rate * shell.binding;
  }
  return {
      nodeOf(shells[0].rate / total, (shells[0].rate + shells[1].rate) / total, 1 - others.rate / total, 1),
      nodeOf(shells[0].binding, shells[1].binding, shells[2].binding,
             others.rate > 0 ? others.binding / others.rate : 0)};
}

double comptonRate(const Medium& medium, double energy) {
  return medium.sum([&](const Atoms& atoms) {
    const bool hydrogen = atoms.z < 1.5;
    const double lowest = hydrogen ? 40 * keV : 15 * keV;
    const double fitted = fittedCompton(atoms.z, max(energy, lowest));
    if (energy >= lowest) {
      return fitted;
    }
    const double slope = (fittedCompton(atoms.z, lowest + keV) / fitted - 1) * lowest / keV;
    const double curvature = hydrogen ? 0.15 : 0.375 - 0.0556 * 3 * atoms.logCubeRoot;
    const double y = log(energy / lowest);
    return fitted * exp(y * (slope - curvature * y));
  });
}

Spectrum rayleighSpectrum(const Medium& medium, double energy) {
  constexpr double bohrRadius =
      constants::electronRadius / (constants::fineStructure * constants::fineStructure);
  const double c = square(energy / rayleighScale);
  const double span = log(1 + c);
  return spectrumOf([&](double backward) {
    const double stretch = exp((1 - backward) * span);
    const double sineSquared = (stretch - 1) / c;  // of half the angle
    const double transfer = sineSquared * square(2 * energy * 0.88534 * bohrRadius / constants::hbarC);
    return stretch * (1 + square(1 - 2 * sineSquared)) * medium.sum([&](const Atoms& atoms) {
      const double x = transfer / square(atoms.cubeRoot);
      return square(atoms.z * (0.35 / (1 + x / 0.09) + 0.55 / (1 + x / 1.44) + 0.1 / (1 + x / 36)));
    });
  });
}

}  // namespace bt::em::detail
