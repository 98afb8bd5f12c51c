#pragma once

#include <optional>

#include "Bridge/Framework/Module.h"

namespace bt {

/// Keeps events by the number of rows that a product of any type has in them.
class CountFilter final : public Filter {
public:
  struct Config {
    int min = 1;
    std::optional<int> max;

    void describe(Schema& schema) {
      schema.field("min", min, "Fewest rows, such as tracks or hits").atLeast(0);
      schema.field("max", max, "Most rows; by default no limit").atLeast(0);
      schema.check([this] {
        if (max && *max < min) {
          throw InputError("max must not be less than min");
        }
      });
    }
  };

  CountFilter(const Config& config, Ports& ports)
      : config_{config}, product_{ports.readsAnyType("product")} {}

  std::vector<bool> select(Batch& batch) const override {
    const auto offsets = batch.get(product_).offsets.host();
    std::vector<bool> keep;
    for (int event = 0; event < batch.size(); ++event) {
      const int rows = offsets[event + 1] - offsets[event];
      keep.push_back(rows >= config_.min && rows <= config_.max.value_or(rows));
    }
    return keep;
  }

private:
  Config config_;
  AnyInput product_;
};

}  // namespace bt
