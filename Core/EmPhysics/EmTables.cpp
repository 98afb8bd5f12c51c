#include "Core/EmPhysics/EmTables.h"

#include "Core/Base/Error.h"
#include "Core/EmPhysics/detail/CoupleTables.h"

namespace bt::em {
namespace {

using detail::CoupleTables;
using detail::Node;
using detail::PhotonGrid;

template <class T>
Column<T> joined(const std::vector<CoupleTables>& couples, std::vector<T> CoupleTables::*table) {
  std::vector<T> all;
  for (const CoupleTables& couple : couples) {
    all.insert(all.end(), (couple.*table).begin(), (couple.*table).end());
  }
  return all;
}

/// The rates are linear between the same nodes, so a bound at the nodes holds everywhere.
std::vector<Node> majorantsOf(const std::vector<CoupleTables>& couples,
                              const std::vector<std::vector<int>>& groups) {
  constexpr float roundingMargin = 1 + 1e-5F;
  std::vector<Node> majorants;
  for (const std::vector<int>& group : groups) {
    const auto highestAt = [&](int node) {
      float highest = 0;
      for (const int couple : group) {
        const Node& rates = couples.at(couple).photonRates[node];
        highest = max(highest, rates.a + rates.b + rates.c + rates.d);
      }
      return highest * roundingMargin;
    };
    for (int bin = 0; bin < PhotonGrid::bins; ++bin) {
      majorants.push_back({highestAt(bin), highestAt(bin + 1), 0, 0});
    }
  }
  return majorants;
}

void check(const Couple& couple) {
  checkMaterial(couple.material);
  for (const double threshold : {couple.thresholds.photon, couple.thresholds.electron}) {
    if (!(threshold >= lowestThreshold)) {
      throw InputError{concat("material '", couple.material.name, "': a production threshold is ", threshold,
                              " GeV; the lowest is ", lowestThreshold)};
    }
  }
}

}  // namespace

EmTables::EmTables(const std::vector<Couple>& couples, const std::vector<std::vector<int>>& groups,
                   const Executor& executor) {
  for (const Couple& couple : couples) {
    check(couple);
  }
  std::vector<CoupleTables> tables(couples.size());
  executor.forEach(static_cast<int>(couples.size()), [&](int i) {
    const auto [photon, electron] = couples[i].thresholds;
    tables[i] = detail::tabulate(couples[i].material,
                                 {min(photon, double{highestEnergy}), min(electron, double{highestEnergy})});
  });
  constants_ = joined(tables, &CoupleTables::constants);
  slowing_ = joined(tables, &CoupleTables::slowing);
  leptonRates_ = joined(tables, &CoupleTables::leptonRates);
  rangeGuesses_ = joined(tables, &CoupleTables::rangeGuesses);
  bremsstrahlungSpectra_ = joined(tables, &CoupleTables::bremsstrahlungSpectra);
  photonRates_ = joined(tables, &CoupleTables::photonRates);
  shells_ = joined(tables, &CoupleTables::shells);
  pairSpectra_ = joined(tables, &CoupleTables::pairSpectra);
  rayleighSpectra_ = joined(tables, &CoupleTables::rayleighSpectra);
  majorants_ = majorantsOf(tables, groups);
}

template <class SpanOf>
EmView EmTables::viewBy(SpanOf spanOf) const {
  return {spanOf(constants_),
          spanOf(slowing_),
          spanOf(leptonRates_),
          spanOf(rangeGuesses_),
          spanOf(bremsstrahlungSpectra_),
          spanOf(photonRates_),
          spanOf(shells_),
          spanOf(pairSpectra_),
          spanOf(rayleighSpectra_),
          spanOf(majorants_)};
}

EmView EmTables::view(Queue& queue) const {
  return viewBy([&](const auto& column) { return column.on(queue); });
}

EmView EmTables::hostView() const {
  return viewBy([](const auto& column) { return column.onHost(); });
}

}  // namespace bt::em
