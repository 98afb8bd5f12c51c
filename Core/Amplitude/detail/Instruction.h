#pragma once

// The steps of a program. They work on slots, each of which holds one real number for each point.
//
// A real four-vector (t, x, y, z) or a Weyl spinor (re, im, re, im) takes four slots. A current is a block of
// these, one for each spin state of its legs; a complex vector has its imaginary block after the real one.

#include <cstdint>

namespace bt::amplitude {

/// `a`, `b` and `c` stand for the first three inputs. K is a momentum that flows in from the legs. The
/// `values` of a vertex or a product are 1 or -1.
enum class Operation : std::uint8_t {
  loadMomentum,         ///< values[0] times the momentum of leg numbers[0]
  addMomenta,           ///< a + b
  polarisations,        ///< both linear polarisations of a gluon with K = a
  sampledPolarisation,  ///< the one that bit numbers[0] of the point's term picks
  weylSpinors,          ///< the left-handed and the right-handed spinor for K = a
  diracSpinors,         ///< both helicities' left halves, then the right; values: mass, sign of energy
  pole,                 ///< 1 / (K^2 - values[0] + i values[1]) for K = a, as a complex number
  coupling,             ///< values[0] a + values[1] b, for the poles of the photon and of the heavy boson
  foldCouplings,        ///< sqrt(|a|^2 + |b|^2), as a complex number
  applyCoupling,        ///< the complex vector a times b, with the imaginary part numbers[0] slots on
  scaleVectors,         ///< the vectors a times the real number b
  topPropagator,   ///< in place on the left halves and the right halves a; K = b, its pole c; values: mass,
                   ///< width
  slash,           ///< the real vectors a on the spinors b; values: signs of time and space
  complexSlash,    ///< the same, with the imaginary parts of the vectors in c
  source,          ///< values[0] times the complex vector of the left spinors a and the right spinors b
  threeGluons,     ///< values[0] times the vertex of a and b, whose momenta are the next two inputs
  fourGluons,      ///< values[0] times the vertex of a, b and c
  vectorProduct,   ///< values[0] a.b, in one slot for each state
  spinorProduct,   ///< values[0] <a b>, with the imaginary parts after the real ones
  invariants,      ///< Indices numbers[0] to [1] are products of momenta in a, and those up to [2] sums
  relate,          ///< rows numbers[0] to [1] with the factors a, on amplitudes numbers[2] slots apart
  triangulate,     ///< the amplitudes numbers[0] to [1] of a, in an orthonormal basis of numbers[2] slots
  checkRelations,  ///< like relate, on the amplitudes b, of which there are states[1]; c is room for as many
                   ///< slots
  distrust,        ///< in place: -1, unless checkRelations has left a at 0 or less
  butterflies,     ///< sums and differences, in place, of numbers[0] amplitudes numbers[2] slots apart
  sumSquares,      ///< of colour entries numbers[0] to [1], on amplitudes numbers[2] slots apart
  clear,           ///< numbers[0] slots
  emit,            ///< numbers[0] slots of a become the results from row numbers[1] on
  repair,          ///< a becomes the result, where that is negative
};

struct Instruction {
  Operation operation{};
  bool adds = false;  ///< to what `out` holds already
  /// For each of a, b and c, the bits of the result's state that come from it. For amplitudes, the number of
  /// slots of each, less one.
  std::uint16_t states[3]{};
  int out = 0;
  int in[4]{};
  int numbers[3]{};
  double values[2]{};
};

/// One term of a linear combination of primitive amplitudes.
struct ColourEntry {
  double coefficient = 0;
  int primitive = 0;
  bool endsRow = false;
};

/// An entry of a step's table.
/// - invariants: slot c gets the product or the sum of those at a and b.
/// - relate: primitive a, with its factor in slot b. The first entry of a row has c further ones.
/// - triangulate: the amplitude at slot a goes to slot b of the result.
struct Indices {
  int a = 0, b = 0, c = 0;
};

/// Steps on amplitudes take so many slots at a time, if there are as many.
inline constexpr int fullTile = 8;

}  // namespace bt::amplitude
