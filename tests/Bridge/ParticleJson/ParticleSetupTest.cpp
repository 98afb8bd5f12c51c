#include "Bridge/ParticleJson/ParticleSetup.h"

#include <gmock/gmock.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <fstream>

#include "Bridge/ParticleJson/ParticleFile.h"

namespace bt {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

ParticleTable changed(const std::string& changes) {
  return ParticleSetup{{.changes = parseJson(changes, {"job.json", ""})}}.table();
}

template <class Action>
std::string messageOf(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

std::string complaint(const std::string& changes) {
  return messageOf([&] { changed(changes); });
}

class TableFile {
public:
  explicit TableFile(const std::string& text) { std::ofstream{path, std::ios::binary} << text; }
  ~TableFile() { std::remove(path.c_str()); }

  const std::string path = concat(testing::TempDir(), "particles-", getpid(), ".json");
};

TEST(ParticleSetup, MakesAParticleAndItsAntiparticleStable) {
  const ParticleTable table = changed(R"({"Lambda": {"stable": true}, "-3124": {"stable": true}})");
  for (const int code : {3122, -3122, 102134, -102134}) {
    EXPECT_TRUE(table.at(code).modes.empty());
    EXPECT_TRUE(std::isinf(table.at(code).cTau));
  }
  EXPECT_FALSE(table.at(310).modes.empty());
}

TEST(ParticleSetup, ForcesAModeByNamesOrCodes) {
  const ParticleTable table = changed(R"({"Dbar0": {"force": " K+  -211 pi0"}})");
  ASSERT_EQ(table.at(421).modes.size(), 1);
  EXPECT_THAT(table.at(-421).modes[0].products, ElementsAre(321, -211, 111));
  EXPECT_THAT(table.at(421).modes[0].products, ElementsAre(-321, 211, 111));
  EXPECT_EQ(table.at(421).cTau, shippedParticleTable().at(421).cTau);
}

TEST(ParticleSetup, TreatsAParticleApartFromItsAntiparticle) {
  const ParticleTable table = changed(R"({"B+": {"force": "J/psi K+", "conjugate": false}})");
  EXPECT_EQ(table.at(521).modes.size(), 1);
  EXPECT_EQ(table.at(-521).modes.size(), shippedParticleTable().at(-521).modes.size());
}

TEST(ParticleSetup, ScalesRoundedFractionsAndDropsEmptyModes) {
  const ParticleTable table =
      changed(R"({"tau-": {"modes": [[0.333, "pi- nu_tau"], [0, "K- nu_tau"], [0.666, "rho- nu_tau"]]}})");
  ASSERT_EQ(table.at(-15).modes.size(), 2);
  EXPECT_DOUBLE_EQ(table.at(-15).modes[1].fraction, 2.0 / 3);
}

TEST(ParticleSetup, ChangesMassesAndLifetimesInAnyUnit) {
  const ParticleTable table = changed(
      R"({"K*0": {"mass": "900 MeV", "width": "10 MeV"}, "B0": {"lifetime": "1 ps"}, "phi": {"width": 0}})");
  EXPECT_DOUBLE_EQ(table.at(-313).mass, 0.9);
  EXPECT_DOUBLE_EQ(table.at(-313).minMass, 0.8);
  EXPECT_DOUBLE_EQ(table.at(-313).maxMass, 1.0);
  EXPECT_DOUBLE_EQ(table.at(-511).cTau, 0.299792458);
  EXPECT_EQ(table.at(333).minMass, table.at(333).mass);
}

TEST(ParticleSetup, AForcedModeMovesTheStartOfTheLine) {
  const ParticleTable table = changed(R"j({"f_0(980)": {"force": "K+ K-"}, "D_s+": {"force": "phi pi+"},
                                           "D0": {"force": "K- pi+"}})j");
  EXPECT_NEAR(table.at(9010221).minMass, 2 * table.at(321).mass + 0.003, 0.002);
}

TEST(ParticleSetup, AddsAParticleThatEarlierEntriesMayName) {
  const ParticleTable table = changed(R"({
    "B+": {"force": "X+ gamma"},
    "X+": {"code": 9900037, "antiparticle": "X-", "charge": 1, "mass": 2, "modes": [[1, "mu+ nu_mu"]]}})");
  EXPECT_THAT(table.at(-521).modes[0].products, ElementsAre(-9900037, 22));
  EXPECT_EQ(table.at(-9900037).threeCharge, -3);
  EXPECT_EQ(table.at(-9900037).cTau, 0);
  EXPECT_THAT(table.at(-9900037).modes[0].products, ElementsAre(13, -14));
}

TEST(ParticleSetup, ErrorsGiveFileLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("Lamda": {"stable": true})", "did you mean 'Lambda'"},
      {R"("12345": {"stable": true})", "no particle has the code"},
      {R"("pi0": {"stabel": true})", "did you mean 'stable'"},
      {R"("pi0": true)", "object"},
      {R"("pi0": {"mass": -1})", "mass"},
      {R"("pi0": {"ctau": "1 GeV"})", "ctau"},
      {R"("pi0": {"ctau": 1, "lifetime": 1})", "only one of"},
      {R"("pi0": {"stable": true, "force": "gamma gamma"})", "only one of"},
      {R"("pi0": {"code": 221})", "exists already"},
      {R"("pi0": {"force": ["gamma", "gamma"]})", "one text"},
      {R"("pi0": {"force": ""})", "products"},
      {R"("pi0": {"force": "gamma photon"})", "unknown particle 'photon'"},
      {R"("pi0": {"force": "mu+ mu-"})", "pi0 -> mu+ mu-: the mode is closed"},
      {R"("pi0": {"modes": [["gamma gamma", 1]]})", "a fraction and its products"},
      {R"("pi0": {"modes": [[0.5, "gamma gamma"]]})", "add up to 0.5"},
      {R"("pi0": {"modes": []})", "add up to 0"},
      {R"("pi0": {"modes": [[2, "gamma gamma"], [-1, "e+ e-"]]})", "above 0"},
      {R"("Dbar0": {"force": "K+ pi+"})", "charge is not conserved"},
      {R"("B0": {"force": "u d dbar cbar"})", "colour singlets"},
      {R"("K0S": {"force": "K0"})", "never end"},
      {R"("p": {"stable": false})", "no modes"},
      {R"("pi+": {"mass": 0.14, "conjugate": false})", "differ only"},
      {R"("D*+": {"mass": 1.9})", "closed"},
      {R"("D0": {"mass": 1.9})", "closed"},  // for the D*
      {R"("X": {"code": 211, "mass": 1})", "already stands for pi+"},
      {R"("X": {"code": 35})", "needs a 'mass'"},
      {R"("X Y": {"code": 35, "mass": 1})", "one word"},
      {R"("X": {"code": 37, "mass": 1, "charge": 1})", "needs an antiparticle"},
      {R"("X": {"code": 37, "mass": 1, "charge": 0.5})", "multiple of 1/3"}};
  for (const auto& [entry, cause] : cases) {
    EXPECT_THAT(complaint("{\n" + entry + "}"), AllOf(StartsWith("job.json:2: "), HasSubstr(cause))) << entry;
  }
  EXPECT_THAT(complaint("[]"), StartsWith("job.json:1: "));
}

TEST(ParticleFile, ReadsAWholeTableWithCommentsCrlfAndAByteOrderMark) {
  const TableFile file{
      "\xEF\xBB\xBF{\"format\": 1, // mine\r\n\r\n\"particles\": {\"gamma\": {\"code\": 22, \"mass\": 0},\r\n"
      "\"pi0\": {\"code\": 111, \"mass\": 0.135, \"modes\": [[1, \"gamma gamma\"]]}}}\r\n"};
  EXPECT_EQ(ParticleSetup{{.file = {file.path}}}.table().all().size(), 2);
}

TEST(ParticleFile, AnOverlayComesBetweenTheTableAndTheChanges) {
  const TableFile file{R"({"format": 1, "particles": {"K0S": {"ctau": 1}, "pi0": {"ctau": 2}}})"};
  const ParticleSetup setup{{.overlay = {file.path}, .changes = parseJson(R"({"pi0": {"ctau": 3}})", {})}};
  EXPECT_EQ(setup.table().at(310).cTau, 1);
  EXPECT_EQ(setup.table().at(111).cTau, 3);
}

TEST(ParticleFile, ErrorsGiveFileLineAndCause) {
  const std::string head = R"({"format": 1, "particles": {"gamma": {"code": 22, "mass": 0},)";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{\n\"format\": 2, \"particles\": {}}", "format 2 is unknown"},
      {"\n{\"particles\": {}}", "format"},
      {head + "},\n\"credits\": \"\"}", "did you mean 'credit'"},
      {head + R"("A": {"code": 35, "mass": 0, "modes": [)" + "\n[1, \"gamma gamma\"]]}}}", "closed"},
      {head + "\n\"A\": {\"code\": 35, ", ""}};
  for (const auto& [text, cause] : cases) {
    const TableFile file{text};
    EXPECT_THAT(messageOf([&] { readParticleTable(file.path); }),
                AllOf(HasSubstr(file.path + ":2: "), HasSubstr(cause)));
  }
  EXPECT_THROW(readParticleTable("no/such/table.json"), InputError);
}

}  // namespace
}  // namespace bt
