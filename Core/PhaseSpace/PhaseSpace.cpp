#include "Core/PhaseSpace/PhaseSpace.h"

#include <algorithm>
#include <numeric>

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/PhaseSpace/detail/DrawKernel.h"
#include "Core/PhaseSpace/detail/MapKernel.h"
#include "Core/PhaseSpace/detail/WeighKernel.h"

namespace bt {
namespace {

using detail::Shape;
using Shares = SamplingDensity::Shares;

detail::ResonanceMap resonanceOf(const FinalState& state, const PartonCuts& cuts) {
  const bool hasPhoton = state.charged[0] && state.charged[1];
  double lowest = hasPhoton ? cuts.leptonPairMassMin : 0;
  if (state.jets + state.tops == 0 && (state.charged[0] || state.charged[1])) {
    lowest =
        max(lowest, 2 * max(cuts.leptonPt, hasPhoton ? 0 : cuts.missingPt));  // the leptons are back to back
  }
  const double low = square(lowest);
  const double high = square(hasPhoton ? min(cuts.leptonPairMassMax, state.sqrtS) : state.sqrtS);
  detail::ResonanceMap map{.mass2 = square(state.bosonMass), .massWidth = state.bosonMass * state.bosonWidth};
  // Below about 0.6 of the Z mass, the photon gives more than the Z's tail.
  const double split = hasPhoton ? clamp(0.4 * map.mass2, low, high) : low;
  if (split > low) {
    map.photonShare = split < high ? 0.25 : 1;
    map.photonStart = low;
    map.photonRange = log(split / low);
  }
  map.resonanceStart = asinh((split - map.mass2) / map.massWidth);
  map.resonanceRange = asinh((high - map.mass2) / map.massWidth) - map.resonanceStart;
  return map;
}

double massOf(const Shape& shape, int object) {
  if (object >= shape.firstTop()) {
    return object < shape.firstJet() ? shape.state.topMass : 0;
  }
  const bool inWindow = shape.state.charged[0] && shape.state.charged[1];
  return inWindow ? clamp(shape.state.bosonMass, shape.cuts.leptonPairMassMin, shape.cuts.leptonPairMassMax)
                  : shape.state.bosonMass;
}

double lowestPtOf(const Shape& shape, int object) {
  if (object >= shape.firstTop()) {
    return object < shape.firstJet() ? shape.cuts.topPt : shape.cuts.jetPt;
  }
  return shape.state.charged[0] || shape.state.charged[1] ? 0 : shape.cuts.missingPt;
}

/// No rapidity lies further from an anchor's, or from the mean of two.
double largestRapidityDifference(const Shape& shape) {
  constexpr double negligibleBeyond = 30;
  double lightest = shape.state.sqrtS;
  for (int i = 0; i < shape.objects; ++i) {
    const double lowestPairMass =
        shape.state.charged[0] && shape.state.charged[1] ? shape.cuts.leptonPairMassMin : 0;
    lightest =
        min(lightest, i < shape.firstTop() ? lowestPairMass : max(massOf(shape, i), lowestPtOf(shape, i)));
  }
  return clamp(2 * log(shape.state.sqrtS / lightest), 1.0 * detail::RapidityMap::core, negligibleBeyond);
}

void addChannel(Shape& shape, std::vector<int> objects, int recoiler, std::vector<Packed<float>>& slots) {
  for (int i = 0; i < shape.objects; ++i) {
    if (i != recoiler && std::ranges::count(objects, i) == 0) {
      objects.push_back(i);
    }
  }
  objects.push_back(recoiler);
  for (const int object : objects) {
    const auto addSlot = [&](double lowest, double offset) {
      slots.push_back(
          {static_cast<float>(object), static_cast<float>(lowest), static_cast<float>(offset), 0});
    };
    const double halfMass = massOf(shape, object) / 2;
    if (shape.state.hadronBeams) {
      const double balancing = shape.objects == 2 ? lowestPtOf(shape, 1 - object) : 0;
      addSlot(max(lowestPtOf(shape, object), balancing), halfMass);
    } else {
      addSlot(0, max(halfMass, max(shape.cuts.jetPt, shape.state.sqrtS / 200)));
    }
  }
  Packed<float>& anchor = slots[slots.size() - objects.size()];
  const auto map =
      detail::RootMap<float>::between(anchor.b, static_cast<float>(shape.state.sqrtS / 2), anchor.c);
  anchor = {anchor.a, map.offset, map.start, map.range};
  ++shape.channels;
}

/// Any two objects may be the hardest. The earlier one recoils, since it has fewer cuts to fail.
std::vector<Packed<float>> makeChannels(Shape& shape) {
  std::vector<Packed<float>> slots;
  if (shape.objects == 1) {
    addChannel(shape, {}, 0, slots);
  }
  for (int recoiler = 0; recoiler < shape.objects; ++recoiler) {
    for (int anchor = recoiler + 1; anchor < shape.objects; ++anchor) {
      addChannel(shape, {anchor}, recoiler, slots);
    }
  }
  shape.plainChannels = shape.channels;
  if (shape.objects < 3 || shape.cuts.jetDeltaR > 0.8 * Shape::widestPair) {
    return slots;
  }
  for (int anchor = shape.firstJet(); anchor < shape.objects; ++anchor) {
    for (int partner = shape.firstJet(); partner < shape.objects; ++partner) {
      if (partner != anchor) {
        const int recoiler = anchor != 0 && partner != 0 ? 0 : anchor + partner == 1 ? 2 : 1;
        addChannel(shape, {anchor, partner}, recoiler, slots);
      }
    }
  }
  return slots;
}

/// dx1 dx2 dPhi = 2 pi / s, times dy of each object, times pT dpT dphi / (16 pi^3) of all but one.
double measureOf(const Shape& shape) {
  constexpr double turn = 2 * pi<double>;
  double measure = turn / square(shape.state.sqrtS);
  for (int i = 1; i < shape.objects; ++i) {
    measure /= 2 * turn * turn;
  }
  return shape.state.hasBoson ? measure / (4 * turn * turn) : measure;
}

Shares equalShares(std::size_t count) {
  return Shares(count, 1.0 / static_cast<double>(count));
}

bool fits(const Shares& shares, const Shares& flat) {
  return shares.size() == flat.size() &&
         std::ranges::all_of(shares, [](double share) { return share > 0; }) &&
         abs(std::accumulate(shares.begin(), shares.end(), 0.0) - 1) < 1e-12;
}

}  // namespace

PhaseSpace::PhaseSpace(const FinalState& state, const PartonCuts& cuts) {
  checkCuts(state, cuts);
  shape_.state = state;
  shape_.cuts = cuts;
  shape_.objects = shape_.firstJet() + state.jets;
  if (shape_.objects > Shape::mostObjects) {
    throw InputError(concat("the final state has ", shape_.objects, " jets, tops and bosons; at most ",
                            Shape::mostObjects, " are supported"));
  }
  if (state.hasBoson) {
    shape_.resonance = resonanceOf(state, cuts);
  }
  shape_.rapidity.pole =
      static_cast<float>(1 - detail::RapidityMap::core / largestRapidityDifference(shape_));
  for (int i = 0; i < shape_.objects && state.hadronBeams; ++i) {
    shape_.emissionReach =
        max(shape_.emissionReach, static_cast<float>(massOf(shape_, i) + lowestPtOf(shape_, i)));
  }
  shape_.pair = detail::LogMap<float>::between(static_cast<float>(cuts.jetDeltaR), Shape::widestPair, 0.05F);
  shape_.jetSpread = exp(2 * cuts.jetRapidity);
  shape_.topSpread = exp(2 * cuts.topRapidity);
  shape_.leptonSpread = exp(2 * cuts.leptonRapidity);
  slots_ = makeChannels(shape_);
  measure_ = measureOf(shape_);
}

SamplingDensity PhaseSpace::flatDensity(const std::vector<int>& terms) const {
  Shares grid(SamplingDensity::knots, 1.0 / SamplingDensity::intervals);
  grid.front() = grid.back() = grid[1] / 2;
  SamplingDensity density{equalShares(terms.size()), {}};
  for (const int count : terms) {
    density.groups.push_back(
        {equalShares(shape_.channels), equalShares(count), std::vector<Shares>(shape_.grids(), grid)});
  }
  return density;
}

void PhaseSpace::check(const SamplingDensity& density, const std::vector<int>& terms) const {
  const SamplingDensity flat = flatDensity(terms);
  const auto groupFits = [](const SamplingDensity::Group& group, const SamplingDensity::Group& wanted) {
    return fits(group.channels, wanted.channels) && fits(group.terms, wanted.terms) &&
           std::ranges::equal(group.grids, wanted.grids, fits);
  };
  if (!fits(density.groupShares, flat.groupShares) ||
      !std::ranges::equal(density.groups, flat.groups, groupFits)) {
    throw InputError("the sampling density does not fit this process, or its shares do not add up to 1");
  }
}

PhaseSpacePoints PhaseSpace::map(Queue& queue, const DensityTables& density,
                                 Span<const float> hypercube) const {
  const auto choicesOf = [&](const DensityTables::ChoiceTable& table) {
    return detail::Choices{table.width, table.below.on(queue), table.share.on(queue)};
  };
  const detail::DensitySpans spans{choicesOf(density.groups_),
                                   choicesOf(density.channels_),
                                   choicesOf(density.terms_),
                                   {density.grids_.on(queue)}};
  const int count = hypercube.size() / dimension();
  const int groups = density.groupCount_;
  const auto cells = [](int rows, int columns) { return std::int64_t{rows} * columns; };

  PhaseSpacePoints points;
  points.choices = queue.allocate<int>(cells(Shape::choices, count));
  points.coordinates = queue.allocate<float>(cells(shape_.coordinates(), count));
  auto shared = queue.allocate<float>(count);
  queue.launch(count, detail::DrawCoordinates{shape_, spans, count, hypercube, points.choices,
                                              points.coordinates, shared});

  auto positions = queue.allocate<Packed<float>>(cells(shape_.objects, count));
  auto outgoing = queue.allocate<Packed<double>>(cells(legs() - 1, count));
  const detail::PointRecords records{positions, outgoing};
  auto keys = queue.allocate<int>(count);
  queue.launch(count, detail::MapPoints{shape_, slots_.on(queue), count, groups,
                                        hypercube.slice(hypercube.size() - count, count), points.choices,
                                        points.coordinates, shared, records, keys});

  auto offsets = queue.allocate<int>(groups + 2);
  auto places = queue.allocate<int>(count);
  points.order = queue.allocate<int>(count);
  groupByKey(queue, keys, offsets, places);
  invertPermutation(queue, places, points.order);
  points.groupOffsets = queue.download(offsets.span().first(groups + 1));
  const int kept = points.kept = points.groupOffsets.back();

  points.momenta = queue.allocate<double>(cells(4 * legs(), kept));
  points.fractions = queue.allocate<double>(cells(2, kept));
  points.terms = queue.allocate<int>(kept);
  points.weights = queue.allocate<double>(kept);
  points.groups = queue.allocate<int>(kept);
  auto sortedPositions =
      queue.allocate<float>(cells(detail::PositionRows::of(shape_.objects, detail::PositionRows::pt), kept));
  queue.launch(kept, detail::CollectPoints{shape_, measure_, count, kept, points.order, points.choices,
                                           records, points.momenta, points.fractions, points.weights,
                                           points.groups, points.terms, sortedPositions});
  queue.launch(kept, detail::WeighPoints{shape_, slots_.on(queue), spans, points.groups, sortedPositions,
                                         points.weights});
  return points;
}

}  // namespace bt
