#pragma once

// Sequential recombination for any distance d_ij = min(scale_i, scale_j) separation_ij, with lanes across
// events. A Measure has
//   position(momentum)   up to three coordinates, as a ThreeVector
//   scale(momentum)      E^2 for Durham, 1 / pT^2 for anti-kT
//   separation(a, b)     of two positions
//   reach                the separation at which a pseudojet goes to the beam instead
//
// The closest pair is always some pseudojet and its geometric nearest neighbour (Cacciari and Salam, Phys.
// Lett. B641 (2006) 57). Each pseudojet keeps the smallest separation that it has seen, and the name of that
// neighbour. If the neighbour is gone, this is still a lower bound. It is put right only when it comes up as
// the smallest of all, so that every step is the same for all lanes: one pass, which compares one pseudojet
// with the rest. There are about 1.5 steps to a merge. The pseudojets stay packed in the first slots, so the
// passes get shorter.

#include "Core/Compute/RecordRuns.h"
#include "Core/EventShapes/TileLanes.h"
#include "Core/EventShapes/detail/Tagged.h"

namespace bt::detail {

/// Room for the pseudojets of the launch's tiles.
struct PseudoJets {
  /// What a pass reads of each slot. The name has the bits of a tag, all ones in a vacant slot.
  enum Field : int { x, y, z, scale, bound, name, fields };
  /// A pass works out separations so many rows ahead, so that the rest of its work need not wait for them.
  static constexpr int lookAhead = rowBlock;
  /// Of an event, for their names to fit a tag. Quadratic time makes such an event take hours.
  static constexpr int mostParticles = 1000000;

  Span<double> columns;
  // By name.
  Span<Packed<double>> momenta;
  Span<int> slots;  ///< where it is in `columns`, or -1 - its partner's name once it has ended

  /// The sizes of those arrays, for tiles of that many elements.
  static std::int64_t columnsFor(std::int64_t elements) {
    return fields * (elements + lookAhead * tileWidth);
  }
  static std::int64_t namesFor(std::int64_t elements) { return 2 * elements; }
};

/// What a step of the clustering did in each lane.
template <int N>
struct ClusteringStep {
  MaskOf<Ints<N>> merged, toBeam;
  Doubles<N> distance;  ///< good to 1e-8, and tagged with the name of a pseudojet that has ended
  Ints<N> remaining;    ///< pseudojets after the step
};

template <int N, class Measure>
class Clustering {
public:
  BT_KERNEL Clustering(const TileLanes<N>& lanes, const Measure& measure, const PseudoJets& scratch)
      : lanes_{lanes},
        measure_{measure},
        columns_{from(scratch.columns, lanes.scratchRow(0, Field::fields).first())},
        momenta_{scratch.momenta},
        slots_{scratch.slots},
        nameShift_{lanes.scratchRow(0, 2).first() + lanes.depth() * tileWidth - firstName} {}

  /// Calls onStep(ClusteringStep) until `fewest` pseudojets remain. A lane without finite distances stops.
  template <class OnStep>
  BT_KERNEL void run(int fewest, OnStep onStep) {
    for (int part = 0; part < N; part += width) {
      begin(part);
    }
    const Int lane = Items<N>{0, N}.index();
    // Lanes with nothing to do use the row behind the last particle, and write to a name that is never given.
    const Int spareSlot = lane + lanes_.longest() * slotStride;
    const Int noName = firstName - lanes_.depth() * tileWidth;
    Int count = lanes_.wholeCounts();
    Int nextName = firstName - tileWidth;
    for (;;) {
      // A step either ends a pseudojet or makes one bound exact, and only the former spoils bounds.
      const Doubles<N> closest = loadLanes<N>(closest_, 0);
      const auto goesOn = maskFor<Doubles<N>>(count > fewest) && closest < infinity<double>;
      if (!any(goesOn)) {
        return;
      }
      const Picked picked = pick(select(goesOn, closest, Doubles<N>{tagAsDouble(spareName())}),
                                 nextName + lane + static_cast<int>(nameShift_));
      const auto active = maskFor<Int>(goesOn);
      const auto ends = active && picked.partnerSlot >= 0;
      const auto toBeam = ends && picked.partner == picked.name;
      const auto merged = ends && !toBeam;
      const auto goesBack = active && !toBeam;
      const Int name = select(merged, nextName, select(goesBack, picked.name, noName));
      const Int home =
          select(merged, min(picked.slot, picked.partnerSlot), select(goesBack, picked.slot, spareSlot));
      nextName -= select(merged, Int{tileWidth}, 0);
      count -= oneIf<Int>(ends);

      const Changes changes{ByLane{select(ends, lane + count * int{slotStride}, spareSlot)},
                            ByLane{select(ends, max(picked.slot, picked.partnerSlot), spareSlot)},
                            ByLane{select(ends, picked.name, noName)},
                            ByLane{select(ends, picked.partner, noName)},
                            ByLane{name},
                            ByLane{home}};
      apply(changes);
      onStep(ClusteringStep<N>{merged, toBeam, closest, count});
      putBack(changes.home, select(goesBack, name, 0), select(active, count, 0));
    }
  }

  /// Of any pseudojet that there has been.
  BT_KERNEL FourVector<double> momentum(int lane, int name) const {
    const Packed<double>& values = momentumOf(lane, name);
    return {values.a, {values.b, values.c, values.d}};
  }

  /// Of a pseudojet that has ended: itself if it went to the beam.
  BT_KERNEL int partnerOf(int lane, int name) const { return -1 - slotOf(lane, name); }

  /// The distance of an earlier step, to full precision.
  BT_KERNEL double exactDistance(int lane, double tagged) const {
    const int name = Tagged::tagOf(tagged);
    const int partner = partnerOf(lane, name);
    const FourVector<double> one = momentum(lane, name);
    const FourVector<double> other = momentum(lane, partner);
    return min(measure_.scale(one), measure_.scale(other)) *
           (partner == name ? measure_.reach
                            : measure_.separation(measure_.position(one), measure_.position(other)));
  }

private:
  using Field = PseudoJets::Field;
  using Index = std::ptrdiff_t;
  /// A pass takes one vector of lanes, which leaves it enough registers.
  static constexpr int width = N < simdWidth<double> ? N : simdWidth<double>;
  using Real = Doubles<width>;
  using Int = Ints<N>;
  using ByLane = LaneValues<N>;
  using Bits = Tagged::Bits<Real>;
  /// Particles count up from this name, and merged pseudojets down, so that a tie goes to the newest. That
  /// spares collinear particles a step each after every merge. Names are tileWidth apart, so that a name and
  /// a lane add up to an index.
  static constexpr int firstName = 1 << 23;
  static_assert((PseudoJets::mostParticles + rowBlock) * tileWidth < firstName &&
                2 * firstName - 1 == Tagged::mask);
  static constexpr int slotStride = Field::fields * tileWidth;
  static constexpr std::uint64_t vacant = ~std::uint64_t{0};

  // In the calls of `min` below the newcomer stands first, so that a NaN never wins.

  /// Fills the slots of one vector of lanes, and finds every nearest neighbour and the smallest distance.
  BT_KERNEL void begin(int part) {
    const TileLanes<width> some = lanes_.template part<width>(part);
    const int longest = some.longest();
    const int depth = lanes_.depth();
    for (int particle = 0; particle < depth; ++particle) {
      const FourVector<Real> own{some.energy(particle), some.momentum(particle)};
      const int name = firstName + particle * tileWidth;
      const auto index = static_cast<int>(named(0, name));
      const Items<width> ofPart{part, width};
      storePacked(ofPart, momenta_, {own.e, own.p.x, own.p.y, own.p.z}, index);
      ofPart.store(slots_, ofPart.index() + particle * slotStride, index);
      const ThreeVector<Real> where = measure_.position(own);
      store(part, particle, Field::x, where.x);
      store(part, particle, Field::y, where.y);
      store(part, particle, Field::z, where.z);
      store(part, particle, Field::scale, measure_.scale(own));
      store(part, particle, Field::bound, Real{bitCast<double>(vacant)});
      store(part, particle, Field::name,
            select(some.counts() > static_cast<double>(particle), Real{tagAsDouble(name)},
                   Real{bitCast<double>(vacant)}));
    }
    for (int particle = 0; particle < longest; particle += 2) {
      compareTwoWithEarlier(part, particle);
    }
    Real closest = infinity<double>;
    for (int particle = 0; particle < longest; ++particle) {
      closest = min(Tagged::with(nameIn(part, particle),
                                 load(part, particle, Field::scale) * load(part, particle, Field::bound)),
                    closest);
    }
    keep(closest_, part, closest);
  }

  /// Two at a time share their loads.
  BT_KERNEL void compareTwoWithEarlier(int part, int slot) const {
    const ThreeVector<Real> where[2] = {positionIn(part, slot), positionIn(part, slot + 1)};
    const Bits tag[2] = {nameIn(part, slot), nameIn(part, slot + 1)};
    const Real between = measure_.separation(where[1], where[0]);
    Real nearest[2] = {min(Tagged::with(tag[1], between), Tagged::with(tag[0], Real{measure_.reach})),
                       min(Tagged::with(tag[0], between), Tagged::with(tag[1], Real{measure_.reach}))};
    Real separation[2] = {measure_.separation(where[0], positionIn(part, 0)),
                          measure_.separation(where[1], positionIn(part, 0))};
    const auto compareWith = [&](int other) {
      const ThreeVector<Real> next = positionIn(part, other + 1);
      Real bound = load(part, other, Field::bound);
      BT_UNROLL
      for (int i = 0; i < 2; ++i) {
        bound = min(Tagged::with(tag[i], separation[i]), bound);
        nearest[i] = min(Tagged::with(nameIn(part, other), separation[i]), nearest[i]);
        separation[i] = measure_.separation(where[i], next);
      }
      store(part, other, Field::bound, bound);
    };
    for (int other = 0; other < slot; other += 2) {
      compareWith(other);
      compareWith(other + 1);
    }
    store(part, slot, Field::bound, nearest[0]);
    store(part, slot + 1, Field::bound, nearest[1]);
  }

  struct Picked {
    Int name, slot;
    Int partner, partnerSlot;  ///< the slot is negative if the partner has ended
  };

  /// Follows the smallest distance to its pseudojet and that one's partner, and prepares their sum, or the
  /// pseudojet alone if the partner has ended. The next pass waits for this, and plain loads chain far faster
  /// than gathers.
  BT_KERNEL Picked pick(Doubles<N> closest, Int sum) {
    double tagged[N];
    Items<N>{0, N}.store(Span<double>{tagged, N}, closest);
    const ByLane sums{sum};
    const int spare = spareName();
    int found[3][N];
    BT_UNROLL
    for (int lane = 0; lane < N; ++lane) {
      const int name = Tagged::tagOf(tagged[lane]);
      const int slot = slotOf(lane, name);
      const int partner = min(Tagged::tagOf(at(slot, Field::bound)), spare);
      const int partnerSlot = slotOf(lane, partner);
      const Packed<double>& a = momentumOf(lane, name);
      const Packed<double>& b = momentumOf(lane, partner + ((spare - partner) & (partnerSlot >> 31)));
      momenta_[sums[lane]] = {a.a + b.a, a.b + b.b, a.c + b.c, a.d + b.d};
      found[0][lane] = slot;
      found[1][lane] = partner;
      found[2][lane] = partnerSlot;
    }
    BT_UNROLL
    for (int part = 0; part < N; part += width) {
      const Quad<Real> k = loadPacked(Items<width>{part, width}, Span<const Packed<double>>{momenta_},
                                      [&](int lane) { return sums[lane]; });
      const FourVector<Real> own{k.a, {k.b, k.c, k.d}};
      const ThreeVector<Real> where = measure_.position(own);
      keep(own_[Field::x], part, where.x);
      keep(own_[Field::y], part, where.y);
      keep(own_[Field::z], part, where.z);
      keep(own_[Field::scale], part, measure_.scale(own));
    }
    const auto lanesOf = [&](int which) { return Items<N>{0, N}.load(Span<const int>{found[which], N}); };
    return {Tagged::tagOf(closest), lanesOf(0), lanesOf(1), lanesOf(2)};
  }

  /// What a step does to the slots and names.
  struct Changes {
    ByLane last, freed;  ///< the last slot moves up
    ByLane ended, partner;
    ByLane name, home;  ///< of the pseudojet that goes back; its slot is vacant until then
  };

  BT_KERNEL void apply(const Changes& changes) const {
    const int spare = spareName();
    BT_UNROLL
    for (int lane = 0; lane < N; ++lane) {
      const int freed = changes.freed[lane];
      const int ended = changes.ended[lane];
      const int partner = changes.partner[lane];
      const int name = changes.name[lane];
      const int home = changes.home[lane];
      double* source = &columns_[changes.last[lane]];
      double* target = &columns_[freed];
      const int moved = min(Tagged::tagOf(source[Field::name * tileWidth]), spare);
      BT_UNROLL
      for (Index field = 0; field < Field::fields; ++field) {
        target[field * tileWidth] = source[field * tileWidth];
      }
      source[Field::name * tileWidth] = bitCast<double>(vacant);
      at(home, Field::name) = bitCast<double>(vacant);
      slotOf(lane, moved) = freed;
      slotOf(lane, partner) = -1 - ended;
      slotOf(lane, ended) = -1 - partner;
      slotOf(lane, name) = home;
    }
  }

  /// Puts each lane's pseudojet into its slot, unless its name is 0, and finds the smallest bound of any
  /// distance.
  BT_KERNEL void putBack(const ByLane& homes, Int name, Int count) {
    const ByLane counts{count};
    const Doubles<N> tags = select(maskFor<Doubles<N>>(name == 0), Doubles<N>{bitCast<double>(vacant)},
                                   Tagged::alone(convert<double>(name)));
    Items<N>{0, N}.store(Span<double>{own_[Field::name], N}, tags);

    BT_UNROLL
    for (int part = 0; part < N; part += width) {
      int longest = 0;
      for (int lane = part; lane < part + width; ++lane) {
        longest = max(longest, counts[lane]);
      }
      const auto own = [&](int field) { return loadLanes<width>(own_[field], part); };
      const Bits tag = bitCast<std::uint64_t>(own(Field::name));
      const Found found = compare(part, longest, {own(Field::x), own(Field::y), own(Field::z)}, tag);
      keep(own_[Field::bound], part, found.nearest);
      keep(closest_, part, min(Tagged::with(tag, own(Field::scale) * found.nearest), found.closest));
    }
    BT_UNROLL
    for (int lane = 0; lane < N; ++lane) {
      double* target = &columns_[homes[lane]];
      BT_UNROLL
      for (Index field = 0; field < Field::fields; ++field) {
        target[field * tileWidth] = own_[field][lane];
      }
    }
  }

  struct Found {
    Real nearest;  ///< the tagged pseudojet's smallest separation
    Real closest;  ///< the smallest bound of the others' distances
  };

  /// Compares a pseudojet with those in the first slots, and becomes the neighbour of any that it is nearer
  /// to.
  BT_KERNEL Found compare(int part, int slots, const ThreeVector<Real>& where, Bits tag) const {
    constexpr int block = width > 1 ? rowBlock : 1;
    Real separations[block];
    BT_UNROLL
    for (int i = 0; i < block; ++i) {
      separations[i] = measure_.separation(where, positionIn(part, i));
    }
    Found found{Tagged::with(tag, Real{measure_.reach}), infinity<double>};
    for (int first = 0; first < slots; first += block) {
      BT_UNROLL
      for (int i = 0; i < block; ++i) {
        const int slot = first + i;
        const Bits name = nameIn(part, slot);
        const Real bound = min(Tagged::with(tag, separations[i]), load(part, slot, Field::bound));
        found.nearest = min(Tagged::with(name, separations[i]), found.nearest);
        found.closest = min(Tagged::with(name, load(part, slot, Field::scale) * bound), found.closest);
        store(part, slot, Field::bound, bound);
        separations[i] = measure_.separation(where, positionIn(part, slot + block));
      }
    }
    return found;
  }

  BT_KERNEL int spareName() const { return firstName + lanes_.longest() * tileWidth; }
  BT_KERNEL static Span<double> from(Span<double> all, int first) {
    return all.slice(first, all.size() - first);
  }
  BT_KERNEL static double tagAsDouble(Index name) {
    return bitCast<double>(static_cast<std::uint64_t>(name));
  }

  /// Of one lane's slot, as `slots_` gives it.
  BT_KERNEL double& at(Index slot, Index field) const { return columns_.data()[slot + field * tileWidth]; }
  BT_KERNEL Real load(int part, int slot, int field) const {
    return Items<width>{0, width}.load(Span<double>{&at(part + Index{slot} * slotStride, field), width});
  }
  BT_KERNEL void store(int part, int slot, int field, Real value) const {
    Items<width>{0, width}.store(Span<double>{&at(part + Index{slot} * slotStride, field), width}, value);
  }
  BT_KERNEL ThreeVector<Real> positionIn(int part, int slot) const {
    return {load(part, slot, Field::x), load(part, slot, Field::y), load(part, slot, Field::z)};
  }
  BT_KERNEL Bits nameIn(int part, int slot) const {
    return bitCast<std::uint64_t>(load(part, slot, Field::name));
  }

  BT_KERNEL Index named(Index lane, Index name) const { return nameShift_ + lane + name; }
  BT_KERNEL int& slotOf(Index lane, Index name) const { return slots_.data()[named(lane, name)]; }
  BT_KERNEL Packed<double>& momentumOf(Index lane, Index name) const {
    return momenta_.data()[named(lane, name)];
  }

  BT_KERNEL static void keep(double (&byLane)[N], int part, Real value) {
    Items<width>{part, width}.store(Span<double>{byLane, N}, value);
  }
  template <int Width>
  BT_KERNEL static Doubles<Width> loadLanes(const double (&byLane)[N], int part) {
    return Items<Width>{part, Width}.load(Span<const double>{byLane, N});
  }

  const TileLanes<N>& lanes_;
  Measure measure_;
  Span<double> columns_;  ///< from the first lane's first slot on
  Span<Packed<double>> momenta_;
  Span<int> slots_;
  Index nameShift_;  ///< no int, which every store to `slots_` might change
  double closest_[N];
  double own_[Field::fields][N];  ///< of the pseudojets that are out of their slots
};

}  // namespace bt::detail
