#pragma once

#include "Bridge/Csv/CsvWriter.h"
#include "Bridge/Framework/TableWriter.h"
#include "Bridge/TrackML/Products.h"
#include "Experiment/TrackML/Score.h"

namespace bt::trackml {

struct SubmissionFile : CsvWriter {
  static constexpr const char* usualName = "submission.csv";

  explicit SubmissionFile(const std::string& path) : CsvWriter{path, "event_id,hit_id,track_id"} {}
};

/// Tracks count from 1, and the hits that none has make up track 0.
class SubmissionWriter final : public TableWriter<SubmissionFile> {
public:
  SubmissionWriter(const Config& config, Ports& ports)
      : TableWriter{config}, tracks_{ports.reads<Tracks>("tracks")}, ids_{ports.reads<HitIds>("hit_ids")} {}

  void write(Batch& batch, SubmissionFile& file) const override {
    const auto offsets = batch.get(ids_).offsets.host();
    for (int event = 0; event < batch.size(); ++event) {
      const auto ids = batch.get(ids_).id.host().subspan(offsets[event], offsets[event + 1] - offsets[event]);
      const std::uint64_t number = batch.eventNumbers()[event];
      const std::vector<int> owners = trackOfEachHit(batch.get(tracks_), event, static_cast<int>(ids.size()));
      for (std::size_t hit = 0; hit < ids.size(); ++hit) {
        file.row(number, ids[hit], owners[hit] + 1);
      }
    }
  }

private:
  Input<Tracks> tracks_;
  Input<HitIds> ids_;
};

}  // namespace bt::trackml
