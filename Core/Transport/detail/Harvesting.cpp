#include "Core/Transport/detail/Harvesting.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace bt::transport {
namespace {

/// Sorts records by their primary's event and then by `rank`, and returns the events' offsets.
template <class Record, class PrimaryOf, class Rank>
std::vector<int> sortByEvent(std::vector<Record>& records, std::span<const int> particleOffsets,
                             PrimaryOf primaryOf, Rank rank) {
  std::ranges::sort(records, {}, primaryOf);
  std::vector<int> offsets{0};
  for (const int end : particleOffsets.subspan(1)) {
    const auto first = records.begin() + offsets.back();
    const auto last = std::ranges::lower_bound(first, records.end(), end, {}, primaryOf);
    std::ranges::sort(first, last, {}, rank);
    offsets.push_back(static_cast<int>(last - records.begin()));
  }
  return offsets;
}

double unitOf(const EventStart& start) {
  return start.injected / unitsPerEvent;
}

CaloHits hitsOf(Harvest& harvest, const Tables& tables, std::span<const int> particleOffsets,
                std::span<const double> weights) {
  const std::vector<int> offsets = sortByEvent(
      harvest.deposits, particleOffsets, [](const Deposit& deposit) { return deposit.key.primary; },
      [](const Deposit& deposit) {
        const Deposit::Key& key = deposit.key;
        return std::tuple{key.cell, key.bin[0], key.bin[1], key.bin[2], key.primary};
      });
  CaloHits hits;
  hits.offsets = offsets;
  const int count = offsets.back();
  const auto cell = hits.cell.reset(count);
  const std::span<int> bins[] = {hits.binU.reset(count), hits.binV.reset(count), hits.binW.reset(count)};
  const auto layer = hits.layer.reset(count);
  const auto primary = hits.primary.reset(count);
  const auto energy = hits.energy.reset(count);
  const std::span<float> position[] = {hits.x.reset(count), hits.y.reset(count), hits.z.reset(count)};
  const auto time = hits.time.reset(count);
  const auto weight = hits.weight.reset(count);

  const geo::GeometryView geometry = tables.geometry().host();
  Location location = geo::locationOf(geometry, 0);
  for (int event = 0; event < hits.events(); ++event) {
    for (int row = offsets[event]; row < offsets[event + 1]; ++row) {
      const Deposit& deposit = harvest.deposits[row];
      if (deposit.key.cell != location.cell) {
        location = geo::locationOf(geometry, deposit.key.cell);
      }
      const auto units = static_cast<double>(deposit.energy);
      const double origin[] = {location.frame.origin.x, location.frame.origin.y, location.frame.origin.z};
      for (int axis = 0; axis < 3; ++axis) {
        bins[axis][row] = deposit.key.bin[axis];
        position[axis][row] =
            static_cast<float>(origin[axis] + hitReach * static_cast<double>(deposit.moment[axis]) / units);
      }
      cell[row] = deposit.key.cell;
      layer[row] = layerOf(geometry, location, tables.config().layerLevel);
      primary[row] = deposit.key.primary - particleOffsets[event];
      energy[row] = units * unitOf(harvest.starts[event]);
      time[row] = timeOf(static_cast<std::uint32_t>(deposit.earliness));
      weight[row] = weights.empty() ? 1 : weights[event];
    }
  }
  return hits;
}

template <class T, class Records, class Value>
void fillColumn(Column<T>& column, const Records& records, Value value) {
  std::ranges::transform(records, column.reset(std::ssize(records)).begin(), value);
}

Escapes escapesOf(std::vector<Track>& tracks, std::span<const int> particleOffsets) {
  const std::vector<int> offsets =
      sortByEvent(tracks, particleOffsets, &Track::primary, [](const Track& track) {
        return std::tuple{track.primary, track.name[0], track.name[1], track.name[2]};
      });
  Escapes escapes;
  escapes.offsets = offsets;
  const auto primary = escapes.primary.reset(offsets.back());
  for (int event = 0; event < escapes.events(); ++event) {
    for (int row = offsets[event]; row < offsets[event + 1]; ++row) {
      primary[row] = tracks[row].primary - particleOffsets[event];
    }
  }
  fillColumn(escapes.pdgId, tracks, [](const Track& track) { return std::array{11, -11, 22}[track.kind()]; });
  fillColumn(escapes.energy, tracks, &Track::energy);
  fillColumn(escapes.directionX, tracks, [](const Track& track) { return track.direction.x; });
  fillColumn(escapes.directionY, tracks, [](const Track& track) { return track.direction.y; });
  fillColumn(escapes.directionZ, tracks, [](const Track& track) { return track.direction.z; });
  fillColumn(escapes.x, tracks, [](const Track& track) { return track.position.x; });
  fillColumn(escapes.y, tracks, [](const Track& track) { return track.position.y; });
  fillColumn(escapes.z, tracks, [](const Track& track) { return track.position.z; });
  fillColumn(escapes.time, tracks, &Track::time);
  return escapes;
}

/// Offsets of `count` lists of equal length.
std::vector<int> evenOffsets(int count, int length) {
  std::vector<int> offsets(count + 1);
  for (int index = 0; index <= count; ++index) {
    offsets[index] = index * length;
  }
  return offsets;
}

EnergySums sumsOf(const Harvest& harvest, const Tables& tables) {
  const TallyPlan& plan = tables.plan();
  const auto events = static_cast<int>(harvest.starts.size());
  const auto materials = static_cast<int>(plan.materialNames.size());
  const int bins = tables.config().profile.bins;
  const auto sum = [&](int event, int tally) { return harvest.sums[event * plan.size + tally]; };
  const auto energy = [&](int event, int tally) {
    return static_cast<double>(sum(event, tally)) * unitOf(harvest.starts[event]);
  };
  const auto take = [&]<class T>(Column<T>& column, int first, int count, const auto& value) {
    const std::span<T> values = column.reset(events * count);
    for (int index = 0; index < events * count; ++index) {
      values[index] = static_cast<T>(value(index / count, first + index % count));
    }
  };

  EnergySums sums;
  sums.offsets = evenOffsets(events, 1);
  fillColumn(sums.injected, harvest.starts, &EventStart::injected);
  take(sums.deposited, Tally::firstMaterial, 1, [&](int event, int first) {
    const auto own = harvest.sums.begin() + event * plan.size + first;
    return static_cast<double>(std::accumulate(own, own + materials, std::int64_t{0})) *
           unitOf(harvest.starts[event]);
  });
  take(sums.escaped, Tally::escaped, 1, energy);
  take(sums.abandoned, Tally::abandoned, 1, energy);
  take(sums.tracks, Tally::tracks, 1, sum);
  take(sums.leptonSteps, Tally::leptonSteps, 1, sum);
  take(sums.photonSteps, Tally::photonSteps, 1, sum);
  take(sums.loopers, Tally::loopers, 1, sum);
  take(sums.stuck, Tally::stuck, 1, sum);
  take(sums.outside, Tally::outside, 1, sum);
  sums.materialOffsets = evenOffsets(events, materials);
  take(sums.materialEnergy, Tally::firstMaterial, materials, energy);
  sums.profileOffsets = evenOffsets(events, bins);
  take(sums.depthEnergy, plan.firstProfileTally, bins, energy);
  take(sums.radiusEnergy, plan.firstProfileTally + bins, bins, energy);
  sums.materialNames = plan.materialNames;
  sums.groupNames = plan.groupNames;

  std::vector<int> offsets{0};
  std::vector<int> groups;
  std::vector<int> numbers;
  std::vector<double> energies;
  for (int event = 0; event < events; ++event) {
    for (int group = 0; group < std::ssize(plan.groupNames); ++group) {
      for (int tally = plan.firstLayerTally[group]; tally < plan.firstLayerTally[group + 1]; ++tally) {
        if (sum(event, tally) > 0) {
          groups.push_back(group);
          numbers.push_back(tally - plan.firstLayerTally[group]);
          energies.push_back(energy(event, tally));
        }
      }
    }
    offsets.push_back(static_cast<int>(groups.size()));
  }
  sums.layerOffsets = offsets;
  sums.layerGroup = groups;
  sums.layerNumber = numbers;
  sums.layerEnergy = energies;
  return sums;
}

}  // namespace

Showers productsOf(Harvest harvest, const Tables& tables, std::span<const int> particleOffsets,
                   std::span<const double> weights) {
  return {hitsOf(harvest, tables, particleOffsets, weights), escapesOf(harvest.escapes, particleOffsets),
          sumsOf(harvest, tables)};
}

}  // namespace bt::transport
