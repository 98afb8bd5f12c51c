#include <gmock/gmock.h>

#include <G4Box.hh>
#include <G4GDMLParser.hh>
#include <G4GeometryManager.hh>
#include <G4Navigator.hh>
#include <G4NistManager.hh>
#include <G4PVParameterised.hh>
#include <G4PVPlacement.hh>
#include <G4Region.hh>
#include <G4Torus.hh>
#include <G4TouchableHistory.hh>
#include <G4VPVParameterisation.hh>
#include <random>
#include <set>

#include "Bridge/Geant4/detail/Conversions.h"
#include "Bridge/Geant4/detail/LiveGeometry.h"
#include "Core/Base/Error.h"
#include "Core/Geometry/Navigator.h"

namespace bt::geant4 {
namespace {

using testing::AllOf;
using testing::HasSubstr;

G4Material* material(const std::string& name) {
  return G4NistManager::Instance()->FindOrBuildMaterial(name);
}

G4LogicalVolume* newVolume(G4VSolid* solid, G4LogicalVolume* mother = nullptr, const G4ThreeVector& at = {}) {
  auto* volume = new G4LogicalVolume{solid, material("G4_Fe"), solid->GetName()};
  if (mother != nullptr) {
    new G4PVPlacement{nullptr, at, volume, solid->GetName(), mother, false, 3};
  }
  return volume;
}

G4VPhysicalVolume& asWorld(G4LogicalVolume* volume) {
  return *new G4PVPlacement{nullptr, {}, volume, "world", nullptr, false, 0};
}

void makeRegion(const std::string& name, G4LogicalVolume* volume) {
  (new G4Region{name})->AddRootLogicalVolume(volume);
}

/// Geant4 gives the first slice in phi also what lies between 0 and the replica's offset, outside that slice.
bool isBeforeFirstSlice(const G4TouchableHistory& touchable, const G4ThreeVector& point) {
  for (int level = 1; level <= touchable.GetHistoryDepth(); ++level) {
    const G4NavigationHistory& history = *touchable.GetHistory();
    EAxis axis = kUndefined;
    int count = 0;
    double width = 0;
    double offset = 0;
    bool consuming = false;
    history.GetVolume(level)->GetReplicationData(axis, count, width, offset, consuming);
    if (axis == kPhi && std::abs(history.GetTransform(level).TransformPoint(point).phi()) > width / 2) {
      return true;
    }
  }
  return false;
}

/// Compares touchables and materials with those of Geant4's navigator, at random points in that cube. Returns
/// the materials that were met in the chosen regions.
std::set<std::string> compare(G4VPhysicalVolume& world, const LiveGeometry& live, double half, int points) {
  G4GeometryManager::GetInstance()->OpenGeometry();
  G4GeometryManager::GetInstance()->CloseGeometry();
  G4Navigator navigator;
  navigator.SetWorldVolume(&world);
  std::mt19937 random{5};
  std::uniform_real_distribution<double> flat{-half, half};
  const geo::GeometryView view = live.geometry().host();
  std::set<std::string> met;
  for (int index = 0; index < points && !testing::Test::HasFailure(); ++index) {
    const geo::Vector point{flat(random), flat(random), flat(random)};
    G4TouchableHistory theirs;
    navigator.LocateGlobalPointAndUpdateTouchable(vectorOf(point), &theirs, false);
    const geo::Location location = geo::locate(view, point);
    if (theirs.GetVolume() == nullptr || isBeforeFirstSlice(theirs, vectorOf(point)) || !location.inWorld() ||
        !view.volumes[location.volume].transported()) {
      continue;
    }
    const std::string name = theirs.GetVolume()->GetLogicalVolume()->GetMaterial()->GetName();
    const std::string path = live.geometry().pathOf(location.cell);
    met.insert(name);
    EXPECT_EQ(live.geometry().materials()[view.volumes[location.volume].material].name, name) << path;
    const G4TouchableHandle ours = live.placeOf(location.cell).touchable;
    EXPECT_EQ(ours->GetHistoryDepth(), theirs.GetHistoryDepth()) << path;
    for (int up = 0; up < std::min(ours->GetHistoryDepth(), theirs.GetHistoryDepth()); ++up) {
      EXPECT_EQ(ours->GetVolume(up), theirs.GetVolume(up)) << path;
      EXPECT_EQ(ours->GetCopyNumber(up), theirs.GetCopyNumber(up)) << path;
    }
    const auto local = [&](const G4VTouchable& in) {
      return in.GetHistory()->GetTopTransform().TransformPoint(vectorOf(point));
    };
    EXPECT_LT((local(*ours()) - local(theirs)).mag(), 1e-9) << path;
  }
  G4GeometryManager::GetInstance()->OpenGeometry();
  return met;
}

TEST(LiveGeometry, EverySolidAndPlacementIsWhereGeant4HasIt) {
  G4GDMLParser parser;
  parser.Read(GDML_SAMPLES "/every_feature.gdml", false);
  G4VPhysicalVolume& world = *parser.GetWorldVolume();
  makeRegion("all", world.GetLogicalVolume());
  const LiveGeometry live{world, {"all"}, false};
  EXPECT_GE(compare(world, live, 450, 600'000).size(), 32);
}

class Steps final : public G4VPVParameterisation {
public:
  using G4VPVParameterisation::ComputeDimensions;

  void ComputeTransformation(G4int copy, G4VPhysicalVolume* placed) const override {
    placed->SetTranslation({10.0 * copy - 15, 0, 0});
  }
  void ComputeDimensions(G4Box& box, G4int copy, const G4VPhysicalVolume* /*placed*/) const override {
    box.SetYHalfLength(3.0 * copy + 3);
  }
  G4Material* ComputeMaterial(G4int copy, G4VPhysicalVolume* /*placed*/,
                              const G4VTouchable* /*mother*/) override {
    return material(copy % 2 == 0 ? "G4_Cu" : "G4_Si");
  }
};

TEST(LiveGeometry, AParameterisationWithinAnUnsupportedVolumeIsFollowed) {
  G4LogicalVolume* world = newVolume(new G4Box{"hall", 200, 200, 200});
  newVolume(new G4Torus{"aside", 0, 5, 20, 0, 6}, world, {0, 0, 150});
  G4LogicalVolume* ring = newVolume(new G4Torus{"ring", 0, 40, 60, 0, CLHEP::twopi}, world, {-60, 0, 0});
  G4LogicalVolume* crate = newVolume(new G4Box{"crate", 20, 15, 15}, ring, {60, 0, 0});
  new G4PVParameterised{"steps", newVolume(new G4Box{"step", 4, 4, 10}), crate, kXAxis, 4, new Steps};
  makeRegion("crate", crate);
  G4VPhysicalVolume& top = asWorld(world);
  const LiveGeometry live{top, {"crate"}, false};
  EXPECT_EQ(compare(top, live, 25, 5000), (std::set<std::string>{"G4_Cu", "G4_Fe", "G4_Si"}));
}

TEST(LiveGeometry, FaultsAreNamed) {
  G4LogicalVolume* world = newVolume(new G4Box{"hall", 200, 200, 200});
  makeRegion("Coil", newVolume(new G4Torus{"doughnut", 0, 5, 20, 0, 6}, world));
  G4VPhysicalVolume& top = asWorld(world);
  const auto build = [&](const std::string& region) {
    return [&top, region] { const LiveGeometry live{top, {region}, false}; };
  };
  EXPECT_THAT(build("Coil"),
              testing::ThrowsMessage<InputError>(AllOf(HasSubstr("'doughnut'"), HasSubstr("G4Torus"))));
  EXPECT_THAT(build("Ecal"),
              testing::ThrowsMessage<InputError>(AllOf(HasSubstr("'Ecal'"), HasSubstr("'Coil'"))));
}

}  // namespace
}  // namespace bt::geant4
