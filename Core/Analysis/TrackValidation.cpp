#include "Core/Analysis/TrackValidation.h"

#include "Core/Base/Error.h"
#include "Core/Compute/Math.h"
#include "Core/Tracking/detail/DetectorTables.h"

namespace bt {
namespace {

constexpr std::int64_t savedVersion = 2;

constexpr std::pair<const char*, std::int64_t TrackCounts::*> countFields[] = {
    {"findable", &TrackCounts::findable},
    {"seeded", &TrackCounts::seeded},
    {"found", &TrackCounts::found},
    {"found_seeded", &TrackCounts::foundSeeded},
    {"hits_to_find", &TrackCounts::hitsToFind},
    {"hits_found", &TrackCounts::hitsFound},
    {"with_90_percent_hits", &TrackCounts::withHits90},
    {"with_60_percent_hits", &TrackCounts::withHits60},
    {"short", &TrackCounts::tooShort},
    {"tracks", &TrackCounts::tracks},
    {"fake", &TrackCounts::fake},
    {"duplicate", &TrackCounts::duplicate},
    {"good_hits", &TrackCounts::goodHits},
    {"wrong_hits", &TrackCounts::wrongHits},
    {"not_compared", &TrackCounts::notCompared},
    {"out_of_range", &TrackCounts::outOfRange},
};

constexpr std::int64_t AlgorithmCounts::*algorithmFields[] = {
    &AlgorithmCounts::found, &AlgorithmCounts::tracks, &AlgorithmCounts::fake, &AlgorithmCounts::duplicate};

// The histograms are in this order: pT and eta of each sample, then for each part and parameter the
// residual and the pull.
enum Sample : std::size_t { findable, found, counted, fake, duplicate, samples };

constexpr std::pair<const char*, const char*> sampleNames[samples] = {{"findable", "Findable particles"},
                                                                      {"found", "Found particles"},
                                                                      {"tracks", "Tracks"},
                                                                      {"fake", "Fake tracks"},
                                                                      {"duplicate", "Duplicate tracks"}};
constexpr std::pair<const char*, const char*> axisNames[] = {{"_pt", " against pT [GeV]"},
                                                             {"_eta", " against eta"}};

struct ResidualAxis {
  double range;
  const char* unit;
};

constexpr ResidualAxis residualAxes[] = {
    {0.5, " [mm]"}, {5, " [mm]"}, {0.01, " [rad]"}, {0.05, ""}, {0.1, " [1/GeV]"}};

std::size_t residualIndex(TrackerPart part, int parameter) {
  return 2 * (samples + static_cast<std::size_t>(part) * trackParameterNames.size() + parameter);
}

int algorithmOf(const Tracks& tracks, int row) {
  return tracks.algorithm.empty() ? 0 : tracks.algorithm.host()[row];
}

void fillSample(std::vector<Histogram>& histograms, Sample sample, PtEta at) {
  histograms[2 * sample].fill(at.pt);
  histograms[2 * sample + 1].fill(at.eta);
}

}  // namespace

TrackValidation::TrackValidation(const SolenoidField& field, const TrackValidationConfig& config)
    : field_{field},
      acceptance_{config.acceptance},
      statePoint_{config.statePoint},
      rules_{config.rules},
      barrelEta_{config.barrelEta} {
  for (const auto& [name, title] : sampleNames) {
    for (const int axis : {0, 1}) {
      histograms_.emplace_back(std::string{name} + axisNames[axis].first,
                               std::string{title} + axisNames[axis].second,
                               axis == 0 ? config.ptEdges : config.etaEdges);
    }
  }
  for (const std::string part : {"barrel", "endcap", "tilted"}) {
    for (std::size_t i = 0; i < trackParameterNames.size(); ++i) {
      const char* parameter = trackParameterNames[i];
      const auto [range, unit] = residualAxes[i];
      histograms_.emplace_back(concat(part, "/residual_", parameter),
                               concat("Fitted - true ", parameter, unit, ", ", part),
                               evenEdges(100, -range, range));
      histograms_.emplace_back(concat(part, "/pull_", parameter), concat("Pull of ", parameter, ", ", part),
                               evenEdges(50, -5, 5));
    }
  }
}

TrackValidation::TrackValidation(const Detector& detector, const TrackValidationConfig& config)
    : TrackValidation{detector.field, config} {
  detector_ = std::make_shared<detail::DetectorTables>(detector);
}

void TrackValidation::add(const TracksAndTruth& input) {
  const int events = input.tracks.events();
  if (input.hits.events() != events || input.truth.events() != events || input.particles.events() != events ||
      (input.seeds != nullptr && input.seeds->events() != events) ||
      (input.beamSpot != nullptr && input.beamSpot->size() != events)) {
    throw Error("the tracks and their truth are of different events");
  }
  for (int event = 0; event < events; ++event) {
    const EventMatch match = matchTracks(input, event, rules_);
    for (int particle = 0; particle < std::ssize(match.particles); ++particle) {
      addParticle(input, event, particle, match.particles[particle]);
    }
    for (int track = 0; track < std::ssize(match.tracks); ++track) {
      addTrack(input, event, track, match.tracks[track]);
    }
  }
}

void TrackValidation::addParticle(const TracksAndTruth& input, int event, int particle,
                                  const ParticleMatch& match) {
  if (!match.findable || !acceptance_.accepts(input, event, particle)) {
    return;
  }
  const PtEta kinematics = kinematicsOf(input.particles, input.particles.offsets.host()[event] + particle);
  ++counts_.findable;
  counts_.seeded += match.seeded ? 1 : 0;
  counts_.hitsToFind += match.newHits;
  counts_.withHits90 += 10 * match.mostOnOneTrack >= 9 * match.hits ? 1 : 0;
  counts_.withHits60 += 10 * match.mostOnOneTrack >= 6 * match.hits ? 1 : 0;
  fillSample(histograms_, findable, kinematics);
  if (match.found) {
    ++counts_.found;
    ++byAlgorithm_[algorithmOf(input.tracks, input.tracks.offsets.host()[event] + match.firstFinder)].found;
    counts_.foundSeeded += match.seeded ? 1 : 0;
    counts_.hitsFound += match.goodHits;
    fillSample(histograms_, found, kinematics);
  }
}

void TrackValidation::addTrack(const TracksAndTruth& input, int event, int track, const TrackMatch& match) {
  if (match.kind == TrackMatch::Kind::tooShort) {
    ++counts_.tooShort;
    return;
  }
  const int row = input.tracks.offsets.host()[event] + track;
  const PtEta fitted{1 / abs<double>(input.tracks.qOverPt.host()[row]),
                     asinh<double>(input.tracks.cotTheta.host()[row])};
  if (!acceptance_.covers(fitted.pt, fitted.eta)) {
    ++counts_.outOfRange;
    return;
  }
  AlgorithmCounts& share = byAlgorithm_[algorithmOf(input.tracks, row)];
  ++counts_.tracks;
  ++share.tracks;
  fillSample(histograms_, counted, fitted);
  if (match.kind == TrackMatch::Kind::fake) {
    ++counts_.fake;
    ++share.fake;
    fillSample(histograms_, fake, fitted);
    return;
  }
  if (match.kind == TrackMatch::Kind::duplicate) {
    ++counts_.duplicate;
    ++share.duplicate;
    fillSample(histograms_, duplicate, fitted);
  }
  counts_.goodHits += match.goodHits;
  counts_.wrongHits += match.wrongHits;
  if (acceptance_.accepts(input, event, match.particle)) {
    addResiduals(input, event, track, match.particle);
  }
}

void TrackValidation::addResiduals(const TracksAndTruth& input, int event, int track, int particle) {
  const int row = input.tracks.offsets.host()[event] + track;
  const std::optional<TrackResiduals> comparison =
      residualsOf(input, fieldNear(input.tracks, row), event, track, particle, statePoint_);
  if (!comparison) {
    ++counts_.notCompared;
    return;
  }
  const auto fill = [&](TrackerPart part) {
    for (int i = 0; i < std::ssize(trackParameterNames); ++i) {
      histograms_[residualIndex(part, i)].fill(comparison->residual[i]);
      histograms_[residualIndex(part, i) + 1].fill(comparison->pull[i]);
    }
  };
  const double eta = kinematicsOf(input.particles, input.particles.offsets.host()[event] + particle).eta;
  fill(abs(eta) <= barrelEta_ ? TrackerPart::barrel : TrackerPart::endcap);
  if (hasTiltedHit(input, event, row)) {
    fill(TrackerPart::tilted);
  }
}

/// The truth is moved only a short way, so one value of a map serves.
SolenoidField TrackValidation::fieldNear(const Tracks& tracks, int row) const {
  if (!detector_ || !detector_->host().field.mapped()) {
    return field_;
  }
  const float radiusSquared = square(tracks.x.host()[row]) + square(tracks.y.host()[row]);
  return {.central = detector_->host().field.at(radiusSquared, tracks.z.host()[row])};
}

bool TrackValidation::hasTiltedHit(const TracksAndTruth& input, int event, int row) const {
  const detail::DetectorView detector = detector_ ? detector_->host() : detail::DetectorView{};
  const Hits& hits = input.hits;
  const std::span<const int> listOffsets = input.tracks.hitOffsets.host();
  for (int entry = listOffsets[row]; entry < listOffsets[row + 1] && !detector.modules.empty(); ++entry) {
    const int at = hits.offsets.host()[event] + input.tracks.hit.host()[entry];
    const detail::Hit<float> hit{hits.x.host()[at], hits.y.host()[at], hits.z.host()[at],
                                 hits.layer.host()[at]};
    if (hit.layer >= 0 && hit.layer < detector.layers.size() &&
        detector.surfaceOf(hit.layer, detector.moduleOf(hit, hits.module.host()[at])).tilted) {
      return true;
    }
  }
  return false;
}

void TrackValidation::merge(const TrackValidation& other) {
  for (std::size_t i = 0; i < histograms_.size(); ++i) {
    histograms_[i].merge(other.histograms_[i]);
  }
  for (const auto& [name, field] : countFields) {
    counts_.*field += other.counts_.*field;
  }
  for (const auto& [algorithm, share] : other.byAlgorithm_) {
    for (const auto field : algorithmFields) {
      byAlgorithm_[algorithm].*field += share.*field;
    }
  }
}

std::string TrackValidation::save() const {
  SumsWriter words;
  words.put(savedVersion);
  for (const auto& [name, field] : countFields) {
    words.put(counts_.*field);
  }
  for (const Histogram& histogram : histograms_) {
    histogram.save(words);
  }
  words.put(std::ssize(byAlgorithm_));
  for (const auto& [algorithm, share] : byAlgorithm_) {
    words.put(std::int64_t{static_cast<std::uint32_t>(algorithm)});
    for (const auto field : algorithmFields) {
      words.put(share.*field);
    }
  }
  return words.bytes();
}

void TrackValidation::load(std::string_view saved) {
  TrackValidation sum = *this;  // a refusal then changes nothing
  SumsReader words{saved};
  words.expect(savedVersion);
  for (const auto& [name, field] : countFields) {
    sum.counts_.*field += words.nextCount();
  }
  for (Histogram& histogram : sum.histograms_) {
    histogram.load(words);
  }
  for (std::int64_t left = words.nextCount(); left > 0; --left) {
    AlgorithmCounts& share = sum.byAlgorithm_[static_cast<int>(words.nextCount())];
    for (const auto field : algorithmFields) {
      share.*field += words.nextCount();
    }
  }
  words.expectEnd();
  *this = std::move(sum);
}

std::vector<std::pair<std::string, std::int64_t>> TrackValidation::namedCounts() const {
  std::vector<std::pair<std::string, std::int64_t>> named;
  for (const auto& [name, field] : countFields) {
    named.emplace_back(name, counts_.*field);
  }
  return named;
}

std::vector<std::pair<std::string, double>> TrackValidation::namedRates() const {
  const auto ratio = [](std::int64_t part, std::int64_t whole) {
    return whole != 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
  };
  return {{"efficiency", ratio(counts_.found, counts_.findable)},
          {"seeded_efficiency", ratio(counts_.foundSeeded, counts_.seeded)},
          {"fake_rate", ratio(counts_.fake, counts_.tracks)},
          {"duplicate_rate", ratio(counts_.duplicate, counts_.tracks)},
          {"hit_efficiency", ratio(counts_.hitsFound, counts_.hitsToFind)},
          {"hit_purity", ratio(counts_.goodHits, counts_.goodHits + counts_.wrongHits)},
          {"share_90_percent_hits", ratio(counts_.withHits90, counts_.findable)},
          {"share_60_percent_hits", ratio(counts_.withHits60, counts_.findable)}};
}

const Histogram& TrackValidation::residuals(TrackerPart part, int parameter) const {
  return histograms_.at(residualIndex(part, parameter));
}

const Histogram& TrackValidation::pulls(TrackerPart part, int parameter) const {
  return histograms_.at(residualIndex(part, parameter) + 1);
}

std::vector<Estimate> TrackValidation::rateCurves() const {
  std::vector<Estimate> curves;
  const auto addCurves = [&](const std::string& name, const std::string& title, Sample part, Sample whole) {
    for (const std::size_t axis : {0, 1}) {
      curves.push_back(shareOf(name + axisNames[axis].first, title + axisNames[axis].second,
                               histograms_[2 * part + axis], histograms_[2 * whole + axis]));
    }
  };
  addCurves("efficiency", "Efficiency", found, findable);
  addCurves("fake_rate", "Fake rate", fake, counted);
  addCurves("duplicate_rate", "Duplicate rate", duplicate, counted);
  return curves;
}

}  // namespace bt
