#include "Core/Decay/detail/Cascade.h"

#include <algorithm>

#include "Core/Compute/Primitives.h"
#include "Core/Decay/detail/ChoiceKernels.h"
#include "Core/Decay/detail/DaughterKernels.h"
#include "Core/Decay/detail/DecayModel.h"
#include "Core/Decay/detail/GrowingTree.h"
#include "Core/Decay/detail/Lists.h"
#include "Core/Decay/detail/ParentKernels.h"
#include "Core/Decay/detail/PartonicKernels.h"
#include "Core/Decay/detail/RecordKernels.h"

namespace bt::detail::cascade {
namespace {

/// Only hadronisation can lead a species back to itself; the table allows no other loop.
constexpr int maxWaves = 192;
constexpr int maxModeDraws = 8;
/// Partonic decays wait for every third wave, so that they share few launches.
constexpr int wavesPerHadronisation = 3;
/// The trials that a partonic decay gets in each call of the hadroniser.
constexpr int trialsPerCall[] = {1, 7, 24};

/// An event's new rows come in the order in which its vertices are made. That order does not depend on the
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
        roots_{input_.pdgId.size()},
        tree_{queue,
              key,
              {eventWords_, eventLineage(numbers.empty() ? 0 : numbers.front())},
              counters_,
              roots_},
        waiting_{queue, roots_ / 16},
        undecayed_{queue, 0} {}

  DecayedEvents run() && {
    plantRoots();
    for (int wave = 0; seenVertices_ < tree_.vertices() || waiting_.size() > 0; ++wave) {
      attemptsAllowed_ = wave < maxWaves ? maxModeDraws : 0;
      decayNewDaughters();
      if (wave % wavesPerHadronisation == wavesPerHadronisation - 1) {
        hadroniseWaiting();
      }
    }
    result_.undecayed = undecayed_.size();
    writeRecord();
    const std::vector<int> counters = queue_.download(counters_.span());
    result_.unknown = counters[DecayCounter::unknown];
    result_.redraws = counters[DecayCounter::redraws];
    return std::move(result_);
  }

private:
  /// See EventNumbers.
  static std::vector<Packed<int>> splitIntoWords(std::span<const std::uint64_t> numbers) {
    const auto jumps = [](std::uint64_t one, std::uint64_t next) {
      return next != one + 1 || (next ^ one) >> 32 != 0;
    };
    if (std::ranges::adjacent_find(numbers, jumps) == numbers.end()) {
      return {};
    }
    std::vector<Packed<int>> words;
    words.reserve(numbers.size());
    for (const std::uint64_t number : numbers) {
      const Lineage<> root = eventLineage(number);
      words.push_back({bitCast<int>(root.eventLow), bitCast<int>(root.eventHigh), 0, 0});
    }
    return words;
  }

  void plantRoots() {
    auto eventOfRow = queue_.allocate<int>(roots_);
    expandOffsets(queue_, inputOffsets_, eventOfRow);
    tree_.addNodes(roots_);
    tree_.addVertices(roots_);
    const DecayTree tree = tree_.view();
    queue_.launch(roots_, PlantRoots{tables_, tree, input_, inputOffsets_, eventOfRow});
    queue_.launch(roots_, ReadQuads{{input_.x, input_.y, input_.z, input_.time}, tree.points});
    queue_.launch(roots_, ReadQuads{{input_.px, input_.py, input_.pz, input_.mass}, tree.momenta});
  }

  /// Those of the vertices that have not been seen before.
  void decayNewDaughters() {
    const int first = std::exchange(seenVertices_, tree_.vertices());
    const List entries = listEntries(queue_, tree_.view().unstable.slice(first, seenVertices_ - first));
    runWave(entries.size, FindParents{.entries = entries.span(), .firstOrigin = first});
  }

  Wave startWave(int count) {
    if (std::int64_t{4} * count > waveFloats_.size()) {
      waveInts_ = queue_.allocate<int>(std::int64_t{7} * count);
      waveFloats_ = queue_.allocate<float>(std::int64_t{4} * count);
    }
    const Span<int> ints = waveInts_;
    const Span<float> floats = waveFloats_;
    const auto column = [count](auto all, int which) { return all.slice(which * count, count); };
    return {tree_.addVertices(count),
            tree_.addNodes(std::int64_t{2} * count),
            column(ints, 0),
            column(ints, 1),
            {column(ints, 2), column(ints, 3), column(ints, 4), column(ints, 5)},
            column(ints, 6),
            column(floats, 0),
            column(floats, 1),
            column(floats, 2),
            column(floats, 3)};
  }

  template <class ParentKernel>
  void runWave(int count, ParentKernel parents) {
    if (count == 0) {
      return;
    }
    const Wave wave = startWave(count);
    const DecayTree tree = tree_.view();
    parents.offspring = tables_.offspring;
    parents.tree = tree;
    parents.wave = wave;
    queue_.launch(count, parents);
    queue_.launch(count, ChooseModes{tables_, tree, wave, attemptsAllowed_});
    queue_.launch(count, DecayToPairs{tables_.pairs, tree, wave});
    finishRareKinds(wave);
  }

  void finishRareKinds(const Wave& wave) {
    const KindLists lists{queue_, wave.kinds};
    const auto launch = [&]<class Kernel>(int from, int to, int stride, Kernel kernel) {
      if (const Span<const int> listed = lists.of(from, to); !listed.empty()) {
        const int nodes = tree_.addNodes(std::int64_t{stride} * listed.size());
        kernel.list = {tables_, tree_.view(), wave, listed, nodes, stride};
        queue_.launch(listed.size(), kernel);
      }
    };
    launch(DecayKind::twoBodyWithLines, DecayKind::twoBodyAligned, 0, DecayToTwo{{}, false});
    launch(DecayKind::twoBodyAligned, DecayKind::threeBody, 0, DecayToTwo{{}, true});
    launch(DecayKind::threeBody, DecayKind::fourBody, 3, DecayToThree{});
    launch(DecayKind::fourBody, DecayKind::partonic, model_.mostDaughters(), DecayToMany{});

    const auto setAside = [&](int kind, GrowingArray<int>& vertices) {
      const Span<const int> listed = lists.of(kind, kind + 1);
      queue_.launch(listed.size(), PickDecays{listed, {}, wave.firstVertex, vertices.extend(listed.size())});
    };
    setAside(DecayKind::partonic, waiting_);
    setAside(DecayKind::closed, undecayed_);
    result_.decays += wave.kinds.size() - lists.of(DecayKind::partonic, DecayKind::count).size();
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
    waiting_.clear();
    result_.abandoned += listed.size();
    runWave(listed.size(), RepeatParents{.failed = listed});
  }

  /// Returns the decays that got no hadrons.
  Buffer<int> hadronise(Span<const int> listed, int copies, int earlier) {
    const int stride = model_.mostPartonicProducts();
    const std::int64_t room = std::int64_t{listed.size()} * copies * stride;
    auto bodies = queue_.allocate<Packed<double>>(room);
    const int count = listed.size() * copies;
    PartonTrials trials{tables_, tree_.view(), listed, copies, earlier, stride, bodies};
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
    const int total = queue_.read(daughterOffsets, listed.size());
    const int firstNode = tree_.addNodes(total);
    const int firstVertex = tree_.addVertices(total);
    trials.tree = tree_.view();
    queue_.launch(listed.size(), CollectHadrons{trials, made.offsets, made.hadrons, daughterOffsets,
                                                firstNode, firstVertex});

    const List failures = listFlagged(queue_, flags);
    auto failed = queue_.allocate<int>(failures.size);
    queue_.launch(failures.size, PickDecays{failures.span(), listed, 0, failed});
    return failed;
  }

  void writeRecord() {
    const DecayTree tree = tree_.view();
    const int events = inputOffsets_.size() - 1;
    const int decays = tree_.vertices() - roots_;
    // Their sum cannot overflow, as there are no more rows than nodes.
    auto rows = queue_.allocate<int>(events);
    queue_.launch(events, CountInputRows{inputOffsets_, rows});
    claimRows(queue_, tree.links.slice(roots_, decays), tree.daughters.slice(roots_, decays), rows,
              tree.firstRows.slice(roots_, decays));

    Particles& particles = result_.particles;
    const Span<int> offsets = particles.offsets.reset(queue_, events + 1);
    prefixSum(queue_, rows, offsets);
    auto sources = queue_.allocate<int>(queue_.read(offsets, events));
    const ParticlesOut output = resetParticles(queue_, particles, sources.size());
    queue_.launch(events, PlaceInputRows{inputOffsets_, offsets, sources});
    queue_.launch(decays, PlaceDaughters{tree, roots_, offsets, sources});
    auto nodes = queue_.allocate<int>(sources.size());
    queue_.launch(sources.size(), WriteLabels{tables_.labels, tree, sources, nodes, input_, output});
    queue_.launch(sources.size(),
                  WriteQuads{tree.points, sources, {output.x, output.y, output.z, output.time}});
    queue_.launch(sources.size(),
                  WriteQuads{tree.momenta, nodes, {output.px, output.py, output.pz, output.mass}});
    queue_.launch(undecayed_.size(), KeepFinal{tree, undecayed_.span(), inputOffsets_, input_.endVertex,
                                               offsets, output.status, output.endVertex});
  }

  Queue& queue_;
  const DecayModel& model_;
  DecayTables tables_;
  RandomKey<> key_;
  ParticlesIn input_;
  Span<const int> inputOffsets_;
  Buffer<Packed<int>> eventWords_;
  Buffer<int> counters_;
  int roots_;
  GrowingTree tree_;
  GrowingArray<int> waiting_;    ///< partonic decays that have no daughters yet
  GrowingArray<int> undecayed_;  ///< vertices at which no mode was open
  Buffer<int> waveInts_;
  Buffer<float> waveFloats_;
  int seenVertices_ = 0;
  int attemptsAllowed_ = 0;
  DecayedEvents result_;
};

}  // namespace

DecayedEvents runCascade(Queue& queue, const DecayModel& model, const Particles& events,
                         const RandomKey<>& key, std::span<const std::uint64_t> numbers) {
  return Cascade{queue, model, events, key, numbers}.run();
}

}  // namespace bt::detail::cascade
