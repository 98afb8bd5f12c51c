#include "Experiment/Toy/Toy.h"

#include <algorithm>
#include <array>

#include "Core/Tracking/StandardFunctions.h"

namespace bt {
namespace {

constexpr int cylinders = 10;
constexpr int discsPerSide = 9;
constexpr float halfThickness = 0.05F;

Layer cylinder(float radius, float halfLength, float sigmaR) {
  return {.kind = LayerKind::barrel,
          .rMin = radius - halfThickness,
          .rMax = radius + halfThickness,
          .zMin = -halfLength,
          .zMax = halfLength,
          .sigmaRPhi = 0.1F,
          .sigmaR = sigmaR,
          .sigmaZ = 1};
}

Layer disc(float z, float rMin, float rMax) {
  return {.kind = LayerKind::endcap,
          .rMin = rMin,
          .rMax = rMax,
          .zMin = z - halfThickness,
          .zMax = z + halfThickness,
          .sigmaRPhi = 0.1F,
          .sigmaR = 1,
          .sigmaZ = 0.01F};
}

IterationConfig toyIteration(const Detector& detector) {
  IterationConfig iteration = genericIteration(detector);
  iteration.search = {.candidates = 6, .chi2 = 25, .scoreWindow = 14, .retrySharedHits = 2};
  return iteration;
}

/// The plan without the cylinders from `first` on.
RegionPlan withoutCylindersFrom(int first, RegionPlan plan) {
  std::erase_if(plan.layers, [&](int layer) { return layer >= first && layer < cylinders; });
  return plan;
}

}  // namespace

Detector toyBarrel() {
  Detector detector{.name = "toy-barrel", .field = {.central = 3.8F}};
  for (int layer = 1; layer <= cylinders; ++layer) {
    detector.layers.push_back(
        cylinder(40.0F * static_cast<float>(layer), 150 + 50.0F * static_cast<float>(layer), 0));
  }
  return detector;
}

IterationConfig toyBarrelIteration() {
  IterationConfig iteration = toyIteration(toyBarrel());
  iteration.seedPartitioner = "";
  iteration.regions.resize(1);
  return iteration;
}

Detector mkFitToy() {
  constexpr std::array<float, cylinders> radii{40, 100, 160, 220, 260, 360, 460, 560, 660, 760};
  constexpr std::array<float, discsPerSide> innerEdges{51.568F,  61.860F,  72.725F,  82.642F, 99.170F,
                                                       115.699F, 132.227F, 148.755F, 165.284F};
  Detector detector{.name = "mkfit-toy",
                    .field = {.central = 3.8114F,
                              .linearZ = 7.53701e-7F,
                              .quadraticZ = -3.94991e-8F,
                              .quadraticR = 2.43878e-13F}};
  for (const float radius : radii) {
    detector.layers.push_back(cylinder(radius, radius == radii[0] ? 254.58F : radius + 200, 0.01F));
  }
  // Every cylinder but the first is closed by a disc, 2 or 4 cm beyond its end.
  for (const float side : {1.0F, -1.0F}) {
    for (int index = 0; index < discsPerSide; ++index) {
      const float radius = radii[index + 1];
      const float margin = index < 3 ? 20 : 40;
      detector.layers.push_back(disc(side * (radius + 200 + margin), innerEdges[index], radius + margin));
    }
  }
  return detector;
}

IterationConfig mkFitToyIteration() {
  IterationConfig iteration = toyIteration(mkFitToy());
  const RegionPlan negative = iteration.regions[0];
  const RegionPlan positive = iteration.regions[1];
  RegionPlan barrel = positive;
  std::erase_if(barrel.layers, [](int layer) { return layer >= cylinders; });
  iteration.seedPartitioner = "mkfit-toy:eta";
  iteration.regions = {withoutCylindersFrom(4, negative), negative, barrel, positive,
                       withoutCylindersFrom(4, positive)};
  return iteration;
}

void addToyDetectors(Catalogs& catalogs) {
  catalogs.add("toy-barrel", NamedDetector{toyBarrel, toyBarrelIteration});
  catalogs.add("mkfit-toy", NamedDetector{mkFitToy, mkFitToyIteration});
  // The corners of cylinders 9 and 4 are at |eta| = 1.06 and 1.34; the rest is room for bending and vertices.
  catalogs.add("mkfit-toy:eta", partitionByEta({-1.5F, -0.9F, 0.9F, 1.5F}));
}

}  // namespace bt
