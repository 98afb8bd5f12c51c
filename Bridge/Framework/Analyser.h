#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "Bridge/Framework/Module.h"

namespace bt {

/// Where an analyser puts its final results.
struct Report {
  /// The module's `results` in the summary. It already holds the counters.
  Json results = Json::object();
  /// Text by file name in the output folder. What several analysers give for one name is concatenated.
  std::map<std::string, std::string> files;
};

/// Internal: an analyser whose type of state is hidden. Derive from Analyser<State>.
class AnalyserBase : public ModuleBase {
public:
  using AnyState = std::shared_ptr<void>;

  virtual AnyState makeAny() const = 0;
  virtual void analyseAny(Batch& batch, void* state) const = 0;
  virtual void mergeAny(void* total, const void* part) const = 0;
  virtual std::string saveAny(const void* state) const = 0;
  virtual void loadAny(void* state, const std::string& saved) const = 0;
  virtual void reportAny(const void* state, Report& report) const = 0;
};

/// Sums over events. Each batch fills an empty State of its own, and the framework merges those. State has
///   void merge(const State&);     exact, so that grouping and order do not matter
///   std::string save() const;     any bytes
///   void load(std::string_view);  into an empty state; throws InputError if they do not fit
template <class State>
class Analyser : public AnalyserBase {
public:
  virtual State emptyState() const = 0;
  virtual void analyse(Batch& batch, State& state) const = 0;
  /// Called once, with the sum over all events.
  virtual void report(const State& total, Report& report) const = 0;

private:
  static State& of(void* state) { return *static_cast<State*>(state); }
  static const State& of(const void* state) { return *static_cast<const State*>(state); }

  AnyState makeAny() const final { return std::make_shared<State>(emptyState()); }
  void analyseAny(Batch& batch, void* state) const final { analyse(batch, of(state)); }
  void mergeAny(void* total, const void* part) const final { of(total).merge(of(part)); }
  std::string saveAny(const void* state) const final { return of(state).save(); }
  void loadAny(void* state, const std::string& saved) const final { of(state).load(saved); }
  void reportAny(const void* state, Report& to) const final { report(of(state), to); }
};

}  // namespace bt
