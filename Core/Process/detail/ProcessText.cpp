#include "Core/Process/detail/ProcessText.h"

#include <algorithm>
#include <cctype>
#include <sstream>

#include "Core/Base/Error.h"
#include "Core/Base/Names.h"
#include "Core/Process/Process.h"
#include "Core/Process/detail/Flavours.h"

namespace bt::detail {
namespace {

using Legs = std::vector<NamedLeg>;

Legs knownNames(int flavours) {
  std::vector<int> partons;
  for (const int quark : {pdg::up, pdg::down, pdg::strange, pdg::charm, pdg::bottom}) {
    if (quark <= flavours) {
      partons.insert(partons.end(), {quark, -quark});
    }
  }
  partons.push_back(pdg::gluon);
  return {{"j", partons},
          {"p", partons},
          {"g", {21}},
          {"d", {1}},
          {"d~", {-1}},
          {"u", {2}},
          {"u~", {-2}},
          {"s", {3}},
          {"s~", {-3}},
          {"c", {4}},
          {"c~", {-4}},
          {"b", {5}},
          {"b~", {-5}},
          {"t", {6}},
          {"t~", {-6}},
          {"e-", {11}},
          {"e+", {-11}},
          {"ve", {12}},
          {"ve~", {-12}},
          {"mu-", {13}},
          {"mu+", {-13}},
          {"vm", {14}},
          {"vm~", {-14}},
          {"ta-", {15}},
          {"ta+", {-15}},
          {"vt", {16}},
          {"vt~", {-16}},
          {"l-", {11, 13}},
          {"l+", {-11, -13}},
          {"vl", {12, 14, 16}},
          {"vl~", {-12, -14, -16}}};
}

void refuseOtherSyntax(std::string_view text) {
  const std::pair<const char*, const char*> marks[] = {
      {",()", "decay chains are not supported; tops do not decay"},
      {"[]", "loop corrections are not supported"},
      {"=<^", "coupling orders cannot be chosen; the lowest electroweak order is always taken"},
      {"/$", "diagrams cannot be excluded"},
      {"{}", "polarisations cannot be chosen"},
      {"@", "process numbers are not supported"}};
  for (const auto& [letters, cause] : marks) {
    if (text.find_first_of(letters) != std::string_view::npos) {
      throw InputError{cause};
    }
  }
  if (const auto arrows = std::ranges::count(text, '>'); arrows != 1) {
    throw InputError{arrows == 0
                         ? "a '>' must part the incoming from the outgoing particles, as in 'p p > e+ e- j'"
                         : "there is more than one '>'; intermediate particles cannot be chosen"};
  }
}

[[noreturn]] void refuseName(const std::string& word, const Legs& known) {
  const std::pair<const char*, const char*> unsupported[] = {
      {"a", "photons are not supported"},
      {"gamma", "photons are not supported"},
      {"h", "the Higgs boson is not supported"},
      {"z", "an undecayed Z is not supported; name its leptons, such as 'e+ e-'"},
      {"w", "an undecayed W is not supported; name its leptons, such as 'e+ ve'"},
      {"w+", "an undecayed W is not supported; name its leptons, such as 'e+ ve'"},
      {"w-", "an undecayed W is not supported; name its leptons, such as 'e- ve~'"},
      {"p~", "antiproton beams are not supported"}};
  for (const auto& [name, cause] : unsupported) {
    if (word == name) {
      throw InputError{cause};
    }
  }
  std::vector<std::string> names;
  for (const NamedLeg& leg : known) {
    names.push_back(leg.name);
  }
  if (word.ends_with("bar")) {
    names = {nearestName(word.substr(0, word.size() - 3) + "~", names)};
  }
  throw InputError{unknownName("particle", word, names)};
}

/// A word may hold several names, as "e+e-" does. Each is the longest that fits.
void appendWord(Legs& legs, const std::string& word, const Legs& known) {
  for (std::string_view rest = word; !rest.empty();) {
    const NamedLeg* longest = nullptr;
    for (const NamedLeg& leg : known) {
      if (rest.starts_with(leg.name) && (longest == nullptr || leg.name.size() > longest->name.size())) {
        longest = &leg;
      }
    }
    // "up" is not meant as a quark and a proton.
    if (longest == nullptr || (longest->name == "p" && word != "p" && word != "pp")) {
      refuseName(word, known);
    }
    if (std::ssize(legs) == mostProcessLegs) {
      throw InputError{
          concat("too many legs; the limit is ", mostProcessLegs, ", the incoming two included")};
    }
    legs.push_back(*longest);
    rest.remove_prefix(longest->name.size());
  }
}

void appendSide(Legs& legs, std::string_view side, const Legs& known) {
  std::string lower{side};
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  std::istringstream words{lower};
  for (std::string word; words >> word;) {
    appendWord(legs, word, known);
  }
}

}  // namespace

std::vector<NamedLeg> readLegs(std::string_view text, int flavours) {
  refuseOtherSyntax(text);
  const Legs known = knownNames(flavours);
  const std::size_t arrow = text.find('>');
  const bool longArrow = text.substr(0, arrow).ends_with(" -");
  Legs legs;
  appendSide(legs, text.substr(0, longArrow ? arrow - 1 : arrow), known);
  if (legs.size() != 2) {
    throw InputError{concat("two particles must come in, not ", legs.size())};
  }
  appendSide(legs, text.substr(arrow + 1), known);
  if (legs.size() < 4) {
    throw InputError{
        concat("2 > ", legs.size() - 2, " is not supported; at least two particles must go out")};
  }
  return legs;
}

std::string joinedNames(const std::vector<std::string>& names) {
  std::string text;
  for (std::size_t leg = 0; leg < names.size(); ++leg) {
    text += leg == 2 ? " > " : " ";
    text += names[leg];
  }
  return text.erase(0, 1);
}

std::string particleName(int pdgId) {
  for (const NamedLeg& leg : knownNames(pdg::bottom)) {
    if (leg.choices.size() == 1 && leg.choices.front() == pdgId) {
      return leg.name;
    }
  }
  return std::to_string(pdgId);
}

}  // namespace bt::detail
