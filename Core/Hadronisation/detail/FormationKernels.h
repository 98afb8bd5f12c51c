#pragma once

// From partons to primary clusters.

#include "Core/Compute/RowGather.h"
#include "Core/Hadronisation/detail/Kinematics.h"
#include "Core/Hadronisation/detail/State.h"
#include "Core/Hadronisation/detail/Tables.h"

namespace bt::detail {

struct MomentumColumns {
  Span<double> e, x, y, z;

  template <int N>
  BT_KERNEL void store(Items<N> items, const FourVector<Doubles<N>>& momentum) const {
    items.store(e, momentum.e);
    items.store(x, momentum.p.x);
    items.store(y, momentum.p.y);
    items.store(z, momentum.p.z);
  }

  /// From Items or a RowPicker.
  template <int N, class Rows>
  BT_KERNEL FourVector<Doubles<N>> load(const Rows& rows) const {
    using Values = Span<const double>;
    return {rows.load(Values{e}), {rows.load(Values{x}), rows.load(Values{y}), rows.load(Values{z})}};
  }
};

/// The two ends of each parton: a quark is both.
struct PartonEnds {
  static constexpr int fromShower = 16;

  MomentumColumns triplet, antitriplet;
  Span<float> mass;
  Span<int> kind;  ///< the flavour, and fromShower unless it was a gluon
  Span<float> reconnectionDraw;
};

/// Splits each gluon into a light quark pair, isotropically.
struct SplitGluons {
  static constexpr KernelInfo info{"hadronisation", "SplitGluons", Lanes::floats, 8192, 2};
  ClusterParameters parameters;
  RandomKey<> key;
  PartonState state;
  PartonEnds ends;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const Lineage<N> lineage = state.lineage.load(items).child(0U);
    items.store(state.lineage.item, lineage.item);
    const auto [forFlavour, forCosine, forAzimuth, forReconnection] =
        lineage.template uniforms<float>(key, Draw::gluon);
    const Ints<N> before = items.load(state.flavour);
    const auto gluon = before == gluonFlavour;
    const auto strange = forFlavour > parameters.gluonUpTo[1];
    const Ints<N> popped = oneIf<Ints<N>>(forFlavour > parameters.gluonUpTo[0]) + oneIf<Ints<N>>(strange);
    items.store(ends.kind, select(gluon, popped, before + PartonEnds::fromShower));
    items.store(ends.reconnectionDraw, forReconnection);

    const Floats<N> cosine = fma(forCosine, Floats<N>{2}, Floats<N>{-1});
    const Floats<N> sine = sqrt(fma(-cosine, cosine, Floats<N>{1}));
    const SinCos<Floats<N>> azimuth = randomAzimuth(forAzimuth);
    const FourVector<Real> momentum = gatherMomentum(state.fitted, items.index());
    // Any axis will do, and one against the flight loses no digits.
    const Heading<Real> heading{
        {0.0, 0.0, copySign(Real{1}, -momentum.p.z)},
        convert<double>(cosine),
        {convert<double>(sine * azimuth.cos), convert<double>(sine * azimuth.sin), 0.0}};
    const Real quarkMass = select(maskFor<Real>(strange), Real{parameters.constituentMass[strangeFlavour]},
                                  Real{parameters.constituentMass[0]});
    const FourVector<Real> quark = firstProductAlong(
        heading, momentum, Real{parameters.constituentMass[gluonFlavour]}, quarkMass, quarkMass);
    const auto splits = maskFor<Real>(gluon);
    ends.triplet.store(items, select(splits, quark, momentum));
    ends.antitriplet.store(items, select(splits, momentum - quark, momentum));
    items.store(ends.mass, convert<float>(select(splits, quarkMass, items.load(state.mass))));
  }
};

/// One end of a cluster, in a form that gives the mass of two in float however fast they are.
template <class Real>
struct RoughEnd {
  ThreeVector<Real> velocity;
  Real energy;
  Real inertia;  ///< mass^2 / energy

  BT_KERNEL friend Real massOf(const RoughEnd& a, const RoughEnd& b) {
    const ThreeVector<Real> apart = a.velocity - b.velocity;
    return sqrt(fma(a.energy * b.energy, dot(apart, apart), (a.energy + b.energy) * (a.inertia + b.inertia)));
  }
};

struct RoughEndColumns {
  Span<float> x, y, z, energy, inertia;

  template <int N>
  BT_KERNEL void store(Items<N> items, const FourVector<Doubles<N>>& momentum, Floats<N> mass) const {
    const Floats<N> roughEnergy = convert<float>(momentum.e);
    const Floats<N> inverse = 1.0F / roughEnergy;
    const ThreeVector<Floats<N>> velocity = inverse * convertVector<float>(momentum.p);
    items.store(x, velocity.x);
    items.store(y, velocity.y);
    items.store(z, velocity.z);
    items.store(energy, roughEnergy);
    items.store(inertia, square(mass) * inverse);
  }

  template <class Load>
  BT_KERNEL auto read(Load load) const {
    return RoughEnd<decltype(load(x))>{{load(x), load(y), load(z)}, load(energy), load(inertia)};
  }
};

/// What colour reconnection needs of the primary clusters.
struct RoughClusters {
  RoughEndColumns triplet, antitriplet;
  Span<float> mass;
};

/// Pairs each triplet end with the antitriplet end that `partner` names.
struct FormClusters {
  static constexpr KernelInfo info{"hadronisation", "FormClusters", Lanes::floats, 8192, 2};
  Span<const float> fissionMass;
  LineageColumns lineages;
  Span<int> partner;
  PartonEnds ends;
  ClusterState clusters;
  RoughClusters rough;
  Span<int> heavy;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const Ints<N> other = items.load(partner);
    const auto real = other >= 0;
    const RowPicker<N> others{max(other, 0), real, partner.size()};
    const Floats<N> firstMass = items.load(ends.mass);
    const Floats<N> secondMass = others.load(Span<const float>{ends.mass});
    const FourVector<Real> first = ends.triplet.load<N>(items);
    const FourVector<Real> second = ends.antitriplet.load<N>(others);
    rough.triplet.store(items, first, firstMass);
    rough.antitriplet.store(items, second, secondMass);

    const FourVector<Real> total = first + second;
    const Real mass =
        sqrt(max(dot(total, total), convert<double>(square(firstMass + secondMass) * roughness)));
    const Floats<N> nearMass = convert<float>(mass);
    items.store(rough.mass, nearMass);
    // In the rest frame, taking E - p off the first end's energy leaves a massless vector along it.
    const Floats<N> sum = firstMass + secondMass;
    const Floats<N> difference = firstMass - secondMass;
    const Floats<N> root = sqrt(max((nearMass - sum) * (nearMass + sum), 0.0F)) *
                           sqrt(max((nearMass - difference) * (nearMass + difference), 0.0F));
    const Floats<N> share = 2.0F * square(firstMass) / (fma(sum, difference, square(nearMass)) + root);
    const ThreeVector<Floats<N>> axis =
        unit(convertVector<float>(addScaled(-convert<double>(share), total.p, first.p)));

    constexpr int fromShower = PartonEnds::fromShower;
    const Ints<N> firstKind = items.load(ends.kind);
    const Ints<N> secondKind = others.load(Span<const int>{ends.kind});
    const ClusterTag<N> tag{lineages.load(items), firstKind & (fromShower - 1), secondKind & (fromShower - 1),
                            select(firstKind >= fromShower, Ints<N>{leadingTriplet}, 0) |
                                select(secondKind >= fromShower, Ints<N>{leadingAntitriplet}, 0)};
    const Floats<N> roughMass = nearMass * roughness;
    clusters.set<N>(items.index(), tag, {axis, roughMass}, {total.p, mass});
    items.store(clusters.links, ((items.index() + 1) << 1) + oneIf<Ints<N>>(real));
    items.store(heavy, oneIf<Ints<N>>(real && roughMass >= gather(fissionMass, tag.ends())));
  }
};

/// Each cluster may swap ends with the one for which that lowers the sum of their masses most: the plain
/// model of Gieseke, Roehr and Siodmok, "Colour reconnections in Herwig++" (2012). The lanes hold one
/// system's clusters.
struct ReconnectClusters {
  /// A vector may reach into the next system, which no other thread must change meanwhile.
  static constexpr KernelInfo info{"hadronisation", "ReconnectClusters", Lanes::floats, 1 << 30};
  float probability;
  Span<const int> offsets;
  FormClusters form;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    forEachItem(items, [&](int system) { reconnect<N>(offsets[system], offsets[system + 1]); });
  }

private:
  template <int N, class T>
  BT_KERNEL static Lane<T, N> loadFrom(Span<T> column, int first) {
    return Items<N>{0, N}.load(Span<T>{column.data() + first, N});
  }

  template <int N>
  BT_KERNEL void reconnect(int begin, int end) const {
    if (end - begin < 3) {
      return;
    }
    const int vectors = (end - begin + N - 1) / N;
    const Span<float> draws = form.ends.reconnectionDraw;
    // Neither end of the colour line may always go first.
    const int backwards = -(convert<int>(draws[begin] * 0x1p20F) & 1);
    for (int step = 0; step < vectors; ++step) {
      const int first = begin + N * ((step ^ backwards) + (vectors & backwards));
      std::uint64_t bits =
          laneBits(Items<N>{first, N}.index() < end && loadFrom<N>(form.partner, first) >= 0 &&
                   loadFrom<N>(draws, first) < probability);
      while (bits != 0) {
        const int lane = (highestLane<N>(bits) & backwards) | (lowestLane<N>(bits) & ~backwards);
        bits ^= std::uint64_t{1} << lane;
        swapWithBest<N>(first + lane, begin, end);
      }
    }
  }

  template <int N>
  BT_KERNEL void swapWithBest(int cluster, int begin, int end) const {
    const RoughClusters& rough = form.rough;
    const auto own = [&](Span<float> column) { return Floats<N>{column[cluster]}; };
    int best = cluster;
    float bestGain = 0;
    for (int first = begin; first < end; first += N) {
      const auto others = [&](Span<float> column) { return loadFrom<N>(column, first); };
      const Floats<N> gain = own(rough.mass) + others(rough.mass) -
                             (massOf(rough.triplet.read(own), rough.antitriplet.read(others)) +
                              massOf(rough.triplet.read(others), rough.antitriplet.read(own)));
      const Ints<N> other = Items<N>{first, N}.index();
      const Ints<N> partner = loadFrom<N>(form.partner, first);
      // The two halves of a gluon are a colour octet.
      const auto barred = other == cluster || partner == cluster || other == form.partner[cluster];
      for (std::uint64_t bits = laneBits(other < end && partner >= 0 && !barred && gain > bestGain);
           bits != 0; bits &= bits - 1) {
        const int lane = lowestLane<N>(bits);
        if (laneAt(gain, lane) > bestGain && mayJoin(cluster, first + lane) &&
            mayJoin(first + lane, cluster)) {
          best = first + lane;
          bestGain = laneAt(gain, lane);
        }
      }
    }
    if (best != cluster && hasThreeClusters(begin, end)) {
      const int partner = form.partner[cluster];
      form.partner[cluster] = form.partner[best];
      form.partner[best] = partner;
      for (int side = 0; side < 2; ++side) {
        form(Items<1>{side == 0 ? cluster : best, 1});
      }
    }
  }

  /// Two diquarks could not always form hadrons.
  BT_KERNEL bool mayJoin(int ofTriplet, int ofAntitriplet) const {
    constexpr int flavour = PartonEnds::fromShower - 1;
    return min(form.ends.kind[ofTriplet] & flavour, form.ends.kind[form.partner[ofAntitriplet]] & flavour) <
           quarkFlavours;
  }

  BT_KERNEL bool hasThreeClusters(int begin, int end) const {
    int count = 0;
    for (int i = begin; i < end && count < 3; ++i) {
      count += oneIf<int>(form.partner[i] >= 0);
    }
    return count == 3;
  }
};

}  // namespace bt::detail
