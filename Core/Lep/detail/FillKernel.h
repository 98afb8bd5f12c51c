#pragma once

#include "Core/EventShapes/EventShapes.h"
#include "Core/Lep/detail/RecordKernel.h"

namespace bt::detail {

/// Lists the counters that each event fills.
struct ListFills {
  static constexpr KernelInfo info{"lep", "ListFills", Lanes::one, 1024};
  static constexpr int fillsPerEvent = 11, mostFillsPerRow = 6;

  Span<const int> offsets;
  ParticlesIn particles;
  RowLists<const int> charged, hadrons;
  Span<const LepEvent> events;
  Span<const EventShapes> shapes;
  Span<const JetResolutions> resolutions;
  Span<const EventAxes> chargedAxes;
  Span<const LepAxis> axes;
  BinLookup bins;
  SpeciesLookup species;
  Span<int> starts, counts;
  Span<std::uint16_t> slots;

  BT_KERNEL void operator()(int event) const {
    const int first = offsets[event];
    const int start = fillsPerEvent * event + mostFillsPerRow * first;
    const int eventClass = events[event].eventClass;
    const double perBeamMomentum = 1 / events[event].beamMomentum;
    int next = start;
    const auto fillCell = [&](int variable, int cell) {
      slots[next++] = static_cast<std::uint16_t>(axes[variable].firstSlot[eventClass] + cell);
    };
    const auto fill = [&](int variable, double value) {
      fillCell(variable, bins.cellOf(axes[variable].bins, value));
    };

    const EventShapes& shape = shapes[event];
    fill(LepVariable::thrust, shape.thrust);
    fill(LepVariable::thrustMajor, shape.thrustMajor);
    fill(LepVariable::thrustMinor, shape.thrustMinor);
    fill(LepVariable::heavyJetMass, shape.heavyJetMass);
    fill(LepVariable::totalBroadening, shape.totalBroadening);
    fill(LepVariable::wideBroadening, shape.wideBroadening);
    fill(LepVariable::cParameter, shape.cParameter);
    fill(LepVariable::y23, resolutions[event].y23);
    fill(LepVariable::y34, resolutions[event].y34);
    fill(LepVariable::y45, resolutions[event].y45);
    fill(LepVariable::multiplicity, charged.counts[event]);

    const EventAxes& frame = chargedAxes[event];
    for (int entry = first; entry < first + charged.counts[event]; ++entry) {
      const int row = charged.rows[entry];
      const FourVector<double> track = onShell(momentumOf(particles, row), particles.mass[row]);
      const auto along = [&](const EventAxes::Axis& axis) {
        return abs(dot(track.p, ThreeVector<double>{axis.x, axis.y, axis.z}));
      };
      fill(LepVariable::xp, length(track.p) * perBeamMomentum);
      fill(LepVariable::ptIn, along(frame.sphericityMajor));
      fill(LepVariable::ptOut, along(frame.sphericityMinor));
      fill(LepVariable::lightConeRatio, (track.e + along(frame.thrust)) / (track.e - along(frame.thrust)));
    }

    for (int entry = first; entry < first + hadrons.counts[event]; ++entry) {
      const int row = hadrons.rows[entry];
      const CountedSpecies& kind = species.entries[species.placeOf(pdg::magnitude(particles.pdgId[row]))];
      fillCell(LepVariable::species, kind.cell);
      // Taking the fill back is cheaper than a branch that goes either way.
      fill(kind.spectrum, length(momentumOf(particles, row)) * perBeamMomentum);
      next -= kind.spectrum == 0 ? 1 : 0;
    }
    starts[event] = start;
    counts[event] = next - start;
  }
};

}  // namespace bt::detail
