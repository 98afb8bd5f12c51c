#pragma once

#include "Core/Compute/FourVector.h"
#include "Core/Compute/Items.h"
#include "Core/Compute/Records.h"
#include "Core/HardProcess/IntegrandConfig.h"

namespace bt::detail {

/// (hbar c)^2 in pb GeV^2.
inline constexpr double picobarns = 0.3893793721e9;

struct ChooseScales {
  static constexpr KernelInfo info{"hard_process", "ChooseScales", Lanes::doubles};
  static constexpr double lowestDynamicScale = 1;  ///< in GeV

  ScaleChoice scale;
  Bias bias;
  int points, legs, firstParton, firstJet;
  Span<const double> momenta;
  Span<double> factorisation2, renormalisation2, biases;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const auto leg = [&](int index) {
      const auto component = [&](int c) { return items.load(momenta, (4 * index + c) * points); };
      return FourVector<Real>{component(0), {component(1), component(2), component(3)}};
    };
    const auto transverseMass = [](const FourVector<Real>& k) {
      return sqrt(abs((k.e - k.p.z) * (k.e + k.p.z)));
    };

    Real partons{0}, leadingJet{0}, leptons{0}, boson{0}, mass{0};
    if (scale.kind != ScaleChoice::Kind::fixed || bias.variable != Bias::Variable::none) {
      for (int i = firstParton; i < legs; ++i) {
        const Real transverse = transverseMass(leg(i));
        partons += transverse;
        leadingJet = i >= firstJet ? max(leadingJet, transverse) : leadingJet;
      }
      if (firstParton > 2) {
        leptons = transverseMass(leg(2)) + transverseMass(leg(3));
        boson = transverseMass(leg(2) + leg(3));
      }
      mass = 2.0 * sqrt(leg(0).e * leg(1).e);
    }

    Real central{scale.value};
    if (scale.kind != ScaleChoice::Kind::fixed) {
      const Real ht = partons + (scale.kind == ScaleChoice::Kind::halfHt ? leptons : boson);
      central = max(scale.kind == ScaleChoice::Kind::mass ? mass : 0.5 * ht, Real{lowestDynamicScale});
    }
    items.store(factorisation2, square(central * scale.factorisationFactor));
    items.store(factorisation2, square(central * scale.factorisationFactor), points);
    items.store(renormalisation2, square(central * scale.renormalisationFactor));

    Real factor{1};
    if (bias.variable != Bias::Variable::none) {
      const Real value = bias.variable == Bias::Variable::leadingJetPt ? leadingJet
                         : bias.variable == Bias::Variable::ht         ? partons + leptons
                                                                       : mass;
      factor = exp(bias.power * log(1.0 + value / bias.reference));
    }
    items.store(biases, factor);
  }
};

/// Interpolates a table of 1 / alpha_s, which is almost linear in log(Q^2). It starts at Q = 1 GeV.
struct RunCoupling {
  static constexpr KernelInfo info{"hard_process", "RunCoupling", Lanes::doubles};
  static constexpr int knots = 1024;
  static constexpr double step = 1.0 / 32;

  Span<const double> table, q2;
  Span<double> alphaS;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Doubles<N> place = clamp(log(items.load(q2)) / step, 0.0, knots - 2.0);
    const Ints<N> knot = convert<int>(floor(place));
    const Doubles<N> low = gather(table, knot);
    items.store(alphaS, 1.0 / fma(place - floor(place), gather(table, knot + 1) - low, low));
  }
};

/// Multiplies flux, densities, coupling, matrix element and phase space.
struct FinishWeights {
  static constexpr KernelInfo info{"hard_process", "FinishWeights", Lanes::doubles};

  int strongOrder;
  double s;
  Span<const int> initialOffsets;
  Span<const Packed<int>> initialStates;
  Span<const int> groups, order;  ///< the groups rise
  Span<const double> fractions, densities, alphaS, biases, squared, volumes;
  Span<double> weights, rates;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const int points = groups.size();
    const Ints<N> own = items.load(groups);
    Real luminosity{0}, size{0};
    for (int group = laneAt(own, 0); group <= laneAt(own, N - 1); ++group) {
      Real sum{0}, sizes{0};
      for (int i = initialOffsets[group]; i < initialOffsets[group + 1]; ++i) {
        const Packed<int>& state = initialStates[i];
        Real term{1.0 * state.c};
        if (!densities.empty()) {
          term *=
              items.load(densities, 2 * state.a * points) * items.load(densities, (2 * state.b + 1) * points);
        }
        sum += term;
        sizes += abs(term);
      }
      const auto isOwn = convert<double>(own) == 1.0 * group;
      luminosity = select(isOwn, sum, luminosity);
      size = select(isOwn, sizes, size);
    }
    const Real tau = items.load(fractions) * items.load(fractions, points);
    Real rest = picobarns / (2 * s) * items.load(squared) * items.load(volumes) / square(tau);
    const Real coupling = 4 * pi<double> * items.load(alphaS);
    for (int power = 0; power < strongOrder; ++power) {
      rest *= coupling;
    }
    const Real rate = size * rest * items.load(biases);
    const Real invalid = rate - rate;  // 0, or NaN for an infinity too
    const Ints<N> place = items.load(order);
    items.scatter(weights, place, luminosity * rest + invalid);
    items.scatter(rates, place, rate + invalid);
  }
};

}  // namespace bt::detail
