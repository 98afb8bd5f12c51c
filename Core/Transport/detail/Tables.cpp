#include "Core/Transport/detail/Tables.h"

#include <algorithm>
#include <map>
#include <set>

#include "Core/Base/Error.h"
#include "Core/Compute/Queue.h"
#include "Core/Material/StandardMaterials.h"

namespace bt::transport {
namespace {

constexpr int mostSlots = 100'000'000;
/// A table of more cells would not stay in the cache, and take long to build.
constexpr int mostSharedCells = 1 << 14;
constexpr int mostProfileBins = 10'000;
constexpr double strongestField = 1000;

void require(bool holds, const std::string& what) {
  if (!holds) {
    throw InputError(what);
  }
}

bool isPositive(double value) {
  return value > 0 && isFinite(value);
}

const TransportConfig& checked(const TransportConfig& config) {
  require(config.slots >= 0 && config.slots <= mostSlots, concat("slots must lie from 0 to ", mostSlots));
  require(config.looperTurns > 0, "looper turns must be positive");
  require(config.maxSteps > 0, "the most steps of a track must be positive");
  require(config.layerLevel >= 0, "the layer level cannot be negative");
  const ProfileConfig& profile = config.profile;
  require(profile.bins >= 0 && profile.bins <= mostProfileBins,
          concat("a profile has from 0 to ", mostProfileBins, " bins"));
  require(isPositive(profile.depthPitch) && isPositive(profile.radiusPitch) && isFinite(profile.depthOrigin),
          "a profile needs positive pitches and a finite origin");
  return config;
}

const MagneticField& checked(const MagneticField& field) {
  const auto isSound = [](double tesla) { return abs(tesla) <= strongestField; };
  const RzGrid<FieldCell>& map = field.map;
  require(
      std::ranges::all_of(field.uniform, isSound) && isSound(field.solenoid.central) &&
          std::ranges::all_of(map.cells, [&](FieldCell cell) { return isSound(cell.z) && isSound(cell.r); }),
      concat("a magnetic field must be finite, and at most ", strongestField, " T"));
  require(map.cells.empty() || (isPositive(map.zMax - map.zMin) && isPositive(map.rMax) && map.rCells > 0 &&
                                std::int64_t{map.zCells} * map.rCells == std::ssize(map.cells)),
          "a field map needs an area, and one value for each of its cells");
  return field;
}

std::vector<em::RangeCuts> cutsOfRegions(const geo::Geometry& geometry, const TransportConfig& config) {
  std::vector<em::RangeCuts> cuts;
  std::vector<std::string> names;
  for (const geo::Region& region : geometry.regions()) {
    cuts.push_back({region.photonCut.value_or(config.cut), region.electronCut.value_or(config.cut)});
    names.push_back(region.name);
  }
  for (const RegionCuts& own : config.regionCuts) {
    const auto found = std::ranges::find(names, own.region);
    require(found != names.end(), unknownName("region", own.region, names));
    em::RangeCuts& cut = cuts[found - names.begin()];
    cut = {own.photon.value_or(cut.photon), own.electron.value_or(cut.electron)};
  }
  return cuts;
}

/// Sets each volume's couple.
std::vector<em::Couple> findCouples(const geo::Geometry& geometry, const TransportConfig& config,
                                    std::vector<VolumeFacts>& facts) {
  const std::vector<em::RangeCuts> cuts = cutsOfRegions(geometry, config);
  const Material vacuum = findStandardMaterial("G4_Galactic").value();
  std::vector<em::Couple> couples;
  std::map<std::tuple<int, double, double>, int> known;
  for (int index = 0; index < std::ssize(facts); ++index) {
    const geo::VolumeRecord& volume = geometry.host().volumes[index];
    const em::RangeCuts cut = volume.transported() ? cuts[volume.region] : em::RangeCuts{};
    require(cut.photon >= 0 && cut.electron >= 0, "a production cut cannot be negative");
    const auto [entry, isNew] =
        known.try_emplace({volume.material, cut.photon, cut.electron}, static_cast<int>(couples.size()));
    if (isNew) {
      const Material& material = volume.transported() ? geometry.materials()[volume.material] : vacuum;
      couples.push_back({material, em::thresholdsFor(material, cut)});
    }
    facts[index].couple = entry->second;
  }
  return couples;
}

/// As NuclearView reads them: for each group of couples, the highest rate of any.
std::vector<float> tabulate(const NuclearRate& rate, const geo::Geometry& geometry,
                            const std::vector<VolumeFacts>& facts,
                            const std::vector<std::vector<int>>& groups) {
  std::map<int, int> materialOfCouple;
  for (int index = 0; index < std::ssize(facts); ++index) {
    if (geometry.host().volumes[index].transported()) {
      const geo::Volume& volume = geometry.description().volumes[geometry.host().volumes[index].source];
      materialOfCouple[facts[index].couple] = *volume.material;
    }
  }
  constexpr std::size_t bins = NuclearView::bins;
  std::vector<float> rates(3 * groups.size() * bins);
  for (int kind = 0; kind < 3; ++kind) {
    float* const rows = &rates[kind * groups.size() * bins];
    for (const auto& [couple, material] : materialOfCouple) {
      for (int bin = 0; bin < NuclearView::bins; ++bin) {
        rows[couple * bins + bin] =
            static_cast<float>(rate(Kind::pdgIdOf(kind), material, NuclearView::middleOf(bin)));
      }
    }
    for (std::size_t group = 0; group < groups.size(); ++group) {
      for (const int couple : groups[group]) {
        for (std::size_t bin = 0; bin < bins; ++bin) {
          rows[group * bins + bin] = std::max(rows[group * bins + bin], rows[couple * bins + bin]);
        }
      }
    }
  }
  return rates;
}

/// Finds the outermost volumes in which everything is transported, and adds a group of couples for each.
class EnvelopeFinder {
public:
  EnvelopeFinder(const geo::GeometryView& geometry, std::vector<VolumeFacts>& facts,
                 std::vector<std::vector<int>>& groups)
      : geometry_{geometry}, facts_{facts}, groups_{groups}, whole_(facts.size()), visited_(facts.size()) {}

  void searchFrom(int volume) {
    if (visited_[volume] || geometry_.volumes[volume].daughterCount == 0) {
      return;
    }
    visited_[volume] = true;
    if (!isWhole(volume)) {
      forDaughters(volume, [&](int daughter) { searchFrom(daughter); });
      return;
    }
    std::set<int> within;
    collect(volume, within);
    std::set<int> couples;
    for (const int inner : within) {
      couples.insert(facts_[inner].couple);
    }
    const auto [entry, isNew] = rows_.try_emplace(couples, static_cast<int>(groups_.size()));
    if (isNew) {
      groups_.emplace_back(couples.begin(), couples.end());
    }
    facts_[volume].envelope = entry->second;
  }

private:
  template <class Visit>
  void forDaughters(int volume, const Visit& visit) const {
    const geo::VolumeRecord& record = geometry_.volumes[volume];
    for (int index = 0; index < record.daughterCount; ++index) {
      visit(geometry_.placements[record.firstDaughter + index].volume);
    }
  }

  bool isWhole(int volume) {
    if (!whole_[volume]) {
      bool whole = geometry_.volumes[volume].transported();
      forDaughters(volume, [&](int daughter) { whole = whole && isWhole(daughter); });
      whole_[volume] = whole;
    }
    return *whole_[volume];
  }

  void collect(int volume, std::set<int>& within) const {
    if (within.insert(volume).second) {
      forDaughters(volume, [&](int daughter) { collect(daughter, within); });
    }
  }

  geo::GeometryView geometry_;
  std::vector<VolumeFacts>& facts_;
  std::vector<std::vector<int>>& groups_;
  std::vector<std::optional<bool>> whole_;
  std::vector<bool> visited_;
  std::map<std::set<int>, int> rows_;
};

}  // namespace

Tables::Tables(const geo::Geometry& geometry, const MagneticField& field, const TransportConfig& config,
               const Executor& executor, const NuclearRate& nuclear)
    : geometry_{geometry}, config_{checked(config)}, varyingField_{checked(field).solenoid, field.map} {
  const geo::GeometryView view = geometry.host();
  std::vector<VolumeFacts> facts(view.volumes.size());
  for (int index = 0; index < view.volumes.size(); ++index) {
    facts[index].flags = view.volumes[index].transported() ? CellFlag::transported : 0;
    facts[index].envelope = -1;
  }
  plan_ = planTallies(geometry, config, facts);
  const std::vector<em::Couple> couples = findCouples(geometry, config, facts);
  couples_ = static_cast<int>(couples.size());
  std::vector<std::vector<int>> groups(couples.size());
  for (int couple = 0; couple < couples_; ++couple) {
    groups[couple] = {couple};
  }
  if (config.woodcock) {
    EnvelopeFinder{view, facts, groups}.searchFrom(view.placements[0].volume);
  }
  physics_.emplace(couples, groups, executor);
  if (nuclear) {
    nuclearRates_ = tabulate(nuclear, geometry, facts, groups);
  }
  const CellTable table = geometry.cellCount() <= mostSharedCells
                              ? tabulateCells(geometry, facts, config.layerLevel)
                              : CellTable{};
  cells_ = table.cells;
  locations_ = table.locations;
  guideBins_ = table.guideBins;
  volumes_ = facts;
  grids_ = plan_.grids;

  const SolenoidField& solenoid = field.solenoid;
  field_.uniform = {field.uniform[0], field.uniform[1], field.uniform[2]};
  field_.varies = !field.map.cells.empty() || solenoid.linearZ != 0 || solenoid.quadraticZ != 0 ||
                  solenoid.quadraticR != 0;
  field_.uniform.z += field_.varies ? 0 : solenoid.central;
  field_.present = field_.varies || length(field_.uniform) > 0;
}

World Tables::world(Queue& queue) const {
  FieldRecord field = field_;
  const auto spanOf = [&]<class T>(const Column<T>& column) {
    return column.empty() ? Span<const T>{} : column.on(queue);
  };
  field.varying = varyingField_.view(spanOf);
  return {geometry_.on(queue),
          physics_->view(queue),
          {spanOf(nuclearRates_), nuclearRates_.size() / (3 * NuclearView::bins)},
          volumes_.on(queue),
          spanOf(cells_),
          spanOf(locations_),
          guideBins_.on(queue),
          field,
          couples_,
          static_cast<float>(2 * pi<double> * config_.looperTurns),
          config_.maxSteps};
}

Tallies Tables::tallies(Queue& queue) const {
  const ProfileConfig& profile = config_.profile;
  return {
      .primaries = {},
      .grids = grids_.on(queue),
      .profile = {profile.bins, plan_.firstProfileTally, static_cast<float>(profile.depthOrigin),
                  static_cast<float>(1 / profile.depthPitch), static_cast<float>(1 / profile.radiusPitch)},
      .layerLevel = config_.layerLevel,
      .sums = {},
      .deposits = {},
      .escapes = {},
      .steps = {}};
}

}  // namespace bt::transport
