// A plugin with a kernel, a product and an analyser of its own: it plots the charged particles against eta.
// docs/writing-a-kernel.md says how to build and run it.

#include "Bridge/Framework/Plugin.h"

#include "Bridge/Yoda/YodaText.h"
#include "Core/Data/Particles.h"
#include "FindPtAndEta.h"

namespace {

using bt::kinematics::FindPtAndEta;

/// One row for each row of Particles.
struct Kinematics final : bt::Product {
  static constexpr const char* typeName = "Kinematics";
  static constexpr int version = 1;

  bt::Column<double> pt, eta;

protected:
  void describe(bt::Layout& layout) override {
    layout.column("pt", pt, "GeV");
    layout.column("eta", eta);
  }
};

class KinematicsFinder final : public bt::Module {
public:
  struct Config {
    void describe(bt::Schema& /*schema*/) {}
  };

  KinematicsFinder(const Config& /*config*/, bt::Ports& ports)
      : particles_{ports.reads<bt::Particles>("particles")},
        kinematics_{ports.writes<Kinematics>("kinematics")} {}

  void process(bt::Batch& batch) const override {
    bt::Queue& queue = batch.queue();
    const bt::Particles& particles = batch.get(particles_);
    const int rows = particles.size();
    Kinematics made;
    std::ranges::copy(particles.offsets.host(), made.offsets.reset(batch.size() + 1).begin());
    queue.launch(rows, FindPtAndEta{particles.px.on(queue), particles.py.on(queue), particles.pz.on(queue),
                                    made.pt.reset(queue, rows), made.eta.reset(queue, rows)});
    batch.put(kinematics_, std::move(made));
  }

private:
  bt::Input<bt::Particles> particles_;
  bt::Output<Kinematics> kinematics_;
};

/// What an analyser sums. A Histogram's sums are exact, so threads and shards do not change them.
struct Spectrum {
  bt::Histogram eta{"eta", "Charged particles against eta", bt::evenEdges(20, -5, 5)};

  void merge(const Spectrum& other) { eta.merge(other.eta); }

  std::string save() const {
    bt::SumsWriter words;
    eta.save(words);
    return words.bytes();
  }

  void load(std::string_view saved) {
    bt::SumsReader words{saved};
    eta.load(words);
    words.expectEnd();
  }
};

class EtaSpectrum final : public bt::Analyser<Spectrum> {
public:
  struct Config {
    double minPt = 0.2;

    void describe(bt::Schema& schema) {
      schema.field("min_pt", minPt, "Softest particle counted").unit("GeV").above(0);
    }
  };

  EtaSpectrum(const Config& config, bt::Ports& ports)
      : config_{config},
        label_{ports.label()},
        particles_{ports.reads<bt::Particles>("particles")},
        kinematics_{ports.reads<Kinematics>("kinematics")} {}

  Spectrum emptyState() const override { return {}; }

  void analyse(bt::Batch& batch, Spectrum& spectrum) const override {
    const auto status = batch.get(particles_).status.host();
    const auto charge = batch.get(particles_).charge.host();
    const auto pt = batch.get(kinematics_).pt.host();
    const auto eta = batch.get(kinematics_).eta.host();
    for (std::size_t row = 0; row < pt.size(); ++row) {
      if (status[row] == bt::ParticleStatus::final && charge[row] != 0 && pt[row] >= config_.minPt) {
        spectrum.eta.fill(eta[row]);
      }
    }
  }

  void report(const Spectrum& total, bt::Report& report) const override {
    report.results["particles"] = total.eta.total().entries;
    report.results["eta_width"] = total.eta.total().width();
    report.files["histograms.yoda"] = bt::yodaText(label_, total.eta);
  }

private:
  Config config_;
  std::string label_;
  bt::Input<bt::Particles> particles_;
  bt::Input<Kinematics> kinematics_;
};

}  // namespace

BUNCHTRAIN_PLUGIN(registry) {
  registry.addProduct<Kinematics>();
  registry.addModule<KinematicsFinder>("KinematicsFinder", "Works out each particle's pT and eta");
  registry.addModule<EtaSpectrum>("EtaSpectrum", "Plots the charged particles against eta");
}
