#include "Experiment/CmsFunctions/CmsFunctions.h"

#include "Experiment/CmsFunctions/detail/QualityKernels.h"
#include "Experiment/CmsFunctions/detail/Registration.h"

namespace bt {
namespace {

TrackFilter filterBy(cms::Quality rule) {
  const auto apply = [rule](Queue& queue, const IterationConfig& iteration, const TrackColumns& tracks,
                            Span<int> keep) {
    const SearchLimits& limits = tracks.afterFit ? iteration.backward : iteration.search;
    queue.launch(tracks.size, cms::FilterTracks{tracks, rule, limits.minHits, keep});
  };
  return {.apply = apply, .triesRunnersUp = true};
}

void scoreCandidates(Queue& queue, const IterationConfig& /*iteration*/, const ScoreColumns& options,
                     Span<float> score) {
  queue.launch(options.size, cms::ScoreCandidates{options, score});
}

}  // namespace

void addCmsFunctions(Catalogs& catalogs) {
  cms::addCleaners(catalogs);
  cms::addPartitioners(catalogs);
  catalogs.add("phase1:qfilter_n_hits", filterBy(cms::Quality::hitsBeyondSeed));
  catalogs.add("phase1:qfilter_n_hits_pixseed", filterBy(cms::Quality::hits));
  catalogs.add("phase1:qfilter_n_layers", filterBy(cms::Quality::layers));
  catalogs.add("phase1:qfilter_pixelLessFwd", filterBy(cms::Quality::pixelLessForward));
  catalogs.add("phase1:qfilter_pixelLessBkwd", filterBy(cms::Quality::pixelLessBackward));
  for (const char* name : {"default", "phase1:default"}) {
    catalogs.add(name, TrackScorer{.apply = scoreCandidates, .rescores = true});
  }
  catalogs.add("keep", TrackScorer{});
}

}  // namespace bt
