#pragma once

#include "Core/Compute/Atomic.h"
#include "Core/Compute/FourVector.h"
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

/// Reads each event's record as Rivet's projections FinalState, ChargedFinalState, UnstableParticles, Beam
/// and InitialQuarks do.
struct ReadRecords {
  static constexpr KernelInfo info{"lep", "ReadRecords", Lanes::one, 1024};
  Span<const int> offsets;
  ParticlesIn particles;
  SpeciesLookup species;
  double sqrtS;
  RowLists<int> stable, charged, hadrons;
  Span<LepEvent> events;
  Span<int> notices;

  BT_KERNEL void operator()(int event) const {
    const int first = offsets[event];
    const int end = offsets[event + 1];
    listStable(event, first, end);
    listHadrons(event, first, end);
    events[event] = {findBeamMomentum(event, first, end),
                     LepEventClass::of(findFlavour(first, end), charged.counts[event] >= 2)};
  }

private:
  // The lists are written without branches: every row goes to the end, and stays if it belongs.
  BT_KERNEL void listStable(int event, int first, int end) const {
    int nextStable = first;
    int nextCharged = first;
    for (int row = first; row < end; ++row) {
      const int isStable = particles.status[row] == ParticleStatus::final ? 1 : 0;
      stable.rows[nextStable] = row;
      charged.rows[nextCharged] = row;
      nextStable += isStable;
      nextCharged += isStable & (abs(particles.charge[row]) > 0 ? 1 : 0);
    }
    stable.counts[event] = nextStable - first;
    charged.counts[event] = nextCharged - first;
  }

  BT_KERNEL void listHadrons(int event, int first, int end) const {
    int next = first;
    int mayHaveCopies = 0;
    for (int row = first; row < end; ++row) {
      const int code = particles.pdgId[row];
      const int status = particles.status[row];
      const int size = pdg::magnitude(code);
      const int counted = int{status == ParticleStatus::final || status == ParticleStatus::decayed} &
                          int{size != 0} & int{species.entries[species.placeOf(size)].code == size};
      hadrons.rows[next] = row;
      next += counted;

      const int vertex = particles.endVertex[row];
      const int repeatsParent =
          int{status == ParticleStatus::decayed} & int{parentCode(row, first, end) == code};
      const int sharesVertex = int{vertex >= 0} & int{vertex != row - first};
      mayHaveCopies |= counted & (repeatsParent | sharesVertex);
    }
    if (mayHaveCopies != 0) {
      const int listed = next;
      next = first;
      for (int entry = first; entry < listed; ++entry) {
        hadrons.rows[next] = hadrons.rows[entry];
        next += isCopy(hadrons.rows[entry], first, end) ? 0 : 1;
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
  BT_KERNEL int findFlavour(int first, int end) const {
    int quarks = 0;
    int earliest = 0;
    int heaviest = 0;
    for (int row = first; row < end; ++row) {
      const int flavour = pdg::magnitude(particles.pdgId[row]);
      if (flavour >= pdg::down && flavour <= pdg::bottom) {
        const int source = pdg::magnitude(parentCode(row, first, end));
        if (source == pdg::zBoson || source == pdg::photon || source == pdg::electron) {
          earliest = ++quarks == 1 ? flavour : earliest;
          heaviest = max(heaviest, flavour);
        }
      }
    }
    const int flavour = quarks == 2 ? earliest : heaviest;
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
