#include "Bridge/Framework/Plugin.h"

#include <algorithm>
#include <bit>

#include "Bridge/HardProcessJson/GeneratorSetup.h"

namespace bt {
namespace {

/// Counters that the summary replaces by the shares that follow from them.
constexpr std::pair<const char*, std::int64_t WeightSums::*> hiddenSums[] = {
    {"events", &WeightSums::events},
    {"sum", &WeightSums::sum},
    {"squares", &WeightSums::squares},
    {"overweight_sum", &WeightSums::overweightSum}};

class HardProcessModule final : public Source {
public:
  using Config = HardProcessKeys;

  HardProcessModule(const Config& config, Ports& ports, Setup& setup)
      : generator_{makePartonGenerator(config, setup)},
        particles_{ports.writes<Particles>("particles")},
        info_{ports.writes<EventInfo>("info")},
        hardInfo_{ports.writes<HardInfo>("hard_info")} {}

  /// A batch takes a second or less, unless that leaves too few events to share the lanes.
  int batchSize(Backend backend) const override {
    const bool onGpu = backend == Backend::cuda;
    const double events = (onGpu ? 1e12 : 1e10) * generator_.acceptance() / generator_.integrand().cost();
    return static_cast<int>(
        std::bit_floor(static_cast<unsigned>(std::clamp(events, 16.0, onGpu ? 65536.0 : 2048.0))));
  }

  void process(Batch& batch) const override {
    PartonEvents made =
        generator_.generate(batch.queue(), moduleKey(batch.seed(), batch.label()), batch.eventNumbers());
    batch.count("trials", made.sums.trials);
    batch.count("overweights", made.sums.overweights);
    for (const auto& [name, sum] : hiddenSums) {
      batch.count(name, made.sums.*sum);
    }
    batch.warn("trials without a finite weight were rejected", made.notFinite);
    batch.warn("the integration stopped short of its precision; adaptation.max_trials allows more",
               generator_.state().reachedPrecision ? 0 : batch.size());
    batch.put(particles_, std::move(made.particles));
    batch.put(info_, std::move(made.info));
    batch.put(hardInfo_, std::move(made.hardInfo));
  }

  void summarise(Json& results) const override {
    const AdaptedState& state = generator_.state();
    results["cross_section_pb"] = state.crossSection;
    results["error_pb"] = state.error;
    results["reached_precision"] = state.reachedPrecision;
    results["unweighting_efficiency"] = state.acceptance;
    if (results.find("trials") != nullptr) {
      WeightSums sums;
      for (const auto& [name, sum] : hiddenSums) {
        sums.*sum = results.at(name).asInt();
        results.erase(name);
      }
      results["overweight_share"] = sums.overweightShare();
      results["effective_sample_share"] = sums.effectiveShare();
    }
    results["helicities"] = generator_.integrand().samplesHelicities() ? "sample" : "sum";
    results["setup_trials"] = state.trainingTrials + state.integrationTrials;
    results["setup_not_finite"] = state.notFinite;
    Json groups = Json::object();
    auto crossSection = state.groupCrossSections.begin();
    for (const SubprocessGroup& group : generator_.integrand().process().groups) {
      groups[subprocessName(group.pdgIds)] = *crossSection++;
    }
    results["groups_pb"] = groups;
  }

private:
  PartonGenerator generator_;
  Output<Particles> particles_;
  Output<EventInfo> info_;
  Output<HardInfo> hardInfo_;
};

}  // namespace
}  // namespace bt

BUNCHTRAIN_PLUGIN(registry) {
  registry.addModule<bt::HardProcessModule>("HardProcess",
                                            "Makes tree-level events of V + jets, top pairs + jets, or jets");
}
