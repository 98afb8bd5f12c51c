#include "Bridge/Framework/Plugin.h"

#include "Bridge/TrackML/SensorFile.h"
#include "Experiment/TrackML/TrackML.h"
#include "Modules/TrackML/Scorer.h"
#include "Modules/TrackML/Source.h"
#include "Modules/TrackML/SubmissionWriter.h"

namespace bt::trackml {
namespace {

Detector readDetector(const std::string& path) {
  std::vector<Layer> layers = readLayers(path);
  try {
    return detectorFrom(std::move(layers));
  } catch (const InputError& error) {
    throw InputError(concat(path, ": ", error.what()));
  }
}

}  // namespace
}  // namespace bt::trackml

BUNCHTRAIN_PLUGIN(registry) {
  using namespace bt::trackml;
  registry.addSetup<bt::DetectorSetup>();
  registry.addProduct<HitIds>();
  registry.addProduct<HitWeights>();
  registry.catalogs().add(
      "trackml", bt::NamedDetector{.detector = {}, .defaultIteration = {}, .fromSensorFile = readDetector});
  registry.addModule<EventSource>("TrackMlSource", "Reads events in the CSV files of the TrackML challenge");
  registry.addModule<Scorer>("TrackMlScore", "Reports the TrackML challenge's score");
  registry.addModule<SubmissionWriter>("TrackMlWriter", "Writes tracks as event_id,hit_id,track_id");
}
