#pragma once

#include <memory>
#include <span>

#include "Core/Compute/Queue.h"
#include "Core/Process/StandardModel.h"

namespace bt {

/// Physical momenta of many points, in GeV: component c (E, px, py, pz) of a leg of a point is
/// values[(4 * leg + c) * stride + point]. The first two legs come in, with positive energy.
struct PointMomenta {
  Span<const double> values;
  int stride = 0;
  int count = 0;
};

/// For each leg of each point, at [leg * stride + point] with the stride of the momenta.
struct LegLabels {
  /// Tags from 1 upwards, 0 for none. As in Les Houches files, an incoming quark has a colour.
  Span<int> colour, anticolour;
  Span<int> helicity;  ///< 1 or -1, or 9 if the leg is in no helicity state
};

/// The squared tree-level matrix element of one subprocess, for g_s = 1, averaged over the initial state and
/// divided by the symmetry factor of the final state. Const, and shared by threads.
class MatrixElement {
public:
  /// The legs may come in any order, the first two incoming. Throws InputError if there is no such
  /// amplitude, or it needs too much memory.
  MatrixElement(const StandardModel& model, std::span<const int> pdgIds);
  MatrixElement(MatrixElement&&) noexcept;
  ~MatrixElement();

  /// The power of 4 pi alpha_s by which the results must be multiplied.
  int strongOrder() const;

  /// Summed over colours and helicities.
  void summed(Queue& queue, const PointMomenta& momenta, Span<double> squared) const;

  /// The number of terms of the helicity sum; those that vanish identically are left out.
  int helicityTerms() const;
  /// Summed over colours, for each point's own term. The terms add up to `summed`.
  void sampled(Queue& queue, const PointMomenta& momenta, Span<const int> terms, Span<double> squared) const;

  /// A call of `sampled`, or of `summed` if there are no terms.
  struct Call {
    const MatrixElement* element = nullptr;
    PointMomenta momenta;
    Span<const int> terms;
    Span<double> squared;
  };
  /// On a device they share their launches, two at most, so that subprocesses with few points do not leave it
  /// idle.
  static void evaluate(Queue& queue, std::span<const Call> calls);

  /// Draws a leading-colour flow for each point, in proportion to its squared amplitude in the point's term,
  /// or in the sum if `terms` is empty. `uniforms` has two numbers for each point: [point], [count + point].
  void label(Queue& queue, const PointMomenta& momenta, Span<const int> terms, Span<const double> uniforms,
             const LegLabels& labels) const;

  /// Rough arithmetic operations for one point, the same on every machine.
  double summedCost() const;
  double sampledCost() const;

private:
  struct Details;
  std::unique_ptr<const Details> details_;
};

}  // namespace bt
