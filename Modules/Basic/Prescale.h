#pragma once

#include "Bridge/Framework/Module.h"

namespace bt {

/// Keeps the events whose number leaves a given remainder.
class Prescale final : public Filter {
public:
  struct Config {
    std::uint64_t every = 1;
    std::uint64_t offset = 0;

    void describe(Schema& schema) {
      schema.field("every", every, "One event in so many is kept").atLeast(1).required();
      schema.field("offset", offset, "Number of the first event that is kept");
      schema.check([this] {
        if (offset >= every) {
          throw InputError("offset must be less than every");
        }
      });
    }
  };

  Prescale(const Config& config, Ports& /*ports*/) : config_{config} {}

  std::vector<bool> select(Batch& batch) const override {
    std::vector<bool> keep;
    for (const std::uint64_t event : batch.eventNumbers()) {
      keep.push_back(event % config_.every == config_.offset);
    }
    return keep;
  }

private:
  Config config_;
};

}  // namespace bt
