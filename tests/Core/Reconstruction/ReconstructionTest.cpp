#include <gtest/gtest.h>

#include <map>

#include "../EventShapes/Events.h"
#include "Core/Base/Error.h"
#include "Core/Reconstruction/ClusterValidation.h"
#include "Core/Reconstruction/Clustering.h"
#include "Core/Reconstruction/PeakFit.h"
#include "Core/Reconstruction/V0Finder.h"
#include "Core/Reconstruction/V0Validation.h"
#include "Core/Simulation/TrueState.h"

namespace bt::test {
namespace {

using Vector = ThreeVector<double>;

constexpr SolenoidField solenoid{.central = 3.8F};
constexpr double kaonMass = 0.4976;

/// One K0S in each event. Its tracks are moved back along the simulation's helix, and smeared there.
struct Decays {
  explicit Decays(int events, double smearing) {
    constexpr std::array errors{0.05, 0.08, 1e-3, 1e-3, 5e-3};
    std::mt19937_64 random{2};
    std::uniform_real_distribution<double> flat;
    std::normal_distribution<double> gaussian;
    std::array<std::vector<float>, 6> states;
    std::vector<int> offsets{0};
    for (int event = 0; event < events; ++event) {
      const double cosine = 1.6 * flat(random) - 0.8;
      const Vector flight = direction(cosine, flat(random));
      const FourVector<double> kaon = onShell((1 + 4 * flat(random)) * flight, kaonMass);
      const Vector vertex = (30 + 100 * flat(random)) * flight;
      vertices.push_back(vertex);
      const double helicity = 1.4 * flat(random) - 0.7;
      const Vector atRest = twoBodyMomentum(kaonMass, constants::pionMass, constants::pionMass) *
                            directionAbout(flight, helicity, flat(random));
      for (const double charge : {1.0, -1.0}) {
        const Vector p = fromRestFrame(onShell(charge * atRest, constants::pionMass), kaon, kaonMass).p;
        TrueState state{vertex.x, vertex.y, vertex.z, 1, 0, 0, 0, charge};
        state.setMomentum(p.x, p.y, p.z);
        state.advance(-std::hypot(vertex.x, vertex.y), state.curvature(solenoid, 0));
        std::array<double, 5> shift{};
        for (std::size_t i = 0; i < shift.size(); ++i) {
          shift[i] = smearing * errors[i] * gaussian(random);
        }
        const std::array values{state.x - shift[0] * state.sinPhi,
                                state.y + shift[0] * state.cosPhi,
                                state.z + shift[1],
                                std::atan2(state.sinPhi, state.cosPhi) + shift[2],
                                state.cotTheta + shift[3],
                                charge / state.pt + shift[4]};
        for (std::size_t i = 0; i < values.size(); ++i) {
          states[i].push_back(static_cast<float>(values[i]));
        }
      }
      offsets.push_back(2 * event + 2);
    }
    tracks.offsets = offsets;
    std::size_t next = 0;
    for (Column<float>* column :
         {&tracks.x, &tracks.y, &tracks.z, &tracks.phi, &tracks.cotTheta, &tracks.qOverPt}) {
      *column = states[next++];
    }
    for (int i = 0, element = 0; i < 5; ++i) {
      for (int j = 0; j <= i; ++j) {
        tracks.covariance[element++] = std::vector<float>(2 * events, i == j ? square(errors[i]) : 0);
      }
    }
  }

  V0s find(const V0Config& config, const BeamSpot* beam = nullptr) const {
    Queue queue{Device{{.backend = "cpu"}}};
    return V0Finder{config, solenoid}.find(queue, tracks, beam);
  }

  Tracks tracks;
  std::vector<Vector> vertices;
};

TEST(V0Finder, ExactTracksGiveTheVertexAndTheMass) {
  const Decays decays{300, 0};
  const V0s v0s = decays.find({.minImpactSignificance = 0, .minFlightSignificance = 0});
  ASSERT_EQ(v0s.size(), 300);
  for (int row = 0; row < v0s.size(); ++row) {
    // Single precision, magnified where the tracks are nearly parallel.
    EXPECT_LT(length(Vector{v0s.x.host()[row], v0s.y.host()[row], v0s.z.host()[row]} - decays.vertices[row]),
              2e-3);
    EXPECT_NEAR(v0s.mass.host()[row], kaonMass, 1e-5);
    EXPECT_EQ(v0s.negative.host()[row], 1);
  }
}

TEST(V0Finder, ChiSquaredAndFlightErrorAreRight) {
  constexpr int events = 3000;
  const Decays decays{events, 1};
  const V0s v0s = decays.find({.minImpactSignificance = 0, .maxChi2 = 100, .minFlightSignificance = 0});
  ASSERT_EQ(v0s.size(), events);
  Moments chi2;
  Moments pull;
  for (int row = 0; row < events; ++row) {
    const double radius = std::hypot(v0s.x.host()[row], v0s.y.host()[row]);
    const double error = radius / v0s.flightSignificance.host()[row];
    chi2.add(v0s.chi2.host()[row], 1);
    const double offset = (radius - std::hypot(decays.vertices[row].x, decays.vertices[row].y)) / error;
    if (std::abs(offset) < 5) {
      pull.add(offset, 1);
    }
  }
  // Where the two crossings of the circles are close, the tracks cannot tell which is the vertex.
  EXPECT_GT(pull.entries, 0.99 * events);
  // Four standard errors.
  EXPECT_NEAR(chi2.mean(), 1, 0.1);
  EXPECT_NEAR(pull.width(), 1, 0.05);
}

TEST(V0Finder, EachCutActs) {
  const Decays decays{1, 1};
  ASSERT_EQ(decays.find({}).size(), 1);
  for (const V0Config& config : {V0Config{.positiveMass = 0.938},
                                 {.minMass = 0.55},
                                 {.maxMass = 0.45},
                                 {.minImpactSignificance = 1e4},
                                 {.maxChi2 = 1e-9},
                                 {.minFlightSignificance = 1e5},
                                 {.maxPointingAngle = 1e-7}}) {
    EXPECT_EQ(decays.find(config).size(), 0);
  }
  BeamSpot atVertex;
  atVertex.x = {static_cast<float>(decays.vertices[0].x)};
  atVertex.y = {static_cast<float>(decays.vertices[0].y)};
  for (Column<float>* column :
       {&atVertex.z, &atVertex.sigmaX, &atVertex.sigmaY, &atVertex.dxdz, &atVertex.dydz}) {
    *column = {0};
  }
  EXPECT_EQ(decays.find({.maxPointingAngle = 4}, &atVertex).size(), 0);
  EXPECT_EQ(Decays(0, 0).find({}).events(), 0);
}

struct Shower {
  double energy, eta, phi;
};

/// The second of three events has these showers, each exponential over 0.4 towers.
CaloClusters clustersOf(const std::vector<Shower>& showers, const ClusteringConfig& config = {}) {
  constexpr int hitsEach = 4000;
  std::mt19937_64 random{3};
  std::exponential_distribution<double> distance{1 / (0.4 * 0.0174)};
  std::vector<float> x, y, z;
  std::vector<double> energy;
  std::vector<int> primary;
  for (int hit = 0; hit < hitsEach * std::ssize(showers); ++hit) {
    const Shower& shower = showers[hit / hitsEach];
    const double away = std::min(distance(random), 0.034);
    x.push_back(static_cast<float>(1400 * std::cos(shower.phi + away * std::cos(hit))));
    y.push_back(static_cast<float>(1400 * std::sin(shower.phi + away * std::cos(hit))));
    z.push_back(static_cast<float>(1400 * std::sinh(shower.eta + away * std::sin(hit))));
    energy.push_back(shower.energy / hitsEach);
    primary.push_back(hit / hitsEach);
  }
  CaloHits hits;
  hits.offsets = {0, 0, static_cast<int>(x.size()), static_cast<int>(x.size())};
  hits.x = x;
  hits.y = y;
  hits.z = z;
  hits.energy = energy;
  hits.primary = primary;
  Queue queue{Device{{.backend = "cpu"}}};
  return findClusters(queue, hits, config);
}

TEST(Clustering, AShowerGivesOneClusterAnywhere) {
  for (const double phi : {0.0, 1e-3, -0.7, 2.0, pi<double>, -pi<double>}) {
    for (const double eta : {0.0, -1.2, 0.51}) {
      const CaloClusters clusters = clustersOf({{2, eta, phi}}, {.energyScale = 1.5});
      ASSERT_EQ(clusters.size(), 1);
      EXPECT_EQ(clusters.offsets.host()[2] - clusters.offsets.host()[1], 1);
      EXPECT_NEAR(clusters.energy.host()[0], 3, 1e-5);
      // A seventh of a tower; its middle alone would be off by up to a half.
      EXPECT_NEAR(clusters.eta.host()[0], eta, 0.0025);
      EXPECT_NEAR(wrapAngle(clusters.phi.host()[0] - phi), 0, 0.0025);
    }
  }
}

TEST(Clustering, OverlappingShowersShareTheirTowers) {
  const CaloClusters clusters = clustersOf({{1, 0.01, -0.026}, {3, 0.01, 0.026}, {0.04, 1, 1}});
  ASSERT_EQ(clusters.size(), 2);
  EXPECT_NEAR(clusters.energy.host()[0] + clusters.energy.host()[1], 4, 1e-5);
  EXPECT_NEAR(clusters.energy.host()[1], 1, 0.05);
  EXPECT_EQ(clusters.particle.host()[0], 1);
  EXPECT_EQ(clusters.particle.host()[1], 0);
  EXPECT_GT(clusters.purity.host()[1], 0.9);
  EXPECT_LT(clusters.purity.host()[1], 1);
  EXPECT_EQ(clustersOf({}).events(), 3);
  EXPECT_THROW(clustersOf({}, {.phiTowers = 4}), InputError);
}

TEST(PeakFit, FindsAPeakAnywhereOnASlopeWithinItsError) {
  std::mt19937_64 random{4};
  std::uniform_real_distribution<double> flat;
  Moments pull;
  for (int trial = 0; trial < 100; ++trial) {
    Histogram histogram{"", "", evenEdges(100, 2, 3)};
    for (int entry = 0; entry < 3000; ++entry) {
      histogram.fill(2 + std::sqrt(flat(random)));
    }
    EXPECT_FALSE(fitPeak(histogram));
    std::normal_distribution<double> peak{2.15 + 0.7 * flat(random), 0.01 + 0.02 * flat(random)};
    for (int entry = 0; entry < 1000; ++entry) {
      histogram.fill(peak(random));
    }
    const Peak fitted = fitPeak(histogram).value();
    pull.add((fitted.position - peak.mean()) / fitted.positionError, 1);
    EXPECT_NEAR(fitted.width / peak.stddev(), 1, 0.2);
    EXPECT_NEAR(fitted.entries, 1000, 200);
  }
  // Three standard errors.
  EXPECT_NEAR(pull.mean(), 0, 0.3);
  EXPECT_NEAR(pull.width(), 1, 0.22);
  EXPECT_FALSE(fitPeak({"", "", evenEdges(100, 0, 1)}));
}

template <class Validation>
double figureOf(const Validation& validation, const std::string& name) {
  const auto figures = validation.figures();
  return std::map(figures.begin(), figures.end()).at(name);
}

TEST(V0Validation, CountsDecaysAndCandidates) {
  const auto pion = [](int parent, double pt) {
    return Row{.charge = 1, .px = pt, .x = 20, .parent = parent};
  };
  const Row kaon{.pdgId = 310, .status = 2, .mass = 0.5};
  // Found; both tracks but no vertex; one track; too soft.
  const Event event{kaon,       kaon,       kaon,       kaon,       pion(0, 1), pion(0, 1),
                    pion(1, 1), pion(1, 1), pion(2, 1), pion(2, 1), pion(3, 1), pion(3, 0.1)};
  TrackTruth labels;
  labels.offsets = {0, 6};
  labels.particle = {4, 5, 6, 7, 8, -1};
  V0s v0s;
  v0s.offsets = {0, 4};
  v0s.positive = {0, 0, 5, 4};
  v0s.negative = {1, 2, 3, 5};
  v0s.mass = {0.51F, 0.45F, 0.45F, 0.45F};
  v0s.x = {21, 1, 1, 1};
  v0s.y = {0, 0, 0, 0};
  V0Validation validation{{}};
  validation.add(v0s, labels, batchOf({&event, 1}));
  EXPECT_EQ(figureOf(validation, "efficiency"), 1.0 / 3);
  EXPECT_EQ(figureOf(validation, "efficiency_given_tracks"), 0.5);
  EXPECT_EQ(figureOf(validation, "purity"), 0.25);
  EXPECT_NEAR(figureOf(validation, "mass_bias_gev"), 0.01, 1e-6);
  v0s.negative = {1, 2, 3, 6};
  EXPECT_THROW(validation.add(v0s, labels, batchOf({&event, 1})), InputError);
}

TEST(ClusterValidation, CountsPhotonsAndPairs) {
  const Event event{{.pdgId = 111, .status = 2},         {.pdgId = 22, .px = 1, .parent = 0},
                    {.pdgId = 22, .py = 1, .parent = 0}, {.pdgId = 22, .px = -1},
                    {.pdgId = 22, .status = 0, .px = 1}, {.pdgId = 22, .px = 1, .pz = 5}};
  CaloClusters clusters;
  clusters.offsets = {0, 3};
  clusters.energy = {0.9F, 0.8F, 0.3F};
  clusters.eta = {0, 0, 0.1F};
  clusters.phi = {0, pi<float> / 2, 0};
  clusters.particle = {1, 2, 1};
  clusters.purity = {1, 1, 1};
  ClusterValidation validation{{}};
  validation.add(clusters, batchOf({&event, 1}));
  EXPECT_EQ(figureOf(validation, "efficiency"), 2.0 / 3);
  EXPECT_EQ(figureOf(validation, "split_off_rate"), 1.0 / 3);
  EXPECT_NEAR(figureOf(validation, "energy_response"), 0.85, 1e-6);
  EXPECT_EQ(validation.histograms()[0].total().entries, 3);
  EXPECT_NEAR(validation.histograms()[1].total().mean(), std::sqrt(2 * 0.9 * 0.8), 1e-6);
}

}  // namespace
}  // namespace bt::test
