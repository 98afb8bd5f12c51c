#pragma once

// Between event records and systems of partons.

#include "Core/Compute/Atomic.h"
#include "Core/Compute/FourVector.h"
#include "Core/Data/ParticleSpans.h"
#include "Core/Hadronisation/Hadroniser.h"
#include "Core/Hadronisation/detail/Tables.h"

namespace bt::detail {

BT_KERNEL bool isFinalParton(const ParticlesIn& particles, int row) {
  return particles.status[row] == ParticleStatus::final &&
         ((particles.colour[row] | particles.anticolour[row]) != 0 || pdg::isParton(particles.pdgId[row]));
}

struct CountPartons {
  static constexpr KernelInfo info{"hadronisation", "CountPartons", Lanes::one, 4096};
  Span<const int> offsets;
  ParticlesIn particles;
  Span<int> counts;

  BT_KERNEL void operator()(int event) const {
    int count = 0;
    for (int row = offsets[event]; row < offsets[event + 1]; ++row) {
      count += isFinalParton(particles, row) ? 1 : 0;
    }
    counts[event] = count;
  }
};

struct ListPartons {
  static constexpr KernelInfo info{"hadronisation", "ListPartons", Lanes::one, 4096};
  Span<const int> offsets;
  ParticlesIn particles;
  Span<const std::uint64_t> numbers;
  Span<const int> partonOffsets;
  Span<Parton> partons;
  Span<int> partonRows;
  Span<Lineage<>> lineages;
  Span<int> hasHadronBeam;

  BT_KERNEL void operator()(int event) const {
    int place = partonOffsets[event];
    hasHadronBeam[event] = 0;
    for (int row = offsets[event]; row < offsets[event + 1]; ++row) {
      if (particles.status[row] == ParticleStatus::beam && pdg::isHadron(particles.pdgId[row])) {
        hasHadronBeam[event] = 1;
      }
      if (isFinalParton(particles, row)) {
        partonRows[place] = row - offsets[event];
        partons[place++] = {particles.px[row],        particles.py[row],    particles.pz[row],
                            particles.mass[row],      particles.pdgId[row], particles.colour[row],
                            particles.anticolour[row]};
      }
    }
    lineages[event] = eventLineage(numbers[event]);
  }
};

/// Leaves a single cluster, if all but two ends cancel in flavour. The
/// antitriplet end takes the momentum of all that goes.
BT_KERNEL void collapseToOneCluster(Span<Parton> partons) {
  int triplet = -1;
  int antitriplet = -1;
  int net[gluonFlavour + 1] = {};
  FourVector<double> rest{};
  for (int i = 0; i < partons.size(); ++i) {
    const Parton& parton = partons[i];
    rest = rest + onShell(ThreeVector<double>{parton.px, parton.py, parton.pz}, parton.mass);
    if (parton.pdgId != pdg::gluon) {
      int& kept = parton.colour != 0 ? triplet : antitriplet;
      kept = kept < 0 || pdg::magnitude(parton.pdgId) > pdg::magnitude(partons[kept].pdgId) ? i : kept;
      net[max(flavourOf(parton.pdgId), 0)] += parton.pdgId > 0 ? 1 : -1;
    }
  }
  if (triplet < 0 || antitriplet < 0) {
    return;
  }
  const Parton first = partons[triplet];
  const int last = partons[antitriplet].pdgId;
  net[max(flavourOf(first.pdgId), 0)] -= first.pdgId > 0 ? 1 : -1;
  net[max(flavourOf(last), 0)] -= last > 0 ? 1 : -1;
  for (const int count : net) {
    if (count != 0) {
      return;
    }
  }
  rest = rest - onShell(ThreeVector<double>{first.px, first.py, first.pz}, first.mass);
  for (int i = 0; i < partons.size(); ++i) {
    partons[i] = {};
  }
  partons[triplet] = first;
  partons[antitriplet] = {rest.p.x, rest.p.y, rest.p.z,    sqrt(max(dot(rest, rest), 0.0)),
                          last,     0,        first.colour};
}

/// Gives each event whose partons made no hadrons other random numbers, and sizes the new records.
struct ReviewEvents {
  static constexpr KernelInfo info{"hadronisation", "ReviewEvents", Lanes::one};
  Span<const int> offsets, partonOffsets, hadronOffsets;
  bool collapse;  ///< those events too, as a last resort
  Span<Parton> partons;
  Span<Lineage<>> lineages;
  Span<int> newOffsets;
  Span<int> failures;

  BT_KERNEL void operator()(int event) const {
    newOffsets[event] = offsets[event] + hadronOffsets[event];
    if (event == lineages.size() || hadronOffsets[event] < hadronOffsets[event + 1]) {
      return;
    }
    const Span<Parton> own =
        partons.slice(partonOffsets[event], partonOffsets[event + 1] - partonOffsets[event]);
    if (!own.empty()) {
      lineages[event] = lineages[event].child(~0U - 1U);
      fetchAdd(failures[0], 1);
      if (collapse) {
        collapseToOneCluster(own);
      }
    }
  }
};

/// All partons of an event end in one vertex, where its hadrons start.
struct WriteHadrons {
  static constexpr KernelInfo info{"hadronisation", "WriteHadrons", Lanes::one, 1024};
  Span<const int> pdgId;
  Span<const float> charge;
  Span<const int> offsets, partonOffsets, partonRows, hadronOffsets;
  ParticlesIn from;
  Span<const Hadron> hadrons;
  ParticlesOut to;

  BT_KERNEL void operator()(int event) const {
    const int shift = hadronOffsets[event];
    for (int row = offsets[event]; row < offsets[event + 1]; ++row) {
      to.set(row + shift, from.get(row));
    }
    if (partonOffsets[event] == partonOffsets[event + 1]) {
      return;
    }
    const int vertex = partonRows[partonOffsets[event]];
    for (int parton = partonOffsets[event]; parton < partonOffsets[event + 1]; ++parton) {
      const int row = offsets[event] + shift + partonRows[parton];
      to.status[row] = ParticleStatus::intermediate;
      to.endVertex[row] = vertex;
    }
    const ParticleRow origin = from.get(offsets[event] + vertex);
    for (int i = hadronOffsets[event]; i < hadronOffsets[event + 1]; ++i) {
      const Hadron& hadron = hadrons[i];
      to.set(offsets[event + 1] + i, {.pdgId = pdgId[hadron.species],
                                      .charge = charge[hadron.species],
                                      .px = hadron.px,
                                      .py = hadron.py,
                                      .pz = hadron.pz,
                                      .mass = hadron.mass,
                                      .x = origin.x,
                                      .y = origin.y,
                                      .z = origin.z,
                                      .time = origin.time,
                                      .parent = vertex});
    }
  }
};

}  // namespace bt::detail
