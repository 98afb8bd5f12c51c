#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "Bridge/Framework/Batch.h"
#include "Bridge/Framework/Ports.h"
#include "Bridge/Framework/Schema.h"
#include "Bridge/Framework/Setup.h"

namespace bt {

/// What all kinds of module share. Derive from Module, Source, Filter, Analyser or Writer.
///
/// A module type has a `Config` with `void describe(Schema&)`, and a constructor from
/// `(const Config&, Ports&)` or `(const Config&, Ports&, Setup&)`. The keys `type` and `input` are the
/// framework's. A module is const while it runs, and is called for several batches at once.
class ModuleBase {
public:
  virtual ~ModuleBase() = default;

  /// Events per batch that suit this module, or 0 for any. The job takes the smallest that is named.
  virtual int batchSize(Backend /*backend*/) const { return 0; }

  /// May add figures to `results`, an object that holds the totals of the module's counters.
  virtual void summarise(Json& /*results*/) const {}
};

/// A producer: makes products from others.
class Module : public ModuleBase {
public:
  virtual void process(Batch& batch) const = 0;
};

/// Makes products from event numbers alone, for any range of them and in any order.
class Source : public Module {
public:
  /// How many events there are, or nothing if there is no end to them.
  virtual std::optional<std::uint64_t> events() const { return std::nullopt; }
};

/// Modules that name a filter as their `input`, and all downstream of them, see only the events it keeps.
class Filter : public ModuleBase {
public:
  /// One flag for each event of the batch.
  virtual std::vector<bool> select(Batch& batch) const = 0;
};

}  // namespace bt
