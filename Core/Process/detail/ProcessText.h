#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bt::detail {

/// One name in a process, with the particles that it stands for.
struct NamedLeg {
  std::string name;
  std::vector<int> choices;
};

/// Two incoming legs, then two or more outgoing ones. Throws InputError with the bare cause.
std::vector<NamedLeg> readLegs(std::string_view text, int flavours);

/// "a b > c d".
std::string joinedNames(const std::vector<std::string>& names);

/// MadGraph's name, or else the number.
std::string particleName(int pdgId);

}  // namespace bt::detail
