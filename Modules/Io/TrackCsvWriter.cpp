#include "Bridge/Csv/TrackCsv.h"
#include "Bridge/Framework/TableWriter.h"
#include "Modules/Io/EventOrigin.h"
#include "Modules/Io/IoModules.h"

namespace bt {
namespace {

class TrackCsvWriter final : public TableWriter<TrackCsvFile> {
public:
  TrackCsvWriter(const Config& config, Ports& ports)
      : TableWriter{config},
        tracks_{ports.reads<Tracks>("tracks")},
        hits_{ports.reads<Hits>("hits")},
        origin_{ports.readsIfPresent<EventOrigin>("origin")} {}

  void write(Batch& batch, TrackCsvFile& file) const override {
    file.append(originalNumbers(batch.get(origin_), batch.eventNumbers()), batch.get(tracks_),
                batch.get(hits_));
  }

private:
  Input<Tracks> tracks_;
  Input<Hits> hits_;
  OptionalInput<EventOrigin> origin_;
};

class TrackParameterWriter final : public TableWriter<TrackParameterFile> {
public:
  TrackParameterWriter(const Config& config, Ports& ports)
      : TableWriter{config},
        tracks_{ports.reads<Tracks>("tracks")},
        beamSpot_{ports.readsIfPresent<BeamSpot>("beam_spot")},
        origin_{ports.readsIfPresent<EventOrigin>("origin")} {}

  void write(Batch& batch, TrackParameterFile& file) const override {
    file.append(originalNumbers(batch.get(origin_), batch.eventNumbers()), batch.get(tracks_),
                batch.get(beamSpot_));
  }

private:
  Input<Tracks> tracks_;
  OptionalInput<BeamSpot> beamSpot_;
  OptionalInput<EventOrigin> origin_;
};

}  // namespace

void addTrackCsvWriter(Registry& registry) {
  registry.addModule<TrackCsvWriter>("TrackCsvWriter", "Writes the hits of tracks as event,track,layer,hit");
  registry.addModule<TrackParameterWriter>("TrackParameterWriter",
                                           "Writes the perigee parameters of a final fit's tracks as CSV");
}

}  // namespace bt
