#include "Core/Analysis/TrackValidation.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <map>
#include <random>

#include "Bridge/MkFit/EventReader.h"
#include "Core/Base/Error.h"
#include "Core/Base/Units.h"

namespace bt {
namespace {

using Lists = std::vector<std::vector<int>>;
using Kind = TrackMatch::Kind;

constexpr SolenoidField field{.central = 2};

void setLists(HitLists& product, const std::vector<Lists>& events) {
  std::vector<int> offsets{0};
  std::vector<int> hitOffsets{0};
  std::vector<int> hits;
  for (const Lists& lists : events) {
    offsets.push_back(offsets.back() + static_cast<int>(lists.size()));
    for (const auto& list : lists) {
      hits.insert(hits.end(), list.begin(), list.end());
      hitOffsets.push_back(static_cast<int>(hits.size()));
    }
  }
  product.offsets = offsets;
  product.hitOffsets = hitOffsets;
  product.hit = hits;
}

/// Every track is at the origin, along x, with pT = 1 GeV and errors of 0.5.
Tracks tracksWith(const std::vector<Lists>& events) {
  Tracks tracks;
  setLists(tracks, events);
  for (Column<float>* column : {&tracks.x, &tracks.y, &tracks.z, &tracks.phi, &tracks.cotTheta}) {
    *column = std::vector(tracks.size(), 0.0F);
  }
  tracks.qOverPt = std::vector(tracks.size(), 1.0F);
  for (const int variance : {0, 2, 5, 9, 14}) {
    tracks.covariance[variance] = std::vector(tracks.size(), 0.25F);
  }
  return tracks;
}

/// Hit 10 p + l is that of particle p on layer l, for four particles; hits 40 to 49 are noise.
/// The first three particles have seeds of three hits. The last is in the endcap.
class SmallEvent : public testing::Test {
protected:
  SmallEvent() {
    std::vector<int> layers;
    std::vector<int> owners;
    for (int hit = 0; hit < 50; ++hit) {
      layers.push_back(hit % 10);
      owners.push_back(hit < 40 ? hit / 10 : -1);
    }
    hits.offsets = {0, 50};
    hits.layer = layers;
    truth.offsets = {0, 50};
    truth.particle = owners;
    for (Column<float>* column : {&truth.x, &truth.y, &truth.z, &truth.px, &truth.py, &truth.pz}) {
      *column = std::vector(50, 0.0F);
    }
    particles.offsets = {0, 4};
    for (Column<double>* column : {&particles.x, &particles.y, &particles.z, &particles.py}) {
      *column = {0, 0, 0, 0};
    }
    particles.px = {1, 1, 2.5, 1};
    particles.pz = {0.5, 0, 0, 3};
    particles.charge = {1, 1, 1, 1};
    setLists(seeds, {{{0, 1, 2}, {10, 11, 12}, {20, 21, 22}}});
  }

  TracksAndTruth with(const Lists& lists) {
    tracks = tracksWith({lists});
    return {tracks, hits, truth, particles, &seeds};
  }

  TrackValidation validate(const Lists& lists) {
    TrackValidation validation{field};
    validation.add(with(lists));
    return validation;
  }

  const Lists mixed{{0, 1, 2, 3, 4, 5, 6, 7, 8, 49},  {0, 1, 2, 3, 4, 5, 6},
                    {10, 11, 12, 13, 14, 15, 46, 47}, {20, 21, 22, 23},
                    {30, 31, 32, 33, 34, 35, 36, 37}, {40, 31, 32, 33, 34, 35, 36}};
  Hits hits;
  HitTruth truth;
  Particles particles;
  Seeds seeds;
  Tracks tracks;
};

TEST_F(SmallEvent, GivenHitsEarnNothingButCountAgainstAnotherParticle) {
  const auto kindOf = [&](const std::vector<int>& list) {
    return matchTracks(with({list}), 0).tracks[0].kind;
  };
  EXPECT_EQ(kindOf({0, 1, 2, 3, 4, 5, 16}), Kind::match);  // three good of four
  EXPECT_EQ(kindOf({0, 1, 2, 3, 4, 15, 16}), Kind::fake);
  EXPECT_EQ(kindOf({10, 11, 12, 3, 4, 5, 6, 7, 8, 9}), Kind::fake);
  EXPECT_EQ(kindOf({0, 1, 2, 43, 44, 45, 46}), Kind::fake);
  EXPECT_EQ(kindOf({0, 1, 2, 3, 4, 5, 5}), Kind::tooShort);
  EXPECT_EQ(kindOf({0, 1, 2, 10, 11, 3, 4}), Kind::tooShort);
  EXPECT_EQ(kindOf({}), Kind::tooShort);
  EXPECT_FALSE(matchTracks(with({{0, 1, 2, 3, 4, 5, 16}}), 0).particles[0].found);  // three new hits of seven
  EXPECT_EQ(matchTracks(with({{0, 1, 2}}), 0, {.minHits = 3, .minNewHits = 0}).tracks[0].particle, 0);
}

TEST_F(SmallEvent, TheAcceptanceChoosesParticles) {
  particles.x = {0, 30, 100, 0};
  particles.pdgId = {-310, 211, 211, 211};
  particles.parent = {-1, 2, 0, 7};
  BeamSpot beam;
  beam.offsets = {0, 1};
  beam.x = {50};
  beam.z = {-1000};
  beam.dxdz = {0.05F};
  beam.y = {0};
  beam.dydz = {0};
  const auto accepted = [&](const TrackAcceptance& acceptance, const BeamSpot* spot = nullptr) {
    TracksAndTruth input = with({});
    input.beamSpot = spot;
    std::vector<int> rows{0, 1, 2, 3};
    std::erase_if(rows, [&](int particle) { return !acceptance.accepts(input, 0, particle); });
    return rows;
  };
  EXPECT_EQ(accepted({}), (std::vector{0, 1, 2, 3}));
  EXPECT_EQ(accepted({.minPt = 2}), std::vector{2});
  EXPECT_EQ(accepted({.maxEta = 1}), (std::vector{0, 1, 2}));
  EXPECT_EQ(accepted({.minRadius = 20, .maxRadius = 35}), std::vector{1});
  EXPECT_EQ(accepted({.maxRadius = 35}, &beam), std::vector{2});
  EXPECT_EQ(accepted({.parents = {310}}), std::vector{2});
}

TEST_F(SmallEvent, RatesKeepToTheAcceptanceAndAreSharedAmongAlgorithms) {
  const TrackValidationConfig config{
      .rules = {.minLayers = 1, .minHits = 3, .minNewHits = 0, .completeness = 0},
      .acceptance = {.minPt = 0.9, .maxEta = 1}};
  tracks = tracksWith({{{0, 1, 2, 40}, {4, 5, 6}, {10, 11, 12}, {20, 21, 42}, {43, 44, 45}, {30, 31, 32}}});
  tracks.algorithm = {4, 5, 5, 5, 5, 4};
  tracks.qOverPt = {1, 1, 1, 1, 2, 1};
  TrackValidation part{field, config};
  part.add({tracks, hits, truth, particles});
  TrackValidation twice{field, config};
  twice.load(part.save());
  twice.merge(part);

  const TrackCounts& counts = part.counts();
  EXPECT_EQ(std::tuple(counts.findable, counts.found, counts.tracks, counts.outOfRange),
            std::tuple(3, 2, 5, 1));
  const auto shareOf = [&](int algorithm) {
    const AlgorithmCounts& share = twice.byAlgorithm().at(algorithm);
    return std::tuple(share.found, share.tracks, share.fake, share.duplicate);
  };
  EXPECT_EQ(shareOf(4), std::tuple(2, 4, 0, 0));
  EXPECT_EQ(shareOf(5), std::tuple(2, 6, 2, 2));
  EXPECT_EQ(part.pulls(TrackerPart::endcap, 0).total().entries, 0);

  const TrackTruth labels = labelTracks({tracks, hits, truth, particles}, 0.75);
  EXPECT_TRUE(std::ranges::equal(labels.particle.host(), std::vector{0, 0, 1, -1, -1, 3}));
}

TEST_F(SmallEvent, AParticlesHitsMayShareLayers) {
  hits.layer = std::vector(50, 0);
  EXPECT_FALSE(matchTracks(with({}), 0).particles[0].findable);
  EXPECT_TRUE(matchTracks(with({}), 0, {.minLayers = 1, .minParticleHits = 10}).particles[0].findable);
  EXPECT_FALSE(matchTracks(with({}), 0, {.minLayers = 1, .minParticleHits = 11}).particles[0].findable);
}

TEST_F(SmallEvent, RatesAreThoseCountedByHand) {
  const TrackValidation validation = validate(mixed);
  const auto named = validation.namedRates();
  const std::map<std::string, double> expected{{"efficiency", 2.0 / 4},
                                               {"seeded_efficiency", 1.0 / 3},
                                               {"fake_rate", 1.0 / 5},
                                               {"duplicate_rate", 2.0 / 5},
                                               {"hit_efficiency", 14.0 / 31},
                                               {"hit_purity", 24.0 / 26},
                                               {"share_90_percent_hits", 1.0 / 4},
                                               {"share_60_percent_hits", 3.0 / 4}};
  EXPECT_EQ((std::map<std::string, double>{named.begin(), named.end()}), expected);

  const Estimate efficiency = validation.rateCurves().front();
  const auto at = [&](double pt) {
    return efficiency.values[std::ranges::upper_bound(efficiency.edges, pt) - efficiency.edges.begin()];
  };
  EXPECT_EQ(efficiency.name, "efficiency_pt");
  EXPECT_EQ(at(1), 2.0 / 3);
  EXPECT_EQ(at(2.5), 0);

  EXPECT_EQ(validation.counts().notCompared, 1);  // the track that starts with noise
  EXPECT_EQ(validation.residuals(TrackerPart::barrel, 3).total().mean(), -0.5);
  EXPECT_EQ(validation.pulls(TrackerPart::endcap, 3).total().mean(), -6);
}

TEST_F(SmallEvent, ResidualsAreTakenOnTheTracksPlane) {
  // The positive particle 0 turns clockwise about (0, -radius). The track is put a little off its helix.
  const double radius = 1 / (constants::bending * field.central);
  const double turn = 0.2;
  const TracksAndTruth input = with({{0, 1, 2, 3, 4, 5, 6}});
  tracks.x = {static_cast<float>((radius + 0.3) * std::sin(turn))};
  tracks.y = {static_cast<float>((radius + 0.3) * std::cos(turn) - radius)};
  tracks.z = {static_cast<float>(0.5 * radius * turn - 2)};
  tracks.phi = {static_cast<float>(-turn + 1e-3)};
  tracks.cotTheta = {0.75F};
  tracks.qOverPt = {0.875F};
  const auto expectResiduals = [&](const std::array<double, 5>& expected) {
    const TrackResiduals found = residualsOf(input, field, 0, 0, 0).value_or(TrackResiduals{});
    for (int i = 0; i < 5; ++i) {  // tilting the plane by 1 mrad moves the crossing by 0.3 um
      EXPECT_NEAR(found.residual[i], expected[i], 1e-3 * std::abs(expected[i])) << trackParameterNames[i];
      EXPECT_EQ(found.pull[i], 2 * found.residual[i]);
    }
  };
  expectResiduals({0.3, -2, 1e-3, 0.25, -0.125});

  // A true state at the hit, here one a little further on and 1 mm higher, replaces the vertex.
  const double later = turn + 0.01;
  truth.x = std::vector(50, static_cast<float>(radius * std::sin(later)));
  truth.y = std::vector(50, static_cast<float>(radius * (std::cos(later) - 1)));
  truth.z = std::vector(50, static_cast<float>(0.5 * radius * later + 1));
  truth.px = std::vector(50, static_cast<float>(std::cos(later)));
  truth.py = std::vector(50, static_cast<float>(-std::sin(later)));
  truth.pz = std::vector(50, 0.5F);
  expectResiduals({0.3, -3, 1e-3, 0.25, -0.125});

  tracks.covariance[0] = {-1};
  EXPECT_FALSE(residualsOf(input, field, 0, 0, 0));
}

TEST_F(SmallEvent, PartsMergeAndLoadToExactlyTheWhole) {
  const Lists other{{20, 21, 22, 23, 24, 25, 26}};
  TrackValidation whole = validate(mixed);
  whole.add(with(other));
  TrackValidation merged = validate(other);
  merged.merge(validate(mixed));
  TrackValidation loaded{field};
  loaded.load(validate(other).save());
  loaded.load(validate(mixed).save());
  EXPECT_TRUE(merged.save() == whole.save());
  EXPECT_TRUE(loaded.save() == whole.save());
  EXPECT_EQ(loaded.counts().found, 3);
}

TEST_F(SmallEvent, DamagedSumsAreRefusedAndChangeNothing) {
  TrackValidation validation = validate(mixed);
  const std::string bytes = validation.save();
  std::mt19937 engine{1};
  for (int trial = 0; trial < 50; ++trial) {
    EXPECT_THROW(validation.load(bytes.substr(0, engine() % bytes.size())), InputError);
  }
  EXPECT_THROW(validation.load(bytes + "x"), InputError);
  EXPECT_THROW(validation.load(TrackValidation{field, {.ptEdges = {1, 2}}}.save()), InputError);
  EXPECT_TRUE(validation.save() == bytes);
}

TEST_F(SmallEvent, RowsOutsideTheEventAreRefused) {
  EXPECT_THROW(validate({{0, 50}}), InputError);
  EXPECT_THROW(validate({{-1}}), InputError);
  particles.offsets = {0, 3};
  EXPECT_THROW(validate({}), InputError);
}

/// Up to two tracks for each particle, with hits dropped or exchanged for others, as lists and as score.py's
/// CSV.
std::vector<Lists> spoiltTracks(const mkfit::Events& events, std::ostream& csv) {
  std::mt19937 engine{2};
  std::vector<Lists> result(events.hits.events());
  csv << "event,track,layer,hit\n";
  for (int event = 0; event < events.hits.events(); ++event) {
    const int first = events.hits.offsets.host()[event];
    const auto layers =
        events.hits.layer.host().subspan(first, events.hits.offsets.host()[event + 1] - first);
    std::map<int, std::vector<int>> byParticle;
    for (int hit = 0; hit < std::ssize(layers); ++hit) {
      byParticle[events.hitTruth.particle.host()[first + hit]].push_back(hit);
    }
    byParticle.erase(-1);
    for (const auto& [particle, hits] : byParticle) {
      for (auto copies = engine() % 3; copies > 0; --copies) {
        std::vector<int>& track = result[event].emplace_back();
        const auto spoilt = engine() % 60;
        for (const int own : hits) {
          const auto fate = engine() % 100;
          if (track.empty() || fate >= spoilt || fate % 3 == 0) {
            const int hit = fate >= spoilt ? own : static_cast<int>(engine() % layers.size());
            track.push_back(hit);
            csv << event << ',' << result[event].size() << ',' << layers[hit] << ','
                << hit - (std::ranges::lower_bound(layers, layers[hit]) - layers.begin()) << '\n';
          }
        }
      }
    }
  }
  return result;
}

TEST(TrackValidation, DefaultsGiveTheFiguresOfTheReferenceScorer) {
  const char* shared = std::getenv("BT_SHARED_DIR");
  const std::filesystem::path folder =
      std::filesystem::path{shared != nullptr ? shared : ""} / "reference/tracking";
  if (!exists(folder / "score.py") || !std::filesystem::exists(BT_PYTHON)) {
    GTEST_SKIP() << "needs score.py under BT_SHARED_DIR, and the project's Python environment";
  }
  const std::filesystem::path stem = concat(testing::TempDir(), "validation_", getpid());
  const std::filesystem::path csv = concat(stem.string(), ".csv");
  const std::filesystem::path scores = concat(stem.string(), ".txt");
  const mkfit::EventReader reader{folder / "cms_like.bin"};
  const mkfit::Events events = reader.read(0, static_cast<int>(reader.events()));
  std::ofstream rows{csv};
  const Tracks tracks = tracksWith(spoiltTracks(events, rows));
  rows.close();
  // NOLINTNEXTLINE(bugprone-command-processor): the reference is a script
  ASSERT_EQ(std::system(concat(std::quoted(BT_PYTHON), " ", folder / "score.py", " ", folder / "cms_like.bin",
                               " ", csv, " > ", scores)
                            .c_str()),
            0);
  std::map<std::string, double> expected;
  std::ifstream lines{scores};
  for (std::string name; lines >> name;) {
    lines >> expected[name];
  }
  remove(csv);
  remove(scores);

  TrackValidation validation{field};
  validation.add({tracks, events.hits, events.hitTruth, events.particles, &events.seeds});
  int compared = 0;
  const auto compare = [&](const auto& figures) {
    for (const auto& [name, value] : figures) {
      if (expected.contains(name)) {
        EXPECT_GT(value, 0) << name;
        EXPECT_NEAR(value, expected[name], 1e-5) << name;  // it prints five decimals
        ++compared;
      }
    }
  };
  compare(validation.namedCounts());
  compare(validation.namedRates());
  EXPECT_EQ(compared, 13);
}

}  // namespace
}  // namespace bt
