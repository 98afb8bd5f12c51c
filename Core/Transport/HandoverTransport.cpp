#include "Core/Transport/HandoverTransport.h"

#include <algorithm>
#include <tuple>

#include "Core/Transport/detail/Loop.h"

namespace bt::transport {
namespace {

template <class Record>
std::vector<Record> sortedByLineage(const std::vector<Record>& records) {
  std::vector<std::tuple<std::uint64_t, std::uint64_t, std::size_t>> keys;
  keys.reserve(records.size());
  for (const Record& record : records) {
    const Lineage& of = record.lineage;
    keys.emplace_back(joinWords(of.ancestor, of.name[0]), joinWords(of.name[1], of.draws), keys.size());
  }
  std::ranges::sort(keys);
  std::vector<Record> sorted;
  sorted.reserve(records.size());
  for (const auto& key : keys) {
    sorted.push_back(records[std::get<2>(key)]);
  }
  return sorted;
}

}  // namespace

void HandoverSums::add(const HandoverSums& other) {
  for (const auto energy : {&HandoverSums::handed, &HandoverSums::deposited, &HandoverSums::returned,
                            &HandoverSums::leftWorld, &HandoverSums::abandoned}) {
    this->*energy += other.*energy;
  }
  for (const auto count :
       {&HandoverSums::tracks, &HandoverSums::loopers, &HandoverSums::stuck, &HandoverSums::hitFlushes}) {
    this->*count += other.*count;
  }
}

HandoverTransport::HandoverTransport(const geo::Geometry& geometry, const MagneticField& field,
                                     const TransportConfig& config, const NuclearRate& nuclear)
    : tables_{std::make_unique<const Tables>(geometry, field, config, Executor{}, nuclear)} {}

HandoverTransport::~HandoverTransport() = default;

bool HandoverTransport::accepts(const HandedTrack& track) const {
  const TrackPoint& point = track.point;
  if (Kind::of(track.pdgId) < 0 || !(point.energy > 0) || point.energy > em::highestEnergy ||
      !isFinite(point.time + length(point.direction))) {
    return false;
  }
  const geo::GeometryView geometry = tables_->geometry().host();
  const Location location = geo::locate(geometry, point.position);
  return location.inWorld() && geometry.volumes[location.volume].transported();
}

Histories HandoverTransport::run(Queue& queue, std::span<const HandedTrack> tracks, int hitLimit) const {
  Histories histories;
  HandoverSums& sums = histories.sums;
  for (const HandedTrack& track : tracks) {
    sums.handed += trackOf(track).available();
  }
  const HandedHarvest harvest = runLoop(queue, *tables_, tracks, unitsPerEvent / sums.handed, hitLimit);
  histories.steps = sortedByLineage(harvest.steps);

  const geo::GeometryView geometry = tables_->geometry().host();
  for (const auto& [track, cell] : harvest.escapes) {
    if (cell >= 0) {
      const bool reacts = geometry.volumes[geo::locationOf(geometry, cell).volume].transported();
      histories.returns.push_back({track.lineage(), track.point(), cell, track.pdgId(), reacts});
    }
    (cell >= 0 ? sums.returned : sums.leftWorld) += track.available();
  }
  histories.returns = sortedByLineage(histories.returns);

  const auto inGeV = [&](int tally) {
    return static_cast<double>(harvest.sums[tally]) * (sums.handed / unitsPerEvent);
  };
  for (int tally = Tally::firstMaterial; tally < tables_->plan().firstLayerTally[0]; ++tally) {
    sums.deposited += inGeV(tally);
  }
  sums.abandoned = inGeV(Tally::abandoned);
  sums.tracks = harvest.sums[Tally::tracks];
  sums.loopers = harvest.sums[Tally::loopers];
  sums.stuck = harvest.sums[Tally::stuck];
  sums.hitFlushes = harvest.flushes;
  return histories;
}

}  // namespace bt::transport
