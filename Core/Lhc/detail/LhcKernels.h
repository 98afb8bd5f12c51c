#pragma once

#include "Core/Data/ParticleSpans.h"
#include "Core/EventShapes/detail/AntiKtKernels.h"
#include "Core/Lhc/LhcAnalysis.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail {

/// The counters before those of the histograms.
struct LhcSlot {
  enum : int { withoutPair, withPair, chargedParticles, unused, count };
};

using Momentum = FourVector<double>;

BT_KERNEL Momentum fourMomentumOf(const ParticlesIn& particles, int row) {
  return onShell(ThreeVector<double>{particles.px[row], particles.py[row], particles.pz[row]},
                 particles.mass[row]);
}

BT_KERNEL double etaOf(const Momentum& momentum) {
  return asinh(momentum.p.z / sqrt(ptSquaredOf(momentum)));
}

BT_KERNEL double azimuthBetween(const Momentum& a, const Momentum& b) {
  return abs(atan2(cross(a.p, b.p).z, fma(a.p.x, b.p.x, a.p.y * b.p.y)));
}

struct LeptonPair {
  bool found;
  Momentum first, second;
};

/// Finds each event's dressed pair, as Rivet's DileptonFinder does, and flags the rows that make it up.
struct FindLeptonPairs {
  static constexpr KernelInfo info{"lhc", "FindLeptonPairs", Lanes::one, 1024};
  Span<const int> offsets;
  ParticlesIn particles;
  LeptonPairCuts cuts;
  double sqrtS;
  Span<int> leptons;       ///< scratch: rows, in a list that starts where the event's own rows do
  Span<Momentum> dressed;  ///< scratch: one for each entry of that list
  Span<int> inPair;        ///< by row
  Span<LeptonPair> pairs;
  Span<int> eventsAtOtherEnergy;

  BT_KERNEL void operator()(int event) const {
    const int first = offsets[event];
    const int end = offsets[event + 1];
    checkEnergy(first, end);
    const int last = listLeptons(first, end);
    dress(first, last, end);

    const Choice electrons = choose(pdg::electron, first, last);
    const Choice muons = choose(muon, first, last);
    const bool found = (electrons.first >= 0) != (muons.first >= 0);
    const Choice pair = electrons.first >= 0 ? electrons : muons;
    pairs[event] = found ? LeptonPair{true, dressed[pair.first], dressed[pair.second]} : LeptonPair{};
    for (int row = first; row < end; ++row) {
      inPair[row] = found && (inPair[row] == pair.first || inPair[row] == pair.second) ? 1 : 0;
    }
  }

private:
  static constexpr int muon = 13, tau = 15;

  struct Choice {
    int first = -1, second = -1;
  };

  BT_KERNEL void checkEnergy(int first, int end) const {
    constexpr double tolerance = 1e-3;
    Momentum total{0, {0, 0, 0}};
    int beams = 0;
    for (int row = first; row < end && beams < 2; ++row) {
      if (particles.status[row] == ParticleStatus::beam) {
        ++beams;
        total = total + fourMomentumOf(particles, row);
      }
    }
    if (beams == 2 && abs(sqrt(dot(total, total)) - sqrtS) > tolerance * sqrtS) {
      fetchAdd(eventsAtOtherEnergy[0], 1);
    }
  }

  /// No hadron or tau has decayed on the way to it. The steps are counted, as a file's record may be a loop.
  BT_KERNEL bool isPrompt(int row, int first, int end) const {
    for (int step = first; step < end; ++step) {
      const int parent = particles.parent[row];
      if (parent < 0 || parent >= end - first) {
        break;
      }
      row = first + parent;
      if (particles.status[row] == ParticleStatus::decayed &&
          (pdg::isHadron(particles.pdgId[row]) || pdg::magnitude(particles.pdgId[row]) == tau)) {
        return false;
      }
    }
    return true;
  }

  /// Returns the end of the list. Until the pair is chosen, `inPair` holds the entry that a row belongs to.
  BT_KERNEL int listLeptons(int first, int end) const {
    int last = first;
    for (int row = first; row < end; ++row) {
      const int code = pdg::magnitude(particles.pdgId[row]);
      inPair[row] = -1;
      if ((code == pdg::electron || code == muon) && particles.status[row] == ParticleStatus::final &&
          isPrompt(row, first, end)) {
        inPair[row] = last;
        leptons[last] = row;
        dressed[last++] = fourMomentumOf(particles, row);
      }
    }
    return last;
  }

  /// Each prompt photon joins the nearest bare lepton within the radius.
  BT_KERNEL void dress(int first, int last, int end) const {
    for (int row = first; row < end && last > first; ++row) {
      if (particles.pdgId[row] != pdg::photon || particles.status[row] != ParticleStatus::final ||
          !isPrompt(row, first, end)) {
        continue;
      }
      const Momentum photon = fourMomentumOf(particles, row);
      double nearest = square(cuts.dressingRadius);
      for (int entry = first; entry < last; ++entry) {
        const Momentum bare = fourMomentumOf(particles, leptons[entry]);
        const double separation = square(etaOf(photon) - etaOf(bare)) + square(azimuthBetween(photon, bare));
        if (separation < nearest) {
          nearest = separation;
          inPair[row] = entry;
        }
      }
      if (inPair[row] >= 0) {
        dressed[inPair[row]] = dressed[inPair[row]] + photon;
      }
    }
  }

  BT_KERNEL bool isAccepted(int entry, int code) const {
    return particles.pdgId[leptons[entry]] == code && ptSquaredOf(dressed[entry]) > square(cuts.minPt) &&
           abs(etaOf(dressed[entry])) < cuts.maxEta;
  }

  /// Of the pairs of that flavour within the cuts, the one nearest to the Z's mass.
  BT_KERNEL Choice choose(int code, int first, int last) const {
    constexpr double targetMass = 91.2;
    Choice best;
    double nearest = infinity<double>;
    for (int minus = first; minus < last; ++minus) {
      for (int plus = isAccepted(minus, code) ? first : last; plus < last; ++plus) {
        const Momentum sum = dressed[minus] + dressed[plus];
        const double mass = sqrt(dot(sum, sum));
        if (mass >= cuts.minMass && mass < cuts.maxMass && abs(mass - targetMass) < nearest &&
            isAccepted(plus, -code)) {
          nearest = abs(mass - targetMass);
          best = {minus, plus};
        }
      }
    }
    return best;
  }
};

/// Lists the rows that jets are made of, from where the event's own rows start, and counts the charged ones.
struct ListJetInputs {
  static constexpr KernelInfo info{"lhc", "ListJetInputs", Lanes::one, 1024};
  Span<const int> offsets;
  ParticlesIn particles;
  Span<const int> leftOut;  ///< flags by row; may be empty
  double largestSlope;      ///< |pz| / pT
  Span<int> rows, counts, chargedCounts;

  BT_KERNEL void operator()(int event) const {
    int next = offsets[event];
    int charged = 0;
    for (int row = offsets[event]; row < offsets[event + 1]; ++row) {
      const int stable = int{particles.status[row] == ParticleStatus::final};
      const int code = pdg::magnitude(particles.pdgId[row]);
      const int neutrino = int{code == 12} | int{code == 14} | int{code == 16};
      const int central = int{square(particles.pz[row]) <
                              square(largestSlope) * (square(particles.px[row]) + square(particles.py[row]))};
      charged += stable & int{particles.charge[row] != 0};
      rows[next] = row;
      next += stable & central & ~neutrino & (leftOut.empty() ? 1 : 1 - leftOut[row]);
    }
    counts[event] = next - offsets[event];
    chargedCounts[event] = charged;
  }
};

/// Each event fills one counter for itself, and one for each histogram.
struct BinLhcEvents {
  static constexpr KernelInfo info{"lhc", "BinLhcEvents", Lanes::one, 1024};
  Span<const LeptonPair> pairs;
  Span<const int> chargedCounts, jetOffsets;
  Span<const double> jetEnergy, jetPx, jetPy, jetPz;
  Span<const LhcAxis> axes;
  BinLookup bins;
  Span<int> starts, counts, slots;

  BT_KERNEL void operator()(int event) const {
    const bool hasPair = pairs[event].found;
    counts[event] = axes.size() + 1;
    starts[event] = event * counts[event];
    slots[starts[event]] = hasPair ? LhcSlot::withPair : LhcSlot::withoutPair;
    for (int index = 0; index < axes.size(); ++index) {
      const LhcAxis& axis = axes[index];
      slots[starts[event] + 1 + index] =
          axis.fiducial && !hasPair ? int{LhcSlot::unused}
                                    : axis.firstSlot + bins.cellOf(axis.bins, valueOf(axis.quantity, event));
    }
  }

private:
  /// NaN if there is no such jet.
  BT_KERNEL Momentum jet(int event, int rank) const {
    const int row = jetOffsets[event] + rank;
    constexpr double none = notANumber<double>;
    return row < jetOffsets[event + 1] ? Momentum{jetEnergy[row], {jetPx[row], jetPy[row], jetPz[row]}}
                                       : Momentum{none, {none, none, none}};
  }

  /// tan((pi - dphi) / 2) / cosh(deta / 2). Banfi et al., Eur. Phys. J. C71 (2011) 1600.
  BT_KERNEL static double phiStar(const LeptonPair& pair) {
    const SinCos<double> half = sinCos(azimuthBetween(pair.first, pair.second) / 2);
    const double growth = exp((etaOf(pair.first) - etaOf(pair.second)) / 2);
    return half.cos / half.sin * 2 / (growth + 1 / growth);
  }

  BT_KERNEL double valueOf(LhcQuantity quantity, int event) const {
    const LeptonPair& pair = pairs[event];
    const Momentum sum = pair.first + pair.second;
    if (quantity <= LhcQuantity::pairMass && !pair.found) {
      return notANumber<double>;
    }
    switch (quantity) {
      case LhcQuantity::pairPt:
        return sqrt(ptSquaredOf(sum));
      case LhcQuantity::pairPhiStar:
        return phiStar(pair);
      case LhcQuantity::pairRapidity:
        return abs(rapidityOf(sum));
      case LhcQuantity::pairMass:
        return sqrt(dot(sum, sum));
      case LhcQuantity::jets:
        return jetOffsets[event + 1] - jetOffsets[event];
      case LhcQuantity::leadingJetPt:
        return sqrt(ptSquaredOf(jet(event, 0)));
      case LhcQuantity::secondJetPt:
        return sqrt(ptSquaredOf(jet(event, 1)));
      case LhcQuantity::leadingJetRapidity:
        return abs(rapidityOf(jet(event, 0)));
      case LhcQuantity::chargedMultiplicity:
        break;
    }
    return chargedCounts[event];
  }
};

}  // namespace bt::detail
