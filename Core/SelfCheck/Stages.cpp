#include "Core/SelfCheck/Stages.h"

#include "Core/SelfCheck/detail/GeneratorStages.h"
#include "Core/SelfCheck/detail/HardProcessStages.h"
#include "Core/SelfCheck/detail/PrimitivesStage.h"
#include "Core/SelfCheck/detail/SeedingStage.h"
#include "Core/SelfCheck/detail/SelectionStages.h"
#include "Core/SelfCheck/detail/SimulationStages.h"
#include "Core/SelfCheck/detail/TrackingStages.h"
#include "Core/SelfCheck/detail/TransportStage.h"

namespace bt {

std::vector<Stage> selfCheckStages(int events, int particlesPerEvent) {
  std::vector<Stage> stages{detail::primitivesStage(events * particlesPerEvent)};
  for (Stage& stage : detail::trackingStages(events, particlesPerEvent)) {
    stages.push_back(std::move(stage));
  }
  for (Stage& stage : detail::simulationStages(events, particlesPerEvent)) {
    stages.push_back(std::move(stage));
  }
  for (Stage& stage : detail::selectionStages(events, particlesPerEvent)) {
    stages.push_back(std::move(stage));
  }
  stages.push_back(detail::seedingStage(events, particlesPerEvent));
  constexpr int particlesPerCollision = 4;  // those of the hard process
  for (Stage& stage : detail::generatorStages(events * particlesPerEvent / particlesPerCollision + 1)) {
    stages.push_back(std::move(stage));
  }
  for (Stage& stage : detail::hardProcessStages(events * particlesPerEvent / particlesPerCollision + 1)) {
    stages.push_back(std::move(stage));
  }
  stages.push_back(detail::transportStage(events, particlesPerEvent));
  return stages;
}

}  // namespace bt
