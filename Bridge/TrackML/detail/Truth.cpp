#include "Bridge/TrackML/detail/Truth.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "Bridge/TrackML/detail/Columns.h"
#include "Core/Base/Units.h"

namespace bt::trackml::detail {
namespace {

using RowsById = std::unordered_map<std::uint64_t, int>;

struct ParticleRow {
  int pdgId;
  float charge;
  std::array<double, 3> vertex, momentum;
};

struct TruthRow {
  bool given = false;
  std::uint64_t particleId = 0;
  double weight = 0;
  std::array<float, 3> point{}, momentum{};
};

template <class T, class Row, class ValueOf>
void fill(Column<T>& column, const std::vector<Row>& rows, ValueOf valueOf) {
  std::ranges::transform(rows, column.reset(std::ssize(rows)).begin(), valueOf);
}

/// The files give no masses. Values from the Review of Particle Physics; any other particle counts as a pion.
double massOf(int pdgId) {
  switch (std::abs(pdgId)) {
    case 11:
      return constants::electronMass;
    case 13:
      return 0.1056583755;
    case 321:
      return 0.493677;
    case 2212:
      return 0.93827208816;
    default:
      return constants::pionMass;
  }
}

Particles particlesOf(const std::vector<ParticleRow>& rows) {
  Particles particles;
  particles.offsets = {0, static_cast<int>(rows.size())};
  fill(particles.pdgId, rows, &ParticleRow::pdgId);
  fill(particles.charge, rows, &ParticleRow::charge);
  fill(particles.mass, rows, [](const ParticleRow& row) { return massOf(row.pdgId); });
  const std::array vertex{&particles.x, &particles.y, &particles.z};
  const std::array momentum{&particles.px, &particles.py, &particles.pz};
  for (int axis = 0; axis < 3; ++axis) {
    fill(*vertex[axis], rows, [&](const ParticleRow& row) { return row.vertex[axis]; });
    fill(*momentum[axis], rows, [&](const ParticleRow& row) { return row.momentum[axis]; });
  }
  particles.time = std::vector(rows.size(), 0.0);
  particles.status = std::vector(rows.size(), ParticleStatus::final);
  particles.parent = std::vector(rows.size(), -1);
  particles.endVertex = std::vector(rows.size(), -1);
  particles.colour = std::vector(rows.size(), 0);
  particles.anticolour = std::vector(rows.size(), 0);
  return particles;
}

Particles readParticles(const std::string& path, RowsById& rowsById) {
  CsvReader table{path};
  const int id = table.column("particle_id");
  const int charge = table.column("q");
  const std::optional<int> type = table.columnIfPresent("particle_type");  // not in the first phase's files
  const VectorColumns vertex{table, "v"};
  const VectorColumns momentum{table, "p"};
  constexpr int mostCode = std::numeric_limits<int>::max();
  std::vector<ParticleRow> rows;
  while (table.next()) {
    if (!rowsById.emplace(table.identifier(id), static_cast<int>(rows.size())).second) {
      table.fail("particle_id ", table.identifier(id), " is listed twice");
    }
    rows.push_back({type ? static_cast<int>(table.integer(*type, -mostCode, mostCode)) : 0,
                    static_cast<float>(table.real(charge)), vertex.read<double>(table),
                    momentum.read<double>(table)});
  }
  return particlesOf(rows);
}

/// In the order of the hits.
std::vector<TruthRow> readTruthRows(const EventFiles& files, std::span<const std::uint64_t> hitIds) {
  RowsById hitRows(hitIds.size());
  for (int row = 0; row < std::ssize(hitIds); ++row) {
    hitRows.emplace(hitIds[row], row);
  }
  CsvReader table{files.truth};
  const int hit = table.column("hit_id");
  const int particle = table.column("particle_id");
  const int weight = table.column("weight");
  const VectorColumns point{table, "t"};
  const VectorColumns momentum{table, "tp"};
  std::vector<TruthRow> rows(hitIds.size());
  while (table.next()) {
    const auto found = hitRows.find(table.identifier(hit));
    if (found == hitRows.end()) {
      table.fail("hit_id ", table.identifier(hit), " is not in ", files.hits);
    }
    TruthRow& row = rows[found->second];
    if (row.given) {
      table.fail("hit_id ", found->first, " is listed twice");
    }
    row = {.given = true, .particleId = table.identifier(particle), .weight = table.real(weight)};
    if (row.weight < 0) {
      table.fail("the weight is negative");
    }
    if (row.particleId != 0) {  // the momentum of noise means nothing
      row.point = point.read(table);
      row.momentum = momentum.read(table);
    }
  }
  if (const auto missing = std::ranges::find(rows, false, &TruthRow::given); missing != rows.end()) {
    throw InputError(concat(files.truth, ": has no row for hit_id ", hitIds[missing - rows.begin()]));
  }
  return rows;
}

/// The files do not give the order. The distance from the vertex does, up to half a turn.
std::vector<int> ordersOf(const std::vector<TruthRow>& rows, std::span<const int> owners,
                          const Particles& particles) {
  std::vector<std::tuple<int, double, int>> steps;
  for (int hit = 0; hit < std::ssize(rows); ++hit) {
    if (const int owner = owners[hit]; owner >= 0) {
      const auto [x, y, z] = rows[hit].point;
      const std::array way{double{x} - particles.x.host()[owner], double{y} - particles.y.host()[owner],
                           double{z} - particles.z.host()[owner]};
      steps.emplace_back(owner, dotOf(way, way), hit);
    }
  }
  std::ranges::sort(steps);
  std::vector<int> orders(rows.size());
  std::vector<int> counts(particles.size());
  for (const auto& [owner, distance, hit] : steps) {
    orders[hit] = counts[owner]++;
  }
  return orders;
}

void linkHits(const std::vector<TruthRow>& rows, const RowsById& particleRows, Event& event) {
  HitTruth& truth = event.hitTruth;
  truth.offsets = {0, static_cast<int>(rows.size())};
  fill(truth.particle, rows, [&](const TruthRow& row) {
    const auto found = particleRows.find(row.particleId);
    return row.particleId != 0 && found != particleRows.end() ? found->second : -1;
  });
  event.unlistedParticleHits = static_cast<int>(std::ranges::count(truth.particle.host(), -1) -
                                                std::ranges::count(rows, 0U, &TruthRow::particleId));
  truth.order = ordersOf(rows, truth.particle.host(), event.particles);
  const std::array point{&truth.x, &truth.y, &truth.z};
  const std::array momentum{&truth.px, &truth.py, &truth.pz};
  for (int axis = 0; axis < 3; ++axis) {
    fill(*point[axis], rows, [&](const TruthRow& row) { return row.point[axis]; });
    fill(*momentum[axis], rows, [&](const TruthRow& row) { return row.momentum[axis]; });
  }
}

}  // namespace

void readTruth(const EventFiles& files, Event& event) {
  RowsById particleRows;
  if (!files.particles.empty()) {
    event.particles = readParticles(files.particles, particleRows);
  }
  if (files.truth.empty()) {
    return;
  }
  const std::vector<TruthRow> rows = readTruthRows(files, event.ids.id.host());
  event.weights.offsets = {0, static_cast<int>(rows.size())};
  fill(event.weights.particleId, rows, &TruthRow::particleId);
  fill(event.weights.weight, rows, &TruthRow::weight);
  if (!files.particles.empty()) {
    linkHits(rows, particleRows, event);
  }
}

}  // namespace bt::trackml::detail
