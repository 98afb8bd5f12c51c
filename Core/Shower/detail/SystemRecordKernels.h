#pragma once

// From Particles to the systems of SystemRecords.h, and back.

#include "Core/Qcd/BeamDipoles.h"
#include "Core/Shower/detail/HardRecord.h"
#include "Core/Shower/detail/RecordKernels.h"
#include "Core/Shower/detail/SystemRecords.h"

namespace bt::detail {

/// What has become of one row of the input.
struct RowLink {
  FourVector<double> momentum;  ///< as read; that of a resonance is the sum of its products'
  int system;                   ///< the one in which it is made
  int decay;                    ///< the system of its decay, or -1
  int place;                    ///< of its parton or recoiler in the store, or -1 if nothing moves it there
};

struct SystemEvents {
  Span<const int> offsets;
  ParticlesIn particles;
  Span<const int> firstSystems;  ///< offsets; each event's first is its production
  Span<RowLink> links;
  ShowerStore store;
  SystemStore systems;
};

struct LoadSystems {
  static constexpr KernelInfo info{"shower", "LoadSystems", Lanes::one, 512};
  static constexpr int proton = 2212;
  /// Of the hard process's energy. Files of five digits pass.
  static constexpr double largestImbalance = 1e-3;

  SystemEvents at;
  Span<const double> scales;  ///< may be empty
  double startFactor;
  Span<const std::uint64_t> numbers;
  CouplingView coupling;
  int pairFlavours, mostEmissions;
  Span<int> goesOn;
  Span<std::uint64_t> fault;

  BT_KERNEL void operator()(int event) const {
    const int production = at.firstSystems[event];
    if (production == at.firstSystems[event + 1]) {
      return;
    }
    const HardRecord record{at.particles, at.offsets, event};
    if (!linkRows(record, production)) {
      report(fault[0], ShowerFault::circle);
      return;
    }
    const FourVector<double> total = sumMomenta(record);
    for (int system = production; system < at.firstSystems[event + 1]; ++system) {
      if (system == production && !loadIncoming(record, system, total)) {
        return;
      }
      const int open = loadOutgoing(record, system);
      if (const SystemLedger& ledger = at.systems.ledgers[system]; ledger.hasBeams()) {
        const LorentzMap<double> ontoBeams{total, ledger.incoming(0) + ledger.incoming(1)};
        at.systems.transform(at.store, system, at.store.ledgers[system].partons, ontoBeams);
      }
      const int dipoles = joinToRecoiler(record, system, at.store.joinPartons(system));
      const Lineage<> lineage = eventLineage(numbers[event]).child(system - production);
      at.systems.streams[system] = lineage.item;
      at.store.events[system] = {0,
                                 0,
                                 dipoles,
                                 0,
                                 lineage.eventLow,
                                 lineage.eventHigh,
                                 static_cast<float>(min(open, pairFlavours)),
                                 mostEmissions};
      at.store.findLargestInvariant(system);
      setStartLevel(system, system == production && !scales.empty() ? startFactor * scales[event] : 0);
      at.systems.refreshLeg(at.store, system, 0);
      at.systems.refreshLeg(at.store, system, 1);
      goesOn[system] = oneIf<int>(dipoles > 0 && mostEmissions > 0);
    }
  }

private:
  /// Opens the systems, and finds that of each row. Fails if a row descends from itself.
  BT_KERNEL bool linkRows(const HardRecord& record, int production) const {
    int lastTag = 0;
    for (int row = record.begin; row < record.end; ++row) {
      lastTag = max(lastTag, max(record.tag(row, 0), record.tag(row, 1)));
    }
    int next = production;
    const auto open = [&](int mother) {
      at.store.ledgers[next] = {0, lastTag, -1};
      at.systems.ledgers[next] = {
          mother, lastTag + 1, 0,  {},
          {},     {},          {}, {{0.5, {0, 0, 0.5}}, {0, {1, 0, 0}}, {0, {0, 1, 0}}, {0.5, {0, 0, -0.5}}}};
      return next++;
    };
    open(-1);
    for (int row = record.begin; row < record.end; ++row) {
      at.links[row] = {{}, production, record.isResonance(row) ? open(row) : -1, -1};
    }
    for (int row = record.begin; row < record.end; ++row) {
      int steps = 0;
      for (int above = record.parentOf(row); above >= 0; above = record.parentOf(above)) {
        if (at.links[above].decay >= 0 && at.links[row].system == production) {
          at.links[row].system = at.links[above].decay;
        }
        if (++steps > record.end - record.begin) {
          return false;
        }
      }
    }
    return true;
  }

  /// Returns the sum of all final momenta.
  BT_KERNEL FourVector<double> sumMomenta(const HardRecord& record) const {
    FourVector<double> total{};
    for (int row = record.begin; row < record.end; ++row) {
      if (at.links[row].decay >= 0) {
        continue;
      }
      const ParticlesIn& from = at.particles;
      const FourVector<double> momentum =
          onShell<double>({from.px[row], from.py[row], from.pz[row]}, from.mass[row]);
      at.links[row].momentum = momentum;
      if (record.isFinal(row)) {
        total = total + momentum;
        for (int above = motherOf(row); above >= 0; above = motherOf(above)) {
          at.links[above].momentum = at.links[above].momentum + momentum;
        }
      }
    }
    return total;
  }

  BT_KERNEL int motherOf(int row) const { return at.systems.ledgers[at.links[row].system].mother; }

  BT_KERNEL bool isMember(const HardRecord& record, int row, int system) const {
    return at.links[row].system == system && (record.isFinal(row) || at.links[row].decay >= 0);
  }

  BT_KERNEL int add(int system, const ShowerParton& parton) const {
    const int place = at.store.ledgers[system].partons++ * at.store.stride + system;
    at.store.partons[place] = parton;
    return place;
  }

  BT_KERNEL bool fail(ShowerFault cause, int number = 0) const {
    report(fault[0], cause, number);
    return false;
  }

  /// Their momenta follow from the final ones. That makes them massless, and undoes a file's rounding.
  BT_KERNEL bool loadIncoming(const HardRecord& record, int system, const FourVector<double>& total) const {
    int rows[2] = {-1, -1};
    int count = 0;
    bool coloured = false;
    for (int row = record.begin; row < record.end; ++row) {
      if (const int beam = record.beamOf(row); beam >= 0) {
        rows[beam] = row;
        ++count;
        coloured = coloured || record.isColoured(row);
      }
    }
    if (!coloured) {
      return true;
    }
    if (count != 2 || rows[0] < 0 || rows[1] < 0) {
      return fail(ShowerFault::notTwoIncoming, count);
    }
    const FourVector<double> missing = at.links[rows[0]].momentum + at.links[rows[1]].momentum - total;
    const double mass2 = dot(total, total);
    const double transverse2 = square(total.p.x) + square(total.p.y);
    if (!(square(missing.e) + dot(missing.p, missing.p) + transverse2 < square(largestImbalance * total.e)) ||
        !(mass2 > 0)) {
      return fail(ShowerFault::momentum);
    }

    SystemLedger& ledger = at.systems.ledgers[system];
    for (int beam = 0; beam < 2; ++beam) {
      const int code = at.particles.pdgId[record.beams[beam]];
      const double along = beam == 0 ? total.p.z : -total.p.z;
      ledger.beamMomentum[beam] = abs(at.particles.pz[record.beams[beam]]);
      ledger.fraction[beam] =
          0.5 * (total.e + along) * sqrt(mass2 / (mass2 + transverse2)) / ledger.beamMomentum[beam];
      ledger.beamSign[beam] = record.isColoured(rows[beam]) ? code / proton : 0;
      if (record.isColoured(rows[beam]) && pdg::magnitude(code) != proton) {
        return fail(ShowerFault::unknownBeam, code);
      }
      if (!(ledger.fraction[beam] < (record.isColoured(rows[beam]) ? 1 : 1 + largestImbalance))) {
        return fail(ShowerFault::beyondBeam, at.particles.pdgId[rows[beam]]);
      }
    }
    for (int beam = 0; beam < 2; ++beam) {
      const int row = rows[beam];
      const int code = at.particles.pdgId[row];
      ShowerParton parton{ledger.incoming(beam),
                          0,
                          0,
                          0,
                          static_cast<std::int16_t>(Role::incoming + beam),
                          {record.tag(row, 1), record.tag(row, 0)},
                          {-1, -1}};
      parton.setFlavour(code == pdg::gluon ? code : -code);
      at.links[row].place = add(system, parton);
    }
    return true;
  }

  /// Returns how many flavours its gluons can afford.
  BT_KERNEL int loadOutgoing(const HardRecord& record, int system) const {
    FourVector<double> total{};
    double restMasses = 0;
    for (int row = record.begin; row < record.end; ++row) {
      if (isMember(record, row, system) && record.isColoured(row)) {
        RowLink& link = at.links[row];
        ShowerParton parton = outgoingParton(at.particles.get(row), link.momentum);
        parton.mass = link.decay >= 0 ? sqrt(max(dot(link.momentum, link.momentum), 0.0)) : parton.mass;
        link.place = add(system, parton);
        total = total + parton.momentum;
        restMasses += parton.mass;
      }
    }
    const SystemLedger& ledger = at.systems.ledgers[system];
    return ledger.hasBeams() ? pdg::bottom
           : ledger.mother < 0
               ? openFlavours(total, restMasses)
               : openFlavours(at.links[ledger.mother].momentum, restMasses + recoilerMass(record, system));
  }

  /// Sums the system's members without colour.
  BT_KERNEL double recoilerMass(const HardRecord& record, int system) const {
    FourVector<double> sum{};
    for (int row = record.begin; row < record.end; ++row) {
      if (isMember(record, row, system) && !record.isColoured(row)) {
        sum = sum + at.links[row].momentum;
      }
    }
    at.systems.ledgers[system].recoiler = sum;
    return sqrt(max(dot(sum, sum), 0.0));
  }

  /// The lines that are still open must come from the resonance. Each ends on the products without colour,
  /// if there are any, so that the resonance keeps its momentum. Returns the new number of dipoles.
  BT_KERNEL int joinToRecoiler(const HardRecord& record, int system, int dipoles) const {
    const SystemLedger& ledger = at.systems.ledgers[system];
    const int end = at.store.ledgers[system].partons * at.store.stride;
    int recoiler = -1;
    for (int side = 0; side < 2; ++side) {
      int inherited = ledger.mother < 0 ? 0 : record.tag(ledger.mother, side);
      for (int place = system; place < end; place += at.store.stride) {
        const ShowerParton& parton = at.store.partons[place];
        if (parton.tag[side] == 0 || parton.dipole[side] >= 0) {
          continue;
        }
        if (parton.tag[side] != inherited) {
          fail(ShowerFault::lineLeavesDecay, parton.tag[side]);
          continue;
        }
        inherited = 0;
        if (ledger.recoiler.e > 0) {
          recoiler = recoiler < 0 ? addRecoiler(record, system) : recoiler;
          const int dipole = dipoles++ * at.store.stride + system;
          at.store.join(dipole, side, place, recoiler);
          at.store.refresh(dipole);
        }
      }
      if (inherited != 0) {
        fail(ShowerFault::lineLeavesDecay, inherited);
      }
    }
    return dipoles;
  }

  BT_KERNEL int addRecoiler(const HardRecord& record, int system) const {
    const FourVector<double>& sum = at.systems.ledgers[system].recoiler;
    const int place =
        add(system, {sum, sqrt(max(dot(sum, sum), 0.0)), 0, 0, Role::recoiler, {0, 0}, {-1, -1}});
    for (int row = record.begin; row < record.end; ++row) {
      if (isMember(record, row, system) && !record.isColoured(row)) {
        at.links[row].place = place;
      }
    }
    return place;
  }

  /// An incoming parton can emit above its dipole's invariant, as it takes energy from the beam.
  BT_KERNEL void setStartLevel(int system, double scale) const {
    const SystemLedger& ledger = at.systems.ledgers[system];
    ShowerEvent& state = at.store.events[system];
    const double limit2 =
        ledger.hasBeams() ? 4 * ledger.beamMomentum[0] * ledger.beamMomentum[1] : state.largestInvariant;
    state.level = coupling.levelAt(log(static_cast<float>(scale > 0 ? min(square(scale), limit2) : limit2)));
  }
};

/// Adds each event's emissions to its rows, and multiplies the factors of its systems' variations.
struct SumSystems {
  static constexpr KernelInfo info{"shower", "SumSystems", Lanes::one};
  SystemEvents at;
  int mostEmissions, variations;
  Span<const float> systemFactors;
  Span<int> rows, emissions;
  Span<float> factors;

  BT_KERNEL void operator()(int event) const {
    int newTags = 0;
    for (int system = at.firstSystems[event]; system < at.firstSystems[event + 1]; ++system) {
      const int count = mostEmissions - at.store.events[system].emissionsLeft;
      rows[event] += count;
      emissions[event] += count;
      SystemLedger& ledger = at.systems.ledgers[system];
      ledger.tagShift = newTags;
      newTags += at.store.ledgers[system].lastTag + 1 - ledger.firstTag;
      for (int i = 0; i < variations; ++i) {
        factors[event * variations + i] *= systemFactors[system * variations + i];
      }
    }
  }
};

/// The input's rows as they are now, then the emitted partons.
struct WriteSystems {
  static constexpr KernelInfo info{"shower", "WriteSystems", Lanes::one, 512};
  SystemEvents at;
  int mostEmissions;
  Span<const int> offsets;
  ParticlesOut particles;

  BT_KERNEL void operator()(int event) const {
    const int production = at.firstSystems[event];
    if (production == at.firstSystems[event + 1]) {
      return;
    }
    const HardRecord record{at.particles, at.offsets, event};
    int next = offsets[event];
    const auto write = [&](ParticleRow particle, int system, const FourVector<double>& momentum) {
      const ThreeVector<double> p = inProductionFrame(momentum, system).p;
      particle.px = p.x;
      particle.py = p.y;
      particle.pz = p.z;
      particles.set(next++, particle);
    };

    for (int row = record.begin; row < record.end; ++row) {
      const RowLink& link = at.links[row];
      ParticleRow particle = at.particles.get(row);
      if (link.place >= 0 && at.store.partons[link.place].role >= Role::incoming) {
        particles.set(next++, incomingRow(particle, link));
      } else if (record.isBeam(row) || record.beamOf(row) >= 0) {
        particles.set(next++, particle);
      } else {
        if (link.place >= 0 && record.isColoured(row)) {
          takeQuantumNumbers(particle, link.system, at.store.partons[link.place]);
        } else if (link.decay >= 0) {
          particle.mass = sqrt(max(dot(link.momentum, link.momentum), 0.0));
        }
        write(particle, link.system, movedWith(link, link.momentum, true));
      }
    }

    for (int system = production; system < at.firstSystems[event + 1]; ++system) {
      const int partons = at.store.ledgers[system].partons;
      const int emissions = mostEmissions - at.store.events[system].emissionsLeft;
      ParticleRow particle = emissions > 0 ? firstProductOf(record, system) : ParticleRow{};
      for (int slot = partons - emissions; slot < partons; ++slot) {
        const ShowerParton& parton = at.store.partons[slot * at.store.stride + system];
        takeQuantumNumbers(particle, system, parton);
        write(particle, system, parton.momentum);
      }
    }
  }

private:
  /// A momentum that belongs to the row, or is the row's own, after the shower of the row's system.
  BT_KERNEL FourVector<double> movedWith(const RowLink& link, const FourVector<double>& p, bool isOwn) const {
    const SystemLedger& ledger = at.systems.ledgers[link.system];
    if (link.place < 0) {
      return ledger.afterRecoils(p);
    }
    const ShowerParton& mover = at.store.partons[link.place];
    const FourVector<double>& before = mover.role == Role::recoiler ? ledger.recoiler : link.momentum;
    // A parton, or a recoiler of one particle, may have no mass, and so no LorentzMap.
    return isOwn && before.e == p.e
               ? mover.momentum
               : LorentzMap<double>{ledger.afterRecoils(before), mover.momentum}(ledger.afterRecoils(p));
  }

  BT_KERNEL FourVector<double> inProductionFrame(FourVector<double> p, int system) const {
    for (int row = at.systems.ledgers[system].mother; row >= 0;
         row = at.systems.ledgers[at.links[row].system].mother) {
      p = movedWith(at.links[row], p, false);
    }
    return p;
  }

  /// A line from a resonance has the tag that the resonance ended with.
  BT_KERNEL int finalTag(int tag, int side, int system) const {
    for (;;) {
      const SystemLedger& ledger = at.systems.ledgers[system];
      if (tag >= ledger.firstTag) {
        return tag + ledger.tagShift;
      }
      const int mother = ledger.mother;
      if (tag == 0 || mother < 0 ||
          tag != (side == 0 ? at.particles.colour : at.particles.anticolour)[mother]) {
        return tag;
      }
      tag = at.store.partons[at.links[mother].place].tag[side];
      system = at.links[mother].system;
    }
  }

  BT_KERNEL void takeQuantumNumbers(ParticleRow& particle, int system, const ShowerParton& parton) const {
    particle.pdgId = parton.pdgId;
    particle.charge = parton.charge();
    particle.mass = parton.mass;
    particle.colour = finalTag(parton.tag[0], 0, system);
    particle.anticolour = finalTag(parton.tag[1], 1, system);
  }

  BT_KERNEL ParticleRow incomingRow(ParticleRow particle, const RowLink& link) const {
    const ShowerParton& parton = at.store.partons[link.place];
    particle.pdgId = parton.pdgId == pdg::gluon ? pdg::gluon : -parton.pdgId;
    particle.charge = static_cast<float>(-parton.threeCharge) / 3;
    particle.colour = parton.tag[1];
    particle.anticolour = parton.tag[0];
    particle.px = particle.py = particle.mass = 0;
    particle.pz = parton.momentum.p.z;
    return particle;
  }

  /// A final particle that starts where the system's first member does.
  BT_KERNEL ParticleRow firstProductOf(const HardRecord& record, int system) const {
    int row = record.begin;
    while (row + 1 < record.end &&
           (at.links[row].system != system || (!record.isFinal(row) && at.links[row].decay < 0))) {
      ++row;
    }
    ParticleRow particle = at.particles.get(row);
    particle.status = ParticleStatus::final;
    particle.endVertex = -1;
    return particle;
  }
};

}  // namespace bt::detail
