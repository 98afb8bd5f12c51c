#include "Core/Simulation/TruthGroups.h"

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/Simulation/detail/GroupKernels.h"

namespace bt {

HitGroups groupHitsByParticle(Queue& queue, const Particles& particles, const HitTruth& truth, int minHits,
                              int maxHits) {
  if (minHits < 1 || maxHits < minHits) {
    throw InputError(concat("a group cannot have from ", minHits, " to ", maxHits, " hits"));
  }
  if (particles.events() != truth.events()) {
    throw Error("the particles and the hits' truth are of different events");
  }
  const int count = particles.status.size();
  const int hits = truth.particle.size();
  const Span<const int> hitOffsets = truth.offsets.on(queue);
  const Span<const int> particleOffsets = particles.offsets.on(queue);

  auto owners = queue.allocate<int>(hits);
  auto outOfRange = queue.zeros<int>(1);
  queue.launch(hits, detail::FindOwners{hitOffsets, truth.particle.on(queue), particleOffsets, count, owners,
                                        outOfRange});
  if (const int strays = queue.read(outOfRange.span(), 0); strays > 0) {
    throw InputError(concat("the truth of ", strays, " hits names a particle that is not in their event"));
  }
  auto ownerOffsets = queue.allocate<int>(count + std::int64_t{2});
  auto places = queue.allocate<int>(hits);
  auto byOwner = queue.allocate<int>(hits);
  groupByKey(queue, owners, ownerOffsets, places);
  invertPermutation(queue, places, byOwner);

  auto kept = queue.allocate<int>(count);
  auto sizes = queue.allocate<int>(count);
  auto groupsBefore = queue.allocate<int>(count + 1);
  auto listOffsets = queue.allocate<int>(count + 1);
  queue.launch(count, detail::SizeGroups{ownerOffsets, minHits, maxHits, kept, sizes});
  prefixSum(queue, kept, groupsBefore);
  prefixSum(queue, sizes, listOffsets);

  HitGroups groups;
  const Span<int> offsets = groups.offsets.reset(queue, particleOffsets.size());
  const Span<int> packed = groups.hitOffsets.reset(queue, queue.read(groupsBefore.span(), count) + 1);
  const Span<int> lists = groups.hit.reset(queue, queue.read(listOffsets.span(), count));
  queue.launch(offsets.size(), detail::LookUp{groupsBefore, particleOffsets, offsets});
  queue.launch(count + 1, detail::PackGroups{groupsBefore, listOffsets, packed});
  queue.launch(hits, detail::FillGroups{hitOffsets, truth.order.on(queue), owners, ownerOffsets, byOwner,
                                        listOffsets, lists});
  return groups;
}

}  // namespace bt
