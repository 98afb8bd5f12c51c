#include "Core/Process/Process.h"

#include <algorithm>
#include <cctype>

#include "Core/Base/Error.h"
#include "Core/Process/detail/Flavours.h"
#include "Core/Process/detail/Grouping.h"
#include "Core/Process/detail/Subprocesses.h"

namespace bt {
namespace {

using detail::NamedLeg;

[[noreturn]] void refuse(std::string_view text, const InputError& cause) {
  constexpr std::size_t mostShown = 80;
  std::string shown{text.substr(0, mostShown)};
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return std::iscntrl(letter) != 0; }, ' ');
  throw InputError{concat("process '", shown, text.size() > mostShown ? "..." : "", "': ", cause.what())};
}

void checkBeams(const NamedLeg& first, const NamedLeg& second) {
  const auto isParton = [](const NamedLeg& leg) {
    return leg.choices.front() == pdg::gluon || flavour::isLightQuark(leg.choices.front());
  };
  const int lepton = first.choices.front();
  const bool leptonPair =
      first.choices.size() == 1 && pdg::isChargedLepton(lepton) && second.choices == std::vector{-lepton};
  if (!leptonPair && !(isParton(first) && isParton(second))) {
    throw InputError{
        "these beams are not supported; give two protons or massless partons, or a charged lepton and its "
        "antiparticle"};
  }
}

}  // namespace

Process parseProcess(std::string_view text, int flavours) {
  try {
    if (flavours < 0 || flavours > pdg::bottom) {
      throw InputError{concat("p and j hold from 0 to 5 flavours, not ", flavours)};
    }
    const std::vector<NamedLeg> legs = detail::readLegs(text, flavours);
    const std::vector<std::vector<int>> subprocesses = detail::findSubprocesses(legs);
    checkBeams(legs[0], legs[1]);
    std::vector<std::string> names(legs.size());
    std::ranges::transform(legs, names.begin(), &NamedLeg::name);
    return {detail::joinedNames(names), detail::groupSubprocesses(subprocesses)};
  } catch (const InputError& cause) {
    refuse(text, cause);
  }
}

std::vector<int> parseSubprocess(std::string_view text) {
  try {
    const std::vector<NamedLeg> legs = detail::readLegs(text, pdg::bottom);
    std::vector<int> pdgIds;
    for (const NamedLeg& leg : legs) {
      if (leg.choices.size() > 1) {
        throw InputError{concat("'", leg.name, "' stands for several particles; name one, such as '",
                                detail::particleName(leg.choices.front()), "'")};
      }
      pdgIds.push_back(leg.choices.front());
    }
    detail::findSubprocesses(legs);
    return pdgIds;
  } catch (const InputError& cause) {
    refuse(text, cause);
  }
}

std::string subprocessName(const std::vector<int>& pdgIds) {
  std::vector<std::string> names(pdgIds.size());
  std::ranges::transform(pdgIds, names.begin(), detail::particleName);
  return detail::joinedNames(names);
}

}  // namespace bt
