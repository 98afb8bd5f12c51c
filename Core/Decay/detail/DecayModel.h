#pragma once

#include <memory>

#include "Core/Decay/Decayer.h"
#include "Core/Decay/detail/DecayTables.h"
#include "Core/Hadronisation/Hadroniser.h"

namespace bt::detail::cascade {

/// Everything that is constant: the tables for the kernels, and the hadroniser.
class DecayModel {
public:
  DecayModel(const DecayConfig& config, const ParticleTable& table);

  DecayTables tables(Queue& queue) const;
  /// There is one only if some mode is partonic.
  const Hadroniser& hadroniser() const { return *hadroniser_; }
  int mostPartonicProducts() const { return mostPartonicProducts_; }
  /// Of a mode without partons.
  int mostDaughters() const { return mostDaughters_; }

private:
  class Builder;

  std::unique_ptr<const Hadroniser> hadroniser_;
  int mostPartonicProducts_ = 0, mostDaughters_ = 0;
  int hashBits_ = 1;
  Column<int> tags_;
  Column<float> cumulative_;
  Column<Packed<int>> hashed_, mixing_, aliases_, outcomes_, modes_, products_, labels_, offspring_;
  Column<Packed<double>> pairs_, lines_;
};

}  // namespace bt::detail::cascade
