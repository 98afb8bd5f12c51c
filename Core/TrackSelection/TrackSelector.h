#pragma once

#include <memory>
#include <optional>

#include "Core/Compute/Queue.h"
#include "Core/Data/BeamSpot.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Tracks.h"
#include "Core/TrackSelection/BoostedTrees.h"
#include "Core/TrackSelection/TrackFeatures.h"
#include "Core/Tracking/Detector.h"

namespace bt {

/// The cuts hold with or without a model.
struct TrackCuts {
  int minHits = 4;
  float minPt = 0;
  float maxChi2PerDof = 5;
  float maxD0 = 1000;
  float maxZ0 = 1000;
  float threshold = 0;  ///< the least score of a model
};

struct SelectedTracks {
  Tracks tracks;           ///< with the model's score, if there is a model
  TrackFeatures features;  ///< of all tracks that came in
};

/// Keeps the tracks that pass cuts and a model. They should come from FinalFitter. Thread-safe.
class TrackSelector {
public:
  /// The model's features count as in TrackFeature. Throws InputError if it cannot be used.
  TrackSelector(const Detector& detector, const TrackCuts& cuts,
                const std::optional<BoostedTrees>& model = std::nullopt);

  /// Throws InputError if a track names a hit that its event lacks.
  SelectedTracks select(Queue& queue, const Hits& hits, const Tracks& tracks,
                        const BeamSpot* beamSpot = nullptr) const;

private:
  struct Tables;

  TrackCuts cuts_;
  std::shared_ptr<const Tables> tables_;
};

}  // namespace bt
