#include "Core/EmPhysics/detail/Elastic.h"

#include "Core/EmPhysics/detail/Tabulation.h"

namespace bt::em::detail {
namespace {

#include "Core/EmPhysics/detail/TransportCorrections.inc"

constexpr double lastCorrected = 10 * units::MeV;

/// The screened Rutherford formula, corrected to the results of partial waves.
double transportCrossSection(const Atoms& atoms, double energy, bool positron) {
  const double z = atoms.z;
  const int low = placeIn(correctedZ, z).bin;
  const double way =
      (z * z - square(correctedZ[low])) / (square(correctedZ[low + 1]) - square(correctedZ[low]));
  const double betaSquared = betaSquaredOf(energy);
  if (energy > lastCorrected) {
    const auto at = [&](int element) {
      return barnsAt10Mev[element] *
             (1 + slopesAt10Mev[element] * (betaSquared - betaSquaredOf(lastCorrected)));
    };
    const int nearest = way < 0 ? low : low + 1;
    const double barns = way < 0 || way > 1 ? at(nearest) * square(z / correctedZ[nearest])
                                            : between(at(low), at(low + 1), way);
    return barns * barn * momentumSquaredOf(lastCorrected) / momentumSquaredOf(energy);
  }

  const int column = placeIn(correctedMev, energy / units::MeV).bin;
  const auto& divisors = positron ? positronDivisors : electronDivisors;
  const auto divisorAt = [&](int i) { return between(divisors[low][i], divisors[low + 1][i], way); };
  const auto betaSquaredAt = [](int i) { return betaSquaredOf(correctedMev[i] * units::MeV); };
  const double divisor =
      between(divisorAt(column), divisorAt(column + 1),
              (betaSquared - betaSquaredAt(column)) / (betaSquaredAt(column + 1) - betaSquaredAt(column)));
  const double betaGammaSquared = momentumSquaredOf(energy) / (mass * mass);
  const double x = 4 * betaGammaSquared / square(constants::fineStructure * atoms.cubeRoot);
  return 2 * pi<double> * square(constants::electronRadius * z) * (log(1 + x) - x / (1 + x)) /
         (betaSquared * betaGammaSquared * divisor);
}

void setUrbanConstants(const Medium& medium, bool positron, LeptonConstants& filled) {
  const double z = medium.meanZ;
  const double sixthRoot = exp(log(z) / 6);
  const double cubeRoot = sixthRoot * sixthRoot;
  const Node limit =
      nodeOf(0.9628 - 0.084848 * sqrt(z) + 4.3769e-3 * z, 27.725 / (1 + 0.203 * z), 6.152 / (1 + 0.111 * z),
             1e-3 * (positron ? 0.7 * sqrt(z) : 0.87 * cubeRoot * cubeRoot));
  filled.limit = {limit.a, limit.b, limit.c, limit.d};
  const double scale = 0.990395 + sixthRoot * (-0.168386 + 0.093286 * sixthRoot);
  const Node core =
      nodeOf(scale * (1 - 0.08778 / z), scale * (0.04078 + 1.7315e-4 * z), 1 / medium.radiationLength);
  filled.core = {core.a, core.b, core.c, 0};
  const auto parabola = [&](double a, double b, double c) { return a + cubeRoot * (b + cubeRoot * c); };
  filled.tail = nodeOf(parabola(2.3785, -0.41981, 0.0631), parabola(0.47526, 1.7694, -0.33885),
                       parabola(0.23683, -1.8111, 0.32774), parabola(0.017888, 0.019659, -2.6664e-3));
}

/// The elements are averaged as they scatter, with beta = 1.
void setWentzelConstants(const Medium& medium, double electronThreshold, LeptonConstants& filled) {
  const auto weight = [](const Atoms& atoms) { return atoms.z * (atoms.z + 1); };
  const double weights = medium.sum(weight);
  const auto logMean = [&](auto logarithm) {
    return exp(medium.sum([&](const Atoms& atoms) { return weight(atoms) * logarithm(atoms); }) / weights);
  };
  // Moliere's screening angle, for the Thomas-Fermi radius.
  const double screening = logMean([](const Atoms& atoms) {
    const double coulomb = atoms.z < 1.5 ? 1 : 1.13 + 3.76 * square(constants::fineStructure * atoms.z);
    return log(0.5 * square(constants::fineStructure * mass * atoms.cubeRoot / 0.88534) * coulomb);
  });
  const double logMassNumber = log(logMean([](const Atoms& atoms) { return log(atoms.molarMass); }));
  const double size = 6.937 * exp(0.54 * logMassNumber);
  const double strength = collisionUnit * mass * weights;
  const double electronShare = medium.electronDensity / weights;

  // The border between soft and hard is 1.25 times the path's mean transfer, of all that leave the nucleus
  // pointlike.
  constexpr double femtometre = 1e-12;
  const double pointlike = 0.5 * square(constants::hbarC / femtometre) * exp(-2 * logMassNumber / 3);
  const double electronLogarithm = log(1 + mass * electronThreshold / screening) - 1;
  const double softPerLength =
      1.25 * strength * between(log(pointlike / screening) - 1, max(electronLogarithm, 0.0), electronShare);
  const Node atom = nodeOf(strength, electronShare, screening, size);
  filled.atom = {atom.a, atom.b, atom.c, atom.d};
  const Node split = nodeOf(softPerLength, pointlike / softPerLength, max(electronLogarithm, 0.0));
  filled.split = {split.a, split.b, split.c, 0};
}

}  // namespace

double transportLength(const Medium& medium, double energy, bool positron) {
  const double slow = 1 + 0.3 / (1 + sqrt(energy / units::keV));
  return 1 / (slow *
              medium.sum([&](const Atoms& atoms) { return transportCrossSection(atoms, energy, positron); }));
}

double positronWidthFactor(const Medium& medium, double energy) {
  const double z = medium.meanZ;
  const double beta = sqrt(betaSquaredOf(energy));
  const double slow = (0.994 - 4.08e-3 * z) * (1 - exp(-(7.16 + (52.6 + 365 / z) / z) * min(beta, 0.6)));
  const double fast = 1 - 4.47e-3 * z + 1.21e-3 * z * exp(113 * (max(beta, 0.9) - 1));
  return between(slow, fast, clamp((beta - 0.6) / 0.3, 0.0, 1.0)) *
         (1.41125 + z * (-0.0186427 + 1.84035e-4 * z));
}

LeptonConstants scatteringConstants(const Medium& medium, double electronThreshold, bool positron) {
  LeptonConstants filled{};
  setUrbanConstants(medium, positron, filled);
  setWentzelConstants(medium, electronThreshold, filled);
  return filled;
}

}  // namespace bt::em::detail
