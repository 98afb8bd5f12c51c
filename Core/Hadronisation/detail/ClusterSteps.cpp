#include "Core/Hadronisation/detail/ClusterSteps.h"

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/Hadronisation/detail/FissionKernels.h"
#include "Core/Hadronisation/detail/HadronKernels.h"
#include "Core/Hadronisation/detail/PartonKernels.h"

namespace bt::detail {
namespace {

/// Columns of one length, cut from one allocation.
class Slab {
public:
  /// Room for that many columns of four bytes; one of doubles counts twice.
  Slab(Queue& queue, int rows, int columns)
      : rows_{rows},
        // An odd number of cache lines keeps the columns in different cache sets.
        stride_{(rows / 32 + 1) * std::int64_t{32} + 16},
        words_{queue.allocate<std::uint32_t>(stride_ * columns)} {}

  template <class T>
  Span<T> take() {
    auto* start = reinterpret_cast<T*>(words_.span().data() + used_);
    used_ += stride_ * static_cast<std::int64_t>(sizeof(T) / sizeof(std::uint32_t));
    assert(used_ <= words_.size());
    return {start, rows_};
  }

  VectorColumns vectors() { return {take<double>(), take<double>(), take<double>()}; }
  DirectionColumns directions() { return {take<float>(), take<float>(), take<float>()}; }
  LineageColumns lineages() { return {take<std::uint32_t>(), take<std::uint32_t>(), take<std::uint32_t>()}; }

private:
  int rows_;
  std::int64_t stride_;
  std::int64_t used_ = 0;
  Buffer<std::uint32_t> words_;
};

struct Clusters {
  Clusters(Queue& queue, int capacity)
      : slab{queue, capacity, 22}, state{slab.vectors(),     slab.vectors(),   slab.take<double>(),
                                         slab.take<float>(), slab.take<int>(), slab.take<int>(),
                                         slab.take<int>(),   slab.take<int>(), slab.lineages()} {}

  void reserve(Queue& queue, int capacity) {
    if (capacity > state.mass.size()) {
      Clusters larger{queue, capacity + capacity / 2};
      larger.count = count;
      queue.launch(count, CopyClusters{state, larger.state});
      *this = std::move(larger);
    }
  }

  Slab slab;
  ClusterState state;
  int count = 0;
};

/// Clusters that may have to split, and a flag for those that do.
struct Candidates {
  Candidates(Queue& queue, int count)
      : clusters{queue.allocate<int>(count)}, heavy{queue.allocate<int>(count)} {}

  Buffer<int> clusters, heavy;
};

void report(Fault fault) {
  switch (fault) {
    case Fault::none:
      return;
    case Fault::brokenColourFlow:
      throw InputError(
          "the colour flow is broken: each tag must be the colour of one final parton and the "
          "anticolour of another, and fit their flavours; proton collisions need BeamRemnants first");
    case Fault::unknownParton:
      throw InputError(
          "a final particle is coloured, but is no gluon, no quark up to b and no diquark of d, u and s");
    case Fault::notFinite:
      throw InputError("a parton's momentum or mass is not finite");
  }
}

class Steps {
public:
  Steps(Queue& queue, const ClusterTables& tables, const PartonSystems& systems, const RandomKey<>& key)
      : queue_{queue},
        parameters_{tables.parameters()},
        tables_{tables.on(queue)},
        systems_{systems},
        systemCount_{systems.lineages.size()},
        key_{key},
        counts_{queue.allocate<int>(systemCount_)},
        clusterOffsets_{queue.allocate<int>(systemCount_ + 1)} {}

  HadronSystems run() {
    auto [clusters, candidates] = form();
    while (splitHeavy(clusters, candidates)) {
    }
    return decay(clusters);
  }

private:
  std::pair<Clusters, Candidates> form() {
    Slab slab{queue_, systems_.partons.size(), 22};
    const PartonState partons{slab.vectors(),   slab.vectors(),     slab.take<double>(),
                              slab.take<int>(), slab.take<int>(),   slab.take<int>(),
                              slab.take<int>(), slab.take<float>(), slab.lineages()};
    auto fault = queue_.zeros<std::uint64_t>(1);
    queue_.launch(systemCount_, PreparePartons{parameters_, systems_, partons, counts_, fault});
    queue_.launch(systems_.partons.size(), SplitGluons{parameters_, key_, partons});
    prefixSum(queue_, counts_, clusterOffsets_);
    report(static_cast<Fault>(queue_.read(fault.span(), 0)));

    const int primary = queue_.read(clusterOffsets_.span(), systemCount_);
    Clusters clusters{queue_, 2 * primary + 2 * systemCount_};
    clusters.count = primary;
    Candidates candidates{queue_, primary};
    auto ends = queue_.allocate<ClusterEnds>(parameters_.reconnectionProbability > 0 ? primary : 0);
    auto triplets = queue_.allocate<int>(primary);
    auto antitriplets = queue_.allocate<int>(primary);
    queue_.launch(systemCount_,
                  PairEnds{parameters_.reconnectionProbability, systems_.offsets, clusterOffsets_, partons,
                           ends, triplets, antitriplets, clusters.state.next});
    queue_.launch(primary, FormClusters{tables_.fissionMass, partons, triplets, antitriplets, clusters.state,
                                        candidates.clusters, candidates.heavy});
    return {std::move(clusters), std::move(candidates)};
  }

  /// One generation. Every product is lighter than its parent by a light quark at least, so they end.
  bool splitHeavy(Clusters& clusters, Candidates& candidates) {
    auto chosen = queue_.allocate<int>(candidates.heavy.size());
    const int count = compact(queue_, candidates.heavy, chosen);
    if (count == 0) {
      return false;
    }
    clusters.reserve(queue_, clusters.count + count);
    Slab slab{queue_, count, 6};
    const Fissions fissions{slab.take<int>(), slab.take<float>(), slab.take<float>(), slab.directions()};
    Candidates products{queue_, 2 * count};
    queue_.launch(count, DrawFission{parameters_, tables_, key_, candidates.clusters, chosen, clusters.state,
                                     clusters.count, fissions, products.clusters, products.heavy});
    queue_.launch(count, SplitClusters{fissions, clusters.state, clusters.count});
    clusters.count += count;
    candidates = std::move(products);
    return true;
  }

  void chooseHadrons(const Clusters& clusters, const ClusterProducts& products) {
    Slab slab{queue_, clusters.count, 4};
    const PairSearch search{slab.take<float>(), slab.take<float>(), slab.take<int>(), slab.take<int>()};
    queue_.launch(clusters.count,
                  OpenChannels{parameters_.alignment, tables_, key_, clusters.state, products, search});

    // Each draw gives two trials. The rounds' lengths change the cost, but not the result.
    constexpr std::uint32_t roundEnds[] = {2, 5, 12, 500};
    std::uint32_t firstDraw = 0;
    Buffer<int> earlier;
    Buffer<int> chosen;
    int count = clusters.count;
    for (const std::uint32_t endDraw : roundEnds) {
      auto tried = queue_.allocate<int>(count);
      auto left = queue_.allocate<int>(count);
      queue_.launch(count, TryPairs{tables_, key_, clusters.state, search, firstDraw, endDraw, earlier,
                                    chosen, tried, left});
      chosen = queue_.allocate<int>(count);
      count = compact(queue_, left, chosen);
      if (count == 0) {
        break;
      }
      earlier = std::move(tried);
      firstDraw = endDraw;
    }
    queue_.launch(clusters.count, DrawHadronMasses{tables_, key_, clusters.state, search.slot, products});
  }

  HadronSystems decay(const Clusters& clusters) {
    Slab slab{queue_, clusters.count, 14};
    const ClusterProducts products{slab.take<int>(),   slab.take<int>(),   slab.take<int>(),
                                   slab.take<float>(), slab.take<float>(), slab.directions(),
                                   slab.vectors()};
    chooseHadrons(clusters, products);
    queue_.launch(systemCount_, SettleSingleHadrons{parameters_.lightestSingleHadron, tables_, key_,
                                                    clusterOffsets_, clusters.state, products, counts_});
    queue_.launch(clusters.count, DecayClusters{tables_.poleMass, clusters.state, products});

    HadronSystems made{queue_.allocate<int>(systemCount_ + 1), {}, clusters.count};
    prefixSum(queue_, counts_, made.offsets);
    made.hadrons = queue_.allocate<Hadron>(queue_.read(made.offsets.span(), systemCount_));
    queue_.launch(systemCount_, CollectHadrons{tables_.poleMass, clusterOffsets_, made.offsets,
                                               clusters.state, products, made.hadrons});
    return made;
  }

  Queue& queue_;
  const ClusterParameters& parameters_;
  TableViews tables_;
  PartonSystems systems_;
  int systemCount_;
  RandomKey<> key_;
  Buffer<int> counts_, clusterOffsets_;
};

}  // namespace

HadronSystems runClusterSteps(Queue& queue, const ClusterTables& tables, const PartonSystems& systems,
                              const RandomKey<>& key) {
  return Steps{queue, tables, systems, key}.run();
}

}  // namespace bt::detail
