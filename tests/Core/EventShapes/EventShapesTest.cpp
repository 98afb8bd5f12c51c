#include "Core/EventShapes/EventShapes.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "../Compute/Devices.h"
#include "Core/Base/Error.h"
#include "Core/EventShapes/detail/Clustering.h"
#include "Events.h"

namespace bt::test {
namespace {

using Vector = ThreeVector<double>;
using Momentum = FourVector<double>;

EventTiles tilesOf(Queue& queue, std::span<const Event> events) {
  const Particles particles = batchOf(events);
  std::vector<int> counts;
  for (const Event& event : events) {
    counts.push_back(static_cast<int>(event.size()));
  }
  std::vector<int> rows(particles.size());
  std::iota(rows.begin(), rows.end(), 0);
  const auto countsThere = queue.upload(counts);
  const auto rowsThere = queue.upload(rows);
  EventTiles tiles{queue, particles, {particles.offsets.on(queue), countsThere, rowsThere}};
  queue.finish();
  return tiles;
}

struct Found {
  EventShapes shapes;
  EventAxes axes;
  JetResolutions jets;
};

std::vector<Found> find(std::span<const Event> events, const Device& device = Device{{.backend = "cpu"}}) {
  Queue queue{device};
  const EventTiles tiles = tilesOf(queue, events);
  const auto shapes = queue.download(findEventShapes(queue, tiles).span());
  const auto axes = queue.download(findEventAxes(queue, tiles).span());
  const auto jets = queue.download(findDurhamResolutions(queue, tiles).span());
  std::vector<Found> found;
  found.reserve(events.size());
  for (std::size_t event = 0; event < events.size(); ++event) {
    found.push_back({shapes[event], axes[event], jets[event]});
  }
  return found;
}

Found findOne(const Event& event) {
  return find({&event, 1}).front();
}

std::vector<Event> randomEvents(int count, int fewest, int most) {
  std::mt19937_64 random{static_cast<unsigned>(count + most)};
  std::vector<Event> events(count);
  for (Event& event : events) {
    event = randomJets(random, fewest + static_cast<int>(random() % (most - fewest + 1)));
  }
  return events;
}

std::vector<Momentum> momentaOf(const Event& event) {
  std::vector<Momentum> momenta(event.size());
  std::ranges::transform(event, momenta.begin(), fourMomentum);
  return momenta;
}

template <class Term>
double sumOver(const Event& event, Term term) {
  double sum = 0;
  for (const Row& row : event) {
    sum += term(fourMomentum(row));
  }
  return sum;
}

double scalarSum(const Event& event) {
  return sumOver(event, [](const Momentum& k) { return length(k.p); });
}

Vector vectorOf(const EventAxes::Axis& axis) {
  return {axis.x, axis.y, axis.z};
}

/// The true maximum, over all ways to give the momenta signs.
Vector longestSignedSum(const std::vector<Vector>& momenta) {
  Vector best{};
  for (unsigned signs = 0; signs < 1U << (momenta.size() - 1); ++signs) {
    Vector sum{};
    for (std::size_t i = 0; i < momenta.size(); ++i) {
      sum = (signs >> i & 1) != 0 ? sum + momenta[i] : sum - momenta[i];
    }
    best = length(sum) > length(best) ? sum : best;
  }
  return best;
}

struct Merge {
  double distance;
  bool toBeam;
  double energy;
};

/// Looks at every pair before every merge.
template <class Pair, class Beam>
std::vector<Merge> clusterNaively(std::vector<Momentum> jets, std::size_t fewest, Pair pair, Beam beam) {
  std::vector<Merge> merges;
  while (jets.size() > fewest) {
    double least = HUGE_VAL;
    std::size_t first = 0;
    std::size_t second = 0;
    for (std::size_t i = 0; i < jets.size(); ++i) {
      for (std::size_t j = i; j < jets.size(); ++j) {
        if (const double distance = i == j ? beam(jets[i]) : pair(jets[i], jets[j]); distance < least) {
          std::tie(least, first, second) = std::tuple{distance, i, j};
        }
      }
    }
    jets[first] = first == second ? jets[first] : jets[first] + jets[second];
    merges.push_back({least, first == second, jets[first].e});
    jets.erase(jets.begin() + static_cast<int>(second));
  }
  return merges;
}

TEST(EventShapes, ThreeSymmetricJetsHaveTheTextbookValues) {
  const double side = std::sqrt(0.75);
  const Found found = findOne({particle(1, 0, 0), particle(-0.5, 0, side), particle(-0.5, 0, -side)});
  EXPECT_NEAR(found.shapes.thrust, 2.0 / 3, 1e-14);
  EXPECT_NEAR(found.shapes.thrustMajor, 2 * side / 3, 1e-14);
  EXPECT_NEAR(found.shapes.thrustMinor, 0, 1e-14);
  EXPECT_NEAR(found.shapes.heavyJetMass, 1.0 / 3, 1e-14);
  EXPECT_NEAR(found.shapes.totalBroadening, side / 3, 1e-14);
  EXPECT_NEAR(found.shapes.wideBroadening, side / 3, 1e-14);
  EXPECT_NEAR(found.shapes.cParameter, 0.75, 1e-14);
  EXPECT_NEAR(found.jets.y23, 1.0 / 3, 1e-14);
  EXPECT_EQ(found.jets.y34, 0);
  EXPECT_NEAR(std::abs(found.axes.sphericityMinor.y), 1, 1e-14);
}

TEST(EventShapes, FewParticlesHaveDefinedValues) {
  const std::vector<Event> events{
      {}, {particle(1, 2, 3)}, {particle(0, 3, 4), particle(0, -3, -4)}, Event(4, particle(0, 0, 0, 1))};
  const std::vector<Found> found = find(events);
  EXPECT_EQ(found[0].shapes.thrust, -1);
  EXPECT_EQ(found[0].shapes.totalBroadening, -1);
  EXPECT_EQ(found[0].shapes.cParameter, 0);
  EXPECT_EQ(found[1].shapes.thrust, -1);
  EXPECT_EQ(found[2].shapes.thrust, 1);
  EXPECT_EQ(found[2].shapes.thrustMajor, 0);
  EXPECT_NEAR(found[2].shapes.totalBroadening, 0, 1e-15);
  EXPECT_NEAR(std::abs(found[2].axes.thrust.z), 0.8, 1e-15);
  EXPECT_EQ(found[3].shapes.thrust, -1);
  for (const Found& one : found) {
    EXPECT_EQ(one.jets.y23, 0);
  }
}

TEST(EventShapes, CollinearAndBrokenEventsEndAndSpareTheirNeighbours) {
  std::vector<Event> events = randomEvents(4, 20, 30);
  const Found alone = findOne(events[3]);
  events[0].clear();
  for (int i = 1; i <= 300; ++i) {
    events[0].push_back(i % 2 == 0 ? particle(1, 2, 2) : particle(-i, -2 * i, -2 * i));
  }
  events[1][3].px = std::nan("");
  events[2][5].pz = HUGE_VAL;
  const std::vector<Found> found = find(events);
  EXPECT_NEAR(found[0].shapes.thrust, 1, 1e-14);
  EXPECT_NEAR(found[0].shapes.thrustMajor, 0, 1e-14);
  EXPECT_NEAR(found[0].jets.y23, 0, 1e-14);
  EXPECT_EQ(found[3].shapes.thrustMinor, alone.shapes.thrustMinor);
  EXPECT_EQ(found[3].jets.y45, alone.jets.y45);
}

TEST(EventShapes, ThrustAndMajorAreMostlyTheTrueMaxima) {
  const std::vector<Event> events = randomEvents(300, 3, 9);
  const std::vector<Found> found = find(events);
  int exact = 0;
  for (std::size_t i = 0; i < events.size(); ++i) {
    const Vector axis = vectorOf(found[i].axes.thrust);
    std::vector<Vector> whole;
    std::vector<Vector> transverse;
    for (const Momentum& k : momentaOf(events[i])) {
      whole.push_back(k.p);
      transverse.push_back(k.p - dot(k.p, axis) * axis);
    }
    const double thrust = length(longestSignedSum(whole)) / scalarSum(events[i]);
    const Vector major = longestSignedSum(transverse);
    EXPECT_LE(found[i].shapes.thrust, thrust + 1e-12);
    EXPECT_LE(found[i].shapes.thrustMajor, length(major) / scalarSum(events[i]) + 1e-12);
    if (found[i].shapes.thrust > thrust - 1e-12 &&
        found[i].shapes.thrustMajor > length(major) / scalarSum(events[i]) - 1e-12) {
      ++exact;
      const Vector minor = cross(axis, unit(major));
      EXPECT_NEAR(found[i].shapes.thrustMinor * scalarSum(events[i]),
                  sumOver(events[i], [&](const Momentum& k) { return std::abs(dot(k.p, minor)); }), 1e-10);
    }
  }
  EXPECT_GT(exact, 270);  // the iteration may end on a local maximum
}

TEST(EventShapes, HemispheresAndTensorsFollowTheirDefinitions) {
  const std::vector<Event> events = randomEvents(60, 3, 60);
  const std::vector<Found> found = find(events);
  for (std::size_t i = 0; i < events.size(); ++i) {
    const auto& [shapes, axes, jets] = found[i];
    const double norm = scalarSum(events[i]);
    const Vector axis = vectorOf(axes.thrust);
    Momentum sides[2]{};
    double broadenings[2]{};
    double pairs = 0;  // C = 3/2 sum |p_i| |p_j| sin^2 theta_ij / (sum |p|)^2
    for (const Momentum& k : momentaOf(events[i])) {
      const int side = dot(k.p, axis) > 0 ? 1 : 0;
      sides[side] = sides[side] + k;
      broadenings[side] += length(cross(k.p, axis)) / (2 * norm);
      pairs += sumOver(events[i], [&](const Momentum& other) {
        return square(length(cross(k.p, other.p))) / (length(k.p) * length(other.p));
      });
    }
    EXPECT_NEAR(shapes.thrust, length(sides[1].p - sides[0].p) / norm, 1e-9);
    EXPECT_NEAR(shapes.heavyJetMass,
                std::max(dot(sides[0], sides[0]), dot(sides[1], sides[1])) / square(sides[0].e + sides[1].e),
                1e-12);
    EXPECT_NEAR(shapes.totalBroadening, broadenings[0] + broadenings[1], 1e-12);
    EXPECT_NEAR(shapes.wideBroadening, std::max(broadenings[0], broadenings[1]), 1e-12);
    EXPECT_NEAR(shapes.cParameter, 1.5 * pairs / square(norm), 1e-12);

    const auto element = [&](const EventAxes::Axis& a, const EventAxes::Axis& b) {
      return sumOver(events[i],
                     [&](const Momentum& k) { return dot(k.p, vectorOf(a)) * dot(k.p, vectorOf(b)); });
    };
    const double largest = element(axes.sphericity, axes.sphericity);
    EXPECT_GE(largest, element(axes.sphericityMajor, axes.sphericityMajor));
    EXPECT_GE(element(axes.sphericityMajor, axes.sphericityMajor),
              element(axes.sphericityMinor, axes.sphericityMinor));
    EXPECT_NEAR(element(axes.sphericity, axes.sphericityMajor), 0, 1e-12 * largest);
    EXPECT_NEAR(element(axes.sphericity, axes.sphericityMinor), 0, 1e-12 * largest);
    EXPECT_NEAR(element(axes.sphericityMajor, axes.sphericityMinor), 0, 1e-12 * largest);
    EXPECT_NEAR(length(vectorOf(axes.sphericityMinor)), 1, 1e-14);
  }
}

TEST(Clustering, DurhamEqualsTheNaiveAlgorithm) {
  const std::vector<Event> events = randomEvents(100, 5, 50);
  const std::vector<Found> found = find(events);
  const auto durham = [](const Momentum& a, const Momentum& b) {
    return 2 * square(std::min(a.e, b.e)) * (1 - dot(a.p, b.p) / std::sqrt(dot(a.p, a.p) * dot(b.p, b.p)));
  };
  for (std::size_t i = 0; i < events.size(); ++i) {
    const auto merges =
        clusterNaively(momentaOf(events[i]), 2, durham, [](const Momentum&) { return HUGE_VAL; });
    const double energy = sumOver(events[i], [](const Momentum& k) { return k.e; });
    const auto largestButLast = [&](int last) {
      return std::ranges::max_element(merges.begin(), merges.end() - last, {}, &Merge::distance)->distance /
             square(energy);
    };
    EXPECT_NEAR(found[i].jets.y23, largestButLast(0), 1e-14);
    EXPECT_NEAR(found[i].jets.y34, largestButLast(1), 1e-14);
    EXPECT_NEAR(found[i].jets.y45, largestButLast(2), 1e-14);
  }
}

struct AntiKt {
  double reach = 0.16;

  static Vector position(const Momentum& k) {
    return {0.5 * std::log((k.e + k.p.z) / (k.e - k.p.z)), std::atan2(k.p.y, k.p.x), 0};
  }
  static double scale(const Momentum& k) { return 1 / (square(k.p.x) + square(k.p.y)); }
  static double separation(const Vector& a, const Vector& b) {
    return square(a.x - b.x) + square(pi<double> - std::abs(pi<double> - std::abs(a.y - b.y)));
  }
};

/// The merges of one event, and the steps that they took.
std::pair<std::vector<Merge>, int> clusterAntiKt(const Event& event) {
  Queue queue{Device{{.backend = "scalar"}}};
  const EventTiles tiles = tilesOf(queue, {&event, 1});
  const detail::TileSpans spans = tiles.spans();
  const detail::TileLanes<1> lanes{spans, {0, 1}};
  using detail::PseudoJets;
  auto columns = queue.allocate<double>(PseudoJets::columnsFor(tiles.elements()));
  auto momenta = queue.allocate<Packed<double>>(PseudoJets::namesFor(tiles.elements()));
  auto slots = queue.allocate<int>(momenta.size());
  std::vector<Merge> merges;
  int steps = 0;
  detail::Clustering<1, AntiKt> clustering{lanes, {}, {columns, momenta, slots}};
  clustering.run(0, [&](const detail::ClusteringStep<1>& step) {
    ++steps;
    if (step.merged || step.toBeam) {
      const int name = detail::Tagged::tagOf(step.distance);
      const double added = step.merged ? clustering.momentum(0, clustering.partnerOf(0, name)).e : 0;
      merges.push_back(
          {clustering.exactDistance(0, step.distance), step.toBeam, clustering.momentum(0, name).e + added});
    }
  });
  return {merges, steps};
}

TEST(Clustering, AnotherMeasureGivesAntiKt) {
  const auto pair = [](const Momentum& a, const Momentum& b) {
    return std::min(AntiKt::scale(a), AntiKt::scale(b)) *
           AntiKt::separation(AntiKt::position(a), AntiKt::position(b));
  };
  const auto beam = [](const Momentum& k) { return AntiKt::scale(k) * AntiKt{}.reach; };
  for (const Event& event : randomEvents(30, 0, 40)) {
    const std::vector<Merge> expected = clusterNaively(momentaOf(event), 0, pair, beam);
    const std::vector<Merge> merges = clusterAntiKt(event).first;
    ASSERT_EQ(merges.size(), expected.size());
    for (std::size_t i = 0; i < merges.size(); ++i) {
      EXPECT_EQ(merges[i].toBeam, expected[i].toBeam);
      EXPECT_DOUBLE_EQ(merges[i].distance, expected[i].distance);
      EXPECT_DOUBLE_EQ(merges[i].energy, expected[i].energy);
    }
  }
}

TEST(Clustering, StepsGrowLikeTheParticles) {
  constexpr int particles = 1000;
  const auto [merges, steps] = clusterAntiKt(randomEvents(1, particles, particles).front());
  EXPECT_EQ(merges.size(), particles);
  EXPECT_LT(steps, 3 * particles);
  // Equal separations must not send everyone to the same neighbour again and again.
  EXPECT_LT(clusterAntiKt(Event(particles, particle(1, 0, 0))).second, 3 * particles);
}

TEST(Clustering, AnEventPastTheLimitIsRefused) {
  Queue queue{Device{{.backend = "cpu"}}};
  const Particles particles = batchOf(std::vector<Event>{{particle(1, 0, 0)}});
  const std::vector<int> counts{detail::PseudoJets::mostParticles + 1};
  const auto countsThere = queue.upload(counts);
  const auto rows = queue.zeros<int>(counts[0]);
  const EventTiles tiles{queue, particles, {particles.offsets.on(queue), countsThere, rows}};
  EXPECT_THROW(findDurhamResolutions(queue, tiles), InputError);
}

TEST(EventShapes, BitsDependOnNeitherBackendNorBatch) {
  std::vector<Event> events = randomEvents(75, 0, 70);
  events.push_back(randomEvents(1, 2000, 2000).front());
  const auto numbersOf = [](const std::vector<Found>& found) {
    std::vector<double> numbers(found.size() * sizeof(Found) / sizeof(double));
    std::memcpy(numbers.data(), found.data(), found.size() * sizeof(Found));
    return numbers;
  };
  const std::vector<double> expected = numbersOf(find(events, Device{{.backend = "scalar"}}));
  for (const Device& device : everyDevice()) {
    for (const std::size_t batchSize : {1, 13, 100}) {
      std::vector<Found> found;
      for (std::size_t first = 0; first < events.size(); first += batchSize) {
        const auto part = find({&events[first], std::min(batchSize, events.size() - first)}, device);
        found.insert(found.end(), part.begin(), part.end());
      }
      EXPECT_EQ(numbersOf(found), expected) << labelOf(device) << ", batches of " << batchSize;
    }
  }
}

}  // namespace
}  // namespace bt::test
