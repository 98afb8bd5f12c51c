#pragma once

#include "Core/EmPhysics/EmTables.h"
#include "Core/Field/FieldTable.h"
#include "Core/Geometry/Geometry.h"
#include "Core/Transport/HandoverTransport.h"
#include "Core/Transport/detail/CellTable.h"
#include "Core/Transport/detail/TallyPlan.h"

namespace bt::transport {

/// Everything that is built once for a transport.
class Tables {
public:
  Tables(const geo::Geometry& geometry, const MagneticField& field, const TransportConfig& config,
         const Executor& executor, const NuclearRate& nuclear = {});

  World world(Queue& queue) const;
  /// Without the arrays that belong to a batch.
  Tallies tallies(Queue& queue) const;

  const geo::Geometry& geometry() const { return geometry_; }
  const TransportConfig& config() const { return config_; }
  const TallyPlan& plan() const { return plan_; }
  /// If not, World::cells and World::locations are left to the batch.
  bool sharesCells() const { return !cells_.empty(); }

private:
  const geo::Geometry& geometry_;
  TransportConfig config_;
  TallyPlan plan_;
  int couples_ = 0;
  std::optional<em::EmTables> physics_;
  Column<VolumeFacts> volumes_;
  Column<Cell> cells_;
  Column<Location> locations_;
  Column<int> guideBins_;
  Column<GridRecord> grids_;
  Column<float> nuclearRates_;
  detail::FieldTable varyingField_;
  FieldRecord field_;
};

}  // namespace bt::transport
