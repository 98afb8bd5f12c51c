#pragma once

#include "Core/Compute/Items.h"
#include "Core/PhaseSpace/detail/Grids.h"
#include "Core/PhaseSpace/detail/Objects.h"

namespace bt::detail {

/// Collects the points that passed the cuts, and weighs each by the density of all channels together.
struct WeighPoints {
  static constexpr KernelInfo info{"phase_space", "WeighPoints", Lanes::doubles, 1024};

  Shape shape;
  SlotTable slots;
  DensitySpans density;
  double measure;  ///< the powers of 2 pi and s
  int points, kept;
  Span<const int> order, choices;
  Span<const double> mapped;
  Span<double> momenta, fractions, weights;
  Span<int> terms;

  template <int N>
  struct Point {
    Ints<N> firstGrid;
    Doubles<N> boost;
    Doubles<N> pt[Shape::mostObjects], rapidity[Shape::mostObjects], azimuth[Shape::mostObjects];
  };

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const Ints<N> index = items.load(order);
    const auto read = [&](int row) { return gather(mapped.slice(row * points, points), index); };
    for (int row = 0; row < 4 * shape.legs(); ++row) {
      items.store(momenta, read(row), row * kept);
    }
    items.store(fractions, read(MappedRows::of(shape, MappedRows::firstFraction)));
    items.store(fractions, read(MappedRows::of(shape, MappedRows::secondFraction)), kept);
    items.store(terms, gather(choices, index + Shape::termChoice * points));

    const Ints<N> group = gather(choices, index + Shape::groupChoice * points);
    Point<N> point{
        group * shape.grids(), read(MappedRows::of(shape, MappedRows::boostCoordinate)), {}, {}, {}};
    for (int i = 0; i < shape.objects; ++i) {
      point.pt[i] = read(MappedRows::of(shape, i, MappedRows::pt));
      point.rapidity[i] = read(MappedRows::of(shape, i, MappedRows::rapidity));
      point.azimuth[i] = read(MappedRows::of(shape, i, MappedRows::azimuth));
    }
    Real sum{0};
    for (int channel = 0; channel < shape.channels; ++channel) {
      sum = fma(density.channels.probability<N>(group, channel), densityOf(channel, point), sum);
    }
    const Real jacobian = read(MappedRows::of(shape, MappedRows::jacobian));
    items.store(weights, select(sum > 0.0, measure * jacobian / sum, 0.0));
  }

private:
  /// With respect to every rapidity but one, and pT dpT dphi / (2 pi) of every object but one.
  template <int N>
  BT_KERNEL Doubles<N> densityOf(int channel, const Point<N>& point) const {
    using Real = Doubles<N>;
    constexpr double perTurn = 0.5 / pi<double>;
    const Ints<N> firstGrid = point.firstGrid + (channel * shape.channelVariables() - shape.firstVariable());
    Real product{1};
    const auto include = [&](int variable, const Preimage<Real>& image) {
      const Real value = density.grids.density<N>(firstGrid + variable, image.point) * image.slope;
      product = select(image.point <= 1.0, product * value, 0.0);
    };
    const auto asTurns = [](Real angle) { return angle * perTurn - floor(angle * perTurn); };
    if (shape.state.hadronBeams) {
      include(Shape::boost, {point.boost, 1.0});
    }
    if (shape.objects == 1) {
      return product;
    }

    const SlotTable slot = slots.slice(channel * shape.objects, shape.objects);
    const int anchor = static_cast<int>(slot[0].a);
    const int recoiler = static_cast<int>(slot[shape.objects - 1].a);
    Real anchorPt = point.pt[anchor];
    Real scale{1};  // of the pT that was drawn to the final one
    Real transverse = anchorPt;
    if (shape.state.hadronBeams) {
      include(Shape::anchorPt, shape.anchorMap<Real>(slot[0].b, slot[0].c).invert(anchorPt));
    } else {
      transverse *= anchorPt;
      scale = shape.nominalPt() / anchorPt;
      anchorPt = shape.nominalPt();
    }
    const Real recoilRapidity = point.rapidity[recoiler] - point.rapidity[anchor];
    include(Shape::recoilRapidity, shape.rapidity.invert(recoilRapidity));

    for (int place = 1; place < shape.objects - 1; ++place) {
      const int object = static_cast<int>(slot[place].a);
      const int first = Shape::variableOf(place);
      const LogMap<Real> spectrum = shape.emissionMap<Real>(anchorPt, slot[place].b, slot[place].c);
      include(first + Shape::emissionPt, spectrum.invert(scale * point.pt[object]));
      product *= scale;
      transverse *= point.pt[object];
      const Real rapidity = point.rapidity[object] - point.rapidity[anchor];
      const Real azimuth = point.azimuth[object] - point.azimuth[anchor];
      if (place == 1 && channel >= shape.plainChannels) {
        const LogMap<double> pair = shape.pairMap();
        const Real radius = sqrt(deltaR2(rapidity, azimuth));
        const Real shifted = radius + pair.offset;
        include(first + Shape::emissionRapidity,
                {log(shifted / pair.start) / pair.range, 1.0 / (shifted * radius * pair.range)});
        include(first + Shape::emissionAzimuth, {asTurns(atan2(wrapAngle(azimuth), rapidity)), 1.0});
      } else {
        include(first + Shape::emissionRapidity,
                shape.rapidity.invert(fma(recoilRapidity, Real{-0.5}, rapidity)));
        include(first + Shape::emissionAzimuth, {asTurns(azimuth), 1.0});
      }
    }
    return product / transverse;
  }
};

}  // namespace bt::detail
