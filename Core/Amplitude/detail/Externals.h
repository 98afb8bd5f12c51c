#pragma once

#include <array>
#include <bit>
#include <map>
#include <vector>

#include "Core/Amplitude/detail/Assembler.h"
#include "Core/Amplitude/detail/Legs.h"
#include "Core/Process/StandardModel.h"

namespace bt::amplitude {

/// One bit for each parton, and `bosonBit` for the lepton pair.
using LegSet = unsigned;
inline constexpr LegSet bosonBit = 1U << mostPartons;

/// A block of vectors or spinors, one for each spin state of its legs.
struct Current {
  LegSet legs = 0;
  bool isSpinor = false;
  /// The left and right halves of a spinor, or the real and imaginary parts of a vector. One that does not
  /// exist is zero.
  std::array<Place, 2> parts{};
  double sign = 1;

  bool exists() const { return parts[0].exists() || parts[1].exists(); }
};

/// Which spin states a program runs over. A massless quark's are not among them: each is a current of its
/// own.
struct SpinChoice {
  LegSet varying = 0;        ///< the legs with two states; a gluon that is not here takes the point's term
  bool foldsParity = false;  ///< the boson's couplings stand for those of the mirror image too
  int longitudinalGluon = -1;

  int statesOf(LegSet legs) const { return 1 << std::popcount(legs & varying); }
  /// The bits that `part` takes in the state numbers of `whole`.
  int bitsOf(LegSet part, LegSet whole) const;
};

/// Adds the steps for momenta and wave functions to a program, each when it is first asked for.
class Externals {
public:
  Externals(const StandardModel& model, const Legs& legs, const SpinChoice& spins, Assembler& assembler);

  const StandardModel& model() const { return model_; }
  /// The momentum K that flows in from those legs. Those of the single partons follow one another.
  Place momentum(LegSet legs);
  /// K / K^2.
  Place inverseMomentum(LegSet legs);
  /// 1 / (K^2 - M^2 + i M Gamma).
  Place pole(LegSet legs, double mass = 0, double width = 0);
  /// A massless quark has only the given half.
  Current parton(int index, int half);
  /// The lepton current with the propagators and the couplings to a quark line, if there are any.
  Current boson(int quarkFlavour, int chirality);

private:
  Place loadMomentum(const Leg& leg, Place out);
  Place weylSpinors(Place momentum);
  Place waveFunctions(int parton);
  Place leptonCurrent(int chirality);
  Place coupling(int quarkFlavour, int quarkChirality, int leptonChirality);

  const StandardModel& model_;
  const Legs& legs_;
  const SpinChoice& spins_;
  Assembler& assembler_;
  std::vector<Place> momenta_, inverseMomenta_;
  std::map<std::pair<LegSet, double>, Place> poles_;  ///< by the mass
  std::array<Place, mostPartons> waveFunctions_{};
  Place openingLepton_, closingLepton_;  ///< their spinors
  std::array<Place, 2> leptonCurrents_{};
  std::map<std::pair<int, int>, Current> bosons_;
};

}  // namespace bt::amplitude
