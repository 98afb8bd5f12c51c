#include "Core/Simulation/PileUp.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "Core/Base/Error.h"
#include "Core/Simulation/detail/Counts.h"
#include "Core/Simulation/detail/MinimumBiasKernel.h"
#include "Core/Simulation/detail/OverlayKernel.h"
#include "Core/Simulation/detail/Streams.h"

namespace bt {
namespace {

using detail::StreamKind;

BeamSpot beamSpotOf(const LuminousRegion& region, std::int64_t events) {
  BeamSpot spot;
  const std::pair<Column<float>*, double> columns[] = {{&spot.x, region.x},
                                                       {&spot.y, region.y},
                                                       {&spot.z, region.z},
                                                       {&spot.sigmaX, region.sigmaX},
                                                       {&spot.sigmaY, region.sigmaY},
                                                       {&spot.sigmaZ, region.sigmaZ},
                                                       {&spot.dxdz, 0},
                                                       {&spot.dydz, 0}};
  for (const auto& [column, value] : columns) {
    std::ranges::fill(column->reset(events), static_cast<float>(value));
  }
  int event = 0;
  for (int& offset : spot.offsets.reset(events + 1)) {
    offset = event++;
  }
  return spot;
}

/// Two bunches at the speed of light give the same spread in c t as in z.
detail::Collision drawVertex(const LuminousRegion& region, RandomStream<double>& random) {
  const auto across = random.gaussians();
  const auto along = random.gaussians();
  return {.turn = sinCos(2 * pi<double> * random.uniform()),
          .x = region.x + region.sigmaX * across.first,
          .y = region.y + region.sigmaY * across.second,
          .z = region.z + region.sigmaZ * along.first,
          .time = region.sigmaZ / constants::lightSpeed * along.second};
}

/// The collisions of a batch, in the order of their rows.
class Plan {
public:
  void startEvent() { eventOffsets_.push_back(offsets_.back()); }

  void add(detail::Collision collision, const Particles& source, int sourceEvent) {
    const std::span<const int> rows = source.offsets.host();
    const int size = rows[sourceEvent + 1] - rows[sourceEvent];
    if (size > std::numeric_limits<int>::max() - offsets_.back()) {
      throw InputError("the batch has over 2^31 particles; lower batch_size");
    }
    collision.firstSourceRow = rows[sourceEvent];
    collision.firstRowInEvent = offsets_.back() - eventOffsets_.back();
    collisions_.push_back(collision);
    offsets_.push_back(offsets_.back() + size);
  }

  Particles overlay(Queue& queue, const Particles& signal, const Particles& pileUp) && {
    eventOffsets_.push_back(offsets_.back());
    const auto collisions = queue.upload(collisions_);
    const auto offsets = queue.upload(offsets_);
    Particles mixed;
    mixed.offsets = eventOffsets_;
    queue.launch(offsets_.back(),
                 detail::OverlayCollisions{collisions, offsets, detail::readParticles(queue, signal),
                                           detail::readParticles(queue, pileUp),
                                           detail::resetParticles(queue, mixed, offsets_.back())});
    return mixed;
  }

private:
  std::vector<detail::Collision> collisions_;
  std::vector<int> offsets_{0}, eventOffsets_;
};

}  // namespace

void check(const PileUpConfig& config) {
  const bool inRange = config.collisions >= 0 && config.collisions <= 1e4;
  if (!inRange) {
    throw InputError(concat("the pile-up must be from 0 to 10000 collisions, not ", config.collisions));
  }
  if (!config.poisson && config.collisions != std::floor(config.collisions)) {
    throw InputError(concat("a fixed number of collisions must be whole, not ", config.collisions));
  }
  const LuminousRegion& region = config.region;
  if (!isFinite(region.x + region.y + region.z + region.sigmaX + region.sigmaY + region.sigmaZ) ||
      std::min({region.sigmaX, region.sigmaY, region.sigmaZ}) < 0) {
    throw InputError("the luminous region needs a finite centre, and finite widths that are not negative");
  }
  check(config.minimumBias);
}

Particles withoutBeamsAndPartons(const Particles& particles) {
  const std::span<const int> offsets = particles.offsets.host();
  const std::span<const int> status = particles.status.host();
  std::vector<int> kept;
  std::vector<int> newOffsets{0};
  std::vector<int> newRow(status.size(), -1);  // within its event
  for (int event = 0; event < particles.events(); ++event) {
    for (int row = offsets[event]; row < offsets[event + 1]; ++row) {
      if (status[row] == ParticleStatus::final || status[row] == ParticleStatus::decayed) {
        newRow[row] = static_cast<int>(kept.size()) - newOffsets.back();
        kept.push_back(row);
      }
    }
    newOffsets.push_back(static_cast<int>(kept.size()));
  }

  Particles result;
  result.offsets = newOffsets;
  const auto copy = [&](auto column, auto change) {
    std::ranges::transform(
        kept, (result.*column).reset(std::ssize(kept)).begin(),
        [&, from = (particles.*column).host()](int row) { return change(from[row], row); });
  };
  const auto same = [](auto value, int) { return value; };
  const auto renamed = [&](int vertex, int row) {
    const auto next = std::ranges::upper_bound(offsets, row);
    return vertex >= 0 && vertex < *next - *(next - 1) ? newRow[*(next - 1) + vertex] : -1;
  };
  const auto none = [](int, int) { return 0; };
  for (const auto column : {&Particles::px, &Particles::py, &Particles::pz, &Particles::mass, &Particles::x,
                            &Particles::y, &Particles::z, &Particles::time}) {
    copy(column, same);
  }
  copy(&Particles::pdgId, same);
  copy(&Particles::status, same);
  copy(&Particles::charge, same);
  copy(&Particles::parent, renamed);
  copy(&Particles::endVertex, renamed);
  copy(&Particles::colour, none);
  copy(&Particles::anticolour, none);
  return result;
}

PileUpMixer::PileUpMixer(const PileUpConfig& config) : config_{config} {
  check(config);
}

PileUpMixer::PileUpMixer(const PileUpConfig& config, Particles pool)
    : config_{config}, pool_{std::make_shared<Particles>(std::move(pool))} {
  check(config);
  if (pool_->events() == 0) {
    throw InputError("there are no events to draw the pile-up from");
  }
}

MixedEvents PileUpMixer::mix(Queue& queue, const Particles& signal, const RandomKey<>& key,
                             std::span<const std::uint64_t> events) const {
  if (std::ssize(events) != signal.events()) {
    throw Error(concat(events.size(), " event numbers were given for ", signal.events(), " events"));
  }
  // An event's stream 0 is for its signal and the count, and the others for one added collision each.
  std::vector<int> counts;
  std::vector<detail::Collision> signalVertices;
  std::vector<RandomKey<>> keys;
  for (const std::uint64_t event : events) {
    auto random = detail::streamFor(key, event, StreamKind::collision, 0);
    signalVertices.push_back(drawVertex(config_.region, random));
    signalVertices.back().isSignal = true;
    counts.push_back(config_.poisson ? detail::drawPoisson(config_.collisions, random)
                                     : static_cast<int>(config_.collisions));
    for (int index = 1; index <= counts.back(); ++index) {
      keys.push_back(detail::keyFor(key, event, StreamKind::minimumBias, index));
    }
  }
  const Particles made = pool_ ? Particles{} : makeMinimumBias(queue, config_.minimumBias, keys);
  const Particles& source = pool_ ? *pool_ : made;

  Plan plan;
  int added = 0;
  for (int event = 0; event < signal.events(); ++event) {
    plan.startEvent();
    plan.add(signalVertices[event], signal, event);
    for (int index = 1; index <= counts[event]; ++index, ++added) {
      auto random = detail::streamFor(key, events[event], StreamKind::collision, index);
      const detail::Collision collision = drawVertex(config_.region, random);
      plan.add(collision, source, pool_ ? static_cast<int>(random.uniform() * source.events()) : added);
    }
  }
  return {std::move(plan).overlay(queue, signal, source), beamSpotOf(config_.region, std::ssize(events)),
          added};
}

}  // namespace bt
