#pragma once

// The grids and records of the tables, shared by the code that fills them and the code that reads them.

#include "Core/Compute/Records.h"

namespace bt::em::detail {

template <class Real>
struct Place {
  IntOf<Real> bin;
  Real fraction;
};

/// Octaves from 2^FirstExponent, each cut into 2^Bits equal bins. A float's bits are then its bin and its
/// place in the bin, so a look-up needs no logarithm.
template <int FirstExponent, int Octaves, int Bits>
struct OctaveGrid {
  static constexpr int bins = Octaves << Bits;
  static constexpr int nodes = bins + 1;

  template <class Int>
  BT_KERNEL static LaneLike<float, Int> node(Int index) {
    return bitCast<float>((index << shift) + firstBits);
  }

  /// Values off the grid go to its ends, and NaN to its start.
  template <RealLane Real>
  BT_KERNEL static Place<Real> locate(Real value) {
    const float last = bitCast<float>(firstBits + (bins << shift) - 1);
    const IntOf<Real> bits = bitCast<int>(clamp(value, node(0), last)) - firstBits;
    return {bits >> shift, convert<float>(bits & ((1 << shift) - 1)) * (1.0F / (1 << shift))};
  }

private:
  static constexpr int shift = 23 - Bits;
  static constexpr int firstBits = (127 + FirstExponent) << 23;
};

// 2^-20 GeV is 0.95 keV.
using LeptonGrid = OctaveGrid<-20, 34, 4>;
using PhotonGrid = OctaveGrid<-20, 34, 5>;
using BremsstrahlungGrid = OctaveGrid<-20, 34, 1>;
using PairGrid = OctaveGrid<-10, 24, 1>;
using RayleighGrid = OctaveGrid<-20, 14, 1>;
using ShellGrid = OctaveGrid<-20, 14, 4>;
/// In units of the range at the first node of LeptonGrid.
using RangeGrid = OctaveGrid<0, 46, 2>;

struct alignas(16) Node {
  float a, b, c, d;
};

template <RealLane Real>
BT_KERNEL Real between(Real low, Real high, Real fraction) {
  return fma(high - low, fraction, low);
}

/// The two nodes around a bin. Fetching the second as the first's next quad shares the address arithmetic.
template <class Real>
struct Bin {
  Quad<Real> low, high;

  BT_KERNEL Bin(Span<const Node> nodes, IntOf<Real> index) {
    const auto first = recordsAt(nodes, index);
    low = first.floats(0);
    high = first.floats(1);
  }

  BT_KERNEL Quad<Real> at(Real fraction) const {
    return {between(low.a, high.a, fraction), between(low.b, high.b, fraction),
            between(low.c, high.c, fraction), between(low.d, high.d, fraction)};
  }
};

/// `Int` is IntOf<Real>, which nvcc cannot match here.
template <class Grid, class Int, RealLane Real>
BT_KERNEL Quad<Real> interpolate(Span<const Node> nodes, Int row, Real energy) {
  const Place<Real> place = Grid::locate(energy);
  return Bin<Real>{nodes, row * Grid::nodes + place.bin}.at(place.fraction);
}

/// The same for a single quantity, of which each record holds the values at both ends of a bin.
template <class Grid, class Int, RealLane Real>
BT_KERNEL Real interpolateEnds(Span<const Node> ends, Int row, Real value) {
  const Place<Real> place = Grid::locate(value);
  const Quad<Real> bin = recordsAt(ends, row * Grid::bins + place.bin).floats(0);
  return between(bin.a, bin.b, place.fraction);
}

/// A spectrum of a variable from 0 to 1 is kept as its quantiles for the probabilities (i / cells)^2. They
/// crowd at 0, so that end is given to the spectrum's tip or tail.
inline constexpr int spectrumCells = 48;
inline constexpr int spectrumSize = spectrumCells + 1;

template <class Grid, class Int, RealLane Real>
BT_KERNEL Real sampleSpectrum(Span<const float> spectra, Int row, Real energy, Real uniform) {
  const Place<Real> place = Grid::locate(energy);
  const Real scaled = uniform * float{spectrumCells * spectrumCells};
  const Real cell = min(floor(sqrt(scaled)), float{spectrumCells - 1});
  const Real within = fma(-cell, cell, scaled) / fma(cell, 2.0F, 1.0F);
  const IntOf<Real> low = (row * Grid::nodes + place.bin) * spectrumSize + convert<int>(cell);
  const IntOf<Real> high = low + spectrumSize;
  return between(between(gather(spectra, low), gather(spectra, low + 1), within),
                 between(gather(spectra, high), gather(spectra, high + 1), within), place.fraction);
}

/// The Rayleigh spectra are in 1 - ln(1 + c sin^2(theta / 2)) / ln(1 + c), with c = (energy / this)^2.
inline constexpr float rayleighScale = 1e-6F;

/// The shells that a photon of one energy may ionise, of any of a material's elements: the three likeliest,
/// and the others as one.
struct Shells {
  Node cumulativeShare, bindingEnergy;
};

/// Each member is one quad; the enumerators number them.
struct alignas(16) LeptonConstants {
  enum { lossQuad, limitQuad, coreQuad, tailQuad, atomQuad, splitQuad };

  struct {
    float electronThreshold, photonThreshold, excitationEnergy;
    float dielectric;  ///< (plasma energy / electron mass)^2
  } loss;
  /// Urban's step limit.
  struct {
    float reach;  ///< farthest straight distance over range
    float linear, quadratic, shortest;
  } limit;
  /// Urban's width.
  struct {
    float constant, logarithmic, inverseRadiationLength;
    float inverseFirstRange;  ///< the unit of RangeGrid
  } core;
  /// Urban's tail exponent.
  Node tail;
  /// Wentzel's cross section, in w = p^2 (1 - cos theta): strength / (w + screening)^2 / (1 + size w)^2.
  struct {
    float strength, electronShare, screening, size;
  } atom;
  /// How Wentzel's collisions are split into soft and hard.
  struct {
    float softPerLength, longestStep, electronLogarithm, unused;
  } split;
};

}  // namespace bt::em::detail
