#pragma once

#include "Core/Compute/Queue.h"
#include "Core/Data/CaloClusters.h"
#include "Core/Data/CaloHits.h"
#include "Core/Reconstruction/Settings.h"

namespace bt {

/// Sums the hits in towers of eta and phi, and makes a cluster around each local maximum.
/// Throws InputError for towers finer than 0.001 in eta or 10,000 in phi, or a window wider than a turn.
CaloClusters findClusters(Queue& queue, const CaloHits& hits, const ClusteringConfig& config);

/// Throws what findClusters would.
void checkTowers(const ClusteringConfig& config);

}  // namespace bt
