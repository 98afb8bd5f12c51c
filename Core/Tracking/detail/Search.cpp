#include "Core/Tracking/detail/Search.h"

#include <algorithm>
#include <utility>

#include "Core/Compute/Primitives.h"
#include "Core/Tracking/detail/LayerKernel.h"
#include "Core/Tracking/detail/SearchKernels.h"
#include "Core/Tracking/detail/WinnerKernels.h"

namespace bt::detail {
namespace {

int candidatesPerSeed(const SearchLimits& limits) {
  return limits.bestHit ? 1 : limits.candidates;
}

int optionsPerSeed(const SearchLimits& limits) {
  return limits.bestHit ? 1 : limits.candidates * (limits.candidates + 1);
}

/// The state of the search for one piece. Its buffers hold the worst case, so nothing can overflow; only
/// their used beginnings are ever touched.
class Search {
public:
  Search(Queue& queue, const SearchInputs& inputs, int firstTrack)
      : queue_{queue},
        in_{inputs},
        limits_{inputs.limits},
        starts_{inputs.starts, inputs.source, firstTrack},
        routes_{inputs.plan},
        backward_{!inputs.newStops.empty()},
        sense_{backward_ ? -1.0F : 1.0F},
        hitsKept_{inputs.features.overlaps ? std::max(limits_.candidates, 4) : limits_.candidates},
        margin_{optionsPerSeed(limits_)} {}

  void run(int rows) {
    start(rows);
    for (int step = 0; count_ > 0; ++step) {
      const LayerOutcome outcome = searchLayer(step);
      // When a seed leaves changes no result. It needs scores, which the first step gives.
      if (step > 0 && !limits_.bestHit && outcome.ended > count_ / 4) {
        retire(findings_.layer);
        chooseNextCandidates(queue_.read(countOptions(), count_));
      } else if (outcome.someCrossed || step == 0 || in_.features.overlaps) {
        // If no candidate crossed its layer, choosing again changes nothing, unless overlaps moved scores.
        chooseNextCandidates(outcome.options);
      }
      if (!outcome.someGoOn) {
        retire({});
        break;
      }
    }
  }

private:
  struct LayerOutcome {
    int options, ended;
    bool someCrossed, someGoOn;
  };

  LayerOutcome searchLayer(int step) {
    // The flags follow the number of options, so that one copy fetches both.
    const Span<int> flags = optionOffsets_.slice(count_ + 1, SearchLayer::flagCount);
    queue_.clear(flags);
    queue_.launch(count_,
                  SearchLayer{candidates_, in_.tracks.event, in_.tracks.seed, routes_, step, sense_,
                              in_.detector, in_.windows, in_.index, limits_, in_.features, hitsKept_,
                              in_.scorer->weighsChance, findings_, flags, in_.cappedCount, in_.crowdedCount});
    countOptions();
    const std::vector<int> fetched = queue_.download(optionOffsets_.slice(count_, 1 + flags.size()));
    const auto flag = [&](SearchLayer::Flag name) { return fetched[1 + name]; };
    return {fetched[0], flag(SearchLayer::endedCount), flag(SearchLayer::someCrossed) != 0,
            flag(SearchLayer::someGoOn) != 0};
  }

  Span<int> countOptions() {
    const Span<int> offsets = optionOffsets_.first(count_ + 1);
    prefixSum(queue_, findings_.optionCount.first(count_), offsets);
    return offsets;
  }

  void start(int rows) {
    Span<int> chosen;
    count_ = rows;
    if (backward_ || in_.iteration->orderByPath || in_.features.thick) {
      const Span<int> hasRoute = findRoutes(rows);
      if (backward_) {  // the other tracks stay as they are
        chosen = integers(rows);
        count_ = compact(queue_, hasRoute, chosen);
      }
    }
    if (count_ > 0) {
      allocate(count_);
      queue_.launch(count_, StartCandidates{starts_, chosen, candidates_});
    }
  }

  Span<int> findRoutes(int rows) {
    const int stride = ColumnSlab::strideFor(rows);
    const Span<float> paths = reals(std::int64_t{in_.range.end - in_.range.begin} * stride);
    const Span<int> layers = integers(std::int64_t{in_.range.longest} * rows);
    const Span<int> hasRoute = integers(rows);
    queue_.launch(rows, MeasurePlan{starts_, in_.plan, in_.range, in_.detector, sense_, paths, stride});
    queue_.launch(rows, ListRoutes{starts_, in_.plan, in_.range, in_.index.records, paths, stride, backward_,
                                   backward_ || in_.iteration->orderByPath, layers, hasRoute});
    routes_.layers = layers;
    return hasRoute;
  }

  void allocate(int seeds) {
    const int capacity = seeds * candidatesPerSeed(limits_);
    const int stride = ColumnSlab::strideFor(capacity);
    const auto columns = [&](int count) { return std::int64_t{count} * stride; };
    for (CandidateView* view : {&candidates_, &next_}) {
      *view = {{reals(columns(stateFields)), stride},
               reals(stride),
               reals(stride),
               integers(stride),
               integers(stride),
               integers(stride),
               integers(stride)};
    }
    const std::int64_t slots = columns(std::max(hitsKept_, BestHits<1>::atHand));
    findings_ = {integers(slots),  reals(slots),     stride,           integers(stride), integers(stride),
                 integers(stride), integers(stride), integers(stride), reals(stride)};
    const int options = seeds * margin_;
    const int padded = options + 2 * margin_;
    options_ = {integers(options),
                integers(options),
                {integers(options), integers(options), integers(options), integers(options), reals(options),
                 reals(options)},
                integers(padded).slice(margin_, options),
                integers(padded).slice(margin_, options),
                integers(padded).slice(margin_, options),
                reals(padded).slice(margin_, options)};
    const std::int64_t nodes = std::int64_t{capacity} * in_.range.longest * (in_.features.overlaps ? 2 : 1);
    history_ = {integers(nodes), integers(nodes)};
    optionOffsets_ = integers(stride + 1 + SearchLayer::flagCount);
    keep_ = integers(options);
    chosen_ = integers(options);
  }

  void chooseNextCandidates(int size) {
    const Span<int> offsets = optionOffsets_.first(count_ + 1);
    if (size == 0) {
      count_ = 0;
      return;
    }
    expandOffsets(queue_, offsets, options_.parent.first(size));
    queue_.launch(size, ListOptions{candidates_, findings_, optionOffsets_, limits_.candidates,
                                    in_.tracks.seedQOverPt, options_});
    score(options_.score.first(size));

    Span<int> chosen;
    if (!limits_.bestHit) {
      chosen = chooseBest(size);
      count_ = chosen.size();
    }
    const bool overlaps = in_.features.overlaps;
    queue_.launch(count_,
                  TakeOptions{chosen, options_, candidates_, findings_, in_.detector, in_.index.records,
                              limits_, sense_, history_, nodes_, overlaps ? nodes_ + count_ : -1, next_});
    nodes_ += overlaps ? 2 * count_ : count_;
    std::swap(candidates_, next_);
    if (overlaps) {
      queue_.launch(count_, ListCandidates{candidates_, in_.tracks.seedQOverPt, options_.rated});
      score(candidates_.score.first(count_));
    }
  }

  void score(Span<float> scores) {
    in_.scorer->apply(queue_, *in_.iteration, options_.rated.first(scores.size()), scores);
  }

  Span<int> chooseBest(int size) {
    const auto padded = [&]<class T>(Span<T> column) {
      return Span<T>{column.data() - margin_, size + 2 * margin_};
    };
    queue_.launch(size, RankRivals{padded(options_.track), padded(options_.stop), padded(options_.lastHit),
                                   padded(options_.score), margin_, size, limits_.candidates,
                                   limits_.scoreWindow, keep_});
    return chosen_.first(compact(queue_, keep_.first(size), chosen_.first(size)));
  }

  void retire(Span<const int> layer) {
    if (count_ == 0) {
      return;
    }
    const EndView ends{candidates_.track.first(count_), layer};
    const TrailWriter writer{candidates_, history_, starts_, in_.tracks, backward_};
    RetireSeeds kernel{ends, writer, finalScores(),         limits_.scoreWindow,
                       {},   {},     findings_.optionCount, in_.newStops};
    if (in_.filter->triesRunnersUp) {
      retireAfterFilter(kernel);
    } else {
      queue_.launch(count_, kernel);
    }
  }

  Span<const float> finalScores() {
    if (!in_.pickScorer->apply) {
      return candidates_.score;
    }
    queue_.launch(count_, ListCandidates{candidates_, in_.tracks.seedQOverPt, options_.rated});
    ScoreColumns finished = options_.rated.first(count_);
    finished.finished = true;
    in_.pickScorer->apply(queue_, *in_.iteration, finished, options_.score.first(count_));
    return options_.score;
  }

  void retireAfterFilter(RetireSeeds kernel) {
    auto flags = queue_.zeros<int>(count_);
    auto hitCounts = queue_.zeros<int>(count_);
    auto draftOffsets = queue_.allocate<int>(count_ + 1);
    auto hitOffsets = queue_.allocate<int>(count_ + 1);
    queue_.launch(count_, FlagFinalists{kernel.ends, kernel.writer, flags, hitCounts});
    prefixSum(queue_, flags, draftOffsets);
    prefixSum(queue_, hitCounts, hitOffsets);
    const int rows = queue_.read(draftOffsets.span(), count_);
    const TrackTable drafts{queue_, rows, queue_.read(hitOffsets.span(), count_)};
    if (rows > 0) {
      TrailWriter toDrafts = kernel.writer;
      toDrafts.tracks = drafts.view();
      queue_.launch(count_, DraftFinalists{toDrafts, in_.tracks, draftOffsets, hitOffsets, kernel.merit});
      in_.filter->apply(queue_, *in_.iteration, drafts.columns(in_.context), drafts.view().keep);
      kernel.draftOffsets = draftOffsets;
      kernel.passed = drafts.view().keep;
    }
    queue_.launch(count_, kernel);
  }

  Span<int> integers(std::int64_t size) { return integerBuffers_.emplace_back(queue_.allocate<int>(size)); }
  Span<float> reals(std::int64_t size) { return realBuffers_.emplace_back(queue_.allocate<float>(size)); }

  Queue& queue_;
  const SearchInputs& in_;
  SearchLimits limits_;
  StartView starts_;
  RouteView routes_;
  bool backward_;
  float sense_;
  int hitsKept_;
  int margin_;
  int count_ = 0;
  int nodes_ = 0;
  std::vector<Buffer<int>> integerBuffers_;
  std::vector<Buffer<float>> realBuffers_;
  CandidateView candidates_, next_;
  FindingsView findings_{};
  OptionView options_;
  HistoryView history_;
  Span<int> optionOffsets_, keep_, chosen_;
};

}  // namespace

int seedsPerPiece(const Device& device, const SearchLimits& limits, const PlanRange& range) {
  constexpr int optionsOnDevice = 1 << 22;
  constexpr int stepsOnDevice = 1 << 24;
  return device.isHost() ? 512
                         : std::min({1 << 18, optionsOnDevice / optionsPerSeed(limits),
                                     stepsOnDevice / std::max(candidatesPerSeed(limits) * range.longest,
                                                              range.end - range.begin)});
}

void searchPiece(Queue& queue, const SearchInputs& inputs, int firstTrack, int count) {
  Search{queue, inputs, firstTrack}.run(count);
}

}  // namespace bt::detail
