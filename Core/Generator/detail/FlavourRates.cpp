#include "Core/Generator/detail/FlavourRates.h"

#include <array>

#include "Core/Compute/Lineage.h"
#include "Core/Generator/detail/VirtualTerms.h"

namespace bt::detail {
namespace {

constexpr double picobarnGeV2 = 0.3893793721e9;

QuarkLine<double> quarkLine(const AnnihilationConfig& config, int flavour, double mass) {
  const double charge = flavour % 2 == 0 ? 2.0 / 3 : -1.0 / 3;
  const double isospin = flavour % 2 == 0 ? 0.5 : -0.5;
  const double sin2 = config.sin2ThetaW;
  const double electron[] = {sin2 - 0.5, sin2};
  const double quark[] = {isospin - charge * sin2, -charge * sin2};

  // The Z's propagator over the photon's, with the width that grows as s, as in LEP's definition of the mass.
  const double offPeak = 1 - square(config.zMass / config.sqrtS);
  const double width = config.zWidth / config.zMass;
  const double strength = 1 / (sin2 * (1 - sin2) * (square(offPeak) + square(width)));
  // Re(A B*) for two chiralities of the quark.
  const auto product = [&](int lepton, int first, int second) {
    const double a = electron[lepton] * quark[first] * strength;
    const double b = electron[lepton] * quark[second] * strength;
    return (a * offPeak - charge) * (b * offPeak - charge) + a * b * square(width);
  };
  return {.mass = mass / config.sqrtS,
          .same = product(0, 0, 0) + product(1, 1, 1),
          .opposite = product(0, 1, 1) + product(1, 0, 0),
          .mixed = product(0, 0, 1) + product(1, 0, 1)};
}

struct RealIntegrals {
  double subtracted = 0;  ///< the real emission less the dipoles
  double clipped = 0;     ///< what the shower's dipoles have more, relative to the Born term
};

/// By two-point Gauss rules in cells x cells parts of the square.
RealIntegrals integrateReal(const QuarkLine<double>& line, int cells) {
  // The terms are quadratic in the beam's direction, so the corners of a tetrahedron give their average.
  const double corner = sqrt(1.0 / 3);
  const Orientation<double> corners[] = {
      {corner, corner}, {corner, -corner}, {-corner, corner}, {-corner, -corner}};
  const double meanBorn = (line.born(corner) + line.born(-corner)) / 2;
  const auto node = [&](int i) {
    const int cell = i / 2;
    return (cell + 0.5 + (i % 2 - 0.5) * corner) / cells;
  };
  RealIntegrals sums;
  for (int i = 0; i < 2 * cells; ++i) {
    for (int j = 0; j < 2 * cells; ++j) {
      // These mappings smooth the square roots at the edges where a quark is at rest.
      const ThreePartons<double> point = threePartons(line, node(i) * (2 - node(i)), node(j) * (2 - node(j)));
      const double area = (1 - node(i)) * (1 - node(j)) / square(cells);
      double real = 0;
      for (const Orientation<double>& orientation : corners) {
        real += realEmission(line, point, orientation) / 4;
      }
      const DipolePair<double> plain = dipoles(line, point);
      sums.subtracted += area * foldedVolume(point) * (real - (plain.ofQuark + plain.ofAntiquark) * meanBorn);
      // The antiquark's dipole is the CP image of the quark's, whose own variables suit it better.
      sums.clipped += area * 2 * point.volume * (showerDipoles(line, point).ofQuark - plain.ofQuark);
    }
  }
  return sums;
}

/// The largest size of hardRemainder: numbered trials, then a climb from the best of them, several times.
double largestRemainder(const QuarkLine<double>& line) {
  using Place = std::array<double, 4>;
  const auto sizeAt = [&](const Place& place) {
    return abs(hardRemainder(line, threePartons(line, place[0], place[1]),
                             orientationOf(2 * place[2] - 1, 2 * place[3] - 1)));
  };
  constexpr int climbs = 6, trials = 100, steps = 200;
  double largest = 0;
  for (int climb = 0; climb < climbs; ++climb) {
    Place best{};
    double height = 0;
    double reach = 0.5;
    for (int trial = 0; trial < trials + steps; ++trial) {
      const auto [a, b, c, d] = eventLineage(climb).uniforms<double>({}, trial);
      Place place{a, b, c, d};
      if (trial >= trials) {
        reach *= 0.985;
        for (int i = 0; i < 4; ++i) {
          place[i] = clamp(best[i] + reach * (place[i] - 0.5), 1e-4, 1 - 1e-4);
        }
      }
      if (const double size = sizeAt(place); size > height) {
        height = size;
        best = place;
      }
    }
    largest = max(largest, height);
  }
  return largest;
}

}  // namespace

FlavourRates flavourRates(const AnnihilationConfig& config, int flavour, double mass, double alphaS) {
  const QuarkLine<double> line = quarkLine(config, flavour, mass);
  const double beta = line.velocity();
  // Times the mean of line.born over the angles, this is the cross section.
  const double toPicobarn =
      picobarnGeV2 * qcd::colours * 4 * pi<double> * square(config.alphaEm / config.sqrtS) * beta;
  const double coupling = config.order == Order::lo ? 0 : alphaS * qcd::cF / (2 * pi<double>);

  // 16 line.born = (vector + axial) (1 + cos^2) + vector (1 - beta^2) (1 - cos^2) + asymmetry 2 cos.
  const double vector = (line.same + line.opposite) / 2 + line.mixed;
  const double axial = ((line.same + line.opposite) / 2 - line.mixed) * square(beta);
  const double asymmetry = (line.same - line.opposite) * beta;
  const auto byShape = [&](const VirtualTerms& factors) {
    const double even = vector * factors.transverse + axial * factors.axial;
    const double odd = asymmetry * (factors.transverse + factors.axial) / 2;
    const double flat = vector * 4 * square(line.mass) * factors.longitudinal;
    return std::array{toPicobarn * (even - odd) / 24, toPicobarn * flat / 24, toPicobarn * (even + odd) / 24};
  };

  FlavourRates rates{.line = line, .realFactor = toPicobarn * coupling};
  RealIntegrals real;
  if (config.order != Order::lo) {
    real = integrateReal(line, 48);
    rates.error = rates.realFactor * abs(real.subtracted - integrateReal(line, 24).subtracted);
  }
  if (config.order == Order::nlo) {
    rates.realBound = 1.2 * rates.realFactor * largestRemainder(line);
  }
  const auto born = byShape({1, 1, 1});
  const auto loop = byShape(virtualTerms(line.mass));
  rates.total = rates.realFactor * real.subtracted;
  for (int shape = 0; shape < 3; ++shape) {
    rates.born += born[shape];
    rates.total += born[shape] + coupling * loop[shape];
    const double clipped = config.order == Order::nlo ? real.clipped * born[shape] : 0;
    rates.twoPartons[shape] = born[shape] + coupling * (loop[shape] + clipped);
  }
  return rates;
}

}  // namespace bt::detail
