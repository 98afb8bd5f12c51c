#include "Core/Hadronisation/detail/HadronContent.h"

#include <algorithm>

#include "Core/Compute/Math.h"

namespace bt::detail {
namespace {

constexpr int eta = 221, etaPrime = 331, phi = 333;
constexpr int k0Long = 130, k0Short = 310;
constexpr int f0 = 9010221, neutralA0 = 9000111, chargedA0 = 9000211;

double mesonFactor(const ClusterConfig::HadronWeights& weights, int code) {
  if (code == f0 || code == neutralA0 || code == chargedA0) {
    return weights.lightScalar;
  }
  if (code >= 1000000 || code == k0Long || code == k0Short) {
    return 0;  // no state of a quark and an antiquark
  }
  const bool heavy = pdg::digit(code, 2) >= pdg::charm;
  switch (code / 10000 * 10 + pdg::digit(code, 0)) {  // the digits of excitation and spin
    case 1:
      return code == eta ? weights.eta : code == etaPrime ? weights.etaPrime : 1;
    case 3:
      return heavy ? weights.heavyVector : weights.vector * (code == phi ? weights.phi : 1);
    case 5:
      return heavy ? weights.heavyPWave : weights.tensor;
    case 11:
    case 13:
    case 23:
      return heavy ? weights.heavyPWave : weights.pWave;
    default:
      return weights.excited;
  }
}

/// The share of s sbar in a light meson with two equal quark digits.
double strangeShare(const ClusterConfig& config, int code) {
  if (code == eta || code == etaPrime) {
    const double ideal = atan(sqrt(2.0));
    const double inEta = square(sin(config.etaMixingAngle + ideal));
    return code == eta ? inEta : 1 - inEta;
  }
  return code == f0 ? 0.5 : pdg::digit(code, 1) == pdg::strange ? 1 : 0;
}

bool isSinglet(int code) {
  return code == 13122 || code == 102132 || code == 3124 || code == 102134;  // Lambda(1405), (1520)
}

/// Twice the third component of a quark's isospin, by its PDG code.
int twiceIsospinOf(int quark) {
  return quark == pdg::up ? 1 : quark == pdg::down ? -1 : 0;
}

/// The squared Clebsch-Gordan coefficient of a quark and a diquark in a baryon. Isospins are doubled.
double isospinShare(int baryon, int quark, int diquark) {
  int light = 0;
  int third = 0;
  for (const int place : {1, 2, 3}) {
    light += abs(twiceIsospinOf(pdg::digit(baryon, place)));
    third += twiceIsospinOf(pdg::digit(baryon, place));
  }
  const bool nucleon = light == 3 && pdg::digit(baryon, 0) == 2;
  const bool lambda = light == 2 && (isSinglet(baryon) || pdg::digit(baryon, 2) < pdg::digit(baryon, 1));
  const int total = nucleon || lambda ? light - 2 : light;
  const int ofQuark = twiceIsospinOf(quark);
  const int ofDiquark = diquark == isoscalarUd ? 0 : light - abs(ofQuark);
  if (abs(total - ofDiquark) != abs(ofQuark)) {
    return 0;
  }
  return ofQuark == 0 ? 1 : (ofDiquark + 1 + (total - ofDiquark) * ofQuark * third) / (2.0 * (ofDiquark + 1));
}

double baryonFactor(const ClusterConfig& config, int code) {
  const ClusterConfig::HadronWeights& weights = config.hadronWeights;
  const int quarks = code / 10 % 1000;
  if (isSinglet(code)) {
    return config.baryonWeights ? weights.singlet : 1;
  }
  if (code >= 10000 || pdg::digit(code, 0) > 4) {
    return 0;
  }
  if (pdg::digit(code, 0) == 2) {
    return quarks == 312 ? weights.lambda : 1;
  }
  if (pdg::digit(code, 2) < pdg::digit(code, 1)) {
    return 0;  // an excited N or Lambda
  }
  // Three like quarks have no state of spin 1/2, which passes its two spin states on. For u and d,
  // isospin sees to that.
  const double pauli = quarks % 111 == 0 && (quarks == 333 || !config.baryonIsospin) ? 1.5 : 1;
  return pauli * (config.baryonWeights && pdg::digit(code, 3) < pdg::charm ? weights.decuplet : 1);
}

class Sorter {
public:
  explicit Sorter(const ClusterConfig& config) : config_{config} {}

  void add(const Species& species, int index) {
    const int code = pdg::magnitude(species.pdgId);
    if (!pdg::isHadron(code) ||
        std::max({pdg::digit(code, 1), pdg::digit(code, 2), pdg::digit(code, 3)}) > pdg::bottom) {
      return;
    }
    const bool meson = pdg::isMeson(code);
    const double factor = meson ? mesonFactor(config_.hadronWeights, code) : baryonFactor(config_, code);
    const WeightedHadron hadron{
        index, species.mass,
        factor * species.spinStates * exp(-config_.hadronWeights.massSlope * species.mass)};
    if (meson) {
      addMeson(species.pdgId, hadron);
    } else {
      addBaryon(species.pdgId, hadron);
    }
  }

  HadronsByEnds sorted() && {
    for (auto& hadrons : byEnds_) {
      std::ranges::stable_sort(hadrons, {}, &WeightedHadron::mass);
    }
    return std::move(byEnds_);
  }

private:
  void put(int triplet, int antitriplet, WeightedHadron hadron, double share = 1) {
    hadron.weight *= share;
    if (hadron.weight > 0) {
      byEnds_[endsOf(triplet, antitriplet)].push_back(hadron);
    }
  }

  void addMeson(int code, const WeightedHadron& hadron) {
    const int heavier = pdg::digit(code, 2) - 1;
    const int lighter = pdg::digit(code, 1) - 1;
    if (heavier == lighter && heavier <= strangeFlavour) {
      const double strange = strangeShare(config_, code);
      put(0, 0, hadron, (1 - strange) / 2);
      put(1, 1, hadron, (1 - strange) / 2);
      put(strangeFlavour, strangeFlavour, hadron, strange);
    } else if ((heavier % 2 == 1) == (code > 0)) {  // a positive code has a u or c, or an anti-s or anti-b
      put(heavier, lighter, hadron);
    } else {
      put(lighter, heavier, hadron);
    }
  }

  void addBaryon(int code, const WeightedHadron& hadron) {
    std::array quarks{pdg::digit(code, 1), pdg::digit(code, 2), pdg::digit(code, 3)};
    std::ranges::sort(quarks);
    for (int alone = 0; alone < 3; ++alone) {
      const int lighter = quarks[alone == 0 ? 1 : 0];
      const int heavier = quarks[alone == 2 ? 1 : 2];
      const int diquark = flavourOf(1000 * heavier + 100 * lighter + 3);
      if (diquark == noFlavour || (alone > 0 && quarks[alone] == quarks[alone - 1])) {
        continue;
      }
      addRoute(code, quarks[alone], diquark, hadron);
      if (diquark == isovectorUd) {
        addRoute(code, quarks[alone], isoscalarUd, hadron);
      }
    }
  }

  void addRoute(int code, int quark, int diquark, const WeightedHadron& hadron) {
    const double share = config_.baryonIsospin ? isospinShare(pdg::magnitude(code), quark, diquark) : 1;
    if (code > 0) {
      put(quark - 1, diquark, hadron, share);
    } else {
      put(diquark, quark - 1, hadron, share);
    }
  }

  const ClusterConfig& config_;
  HadronsByEnds byEnds_;
};

}  // namespace

HadronsByEnds hadronsByEnds(const ClusterConfig& config, const ParticleTable& table) {
  Sorter sorter{config};
  int index = 0;
  for (const Species& species : table.all()) {
    sorter.add(species, index++);
  }
  return std::move(sorter).sorted();
}

}  // namespace bt::detail
