#pragma once

#include "Core/Compute/Lineage.h"
#include "Core/Data/ParticleSpans.h"
#include "Core/DrellYan/detail/RealEmission.h"

namespace bt::detail {

/// An event between the kernels that draw and write it. Momenta are in the units and frame of RealEmission.
struct DrawnPair {
  static constexpr int bornRows = 7;

  PairChannel channel;
  bool real;
  double fractions[2];
  FourVector<double> lepton, parton;
  double mass2, alphaS;
  double weight, trials;
};

/// Each event is the first trial of its stream that is accepted. Trials of the two kinds share little, and
/// the whole costs far less than the shower, so there are no lanes.
struct DrawPairs {
  static constexpr KernelInfo info{"drell_yan", "DrawPairs", Lanes::one, 512};
  static constexpr std::uint32_t mostTrials = 1U << 20;
  enum Counter { negative, overweight, failed, counters };

  RandomKey<> key;
  Span<const std::uint64_t> numbers;
  PairModel model;
  PairCells cells;
  Span<DrawnPair> drawn;
  Span<int> rows, counts;

  BT_KERNEL void operator()(int event) const {
    DrawnPair pair{};
    std::uint32_t trial = 0;
    while (trial < mostTrials && !accepts(eventLineage(numbers[event]), trial, pair)) {
      ++trial;
    }
    pair.trials = trial + 1;
    drawn[event] = pair;
    rows[event] = DrawnPair::bornRows + oneIf<int>(pair.real);
    const auto countIf = [&](Counter counter, bool happened) {
      if (happened) {
        fetchAdd(counts[counter], 1);
      }
    };
    countIf(negative, pair.weight < 0);
    countIf(overweight, abs(pair.weight) > 1);
    countIf(failed, trial == mostTrials);
  }

private:
  BT_KERNEL bool accepts(const Lineage<>& lineage, std::uint32_t trial, DrawnPair& pair) const {
    const Quad<double> forPoint = lineage.uniforms<double>(key, 3 * trial);
    const int cell = cells.choose(forPoint.a);
    const PairPoint point{model, PairCells::inCell(cell, forPoint.b, forPoint.c, forPoint.d)};
    const double largest = point.largestRate();
    const double excess = max(largest / cells.bounds[cell], 1.0);
    const Quad<double> forChoices = lineage.uniforms<double>(key, 3 * trial + 1);
    double pick = forChoices.a * cells.bounds[cell] * excess;
    if (!(pick < largest)) {
      return false;
    }
    pair = {{}, point.real, {point.fractions[0], point.fractions[1]}, {}, {}, point.mass2, point.alphaS,
            0,  0};
    point.forChannels([&](const PairChannel& channel, double rate) {
      if (pick >= 0 && rate != 0) {
        pair.channel = channel;
        pair.weight = copySign(excess, rate);
        pick -= abs(rate) * point.largestRemainder(channel.gluon);
      }
    });

    // The chance that the lepton, and not the antilepton, has the helicity to follow the first beam.
    const BornParts& parts = point.parts[pair.channel.quark & 1];
    const double forward =
        (pair.channel.quark > 0 ? parts.same : parts.opposite) / (parts.same + parts.opposite);
    const Quad<double> forAngles = lineage.uniforms<double>(key, 3 * trial + 2);
    if (!point.real) {
      // The greatest of three uniform numbers goes as (1 + cos)^2.
      const double cosine = 2 * max(forAngles.a, max(forAngles.b, forAngles.c)) - 1;
      pair.lepton = {0.5, 0.5 * direction(forChoices.b < forward ? cosine : -cosine, forAngles.d)};
      return true;
    }
    const RealEmission emission =
        realEmissionAt(point.x, forAngles.a, forAngles.b, direction(2 * forAngles.c - 1, forAngles.d));
    const GluonFrom gluon = pair.channel.gluon;
    const double ratio =
        (forward * emission.remainder(gluon) + (1 - forward) * emission.otherHelicity().remainder(gluon)) /
        point.largestRemainder(gluon);
    pair.lepton = emission.withA;
    pair.parton = emission.k;
    pair.weight *= copySign(max(abs(ratio), 1.0), ratio);
    return forChoices.b < abs(ratio) && isFinite(ratio);
  }
};

/// The columns of EventInfo and HardInfo that differ between events.
struct PairInfoSpans {
  Span<double> weight, scale, trials, factorisationScale, renormalisationScale, alphaS;
};

/// The protons, the incoming partons, the boson, the leptons, and the outgoing parton if there is one.
struct WritePairs {
  static constexpr KernelInfo info{"drell_yan", "WritePairs", Lanes::one, 1024};
  static constexpr int proton = 2212, vertex = 2, boson = 4, firstTag = 501;

  double sqrtS;
  int lepton;
  PairScales scales;
  Span<const DrawnPair> drawn;
  Span<const int> offsets;
  ParticlesOut particles;
  PairInfoSpans columns;

  BT_KERNEL void operator()(int event) const {
    const DrawnPair& pair = drawn[event];
    const double first = 0.5 * sqrtS * pair.fractions[0];
    const double second = 0.5 * sqrtS * pair.fractions[1];
    const double energy = 2 * sqrt(first * second);
    int row = offsets[event];
    const auto write = [&](ParticleRow particle, const FourVector<double>& p) {
      particle.charge = static_cast<float>(pdg::threeCharge(particle.pdgId)) / 3;
      particle.px = energy * p.p.x;
      particle.py = energy * p.p.y;
      particle.pz = first * (p.e + p.p.z) - second * (p.e - p.p.z);
      particles.set(row++, particle);
    };
    for (int beam = 0; beam < 2; ++beam) {
      particles.set(row++, {.pdgId = proton,
                            .status = ParticleStatus::beam,
                            .charge = 1,
                            .pz = sqrtS * (0.5 - beam),
                            .endVertex = beam});
    }

    const Partons partons = partonsOf(pair);
    for (int beam = 0; beam < 2; ++beam) {
      ParticleRow incoming = partons.incoming[beam];
      incoming.status = ParticleStatus::intermediate;
      incoming.parent = beam;
      incoming.endVertex = vertex;
      write(incoming, {0.5, {0, 0, 0.5 - beam}});
    }
    const FourVector<double> leptons = FourVector<double>{1, {}} - pair.parton;
    write({.pdgId = pdg::zBoson,
           .status = ParticleStatus::intermediate,
           .mass = sqrt(pair.mass2),
           .parent = vertex,
           .endVertex = boson},
          leptons);
    write({.pdgId = lepton, .parent = boson}, pair.lepton);
    write({.pdgId = -lepton, .parent = boson}, leptons - pair.lepton);
    if (pair.real) {
      write(partons.outgoing, pair.parton);
    }

    columns.weight[event] = pair.weight;
    columns.scale[event] =
        pair.real ? energy * sqrt(square(pair.parton.p.x) + square(pair.parton.p.y)) : sqrtS;
    columns.trials[event] = pair.trials;
    columns.factorisationScale[event] = sqrt(scales.factorisation2(pair.mass2));
    columns.renormalisationScale[event] = sqrt(scales.renormalisation2(pair.mass2));
    columns.alphaS[event] = pair.alphaS;
  }

private:
  struct Partons {
    ParticleRow incoming[2], outgoing;
  };

  BT_KERNEL static ParticleRow quarkRow(int code, int tag) {
    return {.pdgId = code, .parent = vertex, .colour = code > 0 ? tag : 0, .anticolour = code > 0 ? 0 : tag};
  }

  BT_KERNEL static ParticleRow gluonRow(int colour, int anticolour) {
    return {.pdgId = pdg::gluon, .parent = vertex, .colour = colour, .anticolour = anticolour};
  }

  BT_KERNEL static Partons partonsOf(const DrawnPair& pair) {
    const int quark = pair.channel.quark;
    const int otherTag = firstTag + oneIf<int>(pair.real);
    if (pair.channel.gluon == GluonFrom::neither) {
      return {{quarkRow(quark, quark > 0 ? firstTag : otherTag),
               quarkRow(-quark, quark > 0 ? otherTag : firstTag)},
              gluonRow(firstTag, otherTag)};
    }
    const bool gluonFirst = pair.channel.gluon == GluonFrom::first;
    const int code = gluonFirst ? -quark : quark;
    const ParticleRow gluon = code > 0 ? gluonRow(otherTag, firstTag) : gluonRow(firstTag, otherTag);
    const ParticleRow struck = quarkRow(code, firstTag);
    return {{gluonFirst ? gluon : struck, gluonFirst ? struck : gluon}, quarkRow(code, otherTag)};
  }
};

}  // namespace bt::detail
