#pragma once

#include "Core/Compute/Items.h"
#include "Core/PhaseSpace/detail/Cuts.h"

namespace bt::detail {

/// From the results of DrawCoordinates to momenta, and through the cuts.
struct MapPoints {
  static constexpr KernelInfo info{"phase_space", "MapPoints", Lanes::floats, 1024, 2};

  Shape shape;
  SlotTable slots;
  int points, groups;
  Span<const float> turns;  ///< the azimuth of the whole event, if it has one
  Span<const int> choices;
  Span<const float> coordinates, shared;
  PointRecords records;
  Span<int> keys;  ///< the group, or `groups` for a point that is cut

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const RecordLanes<N> own{shape, records, items.index()};
    Real jacobian = convert<double>(1.0F / items.load(shared));
    Real bosonMass2{0};
    if (shape.state.hasBoson) {
      const auto image = shape.resonance.at(decayCoordinate(items, Shape::decayMass));
      bosonMass2 = image.mass2;
      jacobian *= image.jacobian;
    }

    Floats<N> boostCoordinate{0.5F};
    if (shape.state.hadronBeams) {
      boostCoordinate = coordinate(items, Shape::boost);
    }
    ConeSum<Real> total = placeObjects(items, own, bosonMass2, boostCoordinate);
    Real fraction{1};
    if (shape.state.hadronBeams) {
      // The rapidity of the whole event comes last, from the range that its mass allows.
      const Real range = log(square(shape.state.sqrtS) / (total.plus * total.minus));
      fraction = exp((convert<double>(boostCoordinate) - 1.0) * range);
      jacobian *= range;
    } else {
      const ScaledObjects<Real> scaled = scaleToEnergy(shape, own);
      total = scaled.total;
      jacobian *= scaled.jacobian;
    }
    const Real growth = fraction * shape.state.sqrtS / total.plus;
    own.setPartonSystem({growth, fraction, 0.5 * total.minus / growth, jacobian});

    CutCheck<N> cuts{shape, own, growth};
    cuts.require(jacobian > 0.0 && isFinite(jacobian));
    cuts.addPartons();
    if (shape.state.hasBoson) {
      decayBoson(items, own, bosonMass2, cuts);
    }
    items.store(keys,
                select(cuts.passes(), items.load(choices, Shape::groupChoice * points), Ints<N>{groups}));
  }

private:
  static constexpr float turn = 2 * pi<float>;

  template <int N>
  BT_KERNEL Floats<N> coordinate(Items<N> items, int variable) const {
    return items.load(coordinates, (variable - shape.firstVariable()) * points);
  }

  template <int N>
  BT_KERNEL Doubles<N> decayCoordinate(Items<N> items, int variable) const {
    return convert<double>(items.load(coordinates, (shape.channelVariables() + variable) * points));
  }

  /// Fills the channel's slots in turn.
  template <int N>
  BT_KERNEL ConeSum<Doubles<N>> placeObjects(Items<N> items, const RecordLanes<N>& own, Doubles<N> bosonMass2,
                                             Floats<N> boostCoordinate) const {
    using Real = Doubles<N>;
    using Float = Floats<N>;
    const Ints<N> channel = items.load(choices, Shape::channelChoice * points);
    const int recoiler = shape.objects - 1;
    ConeSum<Real> total;
    Real restX{0}, restY{0};
    ObjectPosition<Float> anchor{0.0F, 0.0F, 0.0F, boostCoordinate};
    Float recoilRapidity{0};
    if (recoiler > 0) {
      recoilRapidity = shape.rapidity.at(coordinate(items, Shape::recoilRapidity));
    }
    for (int place = 0; place <= recoiler; ++place) {
      const Quad<Float> slot = gatherQuad(slots, channel * shape.objects + place, 0);
      ObjectPosition<Float> at = anchor;
      Real px = restX, py = restY;
      if (place == recoiler) {
        const Float x = convert<float>(px), y = convert<float>(py);
        at = {sqrt(fma(x, x, y * y)), recoilRapidity, atan2(y, x), boostCoordinate};
      } else {
        if (place == 0) {
          anchor.pt = shape.state.hadronBeams
                          ? RootMap<Float>{slot.b, slot.c, slot.d}.at(coordinate(items, Shape::anchorPt))
                          : Float{shape.nominalPt()};
          anchor.azimuth = turn * clamp(items.load(turns), 0.0F, 1.0F);
          at = anchor;
        } else {
          at = emissionAt(items, channel, place, slot, anchor, recoilRapidity);
        }
        const SinCos<Float> angle = sinCos(at.azimuth);
        px = convert<double>(at.pt * angle.cos);
        py = convert<double>(at.pt * angle.sin);
        restX -= px;
        restY -= py;
      }
      const Real object = convert<double>(slot.a);
      const Real mass2 =
          select(object < 1.0 * shape.firstTop(), bosonMass2,
                 select(object < 1.0 * shape.firstJet(), Real{square(shape.state.topMass)}, Real{0}));
      const Real transverse = sqrt(fma(px, px, fma(py, py, mass2)));
      ConeMomentum<Real> momentum{px, py, transverse, transverse};
      if (place > 0) {
        const Real growth = convert<double>(exp(at.rapidity));
        momentum.plus = transverse * growth;
        momentum.minus = transverse / growth;
      }
      total.add(momentum);
      own.setPosition(convert<int>(slot.a), at);
      own.setLeg(convert<int>(slot.a) + shape.legOf(0), momentum);
    }
    return total;
  }

  template <int N>
  BT_KERNEL ObjectPosition<Floats<N>> emissionAt(Items<N> items, Ints<N> channel, int place,
                                                 const Quad<Floats<N>>& slot,
                                                 const ObjectPosition<Floats<N>>& anchor,
                                                 Floats<N> recoilRapidity) const {
    using Float = Floats<N>;
    const int first = Shape::variableOf(place);
    const Float pt =
        shape.emissionMap(anchor.pt, slot.b, slot.c).at(coordinate(items, first + Shape::emissionPt));
    const Float distance = coordinate(items, first + Shape::emissionRapidity);
    Float rapidity = fma(recoilRapidity, Float{0.5F}, shape.rapidity.at(distance));
    Float azimuth = turn * coordinate(items, first + Shape::emissionAzimuth);
    if (place == 1 && shape.channels > shape.plainChannels) {
      const Float radius = shape.pairMap<Float>().at(distance);
      const SinCos<Float> bearing = sinCos(azimuth);
      const auto isCollinear = channel >= shape.plainChannels;
      rapidity = select(isCollinear, radius * bearing.cos, rapidity);
      azimuth = select(isCollinear, radius * bearing.sin, azimuth);
    }
    return {max(pt, Float{0}), rapidity, azimuth + anchor.azimuth, anchor.boostCoordinate};
  }

  template <int N>
  BT_KERNEL void decayBoson(Items<N> items, const RecordLanes<N>& own, Doubles<N> mass2,
                            CutCheck<N>& cuts) const {
    using Real = Doubles<N>;
    const CollinsSoperFrame<Real> frame{own.leg(shape.legOf(0)), mass2};
    ThreeVector<Real> axis = direction(fma(decayCoordinate(items, Shape::decayCosine), Real{2}, Real{-1}),
                                       decayCoordinate(items, Shape::decayAzimuth));
    Real missingX{0}, missingY{0};
    for (int i = 0; i < 2; ++i, axis = -axis) {
      const ConeMomentum<Real> lepton = frame.daughter(axis);
      own.setLeg(2 + i, lepton);
      if (i == 0 ? shape.state.charged[0] : shape.state.charged[1]) {
        cuts.addChargedLepton(lepton);
      } else {
        missingX += lepton.px;
        missingY += lepton.py;
      }
    }
    cuts.require(mass2 > 0.0);
    if (!shape.state.charged[0] || !shape.state.charged[1]) {
      cuts.require(fma(missingX, missingX, missingY * missingY) >= square(shape.cuts.missingPt));
    }
  }
};

}  // namespace bt::detail
