#pragma once

// From accepted trials to products. Items are the points in their sorted order.

#include "Core/Compute/FourVector.h"
#include "Core/Compute/Records.h"
#include "Core/Data/ParticleSpans.h"
#include "Core/HardProcess/WeightSums.h"
#include "Core/HardProcess/detail/TrialKernels.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail {

/// The flags in the third field of a member's record.
struct MemberFlags {
  static constexpr int swapsBeams = 1, conjugate = 2;
};

/// The product of a member's two densities at one point; 1 for lepton beams.
BT_KERNEL double luminosityOf(const Packed<int>& member, Span<const double> densities, int points,
                              int point) {
  if (densities.empty()) {
    return 1;
  }
  return densities[2 * member.a * points + point] * densities[(2 * member.b + 1) * points + point];
}

/// Draws each event's flavours, and the numbers for MatrixElement::label.
struct ChooseMembers {
  static constexpr KernelInfo info{"hard_process", "ChooseMembers", Lanes::one, 2048};

  TrialStreams streams;
  Span<const int> trials, order, groupOffsets, memberOffsets;
  Span<const Packed<int>> members;
  Span<const double> densities;
  Span<int> chosen;
  Span<double> luminosities, uniforms;

  BT_KERNEL void operator()(int point) const {
    const int event = order[point];
    const int group = rowOf(groupOffsets, point);
    const Quad<double> random =
        streams.lineageOf<1>(event, trials[event]).uniforms<double>(streams.key, TrialStreams::labelBlock);
    uniforms[groupOffsets[group] + point] = random.b;
    uniforms[groupOffsets[group + 1] + point] = random.c;

    const auto luminosity = [&](int member) {
      return luminosityOf(members[member], densities, chosen.size(), point);
    };
    double sum = 0;
    for (int member = memberOffsets[group]; member < memberOffsets[group + 1]; ++member) {
      sum += abs(luminosity(member));
    }
    int member = memberOffsets[group];
    double passed = abs(luminosity(member));
    while (passed < random.a * sum) {
      passed += abs(luminosity(++member));
    }
    chosen[point] = member;
    luminosities[point] = luminosity(member);
  }
};

/// An event's rows: the beams, the incoming partons if those are protons, the boson, and the outgoing legs.
struct EventRows {
  bool hadronBeams, hasBoson;
  int legs;

  BT_KERNEL int vertex() const { return hadronBeams ? 2 : 0; }
  BT_KERNEL int boson() const { return vertex() + 2; }
  BT_KERNEL int ofLeg(int leg) const { return vertex() + leg + (hasBoson && leg >= 2 ? 1 : 0); }
  BT_KERNEL int count() const { return ofLeg(legs); }
};

struct WritePartons {
  static constexpr KernelInfo info{"hard_process", "WritePartons", Lanes::one, 1024};
  static constexpr int proton = 2212, wBoson = 24, tagOffset = 500, unknownSpin = 9;

  EventRows rows;
  double sqrtS, topMass;
  Span<const int> order, chosen, memberIds;
  Span<const Packed<int>> members;
  Span<const double> momenta;
  Span<const int> colours, anticolours, helicities;
  ParticlesOut particles;
  Span<float> spins;

  BT_KERNEL void operator()(int point) const {
    const int flags = members[chosen[point]].c;
    const bool swaps = (flags & MemberFlags::swapsBeams) != 0;
    const bool conjugate = (flags & MemberFlags::conjugate) != 0;
    const Span<const int> ids = memberIds.slice(chosen[point] * rows.legs, rows.legs);
    const auto ofLeg = [&](auto table, int row) { return table[row * chosen.size() + point]; };
    const auto momentumOf = [&](int leg) {
      // Adding 0 turns -0 into 0.
      return FourVector<double>{
          ofLeg(momenta, 4 * leg),
          {ofLeg(momenta, 4 * leg + 1), ofLeg(momenta, 4 * leg + 2) * (swaps != conjugate ? -1 : 1) + 0.0,
           ofLeg(momenta, 4 * leg + 3) * (swaps ? -1 : 1)}};
    };
    const auto write = [&](int row, ParticleRow particle, const ThreeVector<double>& p, int spin) {
      particle.charge = static_cast<float>(pdg::threeCharge(particle.pdgId)) / 3;
      particle.px = p.x;
      particle.py = p.y;
      particle.pz = p.z;
      particles.set(order[point] * rows.count() + row, particle);
      spins[order[point] * rows.count() + row] = static_cast<float>(spin);
    };

    for (int beam = 0; beam < rows.vertex(); ++beam) {
      write(beam, {.pdgId = proton, .status = ParticleStatus::beam, .endVertex = beam},
            {0, 0, sqrtS * (0.5 - beam)}, unknownSpin);
    }
    if (rows.hasBoson) {
      const int charge = (pdg::threeCharge(ids[2]) + pdg::threeCharge(ids[3])) / 3;
      write(rows.boson(),
            {.pdgId = charge == 0 ? pdg::zBoson : charge * wBoson,
             .status = ParticleStatus::intermediate,
             .mass = sqrt(max(2 * dot(momentumOf(2), momentumOf(3)), 0.0)),
             .parent = rows.vertex(),
             .endVertex = rows.boson()},
            momentumOf(2).p + momentumOf(3).p, unknownSpin);
    }
    for (int leg = 0; leg < rows.legs; ++leg) {
      const auto tag = [&](Span<const int> tags) {
        return ofLeg(tags, leg) == 0 ? 0 : ofLeg(tags, leg) + tagOffset;
      };
      const int place = leg < 2 && swaps ? 1 - leg : leg;
      ParticleRow particle{.pdgId = ids[leg],
                           .mass = pdg::magnitude(ids[leg]) == pdg::top ? topMass : 0,
                           .parent = rows.hasBoson && leg < 4 ? rows.boson() : rows.vertex(),
                           .colour = tag(conjugate ? anticolours : colours),
                           .anticolour = tag(conjugate ? colours : anticolours)};
      if (leg < 2) {
        particle.status = rows.hadronBeams ? ParticleStatus::intermediate : ParticleStatus::beam;
        particle.parent = rows.hadronBeams ? place : -1;
        particle.endVertex = rows.vertex();
      }
      const int helicity = ofLeg(helicities, leg);
      write(rows.ofLeg(place), particle, momentumOf(leg).p,
            conjugate && helicity != unknownSpin ? -helicity : helicity);
    }
  }
};

struct WriteEventInfo {
  static constexpr KernelInfo info{"hard_process", "WriteEventInfo", Lanes::one};

  double maximum, unit;  ///< the rate below which all weights are equal, and that of a weight of 1
  Span<const int> order, rejected;
  Span<const double> rates, luminosities, biases, factorisation2, renormalisation2, couplings;
  Span<double> weight, showerScale, factorisationScale, renormalisationScale, alphaS;
  Span<WeightSums> sums;

  BT_KERNEL void operator()(int point) const {
    const int event = order[point];
    const double size = max(rates[event], maximum) / unit;
    sums[0].add(size, maximum > 0 && size > 1, rejected[event] + 1);
    weight[event] = copySign(size / biases[point], luminosities[point]);
    showerScale[event] = factorisationScale[event] = sqrt(factorisation2[point]);
    renormalisationScale[event] = sqrt(renormalisation2[point]);
    alphaS[event] = couplings[point];
  }
};

struct WriteVariation {
  static constexpr KernelInfo info{"hard_process", "WriteVariation", Lanes::one};

  int index, variations, strongOrder;
  Span<const int> order, chosen;
  Span<const Packed<int>> members;
  Span<const double> weights, luminosities, couplings, variedDensities, variedCouplings;
  Span<double> varied;

  BT_KERNEL void operator()(int point) const {
    double ratio =
        luminosityOf(members[chosen[point]], variedDensities, chosen.size(), point) / luminosities[point];
    for (int power = 0; power < strongOrder; ++power) {
      ratio *= variedCouplings[point] / couplings[point];
    }
    varied[order[point] * variations + index] = weights[order[point]] * ratio;
  }
};

}  // namespace bt::detail
