#include "Core/Species/ModelTable.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "Core/Species/PdgCode.h"

namespace bt {
namespace {

TEST(ModelTable, MassesAreWithinATenthOfTheMeasuredOnes) {
  const ParticleTable table = modelParticleTable();
  const std::vector<std::pair<int, double>> measured{
      {211, 0.140},  {321, 0.494},  {221, 0.548},  {113, 0.775},  {333, 1.019},
      {421, 1.865},  {523, 5.325},  {2212, 0.938}, {3122, 1.116}, {3222, 1.189},
      {3312, 1.322}, {3334, 1.672}, {4122, 2.286}, {5122, 5.620}};
  for (const auto& [code, mass] : measured) {
    EXPECT_NEAR(table.at(code).mass, mass, 0.1 * mass) << code;
  }
}

TEST(ModelTable, HasEveryGroundStateAndOnlyLongLivedOnesAreStable) {
  const ParticleTable table = modelParticleTable();
  int mesons = 0;
  int baryons = 0;
  std::set<int> stable;
  for (const Species& species : table.all()) {
    mesons += pdg::isMeson(species.pdgId) ? 1 : 0;
    baryons += pdg::isBaryon(species.pdgId) && species.pdgId > 0 ? 1 : 0;
    if (pdg::isHadron(species.pdgId) && species.modes.empty()) {
      stable.insert(pdg::magnitude(species.pdgId));
    }
  }
  EXPECT_EQ(mesons, 2 * 5 * 5 + 2);              // and K0S, K0L
  EXPECT_EQ(baryons, 8 + 10 + 2 * (3 + 6 + 6));  // a heavy quark has an antitriplet and two sextets
  EXPECT_EQ(stable, (std::set{130, 211, 321, 2112, 2212}));
}

TEST(ModelTable, HasModesOfEveryKind) {
  const ParticleTable table = modelParticleTable();
  std::set<std::size_t> sizes;
  for (const Species& species : table.all()) {
    for (const DecayMode& mode : species.modes) {
      if (std::ranges::none_of(mode.products, pdg::isParton)) {
        sizes.insert(mode.products.size());
      }
    }
  }
  EXPECT_EQ(sizes, (std::set<std::size_t>{1, 2, 3, 4, 5, 6}));
  const auto has = [&table](int parent, const std::vector<int>& products) {
    return std::ranges::count(table.at(parent).modes, products, &DecayMode::products) == 1;
  };
  EXPECT_TRUE(has(111, {22, 11, -11}));
  EXPECT_TRUE(has(421, {-11, 12, -321}));
  EXPECT_TRUE(has(511, {2, -1, -4, 1}));
  EXPECT_TRUE(has(-511, {-2, 1, 4, -1}));
  EXPECT_TRUE(has(5122, {-2, 1, 4, 2101}));
  EXPECT_TRUE(has(443, {21, 21, 21}));
  EXPECT_TRUE(has(-15, {-16, 213}));
  EXPECT_GT(table.at(213).width, 0);
  EXPECT_GT(table.at(-531).mixingX, table.at(-511).mixingX);
}

}  // namespace
}  // namespace bt
