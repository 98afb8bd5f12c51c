#include <algorithm>
#include <array>

#include "Core/Base/Error.h"
#include "Core/Decay/detail/ModePlan.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail::cascade {
namespace {

/// For each flavour, quarks less antiquarks.
using Flavours = std::array<int, 10>;

void addFlavours(Flavours& sum, int code) {
  const int sign = code < 0 ? -1 : 1;
  if (pdg::isQuark(code)) {
    sum[pdg::magnitude(code)] += sign;
  } else if (pdg::isMeson(code)) {
    const int heavier = pdg::digit(code, 2) % 2 == 0 ? sign : -sign;
    sum[pdg::digit(code, 2)] += heavier;
    sum[pdg::digit(code, 1)] -= heavier;
  } else if (pdg::isBaryon(code) || pdg::isDiquark(code)) {
    for (int place = 1; place <= 3; ++place) {
      sum[pdg::digit(code, place)] += sign;
    }
    sum[0] = 0;
  }
}

/// Joins the partons by colour lines, in their order.
void connectColours(std::span<PlannedProduct* const> partons) {
  int tag = 0;
  for (auto first = partons.begin(); first != partons.end();) {
    const auto isGluon = [](const PlannedProduct* parton) { return parton->pdgId == pdg::gluon; };
    const auto last = std::find_if_not(first + 1, partons.end(), isGluon);
    const bool isLoop = isGluon(*first);
    const bool forward = isLoop || pdg::isTriplet((*first)->pdgId);
    for (auto from = first; from != last; ++from) {
      PlannedProduct* to = isLoop && from + 1 == last ? *first : *(from + 1);
      (forward ? *from : to)->colour = ++tag;
      (forward ? to : *from)->anticolour = tag;
    }
    // The hadroniser is quickest with singlets that start at their triplet.
    for (auto low = first, high = last; !forward && low < high; ++low, --high) {
      std::swap((*low)->slot, (*high)->slot);
    }
    first = isLoop ? last : last + 1;
  }
}

/// The mass of the lightest hadron that has the flavours of a singlet's ends, and a pion; 0 if there is none.
double lightestPair(const Flavours& flavours, const ParticleTable& table) {
  constexpr double pionMass = 0.14;
  double lightest = 0;
  for (const Species& species : table.all()) {
    if (pdg::isHadron(species.pdgId) && (lightest == 0 || species.mass + pionMass < lightest)) {
      Flavours own{};
      addFlavours(own, species.pdgId);
      lightest = own == flavours ? species.mass + pionMass : lightest;
    }
  }
  return lightest;
}

void setMass(PlannedProduct& parton, double mass) {
  parton.line = {mass, 0, mass, mass};
}

}  // namespace

bool hasOpenFlavour(int pdgId, int flavour) {
  Flavours flavours{};
  addFlavours(flavours, pdgId);
  return flavours[flavour] != 0;
}

namespace {

/// The hadroniser can absorb any gluon but the last two of a loop, and needs the others' constituent masses.
void checkRoom(const std::vector<PlannedProduct*>& partons, const Species& parent, double otherMasses) {
  double needed = 0;
  std::string codes;
  for (const PlannedProduct* parton : partons) {
    needed += parton->pdgId == pdg::gluon ? 0 : parton->line.pole;
    codes += concat(" ", parton->pdgId);
  }
  needed = needed > 0 ? needed : 2 * partons.front()->line.pole;
  if (needed + otherMasses >= parent.maxMass) {
    throw InputError(concat("the mode of ", parent.name, " with the partons", codes, " is closed: they need ",
                            needed, " GeV as constituents of clusters, and have ",
                            parent.maxMass - otherMasses, "; name the hadrons instead"));
  }
}

}  // namespace

void planPartons(ModePlan& plan, const Species& parent, const ParticleTable& table,
                 const Hadroniser& hadroniser) {
  std::vector<PlannedProduct*> partons;
  Flavours flavours{};
  double partonMasses = 0;
  double otherMasses = 0;
  for (PlannedProduct& product : plan.products) {
    if (pdg::isParton(product.pdgId)) {
      partons.push_back(&product);
      addFlavours(flavours, product.pdgId);
      setMass(product, hadroniser.constituentMass(product.pdgId));
      partonMasses += product.line.pole;
    } else {
      otherMasses += product.line.lowest;
    }
  }
  checkRoom(partons, parent, otherMasses);
  connectColours(partons);
  plan.hasSpectator = plan.products.size() > 2 && partons.back() == &plan.products.back() &&
                      (hasOpenFlavour(parent.pdgId, pdg::charm) || hasOpenFlavour(parent.pdgId, pdg::bottom));

  // Partons that recoil against something else must make two hadrons. With a spectator at rest, a quark of
  // constituent mass would seldom or never bring enough, so the heaviest gets what is lacking.
  constexpr double margin = 0.05;
  if (partons.size() < plan.products.size()) {
    const double lacking = std::max(lightestPair(flavours, table) + margin - partonMasses, 0.0);
    PlannedProduct& heaviest =
        **std::max_element(partons.begin(), partons.end() - (plan.hasSpectator ? 1 : 0),
                           [](auto* a, auto* b) { return a->line.pole < b->line.pole; });
    setMass(heaviest, heaviest.line.pole + lacking);
    partonMasses += lacking;
  }

  // Masses that do not fit shrink together. Whether hadrons come of them is for the hadroniser to say.
  constexpr double mostShare = 0.98;
  const double scale = std::clamp(mostShare * (parent.mass - otherMasses) / partonMasses, 0.0, 1.0);
  for (PlannedProduct* parton : partons) {
    setMass(*parton, parton->line.pole * scale);
  }
}

}  // namespace bt::detail::cascade
