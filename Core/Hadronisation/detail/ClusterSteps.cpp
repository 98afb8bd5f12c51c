#include "Core/Hadronisation/detail/ClusterSteps.h"

#include <optional>

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/Hadronisation/detail/FissionKernels.h"
#include "Core/Hadronisation/detail/FormationKernels.h"
#include "Core/Hadronisation/detail/PartonKernels.h"

namespace bt::detail {
namespace {

/// Becomes the slab's next column, of whatever type is asked for.
struct NextColumn {
  ColumnSlab& slab;

  template <class T>
  operator Span<T>() const {
    return slab.take<T>();
  }
};

struct Clusters {
  Clusters(Queue& queue, int capacity) : slab{queue, capacity, 80} {
    const NextColumn next{slab};
    state = {next, next, next, next};
    parents = slab.take<int>();
    heavy = slab.take<int>();
    chosen = slab.take<int>();
  }

  /// Returns the former arrays if there are new ones.
  std::optional<Clusters> reserve(Queue& queue, int capacity) {
    if (capacity <= parents.size()) {
      return {};
    }
    Clusters larger{queue, capacity + capacity / 2};
    larger.count = count;
    queue.launch(count, CopyClusters{state, larger.state, parents, larger.parents});
    return std::exchange(*this, std::move(larger));
  }

  ColumnSlab slab;
  ClusterState state;
  Span<int> parents, heavy, chosen;  ///< see SplitClusters
  int count = 0;
};

void report(const std::vector<int>& findings) {
  const auto found = [&](Fault fault) { return findings[static_cast<int>(fault)] != 0; };
  if (found(Fault::notFinite)) {
    throw InputError("a parton's momentum or mass is not finite, or its energy is 1e8 GeV or more");
  }
  if (found(Fault::unknownParton)) {
    throw InputError(
        "a final particle is coloured, but is no gluon, no quark up to b and no diquark of d, u and s");
  }
  if (found(Fault::brokenColourFlow)) {
    throw InputError(
        "the colour flow is broken: each tag must be the colour of one final parton and the "
        "anticolour of another, and fit their flavours; proton collisions need BeamRemnants first");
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
        partonCount_{systems.partons.size()},
        key_{key},
        bySystem_{queue, systemCount_ + PreparePartons::sizeClasses + 1, 16},
        counts_{bySystem_.take<int>().first(systemCount_)},
        clusterOffsets_{bySystem_.take<int>().first(systemCount_ + 1)},
        flags_{bySystem_.take<int>()},
        failed_{bySystem_.take<int>().first(systemCount_)},
        clusters_{queue, 2 * partonCount_ + 2 * systemCount_ + 1} {}

  ClusterYield run() {
    form();
    split();
    return decay();
  }

private:
  void form() {
    ColumnSlab slab{queue_, partonCount_, 224};
    const NextColumn next{slab};
    const PartonState partons{next, next, next, next, next, next, {next, next, next}};
    const Chains chains{next, next, counts_};
    const PartonEnds ends{{next, next, next, next}, {next, next, next, next}, next, next, next};
    const RoughClusters rough{{next, next, next, next, next}, {next, next, next, next, next}, next};

    const Span<int> findings = flags_.first(static_cast<int>(Fault::count));
    queue_.clear(findings);
    const Span<int> sizes = failed_;
    queue_.launch(systemCount_, PreparePartons{parameters_, tables_.partonKinds, systems_, partons, chains,
                                               sizes, findings});
    const std::vector<int> found = queue_.download(findings);
    report(found);
    queue_.launch(found[PreparePartons::chainCounter], FitChains{partons, chains});
    const Span<int> places = clusterOffsets_.first(systemCount_);
    const Span<int> order = sizes;
    groupByKey(queue_, sizes, flags_.first(PreparePartons::sizeClasses + 1), places);
    invertPermutation(queue_, places, order);
    queue_.launch(systemCount_, FitSystems{order, systems_.offsets, chains.fittedPartons, partons});
    queue_.launch(partonCount_, SplitGluons{parameters_, key_, partons, ends});
    const FormClusters formation{tables_.fissionMass, partons.lineage, partons.next,   ends,
                                 clusters_.state,     rough,           clusters_.heavy};
    queue_.launch(partonCount_, formation);
    if (parameters_.reconnectionProbability > 0) {
      queue_.launch(systemCount_,
                    ReconnectClusters{parameters_.reconnectionProbability, systems_.offsets, formation});
    }
    clusters_.count = partonCount_ + 1;
  }

  /// Every product is lighter than its parent by a light quark at least, so the generations end.
  void split() {
    Generation earlier;
    for (int candidates = partonCount_;;) {
      const Span<int> chosen = clusters_.chosen.first(candidates);
      const Generation made{clusters_.count, compact(queue_, clusters_.heavy.first(candidates), chosen)};
      if (made.fissions == 0) {
        return;
      }
      const auto holdsChosen = clusters_.reserve(queue_, made.first + made.fissions);
      queue_.launch(made.fissions,
                    SplitClusters{parameters_, tables_.ends, tables_.fissionMass, key_, clusters_.state,
                                  clusters_.parents, earlier, made, chosen, clusters_.heavy});
      clusters_.count += made.fissions;
      candidates = 2 * made.fissions;
      earlier = made;
    }
  }

  ClusterYield decay() {
    queue_.launch(systemCount_, CountClusters{systems_.offsets, clusters_.state.links, counts_});
    prefixSum(queue_, counts_, clusterOffsets_);
    const int count = queue_.read(clusterOffsets_, systemCount_);

    ColumnSlab slab{queue_, count + systemCount_ + 1, 32};
    const NextColumn next{slab};
    const Span<int> order = slab.take<int>();
    const Span<int> places = slab.take<int>().first(count + 1);
    const ClusterProducts products{order, next, next, next, next, next};
    queue_.launch(systemCount_,
                  OrderClusters{systems_.offsets, clusters_.state.links, clusterOffsets_, order});
    queue_.launch(count, ChoosePairs{parameters_.alignment, tables_, key_, clusters_.state, products});
    settleSingleHadrons(products, places.first(count));
    prefixSum(queue_, products.hadrons.first(count), places);

    ClusterYield made{queue_.allocate<int>(systemCount_ + 1), queue_.allocate<int>(systemCount_),
                      ColumnSlab{queue_, 2 * count, 36}};
    made.hadrons = {NextColumn{made.memory}, NextColumn{made.memory}};
    made.clusters = count;
    queue_.launch(count, DecayClusters{tables_.lines, tables_.poleMass, key_, clusters_.state, products,
                                       places, made.hadrons});
    queue_.launch(systemCount_, CountHadrons{clusterOffsets_, places, failed_, made.firsts, counts_});
    prefixSum(queue_, counts_, made.offsets);
    return made;
  }

  /// `scratch` has a place for each cluster.
  void settleSingleHadrons(const ClusterProducts& products, Span<int> scratch) {
    queue_.clear(failed_);
    const int singles = compact(queue_, products.fate.first(scratch.size()), scratch);
    if (singles == 0) {
      return;
    }
    const Span<int> hasSingles = flags_.first(systemCount_);
    queue_.clear(hasSingles);
    queue_.launch(singles, ChooseSingles{parameters_.lightestSingleHadron, tables_, key_, scratch,
                                         clusterOffsets_, clusters_.state, products, hasSingles, failed_});
    const Span<int> chosen = counts_;
    const int systems = compact(queue_, hasSingles, chosen);
    clusters_.reserve(queue_, clusters_.count + systems);
    queue_.launch(systems, FitSingles{chosen, clusterOffsets_, clusters_.state.bodies, clusters_.count,
                                      products, failed_});
  }

  Queue& queue_;
  const ClusterParameters& parameters_;
  TableViews tables_;
  PartonSystems systems_;
  int systemCount_, partonCount_;
  RandomKey<> key_;
  ColumnSlab bySystem_;
  Span<int> counts_, clusterOffsets_, flags_, failed_;
  Clusters clusters_;
};

}  // namespace

ClusterYield runClusterSteps(Queue& queue, const ClusterTables& tables, const PartonSystems& systems,
                             const RandomKey<>& key) {
  return Steps{queue, tables, systems, key}.run();
}

}  // namespace bt::detail
