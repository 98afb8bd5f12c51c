#pragma once

// Sequential recombination for any distance d_ij = min(scale_i, scale_j) separation_ij, with lanes across
// events. A Measure has
//   position(momentum)   up to three coordinates, as a ThreeVector
//   scale(momentum)      E^2 for Durham, 1 / pT^2 for anti-kT
//   separation(a, b)     of two positions: the same bits either way round, and NaN if an x is NaN
//   reach                the separation at which a pseudojet goes to the beam instead
//
// The closest pair is always some pseudojet and its geometric nearest neighbour (Cacciari and Salam, Phys.
// Lett. B641 (2006) 57). Each pseudojet keeps a lower bound of that separation, and the slot where it was
// seen. The bound is put right only when it comes up as the smallest of all, so that every step is the same
// for all lanes: one pass, which compares one pseudojet with the rest. There are about 1.5 steps to a merge.

#include "Core/Compute/Records.h"
#include "Core/EventShapes/TileLanes.h"

namespace bt::detail {

/// Room for the pseudojets of the launch's tiles.
struct PseudoJets {
  /// What a pass reads. A vacant slot has NaN for x and for its scale.
  enum Field : int { x, y, z, scale, bound, fields };
  Span<double> columns;          ///< `fields` values for each element of the tiles
  Span<Packed<double>> momenta;  ///< one for each element
};

/// A distance whose last bits name a slot, so that one `min` finds both. Distances that agree to 4e-9 thus
/// count as equal, and the slot decides. The 2^24 slots are far more than quadratic time allows.
template <class Real>
struct SlotTag {
  using Bits = LaneLike<std::uint64_t, Real>;
  static constexpr std::uint64_t mask = (1U << 24) - 1;
  static constexpr double wholeNumbers = 0x1p52;  // from here on, a double's last bits count ones
  Bits bits;

  BT_KERNEL static SlotTag of(Real slot) { return {bitCast<std::uint64_t>(slot + wholeNumbers) & mask}; }
  BT_KERNEL static Real slotIn(Real tagged) {
    return SlotTag{bitCast<std::uint64_t>(tagged) & mask}.on(Real{wholeNumbers}) - wholeNumbers;
  }
  BT_KERNEL Real on(Real distance) const {
    return bitCast<double>((bitCast<std::uint64_t>(distance) & ~mask) | bits);
  }
  BT_KERNEL void advance() { bits += std::uint64_t{1}; }
};

/// What a step of the clustering did in each lane.
template <class Real>
struct ClusteringStep {
  MaskOf<Real> merged, toBeam;
  Real distance;
  Real remaining;             ///< pseudojets after the step
  FourVector<Real> momentum;  ///< of the merged pair, or of the finished jet
};

template <int N, class Measure>
class Clustering {
public:
  using Real = Doubles<N>;

  BT_KERNEL Clustering(const TileLanes<N>& lanes, const Measure& measure, const PseudoJets& scratch)
      : lanes_{lanes}, measure_{measure}, scratch_{scratch} {}

  /// Calls onStep(ClusteringStep) until `fewest` pseudojets remain. A lane without finite distances stops.
  template <class OnStep>
  BT_KERNEL void run(int fewest, OnStep onStep) const {
    Real closest = begin();
    Real remaining = lanes_.counts();
    const Real spareSlot = static_cast<double>(lanes_.longest());
    for (;;) {
      // A step either ends a pseudojet or makes one bound exact, and only the former spoils bounds.
      const auto active = remaining > static_cast<double>(fewest) && closest < infinity<double>;
      if (!any(active)) {
        return;
      }
      const Real slot = select(active, Tag::slotIn(closest), spareSlot);
      const Ints<N> own = elementOf(slot);
      const Real bound = get(Field::bound, own);
      const Real otherSlot = select(active, Tag::slotIn(bound), spareSlot);
      const Ints<N> other = elementOf(otherSlot);

      // Whatever is in the neighbour's slot now, it is the nearest if it attains the bound.
      const Real separation = measure_.separation(position(own), position(other));
      const auto toBeam = active && otherSlot == slot;
      const auto merged = active && !toBeam && Tag::of(otherSlot).on(separation) == bound;
      const FourVector<Real> alone = momentum(slot);
      const FourVector<Real> sum = select(merged, alone + momentum(otherSlot), alone);
      const Real distance = measure_.scale(alone) * select(toBeam, Real{measure_.reach}, separation);
      remaining -= oneIf<Real>(merged || toBeam);
      onStep(ClusteringStep<Real>{merged, toBeam, distance, remaining, sum});

      vacate(elementOf(select(merged, otherSlot, spareSlot)));
      vacate(own);
      setMomentum(slot, sum);
      closest = insert(slot, sum, active && !toBeam);
    }
  }

private:
  using Field = PseudoJets::Field;
  using Tag = SlotTag<Real>;

  // In the calls of `min` below the newcomer stands first, so that a NaN never wins.

  /// Fills the slots, finds every nearest neighbour, and returns the smallest distance, tagged.
  BT_KERNEL Real begin() const {
    for (int particle = 0; particle <= lanes_.longest(); ++particle) {
      const Real slot = static_cast<double>(particle);
      const Tag tag = Tag::of(slot);
      const FourVector<Real> own{lanes_.energy(particle), lanes_.momentum(particle)};
      const auto present = slot < lanes_.counts();
      const ThreeVector<Real> where = positionIf(present, own);

      Real nearest = tag.on(measure_.reach);
      Tag otherTag = Tag::of(0.0);
      for (int other = 0; other < particle; ++other, otherTag.advance()) {
        nearest = min(otherTag.on(compare(other, where, tag)), nearest);
      }
      store(Field::x, particle, where.x);
      store(Field::y, particle, where.y);
      store(Field::z, particle, where.z);
      store(Field::scale, particle, scaleIf(present, own));
      store(Field::bound, particle, nearest);
      setMomentum(slot, own);
    }
    Real closest = infinity<double>;
    Tag tag = Tag::of(0.0);
    for (int particle = 0; particle < lanes_.longest(); ++particle, tag.advance()) {
      closest = min(tag.on(load(Field::scale, particle) * load(Field::bound, particle)), closest);
    }
    return closest;
  }

  /// Puts a pseudojet into its vacant slot, if `present`. Returns the smallest bound of any distance, tagged.
  BT_KERNEL Real insert(Real slot, const FourVector<Real>& own, MaskOf<Real> present) const {
    const Tag tag = Tag::of(slot);
    const ThreeVector<Real> where = positionIf(present, own);
    const Real scale = scaleIf(present, own);

    Real nearest = tag.on(measure_.reach);
    Real closest = infinity<double>;
    Tag otherTag = Tag::of(0.0);
    for (int other = 0; other < lanes_.longest(); ++other, otherTag.advance()) {
      nearest = min(otherTag.on(compare(other, where, tag)), nearest);
      closest = min(otherTag.on(load(Field::scale, other) * load(Field::bound, other)), closest);
    }

    const Ints<N> element = elementOf(slot);
    set(Field::x, element, where.x);
    set(Field::y, element, where.y);
    set(Field::z, element, where.z);
    set(Field::scale, element, scale);
    set(Field::bound, element, nearest);
    return min(tag.on(scale * nearest), closest);
  }

  /// The separation of `other` from the tagged pseudojet, which becomes its neighbour if it is nearer.
  BT_KERNEL Real compare(int other, const ThreeVector<Real>& where, Tag tag) const {
    const ThreeVector<Real> there{load(Field::x, other), load(Field::y, other), load(Field::z, other)};
    const Real separation = measure_.separation(where, there);
    store(Field::bound, other, min(tag.on(separation), load(Field::bound, other)));
    return separation;
  }

  BT_KERNEL ThreeVector<Real> positionIf(MaskOf<Real> present, const FourVector<Real>& own) const {
    const ThreeVector<Real> where = measure_.position(own);
    return {select(present, where.x, Real{notANumber<double>}), where.y, where.z};
  }
  BT_KERNEL Real scaleIf(MaskOf<Real> present, const FourVector<Real>& own) const {
    return select(present, measure_.scale(own), Real{notANumber<double>});
  }
  BT_KERNEL void vacate(Ints<N> element) const {
    set(Field::x, element, notANumber<double>);
    set(Field::scale, element, notANumber<double>);
  }

  BT_KERNEL Real load(int field, int slot) const {
    return lanes_.scratchRow(slot, Field::fields).load(scratch_.columns, field * tileWidth);
  }
  BT_KERNEL void store(int field, int slot, Real value) const {
    lanes_.scratchRow(slot, Field::fields).store(scratch_.columns, value, field * tileWidth);
  }

  BT_KERNEL Ints<N> elementOf(Real slot, int fields = Field::fields) const {
    return convert<int>(slot) * (tileWidth * fields) + lanes_.scratchRow(0, fields).index();
  }
  BT_KERNEL Span<double> column(int field) const {
    return scratch_.columns.slice(field * tileWidth, scratch_.columns.size() - field * tileWidth);
  }
  BT_KERNEL Real get(int field, Ints<N> element) const { return gather(column(field), element); }
  BT_KERNEL void set(int field, Ints<N> element, Real value) const {
    lanes_.row(0).scatter(column(field), element, value);
  }

  BT_KERNEL ThreeVector<Real> position(Ints<N> element) const {
    return {get(Field::x, element), get(Field::y, element), get(Field::z, element)};
  }
  BT_KERNEL FourVector<Real> momentum(Real slot) const {
    const Quad<Real> values = gatherPacked(Span<const Packed<double>>{scratch_.momenta}, elementOf(slot, 1));
    return {values.a, {values.b, values.c, values.d}};
  }
  BT_KERNEL void setMomentum(Real slot, const FourVector<Real>& value) const {
    scatterPacked(scratch_.momenta, elementOf(slot, 1), Quad<Real>{value.e, value.p.x, value.p.y, value.p.z});
  }

  const TileLanes<N>& lanes_;
  Measure measure_;
  PseudoJets scratch_;
};

}  // namespace bt::detail
