#include "Core/Simulation/ParticleGun.h"

#include <algorithm>

#include "Core/Base/Error.h"
#include "Core/Simulation/detail/GunKernel.h"

namespace bt {
namespace {

void checkRange(const char* name, double low, double high) {
  if (!(low <= high) || !isFinite(high - low)) {
    throw InputError(
        concat("the gun's ", name, " range, ", low, " to ", high, ", needs finite ends, the lower first"));
  }
}

detail::EtaParts etaParts(const GunConfig& config) {
  if (config.etaMin == config.etaMax || config.etaGapMin == config.etaGapMax) {
    return {{config.etaMin, 0, 0}, {config.etaMax - config.etaMin, 0, 0}};
  }
  const std::pair<double, double> allowed[] = {{config.etaMin, -config.etaGapMax},
                                               {-config.etaGapMin, config.etaGapMin},
                                               {config.etaGapMax, config.etaMax}};
  detail::EtaParts parts{};
  for (int i = 0; i < 3; ++i) {
    parts.start[i] = std::max(allowed[i].first, config.etaMin);
    parts.width[i] = std::max(std::min(allowed[i].second, config.etaMax) - parts.start[i], 0.0);
  }
  return parts;
}

}  // namespace

void check(const GunConfig& config) {
  checkRange("pT", config.ptMin, config.ptMax);
  checkRange("eta", config.etaMin, config.etaMax);
  checkRange("eta gap", config.etaGapMin, config.etaGapMax);
  checkRange("phi", config.phiMin, config.phiMax);
  if (config.multiplicity < 0 || config.etaGapMin < 0 || config.ptMin <= 0) {
    throw InputError("the gun needs a positive pT, and no negative multiplicity or eta gap");
  }
  if (config.charge < -1 || config.charge > 1) {
    throw InputError(concat("the gun's charge must be 1, -1, or 0 for either, not ", config.charge));
  }
  const bool inGap = config.etaMin == config.etaMax
                         ? abs(config.etaMin) > config.etaGapMin && abs(config.etaMin) < config.etaGapMax
                         : etaParts(config).total() == 0;
  if (inGap) {
    throw InputError("the gun's eta gap covers its whole eta range");
  }
}

Particles shootParticles(Queue& queue, const GunConfig& config, const RandomKey<>& key,
                         std::span<const std::uint64_t> events) {
  check(config);
  const std::int64_t rows = std::ssize(events) * config.multiplicity;
  const auto numbers = queue.upload(events);
  Particles particles;
  const detail::ShootParticles kernel{.key = key,
                                      .events = numbers,
                                      .multiplicity = config.multiplicity,
                                      .ptMin = config.ptMin,
                                      .ptMax = config.ptMax,
                                      .logPt = config.logPt,
                                      .eta = etaParts(config),
                                      .phiMin = config.phiMin,
                                      .phiMax = config.phiMax,
                                      .fixedCharge = config.charge,
                                      .positiveId = config.pdgId,
                                      .restMass = config.mass,
                                      .sigmaXY = config.vertexSigmaXY,
                                      .sigmaZ = config.vertexSigmaZ,
                                      .pdgId = particles.pdgId.reset(queue, rows),
                                      .status = particles.status.reset(queue, rows),
                                      .charge = particles.charge.reset(queue, rows),
                                      .px = particles.px.reset(queue, rows),
                                      .py = particles.py.reset(queue, rows),
                                      .pz = particles.pz.reset(queue, rows),
                                      .mass = particles.mass.reset(queue, rows),
                                      .x = particles.x.reset(queue, rows),
                                      .y = particles.y.reset(queue, rows),
                                      .z = particles.z.reset(queue, rows),
                                      .time = particles.time.reset(queue, rows)};
  queue.launch(static_cast<int>(rows), kernel);
  particles.setUnrelated(queue);

  int event = 0;
  for (int& offset : particles.offsets.reset(std::ssize(events) + 1)) {
    offset = event++ * config.multiplicity;
  }
  return particles;
}

}  // namespace bt
