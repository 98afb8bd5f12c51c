// usage: trace_geant4 GDML COUNT OUTPUT
// Follows random rays with Geant4's navigator. A line of the output has a ray's start and heading, its number
// of steps, and the name and path length of each material on its way.

#include <G4AffineTransform.hh>
#include <G4GDMLParser.hh>
#include <G4GeometryManager.hh>
#include <G4Material.hh>
#include <G4Navigator.hh>
#include <G4PVPlacement.hh>
#include <G4RandomDirection.hh>

#include <ctime>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <vector>

namespace {

struct Ray {
  G4ThreeVector start, heading;
  int steps = 0;
  std::vector<double> lengths = std::vector<double>(G4Material::GetNumberOfMaterials());
};

/// In the bounding box of a volume at the end of a random way down the tree, so that small parts are hit too.
G4ThreeVector randomTarget(const G4LogicalVolume* volume) {
  if (volume->GetNoDaughters() > 0) {
    const G4VPhysicalVolume* daughter =
        volume->GetDaughter(std::size_t(G4UniformRand() * volume->GetNoDaughters()));
    if (!daughter->IsReplicated()) {
      const G4AffineTransform toMother{daughter->GetRotation(), daughter->GetTranslation()};
      return toMother.TransformPoint(randomTarget(daughter->GetLogicalVolume()));
    }
  }
  G4ThreeVector low, high;
  volume->GetSolid()->BoundingLimits(low, high);
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] += G4UniformRand() * (high[axis] - low[axis]);
  }
  return low;
}

Ray randomRay(const G4LogicalVolume* world) {
  G4ThreeVector target = randomTarget(world);
  while (world->GetSolid()->Inside(target) != kInside) {
    target = randomTarget(world);
  }
  const G4ThreeVector heading = G4RandomDirection();
  return {target - G4UniformRand() * world->GetSolid()->DistanceToOut(target, -heading) * heading, heading};
}

void follow(G4Navigator& navigator, Ray& ray) {
  G4ThreeVector point = ray.start;
  const G4VPhysicalVolume* volume = navigator.LocateGlobalPointAndSetup(point, &ray.heading, false, false);
  while (volume != nullptr && ray.steps < 1000000) {
    double safety = 0;
    const double step = navigator.ComputeStep(point, ray.heading, kInfinity, safety);
    ray.lengths[volume->GetLogicalVolume()->GetMaterial()->GetIndex()] += step;
    ++ray.steps;
    point += step * ray.heading;
    navigator.SetGeometricallyLimitedStep();
    volume = navigator.LocateGlobalPointAndSetup(point, &ray.heading, true, false);
  }
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) {
    std::cerr << "usage: trace_geant4 GDML COUNT OUTPUT\n";
    return 2;
  }
  G4GDMLParser parser;
  parser.Read(argv[1], false);  // validation would download the schema
  G4VPhysicalVolume* world = parser.GetWorldVolume();
  G4GeometryManager::GetInstance()->CloseGeometry();
  G4Navigator navigator;
  navigator.SetWorldVolume(world);

  std::vector<Ray> rays;
  for (int count = std::stoi(argv[2]); count > 0; --count) {
    rays.push_back(randomRay(world->GetLogicalVolume()));
  }
  const std::clock_t begun = std::clock();
  for (Ray& ray : rays) {
    follow(navigator, ray);
  }
  std::cout << "trace_s=" << double(std::clock() - begun) / CLOCKS_PER_SEC << '\n';

  std::ofstream output{argv[3]};
  output << std::setprecision(17);
  for (const Ray& ray : rays) {
    for (const G4ThreeVector& vector : {ray.start, ray.heading}) {
      output << vector.x() << '\t' << vector.y() << '\t' << vector.z() << '\t';
    }
    output << ray.steps;
    for (const G4Material* material : *G4Material::GetMaterialTable()) {
      if (ray.lengths[material->GetIndex()] > 0) {
        output << '\t' << material->GetName() << '\t' << ray.lengths[material->GetIndex()];
      }
    }
    output << '\n';
  }
  G4GeometryManager::GetInstance()->OpenGeometry();
  return output.flush() ? 0 : 1;
}
