#pragma once

#include <limits>

#include "Core/Compute/FourVector.h"
#include "Core/Compute/Items.h"
#include "Core/Data/ParticleSpans.h"
#include "Core/Lep/detail/Counters.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail {

/// A list of rows for each event, which starts where the event's own rows do.
template <class Int>
struct RowLists {
  Span<Int> counts, rows;
};

struct LepEvent {
  double beamMomentum;
  int eventClass;
};

/// Events that the summary counts.
struct LepNotice {
  enum : int { otherEnergy, noBeams, count };
};

BT_KERNEL ThreeVector<double> momentumOf(const ParticlesIn& particles, int row) {
  return {particles.px[row], particles.py[row], particles.pz[row]};
}

struct ClassifyRows {
  static constexpr KernelInfo info{"lep", "ClassifyRows", Lanes::floats, 65536};
  Span<const int> pdgId, status;
  Span<const float> charge;
  SpeciesLookup species;
  Span<int> kinds;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const auto flag = [](auto mask, int place) { return oneIf<Ints<N>>(mask) << place; };
    const Ints<N> code = abs(max(items.load(pdgId), -std::numeric_limits<int>::max()));
    const auto stable = items.load(status) == ParticleStatus::final;
    const auto physical = stable || items.load(status) == ParticleStatus::decayed;
    const auto charged = stable && abs(items.load(charge)) > 0.0F;
    const Ints<N> counted =
        select(physical, species.kindOf(code), 0) & (flag(charged, RowKind::untracked) ^ -1);
    items.store(kinds, flag(stable, RowKind::stable) | flag(charged, RowKind::charged) |
                           flag(code >= pdg::down && code <= pdg::bottom, RowKind::quark) | counted);
  }
};

/// Reads each event's record as Rivet's projections FinalState, ChargedFinalState, UnstableParticles, Beam
/// and InitialQuarks do.
struct ReadRecords {
  static constexpr KernelInfo info{"lep", "ReadRecords", Lanes::one, 1024};
  Span<const int> offsets;
  ParticlesIn particles;
  Span<int> kinds;
  double sqrtS;
  RowLists<int> stable, charged, hadrons;
  Span<LepEvent> events;
  Span<int> notices;

  BT_KERNEL void operator()(int event) const {
    const int first = offsets[event];
    const int end = offsets[event + 1];
    prefetchColumns(end, offsets[min(event + 2, offsets.size() - 1)]);
    const int quarksEnd = listRows(event, first, end);
    listCharged(event, first);
    if (mayHaveCopies(event, first, end)) {
      dropCopies(event, first, end);
    }
    events[event] = {findBeamMomentum(event, first, end),
                     LepEventClass::of(findFlavour(first, quarksEnd, end), charged.counts[event] >= 2)};
  }

private:
  /// For the next event, which wants them out of order.
  BT_KERNEL void prefetchColumns(int first, int end) const {
    constexpr int intsPerCacheLine = 16;
    for (int row = first; row < end; row += intsPerCacheLine) {
      prefetch(particles.parent, row);
      prefetch(particles.endVertex, row);
    }
  }

  /// Without branches: a row goes to the end of each list, and stays where it belongs. Returns the row behind
  /// the last quark.
  BT_KERNEL int listRows(int event, int first, int end) const {
    int* nextStable = stable.rows.data() + first;
    int* nextHadron = hadrons.rows.data() + first;
    int quarksEnd = first;
    for (int row = first; row < end; ++row) {
      const int kind = kinds[row];
      *nextStable = row;
      *nextHadron = row;
      nextStable += RowKind::flag(kind, RowKind::stable);
      nextHadron += RowKind::flag(kind, RowKind::hadron);
      quarksEnd = RowKind::flag(kind, RowKind::quark) != 0 ? row + 1 : quarksEnd;
    }
    stable.counts[event] = static_cast<int>(nextStable - stable.rows.data()) - first;
    hadrons.counts[event] = static_cast<int>(nextHadron - hadrons.rows.data()) - first;
    return quarksEnd;
  }

  BT_KERNEL void listCharged(int event, int first) const {
    const int end = first + stable.counts[event];
    int* next = charged.rows.data() + first;
    for (int entry = first; entry < end; ++entry) {
      const int row = stable.rows[entry];
      const int kind = kinds[row];
      *next = row;
      next += RowKind::flag(kind, RowKind::charged);
    }
    charged.counts[event] = static_cast<int>(next - charged.rows.data()) - first;
  }

  /// A quick test that passes few events: a hadron has its parent's code, or ends in another's vertex.
  BT_KERNEL bool mayHaveCopies(int event, int first, int end) const {
    int doubts = 0;
    for (int entry = first; entry < first + hadrons.counts[event]; ++entry) {
      const int row = hadrons.rows[entry];
      const int vertex = particles.endVertex[row];
      // In bits, as half of them have no end vertex, and a branch would miss.
      doubts |= ~(vertex >> 31) & (vertex ^ (row - first));
      doubts |= parentCode(row, first, end) == particles.pdgId[row] ? 1 : 0;
    }
    return doubts != 0;
  }

  BT_KERNEL void dropCopies(int event, int first, int end) const {
    int next = first;
    for (int entry = first; entry < first + hadrons.counts[event]; ++entry) {
      const int row = hadrons.rows[entry];
      if (isCopy(row, first, end)) {
        kinds[row] &= ~RowKind::spectrumMask;
      } else {
        hadrons.rows[next++] = row;
      }
    }
    hadrons.counts[event] = next - first;
  }

  /// Whether a decayed daughter has the same code.
  BT_KERNEL bool isCopy(int row, int first, int end) const {
    const int vertex = particles.endVertex[row];
    for (int other = first; vertex >= 0 && other < end; ++other) {
      if (particles.pdgId[other] == particles.pdgId[row] && particles.parent[other] == vertex &&
          particles.status[other] == ParticleStatus::decayed) {
        return true;
      }
    }
    return false;
  }

  /// 0 without a parent.
  BT_KERNEL int parentCode(int row, int first, int end) const {
    const int parent = particles.parent[row];
    const bool exists = static_cast<unsigned>(parent) < static_cast<unsigned>(end - first);
    const int code = particles.pdgId[exists ? first + parent : row];
    return exists ? code : 0;
  }

  /// Of the quarks that come from a Z, a photon or an electron: the first of two, or else the heaviest.
  BT_KERNEL int findFlavour(int first, int quarksEnd, int end) const {
    int initial = 0;
    int earliest = 0;
    int heaviest = 0;
    for (int row = first; row < quarksEnd; ++row) {
      const int source = RowKind::flag(kinds[row], RowKind::quark) != 0 ? parentCode(row, first, end) : 0;
      if (source == pdg::zBoson || source == pdg::photon || source == pdg::electron ||
          source == -pdg::electron) {
        const int flavour = pdg::magnitude(particles.pdgId[row]);
        earliest = ++initial == 1 ? flavour : earliest;
        heaviest = max(heaviest, flavour);
      }
    }
    const int flavour = initial == 2 ? earliest : heaviest;
    return flavour == 0             ? LepEventClass::noFlavour
           : flavour == pdg::bottom ? LepEventClass::b
                                    : LepEventClass::udsc;
  }

  /// The mean of the first two beams', or else half the stable particles' energy.
  BT_KERNEL double findBeamMomentum(int event, int first, int end) const {
    constexpr double energyTolerance = 1e-3;  // relative; Rivet's
    FourVector<double> total{0, {0, 0, 0}};
    double momenta = 0;
    int beams = 0;
    for (int row = first; row < end && beams < 2; ++row) {
      if (particles.status[row] == ParticleStatus::beam) {
        ++beams;
        momenta += length(momentumOf(particles, row));
        total = total + onShell(momentumOf(particles, row), particles.mass[row]);
      }
    }
    if (beams < 2) {
      fetchAdd(notices[LepNotice::noBeams], 1);
      total = {0, {0, 0, 0}};
      for (int entry = first; entry < first + stable.counts[event]; ++entry) {
        total =
            total + onShell(momentumOf(particles, stable.rows[entry]), particles.mass[stable.rows[entry]]);
      }
      momenta = total.e;
    }
    if (const bool matches = abs(sqrt(dot(total, total)) - sqrtS) <= energyTolerance * sqrtS; !matches) {
      fetchAdd(notices[LepNotice::otherEnergy], 1);
    }
    return momenta / 2;
  }
};

}  // namespace bt::detail
