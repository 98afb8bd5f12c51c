#pragma once

#include "Core/Compute/Items.h"
#include "Core/PhaseSpace/detail/Grids.h"
#include "Core/PhaseSpace/detail/Objects.h"

namespace bt::detail {

/// From the unit hypercube to momenta, and through the cuts. All tables have one column for each point.
struct MapPoints {
  static constexpr KernelInfo info{"phase_space", "MapPoints", Lanes::doubles, 1024};

  Shape shape;
  SlotTable slots;
  DensitySpans density;
  int points, groups;
  Span<const double> hypercube;
  Span<int> choices;
  Span<double> coordinates;
  Span<double> mapped;  ///< the momenta, then MappedRows
  Span<int> keys;       ///< the group, or `groups` for a point that is cut

  template <int N>
  struct Point {
    Items<N> items;
    Ints<N> group, channel;
    Doubles<N> jacobian;  ///< the part that all channels share
    Object<Doubles<N>> objects[Shape::mostObjects];
  };

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    Point<N> point{items, 0, 0, 1.0, {}};
    choose(point);
    placeObjects(point);
    weighObjects(point);
    auto passes = shape.state.hadronBeams ? boostAtRandom(point) : boostToRest(point);
    passes = passes && objectsPass(shape, point.objects);
    if (shape.state.hasBoson) {
      const Real cosine = fma(drawDecay(point, Shape::decayCosine), Real{2}, Real{-1});
      const ThreeVector<Real> axis = direction(cosine, drawDecay(point, Shape::decayAzimuth));
      const FourVector<Real> leptons[] = {point.objects[0].daughter(axis), point.objects[0].daughter(-axis)};
      passes = passes && leptonsPass(shape, point.objects, leptons);
      storeLeg(items, 2, leptons[0]);
      storeLeg(items, 3, leptons[1]);
    }
    for (int i = 0; i < shape.objects; ++i) {
      const Object<Real>& object = point.objects[i];
      if (i >= shape.firstTop()) {
        storeLeg(items, shape.legOf(i), object.momentum());
      }
      store(items, MappedRows::of(shape, i, MappedRows::pt), object.pt);
      store(items, MappedRows::of(shape, i, MappedRows::rapidity), object.rapidity);
      store(items, MappedRows::of(shape, i, MappedRows::azimuth), object.azimuth);
    }
    store(items, MappedRows::of(shape, MappedRows::jacobian), point.jacobian);
    passes = passes && point.jacobian > 0.0 && isFinite(point.jacobian);
    items.store(keys, select(maskFor<Ints<N>>(passes), point.group, Ints<N>{groups}));
  }

private:
  template <int N>
  BT_KERNEL void store(Items<N> items, int row, Doubles<N> value) const {
    items.store(mapped, value, row * points);
  }

  template <int N>
  BT_KERNEL void storeLeg(Items<N> items, int leg, const FourVector<Doubles<N>>& momentum) const {
    store(items, 4 * leg, momentum.e);
    store(items, 4 * leg + 1, momentum.p.x);
    store(items, 4 * leg + 2, momentum.p.y);
    store(items, 4 * leg + 3, momentum.p.z);
  }

  template <int N>
  BT_KERNEL Doubles<N> uniform(const Point<N>& point, int dimension) const {
    return clamp(point.items.load(hypercube, dimension * points), 0.0, 1.0);
  }

  template <int N>
  BT_KERNEL void choose(Point<N>& point) const {
    point.group = density.groups.draw<N>(0, uniform(point, Shape::groupChoice));
    point.channel = density.channels.draw<N>(point.group, uniform(point, Shape::channelChoice));
    const Ints<N> term = density.terms.draw<N>(point.group, uniform(point, Shape::termChoice));
    point.jacobian = 1.0 / (density.groups.probability<N>(0, point.group) *
                            density.terms.probability<N>(point.group, term));
    point.items.store(choices, point.group, Shape::groupChoice * points);
    point.items.store(choices, point.channel, Shape::channelChoice * points);
    point.items.store(choices, term, Shape::termChoice * points);
  }

  template <int N>
  BT_KERNEL Doubles<N> drawCoordinate(const Point<N>& point, Ints<N> grid, int coordinate) const {
    const Doubles<N> value = density.grids.draw<N>(grid, uniform(point, Shape::choices + coordinate));
    point.items.store(coordinates, value, coordinate * points);
    return value;
  }

  template <int N>
  BT_KERNEL Doubles<N> draw(const Point<N>& point, int variable) const {
    const int coordinate = variable - shape.firstVariable();
    const Ints<N> grid = point.group * shape.grids() + point.channel * shape.channelVariables() + coordinate;
    return drawCoordinate(point, grid, coordinate);
  }

  template <int N>
  BT_KERNEL Doubles<N> drawDecay(Point<N>& point, int variable) const {
    const int coordinate = shape.channelVariables() + variable;
    const Ints<N> grid = point.group * shape.grids() + shape.grid(0, coordinate);
    const Doubles<N> value = drawCoordinate(point, grid, coordinate);
    point.jacobian = point.jacobian / density.grids.density<N>(grid, value);
    return value;
  }

  /// Gives each object its pT and azimuth, and its rapidity relative to the anchor.
  template <int N>
  BT_KERNEL void placeObjects(Point<N>& point) const {
    using Real = Doubles<N>;
    constexpr double turn = 2 * pi<double>;
    if (shape.objects == 1) {
      point.objects[0].cosine = 1.0;
      return;
    }
    Real px{0}, py{0};
    const auto slotOf = [&](int slot) { return gatherPacked(slots, point.channel * shape.objects + slot); };
    const auto assign = [&](Real index, Real pt, Real rapidity, Real azimuth, const SinCos<Real>& angle) {
      px = fma(-pt, angle.cos, px);
      py = fma(-pt, angle.sin, py);
      for (int i = 0; i < shape.objects; ++i) {
        Object<Real>& object = point.objects[i];
        const auto here = index == 1.0 * i;
        object.pt = select(here, pt, object.pt);
        object.rapidity = select(here, rapidity, object.rapidity);
        object.azimuth = select(here, azimuth, object.azimuth);
        object.cosine = select(here, angle.cos, object.cosine);
        object.sine = select(here, angle.sin, object.sine);
      }
    };

    const Quad<Real> anchor = slotOf(0);
    const Real anchorPt = shape.state.hadronBeams
                              ? shape.anchorMap(anchor.b, anchor.c).at(draw(point, Shape::anchorPt))
                              : Real{shape.nominalPt()};
    const Real anchorAzimuth = turn * uniform(point, shape.dimension() - 1);
    assign(anchor.a, anchorPt, 0.0, anchorAzimuth, sinCos(anchorAzimuth));
    const Real recoilRapidity = shape.rapidity.at(draw(point, Shape::recoilRapidity));

    for (int slot = 1; slot < shape.objects - 1; ++slot) {
      const Quad<Real> emission = slotOf(slot);
      const int first = Shape::variableOf(slot);
      const Real pt =
          shape.emissionMap(anchorPt, emission.b, emission.c).at(draw(point, first + Shape::emissionPt));
      const Real distance = draw(point, first + Shape::emissionRapidity);
      Real rapidity = fma(recoilRapidity, Real{0.5}, shape.rapidity.at(distance));
      Real azimuth = turn * draw(point, first + Shape::emissionAzimuth);
      if (slot == 1 && shape.channels > shape.plainChannels) {
        const LogMap<double> pair = shape.pairMap();
        const Real radius = fma(Real{pair.start}, exp(distance * pair.range), Real{-pair.offset});
        const SinCos<Real> bearing = sinCos(azimuth);
        const auto isCollinear = maskFor<Real>(point.channel >= shape.plainChannels);
        rapidity = select(isCollinear, radius * bearing.cos, rapidity);
        azimuth = select(isCollinear, radius * bearing.sin, azimuth);
      }
      azimuth += anchorAzimuth;
      assign(emission.a, pt, rapidity, azimuth, sinCos(azimuth));
    }

    const Real pt = sqrt(fma(px, px, py * py));
    assign(slotOf(shape.objects - 1).a, pt, recoilRapidity, atan2(py, px), {.sin = py / pt, .cos = px / pt});
  }

  template <int N>
  BT_KERNEL void weighObjects(Point<N>& point) const {
    for (int i = 0; i < shape.objects; ++i) {
      point.objects[i].mass2 = i < shape.firstJet() ? square(shape.state.topMass) : 0.0;
      point.objects[i].growth = exp(point.objects[i].rapidity);
    }
    if (shape.state.hasBoson) {
      const auto image = shape.resonance.at(drawDecay(point, Shape::decayMass));
      point.objects[0].mass2 = image.mass2;
      point.jacobian *= image.jacobian;
    }
  }

  template <int N>
  BT_KERNEL LightCone<Doubles<N>> total(const Point<N>& point) const {
    LightCone<Doubles<N>> sum;
    for (int i = 0; i < shape.objects; ++i) {
      sum.add(point.objects[i].transverseMass(), point.objects[i].growth);
    }
    return sum;
  }

  /// Boosts the objects so that the first beam gives that share of its momentum.
  template <int N>
  BT_KERNEL void boostTo(Point<N>& point, const LightCone<Doubles<N>>& sum, Doubles<N> fraction) const {
    using Real = Doubles<N>;
    const double sqrtS = shape.state.sqrtS;
    const Real growth = fraction * sqrtS / sum.plus;
    const Real rapidity = log(growth);
    for (int i = 0; i < shape.objects; ++i) {
      point.objects[i].growth *= growth;
      point.objects[i].rapidity += rapidity;
    }
    const Real forward = fraction * (sqrtS / 2);
    const Real backward = 0.5 * sum.minus / growth;
    storeLeg(point.items, 0, {forward, {0.0, 0.0, forward}});
    storeLeg(point.items, 1, {backward, {0.0, 0.0, -backward}});
    store(point.items, MappedRows::of(shape, MappedRows::firstFraction), fraction);
    store(point.items, MappedRows::of(shape, MappedRows::secondFraction),
          min(backward * (2 / sqrtS), Real{1}));
  }

  /// The rapidity of the whole event comes last, from the range that its mass allows.
  template <int N>
  BT_KERNEL MaskOf<Doubles<N>> boostAtRandom(Point<N>& point) const {
    using Real = Doubles<N>;
    const LightCone<Real> sum = total(point);
    const Real range = log(square(shape.state.sqrtS) / (sum.plus * sum.minus));
    const Real coordinate = draw(point, Shape::boost);
    store(point.items, MappedRows::of(shape, MappedRows::boostCoordinate), coordinate);
    boostTo(point, sum, exp((coordinate - 1.0) * range));
    point.jacobian *= range;
    return range > 0.0;
  }

  template <int N>
  BT_KERNEL MaskOf<Doubles<N>> boostToRest(Point<N>& point) const {
    const double s = square(shape.state.sqrtS);
    const Doubles<N> slope = scaleToEnergy(point.objects, shape.objects, shape.state.tops > 0, s);
    store(point.items, MappedRows::of(shape, MappedRows::boostCoordinate), Doubles<N>{0.5});
    boostTo(point, total(point), Doubles<N>{1});
    point.jacobian *= s / slope;
    return slope > 0.0;
  }
};

}  // namespace bt::detail
