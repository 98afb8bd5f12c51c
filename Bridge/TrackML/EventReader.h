#pragma once

#include <array>
#include <string>
#include <unordered_map>

#include "Bridge/TrackML/Products.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Particles.h"
#include "Core/Tracking/Detector.h"

namespace bt::trackml {

/// The tables of one event. A name is empty if there is no such file; `hits` is needed.
struct EventFiles {
  std::string hits{}, particles{}, truth{};
};

/// One event, with its rows in the files' order. A product whose file is missing has no event.
struct Event {
  Hits hits;
  HitIds ids;
  Particles particles;
  HitWeights weights;
  HitTruth hitTruth;  ///< needs the truth and the particles
  /// Hits of particles that the particles file lacks. They are noise in `hitTruth`, but not in `weights`.
  int unlistedParticleHits = 0;
};

/// Reads the events of the TrackML challenge, from any number of threads. Faults throw InputError with their
/// file and line.
class EventReader {
public:
  /// The detector's modules have the ids that readLayers gives.
  explicit EventReader(const Detector& detector);

  Event read(const EventFiles& files) const;

private:
  struct Sensor {
    int layer, place;
    SensorModule module;
    std::array<double, 3> vAxis;
    double sigmaV;
    std::array<float, 6> covariance;

    bool holds(const std::array<float, 3>& point) const;
  };

  void readHits(const std::string& path, Event& event) const;

  std::unordered_map<std::uint32_t, Sensor> sensors_;
};

}  // namespace bt::trackml
