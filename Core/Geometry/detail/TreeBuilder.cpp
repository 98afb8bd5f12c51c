#include "Core/Geometry/detail/TreeBuilder.h"

#include <algorithm>
#include <utility>

#include "Core/Base/Names.h"
#include "Core/Geometry/detail/Faults.h"
#include "Core/Geometry/detail/Indexing.h"
#include "Core/Geometry/detail/Slices.h"
#include "Core/Geometry/detail/SolidBuilder.h"

namespace bt::geo::detail {
namespace {

constexpr int maxPlacements = 4'000'000;
constexpr int maxVolumes = 500'000;                           // each radial replica is one
constexpr std::size_t maxNameBytes = std::size_t{256} << 20;  // a name starts with those of its assemblies
constexpr int maxNesting = 256;                               // with assemblies, and with what is not built
constexpr std::int64_t maxCells = std::int64_t{1} << 61;

class TreeBuilder {
public:
  TreeBuilder(const Description& description, Arrays& arrays)
      : description_{description},
        arrays_{arrays},
        solids_{description.solids, arrays},
        surveys_(description.volumes.size()),
        builtMaterials_(description.materials.size(), -1) {}

  TreeFacts build(const std::vector<std::string>& chosenRegions) {
    const int worldRegion = chooseRegions(chosenRegions);
    survey(description_.world, 0);
    for (int region = 0; region < countOf(facts_.regions); ++region) {
      if (!chosenRegions.empty() && chosen_[region] && !placed_[region] && region != worldRegion) {
        throw InputError(concat("the region '", facts_.regions[region].name, "' has no volume in the world"));
      }
    }
    const Volume& world = described(description_.world);
    arrays_.placements.emplace_back();
    facts_.sourceOfPlacement.push_back(addSource({world.name}));
    const int solid = blaming("volume", world, [&] {
      require(world.solid.has_value(), "the world needs a solid");
      const double half = largestLength / 2;
      return dissolves(world, worldRegion) ? solids_.describe({world.name, Box{{half, half, half}}})
                                           : *world.solid;
    });
    const int volume = buildVolume(description_.world, solid, worldRegion);
    arrays_.placements[0].volume = volume;
    facts_.cellCount = subtrees_[volume].cells;
    return std::move(facts_);
  }

private:
  struct Survey {
    bool begun = false;
    bool done = false;
    bool leadsToChosen = false;  ///< a chosen region starts in the volume or below it
    int height = 1;
  };
  struct Subtree {
    int solid;
    int height = 1;
    std::int64_t cells = 1;
  };
  struct Child {
    int source, volume, copyNumber;
    Transform transform;
  };
  /// Where daughters go: into a volume, or into an assembly within it.
  struct Site {
    int region;
    Transform transform;
    std::string prefix;
    int assembly = -1;
  };

  const Volume& described(int volume) const {
    require(volume >= 0 && volume < countOf(description_.volumes), "a volume that is referred to is missing");
    return description_.volumes[volume];
  }

  int addSource(TreeFacts::Source source) {
    nameBytes_ += source.name.size();
    require(nameBytes_ <= maxNameBytes, "the placements' names take more than the limit of 256 MiB in all");
    facts_.sources.push_back(std::move(source));
    return countOf(facts_.sources) - 1;
  }

  /// Returns the world's region.
  int chooseRegions(const std::vector<std::string>& wanted) {
    auto& regions = facts_.regions = description_.regions;
    const int worldRegion = described(description_.world).region.value_or(countOf(regions));
    require(worldRegion >= 0 && worldRegion <= countOf(regions), "the world's region is missing");
    if (worldRegion == countOf(regions)) {
      regions.push_back({"DefaultRegionForTheWorld"});
    }
    std::vector<std::string> names;
    for (Region& region : regions) {
      for (const auto cut : {&Region::photonCut, &Region::electronCut, &Region::positronCut}) {
        region.*cut = region.*cut ? region.*cut : regions[worldRegion].*cut;
      }
      names.push_back(region.name);
      chosen_.push_back(wanted.empty() || std::ranges::count(wanted, region.name) > 0);
    }
    for (const std::string& name : wanted) {
      if (std::ranges::count(names, name) == 0) {
        throw InputError(unknownName("region", name, names));
      }
    }
    placed_.resize(regions.size());
    return worldRegion;
  }

  const Survey& survey(int index, int depth) {
    const Volume& volume = described(index);
    Survey& result = surveys_[index];
    blaming("volume", volume, [&] {
      require(result.done || !result.begun, "it contains itself");
      if (depth + result.height > maxNesting) {
        throw InputError(concat("volumes are nested more than ", maxNesting, " deep"));
      }
      if (std::exchange(result.begun, true)) {
        return;
      }
      if (volume.region) {
        require(*volume.region >= 0 && *volume.region < countOf(facts_.regions), "its region is missing");
        result.leadsToChosen = chosen_[*volume.region];
        placed_[*volume.region] = true;
      }
      const auto visit = [&](int daughter) {
        const Survey& below = survey(daughter, depth + 1);
        result.leadsToChosen |= below.leadsToChosen;
        result.height = max(result.height, below.height + 1);
      };
      for (const Placement& daughter : volume.daughters) {
        visit(daughter.volume);
      }
      if (volume.replica) {
        require(volume.solid && volume.daughters.empty(), "replicas must be the only content of a volume");
        visit(volume.replica->volume);
      }
      result.done = true;
    });
    return result;
  }

  bool isNeeded(int volume, int motherRegion) const {
    return chosen_[motherRegion] || surveys_[volume].leadsToChosen;
  }

  /// Outside the chosen regions, a volume whose solid cannot be built serves as an assembly.
  bool dissolves(const Volume& volume, int motherRegion) {
    if (!volume.solid) {
      return true;
    }
    if (chosen_[motherRegion] || chosen_[volume.region.value_or(motherRegion)] || volume.replica) {
      return false;
    }
    try {
      solids_.build(*volume.solid);
      return false;
    } catch (const InputError&) {
      return true;
    }
  }

  void countPlacements(int count) {
    if (count > maxPlacements - placementCount_) {
      throw InputError(concat("there are more than ", maxPlacements, " placements and replicas in all"));
    }
    placementCount_ += count;
  }

  void collectDaughters(const Volume& mother, const Site& site, std::vector<Child>& children) {
    for (int daughter = 0; daughter < countOf(mother.daughters); ++daughter) {
      const Placement& placement = mother.daughters[daughter];
      if (!isNeeded(placement.volume, site.region)) {
        continue;
      }
      countPlacements(1);
      const Volume& volume = described(placement.volume);
      const int region = volume.region.value_or(site.region);
      const Transform transform = site.transform * placement.transform;
      std::string name = site.prefix + (placement.name.empty() ? volume.name : placement.name);
      if (dissolves(volume, site.region)) {
        if (chosen_[region] && !volume.unsupported.empty()) {
          throw PlacedError("volume", volume, volume.unsupported);
        }
        name += "#" + std::to_string(placement.copyNumber) + "/";
        collectDaughters(volume, {region, transform, name, addSource({"", daughter, site.assembly})},
                         children);
      } else {
        const int built = buildVolume(placement.volume, *volume.solid, region);
        children.push_back(
            {addSource({std::move(name), daughter, site.assembly}), built, placement.copyNumber, transform});
      }
    }
  }

  void collectSlices(const Replica& replica, int motherSolid, int motherRegion,
                     std::vector<Child>& children) {
    require(replica.count > 0 && replica.width > 0, "the number and width of its replicas must be positive");
    countPlacements(replica.count);
    const Volume& volume = described(replica.volume);
    require(volume.solid.has_value(), "an assembly cannot be replicated");
    const int source = addSource({volume.name});
    int built = 0;
    for (int copy = 0; copy < replica.count; ++copy) {
      if (copy == 0 || replica.axis == Axis::radius) {
        const auto shape = sliceShape(solids_.described(motherSolid).shape, replica, copy);
        const int solid = shape ? solids_.describe({volume.name, *shape, volume.where}) : *volume.solid;
        built = buildVolume(replica.volume, solid, volume.region.value_or(motherRegion));
      }
      children.push_back({source, built, copy, sliceTransform(replica, copy)});
    }
  }

  int materialOf(const Volume& volume) {
    require(volume.unsupported.empty(), volume.unsupported.c_str());
    const int index = volume.material.value_or(-1);
    require(index >= 0 && index < countOf(builtMaterials_), "it has no material");
    if (builtMaterials_[index] < 0) {
      checkMaterial(description_.materials[index]);
      builtMaterials_[index] = countOf(facts_.materials);
      facts_.materials.push_back(description_.materials[index]);
    }
    return builtMaterials_[index];
  }

  void place(const std::vector<Child>& children, VolumeRecord& record, Subtree& subtree) {
    record.firstDaughter = countOf(arrays_.placements);
    record.daughterCount = countOf(children);
    std::vector<Extent> extents;
    for (const Child& child : children) {
      const Subtree& below = subtrees_[child.volume];
      arrays_.placements.push_back(
          {arrays_.addPose(child.transform), child.volume, child.copyNumber, subtree.cells});
      facts_.sourceOfPlacement.push_back(child.source);
      extents.push_back(transformed(solids_.build(below.solid).extent, child.transform));
      subtree.height = max(subtree.height, below.height + 1);
      subtree.cells += below.cells;
      require(subtree.cells <= maxCells, "it unfolds to more than 2^61 volumes");
    }
    if (subtree.height > maxDepth) {
      throw InputError(concat("it holds more than ", maxDepth, " levels of volumes"));
    }
    if (!children.empty()) {
      record.index = addDaughterIndex(arrays_, extents, record.firstDaughter);
    }
  }

  int buildVolume(int index, int solid, int region) {
    const std::array key{index, solid, region};
    if (const auto known = builtVolumes_.find(key); known != builtVolumes_.end()) {
      return known->second;
    }
    const Volume& volume = described(index);
    blaming("volume", volume, [&] {
      require(countOf(arrays_.volumes) < maxVolumes,
              "there are more than the limit of 500000 different volumes");
      VolumeRecord record{.material = chosen_[region] ? materialOf(volume) : -1,
                          .region = region,
                          .source = index,
                          .sensitive = !volume.sensitiveDetector.empty()};
      record.solid = solids_.build(solid).record;
      std::vector<Child> children;
      collectDaughters(volume, {region}, children);
      if (volume.replica && isNeeded(volume.replica->volume, region)) {
        collectSlices(*volume.replica, solid, region, children);
      }
      Subtree subtree{solid};
      place(children, record, subtree);
      arrays_.volumes.push_back(record);
      subtrees_.push_back(subtree);
    });
    return builtVolumes_[key] = countOf(arrays_.volumes) - 1;
  }

  const Description& description_;
  Arrays& arrays_;
  SolidBuilder solids_;
  TreeFacts facts_;
  std::vector<bool> chosen_, placed_;  ///< by region
  std::vector<Survey> surveys_;        ///< by described volume
  std::vector<Subtree> subtrees_;      ///< by built volume
  std::vector<int> builtMaterials_;
  std::map<std::array<int, 3>, int> builtVolumes_;
  int placementCount_ = 0;
  std::size_t nameBytes_ = 0;
};

}  // namespace

TreeFacts buildTree(const Description& description, const std::vector<std::string>& chosenRegions,
                    Arrays& arrays) {
  return TreeBuilder{description, arrays}.build(chosenRegions);
}

}  // namespace bt::geo::detail
