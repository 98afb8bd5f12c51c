#include "Core/SelfCheck/detail/ReconstructionStages.h"

#include <numeric>

#include "Core/Acceptance/CalorimeterEntry.h"
#include "Core/Acceptance/ParticleChoice.h"
#include "Core/Compute/Math.h"
#include "Core/Lhc/LhcAnalysis.h"
#include "Core/Reconstruction/Clustering.h"
#include "Core/Reconstruction/V0Finder.h"
#include "Core/Simulation/ParticleGun.h"

namespace bt::detail {
namespace {

constexpr SolenoidField solenoid{.central = 3.8F, .quadraticZ = -4e-8F};

template <class T, class Value>
void tabulate(Column<T>& column, int rows, const Value& valueAt) {
  int row = 0;
  for (T& value : column.reset(rows)) {
    value = static_cast<T>(valueAt(row++));
  }
}

/// Uniform in 0 to 1, and fixed by its arguments.
double drawn(const char* what, int index) {
  return RandomStream<double>{moduleKey(1, what).forEvent(static_cast<std::uint64_t>(index))}.uniform();
}

Particles electronsAndPhotons(int eventCount, int each) {
  std::vector<std::uint64_t> events(eventCount);
  std::iota(events.begin(), events.end(), 0);
  const Device scalar{{.backend = "scalar"}};
  Queue queue{scalar};
  const GunConfig gun{.multiplicity = each, .ptMin = 0.1, .logPt = true, .etaMin = -3, .etaMax = 3};
  Particles particles = shootParticles(queue, gun, moduleKey(1, "gun"), events);
  tabulate(particles.pdgId, particles.size(), [](int row) { return std::array{11, -11, 22, 211}[row % 4]; });
  return particles;
}

/// Scattered over a patch around phi = 0, so that windows overlap and wrap.
CaloHits hitsInAPatch(int events) {
  constexpr int each = 200;
  CaloHits hits;
  tabulate(hits.offsets, events + 1, [](int event) { return event * each; });
  tabulate(hits.x, events * each, [](int /*row*/) { return 1400; });
  tabulate(hits.y, events * each, [](int row) { return 300 * drawn("y", row) - 150; });
  tabulate(hits.z, events * each, [](int row) { return 300 * drawn("z", row) - 150; });
  tabulate(hits.energy, events * each, [](int row) { return exp(-6 * drawn("energy", row)); });
  tabulate(hits.primary, events * each, [](int row) { return row % 7; });
  return hits;
}

/// Two decays in each event. A track is given near its vertex.
Tracks tracksOfDecays(int events) {
  constexpr int each = 4;
  const int rows = events * each;
  const auto azimuth = [](int row) { return 6 * drawn("azimuth", row / 2) - 3; };
  const auto radius = [](int row) { return 10 + 200 * drawn("radius", row / 2); };
  const auto sign = [](int row) { return 1 - 2 * (row % 2); };
  Tracks tracks;
  tabulate(tracks.offsets, events + 1, [](int event) { return event * each; });
  tabulate(tracks.x, rows, [&](int row) { return radius(row) * cos(azimuth(row)); });
  tabulate(tracks.y, rows, [&](int row) { return radius(row) * sin(azimuth(row)); });
  tabulate(tracks.z, rows, [](int row) { return 0.2 * drawn("z", row); });
  tabulate(tracks.phi, rows, [&](int row) { return azimuth(row) + 0.2 * sign(row); });
  tabulate(tracks.cotTheta, rows, [](int row) { return 0.1 * drawn("cot", row); });
  tabulate(tracks.qOverPt, rows, [&](int row) { return sign(row) * (0.9 + 0.2 * drawn("pt", row)); });
  constexpr std::array variances{1e-2, 0.0,  1e-2, 2e-5, 0.0,  1e-6, 0.0, 2e-5,
                                 0.0,  1e-6, 0.0,  0.0,  2e-6, 0.0,  1e-4};
  for (std::size_t element = 0; element < variances.size(); ++element) {
    tabulate(tracks.covariance[element], rows, [&](int /*row*/) { return variances[element]; });
  }
  return tracks;
}

struct Sample {
  Particles particles;
  CaloHits hits;
  Tracks tracks;
  CalorimeterEntry entry{{.openingRadius = 400}, solenoid};
  ParticleChoice choice{{.pdgIds = {22, -11}, .minPt = 1, .maxEta = 2}};
  V0Finder finder{{}, solenoid};
};

/// With cuts that the gun's soft particles pass.
Stage lhcStage(int events) {
  const JetConfig jets{{.radius = 1, .minPt = 1}};
  const auto particles = std::make_shared<const Particles>(electronsAndPhotons(events, 16));
  const auto analysis = std::make_shared<const LhcAnalysis>(
      LhcAnalysisConfig{{.minPt = 1, .minMass = 2}, jets, standardLhcHistograms({1, 2, 5, 10})});
  const auto run = [particles, analysis, jets](Queue& queue) {
    StageOutput output = outputOf(findVisibleJets(queue, *particles, jets));
    const std::string sums = analysis->analyse(queue, *particles).save();
    output.addColumn<int>("sums", std::vector<int>{sums.begin(), sums.end()});
    return output;
  };
  return {"LHC analysis", run, events};
}

}  // namespace

std::vector<Stage> reconstructionStages(int events, int particlesPerEvent) {
  const int forClusters = events * particlesPerEvent / 12 + 1;
  const int forV0s = events * particlesPerEvent / 2 + 1;
  const auto sample = std::make_shared<const Sample>(Sample{
      electronsAndPhotons(events, particlesPerEvent), hitsInAPatch(forClusters), tracksOfDecays(forV0s)});
  const auto acceptance = [sample](Queue& queue) {
    StageOutput output = outputOf(sample->entry.propagate(queue, sample->particles).particles);
    output.addColumn("chosen", sample->choice.count(queue, sample->particles));
    return output;
  };
  return {{"acceptance", acceptance},
          {"clusters", [sample](Queue& queue) { return outputOf(findClusters(queue, sample->hits, {})); },
           forClusters},
          {"V0s", [sample](Queue& queue) { return outputOf(sample->finder.find(queue, sample->tracks)); },
           forV0s},
          lhcStage(forV0s)};
}

}  // namespace bt::detail
