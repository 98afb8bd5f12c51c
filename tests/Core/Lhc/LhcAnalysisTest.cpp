#include "Core/Lhc/LhcAnalysis.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "../Compute/Devices.h"
#include "../EventShapes/Events.h"
#include "Core/Analysis/Histogram.h"
#include "Core/Base/Error.h"

namespace bt::test {
namespace {

Row massless(int pdgId, double pt, double eta, double phi, int parent = -1) {
  const float charge = std::abs(pdgId) == 11 || std::abs(pdgId) == 13 ? (pdgId > 0 ? -1.0F : 1.0F) : 0.0F;
  return {.pdgId = pdgId,
          .charge = charge,
          .px = pt * std::cos(phi),
          .py = pt * std::sin(phi),
          .pz = pt * std::sinh(eta),
          .parent = parent};
}

/// A pair of 90 GeV at rest, and then the others.
Event withPair(const Event& others, int code = 13) {
  Event event{massless(code, 45, 0, 0), massless(-code, 45, 0, pi<double>)};
  event.insert(event.end(), others.begin(), others.end());
  return event;
}

/// To half of `step`, and NaN if the event fills no bin.
double measure(const Event& event, LhcQuantity quantity, double step = 0.1) {
  const LhcAnalysis analysis{
      {.histograms = {{"x", "", quantity, false, evenEdges(2000, -step / 2, 1999.5 * step)}}}};
  Queue queue{Device{{.backend = "cpu"}}};
  for (const MeasuredBin& bin : analysis.predict(analysis.analyse(queue, batchOf({&event, 1})), 0)) {
    if (bin.value != 0) {
      EXPECT_NEAR(bin.value * step, 1, 1e-9);
      return (bin.low + bin.high) / 2;
    }
  }
  return std::nan("");
}

bool isFiducial(const Event& event) {
  return !std::isnan(measure(event, LhcQuantity::pairMass));
}

TEST(LeptonPair, HasItsKinematics) {
  const Event event{massless(11, 50, 1.2, 3), massless(-11, 35, 0.2, 0.4)};
  const FourVector<double> sum = fourMomentum(event[0]) + fourMomentum(event[1]);
  EXPECT_NEAR(measure(event, LhcQuantity::pairMass), std::sqrt(dot(sum, sum)), 0.05);
  EXPECT_NEAR(measure(event, LhcQuantity::pairPt), std::hypot(sum.p.x, sum.p.y), 0.05);
  EXPECT_NEAR(measure(event, LhcQuantity::pairRapidity, 1e-3), std::atanh(sum.p.z / sum.e), 5e-4);
  const double sinThetaStar = std::sqrt(1 - square(std::tanh(0.5)));
  EXPECT_NEAR(measure(event, LhcQuantity::pairPhiStar, 1e-3), std::tan((pi<double> - 2.6) / 2) * sinThetaStar,
              5e-4);
}

TEST(LeptonPair, MustPassEachCut) {
  EXPECT_TRUE(isFiducial(withPair({})));
  EXPECT_FALSE(isFiducial({massless(13, 26.9, 0, 0), massless(-13, 70, 0, 3)}));
  EXPECT_TRUE(isFiducial({massless(13, 27.1, 0, 0), massless(-13, 70, 0, 3)}));
  EXPECT_FALSE(isFiducial({massless(13, 45, 2.4, 0), massless(-13, 45, 2.51, 3)}));
  EXPECT_FALSE(isFiducial({massless(13, 32.9, 0, 0), massless(-13, 33, 0, pi<double>)}));
  EXPECT_FALSE(isFiducial({massless(13, 58.1, 0, 0), massless(-13, 58, 0, pi<double>)}));
  EXPECT_FALSE(isFiducial({massless(13, 45, 0, 0), massless(13, 45, 0, 3)}));
  EXPECT_FALSE(isFiducial({massless(13, 45, 0, 0), massless(-11, 45, 0, 3)}));
  EXPECT_FALSE(isFiducial(withPair(withPair({}, 11))));
  EXPECT_FALSE(isFiducial({}));
}

TEST(LeptonPair, IsPromptAndDressedWithPromptPhotons) {
  const Row pion{.pdgId = 111, .status = ParticleStatus::decayed, .endVertex = 2};
  const Row boson{.pdgId = 23, .status = ParticleStatus::decayed, .parent = 2, .endVertex = 2};  // a loop
  EXPECT_NEAR(measure(withPair({boson, massless(22, 5, 0.09, 0, 2)}), LhcQuantity::pairPt), 5, 1e-9);
  EXPECT_NEAR(measure(withPair({boson, massless(22, 5, 0.11, 0, 2)}), LhcQuantity::pairPt), 0, 1e-9);
  EXPECT_NEAR(measure(withPair({pion, massless(22, 5, 0.09, 0, 2)}), LhcQuantity::pairPt), 0, 1e-9);
  for (const int code : {15, 511}) {
    Event event = withPair({{.pdgId = code, .status = ParticleStatus::decayed, .endVertex = 2}});
    event[0].parent = 2;
    EXPECT_FALSE(isFiducial(event));
  }
}

TEST(LhcJets, LeaveOutThePairAndNeutrinos) {
  const Event event =
      withPair({massless(130, 20, 1, 3.1), massless(130, 20, 1, -3.1), massless(14, 80, -1, 1),
                massless(130, 60, -2, 2), massless(130, 29, 0, 1), massless(130, 70, 4.5, 1)});
  EXPECT_NEAR(measure(event, LhcQuantity::jets), 2, 1e-9);
  EXPECT_NEAR(measure(event, LhcQuantity::leadingJetPt), 60, 1e-9);
  EXPECT_NEAR(measure(event, LhcQuantity::leadingJetRapidity), 2, 1e-9);
  EXPECT_NEAR(measure(event, LhcQuantity::secondJetPt), 40, 1e-9);
  EXPECT_NEAR(measure(event, LhcQuantity::chargedMultiplicity), 2, 1e-9);
  EXPECT_TRUE(std::isnan(measure(withPair({}), LhcQuantity::leadingJetPt)));
}

TEST(LhcJets, SurviveParticlesAlongTheBeamAndOnTopOfEachOther) {
  const Event event{particle(0, 0, 100), particle(0, 0, 0), particle(20, 0, 5), particle(20, 0, 5)};
  EXPECT_NEAR(measure(event, LhcQuantity::leadingJetPt), 40, 1e-9);
}

TEST(LhcAnalysis, WeightsEventsAndNormalisesToTheirKind) {
  const std::vector<Event> events{
      withPair({}), withPair({massless(130, 35, 0, 1)}), {massless(130, 35, 0, 1)}};
  EventInfo info;
  info.offsets = {0, 1, 2, 3};
  info.weight = {3, -1, 6};
  const std::vector<double> edges{-0.5, 0.5, 1.5};
  const LhcAnalysis analysis{{.histograms = {{"a", "", LhcQuantity::jets, true, edges},
                                             {"b", "", LhcQuantity::jets, false, edges}}}};
  Queue queue{Device{{.backend = "cpu"}}};
  const LhcSums sums = analysis.analyse(queue, batchOf(events), &info);
  EXPECT_DOUBLE_EQ(analysis.predict(sums, 0)[1].value, -1.0 / 2);
  EXPECT_DOUBLE_EQ(analysis.predict(sums, 1)[1].value, 5.0 / 8);
  EXPECT_DOUBLE_EQ(analysis.predict(sums, 1)[1].error, std::sqrt(37.0) / 8);
  EXPECT_DOUBLE_EQ(LhcAnalysis::meanChargedMultiplicity(sums), 4.0 / 8);
}

TEST(LhcAnalysis, SumsDependOnNeitherBackendNorBatch) {
  std::mt19937_64 random{1};
  std::vector<Event> events(41);
  std::ranges::generate(events,
                        [&] { return withPair(randomJets(random, static_cast<int>(random() % 200))); });
  const LhcAnalysis analysis;
  Queue scalar{Device{{.backend = "scalar"}}};
  const LhcSums expected = analysis.analyse(scalar, batchOf(events));
  for (const Device& device : everyDevice()) {
    Queue queue{device};
    LhcSums total = analysis.emptySums();
    total.load(analysis.analyse(queue, batchOf(std::span{events}.first(13))).save());
    total.merge(analysis.analyse(queue, batchOf(std::span{events}.subspan(13))));
    EXPECT_EQ(total.save(), expected.save()) << labelOf(device);
  }
  EXPECT_THROW(analysis.emptySums().load("nonsense"), InputError);
}

}  // namespace
}  // namespace bt::test
