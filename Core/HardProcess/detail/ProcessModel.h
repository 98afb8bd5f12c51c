#pragma once

#include <optional>

#include "Core/Amplitude/MatrixElement.h"
#include "Core/HardProcess/Integrand.h"

namespace bt::detail {

/// What depends on the scales, for each point that passed the cuts.
struct ScaleTerms {
  Buffer<double> factorisation2;  ///< once for each beam
  Buffer<double> renormalisation2, alphaS, bias;
  Buffer<double> densities;  ///< as Pdf::densities gives them for x1, then x2; empty for lepton beams
};

/// The constant tables of an Integrand.
struct ProcessModel {
  IntegrandConfig config;
  Process process;
  PhaseSpace space;
  std::vector<MatrixElement> amplitudes;
  std::vector<int> terms;
  double cost = 0;

  std::shared_ptr<const Pdf> pdf;
  std::optional<PdfAtScale> pdfAtScale;
  Column<double> runningCoupling;  ///< for lepton beams; see RunCoupling

  /// Each group's distinct initial states: the two rows of the densities, and how many members have them.
  Column<int> initialOffsets;
  Column<Packed<int>> initialStates;
  /// Each group's members: the two rows, and the MemberFlags.
  Column<int> memberOffsets;
  Column<Packed<int>> members;
  Column<int> memberIds;  ///< leg by leg

  ProcessModel(const IntegrandConfig& settings, std::shared_ptr<const Pdf> densities);

  const FinalState& state() const { return space.shape().state; }
  bool samples(int group) const { return terms[group] > 1; }
  /// All groups have as many partons.
  int strongOrder() const { return amplitudes.front().strongOrder(); }
  int groups() const { return static_cast<int>(amplitudes.size()); }

  ScaleTerms scaleTerms(Queue& queue, const PhaseSpacePoints& points) const;
  /// With further factors on the scales, and other densities.
  ScaleTerms variedTerms(Queue& queue, const PhaseSpacePoints& points, double renormalisationFactor,
                         double factorisationFactor, const Pdf* varied) const;

  PointMomenta momentaOf(const PhaseSpacePoints& points, int group) const;
  /// Empty if the helicities are summed.
  Span<const int> termsOf(const PhaseSpacePoints& points, int group) const;

private:
  void tabulateMembers();
  void chooseHelicityModes();
  ScaleTerms termsAt(Queue& queue, const PhaseSpacePoints& points, const ScaleChoice& scale,
                     const Pdf* densities, const PdfAtScale* atScale) const;
};

/// Throws InputError for a process that has amplitudes, but no events.
FinalState finalStateOf(const Process& process, const IntegrandConfig& config);

}  // namespace bt::detail
