#pragma once

#include <cstdint>
#include <string>

namespace bt::mkfit {

inline constexpr int oldestVersion = 5;
inline constexpr int newestVersion = 9;
/// A hit reference has a signed byte for the layer and 24 signed bits for the hit.
inline constexpr int maxLayers = 128;
inline constexpr int maxHitsPerLayer = 1 << 23;

/// The optional sections of an event, as bits of FileHeader::sections.
enum class Section : std::uint32_t {
  trueStates = 0x01,
  seeds = 0x02,
  tracks = 0x04,  ///< mkFit calls them CMSSW's tracks
  hitMasks = 0x08,
  beamSpot = 0x10,    ///< since version 6
  truePoints = 0x20,  ///< since version 8
};

/// What holds for all events of one of mkFit's binary event files.
struct FileHeader {
  int version = oldestVersion;
  int layers = 0;
  std::uint32_t sections = 0;
  std::string geometry;  ///< since version 9; at most 63 bytes

  bool has(Section section) const { return (sections & static_cast<std::uint32_t>(section)) != 0; }
  void add(Section section) { sections |= static_cast<std::uint32_t>(section); }
  bool operator==(const FileHeader&) const = default;
};

}  // namespace bt::mkfit
