#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <set>

#include "Core/Base/Error.h"
#include "Core/Compute/Queue.h"
#include "Core/Geometry/Navigator.h"
#include "Core/Geometry/RayTracing.h"

namespace bt::geo {
namespace {

using Operation = Boolean::Operation;
using testing::HasSubstr;
constexpr double halfTurn = pi<double>;

class Dice {
public:
  double between(double low, double high) {
    return low + (high - low) * 0x1p-53 * static_cast<double>(engine_() >> 11);
  }
  Vector inCube(double half) { return {between(-half, half), between(-half, half), between(-half, half)}; }
  Vector heading() {
    const double cosine = between(-1, 1);
    return direction(cosine, between(0, 1));
  }

private:
  std::mt19937_64 engine_{6};
};

/// A description that starts as an empty world, which is volume 0, of material 0.
struct Sketch : Description {
  explicit Sketch(double half = 200) {
    materials = {{"gas", 1e-3, {{7, 14}}}, {"iron", 7.9, {{26, 55.8}}}};
    add("World", Box{{half, half, half}}, 0);
  }

  int addSolid(const Shape& shape) {
    solids.push_back({"shape" + std::to_string(solids.size()), shape, "sketch:1"});
    return static_cast<int>(solids.size()) - 1;
  }
  int add(const std::string& name, const Shape& shape, int material = 1) {
    volumes.push_back({.name = name, .solid = addSolid(shape), .material = material, .where = "sketch:2"});
    return static_cast<int>(volumes.size()) - 1;
  }
  int place(int volume, int mother, const Transform& transform = {}, int copy = 0) {
    volumes[mother].daughters.push_back({"", volume, copy, transform});
    return volume;
  }
};

Transform shift(double x, double y = 0, double z = 0) {
  return {{}, {x, y, z}};
}

Transform askew() {
  return {rotationAbout(0, 0.4) * rotationAbout(1, -1.1) * rotationAbout(2, 2.3), {3, -5, 2}};
}

/// Follows a ray out of the world. Each stretch must lie in the cell that a fresh search finds along it, end
/// where that cell does, and have safeties whose spheres stay in the cell. Returns the number of crossings.
int checkRay(const GeometryView& view, Vector point, const Vector& heading, Dice& dice) {
  int crossings = 0;
  for (Location location = locate(view, point); location.inWorld() && !testing::Test::HasFailure();
       ++crossings) {
    const Boundary boundary = findBoundary(view, location, point, heading);
    const std::int64_t cell = location.cell;
    EXPECT_EQ(findBoundary(view, location, point, heading, boundary.distance / 2).distance,
              boundary.distance / 2);
    for (const double share :
         {dice.between(0, 1), dice.between(0, 1), max(1 - 1e-5 / boundary.distance, 0.0)}) {
      const Vector between = addScaled(share * boundary.distance, heading, point);
      EXPECT_EQ(locate(view, between).cell, cell);
      const double radius = safety(view, location, between);
      const Vector aside = dice.heading();
      EXPECT_LE(radius, (1 - share) * boundary.distance + 1e-8);
      EXPECT_LE(radius, findBoundary(view, location, between, aside).distance + boundaryPush);
      EXPECT_EQ(locate(view, addScaled(0.999 * radius, aside, between)).cell, cell);
      EXPECT_GT(radius, 0);
    }
    crossBoundary(view, location, point, heading, boundary);
    EXPECT_NE(location.cell, cell);
    EXPECT_EQ(location.cell, locate(view, point).cell);
  }
  return crossings;
}

/// Returns the mean number of crossings.
double checkRays(const Geometry& geometry, double half, int count) {
  Dice dice;
  double crossings = 0;
  for (int ray = 0; ray < count; ++ray) {
    const Vector start = dice.inCube(half);
    crossings += checkRay(geometry.host(), start, dice.heading(), dice);
  }
  return crossings / count;
}

PathLengths trace(const Geometry& geometry, const std::vector<StraightLine>& lines,
                  const char* backend = "cpu", double longestStep = infinite) {
  const Device device{{.backend = backend}};
  Queue queue{device};
  return traceRays(queue, geometry, lines, longestStep);
}

std::string pathAt(const Geometry& geometry, const Vector& point) {
  return geometry.pathOf(locate(geometry.host(), point).cell);
}

std::string refusalOf(const Sketch& sketch, const std::vector<std::string>& regions = {}) {
  try {
    const Geometry geometry{sketch, regions};
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

/// A pyramid of height 60 on a square of side 60, less one of height 30.
Tessellated dentedPyramid() {
  const std::array<Vector, 4> base{{{-30, -30, -20}, {30, -30, -20}, {30, 30, -20}, {-30, 30, -20}}};
  Tessellated mesh;
  for (int side = 0; side < 4; ++side) {
    mesh.triangles.push_back({base[side], base[(side + 1) % 4], {5, 0, 40}});
    mesh.triangles.push_back({base[(side + 1) % 4], base[side], {0, -5, 10}});
  }
  return mesh;
}

struct Specimen {
  std::string name;
  Sketch sketch;
  double volume;
};

/// One solid each, unturned at the centre of its world, with its volume by a formula.
std::vector<Specimen> specimens() {
  Sketch parts;
  const int cube = parts.addSolid(Box{{20, 20, 20}});
  const int rod = parts.addSolid(Tube{0, 10, 20});
  const int mesh = parts.addSolid(dentedPyramid());
  const int drilled = parts.addSolid(Boolean{Operation::subtract, {{cube}, {rod}}});
  const std::vector<PlanePoint> steps{{0, -30}, {30, -30}, {30, 0},   {20, 0},
                                      {20, 30}, {10, 30},  {10, -10}, {0, -10}};
  const double stepsMoment = 900 * 30 + 400 * 30 - 100 * 40;  // the integral of r^2 over z
  const std::vector<PlanePoint> ell{{-30, -30}, {-30, 30}, {30, 30}, {30, 10}, {-10, 10}, {-10, -30}};
  const std::vector<std::tuple<std::string, Shape, double>> shapes{
      {"box", Box{{10, 20, 30}}, 48000},
      {"tube", Tube{10, 30, 25}, halfTurn * 800 * 50},
      {"narrow sector", Tube{0, 40, 25, {1, 2}}, 1600 * 50},
      {"wide sector", Tube{10, 30, 25, {-4, 5}}, 2.5 * 800 * 50},
      {"ball", Sphere{0, 30}, 4 * halfTurn * 9000},
      {"sphere", Sphere{20, 40, {1, 4}, {0.5, 2}}, 4 * (std::cos(0.5) - std::cos(2.5)) * 56000 / 3},
      {"hemisphere", Sphere{0, 30, {}, {0, halfTurn / 2}}, 2 * halfTurn * 9000},
      {"cone", Revolved{{{0, -30}, {30, -30}, {0, 30}}}, halfTurn * 900 * 20},
      {"nearly flat cone", Revolved{{{0, -10}, {30, -10}, {30, 10}, {0, 10 + 1e-6}}}, halfTurn * 900 * 20},
      {"polycone", Revolved{steps, {2, 4}}, 2 * stepsMoment},
      {"polyhedra", Revolved{steps, {0.2, fullTurn}, 5}, 5 * std::tan(halfTurn / 5) * stepsMoment},
      {"open polyhedra", Revolved{{{5, -30}, {30, -30}, {5, 30}}, {1, 4}, 3},
       3 * std::tan(4.0 / 6) * (20 * 1075 - 1500)},
      {"trapezoid",
       Trapezoid{{{{-30, -20}, {30, -20}, {30, 20}, {-30, 20}, {5, -20}, {5, -20}, {5, 20}, {5, 20}}}, 25},
       60000},
      {"extruded", Extruded{ell, {{-30}, {0, {5, 5}, 0.5}, {30}}}, 2000 * 60 * 7.0 / 12},
      {"convex extruded", Extruded{{{-30, -30}, {30, -30}, {0, 30}}, {{-20}, {20}}}, 72000},
      {"mesh", dentedPyramid(), 36000},
      {"subtraction with shared faces", parts.solids[drilled].shape, 64000 - halfTurn * 4000},
      {"union of touching parts", Boolean{Operation::unite, {{drilled, shift(-20)}, {cube, shift(20, 10)}}},
       128000 - halfTurn * 4000},
      {"intersection",
       Boolean{Operation::intersect, {{cube}, {rod, {rotationAbout(0, halfTurn / 2), {0, 10, 0}}}}},
       halfTurn * 3000},
      {"subtraction of a subtraction",
       Boolean{Operation::subtract, {{parts.addSolid(Box{{25, 25, 25}})}, {drilled}}},
       61000 + halfTurn * 4000},
      {"reflected mesh", Boolean{Operation::unite, {{mesh, {{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}}}}}, 36000},
  };
  std::vector<Specimen> all;
  for (const auto& [name, shape, volume] : shapes) {
    Sketch& sketch = all.emplace_back(Specimen{name, parts, volume}).sketch;
    sketch.place(sketch.add("it", shape), 0);
  }
  return all;
}

Geometry turned(Sketch sketch) {
  sketch.volumes[0].daughters[0].transform = askew();
  return Geometry{sketch};
}

/// Daughters in a row, in rings, in polygonal shells and scattered, with replicas and a reflection.
Sketch town() {
  Sketch sketch;
  const int row = sketch.place(sketch.add("row", Box{{40, 20, 20}}, 0), 0, shift(-50, -50));
  const int plate = sketch.add("plate", Box{{2, 15, 20}});
  const int rings = sketch.place(sketch.add("rings", Tube{0, 45, 40}, 0), 0, shift(50, -50));
  const int shells = sketch.place(sketch.add("shells", Box{{48, 48, 40}}, 0), 0, shift(-50, 50));
  const int heap = sketch.add("heap", Box{{40, 40, 40}}, 0);
  sketch.place(heap, 0, {{{0, 1, 0}, {1, 0, 0}, {0, 0, 1}}, {50, 50, 0}});
  const int drum = sketch.add("drum", Tube{2, 8, 8});
  const int wedge = sketch.add("wedge", Box{{1, 1, 1}});
  sketch.volumes[drum].replica = Replica{wedge, Axis::phi, 5, fullTurn / 5, 0.3};
  sketch.volumes[wedge].replica = Replica{sketch.add("arc", Box{{1, 1, 1}}), Axis::radius, 2, 3, 2};
  for (int copy = 0; copy < 8; ++copy) {
    const double radius = 4 + 5 * copy;
    sketch.place(plate, row, shift(-30 + 4 * copy + (copy - copy % 2) * 3.5, copy - 4), copy);
    sketch.place(sketch.add("ring", Tube{radius, radius + 5 - copy % 2, 40.0 - 3 * copy}), rings, {}, copy);
    const std::vector<PlanePoint> outline{{radius, -30}, {radius + 3, -30}, {radius + 3, 30}, {radius, 30}};
    sketch.place(sketch.add("shell", Revolved{outline, {0.1, fullTurn}, 8}), shells, {}, copy);
    sketch.place(
        drum, heap,
        {askew().rotation, {copy % 2 * 30 - 15.0, copy % 4 < 2 ? -15.0 : 15.0, copy < 4 ? -15.0 : 15.0}},
        copy);
  }
  return sketch;
}

TEST(Solids, DistancesAndSafetiesAgreeWithTheInsideTest) {
  for (const Specimen& specimen : specimens()) {
    SCOPED_TRACE(specimen.name);
    EXPECT_GT(checkRays(turned(specimen.sketch), 35, 300), 1.1);
  }
}

TEST(Solids, ChordsAddUpToTheVolume) {
  // The midpoint rule on this grid is good to about 0.1% for solids that lie askew.
  constexpr double pitch = 1;
  std::vector<StraightLine> grid;
  for (int row = -70; row < 70; ++row) {
    for (int column = -70; column < 70; ++column) {
      grid.push_back({{row * pitch, column * pitch, -150}, {0, 0, 1}});
    }
  }
  for (const Specimen& specimen : specimens()) {
    const std::vector<double> lengths = trace(turned(specimen.sketch), grid).lengths;
    double volume = 0;
    for (std::size_t ray = 0; ray < grid.size(); ++ray) {
      volume += lengths[2 * ray + 1] * pitch * pitch;
    }
    EXPECT_NEAR(volume / specimen.volume, 1, 0.004) << specimen.name;
  }
}

/// Through the points of a lattice on which the specimens have their faces, edges and corners.
std::vector<StraightLine> latticeRays(const std::vector<Vector>& headings, const Vector& offset = {}) {
  std::vector<StraightLine> lines;
  for (int index = 0; index < 7 * 7 * 7; ++index) {
    const int row = index / 7;
    const int layer = row / 7;
    const Vector through = offset + 10 * Vector{index % 7 - 3.0, row % 7 - 3.0, layer - 3.0};
    for (const Vector& heading : headings) {
      lines.push_back({through - 100 * unit(heading), unit(heading)});
    }
  }
  return lines;
}

TEST(Solids, RaysAlongFacesGetThroughInFewSteps) {
  const auto lines =
      latticeRays({{1, 0, 0}, {0, -1, 0}, {0, 0, 1}, {1, 1, 0}, {-1, 0, 2}, {1, 1, 1}, {1, 1e-11, 0}});
  for (const Specimen& specimen : specimens()) {
    EXPECT_LT(std::ranges::max(trace(Geometry{specimen.sketch}, lines).crossings), 150) << specimen.name;
  }
}

TEST(Solids, NoRaySlipsThroughAnEdgeOrCorner) {
  const std::vector<Vector> headings{{2, 3, 7}, {-7, 3, 1}};
  for (const Specimen& specimen : specimens()) {
    const Geometry geometry{specimen.sketch};
    const PathLengths through = trace(geometry, latticeRays(headings));
    const PathLengths beside = trace(geometry, latticeRays(headings, {3e-6, -1e-6, 2e-6}));
    // A tangent that moves by d gains a chord of sqrt(8 R d).
    for (std::size_t index = 0; index < through.lengths.size(); ++index) {
      ASSERT_NEAR(through.lengths[index], beside.lengths[index], 0.1)
          << specimen.name << ", ray " << index / 2;
    }
  }
}

TEST(Solids, ARayOnTheAxisMeetsTheTipsOfCones) {
  Sketch sketch;
  sketch.place(sketch.add("it", Revolved{{{0, -10}, {30, -30}, {0, 30}}}), 0);
  const PathLengths paths = trace(Geometry{sketch}, {{{0, 0, -99}, {0, 0, 1}}, {{0, 0, 99}, {0, 0, -1}}});
  EXPECT_THAT(paths.lengths, testing::Pointwise(testing::DoubleNear(1e-5), {259.0, 40.0, 259.0, 40.0}));
  EXPECT_THAT(paths.crossings, testing::Each(3));
}

TEST(Solids, MeshesMayFaceInwardsOrHaveSplitEdgesButMustBeClosed) {
  const auto with = [](const Tessellated& mesh) {
    Sketch sketch;
    sketch.place(sketch.add("it", mesh), 0);
    return sketch;
  };
  Tessellated mesh = dentedPyramid();
  const auto [a, b, c] = mesh.triangles[0];
  const Vector split = a + (1.0 / 3) * (b - a);
  mesh.triangles[0] = {a, split, c};
  mesh.triangles.push_back({split, b, c + Vector{1e-12, 0, 0}});
  for (auto& triangle : mesh.triangles) {
    std::swap(triangle[0], triangle[1]);
  }
  EXPECT_EQ(pathAt(Geometry{with(mesh)}, {0, 0, 20}), "World/it#0");
  EXPECT_EQ(pathAt(Geometry{with(mesh)}, {0, 0, -10}), "World");
  std::swap(mesh.triangles[3][0], mesh.triangles[3][1]);
  EXPECT_THAT(refusalOf(with(mesh)), HasSubstr("facets that face opposite ways"));
  mesh.triangles.erase(mesh.triangles.begin() + 3);
  EXPECT_THAT(refusalOf(with(mesh)),
              HasSubstr("sketch:1: solid 'shape1': the mesh is open at the edge from ("));
}

TEST(Solids, ImpossibleOnesAreRefused) {
  const std::vector<PlanePoint> bowTie{{0, 0}, {10, 10}, {10, 0}, {0, 20}};
  const std::vector<std::pair<Shape, const char*>> faults{
      {Box{{1, 0, 1}}, "must be positive"},
      {Box{{1, infinite, 1}}, "reaches beyond"},
      {Tube{2, 1, 1}, "inner < outer"},
      {Tube{0, 1, 1, {0, 0}}, "range in phi"},
      {Sphere{0, 1, {}, {4, 1}}, "range in theta"},
      {Revolved{bowTie}, "crosses itself"},
      {Revolved{{{1, 0}, {1, 1}}}, "no area"},
      {Revolved{{{-1, 0}, {1, 0}, {1, 1}}}, "negative"},
      {Revolved{{{0, 0}, {1, 0}, {1, 1}}, {}, 2}, "less than 180 degrees"},
      {Extruded{{{0, 0}, {1, 0}, {1, 1}}, {{1}, {0}}}, "rising z"},
      {Trapezoid{{{{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {9, 3}, {9, 9}, {0, 9}}}, 5}, "twisted"},
      {Tessellated{}, "no volume"},
      {Boolean{Operation::unite, {{0}, {1}}}, "part of itself"},
      {Boolean{Operation::unite, {{7}}}, "missing"},
      {Boolean{Operation::unite, {{0, {{{2, 0, 0}}}}}}, "not scales"},
  };
  for (const auto& [shape, cause] : faults) {
    Sketch sketch;
    sketch.place(sketch.add("it", shape), 0);
    EXPECT_THAT(refusalOf(sketch), testing::AllOf(HasSubstr("sketch:1: solid 'shape1'"), HasSubstr(cause)));
  }
}

TEST(Navigator, FindsItsWayAmongManyDaughters) {
  EXPECT_GT(checkRays(Geometry{town()}, 80, 1500), 4);
}

TEST(Navigator, SafetiesBetweenLayersAreExact) {
  const Geometry geometry{town()};
  for (const auto& [point, expected] : {std::pair{Vector{-50 - 21.0, -50, 0}, 3.0},
                                        {{-50 - 22.5, -50, 0}, 1.5},
                                        {{50, -50 + 13.25, 0}, 0.25},
                                        {{50 + 15, -50, 0}, 1}}) {
    EXPECT_NEAR(safety(geometry.host(), locate(geometry.host(), point), point), expected, 1e-12);
  }
}

TEST(Navigator, BackendsGiveTheSameBitsAndShortStepsTheSameLengths) {
  const Geometry geometry{town()};
  Dice dice;
  std::vector<StraightLine> lines(500);
  for (StraightLine& line : lines) {
    line = {dice.inCube(80), dice.heading()};
  }
  const PathLengths stepped = trace(geometry, lines, "scalar", 3);
  EXPECT_EQ(trace(geometry, lines, "cpu", 3), stepped);
  EXPECT_EQ(trace(geometry, lines, "emulated", 3), stepped);
  EXPECT_THAT(trace(geometry, lines).lengths, testing::Pointwise(testing::DoubleNear(1e-8), stepped.lengths));
  if (!compiledKernels("cuda").empty()) {
    EXPECT_THAT(compiledKernels("cuda"), testing::Contains("geometry/TraceRays"));
  }
}

TEST(Navigator, OverlapsNeverHoldARayUp) {
  Sketch sketch;
  Dice dice;
  const int mother = sketch.place(sketch.add("mother", Tube{5, 30, 30}), 0);
  for (const Shape& shape :
       {Shape{Box{{20, 20, 20}}}, Shape{dentedPyramid()}, Shape{Sphere{10, 25, {0, 4}}}}) {
    const int volume = sketch.add("intruder", shape);
    for (const Transform& transform : {Transform{}, Transform{}, shift(1e-7), shift(15), askew()}) {
      sketch.place(sketch.place(volume, mother, transform), 0, transform);
    }
  }
  const Geometry geometry{sketch};
  const GeometryView view = geometry.host();
  std::vector<StraightLine> lines(2000);
  for (StraightLine& line : lines) {
    line = {dice.inCube(40), dice.heading()};
  }
  const PathLengths paths = trace(geometry, lines);
  EXPECT_LT(std::ranges::max(paths.crossings), 50);
  for (std::size_t ray = 0; ray < lines.size(); ++ray) {
    const double whole = distanceToLeave(view, locationOf(view, 0), lines[ray].start, lines[ray].heading);
    ASSERT_NEAR(paths.lengths[2 * ray] + paths.lengths[2 * ray + 1], whole, 1e-5);
  }
}

TEST(Navigator, AnOverlapBelongsToTheLastPlacedUnlessTheTrackIsAlreadyInAnother) {
  for (const double offset : {5.0, 15.0}) {  // too much overlap for a stack, and little enough
    for (const double side : {-1.0, 1.0}) {
      Sketch sketch;
      sketch.place(sketch.add("first", Box{{10, 10, 10}}), 0);
      sketch.place(sketch.add("last", Box{{10, 10, 10}}, 0), 0, shift(side * offset));
      const Geometry geometry{sketch};
      EXPECT_EQ(pathAt(geometry, {side * 8, 0, 0}), "World/last#0");
      EXPECT_NEAR(trace(geometry, {{{-side * 50, 0, 0}, {side, 0, 0}}}).lengths[1], 20, 1e-5);
    }
  }
}

TEST(Navigator, ATrackThatTurnsAtEveryBoundaryStaysInItsCell) {
  const Geometry geometry{town()};
  const GeometryView view = geometry.host();
  Dice dice;
  Vector point{0, 0, 0};
  Location location = locate(view, point);
  for (int step = 0; step < 30000; ++step) {
    const Vector heading = dice.heading();
    const Boundary boundary = findBoundary(view, location, point, heading, 5);
    if (boundary.distance < 5) {
      crossBoundary(view, location, point, heading, boundary);
    } else {
      point = addScaled(5.0, heading, point);
    }
    if (step % 100 == 0) {
      point = dice.inCube(80);
      relocate(view, location, point);
    }
    ASSERT_EQ(location.cell, locate(view, point).cell) << step;
    if (!location.inWorld()) {
      location = locate(view, point = {0, 0, 0});
    }
  }
}

TEST(Navigator, PointsOutsideTheWorldOrNotFiniteHaveNoCell) {
  const Geometry geometry{town()};
  for (const double x : {200.001, infinite, std::nan("")}) {
    EXPECT_FALSE(locate(geometry.host(), {x, 0, 0}).inWorld());
  }
}

TEST(Navigator, PlainBoxesGiveLanesTheSameAnswers) {
  const Geometry geometry{town()};
  const GeometryView view = geometry.host();
  const Vector point{-80.5, -52, 3};
  const Vector heading = unit(Vector{1, 2, -3});
  const Location location = locate(view, point);
  Vector half{};
  ASSERT_TRUE(isPlainBox(view, location, half));
  EXPECT_EQ(boxExit(half, point - location.frame.origin, heading),
            findBoundary(view, location, point, heading).distance);
  EXPECT_EQ(boxClearance(half, point - location.frame.origin), 1.5);
  EXPECT_FALSE(isPlainBox(view, ancestorOf(view, location, 2), half));
}

TEST(Cells, AreNumberedWithoutGapsAndLeadBackToTheirPaths) {
  const Geometry geometry{town()};
  ASSERT_EQ(geometry.cellCount(), 1 + 4 + 3 * 8 + 8 * (1 + 5 * 3));
  std::set<std::string> paths;
  for (std::int64_t cell = 0; cell < geometry.cellCount(); ++cell) {
    EXPECT_EQ(locationOf(geometry.host(), cell).cell, cell);
    paths.insert(geometry.pathOf(cell));
  }
  EXPECT_EQ(std::ssize(paths), geometry.cellCount());
  EXPECT_THROW(geometry.pathOf(geometry.cellCount()), InputError);
}

TEST(Cells, ReplicasCountFromTheLowEnd) {
  Sketch sketch;
  const int drum = sketch.place(sketch.add("drum", Tube{10, 40, 30}), 0);
  const int ring = sketch.add("ring", Box{{1, 1, 1}});
  const int wedge = sketch.add("wedge", Box{{1, 1, 1}});
  sketch.volumes[drum].replica = Replica{ring, Axis::radius, 3, 10, 10};
  sketch.volumes[ring].replica = Replica{wedge, Axis::phi, 4, halfTurn / 2, 0.1};
  sketch.volumes[wedge].replica = Replica{sketch.add("disc", Box{{1, 1, 1}}), Axis::z, 6, 10};
  const Geometry geometry{sketch};
  EXPECT_EQ(pathAt(geometry, {10, 10, -25}), "World/drum#0/ring#0/wedge#0/disc#0");
  EXPECT_EQ(pathAt(geometry, {35, 1, 15}), "World/drum#0/ring#2/wedge#3/disc#4");
  const Location location = locate(geometry.host(), {-25, 0, 1});
  EXPECT_EQ(copyNumberOf(geometry.host(), location), 3);
  EXPECT_EQ(copyNumberOf(geometry.host(), location, 1), 1);
}

/// Each level holds two of the next.
Sketch doublings(int levels, int copies = 2) {
  Sketch sketch;
  for (int level = 1, mother = 0; level < levels; ++level) {
    const double half = 200.0 / (1 << min(level, 30));
    const int volume = sketch.add("half", Box{{half, 1, 1}});
    for (int copy = 0; copy < copies; ++copy) {
      sketch.place(volume, mother, shift(copy % 2 == 0 ? -half : half), copy);
    }
    mother = volume;
  }
  return sketch;
}

TEST(Tree, IsNeverUnfolded) {
  const Geometry geometry{doublings(maxDepth)};
  EXPECT_EQ(geometry.cellCount(), (1 << maxDepth) - 1);
  EXPECT_EQ(geometry.host().placements.size(), 2 * maxDepth - 1);
  EXPECT_EQ(locate(geometry.host(), {200 - 1e-6, 0, 0}).cell, geometry.cellCount() - 1);
}

TEST(Tree, WhatIsTooLargeOrEndlessIsRefused) {
  EXPECT_THAT(refusalOf(doublings(maxDepth + 1)), HasSubstr("more than 24 levels"));
  EXPECT_THAT(refusalOf(doublings(20, 16)), HasSubstr("more than 2^61"));
  EXPECT_THAT(refusalOf(doublings(300)), HasSubstr("nested more than 256"));
  Sketch sketch = doublings(4);
  sketch.volumes[3].replica = Replica{sketch.add("strip", Box{{1, 1, 1}}), Axis::x, 2'000'000'000, 1};
  EXPECT_THAT(refusalOf(sketch), HasSubstr("placements and replicas"));
  sketch.volumes[3].replica->volume = 1;
  EXPECT_EQ(refusalOf(sketch), "sketch:2: volume 'half': it contains itself");

  sketch = Sketch{};
  for (int level = 0; level < 60; ++level) {
    sketch.volumes[0].solid = sketch.addSolid(Boolean{Operation::unite, {{level}, {level}}});
  }
  EXPECT_THAT(refusalOf(sketch), HasSubstr("more than 4096 parts"));
}

TEST(Regions, OnlyTheChosenAreBuilt) {
  Sketch sketch;
  sketch.regions = {{"all", 5, 5, 5}, {"calorimeter", 0.7}, {"pipe"}, {"unused"}};
  sketch.volumes[0].region = 0;
  const int hall = sketch.place(sketch.add("hall", Unsupported{"a torus"}), 0, shift(100));
  const int calorimeter = sketch.place(sketch.add("calorimeter", Box{{30, 30, 30}}), hall, shift(0, 50), 3);
  const int pipe = sketch.place(sketch.add("pipe", Tube{0, 5, 30}, 0), calorimeter);
  sketch.place(sketch.add("flange", Unsupported{"twisted"}), pipe);
  sketch.place(sketch.place(sketch.add("cell", Box{{2, 2, 2}}), calorimeter, shift(20)), 0);
  sketch.volumes[calorimeter].region = 1;
  sketch.volumes[pipe].region = 2;

  const Geometry geometry{sketch, {"calorimeter"}};
  const auto recordAt = [&](const Vector& point) {
    return geometry.host().volumes[locate(geometry.host(), point).volume];
  };
  EXPECT_EQ(pathAt(geometry, {120, 50, 0}), "World/hall#0/calorimeter#3/cell#0");
  EXPECT_EQ(recordAt({120, 50, 0}).region, 1);
  EXPECT_TRUE(recordAt({120, 50, 0}).transported());
  EXPECT_FALSE(recordAt({100, 50, 0}).transported());
  EXPECT_FALSE(recordAt({0, 0, 0}).transported());
  EXPECT_EQ(geometry.cellCount(), 4);
  EXPECT_EQ(geometry.materials().size(), 1U);
  EXPECT_EQ(geometry.regions()[1].photonCut, 0.7);
  EXPECT_EQ(geometry.regions()[1].electronCut, 5);

  EXPECT_THAT(refusalOf(sketch), HasSubstr("a torus"));
  EXPECT_THAT(refusalOf(sketch, {"pipe"}), HasSubstr("twisted"));
  EXPECT_THAT(refusalOf(sketch, {"calorimetre"}), HasSubstr("did you mean 'calorimeter'"));
  EXPECT_THAT(refusalOf(sketch, {"unused"}), HasSubstr("no volume in the world"));
}

}  // namespace
}  // namespace bt::geo
