#pragma once

#include "Bridge/Framework/Analyser.h"
#include "Bridge/TransportJson/FieldSetup.h"
#include "Bridge/TransportJson/GeometrySetup.h"
#include "Bridge/TransportJson/TransportKeys.h"
#include "Bridge/Yoda/YodaText.h"
#include "Core/Calorimetry/ShowerStatistics.h"
#include "Core/Data/EventInfo.h"

namespace bt {

/// An analyser that also makes products, so that its sums stand under its own label.
class EmTransport final : public Analyser<ShowerStatistics> {
public:
  struct Config : TransportConfig {
    void describe(Schema& schema) { describeTransport(schema, *this); }
  };

  EmTransport(const Config& config, Ports& ports, Setup& setup)
      : transport_{setup.get<GeometrySetup>().geometry(), setup.get<FieldSetup>().field(), config,
                   setup.executor()},
        profile_{config.profile},
        label_{ports.label()},
        particles_{ports.reads<Particles>("particles")},
        info_{ports.readsIfPresent<EventInfo>("info")},
        hits_{ports.writes<CaloHits>("calo_hits")},
        escapes_{ports.writes<Escapes>("escapes")},
        sums_{ports.writes<EnergySums>("energy_sums")} {}

  int batchSize(Backend backend) const override { return backend == Backend::cuda ? 2048 : 16; }

  ShowerStatistics emptyState() const override { return {}; }

  void analyse(Batch& batch, ShowerStatistics& statistics) const override {
    const EventInfo* info = batch.get(info_);
    const std::span<const double> weights = info != nullptr ? info->weight.host() : std::span<const double>{};
    Showers showers = transport_.run(batch.queue(), batch.get(particles_),
                                     moduleKey(batch.seed(), batch.label()), batch.eventNumbers(), weights);
    statistics.add(batch.get(particles_), showers, weights);
    if (const std::int64_t loopers = statistics.counts().loopers; loopers > 0) {
      batch.warn("a looper was ended after looper_turns; its energy counts in abandoned_gev", loopers);
    }
    if (const std::int64_t stuck = statistics.counts().stuck; stuck > 0) {
      batch.warn("a stuck track was ended; its energy counts in abandoned_gev", stuck);
    }
    batch.put(hits_, std::move(showers.hits));
    batch.put(escapes_, std::move(showers.escapes));
    batch.put(sums_, std::move(showers.sums));
  }

  void report(const ShowerStatistics& statistics, Report& report) const override {
    reportEnergies(statistics, report.results);
    reportShapes(statistics, report);
    reportCounts(statistics.counts(), report.results);
  }

private:
  void reportEnergies(const ShowerStatistics& statistics, Json& results) const {
    using enum ShowerStatistics::Total;
    results["injected_gev"] = statistics.total(injected).mean;
    for (const auto& [name, which] :
         {std::pair{"deposited", deposited}, {"visible", visible}, {"escaped", escaped}}) {
      const Spread energy = statistics.total(which);
      results[concat(name, "_gev")] = energy.mean;
      results[concat(name, "_error_gev")] = energy.error;
      results[concat(name, "_rms_gev")] = energy.rms;
    }
    results["abandoned_gev"] = statistics.total(abandoned).mean;
    results["worst_energy_balance"] = statistics.worstBalance();
    int material = 0;
    for (const std::string& name : transport_.materialNames()) {
      const Spread energy = statistics.inMaterial(material++);
      results["deposit_gev"][name] = energy.mean;
      results["deposit_error_gev"][name] = energy.error;
      results["deposit_rms_gev"][name] = energy.rms;
    }
  }

  void reportShapes(const ShowerStatistics& statistics, Report& report) const {
    const auto write = [&](const Estimate& estimate) {
      if (estimate.edges.size() > 1) {
        report.files["histograms.yoda"] += yodaText(label_, estimate);
      }
    };
    int group = 0;
    for (const std::string& name : transport_.groupNames()) {
      const std::vector<Spread> layers = statistics.layers(group, transport_.layerCount(group));
      report.results["layer_gev"][name] = listOf(layers, &Spread::mean);
      report.results["layer_error_gev"][name] = listOf(layers, &Spread::error);
      write(profileOf("layers_" + name, "Mean deposit [GeV] by layer, in " + name, layers, -0.5, 1));
      ++group;
    }
    const std::vector<Spread> radial = statistics.radialProfile(profile_.bins);
    write(profileOf("depth", "Mean deposit [GeV] by depth [mm]", statistics.depthProfile(profile_.bins), 0,
                    profile_.depthPitch));
    write(profileOf("radius", "Mean deposit [GeV] by radius [mm]", radial, 0, profile_.radiusPitch));
    if (const auto spectrum = statistics.visibleSpectrum()) {
      write(*spectrum);
    }
    if (const auto radius = containmentRadius(radial, profile_.radiusPitch, 0.9)) {
      report.results["containment_radius_mm"] = *radius;
    }
  }

  static void reportCounts(const ShowerStatistics::Counts& counts, Json& results) {
    results["hits"] = counts.hits;
    results["escapes"] = counts.escapes;
    results["tracks"] = counts.tracks;
    results["lepton_steps"] = counts.leptonSteps;
    results["photon_steps"] = counts.photonSteps;
    results["loopers"] = counts.loopers;
    results["stuck"] = counts.stuck;
    results["primaries_outside"] = counts.outside;
    results["other_particles"] = counts.otherParticles;
  }

  static Json listOf(const std::vector<Spread>& spreads, double Spread::*figure) {
    Json list = Json::list();
    for (const Spread& spread : spreads) {
      list.elements().emplace_back(spread.*figure);
    }
    return list;
  }

  Transport transport_;
  ProfileConfig profile_;
  std::string label_;
  Input<Particles> particles_;
  OptionalInput<EventInfo> info_;
  Output<CaloHits> hits_;
  Output<Escapes> escapes_;
  Output<EnergySums> sums_;
};

}  // namespace bt
