#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bt {

/// Incoming and outgoing. An amplitude may reach its own limit sooner.
inline constexpr int mostProcessLegs = 12;

/// One assignment of flavours that has its group's squared matrix element.
struct Subprocess {
  /// Leg by leg as in the group's `pdgIds`. The first two come in.
  std::vector<int> pdgIds;
  /// The first leg comes from the beam along -z: the event is the group's, turned by pi about the x axis.
  bool swapsBeams = false;
  /// The CP image: py changes sign, and so does each helicity; colours and anticolours change places.
  bool conjugate = false;
};

struct SubprocessGroup {
  /// Two incoming legs, then the lepton pair, the tops and the massless partons. So all groups of a process
  /// have the same kind of particle on each leg.
  std::vector<int> pdgIds;
  /// Each distinct pair of an ordered initial state and an unordered final state occurs once in a process.
  /// The first member is `pdgIds` itself.
  std::vector<Subprocess> members;
};

struct Process {
  std::string name;  ///< as parsed, with single spaces and in lower case
  std::vector<SubprocessGroup> groups;
};

/// Finds and groups the subprocesses of a text such as "p p > e+ e- j j", where p and j hold the gluon and
/// that many flavours. Throws InputError with the cause if there are none, or if they are not supported.
Process parseProcess(std::string_view text, int flavours = 5);

/// The PDG codes of a process without p or j, in the order given. Any of them may come in. Throws like
/// parseProcess.
std::vector<int> parseSubprocess(std::string_view text);

/// Such as "u u~ > e+ e- g".
std::string subprocessName(const std::vector<int>& pdgIds);

}  // namespace bt
