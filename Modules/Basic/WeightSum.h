#pragma once

#include "Bridge/Framework/Analyser.h"
#include "Core/Analysis/ExactSum.h"
#include "Core/Data/EventInfo.h"

namespace bt {

struct WeightSums {
  static constexpr std::int64_t savedVersion = 1;

  ExactSum weights, squares;

  void merge(const WeightSums& other) {
    weights.merge(other.weights);
    squares.merge(other.squares);
  }

  std::string save() const {
    SumsWriter words;
    words.put(savedVersion);
    weights.save(words);
    squares.save(words);
    return words.bytes();
  }

  void load(std::string_view bytes) {
    SumsReader words{bytes};
    words.expect(savedVersion);
    weights = ExactSum::load(words);
    squares = ExactSum::load(words);
    words.expectEnd();
  }
};

/// One before a filter and one behind it give the share of the cross section that passes.
class WeightSum final : public Analyser<WeightSums> {
public:
  struct Config {
    void describe(Schema& /*schema*/) {}
  };

  WeightSum(const Config& /*config*/, Ports& ports) : info_{ports.reads<EventInfo>("info")} {}

  WeightSums emptyState() const override { return {}; }

  void analyse(Batch& batch, WeightSums& sums) const override {
    for (const double weight : batch.get(info_).weight.host()) {
      sums.weights.add(weight);
      sums.squares.add(weight * weight);
    }
  }

  void report(const WeightSums& total, Report& report) const override {
    report.results["sum_of_weights"] = total.weights.value();
    report.results["sum_of_squared_weights"] = total.squares.value();
  }

private:
  Input<EventInfo> info_;
};

}  // namespace bt
