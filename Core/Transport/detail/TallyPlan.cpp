#include "Core/Transport/detail/TallyPlan.h"

#include <algorithm>
#include <map>

#include "Core/Base/Error.h"

namespace bt::transport {
namespace {

/// Higher copy numbers count for the last layer. All groups together are held to the second figure.
constexpr int mostLayers = 1000;
constexpr int mostLayersInAll = 100'000;

std::string scoreTagOf(const geo::Volume& volume) {
  const auto tag = std::ranges::find(volume.tags, "Score", &geo::Tag::type);
  return tag == volume.tags.end() ? "" : tag->value;
}

bool isNamed(const geo::Volume& volume, const std::string& name) {
  return !name.empty() && (volume.name == name || volume.sensitiveDetector == name);
}

/// Numbers names in the order in which they first come.
class Numbering {
public:
  explicit Numbering(std::vector<std::string>& names) : names_{names} {}

  int of(const std::string& name) {
    const auto [entry, isNew] = numbers_.try_emplace(name, static_cast<int>(names_.size()));
    if (isNew) {
      names_.push_back(name);
    }
    return entry->second;
  }

private:
  std::vector<std::string>& names_;
  std::map<std::string, int> numbers_;
};

void requireVolume(const geo::Geometry& geometry, const std::string& name) {
  const geo::GeometryView view = geometry.host();
  std::vector<std::string> names;
  for (int index = 0; index < view.volumes.size(); ++index) {
    if (view.volumes[index].transported()) {
      const geo::Volume& volume = geometry.description().volumes[view.volumes[index].source];
      if (isNamed(volume, name)) {
        return;
      }
      names.push_back(volume.name);
      if (!volume.sensitiveDetector.empty()) {
        names.push_back(volume.sensitiveDetector);
      }
    }
  }
  throw InputError(unknownName("volume or sensitive detector", name, names));
}

GridRecord recordOf(const CellGrid& grid) {
  const auto bins = [&](double pitch) {
    if (pitch != 0 && (pitch < 1e-9 || !isFinite(pitch))) {
      throw InputError(concat("the grid of '", grid.name, "' has a pitch of ", pitch));
    }
    return pitch == 0 ? 0 : 1 / pitch;
  };
  return {{bins(grid.pitch[0]), bins(grid.pitch[1]), bins(grid.pitch[2])}, true, grid.cylindrical};
}

/// The first grid is that of undivided volumes. A volume with a grid of its own is sensitive.
int gridOf(const geo::Volume& volume, const TransportConfig& config) {
  for (int index = static_cast<int>(config.grids.size()); index > 0; --index) {
    if (isNamed(volume, config.grids[index - 1].name)) {
      return index;
    }
  }
  const bool chosen =
      std::ranges::any_of(config.sensitive, [&](const std::string& name) { return isNamed(volume, name); });
  return chosen || !volume.sensitiveDetector.empty() || scoreTagOf(volume) == "active" ? 0 : -1;
}

/// For each volume, the highest copy number that any of its cells has so many levels up.
std::vector<int> highestLayers(const geo::GeometryView& view, int level) {
  std::vector<int> highest(view.volumes.size());
  for (int index = 0; index < view.placements.size(); ++index) {
    const geo::PlacementRecord& placed = view.placements[index];
    highest[placed.volume] = std::max(highest[placed.volume], placed.copyNumber);
  }
  for (int up = 0; up < std::min(level, geo::maxDepth); ++up) {
    std::vector<int> inherited(highest.size());
    for (int mother = 0; mother < view.volumes.size(); ++mother) {
      for (int index = 0; index < view.volumes[mother].daughterCount; ++index) {
        int& own = inherited[view.placements[view.volumes[mother].firstDaughter + index].volume];
        own = std::max(own, highest[mother]);
      }
    }
    highest = std::move(inherited);
  }
  return highest;
}

}  // namespace

TallyPlan planTallies(const geo::Geometry& geometry, const TransportConfig& config,
                      std::vector<VolumeFacts>& facts) {
  TallyPlan plan;
  plan.grids.push_back({{0, 0, 0}, false, false});
  for (const CellGrid& grid : config.grids) {
    requireVolume(geometry, grid.name);
    plan.grids.push_back(recordOf(grid));
  }
  for (const std::string& name : config.sensitive) {
    requireVolume(geometry, name);
  }

  const geo::GeometryView view = geometry.host();
  const std::vector<int> highest = highestLayers(view, config.layerLevel);
  Numbering materials{plan.materialNames};
  Numbering groups{plan.groupNames};
  std::vector<int> groupOf(facts.size(), -1);
  std::vector<int> layers;
  for (int index = 0; index < view.volumes.size(); ++index) {
    const geo::VolumeRecord& record = view.volumes[index];
    facts[index].materialTally = Tally::escaped;
    facts[index].grid = -1;
    if (!record.transported()) {
      continue;
    }
    const geo::Volume& volume = geometry.description().volumes[record.source];
    facts[index].materialTally =
        Tally::firstMaterial + materials.of(geometry.materials()[record.material].name);
    facts[index].grid = gridOf(volume, config);
    const GridRecord& grid = plan.grids[std::max(facts[index].grid, 0)];
    facts[index].flags |=
        (grid.divided ? CellFlag::divided : 0) | (grid.cylindrical ? CellFlag::cylindrical : 0);
    std::string group = scoreTagOf(volume);
    if (group.empty() && facts[index].grid >= 0) {
      group = volume.sensitiveDetector.empty() ? volume.name : volume.sensitiveDetector;
    }
    if (!group.empty()) {
      groupOf[index] = groups.of(group);
      layers.resize(plan.groupNames.size());
      layers[groupOf[index]] = std::max(layers[groupOf[index]], std::min(highest[index], mostLayers - 1) + 1);
    }
  }

  const int share = std::max(mostLayersInAll / std::max(static_cast<int>(layers.size()), 1), 1);
  plan.firstLayerTally = {Tally::firstMaterial + static_cast<int>(plan.materialNames.size())};
  for (int& count : layers) {
    count = std::min(count, share);
    plan.firstLayerTally.push_back(plan.firstLayerTally.back() + count);
  }
  for (std::size_t index = 0; index < facts.size(); ++index) {
    if (groupOf[index] >= 0) {
      facts[index].firstLayerTally = plan.firstLayerTally[groupOf[index]];
      facts[index].layers = layers[groupOf[index]];
    }
  }
  plan.firstProfileTally = plan.firstLayerTally.back();
  plan.size = plan.firstProfileTally + 2 * config.profile.bins;
  return plan;
}

}  // namespace bt::transport
