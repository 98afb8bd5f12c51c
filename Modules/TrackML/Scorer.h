#pragma once

#include "Bridge/Framework/Analyser.h"
#include "Bridge/TrackML/Products.h"
#include "Core/Analysis/ExactSum.h"
#include "Experiment/TrackML/Score.h"

namespace bt::trackml {

struct ScoreSum {
  static constexpr std::int64_t savedVersion = 1;

  ExactSum scores;

  void merge(const ScoreSum& other) { scores.merge(other.scores); }

  std::string save() const {
    SumsWriter words;
    words.put(savedVersion);
    scores.save(words);
    return words.bytes();
  }

  void load(std::string_view bytes) {
    SumsReader words{bytes};
    words.expect(savedVersion);
    scores = ExactSum::load(words);
    words.expectEnd();
  }
};

class Scorer final : public Analyser<ScoreSum> {
public:
  struct Config {
    void describe(Schema& /*schema*/) {}
  };

  Scorer(const Config& /*config*/, Ports& ports)
      : tracks_{ports.reads<Tracks>("tracks")}, truth_{ports.reads<HitWeights>("hit_weights")} {}

  ScoreSum emptyState() const override { return {}; }

  void analyse(Batch& batch, ScoreSum& sum) const override {
    const HitWeights& truth = batch.get(truth_);
    const auto offsets = truth.offsets.host();
    for (int event = 0; event < batch.size(); ++event) {
      const int hits = offsets[event + 1] - offsets[event];
      sum.scores.add(scoreOf(trackOfEachHit(batch.get(tracks_), event, hits),
                             truth.particleId.host().subspan(offsets[event], hits),
                             truth.weight.host().subspan(offsets[event], hits)));
    }
    batch.count("events", batch.size());
  }

  void report(const ScoreSum& total, Report& report) const override {
    if (const Json* events = report.results.find("events"); events != nullptr && events->asDouble() > 0) {
      const double mean = total.scores.value() / events->asDouble();
      report.results["score"] = mean;
    }
  }

private:
  Input<Tracks> tracks_;
  Input<HitWeights> truth_;
};

}  // namespace bt::trackml
