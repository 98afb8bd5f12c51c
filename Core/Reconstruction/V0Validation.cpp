#include "Core/Reconstruction/V0Validation.h"

#include <algorithm>

#include "Core/Compute/Math.h"

namespace bt {
namespace {

enum Plot { mass, massMatched, massResidual, radiusResidual, findable, tracked, found };

std::vector<Histogram> emptyHistograms(const V0ValidationConfig& config) {
  const std::vector<double> masses = evenEdges(config.mass.bins, config.mass.low, config.mass.high);
  const std::vector<double> radii = evenEdges(15, 0, config.maxRadius);
  return {{"mass", "Mass of two tracks at their vertex [GeV]", masses},
          {"mass_matched", "Mass of two tracks from one true decay [GeV]", masses},
          {"residual_mass", "Fitted - true mass [GeV]", evenEdges(100, -0.05, 0.05)},
          {"residual_radius", "Fitted - true decay radius [mm]", evenEdges(100, -5, 5)},
          {"findable_radius", "Findable decays against radius [mm]", radii},
          {"tracked_radius", "Findable decays with both tracks against radius [mm]", radii},
          {"found_radius", "Found decays against radius [mm]", radii}};
}

double lengthOf(double x, double y) {
  return sqrt(x * x + y * y);
}

}  // namespace

/// What a particle of the chosen species has turned into.
struct V0Validation::Decay {
  int daughters = 0, accepted = 0, withTrack = 0;
  double radius = 0;
  bool found = false;
};

V0Validation::V0Validation(const V0ValidationConfig& config)
    : ValidationHistograms{emptyHistograms(config)}, config_{config} {}

void V0Validation::add(const V0s& v0s, const TrackTruth& labels, const Particles& particles) {
  for (int event = 0; event < particles.events(); ++event) {
    std::vector<Decay> decays = decaysOf(labels, particles, event);
    addCandidates(v0s, labels, particles, event, decays);
    for (const Decay& decay : decays) {
      if (decay.daughters == 2 && decay.accepted == 2 && decay.radius < config_.maxRadius) {
        fill(findable, decay.radius);
        if (decay.withTrack == 2) {
          fill(tracked, decay.radius);
        }
        if (decay.found) {
          fill(found, decay.radius);
        }
      }
    }
  }
}

/// One for each row of the event.
std::vector<V0Validation::Decay> V0Validation::decaysOf(const TrackTruth& labels, const Particles& particles,
                                                        int event) const {
  const int first = particles.offsets.host()[event];
  const int rows = particles.offsets.host()[event + 1] - first;
  std::vector<bool> hasTrack(rows);
  for (int track = labels.offsets.host()[event]; track < labels.offsets.host()[event + 1]; ++track) {
    if (const int particle = labels.particle.host()[track]; particle >= 0) {
      hasTrack[checkedRow(particle, rows, "particle")] = true;
    }
  }
  std::vector<Decay> decays(rows);
  const auto parents = particles.parent.host();
  const auto codes = particles.pdgId.host();
  for (int row = first; row < first + rows; ++row) {
    if (parents[row] < 0 || codes[first + checkedRow(parents[row], rows, "particle")] != config_.pdgId) {
      continue;
    }
    Decay& decay = decays[parents[row]];
    const double pt = lengthOf(particles.px.host()[row], particles.py.host()[row]);
    const bool accepted = particles.charge.host()[row] != 0 && pt >= config_.minPt &&
                          abs(asinh(particles.pz.host()[row] / pt)) <= config_.maxEta;
    ++decay.daughters;
    decay.accepted += accepted ? 1 : 0;
    decay.withTrack += hasTrack[row - first] ? 1 : 0;
    decay.radius = lengthOf(particles.x.host()[row], particles.y.host()[row]);
  }
  return decays;
}

void V0Validation::addCandidates(const V0s& v0s, const TrackTruth& labels, const Particles& particles,
                                 int event, std::vector<Decay>& decays) {
  const int first = particles.offsets.host()[event];
  const int firstTrack = labels.offsets.host()[event];
  const int tracks = labels.offsets.host()[event + 1] - firstTrack;
  const auto particleOf = [&](int track) {
    return labels.particle.host()[firstTrack + checkedRow(track, tracks, "track")];
  };
  const auto motherOf = [&](int particle) {
    return particle < 0 ? -1 : particles.parent.host()[first + particle];
  };
  for (int row = v0s.offsets.host()[event]; row < v0s.offsets.host()[event + 1]; ++row) {
    const double fitted = v0s.mass.host()[row];
    fill(mass, fitted);
    const int positive = particleOf(v0s.positive.host()[row]);
    const int negative = particleOf(v0s.negative.host()[row]);
    const int mother = motherOf(positive);
    if (mother >= 0 && positive != negative && motherOf(negative) == mother &&
        decays[mother].daughters == 2) {
      decays[mother].found = true;
      fill(massMatched, fitted);
      fill(massResidual, fitted - particles.mass.host()[first + mother]);
      fill(radiusResidual, lengthOf(v0s.x.host()[row], v0s.y.host()[row]) - decays[mother].radius);
    }
  }
}

ValidationHistograms::Counts V0Validation::counts() const {
  return {{"candidates", count(mass)}, {"findable", count(findable)}};
}

ValidationHistograms::Figures V0Validation::figures() const {
  // A few vertices lie at the wrong crossing of their circles, far enough away to swamp a plain width.
  const std::vector<Moments>& radii = histograms()[radiusResidual].bins();
  Moments core;
  std::for_each(radii.begin() + 1, radii.end() - 1, [&](const Moments& bin) { core.merge(bin); });
  const auto inTails = static_cast<double>(radii.front().entries + radii.back().entries);
  Figures figures{{"efficiency", share(found, findable)},
                  {"efficiency_given_tracks", share(found, tracked)},
                  {"purity", share(massMatched, mass)},
                  {"mass_bias_gev", histograms()[massResidual].total().mean()},
                  {"mass_resolution_gev", histograms()[massResidual].total().width()},
                  {"radius_resolution_mm", core.width()},
                  {"radius_tail_share", inTails / max(entries(radiusResidual), 1.0)}};
  addPeak(mass, figures);
  return figures;
}

std::vector<Estimate> V0Validation::efficiencies() const {
  return {shareOf("efficiency_radius", "Efficiency against decay radius [mm]", histograms()[found],
                  histograms()[findable])};
}

}  // namespace bt
