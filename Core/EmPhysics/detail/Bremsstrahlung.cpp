#include "Core/EmPhysics/detail/Bremsstrahlung.h"

#include "Core/EmPhysics/detail/Lpm.h"

namespace bt::em::detail {
namespace {

#include "Core/EmPhysics/detail/SeltzerBerger.inc"

constexpr int shareCount = std::size(tabulatedShares);

/// k dsigma/dk over 16/3 alpha r^2 Z^2, with Tsai's screening functions: Rev. Mod. Phys. 46 (1974) 815.
double screened(const Atoms& atoms, double total, double y) {
  const double gamma = 100 * mass * y / (total * (1 - y) * atoms.cubeRoot);
  const double epsilon = gamma / atoms.cubeRoot;
  const double phi =
      16.863 - 2 * log(1 + 0.311877 * gamma * gamma) + 2.4 * exp(-0.9 * gamma) + 1.6 * exp(-1.5 * gamma);
  const double psi = 24.34 - 2 * log(1 + 13.111641 * epsilon * epsilon) + 2.8 * exp(-8 * epsilon) +
                     1.2 * exp(-29.2 * epsilon);
  const double phiGap = (2.0 / 3) / (1 + gamma * (6.5 + 6 * gamma));
  const double psiGap = (2.0 / 3) / (1 + epsilon * (40 + 400 * epsilon));
  const double logarithm =
      phi / 4 - atoms.logCubeRoot - atoms.coulombCorrection + (psi / 4 - 2 * atoms.logCubeRoot) / atoms.z;
  return max((1 - y + 0.75 * y * y) * logarithm + (1 - y) * (phiGap + psiGap / atoms.z) / 8, 0.0);
}

/// The same for complete screening.
double fullyScreened(const Atoms& atoms, double y, const Suppression& suppression) {
  const double logarithm =
      atoms.logarithms.elastic - atoms.coulombCorrection + atoms.logarithms.inelastic / atoms.z;
  return (y * y / 4 * suppression.flip + (1 - y + y * y / 2) * suppression.noFlip) * logarithm +
         (1 - y) * (1 + 1 / atoms.z) / 12;
}

}  // namespace

BremsstrahlungSpectrum::BremsstrahlungSpectrum(const Medium& medium)
    : medium_{medium},
      table_(std::size(tabulatedMev) * shareCount),
      radiatingZ_{medium.sum([](const Atoms& atoms) { return atoms.z * atoms.z * atoms.z; }) /
                  medium.sum([](const Atoms& atoms) { return atoms.z * atoms.z; })} {
  for (const double mev : tabulatedMev) {
    logEnergies_.push_back(log(mev * units::MeV));
  }
  for (const Atoms& atoms : medium.atoms) {
    const int low = placeIn(tabulatedZ, atoms.z).bin;
    const double way = log(atoms.z / tabulatedZ[low]) / log(tabulatedZ[low + 1] / tabulatedZ[low]);
    for (std::size_t i = 0; i < table_.size(); ++i) {
      const std::size_t row = i / shareCount;
      const auto at = [&](int element) -> double { return scaledMicrobarns[element][row][i % shareCount]; };
      table_[i] += atoms.density * atoms.z * atoms.z * between(at(low), at(low + 1), way) * 1e-6 * barn;
    }
  }
}

double BremsstrahlungSpectrum::tabulated(double energy, double photon, bool positron) const {
  const Place<double> row = placeIn(logEnergies_, log(energy));
  const Place<double> column = placeIn(tabulatedShares, photon / energy);
  const double* corner = &table_[row.bin * shareCount + column.bin];
  const double value =
      between(between(corner[0], corner[1], column.fraction),
              between(corner[shareCount], corner[shareCount + 1], column.fraction), row.fraction);
  if (!positron) {
    return value;
  }
  // The nucleus repels a positron, which thins the tip: the ratio of the two Sommerfeld factors.
  const double slowness =
      1 / sqrt(betaSquaredOf(energy)) - 1 / sqrt(betaSquaredOf(max(energy - photon, 1e-20)));
  return value * exp(2 * pi<double> * constants::fineStructure * radiatingZ_ * slowness);
}

double BremsstrahlungSpectrum::relativistic(double energy, double photon) const {
  const double total = energy + mass;
  const double y = photon / total;
  // Below this energy, the dielectric suppression covers all the photons that the LPM effect would take.
  const bool lpm = total > sqrt(medium_.dielectric) * medium_.lpmEnergy;
  const double bare = sqrt(medium_.lpmEnergy * y / (8 * total * (1 - y)));
  return 16.0 / 3 * radiationUnit * medium_.sum([&](const Atoms& atoms) {
    if (lpm) {
      return square(atoms.z) *
             fullyScreened(atoms, y, lpmSuppression(atoms, bare, 1 + medium_.dielectric / (y * y)));
    }
    return square(atoms.z) * (atoms.z < 4.5 ? fullyScreened(atoms, y, {1, 1}) : screened(atoms, total, y));
  });
}

Bremsstrahlung::Bremsstrahlung(const Medium& medium, double threshold, const Bremsstrahlung* electron)
    : threshold_{threshold}, dielectric_{medium.dielectric} {
  const BremsstrahlungSpectrum model{medium};
  constexpr double border = BremsstrahlungSpectrum::border;
  double hardStep = 0;
  double softStep = 0;
  for (int node = 0; node < BremsstrahlungGrid::nodes; ++node) {
    const double energy = BremsstrahlungGrid::node(node);
    const auto tabulated = [&](double k) { return model.tabulated(energy, k, electron != nullptr); };
    const auto relativistic = [&](double k) { return model.relativistic(energy, k); };
    if (energy <= border) {
      spectra_.push_back(hardSpectrum(energy, tabulated));
      softMeans_.add(energy, softMean(energy, tabulated));
    } else if (electron != nullptr) {
      spectra_.push_back(electron->spectra_[node]);
      softMeans_.add(energy, electron->softMeans_(energy));
    } else {
      // The step between the two models fades as 1 / energy.
      spectra_.push_back(hardSpectrum(energy, relativistic));
      spectra_.back().integral *= 1 + hardStep * border / energy;
      softMeans_.add(energy, softMean(energy, relativistic) * (1 + softStep * border / energy));
    }
    hardMeans_.add(energy, spectra_.back().integral);
    if (energy == border && electron == nullptr) {
      hardStep = threshold < border / 2
                     ? spectra_.back().integral / hardSpectrum(energy, relativistic).integral - 1
                     : 0;
      softStep = softMeans_(energy) / softMean(energy, relativistic) - 1;
    }
  }
}

double Bremsstrahlung::rate(double energy) const {
  return hardMeans_(energy) * logSpan(energy) / (2 * betaSquaredOf(energy));
}

double Bremsstrahlung::loss(double energy) const {
  // The integral of k^2 / (k^2 + kp^2).
  const double most = min(threshold_, energy);
  const double x = most / sqrt(suppressed(energy));
  return softMeans_(energy) * most * (x < 1e-3 ? x * x / 3 : 1 - atan(x) / x) / betaSquaredOf(energy);
}

double Bremsstrahlung::suppressed(double energy) const {
  return dielectric_ * square(energy + mass);
}

double Bremsstrahlung::logSpan(double energy) const {
  return log((energy * energy + suppressed(energy)) / (square(min(threshold_, energy)) + suppressed(energy)));
}

Spectrum Bremsstrahlung::hardSpectrum(double energy, const std::function<double(double)>& spectrum) const {
  const double least = square(min(threshold_, energy));
  const double span = logSpan(energy);
  return spectrumOf([&](double softness) {
    return spectrum(sqrt(least + (least + suppressed(energy)) * (exp((1 - softness) * span) - 1)));
  });
}

double Bremsstrahlung::softMean(double energy, const std::function<double(double)>& spectrum) const {
  const double most = min(threshold_, energy);
  const int points = most > 0.1 * energy ? 48 : 8;
  double sum = 0;
  double weights = 0;
  for (int i = 0; i < points; ++i) {
    const double k = most * (i + 0.5) / points;
    const double weight = k * k / (k * k + suppressed(energy));
    sum += weight * spectrum(k);
    weights += weight;
  }
  return sum / weights;
}

}  // namespace bt::em::detail
