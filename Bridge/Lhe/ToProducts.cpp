#include "Bridge/Lhe/ToProducts.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

#include "Bridge/Lhe/Header.h"
#include "Core/Base/Error.h"
#include "Core/Species/PdgCode.h"

namespace bt::lhe {
namespace {

/// Particles has no energy, so the mass must account for it. A negative mass stands for a negative square.
bool fitMassToEnergy(Particle& particle) {
  const bool isLeg = particle.status == Particle::incoming || particle.status == Particle::outgoing;
  // Legs keep their masses in files of five digits. Some files give a resonance its pole mass.
  const double tolerance = isLeg ? 1e-4 : 1e-6;
  const double energy2 = particle.energy * particle.energy;
  const double mass2 =
      energy2 - (particle.px * particle.px + particle.py * particle.py + particle.pz * particle.pz);
  if (!std::isfinite(mass2)) {
    throw InputError("a momentum is too large to be squared");
  }
  const bool misfits = std::abs(mass2 - particle.mass * std::abs(particle.mass)) > 2 * tolerance * energy2;
  if (misfits) {
    particle.mass = std::copysign(std::sqrt(std::abs(mass2)), mass2);
  }
  if (isLeg) {
    particle.mass = std::max(particle.mass, 0.0);
  }
  return misfits;
}

/// The first and last mother, from 1; both 0 if there is none.
std::pair<int, int> mothersOf(const Particle& particle) {
  const int low = std::min(particle.mother1, particle.mother2);
  const int high = std::max(particle.mother1, particle.mother2);
  return {low == 0 ? high : low, high};
}

void check(const Event& event) {
  const int count = static_cast<int>(event.particles.size());
  for (int index = 1; index <= count; ++index) {
    const Particle& particle = event.particles[index - 1];
    const auto [first, last] = mothersOf(particle);
    if (first < 0 || last > count) {
      throw InputError(concat("particle ", index, " has the mother ", first < 0 ? first : last,
                              ", but the event has ", count, " particles"));
    }
    if (std::abs(particle.spin) > double{std::numeric_limits<float>::max()}) {
      throw InputError(concat("particle ", index, " has the spin ", particle.spin));
    }
    if (particle.status == 0) {
      throw InputError(concat("particle ", index, " has the status 0"));
    }
  }
}

/// A particle among its own ancestors, or -1. A vertex is named by the first of the rows that end in it.
template <class Row>
int rowInLoop(std::span<Row> rows) {
  // A loop passes through a particle that does not come after its mothers.
  const auto leadsBack = [](const Row& row) { return row.endVertex >= 0 && row.parent >= row.endVertex; };
  if (std::ranges::none_of(rows, leadsBack)) {
    return -1;
  }
  // Vertices are taken away, each once no particle leads from it to one that is left.
  std::vector<int> onward(rows.size()), ready;
  for (const Row& row : rows) {
    if (row.parent >= 0 && row.endVertex >= 0) {
      ++onward[row.parent];
    }
  }
  for (int row = 0; row < std::ssize(rows); ++row) {
    if (rows[row].endVertex == row && onward[row] == 0) {
      ready.push_back(row);
    }
  }
  while (!ready.empty()) {
    const int vertex = ready.back();
    ready.pop_back();
    for (int row = vertex; row < std::ssize(rows) && rows[row].endVertex == vertex; ++row) {
      if (rows[row].parent >= 0 && --onward[rows[row].parent] == 0) {
        ready.push_back(rows[row].parent);
      }
    }
  }
  const auto found =
      std::ranges::find_if(rows, [&](const Row& row) { return leadsBack(row) && onward[row.endVertex] > 0; });
  return found == rows.end() ? -1 : static_cast<int>(found - rows.begin());
}

template <class T, class Items, class Get>
void fill(Column<T>& column, const Items& items, Get get) {
  std::ranges::transform(items, column.reset(std::ssize(items)).begin(),
                         [&](const auto& item) { return static_cast<T>(std::invoke(get, item)); });
}

void fillMultiples(Column<int>& offsets, std::size_t events, std::size_t step) {
  std::size_t next = 0;
  for (int& offset : offsets.reset(static_cast<std::int64_t>(events) + 1)) {
    offset = static_cast<int>(step * next++);
  }
}

}  // namespace

Sample::Sample(Run fileRun, double firstWeight)
    : run{std::move(fileRun)}, weightUnit{std::isnormal(firstWeight) ? std::abs(firstWeight) : 1} {
  for (const Process& process : run.processes) {
    crossSection += process.crossSection;
    error = std::hypot(error, process.error);
  }
  std::istringstream text{formatHeader(run, "") + formatInit(run, "")};
  for (std::string line; std::getline(text, line);) {
    header.push_back(line);
  }
}

void ProductMaker::add(const Event& event) {
  check(event);
  const auto overflows = [&](double weight) { return !std::isfinite(weight / sample_.weightUnit); };
  if (!std::isfinite(sample_.crossSection + sample_.error)) {
    throw InputError("the processes' cross sections or errors are too large to be added up");
  }
  if (overflows(event.weight) || std::ranges::any_of(event.weights, overflows)) {
    throw InputError("a weight is too large beside that of the file's first event");
  }
  addParticles(event);
  events_.push_back(static_cast<const EventHead&>(event));
  for (const double weight : event.weights) {
    variations_.push_back(weight / sample_.weightUnit);
  }
}

/// As such, or as incoming particles that have all of the beams' energy.
bool ProductMaker::listsBeams(const Event& event) const {
  const auto isBeam = [&](int side) {
    const Particle& particle = event.particles[side];
    const Beam& beam = sample_.run.beams[side];
    return particle.status == Particle::beam ||
           (particle.status == Particle::incoming && particle.pdgId == beam.pdgId &&
            std::abs(particle.energy - beam.energy) <= 1e-6 * beam.energy);
  };
  return event.particles.size() >= 2 && isBeam(0) && isBeam(1);
}

void ProductMaker::addParticles(const Event& event) {
  const int added = listsBeams(event) ? 0 : 2;
  for (int side = 0; side < added; ++side) {
    const Beam& beam = sample_.run.beams[side];
    rows_.push_back({.given = {.pdgId = beam.pdgId, .pz = side == 0 ? beam.energy : -beam.energy}});
  }
  for (const Particle& particle : event.particles) {
    Row& row = rows_.emplace_back(Row{.given = particle});
    row.status = particle.status == Particle::outgoing ? ParticleStatus::final : ParticleStatus::intermediate;
    massesFromEnergy_ += fitMassToEnergy(row.given) ? 1 : 0;
  }
  const std::span<Row> rows = std::span{rows_}.subspan(offsets_.back());
  rows[0].status = rows[1].status = ParticleStatus::beam;
  link(rows, added);
  offsets_.push_back(static_cast<int>(rows_.size()));
}

/// Each range of mothers is a vertex, and ranges that overlap are one.
void ProductMaker::link(std::span<Row> rows, int added) {
  const int count = static_cast<int>(rows.size());
  const int firstIncoming = added > 0 || rows[0].given.status == Particle::beam ? 2 : 0;
  int incoming = 0;
  while (incoming < 2 && firstIncoming + incoming < count &&
         rows[firstIncoming + incoming].given.status == Particle::incoming) {
    ++incoming;
  }
  const bool swapped = incoming == 2 && rows[firstIncoming].given.pz < rows[firstIncoming + 1].given.pz;

  lastOfRange_.assign(count, -1);
  for (int row = 2; row < count; ++row) {
    auto [first, last] = mothersOf(rows[row].given);
    if (row < firstIncoming + incoming) {
      first = last = (row == firstIncoming) == swapped ? 1 : 0;
    } else if (last > 0) {
      first += added - 1;
      last += added - 1;
    } else if (incoming > 0) {
      first = firstIncoming;
      last = firstIncoming + incoming - 1;
    } else {
      continue;
    }
    rows[row].parent = first;
    lastOfRange_[first] = std::max(lastOfRange_[first], last);
  }

  for (int row = 0, vertex = -1, reach = -1; row < count; ++row) {
    vertex = row > reach ? row : vertex;
    reach = std::max(reach, lastOfRange_[row]);
    rows[row].endVertex = row <= reach ? vertex : -1;
  }
  for (Row& row : rows) {
    row.parent = row.parent < 0 ? -1 : rows[row.parent].endVertex;
  }
  if (const int row = rowInLoop(rows); row >= 0) {
    throw InputError(concat("the mothers of particle ", row - added + 1, " lead in a circle"));
  }
}

void ProductMaker::fillParticles(Products& to) const {
  const auto given = [](auto member) { return [member](const Row& row) { return row.given.*member; }; };
  Particles& particles = to.particles;
  particles.offsets = offsets_;
  fill(particles.pdgId, rows_, given(&Particle::pdgId));
  fill(particles.status, rows_, &Row::status);
  fill(particles.charge, rows_, [](const Row& row) { return pdg::threeCharge(row.given.pdgId) / 3.0; });
  fill(particles.px, rows_, given(&Particle::px));
  fill(particles.py, rows_, given(&Particle::py));
  fill(particles.pz, rows_, given(&Particle::pz));
  fill(particles.mass, rows_, given(&Particle::mass));
  for (Column<double>* place : {&particles.x, &particles.y, &particles.z, &particles.time}) {
    std::ranges::fill(place->reset(std::ssize(rows_)), 0.0);
  }
  fill(particles.parent, rows_, &Row::parent);
  fill(particles.endVertex, rows_, &Row::endVertex);
  fill(particles.colour, rows_, given(&Particle::colour));
  fill(particles.anticolour, rows_, given(&Particle::anticolour));

  to.hard.spinOffsets = offsets_;
  fill(to.hard.spin, rows_, given(&Particle::spin));

  to.details.offsets = offsets_;
  fill(to.details.status, rows_, given(&Particle::status));
  fill(to.details.mother1, rows_, given(&Particle::mother1));
  fill(to.details.mother2, rows_, given(&Particle::mother2));
  fill(to.details.lifetime, rows_, given(&Particle::lifetime));
  to.details.header = sample_.header;
}

void ProductMaker::fillInfo(Products& to) const {
  const auto constant = [](double value) { return [value](const EventHead&) { return value; }; };
  const auto known = [](double EventHead::*member) {
    return [member](const EventHead& event) { return std::max(event.*member, 0.0); };
  };
  EventInfo& info = to.info;
  fillMultiples(info.offsets, events_.size(), 1);
  fill(info.weight, events_, [&](const EventHead& event) { return event.weight / sample_.weightUnit; });
  fill(info.crossSection, events_, constant(sample_.crossSection));
  fill(info.crossSectionError, events_, constant(sample_.error));
  fill(info.scale, events_, known(&Event::scale));
  fillMultiples(info.variationOffsets, events_.size(), sample_.run.weights.size());
  info.variation = variations_;
  info.variationNames = sample_.run.weightIds();

  HardInfo& hard = to.hard;
  fillMultiples(hard.offsets, events_.size(), 1);
  fill(hard.process, events_, &Event::process);
  fill(hard.weightUnit, events_, constant(sample_.weightUnit));
  fill(hard.trials, events_, &Event::trials);
  fill(hard.factorisationScale, events_, known(&Event::factorisationScale));
  fill(hard.renormalisationScale, events_, known(&Event::renormalisationScale));
  fill(hard.alphaS, events_, known(&Event::alphaS));
  fill(hard.alphaEm, events_, known(&Event::alphaEm));
  // With a group, the number is PDFLIB's and not LHAPDF's.
  const Beam& beam = sample_.run.beams[0];
  fill(hard.pdfId, events_, constant(beam.pdfGroup > 0 ? 0 : std::max(beam.pdfSet, 0)));
}

Products ProductMaker::finish() const {
  Products products;
  fillParticles(products);
  fillInfo(products);
  products.massesFromEnergy = massesFromEnergy_;
  return products;
}

}  // namespace bt::lhe
