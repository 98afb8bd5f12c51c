#include "Core/Amplitude/detail/Legs.h"

#include <algorithm>
#include <numeric>
#include <string>

#include "Core/Base/Error.h"
#include "Core/Species/PdgCode.h"

namespace bt::amplitude {
namespace {

using pdg::isLepton;
using pdg::isQuark;

[[noreturn]] void refuse(std::span<const int> pdgIds, const std::string& cause) {
  std::string name;
  for (std::size_t leg = 0; leg < pdgIds.size(); ++leg) {
    name += concat(leg == 2 ? " > " : " ", pdgIds[leg]);
  }
  throw InputError{concat("the subprocess with the PDG codes", name, " ", cause)};
}

/// The units of weak isospin that a line carries away, if its flavours are of one generation.
std::optional<int> isospinChange(const Leg& opening, const Leg& closing) {
  if ((opening.flavour() + 1) / 2 != (closing.flavour() + 1) / 2) {
    return std::nullopt;
  }
  return opening.flavour() - closing.flavour();
}

/// All lines keep their flavour, but for one that makes up for the leptons' change.
std::vector<Pairing> findPairings(const std::vector<Leg>& partons, int leptonChange) {
  std::vector<int> openings;
  std::vector<int> closings;
  for (int parton = 0; parton < std::ssize(partons); ++parton) {
    if (!partons[parton].isGluon()) {
      (partons[parton].opensLine() ? openings : closings).push_back(parton);
    }
  }
  std::vector<Pairing> pairings;
  if (openings.size() != closings.size()) {
    return pairings;
  }
  do {
    Pairing pairing;
    std::iota(pairing.partner.begin(), pairing.partner.end(), 0);
    std::vector<std::optional<int>> changes;
    for (std::size_t line = 0; line < openings.size(); ++line) {
      pairing.partner[openings[line]] = closings[line];
      pairing.partner[closings[line]] = openings[line];
      if (const auto change = isospinChange(partons[openings[line]], partons[closings[line]]); change != 0) {
        changes.push_back(change);
      }
      for (std::size_t earlier = 0; earlier < line; ++earlier) {
        pairing.sign *= closings[earlier] > closings[line] ? -1 : 1;
      }
    }
    if (leptonChange == 0 ? changes.empty() : changes.size() == 1 && changes[0] == -leptonChange) {
      pairings.push_back(pairing);
    }
  } while (std::ranges::next_permutation(closings).found);
  return pairings;
}

double averagingOf(std::span<const int> pdgIds) {
  double states = 1;
  for (const int pdgId : pdgIds.first(2)) {
    states *= pdgId == 21 ? 16 : isQuark(pdgId) ? 6 : 2;
  }
  for (auto leg = pdgIds.begin() + 2; leg != pdgIds.end(); ++leg) {
    states *= static_cast<double>(std::count(leg, pdgIds.end(), *leg));
  }
  return 1 / states;
}

}  // namespace

Legs::Legs(std::span<const int> pdgIds) : count{static_cast<int>(pdgIds.size())} {
  if (count < 4) {
    refuse(pdgIds, "needs two incoming and at least two outgoing particles");
  }
  std::vector<Leg> leptonLegs;
  for (int position = 0; position < count; ++position) {
    const Leg leg{position, pdgIds[position]};
    if (leg.isGluon()) {
      partons.insert(partons.begin() + gluons++, leg);
    } else if (isQuark(leg.pdgId)) {
      partons.push_back(leg);
    } else if (isLepton(leg.pdgId)) {
      leptonLegs.push_back(leg);
    } else {
      refuse(pdgIds, concat("has the particle ", leg.pdgId, ", which is no gluon, quark or lepton"));
    }
  }
  if (partonCount() > mostPartons) {
    refuse(pdgIds, concat("has ", partonCount(), " quarks and gluons; more than ", mostPartons,
                          " need too much memory"));
  }

  int leptonChange = 0;
  if (!leptonLegs.empty()) {
    if (leptonLegs.size() != 2) {
      refuse(pdgIds, "has other than two leptons or none");
    }
    const int opening = leptonLegs[0].opensLine() ? 0 : 1;
    leptons = {leptonLegs[opening], leptonLegs[1 - opening]};
    const auto change = isospinChange(leptons->opening, leptons->closing);
    if (!leptons->opening.opensLine() || leptons->closing.opensLine() || !change) {
      refuse(pdgIds, "does not conserve lepton flavour");
    }
    if (gluons == partonCount()) {
      refuse(pdgIds, "has no quark to which the leptons could couple");
    }
    leptonChange = *change;
  }
  pairings = findPairings(partons, leptonChange);
  if (pairings.empty()) {
    refuse(pdgIds, "does not conserve charge or quark flavour");
  }
  averaging = averagingOf(pdgIds);
}

bool Legs::hasTops() const {
  return std::ranges::any_of(partons, &Leg::isTop);
}

}  // namespace bt::amplitude
