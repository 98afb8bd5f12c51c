#pragma once

#include "Core/EmPhysics/detail/Medium.h"
#include "Core/EmPhysics/detail/Tabulation.h"

namespace bt::em::detail {

/// The differential cross section of a whole medium, so that no element has to be chosen for an interaction.
class BremsstrahlungSpectrum {
public:
  /// Seltzer and Berger's tables hold up to this energy, and Tsai's and Migdal's formulae from it.
  static constexpr double border = 1;

  explicit BremsstrahlungSpectrum(const Medium& medium);

  /// Both give beta^2 k dN/dk per mm, before the dielectric suppression.
  double tabulated(double energy, double photon, bool positron) const;
  double relativistic(double energy, double photon) const;

private:
  Medium medium_;
  std::vector<double> logEnergies_;
  std::vector<double> table_;  ///< by energy, then by the photon's share of it
  double radiatingZ_;
};

/// What the tables need of it, for one charge and threshold.
class Bremsstrahlung {
public:
  /// A positron is given its `electron`, from which it differs only below the border.
  Bremsstrahlung(const Medium& medium, double threshold, const Bremsstrahlung* electron = nullptr);

  /// Photons above the threshold, per mm.
  double rate(double energy) const;
  /// Energy in photons below it, per mm.
  double loss(double energy) const;
  /// One for each node of BremsstrahlungGrid, in a variable that is linear in ln(k^2 + kp^2), 0 at the tip
  /// and 1 at the threshold.
  const std::vector<Spectrum>& spectra() const { return spectra_; }

private:
  double suppressed(double energy) const;
  double logSpan(double energy) const;
  Spectrum hardSpectrum(double energy, const std::function<double(double)>& spectrum) const;
  double softMean(double energy, const std::function<double(double)>& spectrum) const;

  double threshold_, dielectric_;
  std::vector<Spectrum> spectra_;
  /// Means of the spectrum, which are smooth where the rate and the loss are not.
  CoarseCurve hardMeans_, softMeans_;
};

}  // namespace bt::em::detail
