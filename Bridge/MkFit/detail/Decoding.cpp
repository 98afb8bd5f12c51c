#include "Bridge/MkFit/detail/Decoding.h"

#include <algorithm>
#include <tuple>

#include "Bridge/MkFit/detail/States.h"

namespace bt::mkfit::detail {
namespace {

using EventViews = std::span<const EventView>;

/// Sets the product's offsets, and returns its number of rows.
template <class RowsOf>
std::int64_t setOffsets(Product& product, EventViews events, RowsOf rowsOf) {
  const std::span<int> offsets = product.offsets.reset(std::ssize(events) + 1);
  std::int64_t rows = 0;
  offsets[0] = 0;
  for (std::size_t event = 0; event < events.size(); ++event) {
    rows += rowsOf(events[event]);
    offsets[event + 1] = static_cast<int>(rows);  // a sum that is too large fails when the columns are made
  }
  return rows;
}

/// Gives columns of one type their length, and returns them to be filled.
template <class... Columns>
auto resetAll(std::int64_t rows, Columns&... columns) {
  return std::array{columns.reset(rows)...};
}

template <std::size_t size>
auto resetAll(std::int64_t rows, std::array<Column<float>, size>& columns) {
  return std::apply([&](auto&... column) { return resetAll(rows, column...); }, columns);
}

template <class T, std::size_t size>
void setRow(const std::array<std::span<T>, size>& columns, int row, const std::array<T, size>& values) {
  for (std::size_t i = 0; i < size; ++i) {
    columns[i][row] = values[i];
  }
}

Particles decodeParticles(EventViews events) {
  Particles out;
  const auto rows = setOffsets(out, events, [](const EventView& e) { return e.particles.tracks.size; });
  const auto state = resetAll(rows, out.x, out.y, out.z, out.px, out.py, out.pz);
  const auto charge = out.charge.reset(rows);
  std::ranges::fill(out.pdgId.reset(rows), 0);
  std::ranges::fill(out.status.reset(rows), ParticleStatus::final);
  std::ranges::fill(out.parent.reset(rows), -1);
  std::ranges::fill(out.endVertex.reset(rows), -1);
  std::ranges::fill(out.colour.reset(rows), 0);
  std::ranges::fill(out.anticolour.reset(rows), 0);
  std::ranges::fill(out.mass.reset(rows), 0);
  std::ranges::fill(out.time.reset(rows), 0);
  int row = 0;
  for (const EventView& event : events) {
    for (int i = 0; i < event.particles.tracks.size; ++i, ++row) {
      const StateRecord at = event.particles.tracks[i].state;
      const Momentum p = momentumOf(at);
      setRow(state, row, {at.x * units::cm, at.y * units::cm, at.z * units::cm, p.x, p.y, p.z});
      charge[row] = at.charge;
    }
  }
  return out;
}

Hits decodeHits(EventViews events, int version) {
  Hits out;
  const auto rows = setOffsets(out, events, [](const EventView& e) { return e.hits(); });
  const auto [x, y, z] = resetAll(rows, out.x, out.y, out.z);
  const auto [layer, module] = resetAll(rows, out.layer, out.module);
  const auto covariance = resetAll(rows, out.covariance);
  const auto cluster = out.cluster.reset(rows);
  const auto mask = out.mask.reset(rows);
  const ClusterFields from = storedClusterFields(version);
  constexpr ClusterFields to = productClusterFields;
  int row = 0;
  for (const EventView& event : events) {
    for (int i = 0; i < event.hits(); ++i) {
      mask[row + i] = event.masks.size > 0 ? event.masks[i] : 0;
    }
    for (int l = 0; l < std::ssize(event.layers); ++l) {
      const Records<HitRecord> hits = event.layers[l];
      for (int i = 0; i < hits.size; ++i, ++row) {
        const HitRecord hit = hits[i];
        layer[row] = l;
        x[row] = hit.x * cm;
        y[row] = hit.y * cm;
        z[row] = hit.z * cm;
        for (std::size_t k = 0; k < covariance.size(); ++k) {
          covariance[k][row] = hit.covariance[k] * (cm * cm);
        }
        module[row] = static_cast<int>(from.module.get(hit.cluster));
        cluster[row] = to.charge.place(from.charge.get(hit.cluster)) |
                       to.rows.place(from.rows.get(hit.cluster)) |
                       to.columns.place(from.columns.get(hit.cluster));
      }
    }
  }
  return out;
}

/// In mm; all zero if the file does not have it.
std::array<float, 6> truePoint(const EventView& event, int id) {
  if (id >= 0 && id < event.truePoints.size) {
    if (const PointRecord at = event.truePoints[id]; at.px != 0 || at.py != 0 || at.pz != 0) {
      return {at.x * cm, at.y * cm, at.z * cm, at.px, at.py, at.pz};
    }
  }
  if (id >= 0 && id < event.trueStates.size) {
    if (const StateRecord at = event.trueStates[id]; at.valid != 0 && at.inversePt != 0) {
      const Momentum p = momentumOf(at);
      return {at.x * cm,
              at.y * cm,
              at.z * cm,
              static_cast<float>(p.x),
              static_cast<float>(p.y),
              static_cast<float>(p.z)};
    }
  }
  return {};
}

/// Numbers each particle's hits in the order of its list. Hits that the list lacks come last.
void orderHits(const EventView& event, std::span<const int> particle, std::span<int> order) {
  constexpr int unlisted = -1;
  std::ranges::fill(order, unlisted);
  const TrackBlock& block = event.particles;
  std::vector<int> numbered(block.tracks.size);
  for (int p = 0, next = 0; p < block.tracks.size; ++p) {
    for (const int last = next + block.tracks[p].lastReference; next <= last; ++next) {
      const HitReference hit = block.references[next];
      if (hit.index() >= 0 && particle[event.rowOf(hit)] == p && order[event.rowOf(hit)] == unlisted) {
        order[event.rowOf(hit)] = numbered[p]++;
      }
    }
  }
  for (std::size_t row = 0; row < order.size(); ++row) {
    if (order[row] == unlisted) {
      order[row] = particle[row] < 0 ? 0 : numbered[particle[row]]++;
    }
  }
}

HitTruth decodeHitTruth(EventViews events) {
  HitTruth out;
  const auto rows = setOffsets(out, events, [](const EventView& e) { return e.hits(); });
  const auto [particle, order] = resetAll(rows, out.particle, out.order);
  const auto point = resetAll(rows, out.x, out.y, out.z, out.px, out.py, out.pz);
  int row = 0;
  for (const EventView& event : events) {
    const int first = row;
    const bool hasPoints = event.truePoints.size > 0 || event.trueStates.size > 0;
    for (const Records<HitRecord>& hits : event.layers) {
      for (int i = 0; i < hits.size; ++i, ++row) {
        const int id = hits[i].mcHit;
        particle[row] = id < 0 ? -1 : std::max(event.mcHits[id].particle, -1);
        if (hasPoints) {
          setRow(point, row, truePoint(event, id));
        }
      }
    }
    if (!hasPoints) {
      for (const std::span<float> column : point) {
        std::ranges::fill(column.subspan(first, event.hits()), 0.0F);
      }
    }
    orderHits(event, particle.subspan(first, event.hits()), order.subspan(first, event.hits()));
  }
  return out;
}

/// Fills the offsets and the hits, without holes. Returns the number of rows.
std::int64_t decodeHitLists(HitLists& out, EventViews events, TrackBlock EventView::*section) {
  const auto rows = setOffsets(out, events, [&](const EventView& e) { return (e.*section).tracks.size; });
  std::int64_t total = 0;
  for (const EventView& event : events) {
    total += (event.*section).hits;
  }
  const auto hits = out.hit.reset(total);
  const auto hitOffsets = out.hitOffsets.reset(rows + 1);
  hitOffsets[0] = 0;
  int row = 0;
  int filled = 0;
  for (const EventView& event : events) {
    const TrackBlock& block = event.*section;
    for (int i = 0, next = 0; i < block.tracks.size; ++i) {
      for (const int last = next + block.tracks[i].lastReference; next <= last; ++next) {
        if (const HitReference hit = block.references[next]; hit.index() >= 0) {
          hits[filled++] = event.rowOf(hit);
        }
      }
      hitOffsets[++row] = filled;
    }
  }
  return rows;
}

Seeds decodeSeeds(EventViews events) {
  Seeds out;
  const auto rows = decodeHitLists(out, events, &EventView::seeds);
  const auto values = resetAll(rows, out.x, out.y, out.z, out.qOverPt, out.phi, out.theta, out.chi2);
  const auto covariance = resetAll(rows, out.covariance);
  const auto algorithm = out.algorithm.reset(rows);
  int row = 0;
  for (const EventView& event : events) {
    for (int i = 0; i < event.seeds.tracks.size; ++i, ++row) {
      const TrackRecord seed = event.seeds.tracks[i];
      const SeedState at = seedStateOf(seed.state);
      setRow(values, row, {at.x, at.y, at.z, at.qOverPt, at.phi, at.theta, seed.chi2});
      setRow(covariance, row, at.covariance);
      algorithm[row] = static_cast<int>(status::algorithm.get(seed.status));
    }
  }
  return out;
}

/// Holes that a later hit closes, among the references from `first` to `last`.
int innerHoles(const TrackBlock& block, int first, int last) {
  int holes = 0;
  int closed = 0;
  for (int i = first; i <= last; ++i) {
    const int index = block.references[i].index();
    holes += index == holeIndex ? 1 : 0;
    closed = index >= 0 ? holes : closed;
  }
  return closed;
}

Tracks decodeTracks(EventViews events) {
  Tracks out;
  const auto rows = decodeHitLists(out, events, &EventView::tracks);
  const auto values =
      resetAll(rows, out.x, out.y, out.z, out.phi, out.cotTheta, out.qOverPt, out.chi2, out.score);
  const auto covariance = resetAll(rows, out.covariance);
  const auto numbers = resetAll(rows, out.holes, out.seed, out.seedHits, out.algorithm);
  int row = 0;
  for (const EventView& event : events) {
    for (int i = 0, next = 0; i < event.tracks.tracks.size; ++i, ++row) {
      const TrackRecord track = event.tracks.tracks[i];
      const TrackState at = trackStateOf(track.state);
      setRow(values, row, {at.x, at.y, at.z, at.phi, at.cotTheta, at.qOverPt, track.chi2, track.score});
      setRow(covariance, row, at.covariance);
      setRow(numbers, row,
             {innerHoles(event.tracks, next, next + track.lastReference), track.label,
              static_cast<int>(status::seedHits.get(track.status)),
              static_cast<int>(status::algorithm.get(track.status))});
      next += track.lastReference + 1;
    }
  }
  return out;
}

BeamSpot decodeBeamSpot(EventViews events) {
  BeamSpot out;
  const auto rows = setOffsets(out, events, [](const EventView& e) { return e.beamSpot.size; });
  const auto values =
      resetAll(rows, out.x, out.y, out.z, out.sigmaX, out.sigmaY, out.sigmaZ, out.dxdz, out.dydz);
  for (int row = 0; row < rows; ++row) {
    const BeamSpotRecord at = events[row].beamSpot[0];
    setRow(
        values, row,
        {at.x * cm, at.y * cm, at.z * cm, at.sigmaX * cm, at.sigmaY * cm, at.sigmaZ * cm, at.dxdz, at.dydz});
  }
  return out;
}

}  // namespace

Events decode(std::span<const EventView> events, int version) {
  return {decodeParticles(events), decodeHits(events, version), decodeHitTruth(events),
          decodeSeeds(events),     decodeTracks(events),        decodeBeamSpot(events)};
}

}  // namespace bt::mkfit::detail
