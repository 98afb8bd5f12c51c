#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <sstream>

#include "Bridge/HepMC3/EventReader.h"
#include "Bridge/HepMC3/Parsing.h"
#include "Bridge/LepJson/MeasurementFile.h"
#include "Bridge/Yoda/YodaText.h"
#include "tests/Bridge/FormatSupport/Files.h"

namespace bt::test {
namespace {

using testing::HasSubstr;

struct YodaObject {
  std::string type;
  std::vector<double> edges, masked;
  std::vector<std::vector<double>> rows;
};

std::vector<double> numbersIn(const std::string& text) {
  std::vector<double> numbers;
  std::istringstream words{text};
  for (std::string word; words >> word;) {
    numbers.push_back(std::strtod(word.c_str(), nullptr));  // "---" is no error, and reads as 0
  }
  return numbers;
}

std::map<std::string, YodaObject> objectsIn(const std::string& text) {
  std::map<std::string, YodaObject> objects;
  std::string path;
  bool inRows = false;
  std::istringstream lines{text};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("BEGIN ")) {
      path = line.substr(line.rfind(' ') + 1);
      objects[path].type = line;
    } else if (line.starts_with("Edges") || line.starts_with("MaskedBins")) {
      (line[0] == 'E' ? objects[path].edges : objects[path].masked) =
          numbersIn(line.substr(line.find('[') + 1));
    } else if (line.starts_with("# value") || line.starts_with("END ")) {
      inRows = line[0] == '#';
    } else if (inRows) {
      objects[path].rows.push_back(numbersIn(line + " 0 0"));
    }
  }
  return objects;
}

/// Rivet prints seven digits.
void expectEqual(const YodaObject& ours, const YodaObject& rivets) {
  EXPECT_EQ(ours.type, rivets.type);
  EXPECT_EQ(ours.edges, rivets.edges);
  EXPECT_EQ(ours.masked, rivets.masked);
  ASSERT_EQ(ours.rows.size(), rivets.rows.size());
  for (std::size_t row = 0; row < ours.rows.size(); ++row) {
    if (std::isnan(rivets.rows[row][0])) {
      EXPECT_TRUE(std::isnan(ours.rows[row][0]));
    } else if (std::ranges::count(ours.masked, static_cast<double>(row)) == 0) {
      for (int column = 0; column < 3; ++column) {
        const double expected = rivets.rows[row][column];
        EXPECT_NEAR(ours.rows[row][column], expected, 1e-6 * std::abs(expected)) << "row " << row;
      }
    }
  }
}

TEST(LepMeasurements, ThePeersEventsGiveRivetsHistograms) {
  const char* shared = std::getenv("BT_SHARED_DIR");
  const std::string samples = std::string{shared != nullptr ? shared : ""} + "/reference/lep/samples/";
  if (!std::filesystem::exists(samples)) {
    GTEST_SKIP() << "BT_SHARED_DIR has no reference/lep/samples";
  }
  const LepAnalysis analysis{shippedLepMeasurements()};
  Queue queue{Device{{.backend = "cpu"}}};
  for (const char* name : {"pythia_200", "herwig_200"}) {
    const hepmc3::EventText text = hepmc3::EventReader{samples + name + ".hepmc.gz"}.read(200, 1U << 30);
    const hepmc3::Events events = hepmc3::parseEvents(text, 0, 200);
    const LepSums sums = analysis.analyse(queue, events.particles, &events.info);
    EXPECT_EQ(sums.eventsAtOtherEnergy, 0);

    const auto rivets = objectsIn(contentsOf(samples + name + ".yoda"));
    ASSERT_EQ(rivets.size(), analysis.measurements().size());
    for (const LepMeasurement& measurement : analysis.measurements()) {
      SCOPED_TRACE(name + measurement.path);
      const auto ours =
          objectsIn(yodaText({measurement.path, "", measurement.title, analysis.predict(sums, measurement),
                              measurement.quantity == LepQuantity::multiplicity}));
      expectEqual(ours.at(measurement.path), rivets.at(measurement.path));
    }
  }
}

TEST(LepMeasurements, TheShippedMultiplicityDistributionsAreNormalised) {
  int distributions = 0;
  for (const LepMeasurement& measurement : shippedLepMeasurements().measurements) {
    if (measurement.quantity == LepQuantity::multiplicity) {
      double probability = 0;
      for (const MeasuredBin& bin : measurement.bins) {
        probability += bin.value;
      }
      EXPECT_NEAR(probability, 1, 0.01) << measurement.path;
      ++distributions;
    }
  }
  EXPECT_EQ(distributions, 4);
}

TEST(LepMeasurements, BadFilesAreRefusedWithLineAndCause) {
  const std::string good = R"({"format": 1, "sqrt_s": 10, "measurements": [
      {"observable": "t", "path": "/A/b", "quantity": "thrust", "bins": [[0, 1, 2, 3], [1, 2, 2, 3]]}]})";
  const ScratchFolder folder;
  const auto refusal = [&](const std::string& from, const std::string& to) {
    const std::string path =
        folder.write("m.json", std::string{good}.replace(good.find(from), from.size(), to));
    return refusalOf([&] { readLepMeasurements(path); });
  };
  EXPECT_EQ(refusal("{", "\xEF\xBB\xBF// comment\r\n{"), "");
  EXPECT_THAT(refusal("1", "2"), HasSubstr("format 1"));
  EXPECT_THAT(refusal("10", "0"), HasSubstr("positive"));
  EXPECT_THAT(refusal("thrust", "trust"),
              HasSubstr("m.json:2: unknown value 'trust'; did you mean 'thrust'?"));
  EXPECT_THAT(refusal("bins", "bin"), HasSubstr("unknown key 'bin'"));
  EXPECT_THAT(refusal("/A/b", "b"), HasSubstr("needs a path"));
  EXPECT_THAT(refusal("[1, 2,", "[0.5, 2,"), HasSubstr("overlap"));
  EXPECT_THAT(refusal("2, 3]", "2, 0]"), HasSubstr("positive errors"));
  EXPECT_THAT(refusal("2, 3]", "2]"), HasSubstr("[low, high, value, error]"));
  EXPECT_THAT(refusal("thrust", "multiplicity"), HasSubstr("n - 0.5"));
  EXPECT_THAT(refusal("thrust", "yield"), HasSubstr("one bin"));
}

}  // namespace
}  // namespace bt::test
