#include "Core/Tracking/detail/Search.h"

#include <utility>

#include "Core/Compute/Primitives.h"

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
  Search(Queue& queue, const SearchInputs& inputs, int firstTrack, int seeds)
      : queue_{queue},
        in_{inputs},
        limits_{inputs.iteration->search},
        firstTrack_{firstTrack},
        seeds_{seeds},
        capacity_{seeds * candidatesPerSeed(limits_)},
        margin_{optionsPerSeed(limits_)},
        count_{seeds} {
    candidates_ = makeCandidates();
    next_ = makeCandidates();
    const int stride = strideFor(capacity_);
    const std::int64_t slots = std::int64_t{stride} * limits_.candidates;
    findings_ = {integers(slots),     reals(slots),        stride,
                 integers(capacity_), integers(capacity_), integers(capacity_),
                 integers(capacity_), reals(capacity_)};
    const int options = seeds * margin_;
    options_ = {integers(options),
                integers(options),
                integers(options),
                integers(options),
                integers(options),
                integers(options),
                integers(options),
                reals(options),
                reals(options),
                withMargins(integerBuffers_, options),
                withMargins(realBuffers_, options)};
    const std::int64_t nodes = std::int64_t{capacity_} * inputs.plan.size();
    history_ = {integers(nodes), integers(nodes)};
    optionOffsets_ = integers(capacity_ + 1);
    keep_ = integers(options);
    chosen_ = integers(options);
    flags_ = integers(SearchLayer::flagCount);
  }

  void run() {
    queue_.launch(seeds_, StartCandidates{in_.seeds, in_.places.source, firstTrack_, candidates_});
    for (int step = 0; step < in_.plan.size(); ++step) {
      queue_.clear(flags_);
      queue_.launch(count_, SearchLayer{candidates_, in_.places, in_.plan, step, in_.detector, in_.windows,
                                        in_.index, limits_, findings_, flags_, in_.cappedCount});
      const std::vector<int> flags = queue_.download(flags_);
      // If no candidate crossed its layer, choosing again would change nothing, once they have scores.
      if (flags[SearchLayer::someCrossed] != 0 || step == 0) {
        chooseNextCandidates();
      }
      if (flags[SearchLayer::someGoOn] == 0) {
        break;
      }
    }
    const Span<int> winners = chooseBest(candidates_.track, candidates_.score, count_, 1);
    assert(winners.size() == seeds_);
    queue_.launch(seeds_, TakeWinners{winners, candidates_, firstTrack_, in_.tracks});
    queue_.launch(seeds_, TraceHits{winners, candidates_.node, history_, in_.seeds, in_.places.source,
                                    firstTrack_, in_.tracks});
  }

private:
  void chooseNextCandidates() {
    const Span<int> offsets = optionOffsets_.first(count_ + 1);
    prefixSum(queue_, findings_.optionCount.first(count_), offsets);
    const int size = limits_.bestHit ? count_ : queue_.read(offsets, count_);
    expandOffsets(queue_, offsets, options_.parent.first(size));
    queue_.launch(size, ListOptions{candidates_, findings_, offsets, in_.places.qOverPt, options_});
    in_.scorer->apply(
        queue_, *in_.iteration,
        {size, options_.hits.first(size), options_.holes.first(size), options_.tailHoles.first(size),
         options_.chi2.first(size), options_.qOverPt.first(size), options_.overlaps.first(size)},
        options_.score.first(size));

    Span<int> chosen;
    if (!limits_.bestHit) {
      chosen = chooseBest(options_.track, options_.score, size, limits_.candidates);
      count_ = chosen.size();
    }
    queue_.launch(count_, TakeOptions{chosen, options_, candidates_, findings_, in_.detector,
                                      in_.index.records, limits_, history_, nodes_, next_});
    nodes_ += count_;
    std::swap(candidates_, next_);
  }

  /// Both columns must come from withMargins.
  Span<int> chooseBest(Span<int> track, Span<float> score, int size, int places) {
    const int whole = size + 2 * margin_;
    queue_.launch(size, RankRivals{{track.data() - margin_, whole},
                                   {score.data() - margin_, whole},
                                   margin_,
                                   size,
                                   places,
                                   limits_.scoreWindow,
                                   keep_});
    return chosen_.first(compact(queue_, keep_.first(size), chosen_.first(size)));
  }

  CandidateView makeCandidates() {
    const int stride = strideFor(capacity_);
    return {{reals(std::int64_t{stateFields} * stride), stride},
            reals(capacity_),
            withMargins(realBuffers_, capacity_),
            withMargins(integerBuffers_, capacity_),
            integers(capacity_),
            integers(capacity_)};
  }

  template <class T>
  Span<T> withMargins(std::vector<Buffer<T>>& buffers, int size) {
    return buffers.emplace_back(queue_.allocate<T>(size + 2 * margin_)).span().slice(margin_, size);
  }
  Span<int> integers(std::int64_t size) { return integerBuffers_.emplace_back(queue_.allocate<int>(size)); }
  Span<float> reals(std::int64_t size) { return realBuffers_.emplace_back(queue_.allocate<float>(size)); }

  Queue& queue_;
  const SearchInputs& in_;
  SearchLimits limits_;
  int firstTrack_;
  int seeds_;
  int capacity_;
  int margin_;
  int count_;
  int nodes_ = 0;
  std::vector<Buffer<int>> integerBuffers_;
  std::vector<Buffer<float>> realBuffers_;
  CandidateView candidates_, next_;
  FindingsView findings_{};
  OptionView options_;
  HistoryView history_;
  Span<int> optionOffsets_, keep_, chosen_, flags_;
};

}  // namespace

int seedsPerPiece(const Device& device, const SearchLimits& limits) {
  constexpr int optionsOnDevice = 1 << 22;
  return device.isHost() ? 512 : std::min(1 << 18, optionsOnDevice / optionsPerSeed(limits));
}

void searchPiece(Queue& queue, const SearchInputs& inputs, int firstTrack, int count) {
  Search{queue, inputs, firstTrack, count}.run();
}

}  // namespace bt::detail
