#pragma once

// The state of a batch while it showers.

#include <cstddef>

#include "Core/Compute/FourVector.h"
#include "Core/Compute/Items.h"
#include "Core/Compute/Records.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail {

struct Role {
  static constexpr int outgoing = 0;
  static constexpr int recoiler = 1;  ///< the colourless products of a coloured resonance; it never emits
  static constexpr int incoming = 2;  ///< from the beam along +z; one more for the other beam
};

/// Side 0 of a parton is its colour and side 1 its anticolour. A dipole joins side 0 of the parton at its
/// end 0 to side 1 of that at its end 1. An incoming parton has its own momentum, but the code, charge and
/// tags of its antiparticle, so colour is kept in one way for all.
struct alignas(16) ShowerParton {
  FourVector<double> momentum;
  double mass;
  int pdgId;
  std::int16_t threeCharge;
  std::int16_t role;
  int tag[2];
  int dipole[2];  ///< -1 if no parton takes up the line

  BT_KERNEL void setFlavour(int code) {
    pdgId = code;
    threeCharge = static_cast<std::int16_t>(pdg::threeCharge(code));
  }
  BT_KERNEL float charge() const { return static_cast<float>(threeCharge) / 3; }
};

/// All that a trial needs to know of a dipole.
struct alignas(16) ShowerDipole {
  float invariant;  ///< 2 p.q
  float mass2[2];
  int kinds;  ///< bit e is set if end e is a gluon, and its Role is in bits 2 + 2 e and 3 + 2 e

  /// An outgoing one.
  BT_KERNEL ShowerDipole withGluonAt(int end, float newInvariant) const {
    return {newInvariant,
            {mass2[0] * static_cast<float>(end), mass2[1] * static_cast<float>(1 - end)},
            (kinds & ~(12 << 2 * end)) | 1 << end};
  }
};

/// Read as two quads: the first changes as the event evolves.
struct alignas(16) ShowerEvent {
  float level;  ///< see CouplingTables.h
  std::uint32_t trials;
  int dipoles;
  float largestInvariant;

  std::uint32_t eventLow, eventHigh;
  float pairFlavours;
  int emissionsLeft;
};

/// An emission that a trial has proposed; see FinalDipole.
template <class Real>
struct alignas(16) Branching {
  Real y, share;
  Real turns;  ///< the azimuth
  Real code;   ///< (2 * dipole + the emitter's end) * codesPerEnd + the flavour of a pair, or 0 for a gluon
};
inline constexpr int codesPerEnd = 8;

/// What only the bookkeeping needs of an event.
struct ShowerLedger {
  int partons;
  int lastTag;
  int vertex;  ///< the row of the first parton that went in
};

/// Member number `member` of records that are taken as arrays of T.
template <class T, class Record, class Int>
BT_KERNEL auto gatherMember(Span<Record> records, Int index, int member) {
  constexpr int size = sizeof(Record) / sizeof(T);
  const Span<const T> values{reinterpret_cast<const T*>(records.data()), records.size() * size};
  return gather(values.slice(member, values.size() - member), index * size);
}

/// Item `slot` of event `event` is at slot * stride + event. So the memory in use is compact however many
/// slots there are, and adding slots moves no item.
struct ShowerStore {
  int stride;
  Span<ShowerEvent> events;
  Span<ShowerLedger> ledgers;
  Span<ShowerParton> partons;
  Span<ShowerDipole> dipoles;
  Span<int> ends;  ///< the two partons of each dipole, as places in `partons`

  template <class Int>
  BT_KERNEL FourVector<LaneLike<double, Int>> momentumAt(Int parton) const {
    const auto [e, x, y, z] = gatherPacked(Span<const Packed<double>>{partonHalves()}, parton << 1);
    return {e, {x, y, z}};
  }

  template <class Int>
  BT_KERNEL LaneLike<double, Int> massAt(Int parton) const {
    return gatherMember<double>(partons, parton, offsetof(ShowerParton, mass) / sizeof(double));
  }

  template <class Int, class Real>
  BT_KERNEL void setMomentum(Int parton, const FourVector<Real>& momentum) const {
    scatterPacked(partonHalves(), parton << 1,
                  Quad<Real>{momentum.e, momentum.p.x, momentum.p.y, momentum.p.z});
  }

  /// The dipole on that side of a parton, or -1.
  template <class Int>
  BT_KERNEL Int dipoleAt(Int parton, Int side) const {
    constexpr int words = sizeof(ShowerParton) / sizeof(int),
                  first = offsetof(ShowerParton, dipole) / sizeof(int);
    return gather(Span<const int>{reinterpret_cast<const int*>(partons.data()), words * partons.size()},
                  parton * words + side + first);
  }

  template <int N>
  BT_KERNEL void setInvariant(Items<N> items, Ints<N> dipole, Floats<N> invariant) const {
    static_assert(sizeof(ShowerDipole) == 4 * sizeof(float) && offsetof(ShowerDipole, invariant) == 0);
    items.scatter(Span<float>{&dipoles.data()->invariant, 4 * dipoles.size()}, dipole << 2, invariant);
  }

  /// Makes a dipole's record agree with its partons.
  BT_KERNEL void refresh(int dipole) const {
    const ShowerParton& first = partons[ends[2 * dipole]];
    const ShowerParton& second = partons[ends[2 * dipole + 1]];
    dipoles[dipole] = {static_cast<float>(2 * dot(first.momentum, second.momentum)),
                       {static_cast<float>(square(first.mass)), static_cast<float>(square(second.mass))},
                       oneIf<int>(first.pdgId == pdg::gluon) + 2 * oneIf<int>(second.pdgId == pdg::gluon) +
                           4 * first.role + 16 * second.role};
  }

  /// Makes the line from `side` of one parton to another a dipole.
  BT_KERNEL void join(int dipole, int side, int parton, int other) const {
    ends[2 * dipole + side] = parton;
    ends[2 * dipole + 1 - side] = other;
    partons[parton].dipole[side] = dipole;
    partons[other].dipole[1 - side] = dipole;
  }

  /// Makes a dipole of each line between two of the event's partons, and returns how many there are.
  BT_KERNEL int joinPartons(int event) const {
    const int end = ledgers[event].partons * stride;
    int count = 0;
    for (int first = event; first < end; first += stride) {
      const int tag = partons[first].tag[0];
      for (int second = event; tag != 0 && second < end; second += stride) {
        if (second != first && partons[second].tag[1] == tag && partons[second].dipole[1] < 0) {
          const int dipole = count++ * stride + event;
          join(dipole, 0, first, second);
          refresh(dipole);
          break;
        }
      }
    }
    return count;
  }

  /// With several lanes, each event must have a dipole.
  template <class Int>
  BT_KERNEL void findLargestInvariant(Int event) const {
    using Real = LaneLike<float, Int>;
    Quad<Real> state = gatherQuad(events, event, 0);
    const Int last = (bitCast<int>(state.c) - 1) * stride + event;
    state.d = 0.0F;
    for (Int dipole = event; any(dipole <= last); dipole += stride) {
      state.d = max(gatherMember<float>(dipoles, min(dipole, last), 0), state.d);
    }
    scatterQuad(events, event, 0, state);
  }

private:
  /// The first half of a parton is its momentum.
  BT_KERNEL Span<Packed<double>> partonHalves() const {
    static_assert(sizeof(ShowerParton) == 2 * sizeof(Packed<double>) &&
                  offsetof(ShowerParton, momentum) == 0);
    return {reinterpret_cast<Packed<double>*>(partons.data()), 2 * partons.size()};
  }
};

}  // namespace bt::detail
