#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <future>
#include <random>

#include "Bridge/MkFit/EventWriter.h"
#include "Core/Base/Error.h"
#include "tests/Bridge/FormatSupport/Files.h"
#include "tests/Bridge/FormatSupport/RandomEvents.h"

namespace bt::mkfit {
namespace {

using test::difference;
using test::RandomEvents;
using test::refusalOf;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// Changes of unit and of angle each round to single precision.
constexpr double rounding = 2e-6;
constexpr int layers = RandomEvents::layers;

FileHeader everything() {
  return {.version = 9, .layers = layers, .sections = 0x3F};
}

EventProducts productsOf(const RandomEvents& e) {
  return {&e.hits, &e.particles, &e.hitTruth, &e.seeds, &e.tracks, &e.beamSpot};
}

template <class T>
T valueAt(const std::string& bytes, std::size_t position) {
  T value;
  std::memcpy(&value, &bytes.at(position), sizeof value);
  return value;
}

template <class T>
std::string with(std::string bytes, std::size_t position, T value) {
  std::memcpy(&bytes.at(position), &value, sizeof value);
  return bytes;
}

template <class T>
std::vector<T> valuesOf(const Column<T>& column) {
  return {column.host().begin(), column.host().end()};
}

class MkFitFile : public testing::Test {
protected:
  std::string bytesOf(const EventProducts& products, const FileHeader& header) {
    EventWriter writer{folder / "written.bin", header};
    writer.append(products);
    writer.close();
    return test::contentsOf(folder / "written.bin");
  }

  Events read(const std::string& bytes) {
    const EventReader reader{folder.write("events.bin", bytes)};
    return reader.read(0, static_cast<int>(reader.events()));
  }

  std::string refusal(const std::string& bytes) {
    return refusalOf([&] { read(bytes); });
  }

  test::ScratchFolder folder;
};

TEST_F(MkFitFile, EverySetOfSectionsReadsBackInEveryVersion) {
  for (int version = oldestVersion; version <= newestVersion; ++version) {
    for (std::uint32_t sections = 0; sections < 0x40; ++sections) {
      SCOPED_TRACE(concat("version ", version, ", sections ", sections));
      const FileHeader header{version, layers, sections, version == 9 ? "a geometry" : ""};
      const RandomEvents given{sections, 4, 30};
      if (oldestVersionFor(header) > version) {
        EXPECT_THAT(refusalOf([&] { bytesOf(productsOf(given), header); }), HasSubstr("from version"));
        continue;
      }
      const Events found = read(bytesOf(productsOf(given), header));
      const auto expect = [](bool stored, const Product& a, const Product& b) {
        EXPECT_TRUE(stored ? difference(a, b, rounding).empty() : b.size() == 0)
            << difference(a, b, rounding);
      };
      EXPECT_EQ(EventReader{folder / "events.bin"}.header(), header);
      expect(true, given.particles, found.particles);
      expect(header.has(Section::seeds), given.seeds, found.seeds);
      expect(header.has(Section::tracks), given.tracks, found.tracks);
      expect(header.has(Section::beamSpot), given.beamSpot, found.beamSpot);
      EXPECT_EQ(difference(given.hits, found.hits, rounding), header.has(Section::hitMasks) ? "" : "/mask");
      const bool hasPoints = header.has(Section::trueStates) || header.has(Section::truePoints);
      EXPECT_EQ(difference(given.hitTruth, found.hitTruth, rounding), hasPoints ? "" : "/x");
    }
  }
}

TEST_F(MkFitFile, HitsInAnyLayerOrderKeepTheirSeedsAndParticles) {
  RandomEvents given{1, 1, 200};
  std::vector<int> shuffled = valuesOf(given.hits.layer);
  std::ranges::shuffle(shuffled, std::mt19937{2});
  given.hits.layer = shuffled;
  const Events found = read(bytesOf(productsOf(given), everything()));

  EXPECT_TRUE(std::ranges::is_sorted(found.hits.layer.host()));
  ASSERT_EQ(found.seeds.hit.size(), given.seeds.hit.size());
  ASSERT_GT(found.seeds.hit.size(), 20);
  for (int i = 0; i < given.seeds.hit.size(); ++i) {
    const int before = given.seeds.hit.host()[i];
    const int after = found.seeds.hit.host()[i];
    EXPECT_EQ(found.hits.layer.host()[after], shuffled[before]);
    EXPECT_FLOAT_EQ(found.hits.x.host()[after], given.hits.x.host()[before]);
    EXPECT_EQ(found.hitTruth.particle.host()[after], given.hitTruth.particle.host()[before]);
    EXPECT_EQ(found.hitTruth.order.host()[after], given.hitTruth.order.host()[before]);
  }
}

/// One event whose one seed ends the file: its record, then its three references.
class OneSeed : public MkFitFile {
protected:
  OneSeed() {
    given.seeds.hitOffsets = {0, 3};
    given.seeds.hit = {0, 1, 2};
    given.seeds.qOverPt = {-0.5F};
    given.hitTruth.particle = {0, 0, 0};
  }

  static RandomEvents threeHits() {
    for (unsigned seed = 0;; ++seed) {
      if (RandomEvents events{seed, 1, 3}; events.hits.size() == 3) {
        return events;
      }
    }
  }

  std::string bytes() {
    return bytesOf(productsOf(given), {.version = 5, .layers = layers, .sections = 0x02});
  }
  std::size_t references() { return bytes().size() - 12; }
  std::size_t record() { return references() - 160; }

  RandomEvents given = threeHits();
};

TEST_F(OneSeed, IsStoredInCentimetresWithASeparateCharge) {
  const auto stored = [&](std::size_t index) { return valueAt<float>(bytes(), record() + 4 * index); };
  const auto covariance = [&](int index) { return given.seeds.covariance.at(index).host()[0]; };
  EXPECT_FLOAT_EQ(stored(0), given.seeds.x.host()[0] / 10);
  EXPECT_EQ(stored(3), 0.5F);
  EXPECT_EQ(valueAt<std::int16_t>(bytes(), record() + 108), -1);
  EXPECT_FLOAT_EQ(stored(6 + 0), covariance(0) / 100);  // x, x
  EXPECT_FLOAT_EQ(stored(6 + 6), -covariance(6) / 10);  // 1/pT, x
  EXPECT_EQ(stored(6 + 9), covariance(9));              // 1/pT, 1/pT
  EXPECT_EQ(stored(6 + 13), -covariance(13));           // phi, 1/pT
}

TEST_F(OneSeed, IsLabelledByTheParticleOfAllItsHits) {
  EXPECT_EQ(valueAt<int>(bytes(), record() + 128), 0);
  given.hitTruth.particle = {0, -1, 0};
  EXPECT_EQ(valueAt<int>(bytes(), record() + 128), -1);
}

TEST_F(OneSeed, ReadsTheSameWhateverItsLabel) {
  EXPECT_EQ(difference(read(bytes()).seeds, read(with(bytes(), record() + 128, 12345)).seeds), "");
}

TEST_F(OneSeed, LosesItsHoles) {
  for (const int hole : {-1, -2, -3, -7}) {
    const Events found = read(with(bytes(), references() + 4, 0x02000000 | (hole & 0xFFFFFF)));
    EXPECT_THAT(valuesOf(found.seeds.hit), ElementsAre(0, 2));
    EXPECT_THAT(valuesOf(found.seeds.hitOffsets), ElementsAre(0, 2));
  }
}

TEST_F(OneSeed, MustNameHitsThatExist) {
  EXPECT_EQ(refusal(with(bytes(), references(), 0x01000009)),
            concat(folder / "events.bin", ": event 0, byte ", references(),
                   ": a seed names hit 9 of layer 1, which does not exist"));
  EXPECT_THAT(refusal(with(bytes(), references(), 0x7F000000)), HasSubstr("of layer 127"));
  given.seeds.hit = {0, 1, 3};
  EXPECT_THAT(refusalOf([&] { bytes(); }), HasSubstr("names hit 3, but there are 3"));
}

TEST_F(OneSeed, WideClustersNeedVersion7) {
  given.hits.module = {16383, 0, 0};
  given.hits.cluster = {0x1F1FFF, 0, 0};
  EXPECT_THAT(refusalOf([&] { bytes(); }), HasSubstr("version 7 holds more"));
  const Events found = read(bytesOf(productsOf(given), {.version = 7, .layers = layers}));
  EXPECT_EQ(found.hits.module.host()[0], 16383);
  EXPECT_EQ(found.hits.cluster.host()[0], 0x1F1FFF);
}

TEST_F(MkFitFile, HitsAloneReadBackAsNoise) {
  const RandomEvents given{3, 3, 20};
  const Events found = read(bytesOf({.hits = &given.hits}, {.layers = layers, .sections = 0x0F}));
  EXPECT_EQ(difference(given.hits, found.hits, rounding), "");
  EXPECT_THAT(valuesOf(found.hitTruth.particle), testing::Each(-1));
  EXPECT_EQ(found.particles.size() + found.seeds.size() + found.tracks.size(), 0);
}

TEST_F(MkFitFile, AnyRangeReadsTheSameFromAnyThread) {
  const Events all = read(bytesOf(productsOf({4, 12, 100}), everything()));
  const EventReader reader{folder / "events.bin"};
  std::vector<std::future<Events>> ranges;
  ranges.reserve(11);
  for (int first = 0; first < 11; ++first) {
    ranges.push_back(std::async(std::launch::async, [&reader, first] { return reader.read(first, 2); }));
  }
  for (int first = 0; first < 11; ++first) {
    const Events found = ranges[first].get();
    Events expected;
    copyEvents(all.hitTruth, std::vector{first, first + 1}, expected.hitTruth);
    copyEvents(all.seeds, std::vector{first, first + 1}, expected.seeds);
    EXPECT_EQ(difference(expected.hitTruth, found.hitTruth) + difference(expected.seeds, found.seeds), "");
  }
  EXPECT_THAT(refusalOf([&] { reader.read(11, 2); }), HasSubstr("has 12 events"));
}

TEST_F(MkFitFile, JoinedPartsEqualOneFile) {
  const RandomEvents first{5, 2, 20};
  const RandomEvents second{6, 3, 20};
  EventWriter direct{folder / "direct.bin", everything()};
  EventWriter joined{folder / "joined.bin", everything()};
  for (const RandomEvents* part : {&first, &second}) {
    direct.append(productsOf(*part));
    joined.append(EventReader{folder.write("part.bin", bytesOf(productsOf(*part), everything()))});
  }
  const EventReader other{folder.write("other.bin", bytesOf(productsOf(first), {.layers = layers}))};
  EXPECT_THAT(refusalOf([&] { joined.append(other); }), HasSubstr("cannot be joined"));
  direct.close();
  joined.close();
  EXPECT_TRUE(test::contentsOf(folder / "direct.bin") == test::contentsOf(folder / "joined.bin"));
  EXPECT_EQ(EventReader{folder / "joined.bin"}.events(), 5);
}

TEST_F(MkFitFile, ForeignFilesAndHeadersAreNamed) {
  const std::string good = bytesOf(productsOf({7, 2, 10}), everything());
  EXPECT_THAT(refusal(""), HasSubstr("not an mkFit event file"));
  EXPECT_THAT(refusal("event,track,layer,hit\n"), HasSubstr("not an mkFit event file"));
  EXPECT_THAT(refusal("\x1F\x8B\x08 and so on"), HasSubstr("gunzip"));
  EXPECT_THAT(refusal(with(good, 4, 10)), HasSubstr("byte 4: version 10"));
  EXPECT_THAT(refusal(with(good, 8, 168)), HasSubstr("168"));
  EXPECT_THAT(refusal(with(good, 20, 1 << 30)), HasSubstr("1073741824 layers"));
  EXPECT_THAT(refusal(with(good, 24, 0x7FFFFFFF)), AllOf(HasSubstr("event 2, byte"), HasSubstr("truncated")));
  EXPECT_THAT(refusal(with(good, 24, 1)), HasSubstr("follow the 1 events"));
  EXPECT_THAT(refusal(with(good, 28, 0x7F)), HasSubstr("unknown sections 0x40"));
  EXPECT_THAT(refusal(with(good, 100, 0x7FFFFFFF)), HasSubstr("event 0, byte 100: 2147483647 particles"));
  EXPECT_THAT(refusalOf([&] { EventReader{folder / "none.bin"}; }), HasSubstr("No such file"));
  EXPECT_THAT(refusalOf([&] { EventReader{folder / "."}; }), HasSubstr("not a regular file"));
}

TEST_F(MkFitFile, EveryTruncationIsRefused) {
  const std::string good = bytesOf(productsOf({8, 2, 4}), everything());
  for (std::size_t size = 0; size < good.size(); ++size) {
    ASSERT_THAT(refusal(good.substr(0, size)), AllOf(StartsWith(folder / "events.bin"), HasSubstr("byte")));
  }
}

TEST_F(MkFitFile, AnyCorruptWordIsRefusedOrGivesSoundProducts) {
  const std::string good = bytesOf(productsOf({9, 1, 12}), everything());
  std::mt19937 random{10};
  int refused = 0;
  for (std::size_t position = 0; position < good.size(); position += 4) {
    const int flipped = valueAt<int>(good, position) ^ static_cast<int>(1U << random() % 32);
    for (const int word : {-1, 0x7FFFFFFF, flipped}) {
      const std::string message = refusalOf([&] {
        const Events found = read(with(good, position, word));
        for (const Product* product :
             std::initializer_list<const Product*>{&found.particles, &found.hits, &found.hitTruth,
                                                   &found.seeds, &found.tracks, &found.beamSpot}) {
          EXPECT_NO_THROW(checkShape(*product));
        }
        const auto isHit = [&](int row) { return row >= 0 && row < found.hits.size(); };
        const auto isOwner = [&](int row) { return row >= -1 && row < found.particles.size(); };
        EXPECT_TRUE(std::ranges::all_of(found.seeds.hit.host(), isHit) &&
                    std::ranges::all_of(found.tracks.hit.host(), isHit) &&
                    std::ranges::all_of(found.hitTruth.particle.host(), isOwner))
            << position;
      });
      if (!message.empty()) {
        ++refused;
        ASSERT_THAT(message,
                    AllOf(StartsWith(folder / "events.bin"), HasSubstr("byte"), Not(HasSubstr("\n"))));
      }
    }
  }
  EXPECT_GT(refused, 60);  // there are more than 20 counts and header words
}

TEST_F(MkFitFile, AFullDiskIsReported) {
  const RandomEvents given{11, 6, 100};
  const std::size_t size = bytesOf(productsOf(given), everything()).size();
  for (const std::size_t room : {std::size_t{0}, size / 2, size - 1}) {
    const test::FileSizeLimit limit{room};
    EXPECT_THAT([&] { bytesOf(productsOf(given), everything()); },
                testing::ThrowsMessage<Error>(HasSubstr("File too large")));
  }
}

class ReferenceFiles : public MkFitFile {
protected:
  void SetUp() override {
    if (test::referenceFile("toy_small.bin").empty()) {
      GTEST_SKIP() << "BT_SHARED_DIR does not hold mkFit's reference files";
    }
  }
};

// The values are those that the files' README gives, in cm.
TEST_F(ReferenceFiles, ToySmallHasTheStatedValues) {
  const EventReader reader{test::referenceFile("toy_small.bin")};
  EXPECT_EQ(reader.events(), 5);
  EXPECT_EQ(reader.header(), (FileHeader{.version = 5, .layers = 28, .sections = 0x0B}));
  const Events event = reader.read(0, 1);
  ASSERT_EQ(event.hits.size(), 1009);
  EXPECT_NEAR(event.hits.x.host()[0], -38.7570, 1e-4);
  EXPECT_NEAR(event.hits.y.host()[0], -9.7920, 1e-4);
  EXPECT_NEAR(event.hits.z.host()[0], 21.1758, 1e-4);

  const Particles& particles = event.particles;
  const double pt = std::hypot(particles.px.host()[0], particles.py.host()[0]);
  EXPECT_EQ(particles.charge.host()[0], 1);
  EXPECT_NEAR(particles.x.host()[0], -0.3273, 1e-4);
  EXPECT_NEAR(particles.y.host()[0], 1.4038, 1e-4);
  EXPECT_NEAR(particles.z.host()[0], -11.5298, 1e-4);
  EXPECT_NEAR(1 / pt, 0.93414, 1e-5);
  EXPECT_NEAR(std::atan2(particles.py.host()[0], particles.px.host()[0]), -2.99761, 1e-5);
  EXPECT_NEAR(std::atan2(pt, particles.pz.host()[0]), 0.99341, 1e-5);

  const auto layerOf = event.hits.layer.host();
  for (const auto& [layer, index] : {std::pair{0, 16}, {1, 50}, {2, 35}}) {
    const auto row = std::ranges::find(layerOf, layer) - layerOf.begin() + index;
    EXPECT_EQ(event.hitTruth.particle.host()[row], 0);
    EXPECT_EQ(event.hitTruth.order.host()[row], layer);
    // Five times the resolution in r-phi.
    EXPECT_NEAR(event.hitTruth.x.host()[row], event.hits.x.host()[row], 0.5);
  }
}

TEST_F(ReferenceFiles, SeedsAgreeWithTheirParticles) {
  for (const char* name : {"toy_dense.bin", "cms_like.bin"}) {
    const Events event = EventReader{test::referenceFile(name)}.read(1, 1);
    const Seeds& seeds = event.seeds;
    ASSERT_GT(seeds.size(), 4000);
    double squares = 0;
    for (int seed = 0; seed < seeds.size(); ++seed) {
      const int particle = event.hitTruth.particle.host()[seeds.hit.host()[seeds.hitOffsets.host()[seed]]];
      const double truth =
          event.particles.charge.host()[particle] /
          std::hypot(event.particles.px.host()[particle], event.particles.py.host()[particle]);
      squares += std::pow(seeds.qOverPt.host()[seed] - truth, 2) / seeds.covariance[9].host()[seed];
    }
    EXPECT_NEAR(std::sqrt(squares / seeds.size()), 1, 0.15) << name;
  }
}

TEST_F(ReferenceFiles, CmsLikeSurvivesRewriting) {
  const EventReader reader{test::referenceFile("cms_like.bin")};
  const Events a = reader.read(0, 1);
  const Events b =
      read(bytesOf({&a.hits, &a.particles, &a.hitTruth, &a.seeds, nullptr, &a.beamSpot}, reader.header()));
  EXPECT_NEAR(a.beamSpot.sigmaZ.host()[0], 35, 1e-4);
  EXPECT_EQ(a.hits.cluster.host()[0], 255);
  EXPECT_EQ(difference(a.hits, b.hits, rounding) + difference(a.hitTruth, b.hitTruth) +
                difference(a.seeds, b.seeds, rounding) + difference(a.particles, b.particles, rounding),
            "");
}

}  // namespace
}  // namespace bt::mkfit
