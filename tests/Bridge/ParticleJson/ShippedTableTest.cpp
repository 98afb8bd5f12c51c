#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "Bridge/ParticleJson/ParticleFile.h"
#include "Core/Species/PdgCode.h"

namespace bt {
namespace {

TEST(ShippedTable, ChargesFromCodesAreThoseInTheNames) {
  const ParticleTable table = shippedParticleTable();
  for (const Species& species : table.all()) {
    if (!pdg::isParton(species.pdgId) && pdg::magnitude(species.pdgId) != 2212) {
      const auto charge = std::ranges::count(species.name, '+') - std::ranges::count(species.name, '-');
      EXPECT_EQ(species.threeCharge, 3 * charge) << species.name;
    }
  }
}

TEST(ShippedTable, AntiparticlesHaveTheConjugateModes) {
  const ParticleTable table = shippedParticleTable();
  for (const Species& species : table.all()) {
    const Species& anti = table.at(species.antiparticle);
    ASSERT_EQ(anti.modes.size(), species.modes.size()) << species.name;
    EXPECT_EQ(anti.cTau, species.cTau) << species.name;
    EXPECT_EQ(anti.minMass, species.minMass) << species.name;
    EXPECT_EQ(anti.mixingX, species.mixingX) << species.name;
    for (std::size_t i = 0; &anti != &species && i < species.modes.size(); ++i) {
      std::vector<int> conjugates = species.modes[i].products;
      for (int& code : conjugates) {
        code = table.at(code).antiparticle;
      }
      EXPECT_EQ(anti.modes[i].products, conjugates) << species.name;
      EXPECT_EQ(anti.modes[i].fraction, species.modes[i].fraction) << species.name;
    }
  }
}

TEST(ShippedTable, OnlyTheKnownLongLivedSpeciesFlyBeyondTenCentimetres) {
  const ParticleTable table = shippedParticleTable();
  std::set<int> longLived;
  for (const Species& species : table.all()) {
    if (species.pdgId > 0 && species.cTau > 100 && (species.mass > 0 && species.mass < 20) &&
        !pdg::isParton(species.pdgId)) {
      longLived.insert(species.pdgId);
    }
  }
  EXPECT_EQ(longLived, (std::set{11, 13, 130, 211, 321, 2112, 2212}));
  EXPECT_NEAR(table.at(310).cTau, 26.84, 0.05);
  EXPECT_NEAR(table.at(-511).mixingX, 0.77, 0.01);
  EXPECT_NEAR(table.at(531).mixingX, 27, 0.3);
}

}  // namespace
}  // namespace bt
