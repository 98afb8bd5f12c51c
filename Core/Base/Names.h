#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace bt {

/// 64-bit FNV-1a. Random streams are keyed by it, so it can never change.
constexpr std::uint64_t hashName(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : name) {
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  }
  return hash;
}

/// The valid name that is fewest edits away, ignoring case; empty if there is none.
std::string nearestName(std::string_view name, const std::vector<std::string>& valid);

/// "unknown <kind> 'name'; did you mean 'nearest'?"
std::string unknownName(std::string_view kind, std::string_view name, const std::vector<std::string>& valid);

}  // namespace bt
