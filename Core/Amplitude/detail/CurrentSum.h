#pragma once

#include <initializer_list>

#include "Core/Amplitude/detail/Externals.h"

namespace bt::amplitude {

/// Adds to a program the steps that sum vertices into one current, or products into one amplitude.
class CurrentSum {
public:
  enum class Kind { spinor, realVector, complexVector };

  CurrentSum(Assembler& assembler, Externals& externals, const SpinChoice& spins, LegSet legs, Kind kind);
  /// An amplitude at that place, with one slot for each state; imaginary parts, if any, follow.
  CurrentSum(Assembler& assembler, Externals& externals, const SpinChoice& spins, LegSet legs,
             Place amplitude);

  /// Only the given half of the spinor takes part.
  void addSlash(const Current& vector, const Current& spinor, int half, double sign);
  void addSource(const Current& a, const Current& b, double sign);
  void addThreeGluons(const Current& a, const Current& b);
  void addFourGluons(const Current& a, const Current& b, const Current& c);
  void addVectorProduct(const Current& a, const Current& b);
  void addSpinorProduct(const Current& opening, const Current& closing);

  /// The sum so far, which does not exist without a term.
  Current amputated() const;
  Current propagated(bool isTop);

private:
  int bitsOf(const Current& input) const { return spins_.bitsOf(input.legs, legs_); }
  int size() const { return 4 * spins_.statesOf(legs_); }
  /// Fills in `out` and `adds`, for a step that writes that many parts from `part` on.
  void add(Step step, int part, int parts);
  /// For an operation on real vectors that is linear in each.
  void addMultilinear(Step step, std::initializer_list<const Current*> inputs);

  Assembler& assembler_;
  Externals& externals_;
  const SpinChoice& spins_;
  LegSet legs_;
  bool isSpinor_ = false;
  std::array<Place, 2> parts_{};
  std::array<bool, 2> written_{};
};

}  // namespace bt::amplitude
