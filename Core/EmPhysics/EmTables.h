#pragma once

#include <vector>

#include "Core/Compute/Column.h"
#include "Core/Compute/Executor.h"
#include "Core/EmPhysics/EmView.h"
#include "Core/EmPhysics/Thresholds.h"

namespace bt::em {

/// A material with its production thresholds. Kernels name one by its place in the list.
struct Couple {
  Material material;
  Thresholds thresholds;
};

/// The tables of electromagnetic physics, built once and then only read.
class EmTables {
public:
  /// Each group lists couples, and gets a row for photonMajorant. Throws an InputError for a bad material,
  /// and for a threshold below lowestThreshold.
  explicit EmTables(const std::vector<Couple>& couples, const std::vector<std::vector<int>>& groups = {},
                    const Executor& executor = {});

  EmView view(Queue& queue) const;
  EmView hostView() const;

private:
  template <class SpanOf>
  EmView viewBy(SpanOf spanOf) const;

  Column<detail::LeptonConstants> constants_;
  Column<detail::Node> slowing_, leptonRates_, rangeGuesses_;
  Column<float> bremsstrahlungSpectra_;
  Column<detail::Node> photonRates_;
  Column<detail::Shells> shells_;
  Column<float> pairSpectra_, rayleighSpectra_;
  Column<detail::Node> majorants_;
};

}  // namespace bt::em
