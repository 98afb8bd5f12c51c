#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <random>

#include "Bridge/Lhapdf/PdfSet.h"
#include "Core/Base/Error.h"
#include "Core/Pdf/Pdf.h"
#include "tests/Bridge/FormatSupport/Files.h"

// NOLINTBEGIN(concurrency-mt-unsafe): these tests have one thread
namespace bt::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* cleanInfo = R"(SetDesc: 'A toy: it has two members'
SetIndex: 900
Format: lhagrid1
NumMembers: 2
Flavors: [-1, 2, 21, 22]
AlphaS_Type: ipol
AlphaS_Qs: [1, 2, 2, 10]
AlphaS_Vals: [0.5, 0.3, 0.31, 0.2]
QMax: 10
)";

constexpr const char* cleanMember = R"(PdfType: central
---
0.01 0.5
1 2
21 22 2 -1
1 0 10 -1
2 0 20 -2
3 0 30 -3
4 0 40 -4
---
0.01 0.5
2 10
-1 2 22 0
-5 50 0 5
-6 60 0 6
-7 70 0 7
-8 80 0 8.0e+00
---
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, HasSubstr(from));
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

class PdfSetTest : public testing::Test {
protected:
  std::string write(const std::string& info, const std::string& member) const {
    std::filesystem::create_directory(scratch / "Toy");
    scratch.write("Toy/Toy.info", info);
    scratch.write("Toy/Toy_0000.dat", member);
    return scratch / "Toy";
  }
  PdfGrid read(const std::string& info, const std::string& member) const {
    return PdfSet{write(info, member)}.read(0);
  }
  std::string refusal(const std::string& info, const std::string& member) const {
    return refusalOf([&] { const Pdf pdf{read(info, member)}; });
  }

  ScratchFolder scratch;
};

TEST_F(PdfSetTest, JoinsBlocksWithAnyFlavourOrderThatEndBelowOne) {
  const PdfGrid grid = read(cleanInfo, cleanMember);
  EXPECT_THAT(grid.x, ElementsAre(0.01, 0.5));
  EXPECT_THAT(grid.q2, ElementsAre(1, 4, 4, 100));
  EXPECT_THAT(grid.xf[partonRow(21)], ElementsAre(1, 2, 5, 6, 3, 4, 7, 8));
  EXPECT_THAT(grid.xf[partonRow(2)], ElementsAre(10, 20, 50, 60, 30, 40, 70, 80));
  EXPECT_THAT(grid.xf[partonRow(1)], ElementsAre());
  const Pdf pdf{grid};
  EXPECT_EQ(pdf.density(-1, 0.5, 4), -7);
  EXPECT_EQ(pdf.density(21, 0.6, 4), 0);
  EXPECT_EQ(pdf.alphaS(4), 0.31);
}

TEST_F(PdfSetTest, AMembersHeaderOverridesTheSets) {
  const PdfGrid grid = read(concat(cleanInfo, "ForcePositive: 1\nParticle: 2212\nInterpolator: log\n"),
                            concat("ForcePositive: 2\nParticle: 211\nAlphaS_Vals: [0.4, 0.3, 0.3, 0.1]\n"
                                   "Extrapolator: nearest\n",
                                   cleanMember));
  EXPECT_EQ(grid.particle, 211);
  EXPECT_FALSE(grid.cubic);
  const Pdf pdf{grid};
  EXPECT_EQ(pdf.density(-1, 0.1, 2), 1e-10);
  EXPECT_EQ(pdf.density(21, 1e-5, 0.1), 1);
  EXPECT_EQ(pdf.alphaS(100), 0.1);
}

TEST_F(PdfSetTest, ReadsTheOtherKindsOfAlphaS) {
  const auto inverseAt = [&](const std::string& keys, double q) {
    return 1 / Pdf{read(cleanInfo, concat("AlphaS_OrderQCD: 1\n", keys, cleanMember))}.alphaS(q * q);
  };
  const auto slope = [](int flavours) { return (33 - 2 * flavours) / (6 * std::numbers::pi); };
  const std::string series = "AlphaS_Type: analytic\nAlphaS_Lambda4: 0.3\nAlphaS_Lambda5: 0.2\nMBottom: 5\n";
  EXPECT_NEAR(inverseAt(series, 1), slope(4) * std::log(1 / 0.3), 1e-12);
  EXPECT_NEAR(inverseAt(series, 5), slope(4) * std::log(5 / 0.3), 1e-12);
  EXPECT_NEAR(inverseAt(series, 500), slope(5) * std::log(500 / 0.2), 1e-12);
  EXPECT_NEAR(inverseAt(series + "FlavorScheme: fixed\nNumFlavors: 4\n", 50), slope(4) * std::log(50 / 0.3),
              1e-12);
  EXPECT_NEAR(inverseAt("AlphaS_Type: ODE\nAlphaS_MZ: 0.125\nMZ: 90\n", 10), 8 + slope(5) * std::log(1 / 9.0),
              1e-5);
}

TEST_F(PdfSetTest, IsFoundByFolderFileOrName) {
  const std::string folder = write(cleanInfo, cleanMember);
  scratch.write("Toy/Toy_0001.dat", replaced(cleanMember, "10 -1", "11 -1"));
  setenv("LHAPDF_DATA_PATH", concat(scratch / "nothing", "::", scratch / "").c_str(), 1);
  for (const auto& [name, member] : std::vector<std::pair<std::string, int>>{{folder, 0},
                                                                             {folder + "/", 0},
                                                                             {folder + "/.", 0},
                                                                             {folder + "/Toy.info", 0},
                                                                             {folder + "/Toy_0001.dat", 1},
                                                                             {folder + "/1", 1},
                                                                             {"Toy", 0},
                                                                             {"Toy/1", 1}}) {
    const PdfSet set{name};
    EXPECT_EQ(set.name(), "Toy");
    EXPECT_EQ(set.members(), 2);
    EXPECT_EQ(set.defaultMember(), member);
    EXPECT_EQ(set.lhapdfId(member), 900 + member);
    EXPECT_EQ(set.files(member).back().filename(), concat("Toy_000", member, ".dat"));
    EXPECT_EQ(set.read(member).xf[partonRow(2)][0], 10 + member);
  }
  EXPECT_EQ(PdfSet{defaultPdfSet}.members(), 1);
  const auto refusalFor = [](const std::string& name) { return refusalOf([&] { PdfSet{name}.read(1); }); };
  EXPECT_THAT(refusalFor("toy"), HasSubstr("unknown PDF set 'toy'; did you mean 'Toy'?"));
  EXPECT_THAT(refusalFor("Toy/2"), HasSubstr("no member 2; its members are 0 to 1"));
  EXPECT_THAT(refusalFor(""), HasSubstr("empty"));
  EXPECT_THAT(refusalFor(scratch / "none"), HasSubstr("no such PDF set"));
  EXPECT_THAT(refusalFor(scratch / ""), HasSubstr("needs one .info file"));
  EXPECT_THAT(refusalFor(scratch.write("Toy.tar.gz", "")), HasSubstr("must be unpacked"));
  EXPECT_THAT(refusalFor(scratch.write("Lone_0000.dat", cleanMember)),
              HasSubstr("Lone.info is not beside it"));
  std::filesystem::remove(folder + "/Toy_0001.dat");
  EXPECT_THAT(refusalFor("Toy"), HasSubstr("Toy_0001.dat: cannot read it"));
  unsetenv("LHAPDF_DATA_PATH");
  EXPECT_EQ(PdfSet{write(replaced(cleanInfo, " 900", ""), cleanMember)}.lhapdfId(1), 0);
}

TEST_F(PdfSetTest, ReadsFilesAsPeopleSaveThem) {
  const std::uint64_t clean = fingerprint(read(cleanInfo, cleanMember));
  for (const char* lineEnd : {"\r\n", "\r", " \t\n\n", "\n# a remark\n", " # a remark\n"}) {
    EXPECT_EQ(fingerprint(read(replaced(cleanInfo, "\n", lineEnd), replaced(cleanMember, "\n", lineEnd))),
              clean);
  }
  EXPECT_EQ(fingerprint(read(concat("\xEF\xBB\xBF---\n", cleanInfo), concat("\xEF\xBB\xBF", cleanMember))),
            clean);
  for (const auto& [from, to] : std::vector<std::pair<std::string, std::string>>{
           {"[1, 2, 2, 10]", "[1, 2, # low\n2,\n  10, ]"},
           {"[1, 2, 2, 10]", "\n- 1\n- 2\n- 2\n- 10"},
           {"[1, 2, 2, 10]", "\n  [1, 2,\n   2, 10]"},
           {"AlphaS_Type: ipol", "alphas_type : \"IPOL\""},
           {"it has two members'", "it''s #1\nForcePositive: 2\n'"},
           {"'A toy: it has two members'", ">\n  A toy's text\n  ForcePositive: 2"},
       }) {
    EXPECT_EQ(fingerprint(read(replaced(cleanInfo, from, to), cleanMember)), clean) << to;
  }
  for (const auto& [from, to] : std::vector<std::pair<std::string, std::string>>{{" ", "\t"},
                                                                                 {"8.0e+00", "+0.8D+01"},
                                                                                 {"80 0", "80 1e-400"},
                                                                                 {"40 -4", "4e+01-4"},
                                                                                 {"00\n---\n", "00\n---"}}) {
    EXPECT_EQ(fingerprint(read(cleanInfo, replaced(cleanMember, from, to))), clean) << to;
  }
}

TEST_F(PdfSetTest, NamesTheFileLineAndCauseOfDamage) {
  using Cases = std::vector<std::array<std::string, 3>>;
  for (const auto& [from, to, message] : Cases{
           {"0.31, ", "", "Toy.info:8: AlphaS_Vals has 3 values, but AlphaS_Qs has 4"},
           {"0.31", "-0.31", "Toy.info:8: AlphaS_Vals must be positive"},
           {"0.31", "O.31", "Toy.info:8: AlphaS_Vals has 'O.31'"},
           {"2, 10]", "2, 1]", "Toy.info:7: AlphaS_Qs must be"},
           {"10]", "10", "Toy.info:7: the [ is not closed"},
           {"members'", "members", "Toy.info:1: the ' is not closed"},
           {"lhagrid1", "lhagrid2", "Toy.info:3: Format 'lhagrid2' is not supported"},
           {"NumMembers: 2", "", "Toy.info: NumMembers is missing"},
           {"NumMembers: 2", "NumMembers: 1.5", "Toy.info:4: NumMembers must be a whole number"},
           {"SetIndex: 900", "ForcePositive: 3", "Toy.info:2: ForcePositive must be a number from 0 to 2"},
           {"SetIndex: 900", "Extrapolator: error", "Toy.info:2: Extrapolator 'error' is not supported"},
           {"SetIndex: 900", "words", "Toy.info:2: expected 'key: value'"},
           {", 22]", "]", "Toy.info:5: Flavors does not list"},
           {"AlphaS_Type: ipol", "", "Toy.info: AlphaS_Type is missing"},
           {"ipol", "ode", "Toy.info: AlphaS_MZ is missing"},
       }) {
    EXPECT_THAT(refusal(replaced(cleanInfo, from, to), cleanMember), HasSubstr(message));
  }
  for (const auto& [from, to, message] : Cases{
           {"PdfType: central", "AlphaS_Vals: [1]", "1: AlphaS_Vals has 1 values"},
           {"central\n---", "central", "2: expected 'key: value' or ---"},
           {"0.01 0.5\n1", "0.5 0.01\n1", "3: the knots of x must"},
           {"\n1 2\n", "\n1\n", "4: the knots of Q must"},
           {"21 22 2", "21 0 2", "5: the flavour 21 comes twice"},
           {"21 22 2", "21 2.5 2", "5: expected the flavours' PDG codes"},
           {"20 -2", "nan -2", "7: 'nan' is not a finite number"},
           {"20 -2", "1e999 -2", "7: '1e999' is not a finite number"},
           {"20 -2", "20", "7: the row has 3 values for 4 flavours"},
           {"4 0 40 -4\n", "", "9: the block ends after 3 rows"},
           {"-4\n", "-4\n1 1 1 1\n", "10: expected --- after the 4 rows"},
           {"0.5\n2 10", "0.6\n2 10", "11: the knots of x differ"},
           {"\n2 10\n", "\n1.5 10\n", "12: the knots of Q start below"},
           {"-1 2 22 0", "-1 3 22 0", "13: the flavours differ"},
           {"00\n---\n", "00\n", "17: the file ends inside a block"},
       }) {
    EXPECT_THAT(refusal(cleanInfo, replaced(cleanMember, from, to)), HasSubstr("Toy_0000.dat:" + message));
  }
}

TEST_F(PdfSetTest, RefusesAMemberThatIsCutAnywhere) {
  const std::string whole = cleanMember;
  for (std::size_t size = 0; size + 1 < whole.size(); ++size) {
    EXPECT_THAT(refusal(cleanInfo, whole.substr(0, size)), HasSubstr("Toy_0000.dat:")) << size;
  }
}

TEST_F(PdfSetTest, RandomDamageIsReadOrRefusedInOneLine) {
  std::mt19937 random{7};
  const std::string letters{"0123456789-+.eD :,#[]'\"\n\r\0\xff", 27};
  for (int trial = 0; trial < 1000; ++trial) {
    std::string files[] = {cleanInfo, cleanMember};
    std::string& victim = files[trial % 2];
    for (int change = 0; change <= trial % 3; ++change) {
      const std::size_t at = random() % victim.size();
      victim[at] = letters[random() % letters.size()];
    }
    const std::string message = refusal(files[0], files[1]);
    EXPECT_TRUE(message.empty() || message.find("/Toy/Toy") != std::string::npos) << message;
    EXPECT_EQ(message.find_first_of("\r\n"), std::string::npos) << message;
  }
}

/// The integral over x of x^power times a sum of x f, by the midpoint rule in log x.
double moment(const Pdf& pdf, const std::vector<std::pair<int, double>>& terms, int power, double q) {
  constexpr int steps = 2000;
  const double width = -std::log(1e-9) / steps;
  double sum = 0;
  for (int step = 0; step < steps; ++step) {
    const double x = std::exp(-(step + 0.5) * width);
    for (const auto& [parton, factor] : terms) {
      sum += factor * pdf.density(parton, x, q * q) * std::pow(x, power + 1) * width;
    }
  }
  return sum;
}

TEST(ShippedPdfSet, KeepsTheSumRules) {
  const Pdf pdf{PdfSet{defaultPdfSet}.read(0)};
  std::vector<std::pair<int, double>> everyParton;
  for (int parton = -5; parton <= 5; ++parton) {
    everyParton.emplace_back(parton, 1);
  }
  EXPECT_NEAR(moment(pdf, everyParton, 0, 10), 1, 0.01);  // the photon has the rest
  EXPECT_NEAR(moment(pdf, {{2, 1}, {-2, -1}}, -1, 10), 2, 0.02);
  EXPECT_NEAR(moment(pdf, {{1, 1}, {-1, -1}}, -1, 10), 1, 0.02);
}

// At leading order, valence quarks lose momentum at the rate 8 alpha_s / (9 pi) in log Q^2. The photons that
// d quarks radiate add under 1% to it.
TEST(ShippedPdfSet, WasEvolvedWithTheCouplingThatItDeclares) {
  const PdfGrid grid = PdfSet{defaultPdfSet}.read(0);
  const Pdf pdf{grid};
  EXPECT_NEAR(pdf.alphaS(91.2 * 91.2), 0.130, 1e-7);
  const auto momentum = [&](double q2) { return moment(pdf, {{1, 1}, {-1, -1}}, 0, std::sqrt(q2)); };
  for (const int knot : {0, 5, 15, 24, 36, 48}) {
    const double low = grid.q2[knot];
    const double high = grid.q2[knot + 1];
    const double rate = std::log(momentum(low) / momentum(high)) / std::log(high / low);
    EXPECT_NEAR(rate * 9 * std::numbers::pi / 8 / pdf.alphaS(std::sqrt(low * high)), 1.005, 0.005) << low;
  }
}

TEST(ReferencePdfSet, GivesLhapdfsValues) {
  const char* shared = std::getenv("BT_SHARED_DIR");
  const std::string folder = concat(shared != nullptr ? shared : "", "/reference/me/pdf/");
  if (!std::filesystem::exists(folder + "values.csv")) {
    GTEST_SKIP() << "reference/me/pdf is not in BT_SHARED_DIR";
  }
  const Pdf pdf{PdfSet{folder + "CT14lo"}.read(0)};
  std::istringstream table{replaced(contentsOf(folder + "values.csv"), ",", " ")};
  std::string region;
  std::getline(table, region);
  int rows = 0;
  int parton = 0;
  for (double x = 0, q = 0, xf = 0, coupling = 0; table >> parton >> x >> q >> xf >> coupling >> region;
       ++rows) {
    EXPECT_NEAR(pdf.density(parton, x, q * q), xf, 1e-9 * xf) << region << " " << x << " " << q;
    EXPECT_NEAR(pdf.alphaS(q * q), coupling, 1e-12) << q;
  }
  EXPECT_GE(rows, 40);
}

}  // namespace
}  // namespace bt::test
// NOLINTEND(concurrency-mt-unsafe)
