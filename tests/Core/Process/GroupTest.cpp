#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "Core/Amplitude/MatrixElement.h"
#include "Core/Process/Process.h"

namespace bt {
namespace {

using Point = std::vector<std::array<double, 4>>;

/// Random momenta that add up to zero, so that the beams share the energy.
Point randomPoint(const StandardModel& model, const std::vector<int>& pdgIds) {
  std::mt19937_64 random{7};
  std::uniform_real_distribution<double> component{-80, 80};
  Point point(pdgIds.size());
  double beam = 0;
  for (std::size_t leg = 2; leg < point.size(); ++leg) {
    for (int axis = 1; axis < 4 && leg + 1 < point.size(); ++axis) {
      point[leg][axis] = component(random);
      point.back()[axis] -= point[leg][axis];
    }
    point[leg][0] =
        std::hypot(model.mass(pdgIds[leg]), std::hypot(point[leg][1], point[leg][2], point[leg][3]));
    beam += point[leg][0] / 2;
  }
  point[0] = {beam, 0, 0, beam};
  point[1] = {beam, 0, 0, -beam};
  return point;
}

double squared(Queue& queue, const StandardModel& model, const std::vector<int>& pdgIds, const Point& point) {
  std::vector<double> values;
  for (const auto& momentum : point) {
    values.insert(values.end(), momentum.begin(), momentum.end());
  }
  auto momenta = queue.upload(values);
  auto result = queue.allocate<double>(1);
  MatrixElement{model, pdgIds}.summed(queue, {momenta.span(), 1, 1}, result.span());
  return queue.read(result.span(), 0);
}

/// As the member's event holds them, with the beam along +z first.
double squared(Queue& queue, const StandardModel& model, Subprocess member, Point point) {
  for (auto& momentum : point) {
    momentum[2] *= member.conjugate != member.swapsBeams ? -1 : 1;
    momentum[3] *= member.swapsBeams ? -1 : 1;
  }
  if (member.swapsBeams) {
    std::swap(point[0], point[1]);
    std::swap(member.pdgIds[0], member.pdgIds[1]);
  }
  return squared(queue, model, member.pdgIds, point);
}

TEST(ProcessGroups, MembersShareAMatrixElementThatNoOtherGroupHas) {
  const StandardModel model;
  Queue queue{Device{}};
  for (const char* text :
       {"p p > j j j", "p p > l+ l- j j", "p p > mu- vm~ j j", "p p > l+ vl j", "p p > t t~ j j",
        "p p > vl vl~ j", "p p > e+ e- t t~", "u d~ > e+ ve j j j", "e+ e- > j j j j"}) {
    const Process process = parseProcess(text);
    const Point point = randomPoint(model, process.groups.front().pdgIds);
    std::vector<double> earlier;
    std::ptrdiff_t twins = 0;
    for (const SubprocessGroup& group : process.groups) {
      const double expected = squared(queue, model, group.pdgIds, point);
      for (const Subprocess& member : group.members) {
        EXPECT_NEAR(squared(queue, model, member, point) / expected, 1, 1e-11)
            << subprocessName(member.pdgIds) << " in the group of " << subprocessName(group.pdgIds);
      }
      twins +=
          std::ranges::count_if(earlier, [&](double other) { return std::abs(other / expected - 1) < 1e-9; });
      earlier.push_back(expected);
    }
    // Beside a W, a quark and an antiquark scatter alike by one gluon, but their colours flow differently.
    EXPECT_EQ(twins, process.name == "p p > mu- vm~ j j" ? 1 : 0) << text;
  }
}

}  // namespace
}  // namespace bt
