#include "Core/Amplitude/detail/Externals.h"

#include <numbers>

namespace bt::amplitude {
namespace {

/// Up-type quarks and neutrinos have even codes.
bool hasIsospinUp(int flavour) {
  return flavour % 2 == 0;
}

double chargeOf(int flavour) {
  if (flavour > 10) {
    return hasIsospinUp(flavour) ? 0 : -1;
  }
  return hasIsospinUp(flavour) ? 2.0 / 3 : -1.0 / 3;
}

/// T_3 - Q sin^2(theta_W).
double neutralCharge(int flavour, int chirality, double sin2) {
  const double isospin = chirality == rightHanded ? 0 : hasIsospinUp(flavour) ? 0.5 : -0.5;
  return isospin - chargeOf(flavour) * sin2;
}

}  // namespace

int SpinChoice::bitsOf(LegSet part, LegSet whole) const {
  int bits = 0;
  int bit = 1;
  for (LegSet rest = whole & varying; rest != 0; rest &= rest - 1, bit *= 2) {
    bits |= (part >> std::countr_zero(rest) & 1) != 0 ? bit : 0;
  }
  return bits;
}

Externals::Externals(const StandardModel& model, const Legs& legs, const SpinChoice& spins,
                     Assembler& assembler)
    : model_{model},
      legs_{legs},
      spins_{spins},
      assembler_{assembler},
      momenta_(2 * bosonBit),
      inverseMomenta_(2 * bosonBit) {
  const Place partons = assembler.reserve(4 * legs.partonCount());
  for (int parton = 0; parton < legs.partonCount(); ++parton) {
    momenta_[1U << parton] = loadMomentum(legs.partons[parton], partons + 4 * parton);
  }
  if (legs.leptons) {
    const Place opening = loadMomentum(legs.leptons->opening, assembler.reserve(4));
    const Place closing = loadMomentum(legs.leptons->closing, assembler.reserve(4));
    momenta_[bosonBit] = assembler.reserve(4);
    assembler.addEarly(
        {.operation = Operation::addMomenta, .out = momenta_[bosonBit], .in = {opening, closing}});
    openingLepton_ = weylSpinors(opening);
    closingLepton_ = weylSpinors(closing);
  }
  for (int parton = 0; parton < legs.partonCount(); ++parton) {
    waveFunctions_[parton] = waveFunctions(parton);
  }
}

Place Externals::loadMomentum(const Leg& leg, Place out) {
  assembler_.addEarly({.operation = Operation::loadMomentum,
                       .out = out,
                       .numbers = {leg.position},
                       .values = {leg.isIncoming() ? 1.0 : -1.0}});
  return out;
}

Place Externals::momentum(LegSet legs) {
  if (!momenta_[legs].exists()) {
    LegSet last = std::bit_floor(legs);
    for (LegSet leg = 1; leg < legs; leg *= 2) {
      last = (legs & leg) != 0 && momenta_[legs ^ leg].exists() ? leg : last;
    }
    const Place others = momentum(legs ^ last);
    momenta_[legs] = assembler_.reserve(4);
    assembler_.addEarly(
        {.operation = Operation::addMomenta, .out = momenta_[legs], .in = {others, momenta_[last]}});
  }
  return momenta_[legs];
}

Place Externals::inverseMomentum(LegSet legs) {
  Place& inverse = inverseMomenta_[legs];
  if (!inverse.exists()) {
    inverse = assembler_.reserve(4);
    assembler_.addEarly(
        {.operation = Operation::scaleVectors, .out = inverse, .in = {momentum(legs), pole(legs)}});
  }
  return inverse;
}

Place Externals::pole(LegSet legs, double mass, double width) {
  Place& known = poles_[{legs, mass}];
  if (!known.exists()) {
    known = assembler_.reserve(2);
    assembler_.addEarly({.operation = Operation::pole,
                         .out = known,
                         .in = {momentum(legs)},
                         .values = {mass * mass, mass * width}});
  }
  return known;
}

Place Externals::weylSpinors(Place momentum) {
  const Place out = assembler_.reserve(8);
  assembler_.addEarly({.operation = Operation::weylSpinors, .out = out, .in = {momentum}});
  return out;
}

Place Externals::waveFunctions(int parton) {
  const Leg& leg = legs_.partons[parton];
  const Place own = momenta_[1U << parton];
  if (parton == spins_.longitudinalGluon) {
    return own;
  }
  if (leg.isGluon()) {
    const int states = spins_.statesOf(1U << parton);
    const Place out = assembler_.reserve(4 * states);
    assembler_.addEarly({.operation = states == 2 ? Operation::polarisations : Operation::sampledPolarisation,
                         .out = out,
                         .in = {own},
                         .numbers = {parton}});
    return out;
  }
  if (leg.isTop()) {
    const Place out = assembler_.reserve(16);
    assembler_.addEarly({.operation = Operation::diracSpinors,
                         .out = out,
                         .in = {own},
                         .values = {model_.topMass, leg.isIncoming() ? 1.0 : -1.0}});
    return out;
  }
  return weylSpinors(own);
}

Current Externals::parton(int index, int half) {
  const Leg& leg = legs_.partons[index];
  const Place place = waveFunctions_[index];
  Current current{.legs = 1U << index, .isSpinor = !leg.isGluon()};
  if (leg.isGluon()) {
    current.parts[0] = place;
  } else if (leg.isTop()) {
    current.parts = {place, place + 8};
  } else {
    current.parts[half] = place + 4 * half;
  }
  return current;
}

Place Externals::leptonCurrent(int chirality) {
  Place& current = leptonCurrents_[chirality];
  if (!current.exists()) {
    current = assembler_.reserve(8);
    const Place leftHalf = chirality == leftHanded ? closingLepton_ : openingLepton_;
    const Place rightHalf = (chirality == leftHanded ? openingLepton_ : closingLepton_) + 4;
    assembler_.addEarly(
        {.operation = Operation::source, .out = current, .in = {leftHalf, rightHalf}, .values = {1}});
  }
  return current;
}

Place Externals::coupling(int quarkFlavour, int quarkChirality, int leptonChirality) {
  const double charge2 = 4 * std::numbers::pi / model_.inverseAlpha;
  const double sin2 = model_.sin2ThetaW();
  const int leptonFlavour = legs_.leptons->opening.flavour();
  double photon = 0;
  double heavy = charge2 / (2 * sin2);
  if (!legs_.leptons->isCharged()) {
    photon = charge2 * chargeOf(quarkFlavour) * chargeOf(leptonFlavour);
    heavy = charge2 / (sin2 * (1 - sin2)) * neutralCharge(quarkFlavour, quarkChirality, sin2) *
            neutralCharge(leptonFlavour, leptonChirality, sin2);
  }
  const Place heavyPole = legs_.leptons->isCharged() ? pole(bosonBit, model_.wMass(), model_.wWidth)
                                                     : pole(bosonBit, model_.zMass, model_.zWidth);
  const Place out = assembler_.reserve(2);
  assembler_.addEarly({.operation = Operation::coupling,
                       .out = out,
                       .in = {photon != 0 ? pole(bosonBit) : Place{}, heavyPole},
                       .values = {photon, heavy}});
  return out;
}

Current Externals::boson(int quarkFlavour, int chirality) {
  const bool isCharged = legs_.leptons->isCharged();
  if (isCharged && chirality == rightHanded) {
    return {};
  }
  Current& current = bosons_[{isCharged ? 0 : quarkFlavour % 2, chirality}];
  if (current.exists()) {
    return current;
  }
  const int states = spins_.statesOf(bosonBit);
  const Place out = assembler_.reserve(8 * states);
  for (int leptonChirality = 0; leptonChirality < states; ++leptonChirality) {
    Place factor = coupling(quarkFlavour, chirality, leptonChirality);
    if (spins_.foldsParity) {
      const Place mirrored = coupling(quarkFlavour, 1 - chirality, 1 - leptonChirality);
      assembler_.addEarly({.operation = Operation::foldCouplings, .out = factor, .in = {factor, mirrored}});
    }
    const Place leptons = leptonCurrent(leptonChirality);
    assembler_.addEarly({.operation = Operation::applyCoupling,
                         .out = out + 4 * leptonChirality,
                         .in = {leptons, factor},
                         .numbers = {4 * states}});
  }
  return current = {.legs = bosonBit, .parts = {out, out + 4 * states}};
}

}  // namespace bt::amplitude
