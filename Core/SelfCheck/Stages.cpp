#include "Core/SelfCheck/Stages.h"

#include "Core/SelfCheck/detail/PrimitivesStage.h"

namespace bt {

std::vector<Stage> selfCheckStages(int events, int particlesPerEvent) {
  return {detail::primitivesStage(events * particlesPerEvent)};
}

}  // namespace bt
