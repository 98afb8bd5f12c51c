#include "Core/EmPhysics/detail/CoupleTables.h"

#include "Core/EmPhysics/detail/Bremsstrahlung.h"
#include "Core/EmPhysics/detail/Collisions.h"
#include "Core/EmPhysics/detail/Elastic.h"
#include "Core/EmPhysics/detail/PairProduction.h"
#include "Core/EmPhysics/detail/PhotonOnAtoms.h"

namespace bt::em::detail {
namespace {

void append(const Spectrum& spectrum, std::vector<float>& table) {
  table.insert(table.end(), spectrum.quantiles.begin(), spectrum.quantiles.end());
}

/// The path down to rest from the grid's first node. Below 100 eV the loss goes as the root of the energy.
double firstRange(const std::function<double(double)>& loss) {
  constexpr int steps = 32;
  constexpr double lowest = 100 * units::eV;
  const double logStep = log(LeptonGrid::node(0) / lowest) / steps;
  double range = 2 * lowest / loss(lowest);
  for (int step = 0; step < steps; ++step) {
    const double energy = lowest * exp((step + 0.5) * logStep);
    range += logStep * energy / loss(energy);
  }
  return range;
}

void addRangeGuesses(const std::vector<double>& ranges, CoupleTables& tables) {
  const auto energyAt = [&](int node) {
    const auto [bin, fraction] = placeIn(ranges, ranges[0] * RangeGrid::node(node));
    return between<double>(LeptonGrid::node(bin), LeptonGrid::node(bin + 1), fraction);
  };
  for (int bin = 0; bin < RangeGrid::bins; ++bin) {
    tables.rangeGuesses.push_back(nodeOf(energyAt(bin), energyAt(bin + 1)));
  }
}

void addLepton(const Medium& medium, const Thresholds& thresholds, const Bremsstrahlung& bremsstrahlung,
               bool positron, CoupleTables& tables) {
  const auto lossAt = [&](double energy) {
    return collisionLoss(medium, energy, thresholds.electron, positron) + bremsstrahlung.loss(energy);
  };
  std::vector<double> ranges;
  std::vector<double> totalRates;
  double lastLoss = 0;
  for (int node = 0; node < LeptonGrid::nodes; ++node) {
    const double energy = LeptonGrid::node(node);
    const double loss = lossAt(energy);
    ranges.push_back(node == 0
                         ? firstRange(lossAt)
                         : ranges.back() + 2 * (energy - LeptonGrid::node(node - 1)) / (loss + lastLoss));
    lastLoss = loss;

    const Node rates = nodeOf(ionisationRate(medium, energy, thresholds.electron, positron),
                              bremsstrahlung.rate(energy), positron ? annihilationRate(medium, energy) : 0,
                              positron ? positronWidthFactor(medium, energy) : 1);
    tables.leptonRates.push_back(rates);
    totalRates.push_back(rates.a + rates.b + rates.c);
    double bound = 0;
    for (int lower = LeptonGrid::locate(0.8F * LeptonGrid::node(node)).bin; lower <= node; ++lower) {
      bound = max(bound, totalRates[lower]);
    }
    tables.slowing.push_back(
        nodeOf(ranges.back(), loss, min(transportLength(medium, energy, positron), 1e30), bound));
  }
  addRangeGuesses(ranges, tables);
  for (const Spectrum& spectrum : bremsstrahlung.spectra()) {
    append(spectrum, tables.bremsstrahlungSpectra);
  }

  LeptonConstants filled = scatteringConstants(medium, thresholds.electron, positron);
  const Node loss =
      nodeOf(thresholds.electron, thresholds.photon, medium.excitationEnergy, medium.dielectric);
  filled.loss = {loss.a, loss.b, loss.c, loss.d};
  filled.core.inverseFirstRange = static_cast<float>(1 / ranges[0]);
  tables.constants.push_back(filled);
}

void addPhoton(const Medium& medium, CoupleTables& tables) {
  const PhotonOnAtoms onAtoms{medium};
  const PairProduction pairs{medium};
  for (int node = 0; node < PhotonGrid::nodes; ++node) {
    const double energy = PhotonGrid::node(node);
    tables.photonRates.push_back(nodeOf(onAtoms.photoelectricRate(energy), comptonRate(medium, energy),
                                        pairs.rate(energy), onAtoms.rayleighRate(energy)));
  }
  for (int bin = 0; bin < ShellGrid::bins; ++bin) {
    tables.shells.push_back(onAtoms.shellsAt(ShellGrid::node(bin)));
  }
  for (const Spectrum& spectrum : pairs.spectra()) {
    append(spectrum, tables.pairSpectra);
  }
  for (int node = 0; node < RayleighGrid::nodes; ++node) {
    append(rayleighSpectrum(medium, RayleighGrid::node(node)), tables.rayleighSpectra);
  }
}

}  // namespace

CoupleTables tabulate(const Material& material, const Thresholds& thresholds) {
  const Medium medium{material};
  const Bremsstrahlung ofElectron{medium, thresholds.photon};
  CoupleTables tables;
  addLepton(medium, thresholds, ofElectron, false, tables);
  addLepton(medium, thresholds, Bremsstrahlung{medium, thresholds.photon, &ofElectron}, true, tables);
  addPhoton(medium, tables);
  return tables;
}

}  // namespace bt::em::detail
