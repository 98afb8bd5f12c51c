#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "Core/Amplitude/detail/Instruction.h"
#include "Core/Amplitude/detail/Legs.h"

namespace bt::amplitude {

/// The partons in their cyclic order.
using Ordering = std::array<std::uint8_t, mostPartons>;

/// For each parton with an outgoing colour, the parton with that anticolour; any other has `noParton`.
using Flow = std::array<std::uint8_t, mostPartons>;
inline constexpr std::uint8_t noParton = 0xFF;

struct Primitive {
  int pairing = 0;
  Ordering ordering{};

  bool operator<(const Primitive& other) const {
    return pairing != other.pairing ? pairing < other.pairing : ordering < other.ordering;
  }
};

/// The primitive amplitudes of a subprocess with their colour factors, for tr(t^a t^b) = delta^ab.
///
/// Gluons alone have the (n - 2)! orderings of Del Duca, Dixon and Maltoni (hep-ph/9910563). Each pairing of
/// k quark lines has the (n - 2)! / k! of Melia (arXiv:1304.7809), with the colour factors of Johansson and
/// Ochirov (arXiv:1507.00332).
class ColourBasis {
public:
  explicit ColourBasis(const Legs& legs);

  /// Pairing by pairing, in groups of `groupSize`.
  const std::vector<Primitive>& primitives() const { return primitives_; }
  /// The primitives of those pairings, by index.
  std::vector<int> primitivesOf(std::span<const int> pairings) const;

  /// 1, 4 or 8. The members of a group differ by exchanges within fixed pairs of gluons. These leave the
  /// colour matrix unchanged, so a Walsh-Hadamard transform of each group makes it block-diagonal.
  int groupSize() const { return 1 << exchanges_; }

  /// Combinations of the transformed `chosen` primitives whose squares add up to `factor` times the colour
  /// sum.
  std::vector<ColourEntry> colourSum(std::span<const int> chosen, double factor) const;

  /// Those that have an amplitude at leading colour.
  const std::vector<Flow>& leadingFlows() const { return leadingFlows_; }
  /// For each of those flows, its amplitude as a combination of the `chosen` primitives; maybe empty.
  std::vector<std::vector<ColourEntry>> flowAmplitudes(std::span<const int> chosen) const;

private:
  struct FlowTerm {
    int flow = 0;
    double coefficient = 0;
  };

  std::vector<Primitive> primitives_;
  int exchanges_ = 0;
  std::vector<double> matrix_;
  std::vector<Flow> leadingFlows_;
  std::vector<std::vector<FlowTerm>> leadingTerms_;  ///< for each primitive
};

}  // namespace bt::amplitude
