#include <gmock/gmock.h>
#include <zlib.h>

#include <random>
#include <set>

#include "Bridge/Gdml/GdmlFile.h"
#include "Core/Base/Error.h"
#include "Core/Geometry/Geometry.h"
#include "Core/Geometry/Navigator.h"
#include "tests/Bridge/FormatSupport/Files.h"

namespace bt {
namespace {

using geo::Vector;
using testing::AllOf;
using testing::HasSubstr;

/// A world of air with the volume `it`. Each part stands on a line of its own: the definitions on line 3.
struct Text {
  std::string doctype, define, materials;
  std::string solids = R"(<box name="shape" x="20" y="40" z="60"/>)";
  std::string content = R"(<materialref ref="G4_Fe"/>)";
  std::string volumes;
  std::string placement = R"(<physvol><volumeref ref="it"/></physvol>)";
  std::string userinfo;

  std::string whole() const {
    return concat(doctype, "\n<gdml>\n<define>", define, "</define>\n<materials>", materials,
                  "</materials>\n<solids>", solids,
                  R"(<box name="world" x="1" y="1" z="1" lunit="m"/></solids>)", "\n",
                  R"(<structure><volume name="it"><solidref ref="shape"/>)", content, "</volume>\n", volumes,
                  "\n", R"(<volume name="World"><materialref ref="G4_AIR"/><solidref ref="world"/>)",
                  placement, "</volume></structure>\n<userinfo>", userinfo, "</userinfo>\n",
                  R"(<setup name="Default" version="1"><world ref="World"/></setup></gdml>)");
  }
};

class Gdml : public testing::Test {
protected:
  geo::Geometry read(const std::string& text) const {
    return geo::Geometry{readGdml(folder.write("a.gdml", text))};
  }
  geo::Geometry read(const Text& text) const { return read(text.whole()); }
  std::string refusal(const Text& text) const {
    return test::refusalOf([&] { read(text); });
  }
  double valueOf(const std::string& expression, const std::string& define = "") const {
    const Text text{.define = define,
                    .placement = concat(R"(<physvol><volumeref ref="it"/><position x=")", expression,
                                        R"("/></physvol>)")};
    return read(text).host().placements[1].pose.origin.x;
  }
  Material materialOf(const std::string& materials) const {
    return read(Text{.materials = materials, .content = R"(<materialref ref="it"/>)"}).materials().back();
  }

  test::ScratchFolder folder;
};

std::string pathAt(const geo::Geometry& geometry, const Vector& point) {
  return geometry.pathOf(locate(geometry.host(), point).cell);
}

const geo::VolumeRecord& recordAt(const geo::Geometry& geometry, const Vector& point) {
  return geometry.host().volumes[locate(geometry.host(), point).volume];
}

TEST_F(Gdml, ExpressionsFollowTheRulesOfArithmetic) {
  EXPECT_EQ(valueOf(" 1 + 2*3 - 8/4/2 "), 6);
  EXPECT_EQ(valueOf("-2^2 + 2**-1 + (1+2)^2"), 5.5);
  EXPECT_EQ(valueOf("+.5e1*cm + 1.*m"), 1050);
  EXPECT_NEAR(valueOf("sin(30*deg) + max(1, sqrt(4)) + atan2(1, 1)/pi + log10(100)"), 4.75, 1e-14);
  EXPECT_EQ(valueOf("early + table[2,1]", R"(<constant name="early" value="2*late"/>
      <quantity name="late" value="3" unit="cm"/><matrix name="table" coldim="2" values="1 2 3 4"/>)"),
            63);
}

TEST_F(Gdml, NoUnitMeansMillimetresAndRadiansAndPositionsHaveTheirOwn) {
  const geo::Geometry geometry = read(Text{
      .solids =
          R"(<tube name="sector" rmax="2" z="2" deltaphi="90" lunit="cm" aunit="deg"/><orb name="ball" r="3"/>
          <union name="shape"><first ref="sector"/><second ref="ball"/><position z="3" unit="cm"/></union>)",
      .placement =
          R"(<physvol copynumber="7"><volumeref ref="it"/><position x="100"/><rotation z="pi/2"/></physvol>)"});
  // The angle turns the frame, so the first quadrant becomes the fourth.
  EXPECT_EQ(pathAt(geometry, {113, -13, 9}), "World/it#7");
  EXPECT_EQ(pathAt(geometry, {87, 13, 9}), "World");
  EXPECT_EQ(pathAt(geometry, {100, 0, 32.9}), "World/it#7");
  EXPECT_EQ(pathAt(geometry, {100, 0, 33.1}), "World");
}

TEST_F(Gdml, AnglesInABooleanSolidTurnTheObject) {
  const geo::Geometry geometry = read(Text{.solids = R"(<orb name="ball" r="3"/>
      <tube name="sector" rmax="20" z="20" deltaphi="pi/2"/>
      <union name="shape"><first ref="ball"/><second ref="sector"/><rotation z="pi/2"/></union>)"});
  EXPECT_EQ(pathAt(geometry, {-13, 13, 9}), "World/it#0");
  EXPECT_EQ(pathAt(geometry, {13, -13, 9}), "World");
}

TEST_F(Gdml, MaterialsComeFromIsotopesAtomsAndOtherMaterialsInAnyOrder) {
  const Material mixture = materialOf(R"(
      <material name="it" state="liquid"><D value="1200" unit="kg/m3"/><MEE value="0.08" unit="keV"/>
        <fraction n="0.9" ref="water"/><fraction n="0.1" ref="B"/></material>
      <material name="water"><D value="1"/><composite n="2" ref="hydrogen"/><composite n="1" ref="O"/></material>
      <material name="B" Z="6"><D value="2"/><atom value="12"/></material>
      <element name="B"><fraction n="0.2" ref="B10"/><fraction n="0.8" ref="B11"/></element>
      <element name="hydrogen" Z="1"><atom value="1"/></element>
      <isotope name="B10" Z="5" N="10"><atom value="10"/></isotope>
      <isotope name="B11" Z="5" N="11"><atom value="11"/></isotope>)");
  EXPECT_DOUBLE_EQ(mixture.density, 1.2);
  EXPECT_DOUBLE_EQ(*mixture.meanExcitationEnergy, 80e-9);
  EXPECT_EQ(mixture.state, MatterState::liquid);
  ASSERT_EQ(mixture.constituents.size(), 3U);
  EXPECT_NEAR(mixture.constituents[0].massFraction, 0.1, 1e-5);
  EXPECT_EQ(mixture.constituents[1].z, 8);
  EXPECT_EQ(mixture.constituents[2].z, 5);
  EXPECT_DOUBLE_EQ(mixture.constituents[2].molarMass, 10.8);
}

TEST_F(Gdml, NamesKeepTheirAddressesOnlyWhereTheyDifferInNothingElse) {
  const geo::Geometry geometry = read(
      Text{.volumes = R"(<volume name="cell0x55aa10"><materialref ref="G4_W"/><solidref ref="shape"/></volume>
          <volume name="cell0x55aa20"><materialref ref="G4_Si"/><solidref ref="shape"/></volume>
          <volume name="pad10x100x7f0010"><materialref ref="G4_Si"/><solidref ref="shape"/></volume>)",
           .placement = R"(<physvol><volumeref ref="cell0x55aa20"/></physvol>
          <physvol><volumeref ref="pad10x100x7f0010"/><position x="50"/></physvol>)"});
  EXPECT_EQ(pathAt(geometry, {0, 0, 0}), "World/cell0x55aa20#0");
  EXPECT_EQ(geometry.materials()[recordAt(geometry, {0, 0, 0}).material].name, "G4_Si");
  EXPECT_EQ(pathAt(geometry, {50, 0, 0}), "World/pad10x10#0");
}

TEST_F(Gdml, ReflectedVolumesKeepTheirTagsAndRegions) {
  const geo::Geometry geometry = read(Text{
      .content = R"(<materialref ref="G4_Si"/><auxiliary auxtype="SensDet" auxvalue="pads"/>)",
      .volumes =
          R"(<assembly name="end0x123456"><physvol><volumeref ref="it"/><position z="100"/></physvol></assembly>)",
      .placement =
          R"(<physvol name="minus" copynumber="2"><volumeref ref="end0x123456"/><scale z="-1"/></physvol>)",
      .userinfo = R"(<auxiliary auxtype="Region" auxvalue="ends"><auxiliary auxtype="volume" auxvalue="end"/>
          <auxiliary auxtype="ecut" auxvalue="2" auxunit="cm"/></auxiliary>)"});
  EXPECT_EQ(pathAt(geometry, {0, 0, -100}), "World/minus#2/it#0");
  const geo::VolumeRecord& record = recordAt(geometry, {0, 0, -100});
  EXPECT_TRUE(record.sensitive);
  EXPECT_EQ(geometry.description().volumes[record.source].sensitiveDetector, "pads");
  EXPECT_EQ(geometry.regions()[record.region].electronCut, 20);
  EXPECT_FALSE(geometry.regions()[record.region].photonCut);
}

TEST_F(Gdml, EveryFeatureIsBuilt) {
  const geo::Geometry geometry{readGdml(EVERY_FEATURE)};
  const geo::GeometryView view = geometry.host();
  std::set<std::string> paths;
  for (std::int64_t cell = 0; cell < geometry.cellCount(); ++cell) {
    paths.insert(geometry.pathOf(cell));
    const geo::Location location = locationOf(view, cell);
    if (view.volumes[location.volume].sensitive) {
      EXPECT_EQ(locate(view, location.frame.origin).cell, cell) << geometry.pathOf(cell);
    }
  }
  EXPECT_THAT(paths,
              testing::IsSupersetOf({"World/row#0/slab#4/pebble#0", "World/divided#0/slab#3",
                                     "World/rings#0/ring#2", "World/drum#0/wedge#5/disc#2/pebble#0",
                                     "World/barrel#0/shell_2#3", "World/group#0/pair#0/handed#0/pebble#3"}));
}

TEST_F(Gdml, FilesAsPeopleSaveThemReadAlike) {
  const std::string plain = Text{}.whole();
  std::string windows = "\xEF\xBB\xBF";
  std::string wide = "\xFF\xFE";
  for (const char letter : plain) {
    windows += letter == '\n' ? "\r\n\t<!-- note -->\r\n" : std::string{letter};
    wide += {letter, '\0'};
  }
  for (const std::string& text : {windows, wide, "<?xml version='1.0' encoding='ASCII'?>" + plain}) {
    EXPECT_EQ(pathAt(read(text), {9, 19, 29}), "World/it#0");
  }
  gzFile packed = gzopen((folder / "b.gdml.gz").c_str(), "wb");
  gzputs(packed, plain.c_str());
  gzclose(packed);
  const std::string bytes = test::contentsOf(folder / "b.gdml.gz");
  EXPECT_EQ(pathAt(read(bytes), {9, 19, 29}), "World/it#0");
  EXPECT_THAT(test::refusalOf([&] { read(bytes.substr(0, bytes.size() - 20)); }),
              HasSubstr("a.gdml: the file is truncated"));
}

TEST_F(Gdml, IncludesAreLocalFiles) {
  folder.write("solids.xml", "\n<box name='shape' x='&width;' y='2' z='2'/>");
  const auto including = [](const std::string& file, const std::string& width = "200") {
    return Text{.doctype = concat("<!DOCTYPE gdml [<!ENTITY width '", width, "'><!ENTITY solids SYSTEM '",
                                  file, "'>]>"),
                .solids = "&solids;"};
  };
  EXPECT_EQ(pathAt(read(including("solids.xml")), {99, 0, 0}), "World/it#0");
  EXPECT_THAT(refusal(including("solids.xml", "wide")),
              HasSubstr("solids.xml:2: box 'shape': unknown constant"));
  EXPECT_THAT(refusal(including("absent.xml")), HasSubstr("a.gdml:5: cannot include"));
  EXPECT_THAT(refusal(including(".")), HasSubstr("not a plain file"));
  EXPECT_THAT(refusal(including("scheme://solids.xml")), HasSubstr("is not a local file"));
  folder.write("again.xml", "&solids;");
  EXPECT_THAT(refusal(including("again.xml")), HasSubstr("recursive entity"));

  folder.write("part.gdml", Text{.solids = R"(<orb name="shape" r="300"/>)"}.whole());
  EXPECT_EQ(pathAt(read(Text{.placement =
                                 R"(<physvol name="part"><file name="part.gdml" volname="it"/></physvol>)"}),
                   {299, 0, 0}),
            "World/part#0");
  EXPECT_THAT(refusal({.placement = R"(<physvol><file name="a.gdml"/></physvol>)"}),
              HasSubstr("includes itself"));
}

TEST_F(Gdml, EntitiesAndLoopsAreBounded) {
  std::string entities = "<!ENTITY e0 '" + std::string(1000, ' ') + "'>";
  for (int level = 1; level < 30; ++level) {
    entities += concat("<!ENTITY e", level, " '&e", level - 1, ";&e", level - 1, ";'>");
  }
  EXPECT_THAT(refusal({.doctype = "<!DOCTYPE gdml [" + entities + "]>", .define = "&e29;"}),
              HasSubstr("a.gdml:3: entities expand to too much text"));
  EXPECT_THAT(refusal({.define = R"(<loop for="i" from="0" to="2e9" step="1"/>)"}),
              HasSubstr("loops and matrices make more than"));
  EXPECT_THAT(refusal({.define = R"(<loop for="i" from="0" to="1" step="0"/>)"}), HasSubstr("never end"));
  EXPECT_THAT(test::refusalOf([&] { valueOf(std::string(100000, '(')); }), HasSubstr("too many levels"));
}

TEST_F(Gdml, FaultsAreNamedWithTheirElementAndLine) {
  const std::vector<std::pair<Text, const char*>> faults{
      {{.define = R"(<constant name="a" value="b"/><constant name="b" value="a"/>)"},
       ":3: constant 'a': it is defined in terms of itself"},
      {{.define = R"(<constant name="a" value="1"/><constant name="a" value="2"/>)"},
       ":3: constant 'a': it is already defined"},
      {{.define = R"(<constant name="a" value="1,5"/>)"}, ":3: constant 'a': unexpected ','"},
      {{.define = R"(<constant name="a" value="1/0"/>)"}, ":3: constant 'a': the value is not finite"},
      {{.define = "<constant"}, ":3: not well-formed XML"},
      {{.solids = R"(<box name="shape" x="1" y="1" z="1" lunit="deg"/>)"},
       ":5: box 'shape': unknown unit of length 'deg'"},
      {{.solids = R"(<box name="shape" x="1" y="1"/>)"}, ":5: box 'shape': the attribute 'z' is missing"},
      {{.solids = R"(<box name="shape" x="1" y="1" z="-1"/>)"},
       ":5: solid 'shape': its lengths must be positive"},
      {{.solids = R"(<torus name="shape"/>)"}, ":5: solid 'shape': <torus> is not supported"},
      {{.solids = R"(<orb name="shap" r="1"/>)"},
       ":6: <solidref> in volume 'it': unknown solid 'shape'; did you mean 'shap'"},
      {{.define = R"(<position name="a"/><position name="b" x="1"/><position name="c" y="1"/>)",
        .solids =
            R"(<tessellated name="shape"><triangular vertex1="a" vertex2="b" vertex3="c"/></tessellated>)"},
       ":5: solid 'shape': the mesh is open"},
      {{.solids = R"(<orb name="ball" r="1"/><reflectedSolid name="shape" solid="ball" sz="-1" dx="1"/>)"},
       ":5: solid 'shape': its transform is not its own inverse"},
      {{.content = ""}, ":6: volume 'it': it has no material"},
      {{.content = R"(<materialref ref="steel"/>)"},
       ":6: <materialref> in volume 'it': unknown material 'steel'"},
      {{.content = R"(<materialref ref="G4_PbWO5"/>)"}, ":6: volume 'it': unknown material 'G4_PbWO5'"},
      {{.content = R"(<materialref ref="G4_Fe"/><paramvol/>)"}, ":6: volume 'it': <paramvol>"},
      {{.content = R"(<physvol><volumeref ref="it"/></physvol>)"}, ":6: volume 'it': it contains itself"},
      {{.materials = R"(<material name="mix"><D value="1"/><fraction n="1" ref="mix"/></material>)",
        .content = R"(<materialref ref="mix"/>)"},
       ":4: material 'mix': it is a component of itself"},
      {{.placement = R"(<physvol name="p"><volumeref ref="it"/><positionref ref="q"/></physvol>)"},
       ":8: <positionref> in physvol 'p': unknown position 'q'"},
      {{.placement = R"(<physvol><volumeref ref="it"/><postion x="1"/></physvol>)"},
       ":8: <postion> in volume 'World': not known"},
  };
  for (const auto& [text, message] : faults) {
    EXPECT_THAT(refusal(text), HasSubstr(std::string{"a.gdml"} + message));
  }
  EXPECT_THAT(test::refusalOf([&] { readGdml(folder / "absent.gdml"); }),
              HasSubstr("absent.gdml: cannot read it"));
  EXPECT_THAT(test::refusalOf([&] { read("<html/>"); }), HasSubstr("not a GDML file"));
}

TEST_F(Gdml, ADamagedFileIsReadOrRefused) {
  const std::string intact = test::contentsOf(EVERY_FEATURE);
  const std::array values{"0", "-1", "1e300", "1e-300", "", "7", "union", "World", "row", "pair"};
  std::mt19937 random{6};
  int refused = 0;
  constexpr int trials = 200;
  for (int trial = 0; trial < trials; ++trial) {
    std::string text = intact;
    const std::size_t start = text.find("=\"", random() % (text.size() - 50)) + 2;
    text.replace(start, text.find('"', start) - start, values[random() % values.size()]);
    refused += test::refusalOf([&] { read(text); }).empty() ? 0 : 1;
  }
  EXPECT_THAT(refused, AllOf(testing::Gt(trials / 10), testing::Lt(trials * 9 / 10)));
}

TEST_F(Gdml, RealDetectorsAreAsTheirNotesSay) {
  const char* shared = std::getenv("BT_SHARED_DIR");
  const std::filesystem::path files = concat(shared != nullptr ? shared : "", "/reference/em/gdml");
  if (!exists(files)) {
    GTEST_SKIP() << "BT_SHARED_DIR has no reference/em/gdml";
  }
  const geo::Geometry layers{readGdml(files / "testEm3.gdml.gz")};
  EXPECT_EQ(layers.cellCount(), 152);
  EXPECT_EQ(layers.materials()[recordAt(layers, {-199, 0, 0}).material].name, "G4_Pb");
  EXPECT_EQ(layers.regions()[recordAt(layers, {-199, 0, 0}).region].positronCut, 0.7);

  const geo::Description lhcb = readGdml(files / "LHCb_Upgrade_onlyECALandHCAL.gdml.gz");
  const geo::Geometry whole{lhcb};
  EXPECT_NEAR(whole.cellCount(), 18.4e6, 0.05e6);
  EXPECT_EQ(whole.host().placements.size(), 1 + 1020);
  EXPECT_LT(geo::Geometry(lhcb, {"EcalRegion"}).cellCount(), whole.cellCount());

  EXPECT_THAT(
      test::refusalOf([&] { geo::Geometry{readGdml(files / "barrel_hcal_steel_sector_nocombs.gdml.gz")}; }),
      HasSubstr("volume 'BarrelHCalSector': it has no material"));
}

}  // namespace
}  // namespace bt
