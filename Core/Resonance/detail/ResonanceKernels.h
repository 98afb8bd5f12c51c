#pragma once

#include "Core/Compute/Atomic.h"
#include "Core/Data/ParticleSpans.h"
#include "Core/Hadronisation/Reshuffle.h"
#include "Core/Resonance/detail/TopDecay.h"

namespace bt::detail {

/// How many rows a particle's decay adds.
BT_KERNEL int productsOf(const ParticlesIn& particles, int row) {
  const int code = particles.pdgId[row];
  if (particles.status[row] != ParticleStatus::final) {
    return 0;
  }
  return pdg::magnitude(code) == pdg::top                            ? 4
         : code == pdg::zBoson || pdg::magnitude(code) == wBosonCode ? 2
                                                                     : 0;
}

struct CountResonanceRows {
  static constexpr KernelInfo info{"resonance", "CountResonanceRows", Lanes::one, 4096};
  Span<const int> offsets;
  ParticlesIn particles;
  Span<int> rows;

  BT_KERNEL void operator()(int event) const {
    int count = 0;
    for (int row = offsets[event]; row < offsets[event + 1]; ++row) {
      count += 1 + productsOf(particles, row);
    }
    rows[event] = count;
  }
};

struct ResonanceTally {
  std::uint64_t tooLight;  ///< the magnitude of such a particle's code
  int tops, bosons, masslessLeptons, higgsBosons;
};

struct ResonanceRules {
  ResonanceModes modes;
  TopDecay topDecay;
  double leptonMass[3];
};

/// The input's rows, then the products of each decay in turn.
struct DecayResonances {
  static constexpr KernelInfo info{"resonance", "DecayResonances", Lanes::one, 1024};
  static constexpr int higgsCode = 25;
  ResonanceRules rules;
  RandomKey<> key;
  Span<const int> oldOffsets, offsets;
  ParticlesIn from;
  Span<const std::uint64_t> numbers;
  ParticlesOut to;
  Span<ResonanceTally> tally;

  BT_KERNEL void operator()(int event) const {
    const int rows = oldOffsets[event + 1] - oldOffsets[event];
    Record record{offsets[event], offsets[event], 0};
    for (int old = oldOffsets[event]; old < oldOffsets[event + 1]; ++old) {
      to.set(record.end++, from.get(old));
      record.lastTag = max(record.lastTag, max(from.colour[old], from.anticolour[old]));
    }
    for (int row = record.begin; row < record.end; ++row) {
      if (neededMass(row) > to.mass[row] && !giveLeptonsMass(record, to.parent[row])) {
        fetchAdd(tally[0].masslessLeptons, 1);
      }
      if (to.pdgId[row] == higgsCode && to.status[row] == ParticleStatus::final) {
        fetchAdd(tally[0].higgsBosons, 1);
      }
    }
    for (int i = 0; i < rows; ++i) {
      if (productsOf(from, oldOffsets[event] + i) > 0) {
        decay(record, record.begin + i, eventLineage(numbers[event]).child(i));
      }
    }
  }

private:
  /// The rows of the event so far.
  struct Record {
    int begin, end, lastTag;
  };

  /// Its own, unless it is a final charged lepton that the hard process took to be massless.
  BT_KERNEL double neededMass(int row) const {
    const int size = pdg::magnitude(to.pdgId[row]);
    if (to.status[row] != ParticleStatus::final || !pdg::isLepton(size) || size % 2 == 0) {
      return to.mass[row];
    }
    const double mass = rules.leptonMass[(size - pdg::electron) / 2];
    return to.mass[row] < mass / 2 ? mass : to.mass[row];
  }

  /// The final particles of that vertex keep their total momentum.
  BT_KERNEL bool giveLeptonsMass(const Record& record, int vertex) const {
    const auto each = [&](auto visit) {
      for (int row = record.begin; row < record.end; ++row) {
        if (to.status[row] == ParticleStatus::final && to.parent[row] == vertex) {
          visit(row, onShell<double>({to.px[row], to.py[row], to.pz[row]}, to.mass[row]), neededMass(row));
        }
      }
    };
    const Reshuffle<double> reshuffle{[&](auto visit) {
      each(
          [&](int /*row*/, const FourVector<double>& momentum, double mass) { visit(momentum, mass, true); });
    }};
    if (reshuffle.fits()) {
      each([&](int row, const FourVector<double>& momentum, double mass) {
        const ThreeVector<double> moved = reshuffle.moved(momentum, mass).p;
        to.px[row] = moved.x;
        to.py[row] = moved.y;
        to.pz[row] = moved.z;
        to.mass[row] = mass;
      });
    }
    return reshuffle.fits();
  }

  /// Returns the product's row. A quark takes `tag` as its colour, and an antiquark as its anticolour.
  BT_KERNEL int addProduct(Record& record, int parent, int pdgId, const ThreeVector<double>& momentum,
                           double mass, int tag) const {
    to.status[parent] = ParticleStatus::intermediate;
    to.endVertex[parent] = parent - record.begin;
    const int own = pdg::isQuark(pdgId) ? tag : 0;
    to.set(record.end,
           {pdgId, ParticleStatus::final, static_cast<float>(pdg::threeCharge(pdgId)) / 3, momentum.x,
            momentum.y, momentum.z, mass, to.x[parent], to.y[parent], to.z[parent], to.time[parent],
            parent - record.begin, -1, pdgId > 0 ? own : 0, pdgId > 0 ? 0 : own});
    return record.end++;
  }

  BT_KERNEL void addPair(Record& record, int boson, const BosonMode& mode,
                         const ThreeVector<double>& first) const {
    const ThreeVector<double> total{to.px[boson], to.py[boson], to.pz[boson]};
    const int tag = ++record.lastTag;
    addProduct(record, boson, mode.first, first, mode.firstMass, tag);
    addProduct(record, boson, mode.second, total - first, mode.secondMass, tag);
    fetchAdd(tally[0].bosons, 1);
  }

  BT_KERNEL void decay(Record& record, int row, const Lineage<>& lineage) const {
    const int code = to.pdgId[row];
    const bool top = pdg::isQuark(code);
    const double mass = to.mass[row];
    const double bottomMass = rules.topDecay.bottomMass;
    const FourVector<double> parent = onShell<double>({to.px[row], to.py[row], to.pz[row]}, mass);
    const Quad<double> random = lineage.uniforms<double>(key, 0U);
    const BosonMode* mode = rules.modes.of(code).choose(top ? mass - bottomMass : mass, random.a);
    if (mode == nullptr) {
      raiseTo(tally[0].tooLight, pdg::magnitude(code));
    } else if (top) {
      const TopProducts atRest = rules.topDecay(mass, *mode, lineage, key);
      const ThreeVector<double> w = fromRestFrame(atRest.w, parent, mass).p;
      const int sign = code > 0 ? 1 : -1;
      const int tag = code > 0 ? to.colour[row] : to.anticolour[row];
      addProduct(record, row, sign * pdg::bottom, parent.p - w, bottomMass, tag);
      const int boson = addProduct(record, row, sign * wBosonCode, w, atRest.wMass, 0);
      addPair(record, boson, *mode, fromRestFrame(atRest.first, parent, mass).p);
      fetchAdd(tally[0].tops, 1);
    } else {
      addPair(record, row, *mode,
              isotropicProduct(parent, mass, mode->firstMass, mode->secondMass, random.b, random.c).p);
    }
  }
};

template <class Int, class Double>
struct InfoSpans {
  Span<Int> offsets, variationOffsets;
  Span<Double> weight, crossSection, crossSectionError, scale, variation;
};

/// Runs for one item more than there are events, which ends the offsets.
struct WeighForcedDecays {
  static constexpr KernelInfo info{"resonance", "WeighForcedDecays", Lanes::one, 4096};
  ResonanceModes modes;
  Span<const int> offsets;
  ParticlesIn particles;
  InfoSpans<const int, const double> from;
  InfoSpans<int, double> to;

  BT_KERNEL void operator()(int event) const {
    to.offsets[event] = from.offsets[event];
    to.variationOffsets[event] = from.variationOffsets[event];
    if (event == from.weight.size()) {
      return;
    }
    double factor = 1;
    for (int row = offsets[event]; row < offsets[event + 1]; ++row) {
      factor *= productsOf(particles, row) > 0 ? modes.of(particles.pdgId[row]).fractionOn : 1;
    }
    to.weight[event] = factor * from.weight[event];
    to.crossSection[event] = factor * from.crossSection[event];
    to.crossSectionError[event] = factor * from.crossSectionError[event];
    to.scale[event] = from.scale[event];
    for (int i = from.variationOffsets[event]; i < from.variationOffsets[event + 1]; ++i) {
      to.variation[i] = factor * from.variation[i];
    }
  }
};

}  // namespace bt::detail
