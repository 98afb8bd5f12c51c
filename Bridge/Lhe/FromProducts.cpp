#include "Bridge/Lhe/FromProducts.h"

#include <algorithm>
#include <cmath>

#include "Bridge/Lhe/Header.h"
#include "Bridge/Lhe/detail/BosonRule.h"
#include "Core/Base/Error.h"

namespace bt::lhe {
namespace {

double energyOf(const Particle& particle) {
  const double momentum2 = particle.px * particle.px + particle.py * particle.py + particle.pz * particle.pz;
  return std::sqrt(std::max(momentum2 + particle.mass * std::abs(particle.mass), 0.0));
}

/// The host's view of a column of a product that may be absent.
template <class P, class T>
std::span<const T> columnOf(const P* product, Column<T> P::*column) {
  return product != nullptr ? (product->*column).host() : std::span<const T>{};
}

class Converter {
public:
  explicit Converter(const ProductView& products) : in_{products} {
    const int events = in_.particles.events();
    if ((in_.info != nullptr && in_.info->size() != events) ||
        (in_.hard != nullptr && in_.hard->size() != events)) {
      throw InputError("EventInfo and HardInfo must have one row for each event");
    }
  }

  /// It lasts until the next call.
  const Event& convert(int index) {
    first_ = offsets_[index];
    rows_ = offsets_[index + 1] - first_;
    if (rows_ < 2 || status_[first_] != ParticleStatus::beam || status_[first_ + 1] != ParticleStatus::beam) {
      throw InputError("it is no hard process: its first two particles are not beams");
    }
    if (rows_ > mostParticles + 2) {
      throw InputError(concat("it has more than ", mostParticles, " particles"));
    }
    event_.particles.clear();
    spins_ = rowsFit(spinOffsets_, index) ? spin_.subspan(spinOffsets_[index], rows_) : decltype(spins_){};
    if (rowsFit(detailOffsets_, index)) {
      addAsRead(detailOffsets_[index]);
    } else {
      addFromHistory();
      bosonsLeftOut_ += !in_.allBosons && detail::leaveOutBoson(event_) ? 1 : 0;
    }
    setInfo(index);
    return event_;
  }

  std::int64_t bosonsLeftOut() const { return bosonsLeftOut_; }

  /// What makes a weight of 1 into the file's.
  double unitOf(int index) const {
    if (in_.hard != nullptr) {
      return weightUnit_[index];
    }
    return in_.info != nullptr && crossSection_[index] > 0 ? crossSection_[index] : 1;
  }

  Particle particleAt(int row) const {
    const int at = first_ + row;
    Particle particle{.pdgId = pdgId_[at],
                      .colour = colour_[at],
                      .anticolour = anticolour_[at],
                      .px = px_[at],
                      .py = py_[at],
                      .pz = pz_[at],
                      .mass = mass_[at],
                      .spin = spins_.empty() ? Particle::unknownSpin : spins_[row]};
    particle.energy = energyOf(particle);
    if (!std::isfinite(particle.energy)) {
      throw InputError(concat("the momentum of particle ", row, " is not finite"));
    }
    return particle;
  }

private:
  /// The incoming particles of a vertex.
  struct Mothers {
    int count = 0, last = 0;
  };

  /// False once a later stage has added particles.
  bool rowsFit(std::span<const int> offsets, int index) const {
    return !offsets.empty() && offsets[index + 1] - offsets[index] == rows_;
  }

  void addAsRead(int firstDetail) {
    for (int row = 0, at = firstDetail; row < rows_; ++row, ++at) {
      if (fileStatus_[at] != 0) {
        Particle& particle = event_.particles.emplace_back(particleAt(row));
        particle.status = fileStatus_[at];
        particle.mother1 = mother1_[at];
        particle.mother2 = mother2_[at];
        particle.lifetime = lifetime_[at];
      }
    }
  }

  void findMothers() {
    mothers_.assign(rows_, {});
    for (int row = 0; row < rows_; ++row) {
      const int end = endVertex_[first_ + row];
      if (end >= rows_ || parent_[first_ + row] >= rows_) {
        throw InputError(concat("particle ", row, " refers to a row outside the event"));
      }
      if (end >= 0) {
        mothers_[end] = {mothers_[end].count + 1, row};
      }
    }
  }

  /// Beams that meet are the incoming particles. Others are left out, and their daughters come in.
  void addFromHistory() {
    findMothers();
    const int skipped = endVertex_[first_] == 0 && endVertex_[first_ + 1] == 0 ? 0 : 2;
    int incoming = 0;
    for (int row = skipped; row < rows_; ++row) {
      Particle& particle = event_.particles.emplace_back(particleAt(row));
      const int parent = parent_[first_ + row];
      if (row < 2 || (parent >= 0 && parent < skipped)) {
        particle.status = Particle::incoming;
        ++incoming;
        continue;
      }
      particle.status =
          status_[first_ + row] == ParticleStatus::final ? Particle::outgoing : Particle::resonance;
      if (parent >= 0) {
        const Mothers& mothers = mothers_[parent];
        if (mothers.count == 0 || mothers.last - parent + 1 != mothers.count) {
          throw InputError(concat("it is no hard process: the mothers of particle ", row, " are no range"));
        }
        particle.mother1 = parent - skipped + 1;
        particle.mother2 = mothers.last - skipped + 1;
      }
    }
    if (incoming > 2) {
      throw InputError("it is no hard process: more than two particles come from its beams");
    }
  }

  void setInfo(int index) {
    const double unit = unitOf(index);
    event_.weight = unit;
    if (in_.info != nullptr) {
      event_.weight *= weight_[index];
      // The accord's mark for an unknown scale is negative, and ours is 0.
      event_.scale = scale_[index] == 0 ? -1 : std::max(scale_[index], 0.0);
      event_.weights.assign(variation_.begin() + variationOffsets_[index],
                            variation_.begin() + variationOffsets_[index + 1]);
      if (event_.weights.size() != in_.info->variationNames.size()) {
        throw InputError(concat("it has ", event_.weights.size(), " further weights, but ",
                                in_.info->variationNames.size(), " names for them"));
      }
      for (double& weight : event_.weights) {
        weight *= unit;
      }
    }
    event_.factorisationScale = event_.renormalisationScale = event_.scale;
    if (in_.hard != nullptr) {
      const auto known = [](double value, double otherwise) { return value == 0 ? otherwise : value; };
      event_.process = in_.details != nullptr ? process_[index] : 1;
      event_.trials = trials_[index];
      event_.factorisationScale = known(factorisationScale_[index], event_.scale);
      event_.renormalisationScale = known(renormalisationScale_[index], event_.scale);
      event_.alphaEm = known(alphaEm_[index], -1);
      event_.alphaS = known(alphaS_[index], -1);
    }
  }

  using Ints = std::span<const int>;
  using Doubles = std::span<const double>;

  const ProductView& in_;
  Ints offsets_ = in_.particles.offsets.host();
  Ints pdgId_ = in_.particles.pdgId.host(), status_ = in_.particles.status.host();
  Ints parent_ = in_.particles.parent.host(), endVertex_ = in_.particles.endVertex.host();
  Ints colour_ = in_.particles.colour.host(), anticolour_ = in_.particles.anticolour.host();
  Doubles px_ = in_.particles.px.host(), py_ = in_.particles.py.host(), pz_ = in_.particles.pz.host();
  Doubles mass_ = in_.particles.mass.host();

  Doubles weight_ = columnOf(in_.info, &EventInfo::weight), scale_ = columnOf(in_.info, &EventInfo::scale);
  Doubles crossSection_ = columnOf(in_.info, &EventInfo::crossSection);
  Ints variationOffsets_ = columnOf(in_.info, &EventInfo::variationOffsets);
  Doubles variation_ = columnOf(in_.info, &EventInfo::variation);

  Ints process_ = columnOf(in_.hard, &HardInfo::process);
  Doubles weightUnit_ = columnOf(in_.hard, &HardInfo::weightUnit);
  Doubles trials_ = columnOf(in_.hard, &HardInfo::trials);
  Doubles factorisationScale_ = columnOf(in_.hard, &HardInfo::factorisationScale);
  Doubles renormalisationScale_ = columnOf(in_.hard, &HardInfo::renormalisationScale);
  Doubles alphaEm_ = columnOf(in_.hard, &HardInfo::alphaEm), alphaS_ = columnOf(in_.hard, &HardInfo::alphaS);
  Ints spinOffsets_ = columnOf(in_.hard, &HardInfo::spinOffsets);
  std::span<const float> spin_ = columnOf(in_.hard, &HardInfo::spin);

  Ints detailOffsets_ = in_.details != nullptr ? in_.details->offsets.host() : Ints{};
  Ints fileStatus_ = columnOf(in_.details, &LheDetails::status);
  Ints mother1_ = columnOf(in_.details, &LheDetails::mother1);
  Ints mother2_ = columnOf(in_.details, &LheDetails::mother2);
  Doubles lifetime_ = columnOf(in_.details, &LheDetails::lifetime);

  std::int64_t bosonsLeftOut_ = 0;

  // Of the current event.
  int first_ = 0, rows_ = 0;
  std::span<const float> spins_;
  std::vector<Mothers> mothers_;
  Event event_;
};

Run runOfFirstEvent(const ProductView& products) {
  Run run;
  Process& process = run.processes.emplace_back();
  if (products.numbers.empty()) {
    return run;
  }
  Converter converter{products};
  converter.convert(0);
  const int pdfSet = products.hard != nullptr ? products.hard->pdfId.host()[0] : 0;
  for (const int side : {0, 1}) {
    const Particle beam = converter.particleAt(side);
    run.beams[side] = {beam.pdgId, beam.energy, 0, pdfSet};
  }
  process.maxWeight = converter.unitOf(0);
  if (products.info != nullptr) {
    process.crossSection = products.info->crossSection.host()[0];
    process.error = products.info->crossSectionError.host()[0];
    // Bare weights of 1 and -1 do not average to the cross section, so readers must take the stated one.
    if (products.hard == nullptr && std::abs(products.info->weight.host()[0]) == 1) {
      run.strategy = -3;
    }
  }
  return run;
}

}  // namespace

Run runOf(const ProductView& products) {
  Run run;
  if (products.details != nullptr && !products.details->header.empty()) {
    std::string text;
    for (const std::string& line : products.details->header) {
      text += line + '\n';
    }
    run = parseRun(text, "LheDetails");
  } else {
    run = runOfFirstEvent(products);
  }
  run.selectWeights(products.info != nullptr ? products.info->variationNames : std::vector<std::string>{});
  return run;
}

std::int64_t forEachEvent(const ProductView& products, const std::function<void(const Event&)>& use) {
  Converter converter{products};
  for (int index = 0; index < products.particles.events(); ++index) {
    try {
      use(converter.convert(index));
    } catch (const InputError& error) {
      throw InputError(concat("event ", products.numbers[index], ": ", error.what()));
    }
  }
  return converter.bosonsLeftOut();
}

}  // namespace bt::lhe
