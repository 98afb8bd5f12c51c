// Symmetries of the amplitudes, their terms and labels, and the agreement of the backends.

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include "../Compute/Devices.h"
#include "Core/Amplitude/detail/Program.h"
#include "Evaluation.h"

namespace bt {
namespace {

class MatrixElementProperties : public testing::Test, protected Evaluator {
protected:
  /// The largest of all primitives, over all spin states.
  double largestAmplitude(const Ids& ids, const Point& point, int longitudinalGluon) const {
    const amplitude::Legs legs{ids};
    const amplitude::Program program{
        {},
        legs,
        amplitude::ColourBasis{legs},
        {.results = amplitude::Results::amplitudes, .longitudinalGluon = longitudinalGluon}};
    Queue queue{device};
    Buffer<double> results = queue.allocate<double>(program.rows());
    program.run(queue, Uploaded{queue, {point}}.momenta(), {}, results);
    double largest = 0;
    for (const double value : queue.download(results.span())) {
      largest = std::abs(value) <= largest ? largest : std::abs(value);
    }
    return largest;
  }
};

std::string nameOf(const Ids& ids) {
  return testing::PrintToString(ids);
}

template <class Map>
Point mapped(Point point, Map map) {
  std::ranges::transform(point, point.begin(), map);
  return point;
}

/// The states that the average and the symmetry factor divide by.
double divisorOf(const Ids& ids) {
  double divisor = 1;
  std::map<int, int> seen;
  for (std::size_t leg = 0; leg < ids.size(); ++leg) {
    divisor *= leg >= 2 ? ++seen[ids[leg]] : ids[leg] == 21 ? 16 : std::abs(ids[leg]) <= 6 ? 6 : 2;
  }
  return divisor;
}

TEST_F(MatrixElementProperties, EveryPrimitiveObeysTheWardIdentity) {
  for (const Ids& ids : assortedSubprocesses()) {
    const Point point = pointsFor(ids, 1)[0];
    const double scale = largestAmplitude(ids, point, -1) * point[0].e;
    for (int gluon = 0; gluon < std::ranges::count(ids, 21); ++gluon) {
      EXPECT_LT(largestAmplitude(ids, point, gluon), 1e-11 * scale) << nameOf(ids) << gluon;
    }
  }
}

/// The same point, with the last leg softer and nearer to the first beam. The beams make up for it.
Point withSoftCollinearLeg(Point point, double softness, double angle) {
  ThreeVector<double>& last = point.back().p;
  const ThreeVector<double> changed =
      softness * ThreeVector<double>{angle * last.x, angle * last.y, length(last)};
  Momentum& recoiler = point[point.size() - 2];
  recoiler = onShell(recoiler.p + last - changed, sqrt(max(round(dot(recoiler, recoiler)), 0.0)));
  point.back() = onShell(changed, 0.0);
  const double half = std::accumulate(point.begin() + 2, point.end(), Momentum{}).e / 2;
  point[0] = {half, {0, 0, half}};
  point[1] = {half, {0, 0, -half}};
  return point;
}

// The last points have poles that are some 1e4 to 1e5 times stronger than the others, which the relations
// must cancel or create. The recursion's own rounding errors grow as much.
TEST_F(MatrixElementProperties, RelatedPrimitivesGiveWhatTheRecursionDoes) {
  using amplitude::Results;
  for (const Ids& ids : {Ids(4, 21), Ids(6, 21), Ids(7, 21), Ids{2, 21, 2, 21, 21}, Ids{21, 21, 6, -6, 21},
                         Ids{21, 21, 6, -6, 21, 21, 21}, Ids{2, 21, 6, -6, 2, 21, 21},
                         Ids{2, 2, 2, 2, 21, 21}, Ids{2, -2, 2, -2, 1, -1, 21, 21}}) {
    Points points = pointsFor(ids, 4);
    points[2] = withSoftCollinearLeg(points[2], 1e-4, 1);
    points[3] = withSoftCollinearLeg(points[3], 0.1, 1e-2);
    const amplitude::Legs legs{ids};
    const amplitude::ColourBasis basis{legs};
    const auto run = [&](const amplitude::ProgramOptions& options) {
      const amplitude::Program program{{}, legs, basis, options};
      Queue queue{device};
      Buffer<double> results = queue.allocate<double>(std::ssize(points) * program.rows());
      program.run(queue, Uploaded{queue, points}.momenta(), {}, results);
      return std::pair{queue.download(results.span()), program.cost()};
    };
    const auto [unrepaired, cost] = run({});
    EXPECT_GT(min(unrepaired[0], unrepaired[1]), 0) << nameOf(ids);
    const std::vector<double> sums = squared(MatrixElement{{}, ids}, points);
    const auto [plainSums, plainCost] = run({.relates = false});
    EXPECT_LT(cost, plainCost) << nameOf(ids);
    const std::vector<double> flows = run({.results = Results::flowWeights}).first;
    const std::vector<double> plainFlows = run({.results = Results::flowWeights, .relates = false}).first;
    for (std::size_t point = 0; point < points.size(); ++point) {
      const double tolerance = point < 2 ? 1e-11 : 1e-9;
      EXPECT_NEAR(sums[point] / plainSums[point], 1, tolerance) << nameOf(ids) << point;
      double difference = 0, total = 0;
      for (std::size_t row = point; row < flows.size(); row += points.size()) {
        difference += std::abs(flows[row] - plainFlows[row]);
        total += plainFlows[row];
      }
      EXPECT_LT(difference, tolerance * total) << nameOf(ids) << point;
    }
  }
}

// Four gluons of 1 GeV, in every order along twelve units of rapidity. Between them lie ordinary points.
TEST_F(MatrixElementProperties, PointsWhereTheRelationsCancelAreRepaired) {
  const Ids ids(6, 21);
  Points points;
  const Point ordinary = pointsFor(ids, 1)[0];
  std::array rapidities{-6.0, -2.0, 2.0, 6.0};
  do {
    Point point(2);
    for (const ThreeVector<double>& across :
         {ThreeVector{0.6, 0.8, 0.0}, {-1.0, 0.0, 0.0}, {1.0, 0.0, 0.0}, {-0.6, -0.8, 0.0}}) {
      point.push_back(onShell<double>({across.x, across.y, std::sinh(rapidities[point.size() - 2])}, 0.0));
    }
    const double half = std::accumulate(point.begin() + 2, point.end(), Momentum{}).e / 2;
    point[0] = {half, {0, 0, half}};
    point[1] = {half, {0, 0, -half}};
    points.insert(points.end(), {point, ordinary});
  } while (std::ranges::next_permutation(rapidities).found);

  const amplitude::Legs legs{ids};
  const auto run = [&](bool relates) {
    Queue queue{device};
    Buffer<double> results = queue.allocate<double>(std::ssize(points));
    const amplitude::Program program{{}, legs, amplitude::ColourBasis{legs}, {.relates = relates}};
    program.run(queue, Uploaded{queue, points}.momenta(), {}, results);
    return queue.download(results.span());
  };
  std::vector<double> expected = run(true);
  EXPECT_GT(std::ranges::count(expected, -1.0), 0);
  const std::vector<double> plain = run(false);
  for (std::size_t point = 0; point < points.size(); ++point) {
    expected[point] = expected[point] < 0 ? plain[point] : expected[point];
    EXPECT_NEAR(expected[point] / plain[point], 1, 1e-8) << point;
  }
  for (const Device& other : everyDevice()) {
    EXPECT_EQ(Evaluator{other}.squared(MatrixElement{{}, ids}, points), expected) << labelOf(other);
  }
}

TEST_F(MatrixElementProperties, NoFrameIsSpecial) {
  for (const Ids& ids : assortedSubprocesses()) {
    const Point point = pointsFor(ids, 1)[0];
    const auto boosted = [&](const ThreeVector<double>& along) {
      return mapped(point, [&](const Momentum& p) { return fromRestFrame(p, onShell(along, 1.0), 1.0); });
    };
    // Turning the axes into each other puts the beams exactly along x and y.
    const auto turn = [](const Momentum& p) { return Momentum{p.e, {p.p.z, p.p.x, p.p.y}}; };
    const auto reverse = [](const Momentum& p) { return Momentum{p.e, {p.p.x, -p.p.y, -p.p.z}}; };
    const Points frames{point,
                        boosted({0.3, -2, 1}),
                        boosted({0, 0, -20}),
                        boosted({1e-9, 0, 0}),
                        mapped(point, turn),
                        mapped(mapped(point, turn), turn),
                        mapped(point, reverse)};
    const std::vector<double> values = squared(MatrixElement{{}, ids}, frames);
    for (std::size_t frame = 1; frame < frames.size(); ++frame) {
      EXPECT_NEAR(values[frame] / values[0], 1, 1e-9) << nameOf(ids) << frame;
    }
  }
}

TEST_F(MatrixElementProperties, ATopMayBeAtRest) {
  const Ids ids{21, 21, 6, -6, 21};
  const Point point = pointsFor(ids, 1)[0];
  const double mass = StandardModel{}.topMass;
  for (const int top : {2, 3}) {
    Point atRest = mapped(point, [&](const Momentum& p) { return toRestFrame(p, point[top], mass); });
    atRest[top] = {mass, {0, 0, 0}};
    EXPECT_NEAR(squared(ids, atRest) / squared(ids, point), 1, 1e-10);
  }
}

// Other places for the legs give another basis, other cuts and other pairings.
TEST_F(MatrixElementProperties, LegsMayComeInAnyOrder) {
  std::vector<Ids> subprocesses = assortedSubprocesses();
  subprocesses.insert(subprocesses.end(), {Ids(8, 21),
                                           {2, -2, -11, 11, 21, 21, 21, 21, 21, 21},
                                           {2, 2, 6, -6, 2, 2, 2, -2},
                                           {2, 21, 6, -6, 2, 21, 21, 21}});
  std::mt19937 engine{5};
  for (const Ids& ids : subprocesses) {
    const Point point = pointsFor(ids, 1)[0];
    std::vector<int> order(ids.size());
    std::iota(order.begin(), order.end(), 0);
    std::swap(order[0], order[1]);
    std::shuffle(order.begin() + 2, order.end(), engine);
    Ids otherIds;
    Point otherPoint;
    for (const int leg : order) {
      otherIds.push_back(ids[leg]);
      otherPoint.push_back(point[leg]);
    }
    EXPECT_NEAR(squared(otherIds, otherPoint) / squared(ids, point), 1, 1e-10) << nameOf(ids);
  }
}

TEST_F(MatrixElementProperties, CrossingChangesOnlyTheAverage) {
  const auto anti = [](int id) { return id == 21 ? id : -id; };
  for (const Ids& ids : assortedSubprocesses()) {
    const Point point = pointsFor(ids, 1)[0];
    const double expected = squared(ids, point) * divisorOf(ids);
    for (std::size_t leg = 2; leg < ids.size(); ++leg) {
      if (std::abs(ids[leg]) == 6 || std::abs(ids[1]) == 6) {
        continue;  // a top's spinors need a positive energy
      }
      Ids crossedIds = ids;
      Point crossedPoint = point;
      std::tie(crossedIds[1], crossedIds[leg]) = std::pair{anti(ids[leg]), anti(ids[1])};
      std::tie(crossedPoint[1], crossedPoint[leg]) = std::pair{-1.0 * point[leg], -1.0 * point[1]};
      EXPECT_NEAR(squared(crossedIds, crossedPoint) * divisorOf(crossedIds) / expected, 1, 1e-10)
          << nameOf(ids) << leg;
    }
  }
}

TEST_F(MatrixElementProperties, TheCpImageIsEqual) {
  for (const Ids& ids : assortedSubprocesses()) {
    const Point point = pointsFor(ids, 1)[0];
    Ids antiIds;
    std::ranges::transform(ids, std::back_inserter(antiIds), [](int id) { return id == 21 ? id : -id; });
    const Point mirrored = mapped(point, [](const Momentum& p) {
      return Momentum{p.e, {p.p.x, -p.p.y, p.p.z}};
    });
    EXPECT_NEAR(squared(antiIds, mirrored) / squared(ids, point), 1, 1e-10) << nameOf(ids);
  }
}

// With any width, no helicity stands in for its mirror image.
TEST_F(MatrixElementProperties, ATopWidthActsSmoothly) {
  for (const Ids& ids : {Ids{21, 21, 6, -6, 21}, Ids{2, -2, 6, -6, 6, -6}}) {
    const Point point = pointsFor(ids, 1)[0];
    const double without = squared(ids, point);
    EXPECT_NEAR(squared(ids, point, {.topWidth = 1e-10}) / without, 1, 1e-10);
    EXPECT_GT(std::abs(squared(ids, point, {.topWidth = 50}) / without - 1), 1e-7);
  }
}

TEST_F(MatrixElementProperties, TermsAddUpToTheSum) {
  for (const Ids& ids : assortedSubprocesses()) {
    const MatrixElement element{{}, ids};
    const Point point = pointsFor(ids, 1)[0];
    std::vector<int> terms(element.helicityTerms());
    std::iota(terms.begin(), terms.end(), 0);
    const std::vector<double> values = squared(element, Points(terms.size(), point), terms);
    const double sum = squared(element, {point})[0];
    EXPECT_NEAR(std::accumulate(values.begin(), values.end(), 0.0) / sum, 1, 1e-12) << nameOf(ids);
    EXPECT_GT(std::ranges::min(values), 1e-12 * sum) << nameOf(ids);
    EXPECT_LE(element.sampledCost(), element.summedCost());
  }
}

TEST_F(MatrixElementProperties, BackendsAndBatchesGiveTheSameBits) {
  const std::vector<Device> devices = everyDevice();
  for (const Ids& ids : assortedSubprocesses()) {
    const MatrixElement element{{.topWidth = ids.size() % 2 == 0 ? 0 : 1.5}, ids};
    const Points points = pointsFor(ids, 37);
    std::vector<int> terms(points.size());
    std::ranges::generate(terms, [&, next = 0]() mutable { return (next += 5) % element.helicityTerms(); });
    const auto everything = [&](const Evaluator& on) {
      return std::tuple{on.squared(element, points), on.squared(element, points, terms),
                        on.labels(element, points), on.labels(element, points, terms)};
    };
    const auto expected = everything({devices[0]});
    for (const Device& other : std::span{devices}.subspan(1)) {
      EXPECT_TRUE(everything({other}) == expected) << nameOf(ids) << labelOf(other);
    }
    EXPECT_EQ(squared(element, {points[6]})[0], std::get<0>(expected)[6]);
  }
}

TEST_F(MatrixElementProperties, SeveralSubprocessesShareTheirLaunches) {
  const std::vector<std::pair<Ids, int>> cases{
      {{2, 21, 6, -6, 2}, 33}, {Ids(6, 21), 1}, {{2, 1, 2, 1}, 0}, {{2, -2, -11, 11, 21}, 64}};
  Queue queue{Device{{.backend = "emulated"}}};
  std::deque<MatrixElement> elements;
  std::deque<Uploaded> uploads;
  std::vector<Buffer<double>> results;
  std::vector<MatrixElement::Call> calls;
  std::vector<std::vector<double>> expected;
  for (const auto& [ids, count] : cases) {
    const MatrixElement& element = elements.emplace_back(StandardModel{}, ids);
    const Points points = pointsFor(ids, count);
    results.push_back(queue.allocate<double>(count));
    calls.push_back({&element,
                     count > 0 ? uploads.emplace_back(queue, points).momenta() : PointMomenta{},
                     {},
                     results.back()});
    expected.push_back(count > 0 ? squared(element, points) : std::vector<double>{});
  }
  MatrixElement::evaluate(queue, calls);
  EXPECT_EQ(queue.statistics().launches, 2);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    EXPECT_EQ(queue.download(results[i].span()), expected[i]) << i;
  }
}

// Enough points for several pieces of work, and of flow weights.
TEST_F(MatrixElementProperties, LargeCallsAreCutIntoPiecesUnnoticed) {
  const Ids ids(7, 21);
  const MatrixElement element{{}, ids};
  const Points points = pointsFor(ids, 6000);
  std::vector<int> terms(points.size());
  std::ranges::generate(terms, [next = 0]() mutable { return ++next % 127; });
  EXPECT_EQ(squared(element, points, terms).back(), squared(element, {points.back()}, {terms.back()})[0]);
  const std::vector<Labels> all = labels(element, points, terms);
  const std::vector<Labels> alike =
      labels(element, Points(points.size(), points[5900]), std::vector<int>(points.size(), terms[5900]));
  EXPECT_EQ(all[5900], alike[5900]);

  Queue queue{device};
  element.summed(queue, {}, {});
  element.label(queue, {}, {}, {}, {});
  EXPECT_EQ(queue.statistics().launches, 0);
}

/// For each leg the one to which its outgoing colour leads, or -1.
std::vector<int> partnersOf(const Labels& labels) {
  std::vector<int> colour = labels.colour;
  std::vector<int> anticolour = labels.anticolour;
  std::swap_ranges(colour.begin(), colour.begin() + 2, anticolour.begin());
  std::vector<int> partners;
  for (const int tag : colour) {
    const bool isPaired =
        tag > 0 && std::ranges::count(colour, tag) == 1 && std::ranges::count(anticolour, tag) == 1;
    partners.push_back(isPaired ? static_cast<int>(std::ranges::find(anticolour, tag) - anticolour.begin())
                                : -1);
  }
  return partners;
}

void expectValid(const Ids& ids, const Labels& labels) {
  const std::vector<int> partners = partnersOf(labels);
  for (int leg = 0; leg < std::ssize(ids); ++leg) {
    const int id = ids[leg];
    const bool isQuark = std::abs(id) <= 6;
    EXPECT_EQ(labels.colour[leg] > 0, id == 21 || (isQuark && id > 0));
    EXPECT_EQ(labels.anticolour[leg] > 0, id == 21 || (isQuark && id < 0));
    EXPECT_EQ(partners[leg] >= 0, id == 21 || (isQuark && (id > 0) == (leg >= 2)));
    EXPECT_NE(partners[leg], leg);
    EXPECT_EQ(std::abs(labels.helicity[leg]), id == 21 ? 9 : 1);
  }
}

TEST_F(MatrixElementProperties, LabelsFitTheFlavours) {
  for (const Ids& ids : assortedSubprocesses()) {
    SCOPED_TRACE(nameOf(ids));
    const MatrixElement element{{}, ids};
    Points points = pointsFor(ids, 40);
    points[3][2].e = std::nan("");  // even a point without weights gets a flow
    for (const std::vector<int>& terms :
         {std::vector<int>{}, std::vector<int>(40, element.helicityTerms() - 1)}) {
      for (const Labels& event : labels(element, points, terms)) {
        expectValid(ids, event);
      }
    }
  }
}

// With up to five partons every amplitude is a Parke-Taylor one. In the sum over helicities, a flow then goes
// as one over the invariants of all pairs that it connects.
TEST_F(MatrixElementProperties, FlowsComeWithTheirAntennaWeights) {
  constexpr int count = 4000;
  const std::vector<std::pair<Ids, std::size_t>> cases{{Ids(4, 21), 6},
                                                       {Ids(5, 21), 24},
                                                       {{2, 21, 2, 21}, 2},
                                                       {{1, -1, 21, 21, 21}, 6},
                                                       {{2, 1, 2, 1, 21}, 2}};
  for (const auto& [ids, flows] : cases) {
    const Point point = pointsFor(ids, 1)[0];
    std::map<std::vector<int>, double> seen;
    for (const Labels& event : labels(MatrixElement{{}, ids}, Points(count, point))) {
      seen[partnersOf(event)] += 1.0 / count;
    }
    ASSERT_EQ(seen.size(), flows) << nameOf(ids);
    std::map<std::vector<int>, double> weights;
    double total = 0;
    for (const auto& [partners, fraction] : seen) {
      double& weight = weights[partners] = 1;
      for (int leg = 0; leg < std::ssize(ids); ++leg) {
        weight /= partners[leg] >= 0 ? invariant(point, leg, partners[leg]) : 1;
      }
      total += weight;
    }
    for (const auto& [partners, fraction] : seen) {
      EXPECT_NEAR(fraction, weights[partners] / total, 1.0 / count) << nameOf(ids);
    }
  }
}

TEST_F(MatrixElementProperties, IdenticalQuarksExchangeColourInEitherChannel) {
  constexpr int count = 2000;
  const Ids ids{2, 2, 2, 2};
  const Point point = pointsFor(ids, 1)[0];
  const auto [s, t, u] = std::tuple{invariant(point, 0, 1), invariant(point, 0, 2), invariant(point, 0, 3)};
  const double tChannel = (s * s + u * u) / (t * t);
  const double uChannel = (s * s + t * t) / (u * u);
  const auto crossesOver = [](const Labels& event) { return event.colour[0] == event.colour[3]; };
  EXPECT_NEAR(std::ranges::count_if(labels(MatrixElement{{}, ids}, Points(count, point)), crossesOver),
              count * tChannel / (tChannel + uChannel), 1);
}

TEST_F(MatrixElementProperties, ThreeLinesPassTheirColoursInACircle) {
  const Ids ids{2, 1, 2, 1, 3, -3};
  std::set<std::vector<int>> seen;
  for (const Labels& event : labels(MatrixElement{{}, ids}, pointsFor(ids, 100))) {
    seen.insert(partnersOf(event));
  }
  EXPECT_EQ(seen, (std::set<std::vector<int>>{{-1, -1, 1, 5, 0, -1}, {-1, -1, 5, 0, 1, -1}}));
}

TEST_F(MatrixElementProperties, HelicitiesFollowTheCouplings) {
  constexpr int count = 4000;
  const auto fraction = [&](const Ids& ids, const Point& point, const StandardModel& model,
                            const auto& holds) {
    const std::vector<Labels> events = labels(MatrixElement{model, ids}, Points(count, point));
    return static_cast<double>(std::ranges::count_if(events, holds, &Labels::helicity)) / count;
  };
  const auto are = [](const std::vector<int>& wanted) {
    return [wanted](const std::vector<int>& helicities) { return helicities == wanted; };
  };
  const Ids withW{2, -1, -11, 12, 21};
  EXPECT_EQ(fraction(withW, pointsFor(withW, 1)[0], {}, are({-1, 1, 1, -1, 9})), 1);

  const StandardModel lightTop{.topMass = 0.1};
  for (const auto& [ids, helicities] : {std::pair{Ids{-11, 12, 6, -5}, std::vector{1, -1, -1, 1}},
                                        std::pair{Ids{11, -12, -6, 5}, std::vector{-1, 1, 1, -1}},
                                        std::pair{Ids{11, 6, 12, 5}, std::vector{-1, -1, -1, -1}}}) {
    EXPECT_GT(fraction(ids, pointsFor(ids, 1, lightTop)[0], lightTop, are(helicities)), 0.999) << nameOf(ids);
  }

  // Like helicities of a top pair from quarks: (1 - beta^2) sin^2(theta) / (2 - beta^2 sin^2(theta)).
  const Ids tops{2, -2, 6, -6};
  const Point point = pointsFor(tops, 1)[0];
  const double beta2 = dot(point[2].p, point[2].p) / square(point[2].e);
  const double sine2 = 1 - square(point[2].p.z) / dot(point[2].p, point[2].p);
  EXPECT_NEAR(fraction(tops, point, {}, [](const std::vector<int>& h) { return h[2] == h[3]; }),
              (1 - beta2) * sine2 / (2 - beta2 * sine2), 0.002);

  // QCD conserves parity, and a massless line keeps its helicity.
  for (const int leg : {0, 2, 3}) {
    EXPECT_NEAR(fraction(tops, point, {}, [leg](const std::vector<int>& h) { return h[leg] > 0; }), 0.5,
                0.002);
  }
  EXPECT_EQ(fraction(tops, point, {}, [](const std::vector<int>& h) { return h[0] == h[1]; }), 0);

  // A neutrino pair tells the left-handed quarks from the right-handed by its angle.
  const Ids neutrinos{1, -1, 12, -12};
  const Point pair = pointsFor(neutrinos, 1)[0];
  const double rightCoupling = StandardModel{}.sin2ThetaW() / 3;
  const double fromLeft = square((rightCoupling - 0.5) * invariant(pair, 0, 3));
  const double fromRight = square(rightCoupling * invariant(pair, 0, 2));
  EXPECT_NEAR(fraction(neutrinos, pair, {}, are({1, -1, -1, 1})), fromRight / (fromLeft + fromRight), 0.002);
}

}  // namespace
}  // namespace bt
