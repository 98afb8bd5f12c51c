#pragma once

#include "Bridge/Framework/Analyser.h"
#include "Bridge/Yoda/YodaText.h"
#include "Core/Base/Error.h"
#include "Core/Reconstruction/ClusterValidation.h"
#include "Core/Reconstruction/V0Validation.h"

namespace bt {

inline void describeMassAxis(Schema& schema, MassAxis& axis) {
  schema.object("mass", "The axis of the mass histograms, over which the peak is fitted",
                [&axis](Schema& keys) {
                  keys.field("bins", axis.bins, "Their number").range(1, 2000);
                  keys.field("low", axis.low, "Lower edge").unit("GeV").range(0, 1e6);
                  keys.field("high", axis.high, "Upper edge").unit("GeV").range(0, 1e6);
                  keys.check([&axis] {
                    if (axis.high <= axis.low) {
                      throw InputError("high must be above low");
                    }
                  });
                });
}

template <class Validation>
class Validator : public Analyser<Validation> {
public:
  Validator(Validation empty, const Ports& ports) : empty_{std::move(empty)}, label_{ports.label()} {}

  Validation emptyState() const final { return empty_; }

  void report(const Validation& total, Report& report) const final {
    for (const auto& [name, count] : total.counts()) {
      report.results[name] = count;
    }
    for (const auto& [name, value] : total.figures()) {
      report.results[name] = value;
    }
    std::string& text = report.files["histograms.yoda"];
    for (const Histogram& histogram : total.histograms()) {
      text += yodaText(label_, histogram);
    }
    for (const Estimate& curve : total.efficiencies()) {
      text += yodaText(label_, curve);
    }
  }

private:
  Validation empty_;
  std::string label_;
};

class V0Validator final : public Validator<V0Validation> {
public:
  struct Config : V0ValidationConfig {
    void describe(Schema& schema) {
      schema.field("pdg_id", pdgId, "Code, with its sign, of the particle that decays");
      schema.field("min_pt", minPt, "Of each daughter of a findable decay").unit("GeV").atLeast(0);
      schema.field("max_eta", maxEta, "Largest |eta| of each").above(0);
      schema.field("max_radius", maxRadius, "Of a findable decay").unit("mm").range(1e-3, 1e6);
      describeMassAxis(schema, mass);
    }
  };

  V0Validator(const Config& config, Ports& ports)
      : Validator{V0Validation{config}, ports},
        v0s_{ports.reads<V0s>("v0s")},
        labels_{ports.reads<TrackTruth>("track_truth")},
        particles_{ports.reads<Particles>("particles")} {}

  void analyse(Batch& batch, V0Validation& state) const override {
    batch.queue().noteHostFallback("V0 validation");
    state.add(batch.get(v0s_), batch.get(labels_), batch.get(particles_));
  }

private:
  Input<V0s> v0s_;
  Input<TrackTruth> labels_;
  Input<Particles> particles_;
};

class CaloClusterValidator final : public Validator<ClusterValidation> {
public:
  struct Config : ClusterValidationConfig {
    void describe(Schema& schema) {
      schema.field("min_energy", minEnergy, "Of the photons and clusters that count").unit("GeV").above(0);
      schema.field("max_eta", maxEta, "Their largest |eta|, as seen from the origin").above(0);
      schema.field("purity", purity, "Of the clusters that give the response and the resolutions")
          .range(0, 1);
      describeMassAxis(schema, mass);
    }
  };

  CaloClusterValidator(const Config& config, Ports& ports)
      : Validator{ClusterValidation{config}, ports},
        clusters_{ports.reads<CaloClusters>("clusters")},
        particles_{ports.reads<Particles>("arrivals")} {}

  void analyse(Batch& batch, ClusterValidation& state) const override {
    batch.queue().noteHostFallback("cluster validation");
    state.add(batch.get(clusters_), batch.get(particles_));
  }

private:
  Input<CaloClusters> clusters_;
  Input<Particles> particles_;
};

}  // namespace bt
