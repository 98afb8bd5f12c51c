#pragma once

#include "Core/Amplitude/MatrixElement.h"
#include "Core/Amplitude/detail/ColourBasis.h"
#include "Core/Compute/Column.h"

namespace bt::amplitude {

struct Interpreter;

enum class Results {
  colourSum,    ///< one row: the squared matrix element, or -1 where it needs a repair
  repair,       ///< replaces that -1 by the squared matrix element, with every primitive from the recursion
  flowWeights,  ///< a row for each leading flow and, within that, for each of the fermions' spin states
  amplitudes,   ///< for tests: the slots of each primitive, for each choice of massless quarks' helicities
};

struct ProgramOptions {
  Results results = Results::colourSum;
  bool sampled = false;        ///< bit i of a point's term picks the polarisation of gluon i
  bool relates = true;         ///< for tests: if false, the recursion makes every primitive
  int longitudinalGluon = -1;  ///< for tests: this gluon has its momentum in place of a polarisation
};

/// A straight line of steps that takes a point's momenta to some rows of results.
class Program {
public:
  Program(const StandardModel& model, const Legs& legs, const ColourBasis& basis,
          const ProgramOptions& options);

  int rows() const { return rows_; }
  int slots() const { return slots_; }
  double cost() const { return cost_; }
  bool mayNeedRepair() const { return mayNeedRepair_; }
  /// For flow weights, the helicities of each spin state: [state * legs + leg]. Where the mirror images have
  /// the same weights, they have no rows, and follow here as further states.
  const Column<int>& helicities() const { return helicities_; }

  /// Fills results[row * momenta.count + point].
  void run(Queue& queue, const PointMomenta& momenta, Span<const int> terms, Span<double> results) const;

  struct Call {
    const Program* program = nullptr;
    PointMomenta momenta;
    Span<const int> terms;
    Span<double> results;
  };
  /// The same for several programs, which on a device share one launch.
  static void run(Queue& queue, std::span<const Call> calls);

private:
  /// For `count` of the call's points.
  Interpreter interpreterFor(Queue& queue, const Call& call, int first, int count) const;
  void runOnHost(Queue& queue, const Call& call) const;
  static void runOnDevice(Queue& queue, std::span<const Call> calls);

  Column<Instruction> instructions_;
  Column<ColourEntry> colour_;
  Column<Indices> indices_;
  Column<int> helicities_;
  int rows_ = 0;
  int slots_ = 0;
  double cost_ = 0;
  bool repairs_ = false, mayNeedRepair_ = false;
};

/// The rows of an array with the point as its fastest index, from that point on. Empty stays empty.
template <class T>
Span<T> fromPoint(Span<T> values, int first) {
  return values.empty() ? values : values.slice(first, values.size() - first);
}

}  // namespace bt::amplitude
