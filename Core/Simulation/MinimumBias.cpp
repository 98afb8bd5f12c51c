#include "Core/Simulation/MinimumBias.h"

#include <limits>

#include "Core/Base/Error.h"
#include "Core/Simulation/detail/Counts.h"
#include "Core/Simulation/detail/MinimumBiasKernel.h"
#include "Core/Simulation/detail/Streams.h"

namespace bt {

void check(const MinimumBiasConfig& config) {
  const bool inRange = config.multiplicity >= 0 && config.multiplicity <= 1e5 && config.shape >= 0.1 &&
                       config.shape <= 50 && config.plateau >= 0 && config.plateau <= 10;
  if (!inRange) {
    throw InputError(
        "minimum bias needs a multiplicity from 0 to 1e5, a shape from 0.1 to 50 and a plateau from 0 to 10");
  }
}

Particles makeMinimumBias(Queue& queue, const MinimumBiasConfig& config, std::span<const RandomKey<>> keys) {
  check(config);
  Particles particles;
  const std::span<int> offsets = particles.offsets.reset(std::ssize(keys) + 1);
  std::vector<int> charged;
  std::int64_t rows = 0;
  offsets[0] = 0;
  for (const RandomKey<>& key : keys) {
    RandomStream<double> random{key};
    const int hadrons = detail::drawNegativeBinomial(config.multiplicity, config.shape, random);
    rows +=
        hadrons + 3 * detail::drawPoisson(hadrons * (detail::neutralKaonYield + detail::lambdaYield), random);
    if (rows > std::numeric_limits<int>::max()) {
      throw InputError("the batch has over 2^31 particles; lower batch_size");
    }
    charged.push_back(hadrons);
    offsets[charged.size()] = static_cast<int>(rows);
  }
  const auto keysThere = queue.upload(keys);
  const auto chargedThere = queue.upload(charged);
  queue.launch(static_cast<int>(rows),
               detail::MakeMinimumBias{keysThere, particles.offsets.on(queue), chargedThere, config.plateau,
                                       detail::resetParticles(queue, particles, rows)});
  return particles;
}

Particles makeMinimumBias(Queue& queue, const MinimumBiasConfig& config, const RandomKey<>& key,
                          std::span<const std::uint64_t> events) {
  std::vector<RandomKey<>> keys;
  for (const std::uint64_t event : events) {
    keys.push_back(detail::keyFor(key, event, detail::StreamKind::minimumBias, 0));
  }
  return makeMinimumBias(queue, config, keys);
}

}  // namespace bt
