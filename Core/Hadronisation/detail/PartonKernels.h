#pragma once

// From partons to primary clusters.

#include "Core/Hadronisation/Hadroniser.h"
#include "Core/Hadronisation/detail/Kinematics.h"
#include "Core/Hadronisation/detail/Tables.h"

namespace bt::detail {

enum class Fault : std::uint64_t { none, brokenColourFlow, unknownParton, notFinite };

/// Follows the colour lines of each system, and puts its partons on their constituent masses.
struct PreparePartons {
  static constexpr KernelInfo info{"hadronisation", "PreparePartons", Lanes::one, 1024};
  ClusterParameters parameters;
  PartonSystems systems;
  PartonState state;
  Span<int> clusters;  ///< how many each system forms; none if it is too light
  Span<std::uint64_t> fault;

  BT_KERNEL void operator()(int system) const {
    const int begin = systems.offsets[system];
    const int end = systems.offsets[system + 1];
    Fault found = copy(system, begin, end);
    if (found == Fault::none && !connect(begin, end)) {
      found = Fault::brokenColourFlow;
    }
    if (found != Fault::none) {
      raiseTo(fault[0], static_cast<std::uint64_t>(found));
    }
    int count = 0;
    const bool byChain = !systems.byChain.empty() && systems.byChain[system] != 0;
    if (found == Fault::none && ((byChain && fitChains(begin, end)) || fitMasses(begin, end))) {
      for (int i = begin; i < end; ++i) {
        count += state.next[i] >= 0 ? 1 : 0;
      }
    }
    clusters[system] = count;
  }

private:
  BT_KERNEL Fault copy(int system, int begin, int end) const {
    const Lineage<> root = systems.lineages[system];
    Fault found = Fault::none;
    for (int i = begin; i < end; ++i) {
      const Parton& parton = systems.partons[i];
      const int flavour = flavourOf(parton.pdgId);
      const bool gluon = flavour == gluonFlavour;
      const bool triplet = (parton.pdgId > 0) == (flavour < quarkFlavours);
      if (flavour == noFlavour) {
        const bool vacant = (parton.pdgId | parton.colour | parton.anticolour) == 0;
        found = vacant ? found : Fault::unknownParton;
      } else if (!isFinite(parton.px + parton.py + parton.pz + parton.mass)) {
        found = Fault::notFinite;
      } else if ((parton.colour != 0) != (gluon || triplet) ||
                 (parton.anticolour != 0) != (gluon || !triplet) || parton.colour == parton.anticolour) {
        found = Fault::brokenColourFlow;
      }
      state.momentum.set(i, {parton.px, parton.py, parton.pz});
      state.mass[i] = parton.mass;
      state.flavour[i] = max(flavour, 0);
      state.next[i] = -1;
      state.previous[i] = -1;
      state.lineage.store(Items<1>{i, 1}, root.child(i - begin));
    }
    return found;
  }

  BT_KERNEL bool connect(int begin, int end) const {
    int openLines = 0;
    for (int i = begin; i < end; ++i) {
      openLines += systems.partons[i].anticolour != 0 ? 1 : 0;
      const int colour = systems.partons[i].colour;
      if (colour == 0) {
        continue;
      }
      // Showers list partons in colour order, so the search starts at the next one.
      int other = i;
      do {
        other = other + 1 < end ? other + 1 : begin;
      } while (other != i && systems.partons[other].anticolour != colour);
      if (other == i || state.previous[other] >= 0) {
        return false;
      }
      state.next[i] = other;
      state.previous[other] = i;
      --openLines;
    }
    return openLines == 0;
  }

  BT_KERNEL bool isAbsorbed(int i) const { return state.next[i] < 0 && state.previous[i] < 0; }

  BT_KERNEL double constituentMass(int i) const { return parameters.constituentMass[state.flavour[i]]; }

  /// Each open chain keeps its own momentum, so that a W's jets do not gain mass from the beam remnants.
  /// False if that leaves some parton out.
  BT_KERNEL bool fitChains(int begin, int end) const {
    int fitted = 0;
    for (int i = begin; i < end; ++i) {
      fitted += state.previous[i] < 0 && state.next[i] >= 0 ? fitChain(i) : 0;
    }
    return fitted == end - begin;
  }

  /// Returns how many partons it has, or 0 if it is too light.
  BT_KERNEL int fitChain(int first) const {
    const auto each = [&](auto visit) {
      for (int i = first; i >= 0; i = state.next[i]) {
        visit(i);
      }
    };
    ThreeVector<double> lost{};
    each([&](int i) { lost = lost + state.momentum.at(i); });
    if (!reshuffle(state.momentum, state.mass, each, [&](int i) { return constituentMass(i); })) {
      return 0;
    }
    // The way through the rest frame costs gamma^2 roundings, and near the beam gamma reaches thousands.
    int count = 0;
    int fastest = first;
    each([&](int i) {
      ++count;
      lost = lost - state.momentum.at(i);
      fastest = abs(state.momentum.z[i]) > abs(state.momentum.z[fastest]) ? i : fastest;
    });
    state.momentum.set(fastest, state.momentum.at(fastest) + lost);
    return count;
  }

  BT_KERNEL bool fitMasses(int begin, int end) const {
    const auto each = [&](auto visit) {
      for (int i = begin; i < end; ++i) {
        if (!isAbsorbed(i)) {
          visit(i);
        }
      }
    };
    while (!reshuffle(state.momentum, state.mass, each, [&](int i) { return constituentMass(i); })) {
      if (!absorbSoftestGluon(begin, end)) {
        return false;
      }
    }
    return true;
  }

  BT_KERNEL FourVector<double> momentumOf(int i) const {
    return onShell(state.momentum.at(i), state.mass[i]);
  }

  /// Merges the gluon and colour neighbour that have the least relative momentum.
  BT_KERNEL bool absorbSoftestGluon(int begin, int end) const {
    int gluon = -1;
    int neighbour = -1;
    double least = 0;
    for (int i = begin; i < end; ++i) {
      if (state.flavour[i] != gluonFlavour || state.next[i] == state.previous[i]) {
        continue;
      }
      for (int side = 0; side < 2; ++side) {
        const int other = side == 0 ? state.next[i] : state.previous[i];
        const double product = dot(momentumOf(i), momentumOf(other));
        if (gluon < 0 || product < least) {
          gluon = i;
          neighbour = other;
          least = product;
        }
      }
    }
    if (gluon < 0) {
      return false;
    }
    const FourVector<double> sum = momentumOf(gluon) + momentumOf(neighbour);
    state.momentum.set(neighbour, sum.p);
    state.mass[neighbour] = sqrt(max(dot(sum, sum), 0.0));
    state.next[state.previous[gluon]] = state.next[gluon];
    state.previous[state.next[gluon]] = state.previous[gluon];
    state.next[gluon] = -1;
    state.previous[gluon] = -1;
    return true;
  }
};

/// Splits each gluon into a light quark pair, isotropically. A quark is both its own ends.
struct SplitGluons {
  static constexpr KernelInfo info{"hadronisation", "SplitGluons", Lanes::doubles};
  ClusterParameters parameters;
  RandomKey<> key;
  PartonState state;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const auto [forFlavour, forCosine, forAzimuth, forReconnection] =
        state.lineage.load(items).template uniforms<float>(key, Draw::gluon);
    const Ints<N> before = items.load(state.flavour);
    const auto gluon = before == gluonFlavour;
    const Ints<N> popped = oneIf<Ints<N>>(forFlavour > parameters.gluonUpTo[0]) +
                           oneIf<Ints<N>>(forFlavour > parameters.gluonUpTo[1]);
    const Doubles<N> quarkMass = select(maskFor<Doubles<N>>(popped == strangeFlavour),
                                        Doubles<N>{parameters.constituentMass[strangeFlavour]},
                                        Doubles<N>{parameters.constituentMass[0]});
    const ThreeVector<Floats<N>> rough = direction(fma(forCosine, Floats<N>{2}, Floats<N>{-1}), forAzimuth);
    const ThreeVector<Doubles<N>> heading{convert<double>(rough.x), convert<double>(rough.y),
                                          convert<double>(rough.z)};

    const ThreeVector<Doubles<N>> momentum = state.momentum.load(items);
    const Doubles<N> mass = items.load(state.mass);
    const ThreeVector<Doubles<N>> quark =
        firstProduct(onShell(momentum, mass), mass, heading, quarkMass, quarkMass);
    const auto splits = maskFor<Doubles<N>>(gluon);
    state.momentum.store(items, select(splits, quark, momentum));
    state.antitripletMomentum.store(items, select(splits, momentum - quark, momentum));
    items.store(state.mass, select(splits, quarkMass, mass));
    items.store(state.flavour, select(gluon, popped, before));
    items.store(state.wasGluon, oneIf<Ints<N>>(gluon));
    items.store(state.reconnectionDraw, forReconnection);
  }
};

struct ClusterEnd {
  FourVector<double> momentum;
  int parton;
};

struct ClusterEnds {
  ClusterEnd triplet, antitriplet;
  double mass;
};

/// Pairs each triplet end with the antitriplet end of its colour. Then each cluster may swap ends with the
/// one for which that lowers the sum of their masses most: the plain model of Gieseke, Roehr and Siodmok,
/// "Colour reconnections in Herwig++" (2012).
struct PairEnds {
  static constexpr KernelInfo info{"hadronisation", "PairEnds", Lanes::one, 1024};
  float reconnectionProbability;
  Span<const int> partonOffsets, clusterOffsets;
  PartonState partons;
  Span<ClusterEnds> ends;  ///< scratch
  Span<int> tripletParton, antitripletParton, nextCluster;

  BT_KERNEL void operator()(int system) const {
    const int begin = clusterOffsets[system];
    const int end = clusterOffsets[system + 1];
    int parton = partonOffsets[system];
    for (int cluster = begin; cluster < end; ++cluster, ++parton) {
      while (partons.next[parton] < 0) {
        ++parton;
      }
      tripletParton[cluster] = parton;
      antitripletParton[cluster] = partons.next[parton];
      nextCluster[cluster] = cluster + 1 < end ? cluster + 1 : -1;
    }
    if (reconnectionProbability > 0 && end - begin > 2) {
      reconnect(begin, end);
    }
  }

private:
  BT_KERNEL static double massOf(const ClusterEnd& a, const ClusterEnd& b) {
    const FourVector<double> sum = a.momentum + b.momentum;
    return sqrt(dot(sum, sum));
  }

  /// The two halves of a gluon are a colour octet, and two diquarks could not always form hadrons.
  BT_KERNEL bool mayJoin(const ClusterEnd& a, const ClusterEnd& b) const {
    return a.parton != b.parton && min(partons.flavour[a.parton], partons.flavour[b.parton]) < quarkFlavours;
  }

  BT_KERNEL void reconnect(int begin, int end) const {
    for (int cluster = begin; cluster < end; ++cluster) {
      const int a = tripletParton[cluster];
      const int b = antitripletParton[cluster];
      const ClusterEnd triplet{onShell(partons.momentum.at(a), partons.mass[a]), a};
      const ClusterEnd antitriplet{onShell(partons.antitripletMomentum.at(b), partons.mass[b]), b};
      ends[cluster] = {triplet, antitriplet, massOf(triplet, antitriplet)};
    }
    // Neither end of the colour line may always go first.
    const bool backwards = convert<int>(partons.reconnectionDraw[tripletParton[begin]] * 0x1p20F) % 2 != 0;
    for (int step = 0; step < end - begin; ++step) {
      const int cluster = backwards ? end - 1 - step : begin + step;
      if (partons.reconnectionDraw[tripletParton[cluster]] < reconnectionProbability) {
        swapWithBest(cluster, begin, end);
      }
    }
  }

  BT_KERNEL void swapWithBest(int cluster, int begin, int end) const {
    const ClusterEnds one = ends[cluster];
    int best = cluster;
    double bestGain = 0;
    for (int other = begin; other < end; ++other) {
      const ClusterEnds& two = ends[other];
      const double gain =
          one.mass + two.mass - (massOf(one.triplet, two.antitriplet) + massOf(two.triplet, one.antitriplet));
      if (gain > bestGain && mayJoin(one.triplet, two.antitriplet) && mayJoin(two.triplet, one.antitriplet)) {
        best = other;
        bestGain = gain;
      }
    }
    if (best != cluster) {
      setAntitriplet(cluster, ends[best].antitriplet);
      setAntitriplet(best, one.antitriplet);
    }
  }

  BT_KERNEL void setAntitriplet(int cluster, const ClusterEnd& antitriplet) const {
    ends[cluster].antitriplet = antitriplet;
    ends[cluster].mass = massOf(ends[cluster].triplet, antitriplet);
    antitripletParton[cluster] = antitriplet.parton;
  }
};

struct FormClusters {
  static constexpr KernelInfo info{"hadronisation", "FormClusters", Lanes::doubles};
  Span<const float> fissionMass;
  PartonState partons;
  Span<const int> tripletParton, antitripletParton;
  ClusterState clusters;
  Span<int> candidates, heavy;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const Ints<N> a = items.load(tripletParton);
    const Ints<N> b = items.load(antitripletParton);
    const Real firstMass = gather(partons.mass, a);
    const Real secondMass = gather(partons.mass, b);
    const FourVector<Real> first = onShell(partons.momentum.at(a), firstMass);
    const FourVector<Real> total = first + onShell(partons.antitripletMomentum.at(b), secondMass);
    const Real mass = max(sqrt(dot(total, total)), firstMass + secondMass);
    // In the rest frame, taking E - p off the first end's energy leaves a massless vector along it.
    const Real momentum = twoBodyMomentum(mass, firstMass, secondMass);
    const Real surplus = sqrt(fma(momentum, momentum, firstMass * firstMass)) - momentum;

    const Ints<N> triplet = gather(partons.flavour, a);
    const Ints<N> antitriplet = gather(partons.flavour, b);
    clusters.momentum.store(items, total.p);
    clusters.axis.store(items, addScaled(-surplus / mass, total.p, first.p));
    items.store(clusters.mass, mass);
    items.store(clusters.roughMass, roughMassOf(mass));
    items.store(clusters.triplet, triplet);
    items.store(clusters.antitriplet, antitriplet);
    items.store(clusters.leading, Ints<N>{leadingTriplet | leadingAntitriplet} -
                                      gather(partons.wasGluon, a) * leadingTriplet -
                                      gather(partons.wasGluon, b) * leadingAntitriplet);
    clusters.lineage.store(items, partons.lineage.at(a));
    items.store(candidates, items.index());
    items.store(heavy,
                oneIf<Ints<N>>(roughMassOf(mass) >= gather(fissionMass, endsOf(triplet, antitriplet))));
  }
};

}  // namespace bt::detail
