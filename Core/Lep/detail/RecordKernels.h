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
    items.store(kinds, flag(stable, RowKind::stable) |
                           flag(stable && abs(items.load(charge)) > 0.0F, RowKind::charged) |
                           flag(code >= pdg::down && code <= pdg::bottom, RowKind::quark) |
                           select(physical, species.kindOf(code), 0));
  }
};

/// Reads each event's record as Rivet's projections FinalState, ChargedFinalState, UnstableParticles, Beam
/// and InitialQuarks do.
struct ReadRecords {
  static constexpr KernelInfo info{"lep", "ReadRecords", Lanes::one, 1024};
  Span<const int> offsets;
  ParticlesIn particles;
  Span<const int> kinds;
  double sqrtS;
  RowLists<int> stable, charged, hadrons, quarks;
  Span<LepEvent> events;
  Span<int> notices;

  BT_KERNEL void operator()(int event) const {
    const int first = offsets[event];
    const int end = offsets[event + 1];
    prefetchMomenta(first, end);
    listRows(event, first, end);
    if (mayHaveCopies(event, first, end)) {
      dropCopies(event, first, end);
    }
    events[event] = {findBeamMomentum(event, first, end),
                     LepEventClass::of(findFlavour(event, first, end), charged.counts[event] >= 2)};
  }

private:
  /// The tiles will want them out of order. Here the wait hides behind the work on the lists.
  BT_KERNEL void prefetchMomenta(int first, int end) const {
    constexpr int rowsPerCacheLine = 8;
    for (int row = first; row < end; row += rowsPerCacheLine) {
      prefetch(particles.px, row);
      prefetch(particles.py, row);
      prefetch(particles.pz, row);
      prefetch(particles.mass, row);
    }
  }

  /// Without branches: a row goes to the end of every list, and stays where it belongs.
  BT_KERNEL void listRows(int event, int first, int end) const {
    constexpr int count = 4;
    constexpr int flags[count] = {RowKind::stable, RowKind::charged, RowKind::hadron, RowKind::quark};
    const RowLists<int> lists[count] = {stable, charged, hadrons, quarks};
    int next[count] = {first, first, first, first};
    for (int row = first; row < end; ++row) {
      const int kind = kinds[row];
      BT_UNROLL
      for (int list = 0; list < count; ++list) {
        lists[list].rows[next[list]] = row;
        next[list] += RowKind::flag(kind, flags[list]);
      }
    }
    BT_UNROLL
    for (int list = 0; list < count; ++list) {
      lists[list].counts[event] = next[list] - first;
    }
  }

  /// A quick test that passes few events: a hadron has its parent's code, or ends in another's vertex.
  BT_KERNEL bool mayHaveCopies(int event, int first, int end) const {
    for (int entry = first; entry < first + hadrons.counts[event]; ++entry) {
      const int row = hadrons.rows[entry];
      const int vertex = particles.endVertex[row];
      if (parentCode(row, first, end) == particles.pdgId[row] ||
          (int{vertex >= 0} & int{vertex != row - first}) != 0) {
        return true;
      }
    }
    return false;
  }

  BT_KERNEL void dropCopies(int event, int first, int end) const {
    int next = first;
    for (int entry = first; entry < first + hadrons.counts[event]; ++entry) {
      hadrons.rows[next] = hadrons.rows[entry];
      next += isCopy(hadrons.rows[entry], first, end) ? 0 : 1;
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
  BT_KERNEL int findFlavour(int event, int first, int end) const {
    int initial = 0;
    int earliest = 0;
    int heaviest = 0;
    for (int entry = first; entry < first + quarks.counts[event]; ++entry) {
      const int source = parentCode(quarks.rows[entry], first, end);
      if (source == pdg::zBoson || source == pdg::photon || source == pdg::electron ||
          source == -pdg::electron) {
        const int flavour = pdg::magnitude(particles.pdgId[quarks.rows[entry]]);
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
