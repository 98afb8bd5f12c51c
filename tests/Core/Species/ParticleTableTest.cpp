#include "Core/Species/ParticleTable.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>

#include "Core/Species/ModelTable.h"

namespace bt {
namespace {

using testing::HasSubstr;

std::vector<Species> modelSpecies() {
  const ParticleTable table = modelParticleTable();
  return {table.all().begin(), table.all().end()};
}

Species& entry(std::vector<Species>& species, int code) {
  return *std::ranges::find(species, code, &Species::pdgId);
}

/// What the table says to the model's species, with one of them changed; empty if it takes them.
std::string complaint(int code, const std::function<void(Species&)>& change) {
  std::vector<Species> species = modelSpecies();
  change(entry(species, code));
  try {
    const ParticleTable table{species};
  } catch (const TableError& error) {
    return error.what();
  }
  return "";
}

std::string complaintAbout(int code, const std::vector<int>& products) {
  return complaint(code, [&](Species& species) { species.modes = {{1, products}}; });
}

TEST(ParticleTable, FindsSpeciesByCode) {
  const ParticleTable table = modelParticleTable();
  EXPECT_EQ(table.all()[table.indexOf(-211)].threeCharge, -3);
  EXPECT_EQ(table.indexOf(-111), -1);
  EXPECT_THROW(table.at(-111), InputError);
}

TEST(ParticleTable, NamesTheSpeciesAndTheModeThatIsWrong) {
  EXPECT_EQ(complaintAbout(421, {-321, 211}), "");
  EXPECT_EQ(complaintAbout(421, {-321, 999}), "421 -> -321 999: the table lacks the code 999");
  EXPECT_EQ(complaintAbout(421, {321, 211}), "421 -> 321 211: charge is not conserved");
  EXPECT_EQ(complaintAbout(421, {2212, -211}), "421 -> 2212 -211: baryon number is not conserved");
  EXPECT_THAT(complaintAbout(221, {321, -321}), HasSubstr("221 -> 321 -321: the mode is closed"));
  EXPECT_THAT(complaintAbout(421, {}), HasSubstr("products"));
  EXPECT_THAT(complaintAbout(553, std::vector(DecayMode::maxProducts + 1, 111)), HasSubstr("products"));
  EXPECT_THAT(complaintAbout(421, {111}), HasSubstr("same fixed mass"));
  EXPECT_THAT(complaintAbout(4, {3, 211}), HasSubstr("parton"));
}

TEST(ParticleTable, PartonsMustFormSingletsInTheirOrder) {
  for (const std::vector<int>& good : std::vector<std::vector<int>>{
           {21, 21}, {22, 21, 21}, {-2, 21, 21, 2}, {2, 111, -2}, {2, -1, -2, 1}, {2, 2101, -2101, -2}}) {
    EXPECT_EQ(complaintAbout(553, good), "");
  }
  for (const std::vector<int>& bad : std::vector<std::vector<int>>{
           {22, 21}, {21, 2, -2}, {2, -2, 21, 21}, {2, 1, -2, -1}, {2, -2101, 2101, -2}, {2, 1, 1, -2112}}) {
    EXPECT_THAT(complaintAbout(553, bad), HasSubstr("colour singlets"));
  }
}

TEST(ParticleTable, RefusesChainsThatMightNeverEnd) {
  EXPECT_THAT(complaintAbout(310, {311}), HasSubstr("never end"));
  EXPECT_THAT(complaint(113,
                        [](Species& rho) {
                          rho.modes = {{0.5, {211, -211}}, {0.5, {113, 22}}};
                        }),
              HasSubstr("113 -> 113 22: the decays of 113 lead back"));
}

TEST(ParticleTable, RefusesBadNumbers) {
  const double nan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_THAT(complaint(111, [](Species& s) { s.modes[0].fraction /= 2; }), HasSubstr("add up to 0.55"));
  EXPECT_THAT(complaint(111, [](Species& s) { s.modes[0].fraction = -1; }), HasSubstr("above 0"));
  EXPECT_THAT(complaint(111, [&](Species& s) { s.modes[0].fraction = nan; }), HasSubstr("above 0"));
  EXPECT_THAT(complaint(111, [&](Species& s) { s.mass = nan; }), HasSubstr("finite"));
  EXPECT_THAT(complaint(111, [&](Species& s) { s.cTau = nan; }), HasSubstr("lifetime"));
  EXPECT_THAT(complaint(111, [](Species& s) { s.maxMass = 1; }), HasSubstr("without a width"));
  EXPECT_THAT(complaint(111, [](Species& s) { s.mixingX = 1; }), HasSubstr("can mix"));
  EXPECT_THAT(complaint(111, [](Species& s) { s.pdgId = 211; }), HasSubstr("twice"));
  EXPECT_THAT(complaint(511, [](Species& s) { s.mixingY = 1; }), HasSubstr("between -1 and 1"));
  EXPECT_THAT(complaint(113, [](Species& s) { s.minMass = 2; }), HasSubstr("not below"));
  EXPECT_THAT(complaint(113, [](Species& s) { s.minMass = 0.2; }), HasSubstr("no mode is open"));
  EXPECT_THAT(complaint(211, [](Species& s) { s.threeCharge = 0; }), HasSubstr("not that of the code"));
  EXPECT_THAT(complaint(211, [](Species& s) { s.antiparticle = 211; }), HasSubstr("needs an antiparticle"));
  EXPECT_THAT(complaint(111, [](Species& s) { s.antiparticle = -111; }), HasSubstr("must be itself"));
}

TEST(ParticleTable, ARaisedLineRaisesThoseOfItsParents) {
  std::vector<Species> species = modelSpecies();
  entry(species, 213).modes = {{1, {113, 211}}};
  entry(species, 113).modes = {{1, {321, -211}}};
  raiseLowestMasses(species);
  const ParticleTable table{species};
  const double pion = table.at(211).mass;
  EXPECT_NEAR(table.at(113).minMass, table.at(321).mass + pion + 0.005, 0.0049);
  EXPECT_NEAR(table.at(213).minMass, table.at(113).minMass + pion + 0.005, 0.0049);
}

}  // namespace
}  // namespace bt
