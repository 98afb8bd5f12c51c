#include "Core/Species/ModelTable.h"

#include <algorithm>
#include <array>
#include <map>

#include "Core/Species/PdgCode.h"

namespace bt {
namespace {

using pdg::bottom, pdg::charm, pdg::down, pdg::electron, pdg::gluon, pdg::photon, pdg::strange, pdg::up;
using Quarks = std::array<int, 3>;

constexpr int muon = 13, tau = 15, pi0 = 111, piPlus = 211, eta = 221, etaPrime = 331, rho0 = 113;
constexpr int omega = 223, k0 = 311, kShort = 310, kLong = 130, jPsi = 443;

// A hadron's mass is the sum of its quarks' and, for each pair, of hyperfine * s1.s2 / (m1 m2). GeV.
constexpr std::array inMeson{0.0, 0.31, 0.31, 0.483, 1.65, 5.0};
constexpr std::array inBaryon{0.0, 0.363, 0.363, 0.538, 1.71, 5.04};
constexpr double mesonHyperfine = 0.0615, baryonHyperfine = 0.0264;

double mesonMass(int a, int b, int spinStates) {
  return inMeson[a] + inMeson[b] +
         mesonHyperfine * (spinStates == 1 ? -0.75 : 0.25) / (inMeson[a] * inMeson[b]);
}

/// The quarks a and b have the spin `pairSpin` together.
double baryonMass(int single, int a, int b, int pairSpin, int spinStates) {
  const double inPair = pairSpin == 0 ? -0.75 : 0.25;
  const double withSingle = pairSpin == 0 ? 0 : spinStates == 4 ? 0.25 : -0.5;
  return inBaryon[single] + inBaryon[a] + inBaryon[b] +
         baryonHyperfine * (inPair / (inBaryon[a] * inBaryon[b]) +
                            withSingle * (1 / inBaryon[a] + 1 / inBaryon[b]) / inBaryon[single]);
}

int baryonCode(int first, int second, int third, int spinStates) {
  return 1000 * first + 100 * second + 10 * third + spinStates;
}

int pseudoscalar(int quark, int antiquark) {
  if (quark == antiquark) {
    return quark <= up ? pi0 : quark == strange ? eta : 110 * quark + 1;
  }
  const int heavier = std::max(quark, antiquark);
  const int code = 100 * heavier + 10 * std::min(quark, antiquark) + 1;
  return (heavier % 2 == 0) == (heavier == quark) ? code : -code;
}

int lightestBaryon(Quarks quarks) {
  std::ranges::sort(quarks, std::greater{});
  const auto [first, second, third] = quarks;
  const bool allDiffer = first != second && second != third;
  return allDiffer ? baryonCode(first, third, second, 2)
                   : baryonCode(first, second, third, first == third ? 4 : 2);
}

/// Holds the positive codes. Modes may be entered for either sign, with weights that need not add up.
class ModelBuilder {
public:
  ParticleTable build() && {
    addElementary();
    addMesons();
    addBaryons();
    for (const auto& [code, species] : species_) {
      if (pdg::isMeson(code) && species.modes.empty()) {
        addMesonModes(code);
      } else if (pdg::isBaryon(code)) {
        addBaryonModes(code);
      }
    }
    return withAntiparticles();
  }

private:
  Species& at(int code) { return species_.at(pdg::magnitude(code)); }

  int conjugate(int code) { return at(code).antiparticle == at(code).pdgId ? code : -code; }

  void add(int code, double mass, bool isOwnAntiparticle = false) {
    species_[code] = {.pdgId = code,
                      .name = std::to_string(code),
                      .antiparticle = isOwnAntiparticle ? code : -code,
                      .mass = mass,
                      .minMass = mass,
                      .maxMass = mass,
                      .threeCharge = pdg::threeCharge(code),
                      .spinStates = pdg::spinStates(code)};
  }

  /// Leaves out a mode that is closed at the poles.
  void addMode(int parent, double cTau, double weight, std::vector<int> products) {
    double threshold = 0;
    for (int& product : products) {
      threshold += at(product).mass;
      product = parent < 0 ? conjugate(product) : product;
    }
    if (threshold < at(parent).mass || products.size() == 1) {
      at(parent).cTau = cTau;
      at(parent).modes.push_back({weight, std::move(products)});
    }
  }

  /// Gives a line to a species that has modes so far, a quarter as wide as the energy that the first sets
  /// free.
  void broaden(int code) {
    Species& species = at(code);
    if (!species.modes.empty()) {
      const std::vector<int>& products = species.modes.front().products;
      species.width = (species.mass - at(products[0]).mass - at(products[1]).mass) / 4;
      species.minMass = species.mass - 3 * species.width;
      species.maxMass = species.mass + 3 * species.width;
    }
  }

  void addElementary() {
    add(gluon, 0, true);
    add(photon, 0, true);
    for (int quark = down; quark <= bottom; ++quark) {
      add(quark, inMeson[quark]);
    }
    for (const int code : {1103, 2101, 2103, 2203, 3101, 3103, 3201, 3203, 3303}) {
      add(code, inMeson[pdg::digit(code, 3)] + inMeson[pdg::digit(code, 2)]);
    }
    for (const auto& [lepton, mass] : {std::pair{electron, 0.000511}, {muon, 0.1057}, {tau, 1.777}}) {
      add(lepton, mass);
      add(lepton + 1, 0);
    }
  }

  void addMesons() {
    for (int heavier = down; heavier <= bottom; ++heavier) {
      for (int lighter = down; lighter <= heavier; ++lighter) {
        for (const int spinStates : {1, 3}) {
          add(100 * heavier + 10 * lighter + spinStates, mesonMass(heavier, lighter, spinStates),
              heavier == lighter);
        }
      }
    }
    // The eta is the octet state, and the anomaly lifts the singlet.
    add(eta, (at(pi0).mass + 2 * mesonMass(strange, strange, 1)) / 3, true);
    add(etaPrime, at(eta).mass + 0.4, true);
    add(kShort, at(k0).mass, true);
    add(kLong, at(k0).mass, true);
    at(511).mixingX = 0.77;
    at(531).mixingX = 27;
    at(531).mixingY = 0.06;

    addMode(pi0, 2.5e-5, 0.9, {photon, photon});
    addMode(pi0, 2.5e-5, 0.1, {photon, electron, -electron});
    addMode(eta, 0, 1, {photon, photon});
    addMode(eta, 0, 1, {piPlus, -piPlus, pi0});
    addMode(etaPrime, 0, 2, {eta, piPlus, -piPlus});
    addMode(etaPrime, 0, 1, {rho0, photon});
    addMode(rho0, 0, 1, {piPlus, -piPlus});
    broaden(rho0);
    addMode(omega, 0, 1, {piPlus, -piPlus, pi0});
    addMode(k0, 0, 1, {kShort});
    addMode(k0, 0, 1, {kLong});
    addMode(kShort, 27, 2, {piPlus, -piPlus});
    addMode(kShort, 27, 1, {pi0, pi0});

    constexpr double tauCTau = 0.087;
    addMode(tau, tauCTau, 1, {tau + 1, electron, -electron - 1});
    addMode(tau, tauCTau, 1, {tau + 1, -piPlus});
    addMode(tau, tauCTau, 1, {tau + 1, -piPlus - 2});
    addMode(tau, tauCTau, 1, {tau + 1, -piPlus, piPlus, -piPlus});
  }

  void addBaryons() {
    for (int first = down; first <= bottom; ++first) {
      for (int second = down; second <= std::min(first, strange); ++second) {
        for (int third = down; third <= second; ++third) {
          add(baryonCode(first, second, third, 4), baryonMass(first, second, third, 1, 4));
          if (first != third) {
            const bool firstIsPaired = first == second;
            add(baryonCode(first, second, third, 2), firstIsPaired ? baryonMass(third, first, second, 1, 2)
                                                                   : baryonMass(first, second, third, 1, 2));
          }
          if (first != second && second != third) {
            add(baryonCode(first, third, second, 2), baryonMass(first, second, third, 0, 2));
          }
        }
      }
    }
  }

  /// Of a hadron with a c or b quark. `heir` is the hadron with the next lighter quark in its place.
  void addWeakModes(int code, int quark, int spectator, int heir) {
    const int sign = quark == charm ? 1 : -1;  // of the W's charge
    const double cTau = quark == charm ? 0.15 : 0.45;
    const int pion = sign * piPlus;
    addMode(code, cTau, 6, {sign * up, -sign * down, quark - 1, spectator});
    if (pdg::magnitude(spectator) <= up) {  // with any other, the cluster is too light for two hadrons
      addMode(code, cTau, 1, {-sign * muon, sign * (muon + 1), quark - 1, spectator});
    }
    addMode(code, cTau, 1, {-sign * electron, sign * (electron + 1), heir});
    addMode(code, cTau, 1, {-sign * tau, sign * (tau + 1), heir});
    addMode(code, cTau, 1, {heir, pion + 2 * sign});
    for (std::vector<int> products{heir, pion}; products.size() <= 6; products.push_back(pi0)) {
      addMode(code, cTau, 0.5, products);
    }
    if (quark == bottom) {
      addMode(code, cTau, 2, {-charm, strange, charm, spectator});
      addMode(code, cTau, 0.5, {jPsi, strange, spectator});
    }
  }

  void addMesonModes(int code) {
    const int heavier = pdg::digit(code, 2);
    const int lighter = pdg::digit(code, 1);
    const bool isVector = pdg::digit(code, 0) == 3;
    const int withQuark = heavier % 2 == 0 || heavier == lighter ? code : -code;
    if (heavier == lighter && heavier >= charm) {
      addMode(code, 0, 4, std::vector<int>(isVector ? 3 : 2, gluon));
      addMode(code, 0, 1, isVector ? std::vector{muon, -muon} : std::vector{up, -up});
    } else if (isVector) {
      for (const int popped : {down, up}) {
        addMode(withQuark, 0, 1, {pseudoscalar(heavier, popped), pseudoscalar(popped, lighter)});
      }
      broaden(code);
      addMode(withQuark, 0, 0.01, {pseudoscalar(heavier, lighter), photon});
    } else if (heavier >= charm) {
      addWeakModes(withQuark, heavier, -lighter, pseudoscalar(heavier - 1, lighter));
    }
  }

  void addBaryonModes(int code) {
    const Quarks quarks{pdg::digit(code, 3), pdg::digit(code, 2), pdg::digit(code, 1)};
    const auto [first, second, third] = quarks;
    for (const int popped : {down, up}) {
      const int left = lightestBaryon({first, second, popped});
      if (third <= up && pdg::digit(left, 0) == 2) {
        addMode(code, 0, 1, {left, pseudoscalar(third, popped)});
      }
    }
    broaden(code);
    if (!at(code).modes.empty()) {
      return;
    }
    if (code != lightestBaryon(quarks)) {
      addMode(code, 0, 1, {lightestBaryon(quarks), photon});
    } else if (first == strange) {
      addMode(code, 50, 2, {lightestBaryon({up, second, third}), -piPlus});
      addMode(code, 50, 1, {lightestBaryon({down, second, third}), pi0});
    } else if (first >= charm) {
      const int diquark =
          1000 * std::max(second, third) + 100 * std::min(second, third) + (second == third ? 3 : 1);
      addWeakModes(code, first, diquark, lightestBaryon({first - 1, second, third}));
    }
  }

  ParticleTable withAntiparticles() {
    std::vector<Species> all;
    for (auto [code, species] : species_) {
      double sum = 0;
      for (const DecayMode& mode : species.modes) {
        sum += mode.fraction;
      }
      for (DecayMode& mode : species.modes) {
        mode.fraction /= sum;
      }
      all.push_back(species);
      if (species.antiparticle != code) {
        std::swap(species.pdgId, species.antiparticle);
        species.name = std::to_string(-code);
        species.threeCharge = -species.threeCharge;
        for (DecayMode& mode : species.modes) {
          std::ranges::transform(mode.products, mode.products.begin(),
                                 [this](int one) { return conjugate(one); });
        }
        all.push_back(std::move(species));
      }
    }
    return ParticleTable{std::move(all)};
  }

  std::map<int, Species> species_;
};

}  // namespace

ParticleTable modelParticleTable() {
  return ModelBuilder{}.build();
}

}  // namespace bt
