#pragma once

// The Drell-Yan cross section on a unit cube, summed over the leptons' angles and the parton's.
//
// MC@NLO splits it in two. The real emission less the shower's first has an outgoing parton, and the squared
// mass M^2 / x. All the rest has the Born term's kinematics. Because the shower's first emission is Catani
// and Seymour's dipole in all of its phase space, that rest is the Born term with corrected densities.

#include "Core/Pdf/detail/AlphaSLanes.h"
#include "Core/Pdf/detail/DensityLanes.h"
#include "Core/Qcd/Constants.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail {

/// A fermion's couplings to the photon and the Z, in units of e.
struct NeutralCouplings {
  double charge, left, right;
};

/// The Born cross section of a quark and its antiquark, by whether the quark has the lepton's helicity.
struct BornParts {
  double same, opposite;
};

struct PairScales {
  double fixed2;  ///< 0 for the pair's mass
  double renormalisationFactor2, factorisationFactor2;

  BT_KERNEL double renormalisation2(double mass2) const { return renormalisationFactor2 * base2(mass2); }
  BT_KERNEL double factorisation2(double mass2) const { return factorisationFactor2 * base2(mass2); }

private:
  BT_KERNEL double base2(double mass2) const { return fixed2 > 0 ? fixed2 : mass2; }
};

struct PairModel {
  double s;
  double zMass, zWidth;
  double bornUnit;                     ///< 4 pi alpha^2 / 9 [pb GeV^2]
  double firstPeak, lastPeak;          ///< the range of peakVariable
  NeutralCouplings lepton, quarks[2];  ///< up type, then down type
  PairScales scales;
  bool nlo;
  DensityView densities;
  DensityView corrections;  ///< see CorrectDensities; its scale is the pair's mass
  AlphaSView coupling;

  /// Flat in it, points resolve the Z, and far from the Z they are flat in the logarithm of the mass.
  BT_KERNEL double peakVariable(double mass) const {
    return asinh((square(mass / zMass) - square(zMass / mass)) * 0.5 * zMass / zWidth);
  }

  BT_KERNEL BornParts born(int type, double mass2) const {
    const double offShell = mass2 - square(zMass);
    const double size = mass2 / (square(offShell) + square(zMass * zWidth));
    const NeutralCouplings& quark = quarks[type];
    const auto squared = [&](double product) {
      return square(quark.charge * lepton.charge + product * size * offShell) +
             square(product * size * zMass * zWidth);
    };
    const double unit = bornUnit / (4 * mass2);
    return {unit * (squared(quark.left * lepton.left) + squared(quark.right * lepton.right)),
            unit * (squared(quark.left * lepton.right) + squared(quark.right * lepton.left))};
  }
};

/// Which beam gives a gluon in place of its quark or antiquark.
enum class GluonFrom { neither, first, second };

/// `quark` is the code that the Born term takes from the first beam.
struct PairChannel {
  int quark;
  GluonFrom gluon;
};

/// A place in the cube. Without a real emission, `emission` has no meaning.
struct CubePoint {
  bool real;
  double mass, rapidity, emission;
};

class PairPoint {
public:
  bool real;
  double mass2;
  double x = 1;
  double fractions[2];
  double alphaS;
  BornParts parts[2];

  BT_KERNEL PairPoint(const PairModel& model, const CubePoint& at) : real{at.real} {
    const double range = model.lastPeak - model.firstPeak;
    const double growth = exp(model.firstPeak + at.mass * range);
    const double halfWidth = 0.5 * model.zWidth / model.zMass;
    const double offPeak = halfWidth * (growth - 1 / growth);  // sinh log(M^2 / mZ^2)
    mass2 = square(model.zMass) * exp(asinh(offPeak));
    volume_ = range * halfWidth * (growth + 1 / growth) / sqrt(1 + square(offPeak));
    double logTau = min(log(mass2 / model.s), 0.0);
    if (real) {
      x = exp(logTau * square(at.emission));
      volume_ *= -2 * at.emission * logTau * x;
      logTau *= 1 - square(at.emission);
    }
    volume_ *= -logTau;
    alphaS = alphaSAt(model.coupling, model.scales.renormalisation2(mass2));
    for (int i = 0; i < 2; ++i) {
      parts[i] = model.born(i, mass2);
      fractions[i] = exp(logTau * (i == 0 ? 1 - at.rapidity : at.rapidity));
      xf_[i] = densitiesAt(model.densities, fractions[i], model.scales.factorisation2(mass2));
      corrections_[i] =
          model.nlo && !real ? densitiesAt(model.corrections, fractions[i], mass2) : Densities<double>{};
    }
  }

  /// Calls visit(channel, rate) for each. With a real emission, the rate is for a remainder of 1.
  template <class Visit>
  BT_KERNEL void forChannels(const Visit& visit) const {
    constexpr int gluon = partonRow(pdg::gluon);
    const double coupling = alphaS / (2 * pi<double>);
    for (int quark = -pdg::bottom; quark <= pdg::bottom; ++quark) {
      if (quark == 0) {
        continue;
      }
      const double first = xf_[0].rows[partonRow(quark)];
      const double second = xf_[1].rows[partonRow(-quark)];
      const double unit = unitOf(quark);
      if (real) {
        visit(PairChannel{quark, GluonFrom::neither}, unit * coupling * qcd::cF * first * second);
        visit(PairChannel{quark, GluonFrom::first}, unit * coupling * qcd::tR * xf_[0].rows[gluon] * second);
        visit(PairChannel{quark, GluonFrom::second}, unit * coupling * qcd::tR * first * xf_[1].rows[gluon]);
      } else {
        const double correction =
            corrections_[0].rows[partonRow(quark)] * second + first * corrections_[1].rows[partonRow(-quark)];
        visit(PairChannel{quark, GluonFrom::neither}, unit * (first * second + coupling * correction));
      }
    }
  }

  BT_KERNEL double bornRate() const {
    double sum = 0;
    for (int quark = -pdg::bottom; quark <= pdg::bottom; ++quark) {
      sum += quark == 0 ? 0 : unitOf(quark) * xf_[0].rows[partonRow(quark)] * xf_[1].rows[partonRow(-quark)];
    }
    return sum;
  }

  /// RealEmission::remainder, averaged over all angles.
  BT_KERNEL double meanRemainder(GluonFrom gluon) const {
    return !real ? 1 : (1 - x) * (gluon == GluonFrom::neither ? -2 : 0.5 + 1.5 * x);
  }

  /// Of its size at any angles, found by a scan. It grows as pT over the mass, by which the dipoles turn the
  /// axis.
  BT_KERNEL double largestRemainder(GluonFrom gluon) const {
    return !real ? 1 : (1 - x) * ((gluon == GluonFrom::neither ? 9 : 5) + 6.5 / sqrt(x));
  }

  /// What a trial is judged by before it has angles.
  BT_KERNEL double largestRate() const {
    const double annihilation = largestRemainder(GluonFrom::neither);
    const double compton = largestRemainder(GluonFrom::first);
    double sum = 0;
    forChannels([&](const PairChannel& channel, double rate) {
      sum += abs(rate) * (channel.gluon == GluonFrom::neither ? annihilation : compton);
    });
    return sum;
  }

private:
  BT_KERNEL double unitOf(int quark) const {
    return volume_ * (parts[quark & 1].same + parts[quark & 1].opposite);
  }

  double volume_;
  Densities<double> xf_[2], corrections_[2];
};

/// The cube's cells, each with a bound on largestRate. Layer 0 is the square without a real emission.
struct PairCells {
  static constexpr int masses = 32, rapidities = 16, emissions = 12;
  static constexpr int perLayer = masses * rapidities, count = (emissions + 1) * perLayer;

  /// Nodes lie on the cells' faces and halfway between.
  static constexpr int massNodes = 2 * masses + 1, rapidityNodes = 2 * rapidities + 1,
                       emissionNodes = 2 * emissions + 1;
  static constexpr int nodesPerLayer = massNodes * rapidityNodes, nodes = (emissionNodes + 1) * nodesPerLayer;

  Span<const double> bounds;
  Span<const double> limits;  ///< the summed chance of all cells up to each

  BT_KERNEL static CubePoint node(int index) {
    const int layer = index / nodesPerLayer;
    const int row = index % nodesPerLayer / massNodes;
    return {layer > 0, index % massNodes / (massNodes - 1.0), row / (rapidityNodes - 1.0),
            (layer - 1) / (emissionNodes - 1.0)};
  }

  BT_KERNEL static CubePoint inCell(int cell, double mass, double rapidity, double emission) {
    const int layer = cell / perLayer;
    const int row = cell % perLayer / masses;
    return {layer > 0, (cell % masses + mass) / masses, (row + rapidity) / rapidities,
            (layer - 1 + emission) / emissions};
  }

  BT_KERNEL int choose(double uniform) const {
    int high = count - 1;
    for (int low = -1; high - low > 1;) {
      const int middle = (low + high) / 2;
      (limits[middle] < uniform ? low : high) = middle;
    }
    return high;
  }
};

}  // namespace bt::detail
