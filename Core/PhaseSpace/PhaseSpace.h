#pragma once

#include <vector>

#include "Core/Compute/Column.h"
#include "Core/Compute/Queue.h"
#include "Core/PhaseSpace/FinalState.h"
#include "Core/PhaseSpace/SamplingDensity.h"
#include "Core/PhaseSpace/detail/Shape.h"

namespace bt {

/// Tables hold one row after another, with a column for each point.
struct PhaseSpacePoints {
  /// What each point of the hypercube drew, for DensityTrainer.
  Buffer<int> choices;
  Buffer<float> coordinates;

  /// The rest is of the points that pass the cuts, sorted by group.
  int kept = 0;
  std::vector<int> groupOffsets;
  Buffer<int> order;         ///< each one's place in the hypercube; only the first `kept` count
  Buffer<double> momenta;    ///< E, px, py and pz of each leg
  Buffer<double> fractions;  ///< x1 and x2
  Buffer<int> groups, terms;
  /// dx1 dx2 dPhi over the sampling density, that of the group and the term included. Lepton beams have dPhi.
  /// Densities are worked out in float, so a weight has a relative error of about 1e-6.
  Buffer<double> weights;
};

/// A SamplingDensity in the form that kernels read.
class DensityTables {
public:
  explicit DensityTables(const SamplingDensity& density);

private:
  friend class PhaseSpace;

  struct ChoiceTable {
    int width = 1;
    Column<float> below, share;
  };
  static ChoiceTable tabulate(const std::vector<const SamplingDensity::Shares*>& rows);

  int groupCount_;
  ChoiceTable groups_, channels_, terms_;
  Column<Packed<float>> grids_;
};

/// Maps the unit hypercube to a group of subprocesses, a term of its helicity sum, and momenta.
class PhaseSpace {
public:
  /// Throws what checkCuts does, and InputError for too many legs.
  PhaseSpace(const FinalState& state, const PartonCuts& cuts);

  int dimension() const { return shape_.dimension(); }
  int legs() const { return shape_.legs(); }
  const detail::Shape& shape() const { return shape_; }

  /// Flat in every variable, for groups with so many terms each.
  SamplingDensity flatDensity(const std::vector<int>& terms) const;
  /// Throws InputError unless the density has the layout of the flat one, and holds distributions.
  void check(const SamplingDensity& density, const std::vector<int>& terms) const;

  /// `hypercube` has dimension() rows.
  PhaseSpacePoints map(Queue& queue, const DensityTables& density, Span<const float> hypercube) const;

private:
  detail::Shape shape_;
  Column<Packed<float>> slots_;
  double measure_;
};

}  // namespace bt
