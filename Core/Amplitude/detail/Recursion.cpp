#include "Core/Amplitude/detail/Recursion.h"

namespace bt::amplitude {
namespace {

/// For each set of legs, the sum of their weights; the partons break ties. Any weights give the same
/// amplitude if the boson's is the lowest and none outweighs two others. These were the cheapest overall in a
/// scan.
std::vector<unsigned> rankSets(const Legs& legs, const SpinChoice& spins, LegSet fixed) {
  std::vector<unsigned> ranks(std::size_t{2} * bosonBit);
  ranks[bosonBit] = 3 * bosonBit;
  for (int parton = 0; parton < legs.partonCount(); ++parton) {
    const LegSet own = 1U << parton;
    const bool isLight = (fixed & own) != 0 && legs.partonCount() >= 6;
    const unsigned weight = isLight                          ? 7
                            : legs.partons[parton].isGluon() ? 8
                            : spins.statesOf(own) == 2       ? 9
                                                             : 7;
    for (LegSet others = 0; others < own; ++others) {
      ranks[own | others] = ranks[others] + weight * bosonBit + own;
      ranks[own | others | bosonBit] = ranks[own | others] + ranks[bosonBit];
    }
  }
  return ranks;
}

}  // namespace

Recursion::Recursion(const StandardModel& model, const Legs& legs, const SpinChoice& spins, LegSet fixed,
                     Assembler& assembler)
    : legs_{legs},
      spins_{spins},
      assembler_{assembler},
      externals_{model, legs, spins, assembler},
      allLegs_{((1U << legs.partonCount()) - 1) | (legs.leptons ? bosonBit : 0)},
      ranks_{rankSets(legs, spins, fixed)} {}

bool Recursion::isSmallerSide(LegSet legs) const {
  return ranks_[legs] < ranks_[allLegs_ ^ legs];
}

std::optional<Recursion::Content> Recursion::contentOf(const Arc& arc) const {
  Content content{.legs = arc.hasBoson ? bosonBit : 0};
  for (int i = 0; i < arc.length; ++i) {
    content.legs |= 1U << partonAt(arc.first + i);
  }
  bool mayTakeBoson = false;
  for (LegSet quarks = (content.legs & ~bosonBit) >> legs_.gluons << legs_.gluons; quarks != 0;
       quarks &= quarks - 1) {
    const int quark = std::countr_zero(quarks);
    const bool isClosed = (content.legs >> partnerOf(quark) & 1) != 0;
    const bool changesFlavour = legs_.partons[quark].flavour() != legs_.partons[partnerOf(quark)].flavour();
    if (isClosed ? changesFlavour && !arc.hasBoson : content.quark >= 0) {
      return std::nullopt;
    }
    content.quark = isClosed ? content.quark : quark;
    content.hasQuarks = true;
    mayTakeBoson = mayTakeBoson || changesFlavour || (legs_.leptons && !legs_.leptons->isCharged());
  }
  return arc.hasBoson && !mayTakeBoson ? std::nullopt : std::optional{content};
}

/// One byte for each parton, of which an arc has at most seven, and one for the boson.
std::uint64_t Recursion::keyOf(const Arc& arc, const Content& content, bool reversed) const {
  static_assert(mostPartons <= 8);
  std::uint64_t key = arc.hasBoson ? 2 : 1;
  for (int i = 0; i < arc.length; ++i) {
    const int parton = partonAt(arc.first + (reversed ? arc.length - 1 - i : i));
    const int partner = parton == content.quark ? parton : partnerOf(parton);
    key = key << 8 | (rightHalves_ >> parton & 1) << 6 | partner << 3 | parton;
  }
  return key;
}

Current Recursion::currentOf(const Arc& arc, const Content& content) {
  if (arc.length == 1 && !arc.hasBoson) {
    const int parton = partonAt(arc.first);
    return externals_.parton(parton, static_cast<int>(rightHalves_ >> parton & 1));
  }
  // Reversing the order of n partons gives the factor (-1)^(n - 1).
  const bool reversed = partonAt(arc.first) > partonAt(arc.first + arc.length - 1);
  const double sign = reversed && arc.length % 2 == 0 ? -1 : 1;
  const std::uint64_t key = keyOf(arc, content, reversed);
  auto known = currents_.find(key);
  if (known == currents_.end()) {
    Current built = build(arc, content);
    built.sign = sign;
    known = currents_.emplace(key, built).first;
  }
  Current current = known->second;
  current.sign *= sign;
  return current;
}

Current Recursion::build(const Arc& arc, const Content& content) {
  using Kind = CurrentSum::Kind;
  const Kind kind = content.quark >= 0  ? Kind::spinor
                    : content.hasQuarks ? Kind::complexVector
                                        : Kind::realVector;
  CurrentSum sum{assembler_, externals_, spins_, content.legs, kind};
  addCubicVertices(sum, arc, content);
  if (content.quark < 0) {
    addQuarticVertices(sum, arc, content);
  } else if (arc.hasBoson) {
    addBosonVertex(sum, arc, content);
  }
  if (!isSmallerSide(content.legs)) {
    return sum.amputated();
  }
  // Past the boson, a line has the flavour of its other end.
  return sum.propagated(content.quark >= 0 &&
                        legs_.partons[arc.hasBoson ? partnerOf(content.quark) : content.quark].isTop());
}

std::optional<Recursion::Content> Recursion::inputTo(LegSet whole, const Arc& arc) const {
  const auto content = contentOf(arc);
  return content && ranks_[content->legs] < ranks_[allLegs_ ^ whole] ? content : std::nullopt;
}

void Recursion::addBosonVertex(CurrentSum& sum, const Arc& arc, const Content& content) {
  const Arc partons{arc.first, arc.length, false};
  const auto input = inputTo(content.legs, partons);
  if (!input) {
    return;
  }
  const Leg& quark = legs_.partons[content.quark];
  const Current spinor = currentOf(partons, *input);
  for (const int chirality : {leftHanded, rightHanded}) {
    if (const int half = quark.halfFor(chirality); spinor.parts[half].exists()) {
      sum.addSlash(externals_.boson(quark.flavour(), chirality), spinor, half, quark.opensLine() ? -1 : 1);
    }
  }
}

void Recursion::addCubicVertices(CurrentSum& sum, const Arc& arc, const Content& content) {
  for (int length = 1; length < arc.length; ++length) {
    for (int holder = 0; holder < (arc.hasBoson ? 2 : 1); ++holder) {
      const Arc firstArc{arc.first, length, arc.hasBoson && holder == 0};
      const Arc secondArc{arc.first + length, arc.length - length, holder == 1};
      const auto first = inputTo(content.legs, firstArc);
      const auto second = first ? inputTo(content.legs, secondArc) : std::nullopt;
      if (!second) {
        continue;
      }
      const Current a = currentOf(firstArc, *first);
      const Current b = currentOf(secondArc, *second);
      if (a.isSpinor && b.isSpinor) {
        sum.addSource(a, b, legs_.partons[first->quark].opensLine() ? -1 : 1);
      } else if (a.isSpinor || b.isSpinor) {
        for (const int half : {leftHanded, rightHanded}) {
          sum.addSlash(a.isSpinor ? b : a, a.isSpinor ? a : b, half, a.isSpinor ? -1 : 1);
        }
      } else {
        sum.addThreeGluons(a, b);
      }
    }
  }
}

void Recursion::addQuarticVertices(CurrentSum& sum, const Arc& arc, const Content& content) {
  for (int firstCut = 1; firstCut < arc.length; ++firstCut) {
    for (int secondCut = firstCut + 1; secondCut < arc.length; ++secondCut) {
      for (int holder = 0; holder < (arc.hasBoson ? 3 : 1); ++holder) {
        const std::array<Arc, 3> arcs{Arc{arc.first, firstCut, arc.hasBoson && holder == 0},
                                      Arc{arc.first + firstCut, secondCut - firstCut, holder == 1},
                                      Arc{arc.first + secondCut, arc.length - secondCut, holder == 2}};
        std::array<Content, 3> inputs;
        int gluons = 0;
        for (; gluons < 3; ++gluons) {
          const auto input = inputTo(content.legs, arcs[gluons]);
          if (!input || input->quark >= 0) {
            break;
          }
          inputs[gluons] = *input;
        }
        if (gluons == 3) {
          const std::array<Current, 3> currents{currentOf(arcs[0], inputs[0]), currentOf(arcs[1], inputs[1]),
                                                currentOf(arcs[2], inputs[2])};
          sum.addFourGluons(currents[0], currents[1], currents[2]);
        }
      }
    }
  }
}

void Recursion::addAmplitude(const Primitive& primitive, LegSet rightHalves, Place out) {
  primitive_ = primitive;
  rightHalves_ = rightHalves;
  const int count = legs_.partonCount();
  const bool hasLeptons = legs_.leptons.has_value();
  CurrentSum sum{assembler_, externals_, spins_, allLegs_, out};
  for (int length = 1; length < count; ++length) {
    for (int first = 0; first < count; ++first) {
      for (int bosons = 0; bosons <= (hasLeptons ? 1 : 0); ++bosons) {
        const Arc smallArc{first, length, bosons == 1};
        const Arc largeArc{first + length, count - length, hasLeptons && bosons == 0};
        const auto small = contentOf(smallArc);
        const auto large = small && isSmallerSide(small->legs) ? contentOf(largeArc) : std::nullopt;
        const Current amputated = large ? currentOf(largeArc, *large) : Current{};
        if (!amputated.exists()) {
          continue;
        }
        const Current propagated = currentOf(smallArc, *small);
        if (!propagated.isSpinor) {
          sum.addVectorProduct(propagated, amputated);
        } else if (legs_.partons[small->quark].opensLine()) {
          sum.addSpinorProduct(propagated, amputated);
        } else {
          sum.addSpinorProduct(amputated, propagated);
        }
      }
    }
  }
}

}  // namespace bt::amplitude
