#pragma once

#include "Core/Base/Units.h"
#include "Core/Compute/FourVector.h"
#include "Core/Compute/Items.h"
#include "Core/Compute/Lineage.h"
#include "Core/Data/ParticleSpans.h"
#include "Core/Generator/detail/MatrixElements.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail {

/// The kinds of event. Each open flavour has four in a row: three shapes of two partons, then three partons.
struct Channels {
  static constexpr int perFlavour = 4, real = 3;

  Span<const double> limits;   ///< the summed chance of all channels up to each
  Span<const double> weights;  ///< of an event; for three partons, of a unit of the matrix element
  Span<const double> pdgId, mass, same, opposite, mixed;

  template <class Real>
  BT_KERNEL IntOf<Real> choose(Real uniform) const {
    Real channel{0};
    for (int i = 0; i + 1 < limits.size(); ++i) {
      channel += oneIf<Real>(uniform > limits[i]);
    }
    return convert<int>(channel);
  }

  template <class Int>
  BT_KERNEL QuarkLine<LaneLike<double, Int>> line(Int channel) const {
    return {gather(mass, channel), gather(same, channel), gather(opposite, channel), gather(mixed, channel)};
  }
};

/// An event in the plane of an axis and its normal, in units of sqrt(s); see ThreePartons.
template <class Real>
struct PlanarEvent {
  Real cosine, roll, azimuth;  ///< of the axis to the beam; turns about the axis and about the beam
  Real mirror;                 ///< -1 for the CP image
  Real antiquarkMomentum, gluonAlong, gluonAcross;
  Real weight, scale;
  Real pdgId, partons;

  BT_KERNEL void takeIf(MaskOf<Real> mask, const PlanarEvent& other) {
    const auto take = [mask](Real& to, Real from) { to = select(mask, from, to); };
    take(cosine, other.cosine);
    take(roll, other.roll);
    take(azimuth, other.azimuth);
    take(mirror, other.mirror);
    take(antiquarkMomentum, other.antiquarkMomentum);
    take(gluonAlong, other.gluonAlong);
    take(gluonAcross, other.gluonAcross);
    take(weight, other.weight);
    take(scale, other.scale);
    take(pdgId, other.pdgId);
    take(partons, other.partons);
  }

  BT_KERNEL void setGluon(const ThreePartons<Real>& point) {
    antiquarkMomentum = point.antiquarkMomentum;
    gluonAlong = point.gluonAlong;
    gluonAcross = point.gluonAcross;
    scale = sqrt(point.pt2);
    partons = 3.0;
  }
};

/// The random numbers of one trial, and what they mean.
template <int N>
struct HardTrial {
  using Real = Doubles<N>;
  Quad<Real> first, second;

  BT_KERNEL HardTrial(const RandomKey<>& key, const Lineage<N>& lineage, std::uint32_t number)
      : first{lineage.template uniforms<double>(key, 2 * number)},
        second{lineage.template uniforms<double>(key, 2 * number + 1)} {}

  BT_KERNEL Real forChannel() const { return first.a; }
  BT_KERNEL Real forAcceptance() const { return second.d; }
  BT_KERNEL ThreePartons<Real> point(const QuarkLine<Real>& line) const {
    return threePartons(line, first.b, first.c);
  }
  BT_KERNEL Orientation<Real> orientation() const {
    return orientationOf(2.0 * first.d - 1.0, cos(second.a * (2 * pi<double>)));
  }

  /// Two partons along an isotropic axis.
  BT_KERNEL PlanarEvent<Real> event(const Channels& channels, Ints<N> channel) const {
    return {.cosine = 2.0 * first.d - 1.0,
            .roll = second.a,
            .azimuth = second.b,
            .mirror = select(second.c < 0.5, Real{-1}, Real{1}),
            .antiquarkMomentum = sqrt(0.25 - square(gather(channels.mass, channel))),
            .gluonAlong = 0.0,
            .gluonAcross = 0.0,
            .weight = gather(channels.weights, channel),
            .scale = 1.0,
            .pdgId = gather(channels.pdgId, channel),
            .partons = 2.0};
  }

  /// The least, middle and greatest of three uniform numbers go as (1 - cos)^2, 1 - cos^2 and (1 + cos)^2.
  BT_KERNEL Real shapedCosine(Ints<N> channel) const {
    const Real shape = convert<double>(channel & (Channels::perFlavour - 1));
    const Real low = min(first.b, first.c);
    const Real high = max(first.b, first.c);
    const Real upper = select(shape == 1.0, clamp(first.d, low, high), max(high, first.d));
    return 2.0 * select(shape == 0.0, min(low, first.d), upper) - 1.0;
  }
};

/// The partons of each event in GeV, between the kernels that draw and write them.
struct DrawnEvents {
  enum Counter { negative, overweight, counters };

  double sqrtS;
  Span<int> pdgId, rows;
  Span<double> momenta;  ///< six columns: x, y and z of the quark, then of the gluon
  Span<double> weight, scale;
  Span<int> counts;

  static constexpr int rowsBeforePartons = 3;

  template <int N>
  BT_KERNEL void store(Items<N> items, const PlanarEvent<Doubles<N>>& event) const {
    using Real = Doubles<N>;
    const SinCos<Real> azimuth = sinCos(event.azimuth * (2 * pi<double>));
    const SinCos<Real> roll = sinCos(event.roll * (2 * pi<double>));
    const Real sine = sqrt(1.0 - square(event.cosine));
    const ThreeVector<Real> axis{sine * azimuth.cos, sine * azimuth.sin, event.cosine};
    const ThreeVector<Real> upward{-(event.cosine * azimuth.cos), -(event.cosine * azimuth.sin), sine};
    const ThreeVector<Real> normal = addScaled(roll.cos, upward, roll.sin * cross(axis, upward));

    const Real unit = event.mirror * sqrtS;
    const ThreeVector<Real> gluon =
        addScaled(unit * event.gluonAlong, axis, (unit * event.gluonAcross) * normal);
    const ThreeVector<Real> spectator = -(unit * event.antiquarkMomentum) * axis;
    const ThreeVector<Real> quark = select(event.mirror < 0.0, spectator, -(spectator + gluon));
    const Real columns[] = {quark.x, quark.y, quark.z, gluon.x, gluon.y, gluon.z};
    BT_UNROLL
    for (int i = 0; i < 6; ++i) {
      items.store(momenta, columns[i], i * rows.size());
    }
    items.store(pdgId, convert<int>(event.pdgId));
    items.store(rows, convert<int>(event.partons) + rowsBeforePartons);
    items.store(weight, event.weight);
    items.store(scale, event.scale * sqrtS);
    items.count(counts[negative], event.weight < 0.0);
  }
};

/// Unweighted events: each is the first trial of its stream that is accepted.
struct DrawUnweighted {
  static constexpr KernelInfo info{"generator", "DrawUnweighted", Lanes::doubles, 2048};
  /// Two partons are always accepted, and the set-up gives them a share that no stream misses this often.
  static constexpr std::uint32_t mostTrials = 1U << 20;

  RandomKey<> key;
  Span<const std::uint32_t> eventLow, eventHigh;
  Channels channels;
  DrawnEvents drawn;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const Lineage<N> lineage{items.load(eventLow), items.load(eventHigh), 0U};
    PlanarEvent<Real> event{};
    MaskOf<Real> pending{true};
    for (std::uint32_t number = 0; number < mostTrials && any(pending); ++number) {
      const HardTrial<N> trial{key, lineage, number};
      const Ints<N> channel = channels.choose(trial.forChannel());
      const auto real = maskFor<Real>((channel & (Channels::perFlavour - 1)) == Channels::real);
      PlanarEvent<Real> candidate = trial.event(channels, channel);
      if (any(pending && real)) {
        const QuarkLine<Real> line = channels.line(channel);
        const ThreePartons<Real> point = trial.point(line);
        const Real ratio = candidate.weight * hardRemainder(line, point, trial.orientation());
        const auto accepted = pending && real && trial.forAcceptance() < abs(ratio);
        PlanarEvent<Real> hard = candidate;
        hard.setGluon(point);
        hard.weight = copySign(max(abs(ratio), Real{1}), ratio);
        event.takeIf(accepted, hard);
        pending = pending && !accepted;
      }
      candidate.cosine = trial.shapedCosine(channel);
      event.takeIf(pending && !real, candidate);
      pending = pending && real;
    }
    items.count(drawn.counts[DrawnEvents::overweight], abs(event.weight) > 1.0);
    drawn.store(items, event);
  }
};

/// Weighted events in fours: Born and virtual terms, a real emission, and that emission's two counter-events.
struct DrawFixedOrder {
  static constexpr KernelInfo info{"generator", "DrawFixedOrder", Lanes::doubles, 2048};
  RandomKey<> key;
  Span<const std::uint32_t> eventLow, eventHigh;
  Channels channels;  ///< those of three partons have no chance of their own, but share their flavour's
  DrawnEvents drawn;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Doubles<N>;
    const Words<N> low = items.load(eventLow);
    const Real member = convert<double>(bitCast<int>(low & 3U));
    const HardTrial<N> trial{key, {low & ~3U, items.load(eventHigh), 0U}, 0};
    const Ints<N> channel = channels.choose(trial.forChannel());
    const QuarkLine<Real> line = channels.line(channel);
    const ThreePartons<Real> point = trial.point(line);
    const Orientation<Real> orientation = trial.orientation();
    const DipolePair<Real> counter = timesBorn(dipoles(line, point), line, point, orientation);

    PlanarEvent<Real> event = trial.event(channels, channel | Channels::real);
    const Real factor = event.weight * foldedVolume(point);
    PlanarEvent<Real> real = event;
    real.setGluon(point);
    real.weight = factor * realEmission(line, point, orientation);

    // The antiquark's dipole leaves two partons along the quark.
    PlanarEvent<Real> alongQuark = event;
    const Real ratio = event.antiquarkMomentum / point.quarkMomentum();
    const Real along = ratio * point.quarkAlong();
    const Real across = ratio * point.gluonAcross;
    const SinCos<Real> roll = sinCos(event.roll * (2 * pi<double>));
    const Real sine = sqrt(1.0 - square(event.cosine));
    alongQuark.cosine =
        clamp((along * event.cosine - across * sine * roll.cos) / event.antiquarkMomentum, -1.0, 1.0);
    alongQuark.azimuth +=
        atan2(across * roll.sin, along * sine + across * event.cosine * roll.cos) * (0.5 / pi<double>);
    alongQuark.weight = -(factor * counter.ofAntiquark);

    PlanarEvent<Real> born = trial.event(channels, channel);
    born.cosine = trial.shapedCosine(channel);

    event.weight = -(factor * counter.ofQuark);
    event.takeIf(member == 0.0, born);
    event.takeIf(member == 1.0, real);
    event.takeIf(member == 3.0, alongQuark);
    event.scale = -1.0;  // a shower would spoil the cancellation between the weights
    drawn.store(items, event);
  }
};

/// Beams, boson, and the partons in colour order.
struct WriteHardEvents {
  static constexpr KernelInfo info{"generator", "WriteHardEvents", Lanes::one, 2048};
  static constexpr int boson = 2, firstTag = 501;

  DrawnEvents drawn;
  double quarkMass[pdg::bottom + 1];
  double crossSection, crossSectionError;
  Span<const int> offsets;
  ParticlesOut particles;
  Span<double> crossSections, crossSectionErrors;

  BT_KERNEL void operator()(int event) const {
    const auto momentum = [&](int column) {
      const int events = drawn.rows.size();
      return ThreeVector<double>{drawn.momenta[column * events + event],
                                 drawn.momenta[(column + 1) * events + event],
                                 drawn.momenta[(column + 2) * events + event]};
    };
    int row = offsets[event];
    const auto addParton = [&](int pdgId, float charge, const ThreeVector<double>& p, double mass, int colour,
                               int anticolour) {
      particles.set(row++, {.pdgId = pdgId,
                            .charge = charge,
                            .px = p.x,
                            .py = p.y,
                            .pz = p.z,
                            .mass = mass,
                            .parent = boson,
                            .colour = colour,
                            .anticolour = anticolour});
    };
    const double beam = sqrt(square(drawn.sqrtS / 2) - square(constants::electronMass));
    for (int sign = 1; sign >= -1; sign -= 2) {
      particles.set(row++, {.pdgId = sign * pdg::electron,
                            .status = ParticleStatus::beam,
                            .charge = static_cast<float>(-sign),
                            .pz = sign * beam,
                            .mass = constants::electronMass,
                            .endVertex = 0});
    }
    particles.set(row++, {.pdgId = pdg::zBoson,
                          .status = ParticleStatus::intermediate,
                          .mass = drawn.sqrtS,
                          .parent = 0,
                          .endVertex = boson});

    const int flavour = drawn.pdgId[event];
    const float charge = static_cast<float>(2 - 3 * (flavour & 1)) / 3;
    const ThreeVector<double> quark = momentum(0);
    const ThreeVector<double> gluon = momentum(3);
    int tag = firstTag;
    addParton(flavour, charge, quark, quarkMass[flavour], tag, 0);
    if (drawn.rows[event] == DrawnEvents::rowsBeforePartons + 3) {
      ++tag;
      addParton(pdg::gluon, 0, gluon, 0, tag, firstTag);
    }
    addParton(-flavour, -charge, -(quark + gluon), quarkMass[flavour], 0, tag);
    crossSections[event] = crossSection;
    crossSectionErrors[event] = crossSectionError;
  }
};

}  // namespace bt::detail
