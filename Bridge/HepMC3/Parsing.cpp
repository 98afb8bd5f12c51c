#include "Bridge/HepMC3/Parsing.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "Bridge/HepMC3/detail/EventRecord.h"
#include "Bridge/HepMC3/detail/Format.h"
#include "Core/Species/PdgCode.h"

namespace bt::hepmc3 {
namespace {

using detail::EventRecord;

/// A mass that gives the stated energy this closely is right, in a file of five digits or more.
constexpr double energyTolerance = 1e-4;

/// The columns of Particles and EventInfo while they grow.
class Columns {
public:
  void addInfo(const EventRecord& event, const EventText& text) {
    const std::size_t expected = text.weights.variations.size() + 1;
    if (!event.weights.empty() && event.weights.size() != expected) {
      throw InputError(concat(text.file, ":", event.weightsLine, ": this event has ", event.weights.size(),
                              " weights, where the file began with ", expected));
    }
    for (std::size_t index = 0; index < expected; ++index) {
      const double value = event.weights.empty() ? 1 : event.weights[index];
      (std::cmp_equal(index, text.weights.nominal) ? weight_ : variation_).push_back(value);
    }
    variationOffsets_.push_back(static_cast<int>(variation_.size()));
    numbers_.push_back(event.number);
    crossSection_.push_back(event.crossSection);
    crossSectionError_.push_back(event.crossSectionError);
    scale_.push_back(std::max(event.scale, 0.0) / event.unitsPerGeV);
  }

  void addParticles(const EventRecord& event) {
    const auto nameOf = [&](int vertex) { return vertex < 0 ? -1 : event.vertices[vertex].firstIncoming; };
    for (const EventRecord::Particle& particle : event.particles) {
      pdgId_.push_back(particle.pdgId);
      status_.push_back(particle.status);
      charge_.push_back(static_cast<float>(pdg::threeCharge(particle.pdgId)) / 3);
      px_.push_back(particle.px / event.unitsPerGeV);
      py_.push_back(particle.py / event.unitsPerGeV);
      pz_.push_back(particle.pz / event.unitsPerGeV);
      mass_.push_back(massOf(particle) / event.unitsPerGeV);
      const auto& start = particle.start < 0 ? event.position : event.vertices[particle.start].position;
      x_.push_back(start[0] * event.mmPerUnit);
      y_.push_back(start[1] * event.mmPerUnit);
      z_.push_back(start[2] * event.mmPerUnit);
      time_.push_back(start[3] * event.mmPerUnit / constants::lightSpeed);
      parent_.push_back(nameOf(particle.start));
      endVertex_.push_back(nameOf(particle.end));
      const bool antitriplet = pdg::isTriplet(-particle.pdgId);
      colour_.push_back(particle.colour != 0 || antitriplet ? particle.colour : particle.soleFlow);
      anticolour_.push_back(particle.anticolour != 0 || !antitriplet ? particle.anticolour
                                                                     : particle.soleFlow);
    }
    offsets_.push_back(static_cast<int>(pdgId_.size()));
  }

  Events finish(const WeightNames& weights) {
    Events events;
    Particles& particles = events.particles;
    particles.offsets = offsets_;
    particles.pdgId = pdgId_;
    particles.status = status_;
    particles.charge = charge_;
    particles.px = px_;
    particles.py = py_;
    particles.pz = pz_;
    particles.mass = mass_;
    particles.x = x_;
    particles.y = y_;
    particles.z = z_;
    particles.time = time_;
    particles.parent = parent_;
    particles.endVertex = endVertex_;
    particles.colour = colour_;
    particles.anticolour = anticolour_;

    EventInfo& info = events.info;
    const std::span<int> rows = info.offsets.reset(std::ssize(offsets_));
    std::iota(rows.begin(), rows.end(), 0);
    info.weight = weight_;
    info.crossSection = crossSection_;
    info.crossSectionError = crossSectionError_;
    info.scale = scale_;
    info.variationOffsets = variationOffsets_;
    info.variation = variation_;
    info.variationNames = weights.variations;

    events.numbers = std::move(numbers_);
    events.massesFromEnergy = massesFromEnergy_;
    return events;
  }

private:
  /// Particles has no energy, so the mass must account for it. A negative mass stands for a negative square.
  double massOf(const EventRecord::Particle& particle) {
    const double momentum2 =
        particle.px * particle.px + particle.py * particle.py + particle.pz * particle.pz;
    const double energy2 = particle.energy * particle.energy;
    double mass = particle.mass;
    if (std::abs(energy2 - momentum2 - mass * std::abs(mass)) > 2 * energyTolerance * energy2) {
      mass = std::copysign(std::sqrt(std::abs(energy2 - momentum2)), energy2 - momentum2);
      ++massesFromEnergy_;
    }
    return particle.status == ParticleStatus::final ? std::max(mass, 0.0) : mass;
  }

  std::vector<std::uint64_t> numbers_;
  std::vector<int> offsets_{0}, pdgId_, status_, parent_, endVertex_, colour_, anticolour_;
  std::vector<float> charge_;
  std::vector<double> px_, py_, pz_, mass_, x_, y_, z_, time_;
  std::vector<int> variationOffsets_{0};
  std::vector<double> weight_, crossSection_, crossSectionError_, scale_, variation_;
  std::int64_t massesFromEnergy_ = 0;
};

}  // namespace

Events parseEvents(const EventText& text, int first, int count) {
  Columns columns;
  EventRecord record;
  for (const EventText::Event& event : std::span{text.events}.subspan(first, count)) {
    record.parse(std::string_view{text.text}.substr(event.begin, event.end - event.begin), text.file,
                 event.line);
    columns.addInfo(record, text);
    columns.addParticles(record);
  }
  return columns.finish(text.weights);
}

}  // namespace bt::hepmc3
