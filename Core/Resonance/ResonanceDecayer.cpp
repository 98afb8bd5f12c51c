#include "Core/Resonance/ResonanceDecayer.h"

#include "Core/Compute/Primitives.h"
#include "Core/Resonance/detail/ResonanceKernels.h"

namespace bt {

struct ResonanceDecayer::Model : detail::ResonanceRules {};

ResonanceDecayer::ResonanceDecayer(const ResonanceConfig& config, const StandardModel& model,
                                   const ParticleTable& table) {
  check(model);
  if (!(config.charmMass >= 0) || !(config.bottomMass >= 0)) {
    throw InputError("the masses of quarks from top, W and Z decays must not be negative");
  }
  constexpr double narrowest = 1e-6;  // GeV; the line's mapping needs some width
  model_ =
      std::make_unique<const Model>(Model{{detail::resonanceModes(config, table),
                                           {model.wMass(), max(model.wWidth, narrowest), config.bottomMass},
                                           {table.at(11).mass, table.at(13).mass, table.at(15).mass}}});
}

ResonanceDecayer::~ResonanceDecayer() = default;

ResonanceEvents ResonanceDecayer::decay(Queue& queue, const Particles& events, const RandomKey<>& key,
                                        std::span<const std::uint64_t> numbers) const {
  const int count = events.events();
  if (std::ssize(numbers) != count) {
    throw InputError("top, W and Z decays need one number for each event");
  }
  const Span<const int> offsets = events.offsets.on(queue);
  const detail::ParticlesIn from = detail::readParticles(queue, events);
  auto rows = queue.allocate<int>(count);
  queue.launch(count, detail::CountResonanceRows{offsets, from, rows});

  ResonanceEvents made;
  const Span<int> newOffsets = made.particles.offsets.reset(queue, count + 1);
  prefixSum(queue, rows, newOffsets);
  const detail::ParticlesOut to =
      detail::resetParticles(queue, made.particles, queue.read(newOffsets, count));
  const auto eventNumbers = queue.upload(numbers);
  auto tally = queue.zeros<detail::ResonanceTally>(1);
  queue.launch(count,
               detail::DecayResonances{*model_, key, offsets, newOffsets, from, eventNumbers, to, tally});
  const detail::ResonanceTally totals = queue.read(tally.span(), 0);
  if (totals.tooLight != 0) {
    const char* name = totals.tooLight == pdg::top ? "top" : totals.tooLight == pdg::zBoson ? "Z" : "W";
    throw InputError(concat("a final ", name, " is too light for all the decay modes that are on"));
  }
  made.tops = totals.tops;
  made.bosons = totals.bosons;
  made.higgsBosons = totals.higgsBosons;
  made.masslessLeptons = totals.masslessLeptons;
  return made;
}

bool ResonanceDecayer::forcesModes() const {
  const detail::ResonanceModes& modes = model_->modes;
  return modes.wPlus.fractionOn * modes.wMinus.fractionOn * modes.z.fractionOn < 1;
}

EventInfo ResonanceDecayer::weigh(Queue& queue, const Particles& events, const EventInfo& info) const {
  const int count = events.events();
  if (info.weight.size() != count || info.variationOffsets.size() != count + 1) {
    throw InputError("forced decays need one row of EventInfo for each event");
  }
  EventInfo made;
  made.variationNames = info.variationNames;
  queue.launch(count + 1,
               detail::WeighForcedDecays{
                   model_->modes,
                   events.offsets.on(queue),
                   detail::readParticles(queue, events),
                   {info.offsets.on(queue), info.variationOffsets.on(queue), info.weight.on(queue),
                    info.crossSection.on(queue), info.crossSectionError.on(queue), info.scale.on(queue),
                    info.variation.on(queue)},
                   {made.offsets.reset(queue, count + 1), made.variationOffsets.reset(queue, count + 1),
                    made.weight.reset(queue, count), made.crossSection.reset(queue, count),
                    made.crossSectionError.reset(queue, count), made.scale.reset(queue, count),
                    made.variation.reset(queue, info.variation.size())}});
  return made;
}

}  // namespace bt
