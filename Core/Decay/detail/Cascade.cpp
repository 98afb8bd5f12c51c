#include "Core/Decay/detail/Cascade.h"

#include <algorithm>

#include "Core/Compute/Primitives.h"
#include "Core/Decay/detail/ChoiceKernels.h"
#include "Core/Decay/detail/DaughterKernels.h"
#include "Core/Decay/detail/DecayModel.h"
#include "Core/Decay/detail/PartonicKernels.h"
#include "Core/Decay/detail/RecordKernels.h"

namespace bt::detail::cascade {
namespace {

/// Only hadronisation can lead a species back to itself; the table allows no other loop.
constexpr int maxWaves = 192;
/// Partonic decays wait for every third wave, so that they share few launches.
constexpr int wavesPerHadronisation = 3;
static_assert(maxWaves % wavesPerHadronisation == 0);
/// The trials that a partonic decay gets in each call of the hadroniser.
constexpr int trialsPerCall[] = {1, 7, 24};

template <class T>
class GrowingArray {
public:
  GrowingArray(Queue& queue, std::int64_t capacity) : queue_{&queue}, buffer_{queue.allocate<T>(capacity)} {}

  int size() const { return size_; }
  Span<T> span() { return buffer_.span().first(size_); }
  void clear() { size_ = 0; }

  /// Adds undefined elements and returns them. Earlier spans become invalid.
  Span<T> extend(int count) {
    const std::int64_t needed = std::int64_t{size_} + count;
    if (needed > buffer_.size()) {
      Buffer<T> larger = queue_->allocate<T>(needed + needed / 2);
      queue_->launch(size_, MoveRecords<T>{span(), larger});
      buffer_ = std::move(larger);
    }
    size_ += count;
    return span().slice(size_ - count, count);
  }

private:
  Queue* queue_;
  Buffer<T> buffer_;
  int size_ = 0;
};

/// The places of the flags that are set, in order.
struct Selection {
  Selection(Queue& queue, Span<const int> flags)
      : buffer{queue.allocate<int>(flags.size())}, size{flags.empty() ? 0 : compact(queue, flags, buffer)} {}
  Span<const int> span() const { return buffer.span().first(size); }

  Buffer<int> buffer;
  int size;
};

/// An event's new rows come in the order in which their nodes are made. That order does not depend on the
/// other events, because every list keeps its order and the schedule of the waves is fixed.
class Cascade {
public:
  Cascade(Queue& queue, const DecayModel& model, const Particles& events, const RandomKey<>& key,
          std::span<const std::uint64_t> numbers)
      : queue_{queue},
        model_{model},
        tables_{model.tables(queue)},
        key_{key},
        input_{readParticles(queue, events)},
        inputOffsets_{events.offsets.on(queue)},
        eventWords_{queue.upload(splitIntoWords(numbers))},
        counters_{queue.zeros<int>(DecayCounter::count)},
        rootTags_{queue.allocate<int>(input_.pdgId.size())},
        roots_{findRoots()},
        nodes_{queue, nodesPerRoot * roots_.size},
        momenta_{queue, nodesPerRoot * roots_.size},
        eventOfNode_{queue, nodesPerRoot * roots_.size},
        decays_{queue, decaysPerRoot * roots_.size},
        points_{queue, decaysPerRoot * roots_.size},
        waiting_{queue, roots_.size},
        redrawing_{queue, 0} {}

  DecayedEvents run() && {
    plantRoots();
    for (int wave = 0; wave < maxWaves && !finished(); ++wave) {
      runWave();
      if (wave % wavesPerHadronisation == wavesPerHadronisation - 1) {
        hadroniseWaiting();
      }
    }
    result_.undecayed += newUnstableNodes().size + redrawing_.size();
    writeRecord();
    const std::vector<int> counters = queue_.download(counters_.span());
    result_.unknown = counters[DecayCounter::unknown];
    result_.redraws = counters[DecayCounter::redraws];
    return std::move(result_);
  }

private:
  // Room that seldom has to grow.
  static constexpr std::int64_t nodesPerRoot = 7, decaysPerRoot = 4;

  static std::vector<Packed<int>> splitIntoWords(std::span<const std::uint64_t> numbers) {
    std::vector<Packed<int>> words;
    words.reserve(numbers.size());
    for (const std::uint64_t number : numbers) {
      const Lineage<> root = eventLineage(number);
      words.push_back({bitCast<int>(root.eventLow), bitCast<int>(root.eventHigh), 0, 0});
    }
    return words;
  }

  DecayTree tree() {
    return {key_, eventWords_, nodes_.span(), momenta_.span(), decays_.span(), points_.span(), counters_};
  }

  bool finished() const {
    return seenNodes_ == nodes_.size() && waiting_.size() == 0 && redrawing_.size() == 0;
  }

  /// Each returns the first of them.
  int addNodes(int count) {
    nodes_.extend(count);
    momenta_.extend(count);
    return nodes_.size() - count;
  }
  int addDecays(int count) {
    decays_.extend(count);
    points_.extend(count);
    return decays_.size() - count;
  }

  Selection findRoots() {
    queue_.launch(rootTags_.size(),
                  FindUnstableRows{tables_, input_.pdgId, input_.status, rootTags_, counters_});
    return {queue_, rootTags_};
  }

  void plantRoots() {
    auto eventOfRow = queue_.allocate<int>(rootTags_.size());
    expandOffsets(queue_, inputOffsets_, eventOfRow);
    addNodes(roots_.size);
    addDecays(roots_.size);
    queue_.launch(roots_.size,
                  PlantRoots{tree(), input_, inputOffsets_, roots_.span(), eventOfRow, rootTags_});
  }

  /// Counted from the first node that has not been seen before.
  Selection newUnstableNodes() {
    const int count = nodes_.size() - seenNodes_;
    auto flags = queue_.allocate<int>(count);
    queue_.launch(
        count, FlagUnstableNodes{nodes_.span().slice(seenNodes_, count), flags, eventOfNode_.extend(count)});
    seenNodes_ = nodes_.size();
    return {queue_, flags};
  }

  void runWave() {
    const int firstNew = seenNodes_;
    const Selection unstable = newUnstableNodes();
    const int count = unstable.size + redrawing_.size();
    if (count == 0) {
      return;
    }
    const int firstDecay = addDecays(count);
    auto kinds = queue_.allocate<int>(count);
    auto daughters = queue_.allocate<int>(count);
    auto records = queue_.allocate<Packed<int>>(count);
    auto origins = queue_.allocate<int>(count);
    const WaveDraws draws{records, origins};
    const auto choose = [&](Span<const int> listed, int listedFrom, int place) {
      queue_.launch(listed.size(), ChooseModes{tables_, tree(), listed, listedFrom, firstDecay, place, draws,
                                               kinds, daughters});
    };
    choose(unstable.span(), firstNew, 0);
    choose(redrawing_.span(), 0, unstable.size);
    redrawing_.clear();
    makeDaughters(firstDecay, draws, kinds, daughters);
  }

  void makeDaughters(int firstDecay, const WaveDraws& draws, Span<int> kinds, Span<int> daughters) {
    const int count = kinds.size();
    // The offsets of the kinds follow those of the daughters, so that one copy fetches them and the total.
    auto offsets = queue_.allocate<int>(std::int64_t{count} + 2 + DecayKind::count);
    const Span<int> daughterOffsets = offsets.span().first(count + 1);
    prefixSum(queue_, daughters, daughterOffsets);
    const Span<int> places = daughters;
    groupByKey(queue_, kinds, offsets.span().slice(count + 1, DecayKind::count + 1), places);
    auto order = queue_.allocate<int>(count);
    invertPermutation(queue_, places, order);
    const std::vector<int> totals = queue_.download(offsets.span().slice(count, DecayKind::count + 2));
    const std::span<const int> starts = std::span{totals}.subspan(1);

    const int firstNode = addNodes(totals.front());
    const auto launch = [&]<class Kernel>(int from, int to, Kernel kernel) {
      const Span<const int> listed = order.span().slice(starts[from], starts[to] - starts[from]);
      kernel.list = {tables_, tree(), draws, listed, daughterOffsets, firstDecay, firstNode};
      queue_.launch(listed.size(), kernel);
    };
    launch(DecayKind::oneBody, DecayKind::twoBody, DecayToOne{});
    launch(DecayKind::twoBody, DecayKind::twoBodyWithLines, DecayToPair{});
    launch(DecayKind::twoBodyWithLines, DecayKind::twoBodyAligned, DecayToTwo{{}, false});
    launch(DecayKind::twoBodyAligned, DecayKind::threeBody, DecayToTwo{{}, true});
    launch(DecayKind::threeBody, DecayKind::fourBody, DecayToThree{});
    launch(DecayKind::fourBody, DecayKind::partonic, DecayToMany{});
    launch(DecayKind::partonic, DecayKind::closed, FlyToDecay{});
    result_.decays += starts[DecayKind::partonic];
    result_.undecayed += count - starts[DecayKind::closed];

    if (starts[DecayKind::closed] > starts[DecayKind::partonic]) {
      const Span<int> flags = places;
      queue_.launch(count, FlagPartonic{kinds, flags});
      const Selection partonic{queue_, flags};
      queue_.launch(partonic.size,
                    PickDecays{partonic.span(), {}, firstDecay, waiting_.extend(partonic.size)});
    }
  }

  void hadroniseWaiting() {
    Span<const int> listed = waiting_.span();
    Buffer<int> failed;
    int earlier = 0;
    for (const int copies : trialsPerCall) {
      if (listed.empty()) {
        break;
      }
      failed = hadronise(listed, copies, earlier);
      listed = failed.span();
      earlier += copies;
    }
    const int successes = waiting_.size() - listed.size();
    result_.partonic += successes;
    result_.decays += successes;
    if (!listed.empty()) {
      withdraw(listed);
    }
    waiting_.clear();
  }

  /// Returns the decays that got no hadrons.
  Buffer<int> hadronise(Span<const int> listed, int copies, int earlier) {
    const int stride = model_.mostPartonicProducts();
    const std::int64_t room = std::int64_t{listed.size()} * copies * stride;
    auto bodies = queue_.allocate<Packed<double>>(room);
    const int count = listed.size() * copies;
    PartonTrials trials{tables_, tree(), listed, copies, earlier, stride, bodies};
    queue_.launch(count, DrawPartons{trials});

    auto counts = queue_.allocate<int>(count);
    auto offsets = queue_.allocate<int>(count + 1);
    queue_.launch(count, CountPartons{trials, counts});
    prefixSum(queue_, counts, offsets);
    auto partons = queue_.allocate<Parton>(queue_.read(offsets.span(), count));
    auto lineages = queue_.allocate<Lineage<>>(count);
    queue_.launch(count, ListPartons{trials, offsets, partons, lineages});
    const HadronSystems made =
        model_.hadroniser().hadronise(queue_, PartonSystems{offsets, partons, lineages}, key_);

    const Span<int> daughters = counts.span().first(listed.size());
    const Span<int> daughterOffsets = offsets.span().first(listed.size() + 1);
    auto flags = queue_.allocate<int>(listed.size());
    queue_.launch(listed.size(), CountHadrons{trials, made.offsets, daughters, flags});
    prefixSum(queue_, daughters, daughterOffsets);
    const int firstNode = addNodes(queue_.read(daughterOffsets, listed.size()));
    trials.tree = tree();
    queue_.launch(listed.size(),
                  CollectHadrons{trials, made.offsets, made.hadrons, daughterOffsets, firstNode});

    const Selection failures{queue_, flags};
    auto failed = queue_.allocate<int>(failures.size);
    queue_.launch(failures.size, PickDecays{failures.span(), listed, 0, failed});
    return failed;
  }

  void withdraw(Span<const int> listed) {
    auto nodes = queue_.allocate<int>(listed.size());
    auto flags = queue_.allocate<int>(listed.size());
    queue_.launch(listed.size(), WithdrawDecays{tree(), listed, nodes, flags});
    const Selection again{queue_, flags};
    queue_.launch(again.size, PickDecays{again.span(), nodes, 0, redrawing_.extend(again.size)});
    result_.abandoned += listed.size();
    result_.undecayed += listed.size() - again.size;
  }

  void writeRecord() {
    const int added = nodes_.size() - roots_.size;
    const Span<const int> events = eventOfNode_.span().slice(roots_.size, added);
    auto addedOffsets = queue_.allocate<int>(inputOffsets_.size());
    auto places = queue_.allocate<int>(added);
    stableGroupByKey(queue_, events, addedOffsets, places);
    const RowOffsets offsets{inputOffsets_, addedOffsets};

    Particles& particles = result_.particles;
    auto sources = queue_.allocate<int>(std::int64_t{input_.pdgId.size()} + added);
    auto rowsInEvent = queue_.allocate<int>(nodes_.size());
    const Span<int> outputOffsets = particles.offsets.reset(queue_, inputOffsets_.size());
    queue_.launch(outputOffsets.size(), PlaceInputRows{offsets, outputOffsets, sources});
    queue_.launch(roots_.size, PlaceRoots{offsets, roots_.span(), eventOfNode_.span(), rowsInEvent});
    queue_.launch(added, PlaceNewNodes{offsets, places, events, roots_.size, rowsInEvent, sources});

    auto vertices = queue_.allocate<int>(decays_.size());
    auto decayed = queue_.zeros<int>(sources.size());
    queue_.launch(decays_.size(),
                  NameVertices{decays_.span(), rowsInEvent, outputOffsets, vertices, decayed});
    queue_.launch(sources.size(), WriteRows{tables_, tree(), sources, vertices, decayed, input_,
                                            resetParticles(queue_, particles, sources.size())});
  }

  Queue& queue_;
  const DecayModel& model_;
  DecayTables tables_;
  RandomKey<> key_;
  ParticlesIn input_;
  Span<const int> inputOffsets_;
  Buffer<Packed<int>> eventWords_;
  Buffer<int> counters_;
  Buffer<int> rootTags_;  ///< for each input row; 0 unless it is a root
  Selection roots_;
  GrowingArray<Packed<int>> nodes_;
  GrowingArray<Packed<double>> momenta_;
  GrowingArray<int> eventOfNode_;
  GrowingArray<Packed<int>> decays_;
  GrowingArray<Packed<double>> points_;
  GrowingArray<int> waiting_;    ///< partonic decays that have no daughters yet
  GrowingArray<int> redrawing_;  ///< nodes that need another mode
  int seenNodes_ = 0;
  DecayedEvents result_;
};

}  // namespace

DecayedEvents runCascade(Queue& queue, const DecayModel& model, const Particles& events,
                         const RandomKey<>& key, std::span<const std::uint64_t> numbers) {
  return Cascade{queue, model, events, key, numbers}.run();
}

}  // namespace bt::detail::cascade
