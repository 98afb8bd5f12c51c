#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "Core/Amplitude/detail/ColourBasis.h"
#include "Core/Amplitude/detail/CurrentSum.h"

namespace bt::amplitude {

/// Adds to a program the steps of primitive amplitudes, by the recursion of Berends and Giele (Nucl. Phys.
/// B306 (1988) 759). A current is made once, for all orderings, pairings and helicities that have it.
///
/// The recursion meets in the middle. Sets of legs are ranked by size, and each diagram is cut at the line
/// whose smaller side ranks highest. So no current with a propagator has much over half of the legs.
class Recursion {
public:
  /// The `fixed` partons have the same places in all orderings that will be asked for.
  Recursion(const StandardModel& model, const Legs& legs, const SpinChoice& spins, LegSet fixed,
            Assembler& assembler);

  /// `rightHalves` has the massless quarks of whose spinors that half takes part.
  void addAmplitude(const Primitive& primitive, LegSet rightHalves, Place out);
  /// The partons' momenta, one after another.
  Place momenta() { return externals_.momentum(1); }

private:
  /// Neighbours in the cyclic ordering, with or without the boson, which has no place in it.
  struct Arc {
    int first = 0;
    int length = 0;
    bool hasBoson = false;
  };

  /// What leaves an arc: a gluon, or the line of the one quark whose partner is outside.
  struct Content {
    LegSet legs = 0;
    int quark = -1;
    bool hasQuarks = false;
  };

  int partonAt(int place) const { return primitive_.ordering[place % legs_.partonCount()]; }
  int partnerOf(int parton) const { return legs_.pairings[primitive_.pairing].partner[parton]; }
  /// Nothing if no particle can leave the arc.
  std::optional<Content> contentOf(const Arc& arc) const;
  std::uint64_t keyOf(const Arc& arc, const Content& content, bool reversed) const;
  bool isSmallerSide(LegSet legs) const;

  /// With its propagator if it is the smaller side. Otherwise amputated, and with only those vertices whose
  /// inputs all rank below the other side.
  Current currentOf(const Arc& arc, const Content& content);
  Current build(const Arc& arc, const Content& content);
  /// The content of an arc that may enter a vertex of the set `whole`.
  std::optional<Content> inputTo(LegSet whole, const Arc& arc) const;
  void addBosonVertex(CurrentSum& sum, const Arc& arc, const Content& content);
  void addCubicVertices(CurrentSum& sum, const Arc& arc, const Content& content);
  void addQuarticVertices(CurrentSum& sum, const Arc& arc, const Content& content);

  const Legs& legs_;
  const SpinChoice& spins_;
  Assembler& assembler_;
  Externals externals_;
  LegSet allLegs_;
  std::vector<unsigned> ranks_;  ///< for each set of legs
  std::unordered_map<std::uint64_t, Current> currents_;
  Primitive primitive_;
  LegSet rightHalves_ = 0;
};

}  // namespace bt::amplitude
