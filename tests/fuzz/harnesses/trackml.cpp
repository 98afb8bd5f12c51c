// The four tables of a TrackML event.

#include "Bridge/TrackML/EventReader.h"
#include "Bridge/TrackML/SensorFile.h"
#include "tests/fuzz/Products.h"

namespace bt::fuzz::trackml_input {

BT_HARNESS(trackml) {
  const InputFolder folder{input, "detectors"};
  const Detector detector{.layers = trackml::readLayers(folder / "detectors")};
  check(detector);
  const auto ifThere = [&](const char* name) { return folder.has(name) ? folder / name : ""; };
  const trackml::Event event =
      trackml::EventReader{detector}.read({folder / "hits", ifThere("particles"), ifThere("truth")});
  requireSound(event.hits);
  requireShape(event.ids);
  if (folder.has("particles") && folder.has("truth")) {
    requireSound(event.particles);
    requireSound(event.weights);
    requireSound(event.hitTruth);
    requireRowsOf(event.particles, event.hitTruth, event.hitTruth.particle);
  }
}

}  // namespace bt::fuzz::trackml_input
