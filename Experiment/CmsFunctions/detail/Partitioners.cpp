#include <algorithm>

#include "Experiment/CmsFunctions/detail/PartitionKernels.h"
#include "Experiment/CmsFunctions/detail/Registration.h"

namespace bt::cms {
namespace {

constexpr int regionCount = 5;

/// mkFit's numbering: the barrels, the discs at +z, and as many at -z.
struct Numbering {
  const char* name;
  int barrels, discs;

  void check(const Detector& detector) const {
    bool fits = std::ssize(detector.layers) == barrels + 2 * discs;
    for (int index = 0; fits && index < std::ssize(detector.layers); ++index) {
      const Layer& layer = detector.layers[index];
      fits = index < barrels
                 ? layer.kind == LayerKind::barrel
                 : layer.kind == LayerKind::endcap && (layer.zMin > 0) == (index < barrels + discs);
    }
    if (!fits) {
      throw InputError(concat("the seed partitioner is for CMS's ", name, " tracker, with ", barrels,
                              " barrel layers and then ", discs, " discs at +z and at -z; detector '",
                              detector.name, "' is another geometry"));
    }
  }
};

constexpr Numbering phase1{"phase-1", 18, 27};
constexpr int firstTib = 4, firstTob = 10, firstTid = 21, firstTec = 27;
constexpr Numbering phase2{"phase-2", 16, 22};
constexpr int firstTedd = 28, secondTedd = 30;

Outline outlineOf(const Layer& layer, float side) {
  return {layer.rMin, layer.rMax, std::min(side * layer.zMin, side * layer.zMax),
          std::max(side * layer.zMin, side * layer.zMax)};
}

Outlines barrel(const Detector& detector, int layer) {
  return {outlineOf(detector.layers[layer], -1), outlineOf(detector.layers[layer], 1)};
}

/// The disc `layer` at +z and its mirror image, each widened to take in the next layer.
Outlines doubleDisc(const Detector& detector, const Numbering& numbering, int layer, bool inZToo) {
  const auto joined = [&](int index, float side) {
    const Outline one = outlineOf(detector.layers[index], side);
    const Outline next = outlineOf(detector.layers[index + 1], side);
    return Outline{std::min(one.rMin, next.rMin), std::max(one.rMax, next.rMax),
                   inZToo ? std::min(one.zMin, next.zMin) : one.zMin, std::max(one.zMax, next.zMax)};
  };
  return {joined(layer + numbering.discs, -1), joined(layer, 1)};
}

PartitionByExit phase1ByExit(const TrackColumns& seeds, Span<int> region) {
  const Detector& detector = *seeds.detector;
  return {seeds,
          detector.layers[phase1.barrels - 1].rMax,
          {barrel(detector, firstTib), barrel(detector, firstTob)},
          doubleDisc(detector, phase1, firstTec, false),
          region};
}

PartitionByCrossings phase1ByCrossings(const TrackColumns& seeds, Span<int> region) {
  const Detector& detector = *seeds.detector;
  return {seeds,
          2,
          {barrel(detector, firstTib), barrel(detector, firstTob)},
          {doubleDisc(detector, phase1, firstTid, false), doubleDisc(detector, phase1, firstTec, false)},
          region};
}

/// The cylinder is the bore of the second outer disc.
PartitionByCrossings phase2ByCrossings(const TrackColumns& seeds, Span<int> region) {
  const Detector& detector = *seeds.detector;
  return {seeds,
          1,
          {doubleDisc(detector, phase2, secondTedd, true), {}},
          {doubleDisc(detector, phase2, firstTedd, true), {}},
          region};
}

template <class MakeKernel>
SeedPartitioner partitioner(Numbering numbering, MakeKernel makeKernel) {
  return {[=](Queue& queue, const IterationConfig&, const TrackColumns& seeds, Span<int> region) {
            numbering.check(*seeds.detector);
            queue.launch(seeds.size, makeKernel(seeds, region));
          },
          regionCount, [=](const Detector& detector) { numbering.check(detector); }};
}

}  // namespace

void addPartitioners(Catalogs& catalogs) {
  catalogs.add("phase1:0", partitioner(phase1, phase1ByExit));
  for (const std::string ending : {"", ":debug"}) {
    catalogs.add("phase1:1" + ending, partitioner(phase1, phase1ByCrossings));
    catalogs.add("phase2:1" + ending, partitioner(phase2, phase2ByCrossings));
  }
}

}  // namespace bt::cms
