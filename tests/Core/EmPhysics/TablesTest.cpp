#include <gmock/gmock.h>

#include <limits>

#include "Core/Base/Error.h"
#include "Core/EmPhysics/LeptonProperties.h"
#include "Core/EmPhysics/PhotonInteractions.h"
#include "Core/Material/Excitation.h"
#include "Support.h"

namespace bt::em {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using units::MeV;

/// Energies that fall anywhere in the tables' bins.
std::vector<float> energiesUpTo(double last, double factor) {
  std::vector<float> energies{lowestEnergy};
  while (energies.back() * factor < last) {
    energies.push_back(static_cast<float>(energies.back() * factor));
  }
  return energies;
}

TEST(Materials, AreFoundByNameAndAreAllValid) {
  EXPECT_EQ(findElement("Pb").value().z, 82);
  EXPECT_NEAR(findElement("Fe").value().molarMass, 55.845, 1e-3);
  EXPECT_FALSE(findElement("pb"));
  EXPECT_FALSE(findStandardMaterial("G4_Unobtainium"));
  EXPECT_GT(standardMaterialNames().size(), 300U);
  for (const std::string& name : standardMaterialNames()) {
    const Material material = findStandardMaterial(name).value();
    EXPECT_NO_THROW(checkMaterial(material));
    EXPECT_LT(densityEffect(material).delta(0.1), 0.1) << name;
    EXPECT_TRUE(isFinite(densityEffect(material).delta(1e12))) << name;
  }
}

TEST(Materials, HaveThePublishedRadiationLengths) {
  // Review of Particle Physics, "Atomic and nuclear properties of materials", in g/cm^2.
  for (const auto& [name, published] : {std::pair{"G4_Pb", 6.37}, {"G4_WATER", 36.08}, {"G4_lH2", 63.04}}) {
    const Material material = findStandardMaterial(name).value();
    EXPECT_NEAR(radiationLength(material) / units::cm * material.density / published, 1, 1e-3) << name;
  }
}

TEST(Materials, TheDensityEffectTendsToThePlasmaLimitWhateverTheName) {
  for (const char* name : {"G4_Fe", "G4_PbWO4", "G4_POLYSTYRENE", "G4_Ar", "G4_AIR"}) {
    for (const double compression : {0.1, 0.8, 1.0}) {
      Material material = findStandardMaterial(name).value();
      material.name = "home-made";
      material.density *= compression;
      material.meanExcitationEnergy = 200e-9;
      const double plasma = 28.816e-9 * sqrt(electronDensity(material) / 6.02214e20);
      EXPECT_NEAR(densityEffect(material).delta(1e14), log(1e14 * square(plasma / 200e-9)) - 1, 0.02) << name;
    }
  }
}

TEST(Materials, BadOnesAreRefusedByName) {
  const auto refuses = [](const Material& material, const char* cause) {
    EXPECT_THAT([&] { thresholdsFor(material, {}); },
                ThrowsMessage<InputError>(AllOf(HasSubstr("material 'odd'"), HasSubstr(cause))));
  };
  refuses({"odd", 0, {{1, 1, 1}}}, "density");
  refuses({"odd", std::numeric_limits<double>::quiet_NaN(), {{1, 1, 1}}}, "density");
  refuses({"odd", 1, {}}, "no elements");
  refuses({"odd", 1, {{99, 252, 1}}}, "Z = 99");
  refuses({"odd", 1, {{1, 0, 1}}}, "molar mass");
  refuses({"odd", 1, {{1, 1, 0.5}}}, "add up to 0.5");
  refuses({"odd", 1, {{1, 1, -1}, {2, 4, 2}}}, "mass fraction");
  refuses({"odd", 1, {{1, 1, 1}}, -1}, "excitation");
  const Material lead = findStandardMaterial("G4_Pb").value();
  EXPECT_THROW(thresholdsFor(lead, {.photon = -1}), InputError);
  EXPECT_THROW(EmTables({{lead, {0, 1}}}), InputError);
}

TEST(Thresholds, RiseWithTheCutBetweenTheirLimits) {
  Thresholds last = coupleOf("G4_Fe", {0, 0}).thresholds;
  EXPECT_EQ(last.photon, lowestThreshold);
  EXPECT_EQ(last.electron, lowestThreshold);
  for (const double cut : {0.01, 1.0, 100.0, 1e9}) {
    const Thresholds next = coupleOf("G4_Fe", {cut, cut}).thresholds;
    EXPECT_GT(next.photon, last.photon) << cut;
    EXPECT_GT(next.electron, last.electron) << cut;
    last = next;
  }
  EXPECT_EQ(last.photon, highestThreshold);
  EXPECT_EQ(last.electron, highestThreshold);
}

TEST(Tables, EveryElementMeetsTheHighEnergyLimits) {
  for (int z = 1; z <= heaviestElement; ++z) {
    SCOPED_TRACE(z);
    const Couple couple = uncutCoupleOf(std::string{"G4_"} + chemicalElement(z).symbol);
    const EmTables tables{{couple}};
    const EmView view = tables.hostView();
    // The definition of the radiation length leaves out terms of 2%, and collisions add up to 1.5%.
    const double length = radiationLength(couple.material);
    EXPECT_NEAR(slowing(view, Lepton<float>{30, 0, false}).stoppingPower * length / 30, 1.01, 0.025);
    // The pairs' screening is that of a Thomas-Fermi atom, which hydrogen and helium are not.
    EXPECT_NEAR(photonRates(view, Photon<float>{90, 0}).pairProduction * length * 9 / 7, 0.985,
                z > 2 ? 0.025 : 0.05);
    float lastRange = 0;
    for (const float energy : energiesUpTo(highestEnergy, 2.9)) {
      const Slowing<float> values = slowing(view, Lepton<float>{energy, 0, z % 2 == 0});
      const PhotonRates<float> rates = photonRates(view, Photon<float>{energy, 0});
      ASSERT_TRUE(values.range > lastRange && values.stoppingPower > 0 && values.transportLength > 0)
          << energy;
      ASSERT_TRUE(rates.photoelectric > 0 && rates.compton > 0 && isFinite(rates.total())) << energy;
      lastRange = values.range;
    }
  }
}

TEST(Tables, ThePhotoelectricEffectIsSmoothInZAboveTheEdges) {
  const EmTables tables{{coupleOf("G4_Bi"), coupleOf("G4_U"), coupleOf("G4_Cf")}};
  const auto perAtom = [&](int couple, const char* name) {
    const Material material = findStandardMaterial(name).value();
    return photonRates(tables.hostView(), Photon<float>{142e-6F, couple}).photoelectric /
           atomDensities(material)[0] / pow(material.constituents[0].z, 3.6);
  };
  EXPECT_NEAR(perAtom(1, "G4_U") / perAtom(0, "G4_Bi"), 1, 0.03);
  EXPECT_NEAR(perAtom(2, "G4_Cf") / perAtom(0, "G4_Bi"), 1, 0.04);
}

TEST(Tables, TheLpmEffectThinsPairsInLeadButNotInAir) {
  const EmTables tables{{coupleOf("G4_Pb"), coupleOf("G4_AIR")}};
  const auto fall = [&](int couple) {
    return photonRates(tables.hostView(), Photon<float>{16000, couple}).pairProduction /
           photonRates(tables.hostView(), Photon<float>{90, couple}).pairProduction;
  };
  EXPECT_THAT(fall(0), testing::AllOf(testing::Gt(0.9), testing::Lt(0.98)));
  EXPECT_NEAR(fall(1), 1, 0.005);
}

TEST(Tables, SlowingInvertsTheRange) {
  const EmTables tables{{coupleOf("G4_W"), coupleOf("G4_H"), coupleOf("G4_Galactic")}};
  const EmView view = tables.hostView();
  for (int row = 0; row < 6; ++row) {
    for (const float energy : energiesUpTo(5000, 1.37)) {
      const Lepton<float> start{3 * energy, row / 2, row % 2 == 1};
      const Slowing<float> from = slowing(view, start);
      const Slowing<float> to = slowing(view, Lepton<float>{energy, start.couple, start.positron});
      const Slowed<float> end = slowedBy(view, start, from, from.range - to.range);
      ASSERT_NEAR(end.loss / energy, 2, 3e-4) << row << " " << energy;
      ASSERT_NEAR(end.transportLength / to.transportLength, 1, 1e-3) << row << " " << energy;
    }
  }
}

TEST(Tables, TheBoundsHold) {
  const EmTables tables{{coupleOf("G4_Pb"), coupleOf("G4_lAr"), coupleOf("G4_W")}, {{1}, {0, 1, 2}}};
  const EmView view = tables.hostView();
  for (const float energy : energiesUpTo(highestEnergy, 1.013)) {
    float highest = 0;
    for (int couple = 0; couple < 3; ++couple) {
      highest = max(highest, photonRates(view, Photon<float>{energy, couple}).total());
      const Lepton<float> lepton{energy, couple, couple > 0};
      const Lepton<float> slower{0.81F * energy, couple, couple > 0};
      ASSERT_GE(slowing(view, lepton).rateBound * 1.001F,
                max(leptonRates(view, lepton).total(), leptonRates(view, slower).total()));
    }
    ASSERT_GE(photonMajorant(view, 1, energy), highest) << energy;
    ASSERT_NEAR(photonMajorant(view, 0, energy) / photonRates(view, Photon<float>{energy, 1}).total(), 1,
                1e-4);
  }
}

/// Keeps the largest deviation of each quantity, which `--gtest_output=xml` reports.
class BesideGeant4 : public testing::Test {
protected:
  void SetUp() override {
    if (materials.empty()) {
      GTEST_SKIP() << "BT_SHARED_DIR has no reference/em/tables";
    }
  }

  void compare(const std::string& what, double ours, double theirs, double tolerance) {
    EXPECT_NEAR(ours / theirs, 1, tolerance) << what;
    worst_[what] = max(worst_[what], abs(ours / theirs - 1));
    RecordProperty(what, concat(worst_[what]));
  }

  /// Calls check(row, energy) from 100 keV up.
  template <class Check>
  static void forEachEnergy(const std::string& particle, const std::string& material, Check check) {
    const std::vector<Row> rows = referenceTable("tables/" + particle + "_" + material.substr(3) + ".csv");
    EXPECT_FALSE(rows.empty());
    for (const Row& row : rows) {
      SCOPED_TRACE(concat(particle, " of ", row["energy_MeV"], " MeV in ", material));
      if (row["energy_MeV"] >= 0.1) {
        check(row, static_cast<float>(row["energy_MeV"] * MeV));
      }
    }
  }

  const std::vector<Row> materials = referenceTable("tables/materials.csv");

private:
  std::map<std::string, double> worst_;
};

TEST_F(BesideGeant4, MaterialsAndThresholds) {
  for (const Row& row : materials) {
    SCOPED_TRACE(row.cells.at("material"));
    const auto [material, thresholds] = coupleOf(row.cells.at("material"));
    compare("electrons", electronDensity(material), row["electrons_per_mm3"], 1e-4);
    compare("radiation_length", radiationLength(material), row["radiation_length_mm"], 1e-4);
    compare("excitation", meanExcitationEnergy(material) * 1e9, row["mean_excitation_eV"], 1e-4);
    compare("photon_threshold", thresholds.photon / MeV, row["threshold_gamma_MeV"], 1e-3);
    compare("electron_threshold", thresholds.electron / MeV, row["threshold_electron_MeV"], 1e-3);
    const DensityEffect effect = densityEffect(material);
    compare("c", effect.c, row["sternheimer_C"], 1e-4);
    compare("x1", effect.x1, row["sternheimer_x1"], 1e-4);
    compare("a", effect.a, row["sternheimer_a"], 1e-3);
  }
}

TEST_F(BesideGeant4, PhotonCrossSections) {
  for (const Row& material : materials) {
    const EmTables tables{{coupleOf(material.cells.at("material"))}};
    forEachEnergy("gamma", material.cells.at("material"), [&](const Row& row, float energy) {
      const PhotonRates<float> rates = photonRates(tables.hostView(), Photon<float>{energy, 0});
      const double total = row["total_per_mm"];
      compare("total", rates.total(), total, 0.02);
      // Each process is held to 2% of the total.
      compare("photoelectric", total + rates.photoelectric - row["photoelectric_per_mm"], total, 0.02);
      compare("compton", total + rates.compton - row["compton_per_mm"], total, 0.02);
      compare("pairs", total + rates.pairProduction - row["conversion_per_mm"], total, 0.02);
    });
  }
}

TEST_F(BesideGeant4, StoppingPowersRangesAndRates) {
  for (const Row& material : materials) {
    const std::string& name = material.cells.at("material");
    const EmTables tables{{coupleOf(name), uncutCoupleOf(name)}};
    const EmView view = tables.hostView();
    for (const bool positron : {false, true}) {
      forEachEnergy(positron ? "positron" : "electron", name, [&](const Row& row, float energy) {
        const Slowing<float> cut = slowing(view, Lepton<float>{energy, 0, positron});
        const Slowing<float> uncut = slowing(view, Lepton<float>{energy, 1, positron});
        compare("restricted_loss", cut.stoppingPower / MeV, row["dedx_restricted_MeV_per_mm"], 0.02);
        compare("restricted_range", cut.range, row["range_restricted_mm"], 0.02);
        compare("total_loss", uncut.stoppingPower / MeV, row["dedx_total_MeV_per_mm"], 0.02);
        compare("total_range", uncut.range, row["range_csda_mm"], 0.02);
        // The model jumps at 10 MeV, and the tables smooth that.
        if (energy < 99 * MeV && row["energy_MeV"] != 10) {
          compare("transport", 1 / cut.transportLength, row["msc_transport_per_mm"], 0.02);
        }
        // Just above a threshold a rate is tiny, so it is held to 2% of the rate plus one in 20 ranges.
        const LeptonRates<float> rates = leptonRates(view, Lepton<float>{energy, 0, positron});
        const double rare = 0.05 / cut.range;
        compare("ionisation", rare + rates.ionisation, rare + row["ioni_above_cut_per_mm"], 0.02);
        compare("bremsstrahlung", rare + rates.bremsstrahlung, rare + row["brem_above_cut_per_mm"], 0.02);
        if (positron) {
          compare("annihilation", rates.annihilation, row["annihilation_per_mm"], 0.02);
        }
      });
    }
  }
}

}  // namespace
}  // namespace bt::em
