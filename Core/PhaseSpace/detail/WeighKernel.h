#pragma once

#include "Core/PhaseSpace/detail/CollectKernel.h"
#include "Core/PhaseSpace/detail/Grids.h"

namespace bt::detail {

/// Divides each point's weight by the density of all channels together.
struct WeighPoints {
  static constexpr KernelInfo info{"phase_space", "WeighPoints", Lanes::floats, 1024, 2};

  Shape shape;
  SlotTable slots;
  DensitySpans density;
  Span<const int> groups;
  Span<const float> positions;
  Span<double> weights;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> group = items.load(groups);
    const Ints<N> firstRecord = group * (shape.grids() * Grids::recordsPerGrid);
    Floats<N> sum{0};
    for (int channel = 0; channel < shape.channels; ++channel) {
      sum = fma(density.channels.probability<N>(group, channel), densityOf(items, channel, firstRecord), sum);
    }
    const Doubles<N> total = convert<double>(sum);
    items.store(weights, select(total > 0.0, items.load(weights) / total, 0.0));
  }

private:
  /// Rounding must not put a point outside the channel that drew it.
  static constexpr float upperEdge = 1 + 2e-6F;

  /// With respect to every rapidity but one, and pT dpT dphi / (2 pi) of every object but one. It is
  /// multiplied by every object's pT^2, which keeps it within the range of floats.
  template <int N>
  BT_KERNEL Floats<N> densityOf(Items<N> items, int channel, Ints<N> firstRecord) const {
    using Real = Floats<N>;
    constexpr float perTurn = 0.5F / pi<float>;
    const int firstGrid = channel * shape.channelVariables() - shape.firstVariable();
    Real product{1};
    const auto include = [&](int variable, const Preimage<Real>& image) {
      const Ints<N> grid = firstRecord + (firstGrid + variable) * Grids::recordsPerGrid;
      const Real value = density.grids.density<N>(grid, image.point) * image.slope;
      product = select(image.point <= upperEdge, product * value, 0.0F);
    };
    const auto asTurns = [](Real angle) { return angle * perTurn - floor(angle * perTurn); };
    if (shape.state.hadronBeams) {
      include(Shape::boost, {items.load(positions, PositionRows::boostCoordinate * groups.size()), 1.0F});
    }
    if (shape.objects == 1) {
      return product;
    }

    const SlotTable slot = slots.slice(channel * shape.objects, shape.objects);
    const auto read = [&](int place, PositionRows::ObjectRow row) {
      return items.load(positions, PositionRows::of(static_cast<int>(slot[place].a), row) * groups.size());
    };
    const int recoiler = shape.objects - 1;
    const Real anchorRapidity = read(0, PositionRows::rapidity);
    const Real anchorAzimuth = read(0, PositionRows::azimuth);
    Real anchorPt = read(0, PositionRows::pt);
    Real scale{1};  // from the pT that the point has to those that this channel would have drawn
    if (shape.state.hadronBeams) {
      include(Shape::anchorPt, RootMap<Real>{slot[0].b, slot[0].c, slot[0].d}.invert(anchorPt));
      product *= anchorPt;
    } else {
      scale = shape.nominalPt() / anchorPt;
      anchorPt = shape.nominalPt();
    }
    const Real recoilRapidity = read(recoiler, PositionRows::rapidity) - anchorRapidity;
    include(Shape::recoilRapidity, shape.rapidity.invert(recoilRapidity));
    product *= square(read(recoiler, PositionRows::pt));

    for (int place = 1; place < recoiler; ++place) {
      const int first = Shape::variableOf(place);
      const Real pt = scale * read(place, PositionRows::pt);
      include(first + Shape::emissionPt,
              shape.emissionMap<Real>(anchorPt, slot[place].b, slot[place].c).invert(pt));
      product *= pt;
      const Real rapidity = read(place, PositionRows::rapidity) - anchorRapidity;
      const Real azimuth = read(place, PositionRows::azimuth) - anchorAzimuth;
      Preimage<Real> distance;
      Real angle = azimuth;
      if (place == 1 && channel >= shape.plainChannels) {
        const Real radius = sqrt(deltaR2(rapidity, azimuth));
        distance = shape.pairMap<Real>().invert(radius);
        distance.slope = distance.slope / radius;
        angle = atan2(wrapAngle(azimuth), rapidity);
      } else {
        distance = shape.rapidity.invert(fma(recoilRapidity, Real{-0.5F}, rapidity));
      }
      include(first + Shape::emissionRapidity, distance);
      include(first + Shape::emissionAzimuth, {asTurns(angle), 1.0F});
    }
    return product;
  }
};

}  // namespace bt::detail
