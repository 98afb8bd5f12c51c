#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>

#include "Core/Base/Error.h"
#include "Core/Process/Process.h"

namespace bt {
namespace {

using Ids = std::vector<int>;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// The ordered beams, then the sorted final state.
Ids physicalState(Ids ids, bool swapsBeams = false) {
  if (swapsBeams) {
    std::swap(ids[0], ids[1]);
  }
  std::sort(ids.begin() + 2, ids.end());
  return ids;
}

std::multiset<Ids> statesOf(const Process& process) {
  std::multiset<Ids> states;
  for (const SubprocessGroup& group : process.groups) {
    for (const Subprocess& member : group.members) {
      states.insert(physicalState(member.pdgIds, member.swapsBeams));
    }
  }
  return states;
}

/// By the net number of each flavour: none changes, or one doublet of leptons and one of light quarks do.
bool hasDiagram(const Ids& ids) {
  std::array<int, 22> net{};
  bool quarks = false;
  bool leptons = false;
  for (std::size_t leg = 0; leg < ids.size(); ++leg) {
    const int code = std::abs(ids[leg]);
    net[code] += (leg < 2) == (ids[leg] > 0) ? 1 : -1;
    quarks |= code <= 6;
    leptons |= code > 6 && code != 21;
  }
  Ids changed;
  for (int code = 1; code <= 16; ++code) {
    changed.insert(changed.end(), std::abs(net[code]), net[code] > 0 ? code : -code);
  }
  if (changed.size() != 4) {
    return changed.empty() && (quarks || !leptons);
  }
  const auto isDoublet = [](int lower, int upper) {
    return lower % 2 != 0 && upper == -(lower + (lower > 0 ? 1 : -1));
  };
  return std::abs(changed[0]) < 5 && std::abs(changed[2]) > 10 && isDoublet(changed[0], changed[1]) &&
         isDoublet(changed[2], changed[3]) && changed[0] * changed[2] < 0;
}

void tryAll(const std::vector<Ids>& choices, Ids& ids, std::set<Ids>& states) {
  if (ids.size() == choices.size()) {
    if (hasDiagram(ids)) {
      states.insert(physicalState(ids));
    }
    return;
  }
  for (const int id : choices[ids.size()]) {
    ids.push_back(id);
    tryAll(choices, ids, states);
    ids.pop_back();
  }
}

TEST(Process, HoldsEachStateOfABruteForceSearchOnce) {
  const Ids p{21, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5};
  const Ids three{21, 1, -1, 2, -2, 3, -3};
  const std::vector<std::tuple<std::string, int, std::vector<Ids>>> cases{
      {"p p > j j j", 5, {p, p, p, p, p}},
      {"p p > j j j j", 3, {three, three, three, three, three, three}},
      {"p p > e+ e- j j", 5, {p, p, {-11}, {11}, p, p}},
      {"p p > j mu+ j vm", 5, {p, p, p, {-13}, p, {14}}},
      {"p p > e- ve~ j j", 3, {three, three, {11}, {-12}, three, three}},
      {"p p > l+ vl j", 5, {p, p, {-11, -13}, {12, 14, 16}, p}},
      {"p p > vl vl~ j", 5, {p, p, {12, 14, 16}, {-12, -14, -16}, p}},
      {"p p > t t~ j j", 5, {p, p, {6}, {-6}, p, p}},
      {"p p > e+ ve t t~", 5, {p, p, {-11}, {12}, {6}, {-6}}},
      {"p p > b b~ j", 3, {three, three, {5}, {-5}, three}},
      {"u p > u j j", 5, {{2}, p, {2}, p, p}},
      {"u u~ > l+ l- j j", 5, {{2}, {-2}, {-11, -13}, {11, 13}, p, p}},
      {"e+ e- > j j j j", 5, {{-11}, {11}, p, p, p, p}},
      {"mu- mu+ > t t~ j", 5, {{13}, {-13}, {6}, {-6}, p}}};
  for (const auto& [text, flavours, choices] : cases) {
    std::set<Ids> expected;
    Ids ids;
    tryAll(choices, ids, expected);
    EXPECT_EQ(statesOf(parseProcess(text, flavours)), std::multiset<Ids>(expected.begin(), expected.end()))
        << text;
  }
}

std::vector<std::string> groupNames(std::string_view text) {
  std::vector<std::string> names;
  for (const SubprocessGroup& group : parseProcess(text).groups) {
    names.push_back(subprocessName(group.pdgIds));
  }
  return names;
}

TEST(Process, HasTheTextbookGroups) {
  using testing::UnorderedElementsAre;
  EXPECT_THAT(groupNames("p p > j j"),
              UnorderedElementsAre("u d > u d", "u u > u u", "u d~ > u d~", "u u~ > d d~", "u u~ > u u~",
                                   "u u~ > g g", "g g > u u~", "u g > u g", "g g > g g"));
  EXPECT_THAT(groupNames("p p > j e- e+"),
              UnorderedElementsAre("u u~ > e+ e- g", "d d~ > e+ e- g", "u g > e+ e- u", "d g > e+ e- d"));
  EXPECT_THAT(groupNames("p p > l+ vl j"),
              UnorderedElementsAre("u d~ > e+ ve g", "u g > e+ ve d", "d~ g > e+ ve u~"));
  EXPECT_THAT(groupNames("p p > j t~ t"),
              UnorderedElementsAre("u u~ > t t~ g", "u g > t t~ u", "g g > t t~ g"));
  EXPECT_THAT(groupNames("e+ e- > j j j"), UnorderedElementsAre("e+ e- > u u~ g", "e+ e- > d d~ g"));
}

TEST(Process, EachLegHasOneKindOfParticle) {
  const auto kinds = [](Ids ids) {
    for (int& id : ids) {
      const int code = std::abs(id);
      id = code < 6 || code == 21 ? 0 : (code == 6 ? 1 : 2 + code % 2);
    }
    return ids;
  };
  for (const char* text : {"p p > j j j j j", "p p > j vm j mu+ j j", "p p > t j e- t~ e+ j"}) {
    const Process process = parseProcess(text);
    const Ids expected = kinds(process.groups.front().pdgIds);
    EXPECT_TRUE(std::is_sorted(expected.rbegin(), expected.rend() - 2)) << text;
    for (const SubprocessGroup& group : process.groups) {
      EXPECT_EQ(group.members.front().pdgIds, group.pdgIds);
      for (const Subprocess& member : group.members) {
        ASSERT_EQ(kinds(member.pdgIds), expected) << subprocessName(member.pdgIds);
      }
    }
  }
}

TEST(Process, ReadsAnySpacingAndCase) {
  for (const char* text : {"  P\tP>E+   e- J j\n", "pp>e+e-jj", "p p -> e+ e- j j"}) {
    EXPECT_EQ(parseProcess(text).name, "p p > e+ e- j j");
  }
  EXPECT_EQ(parseSubprocess("e+e->tt~g"), (Ids{-11, 11, 6, -6, 21}));
  EXPECT_EQ(parseSubprocess("uu~>ta+ta-"), (Ids{2, -2, -15, 15}));
}

TEST(Process, ASubprocessKeepsItsOrderAndMayBeCrossed) {
  for (const char* text : {"u u~ > g e- g e+", "e- u > e- u", "vm d > mu- u g", "g g > t~ b t b~"}) {
    EXPECT_EQ(subprocessName(parseSubprocess(text)), text);
  }
  EXPECT_THAT([] { parseSubprocess("u u~ > j j"); }, ThrowsMessage<InputError>(HasSubstr("several")));
  EXPECT_THAT([] { parseSubprocess("u u~ > e+ ve"); }, ThrowsMessage<InputError>(HasSubstr("charge")));
}

TEST(Process, RefusalsGiveTheCause) {
  const std::map<std::string, std::string> causes{
      {"", "'>'"},
      {"u u > e+ e- j", "charge"},
      {"e+ e- > u d~", "charge"},
      {"p p > e+ mu-", "lepton number"},
      {"p p > e+ ve~ j", "lepton number"},
      {"p p > ve j", "lepton number"},
      {"u u > d~ d~ d~ d~", "baryon number"},
      {"p p > mu+ muu-", "unknown particle 'muu-'; did you mean 'mu-'"},
      {"p p > t tbar", "did you mean 't~'"},
      {"p p > up j", "unknown particle 'up'"},
      {"p p > a j", "photons"},
      {"g g > h g", "Higgs"},
      {"p p > Z j", "'e+ e-'"},
      {"p p > w- j", "'e- ve~'"},
      {"p p > e+ e- mu+ mu-", "four or more leptons"},
      {"e+ e- > mu+ mu-", "four or more leptons"},
      {"p p > t t~, t > b e+ ve", "decay chains"},
      {"p p > z > e+ e-", "intermediate"},
      {"p p > j j QED=0", "coupling orders"},
      {"p p > t t~ [QCD]", "loop"},
      {"p p > e+ e- / a", "excluded"},
      {"g g > g", "2 > 1"},
      {"t > b e+ ve", "two particles must come in"},
      {"g g > e+ e- g", "no tree diagram"},
      {"e+ e- > g g", "no tree diagram"},
      {"u d~ > c s~", "quark flavour"},
      {"u s~ > e+ ve", "quark flavour"},
      {"p p > t j", "quark flavour"},
      {"g b > t e- ve~", "quark flavour"},
      {"e- p > e- j", "beams"},
      {"t t~ > j j", "beams"},
      {"l+ l- > j j", "beams"},
      {"p p > " + std::string(100000, 'j'), "too many legs"}};
  for (const auto& entry : causes) {
    EXPECT_THAT([&] { parseProcess(entry.first); }, ThrowsMessage<InputError>(HasSubstr(entry.second)));
  }
  EXPECT_THROW(parseProcess("p p > j j", 6), InputError);
}

}  // namespace
}  // namespace bt
