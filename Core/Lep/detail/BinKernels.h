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
  static constexpr KernelInfo info{"lep", "BinTracks", Lanes::doubles, 1024, vectorsPerTile};
  static constexpr int commonFills = 4;  ///< the variables from xp on
  /// The last is in the spectrum of its species. Any other track fills the pions' cell below all bins.
  static constexpr int fillsPerTrack = commonFills + 1;

  TileSpans tiles;
  Selection selection;
  Span<const int> kinds;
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
    Ints<N> firstSlots[LepVariable::species - LepVariable::xp];
    const Ints<N> eventClass = lanes.loadByEvent([&](int event) { return events[event].eventClass; });
    BT_UNROLL
    for (int variable = LepVariable::xp; variable < LepVariable::species; ++variable) {
      firstSlots[variable - LepVariable::xp] =
          gather(Span<const int>{axes[variable].firstSlot, LepEventClass::count}, eventClass);
    }
    const Ints<N> firstEntry = lanes.loadByEvent([&](int event) { return selection.starts[event]; });

    for (int track = 0; track < lanes.longest(); ++track) {
      const auto present = lanes.wholeCounts() > track;
      const Ints<N> row = select(present, gather(selection.rows, select(present, firstEntry + track, 0)), 0);
      const Ints<N> species = (gather(kinds, row) & int{RowKind::spectrumMask}) >> RowKind::spectrum;

      // The zeros of a lane without a track would take the lookup's slow path.
      const Real padding = select(lanes.counts() > static_cast<double>(track), Real{0}, Real{1e30});
      const ThreeVector<Real> momentum = lanes.momentum(track);
      const Real along = abs(dot(momentum, thrust));
      const Real values[commonFills] = {
          length(momentum) / beamMomentum, abs(dot(momentum, inPlane)), abs(dot(momentum, outOfPlane)),
          (lanes.energy(track) + along) / (lanes.energy(track) + padding - along)};
      const Items<N> to = lanes.scratchRow(track, fillsPerTrack);
      BT_UNROLL
      for (int fill = 0; fill < commonFills; ++fill) {
        const Real value = values[fill] + padding;
        to.store(fills.slots, firstSlots[fill] + bins.cellOf(axes[LepVariable::xp + fill].bins, value),
                 fill * tileWidth);
      }

      const auto bySpecies = [&](auto ofVariable) {
        return select(
            species == 3, Ints<N>{ofVariable(LepVariable::protonXp)},
            select(species == 2, Ints<N>{ofVariable(LepVariable::kaonXp)}, ofVariable(LepVariable::pionXp)));
      };
      const auto field = [&](int BinAxis::*which) {
        return bySpecies([&](int variable) { return axes[variable].bins.*which; });
      };
      const BinAxes<Ints<N>> axis{field(&BinAxis::firstEdge), field(&BinAxis::firstGuess),
                                  field(&BinAxis::lowestKey), field(&BinAxis::highestKey)};
      const Ints<N> cell = bins.cellOf(axis, values[0] + padding);
      to.store(fills.slots, bySpecies([&](int variable) {
                              return firstSlots[variable - LepVariable::xp];
                            }) + select(species > 0, cell, 0),
               commonFills * tileWidth);
    }
    const Ints<N> starts = lanes.scratchRow(0, fillsPerTrack).index();
    const Ints<N> counts = items.load(tiles.count) * fillsPerTrack;
    lanes.storeByEvent(fills.starts, [&](int lane) { return laneAt(starts, lane); });
    lanes.storeByEvent(fills.counts, [&](int lane) { return laneAt(counts, lane); });
  }
};

/// The shapes, the multiplicity, the yields of hadrons, and the spectra of those that are no tracks.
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

    // The rows of the untracked hadrons wait behind the yields, in the places of their own slots.
    const int count = hadrons.counts[event];
    const int yields = start + fillsPerEvent;
    const int firstSpecies = axes[LepVariable::species].firstSlot[facts.eventClass];
    int end = yields + count;
    for (int hadron = 0; hadron < count; ++hadron) {
      const int row = hadrons.rows[first + hadron];
      const int kind = kinds[row];
      fills.slots[yields + hadron] = firstSpecies + RowKind::cellOf(kind);
      fills.slots[end] = row;
      end += RowKind::flag(kind, RowKind::untracked);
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
