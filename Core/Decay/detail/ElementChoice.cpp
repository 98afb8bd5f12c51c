#include <algorithm>

#include "Core/Decay/detail/ModePlan.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail::cascade {
namespace {

using Bodies = std::span<PlannedProduct>;
constexpr int tau = 15, neutralPion = 111, chargedPion = 211;
/// Between the longest electromagnetic lifetime, the pi0's, and the shortest weak one; mm.
constexpr double promptCTau = 1e-3;

bool isFermion(int code) {
  return pdg::isLepton(code) || pdg::isQuark(code);
}

template <class Test>
int countOf(Bodies bodies, Test test) {
  return static_cast<int>(std::ranges::count_if(bodies, test, &PlannedProduct::pdgId));
}

template <class Test>
void moveToFront(Bodies bodies, Test test) {
  std::stable_partition(bodies.begin(), bodies.end(),
                        [&](const PlannedProduct& body) { return test(body.pdgId); });
}

class ElementChoice {
public:
  ElementChoice(ModePlan& plan, const Species& parent, const ParticleTable& table)
      : plan_{plan},
        bodies_{plan.bodies()},
        size_{static_cast<int>(bodies_.size())},
        parent_{parent},
        table_{table} {}

  int choose() {
    const int hadrons = countOf(bodies_, pdg::isHadron);
    const int neutrinos = countOf(bodies_, pdg::isNeutrino);
    if (pdg::magnitude(parent_.pdgId) == tau && neutrinos == 1 && hadrons == size_ - 1) {
      moveToFront(bodies_, pdg::isNeutrino);
      return Element::tauToHadrons;
    }
    if (size_ == 2 && !plan_.partonic) {
      return twoBody();
    }
    if (size_ == 3 && countOf(bodies_, isFermion) == 3 &&
        (plan_.hasSpectator || pdg::isLepton(parent_.pdgId))) {
      return fourFermion();
    }
    if (size_ < 3 || plan_.partonic) {
      return Element::flat;
    }
    const int leptons = countOf(bodies_, pdg::isChargedLepton);
    if (pdg::isHadron(parent_.pdgId) && neutrinos == 1 && leptons == 1 && hadrons == size_ - 2) {
      return semileptonic();
    }
    if (size_ == 3 && leptons == 2 && neutrinos == 0) {
      return leptonPair();
    }
    const auto isPion = [](int code) { return code == neutralPion || pdg::magnitude(code) == chargedPion; };
    const bool isNeutralVector = parent_.spinStates == 3 && parent_.antiparticle == parent_.pdgId;
    // Natural parity: the orbital digit is 0 for 3S1 and 3 for 3D1.
    const bool isNatural = pdg::digit(parent_.pdgId, 4) % 3 == 0;
    return size_ == 3 && countOf(bodies_, isPion) == 3 && isNeutralVector && isNatural ? Element::threePions
                                                                                       : Element::flat;
  }

private:
  int countMesons(int spinStates) const {
    return countOf(bodies_,
                   [&](int code) { return pdg::isMeson(code) && table_.at(code).spinStates == spinStates; });
  }

  /// Between two scalars a vector has helicity 0, which its own decay then shows.
  int twoBody() {
    if (parent_.spinStates == 1 && countMesons(1) == 1 && countMesons(3) == 1) {
      for (PlannedProduct& body : bodies_) {
        body.aligned = table_.at(body.pdgId).spinStates == 3;
      }
    }
    // Only a 1- meson goes to two pseudoscalars, or by a magnetic transition to one and a photon.
    if (parent_.spinStates != 3 || pdg::digit(parent_.pdgId, 4) % 3 != 0) {
      return Element::flat;
    }
    if (countMesons(1) == 2) {
      return Element::longitudinal;
    }
    const int photons = countOf(bodies_, [](int code) { return code == pdg::photon; });
    return countOf(bodies_, pdg::isChargedLepton) == 2 || (photons == 1 && countMesons(1) == 1)
               ? Element::transverse
               : Element::flat;
  }

  /// b is the fermion among two antifermions, or the reverse.
  int fourFermion() {
    const int particles = countOf(bodies_, [](int code) { return code > 0; });
    if (particles % 3 == 0) {
      return Element::flat;
    }
    moveToFront(bodies_, [&](int code) { return (code > 0) == (particles == 1); });
    return Element::vMinusA;
  }

  /// As for the free quark: b is the charged lepton in c -> s l+ nu, and the neutrino in b -> c l- anti-nu.
  int semileptonic() {
    moveToFront(bodies_, pdg::isLepton);
    if (size_ == 3 && parent_.spinStates == 1 && countMesons(1) == 1) {
      return Element::scalarCurrent;
    }
    const auto keeps = [&](int flavour) {
      return countOf(bodies_, [&](int code) { return hasOpenFlavour(code, flavour); }) > 0;
    };
    const bool bottomDecays = hasOpenFlavour(parent_.pdgId, pdg::bottom) && !keeps(pdg::bottom);
    const bool charmDecays = hasOpenFlavour(parent_.pdgId, pdg::charm) && !bottomDecays;
    moveToFront(bodies_, charmDecays ? pdg::isChargedLepton : pdg::isNeutrino);
    return Element::vMinusA;
  }

  int leptonPair() {
    moveToFront(bodies_, [](int code) { return !pdg::isLepton(code); });
    const bool isPair = bodies_[1].pdgId == -bodies_[2].pdgId && bodies_[1].line.pole > 0;
    const bool isElectromagnetic = bodies_[0].pdgId == pdg::photon || parent_.cTau < promptCTau;
    return isPair && isElectromagnetic ? Element::dalitzPair : Element::flat;
  }

  ModePlan& plan_;
  Bodies bodies_;
  int size_;
  const Species& parent_;
  const ParticleTable& table_;
};

}  // namespace

void chooseElement(ModePlan& plan, const Species& parent, const ParticleTable& table) {
  plan.element = ElementChoice{plan, parent, table}.choose();
}

}  // namespace bt::detail::cascade
