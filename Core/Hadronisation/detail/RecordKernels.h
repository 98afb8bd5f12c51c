#pragma once

// Between event records and systems of partons.

#include "Core/Compute/Atomic.h"
#include "Core/Compute/FourVector.h"
#include "Core/Data/PartonRows.h"
#include "Core/Hadronisation/detail/HadronKernels.h"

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
      count += oneIf<int>(isFinalParton(particles, row));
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
  Span<int> vertices;  ///< the row of the first parton, within its event
  Span<Lineage<>> lineages;
  Span<int> hasHadronBeam;

  BT_KERNEL void operator()(int event) const {
    int place = partonOffsets[event];
    hasHadronBeam[event] = 0;
    vertices[event] = 0;
    for (int row = offsets[event]; row < offsets[event + 1]; ++row) {
      if (particles.status[row] == ParticleStatus::beam && pdg::isHadron(particles.pdgId[row])) {
        hasHadronBeam[event] = 1;
      }
      if (isFinalParton(particles, row)) {
        if (place == partonOffsets[event]) {
          vertices[event] = row - offsets[event];
        }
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

/// All partons of an event end in one vertex, where its hadrons start. The lanes hold one event's rows.
struct WriteHadrons {
  static constexpr KernelInfo info{"hadronisation", "WriteHadrons", Lanes::doubles, 1024};
  Span<const int> pdgId;
  Span<const float> charge;
  Span<const int> offsets, vertices, hadronOffsets;
  ParticlesIn from;
  HadronList hadrons;
  ParticlesOut to;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    forEachItem(items, [&](int event) { write<N>(event); });
  }

private:
  template <int N>
  BT_KERNEL void write(int event) const {
    const int begin = offsets[event];
    const int first = hadronOffsets[event];
    const int count = hadronOffsets[event + 1] - first;
    const int row = offsets[event + 1] + first;
    copyEndingPartons<N>(from, begin, to, begin + first, offsets[event + 1] - begin, vertices[event]);
    if (count == 0) {
      return;
    }
    const Origin origin{from, begin, vertices[event]};
    forEachStretch<N>(count, [&]<int M>(Items<M> rows) {
      const Ints<M> species = rows.load(hadrons.species, first);
      const Body<Doubles<M>> body = gatherBody(hadrons.bodies, rows.index() + first);
      rows.store(to.pdgId, gather(pdgId, species), row);
      rows.store(to.charge, gather(charge, species), row);
      rows.store(to.px, body.momentum.x, row);
      rows.store(to.py, body.momentum.y, row);
      rows.store(to.pz, body.momentum.z, row);
      rows.store(to.mass, body.mass, row);
      rows.store(to.colour, 0, row);
      rows.store(to.anticolour, 0, row);
      origin.store(rows, to, row);
    });
  }
};

}  // namespace bt::detail
