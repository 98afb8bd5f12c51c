#pragma once

#include <memory>
#include <vector>

#include "Core/HardProcess/IntegrandConfig.h"
#include "Core/Pdf/Pdf.h"
#include "Core/PhaseSpace/PhaseSpace.h"
#include "Core/Process/Process.h"

namespace bt {

namespace detail {
struct ProcessModel;
}

struct Evaluation {
  /// For each point of the hypercube; 0 if it is cut, and NaN if it has no finite value.
  Buffer<double> weights;  ///< in pb; their mean is the cross section
  Buffer<double> rates;  ///< by which events are drawn: with the bias, and every density counted as positive
  /// For each point that passes the cuts.
  PhaseSpacePoints points;
  Buffer<double> squared;  ///< the matrix element for g_s = 1, summed or of the point's term
};

/// Throws InputError if the process is not supported.
bool hasHadronBeams(const IntegrandConfig& config);

/// The differential cross section as a function on the unit hypercube. Const, and shared by threads.
class Integrand {
public:
  /// Lepton beams need no `pdf`. Throws InputError if the process is not supported or too large, or if the
  /// cuts leave it infinite or empty.
  Integrand(const IntegrandConfig& config, std::shared_ptr<const Pdf> pdf);
  Integrand(Integrand&&) noexcept;
  ~Integrand();

  int dimension() const;
  const Process& process() const;
  const PhaseSpace& phaseSpace() const;
  /// Whether any group does.
  bool samplesHelicities() const;
  /// How many terms of the helicity sum each group draws from; 1 if they are summed.
  const std::vector<int>& terms() const;
  /// Rough arithmetic operations for one point, the same on every machine.
  double cost() const;
  /// How many points to evaluate at a time.
  int pointsPerCall(Backend backend) const;

  /// `hypercube` has dimension() rows, with a column for each point.
  Evaluation evaluate(Queue& queue, const DensityTables& density, Span<const float> hypercube) const;

  /// Internal.
  const detail::ProcessModel& model() const { return *model_; }

private:
  std::unique_ptr<const detail::ProcessModel> model_;
};

}  // namespace bt
