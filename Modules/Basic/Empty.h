#pragma once

#include <optional>

#include "Bridge/Framework/Module.h"

namespace bt {

/// Does nothing, to measure what the framework costs.
class Empty final : public Module {
public:
  struct Config {
    void describe(Schema& /*schema*/) {}
  };

  Empty(const Config& /*config*/, Ports& /*ports*/) {}

  void process(Batch& /*batch*/) const override {}
};

/// Events with no products.
class EmptySource final : public Source {
public:
  struct Config {
    std::optional<std::uint64_t> events;

    void describe(Schema& schema) { schema.field("events", events, "How many there are; by default no end"); }
  };

  EmptySource(const Config& config, Ports& /*ports*/) : config_{config} {}

  std::optional<std::uint64_t> events() const override { return config_.events; }
  void process(Batch& /*batch*/) const override {}

private:
  Config config_;
};

}  // namespace bt
