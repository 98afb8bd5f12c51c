#include "Core/Remnant/RemnantMaker.h"

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/Hadronisation/ClusterConfig.h"
#include "Core/Pdf/Pdf.h"
#include "Core/Remnant/detail/RemnantKernels.h"

namespace bt {
namespace {

using detail::RemnantFault;
using detail::RemnantRules;

RemnantRules rulesOf(const RemnantConfig& config, const Pdf& proton) {
  if (!(config.primordialKt >= 0) || !(config.remnantKt >= 0)) {
    throw InputError("the transverse momenta of beam remnants must not be negative");
  }
  const ClusterConfig::Masses masses;
  RemnantRules rules{
      .primordialKt = config.primordialKt,
      .remnantKt = config.remnantKt,
      .quarkMass = {0, masses.light, masses.light, masses.strange, masses.charm, masses.bottom}};
  constexpr double scale2 = 2;  // GeV^2, about where showers end
  for (const int quark : {pdg::down, pdg::up}) {
    for (int knot = 0; knot < RemnantRules::knots; ++knot) {
      const double x = max(square(square(knot / (RemnantRules::knots - 1.0))), 1e-7);
      const double all = proton.density(quark, x, scale2);
      const double sea = proton.density(-quark, x, scale2);
      rules.valenceShare[quark - 1][knot] = static_cast<float>(all > 0 ? clamp(1 - sea / all, 0.0, 1.0) : 1);
    }
  }
  return rules;
}

void report(RemnantFault fault) {
  switch (fault) {
    case RemnantFault::none:
      return;
    case RemnantFault::beams:
      throw InputError(
          "beam remnants need two beams along z, each a proton, a neutron or the antiparticle of one");
    case RemnantFault::noInitiator:
      throw InputError("no parton comes from a beam, so it can have no remnant");
    case RemnantFault::hasRemnant:
      throw InputError("a final particle comes from a beam, so the event has its remnants already");
    case RemnantFault::unknownInitiator:
      throw InputError("the particle that comes from a beam is no gluon, photon or quark up to b");
    case RemnantFault::brokenColourFlow:
      throw InputError("the colour flow is broken: the tags of an incoming parton do not fit its flavour");
    case RemnantFault::noRoom:
      throw InputError(
          "the final particles leave no energy for beam remnants, or have no finite mass together");
  }
}

}  // namespace

RemnantMaker::RemnantMaker(const RemnantConfig& config, const Pdf& proton)
    : rules_{std::make_unique<const RemnantRules>(rulesOf(config, proton))} {}

RemnantMaker::~RemnantMaker() = default;

EventsWithRemnants RemnantMaker::add(Queue& queue, const Particles& events, const RandomKey<>& key,
                                     std::span<const std::uint64_t> numbers) const {
  const int count = events.events();
  if (std::ssize(numbers) != count) {
    throw InputError("beam remnants need one number for each event");
  }
  const Span<const int> offsets = events.offsets.on(queue);
  const detail::ParticlesIn from = detail::readParticles(queue, events);
  const auto eventNumbers = queue.upload(numbers);
  auto plans = queue.allocate<detail::RemnantPlan>(count);
  auto rows = queue.allocate<int>(count);
  auto tally = queue.zeros<detail::RemnantTally>(1);
  queue.launch(count, detail::PlanRemnants{*rules_, key, offsets, from, eventNumbers, plans, rows, tally});
  const detail::RemnantTally totals = queue.read(tally.span(), 0);
  report(static_cast<RemnantFault>(totals.fault));

  EventsWithRemnants made{.retries = totals.retries, .shifted = totals.shifted};
  const Span<int> newOffsets = made.particles.offsets.reset(queue, count + 1);
  prefixSum(queue, rows, newOffsets);
  const detail::ParticlesOut to =
      detail::resetParticles(queue, made.particles, queue.read(newOffsets, count));
  queue.launch(count, detail::WriteRemnants{offsets, newOffsets, from, plans, to});
  return made;
}

}  // namespace bt
