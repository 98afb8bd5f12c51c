#pragma once

// The kernels that list the counters which each event fills.

#include "Core/EventShapes/EventShapes.h"
#include "Core/EventShapes/TileLanes.h"
#include "Core/Lep/detail/RecordKernels.h"

namespace bt::detail {

struct FillLists {
  Span<int> starts, counts, slots;
};

/// The spectra of the charged particles. The slots keep the layout of the tiles.
struct BinTracks {
  static constexpr KernelInfo info{"lep", "BinTracks", Lanes::doubles, 1024};
  static constexpr int fillsPerTrack = 4;  ///< the variables from xp on

  TileSpans tiles;
  Span<const LepEvent> events;
  Span<const EventAxes> frames;
  Span<const LepAxis> axes;
  BinLookup bins;
  FillLists fills;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const TileLanes<N> lanes{tiles, items};
    const auto axisOf = [&](EventAxes::Axis EventAxes::*which) {
      return ThreeVector<Real>{lanes.loadByEvent([&](int event) { return (frames[event].*which).x; }),
                               lanes.loadByEvent([&](int event) { return (frames[event].*which).y; }),
                               lanes.loadByEvent([&](int event) { return (frames[event].*which).z; })};
    };
    const ThreeVector<Real> thrust = axisOf(&EventAxes::thrust);
    const ThreeVector<Real> inPlane = axisOf(&EventAxes::sphericityMajor);
    const ThreeVector<Real> outOfPlane = axisOf(&EventAxes::sphericityMinor);
    const Real beamMomentum = lanes.loadByEvent([&](int event) { return events[event].beamMomentum; });
    Ints<N> firstSlots[fillsPerTrack];
    BT_UNROLL
    for (int fill = 0; fill < fillsPerTrack; ++fill) {
      firstSlots[fill] = lanes.loadByEvent(
          [&](int event) { return axes[LepVariable::xp + fill].firstSlot[events[event].eventClass]; });
    }

    for (int track = 0; track < lanes.longest(); ++track) {
      const ThreeVector<Real> momentum = lanes.momentum(track);
      const Real along = abs(dot(momentum, thrust));
      const Real values[fillsPerTrack] = {length(momentum) / beamMomentum, abs(dot(momentum, inPlane)),
                                          abs(dot(momentum, outOfPlane)),
                                          (lanes.energy(track) + along) / (lanes.energy(track) - along)};
      BT_UNROLL
      for (int fill = 0; fill < fillsPerTrack; ++fill) {
        const Ints<N> cell = bins.cellOf(axes[LepVariable::xp + fill].bins, values[fill]);
        lanes.scratchRow(track, fillsPerTrack).store(fills.slots, firstSlots[fill] + cell, fill * tileWidth);
      }
    }
    const Ints<N> starts = lanes.scratchRow(0, fillsPerTrack).index();
    const Ints<N> counts = items.load(tiles.count) * fillsPerTrack;
    lanes.storeByEvent(fills.starts, [&](int lane) { return laneAt(starts, lane); });
    lanes.storeByEvent(fills.counts, [&](int lane) { return laneAt(counts, lane); });
  }
};

/// The shapes, the multiplicity, and the yields and spectra of hadrons.
struct BinEvents {
  static constexpr KernelInfo info{"lep", "BinEvents", Lanes::one, 1024};
  static constexpr int fillsPerEvent = 11;  ///< the variables up to the multiplicity
  static constexpr int mostFillsPerRow = 2;

  Span<const int> offsets;
  ParticlesIn particles;
  Span<const int> kinds, chargedCounts;
  RowLists<const int> hadrons;
  Span<const LepEvent> events;
  Span<const EventShapes> shapes;
  Span<const JetResolutions> resolutions;
  Span<const LepAxis> axes;
  BinLookup bins;
  FillLists fills;

  BT_KERNEL void operator()(int event) const {
    const int first = offsets[event];
    const int start = fillsPerEvent * event + mostFillsPerRow * first;
    const LepEvent facts = events[event];
    const auto slotOf = [&](int variable, double value) {
      return axes[variable].firstSlot[facts.eventClass] + bins.cellOf(axes[variable].bins, value);
    };

    const EventShapes& shape = shapes[event];
    const JetResolutions& jets = resolutions[event];
    const double values[fillsPerEvent] = {shape.thrust,
                                          shape.thrustMajor,
                                          shape.thrustMinor,
                                          shape.heavyJetMass,
                                          shape.totalBroadening,
                                          shape.wideBroadening,
                                          shape.cParameter,
                                          jets.y23,
                                          jets.y34,
                                          jets.y45,
                                          static_cast<double>(chargedCounts[event])};
    for (int variable = 0; variable < fillsPerEvent; ++variable) {
      fills.slots[start + variable] = slotOf(variable, values[variable]);
    }

    // The rows of the identified hadrons wait behind the yields, in the places of their own slots.
    const int count = hadrons.counts[event];
    const int yields = start + fillsPerEvent;
    const int firstSpecies = axes[LepVariable::species].firstSlot[facts.eventClass];
    int end = yields + count;
    for (int hadron = 0; hadron < count; ++hadron) {
      const int row = hadrons.rows[first + hadron];
      const int kind = kinds[row];
      fills.slots[yields + hadron] = firstSpecies + RowKind::cellOf(kind);
      fills.slots[end] = row;
      end += RowKind::flag(kind, RowKind::identified);
    }
    for (int fill = yields + count; fill < end; ++fill) {
      const int row = fills.slots[fill];
      fills.slots[fill] =
          slotOf(RowKind::variableOf(kinds[row]), length(momentumOf(particles, row)) / facts.beamMomentum);
    }
    fills.starts[event] = start;
    fills.counts[event] = end - start;
  }
};

}  // namespace bt::detail
