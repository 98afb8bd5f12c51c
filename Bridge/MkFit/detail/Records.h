#pragma once

// The records of an event file, byte for byte. Lengths are in cm.

#include <array>
#include <bit>
#include <cstdint>

namespace bt::mkfit::detail {

static_assert(std::endian::native == std::endian::little, "records are copied as they are stored");

inline constexpr std::int32_t magicNumber = 0xBEEF;
inline constexpr std::uint32_t knownSections = 0x3F;
inline constexpr int firstVersionWithBeamSpot = 6;
inline constexpr int firstVersionWithWideClusters = 7;
inline constexpr int firstVersionWithTruePoints = 8;
inline constexpr int firstVersionWithGeometryName = 9;

struct HeaderRecord {
  std::int32_t magic, version, trackBytes, hitBytes, referenceBytes, layers, events;
  std::uint32_t sections;
};

using GeometryName = std::array<char, 64>;

struct StateRecord {
  float x, y, z, inversePt, phi, theta;
  std::array<float, 21> covariance;
  std::int16_t charge;
  std::uint8_t valid;
  std::uint8_t padding;
};

struct TrackRecord {
  StateRecord state;
  float chi2, score;
  std::int16_t lastReference;  // the number of hit references, less one
  std::int16_t foundHits;
  std::uint32_t status;
  std::int32_t label;
  std::array<std::uint8_t, 28> padding;
};

struct HitReference {
  std::int32_t word;

  static HitReference to(int layer, int index) { return {layer << 24 | (index & 0xFFFFFF)}; }
  int layer() const { return word >> 24; }
  /// Negative if there is no hit.
  int index() const { return (word << 8) >> 8; }
};

inline constexpr int holeIndex = -1;

struct HitRecord {
  float x, y, z;
  std::array<float, 6> covariance;
  std::int32_t mcHit;
  std::uint32_t cluster;
};

struct McHitRecord {
  std::int32_t particle, layer, earlierOnLayer, id;
};

struct PointRecord {
  float x, y, z, px, py, pz;
};

struct BeamSpotRecord {
  float x, y, z, sigmaZ, sigmaX, sigmaY, dxdz, dydz;
};

static_assert(sizeof(HeaderRecord) == 32 && sizeof(StateRecord) == 112 && sizeof(TrackRecord) == 160 &&
              sizeof(HitRecord) == 44);

/// Some adjacent bits of a word.
struct BitField {
  int shift;
  int width;

  constexpr std::uint32_t largest() const { return (1U << width) - 1; }
  constexpr std::uint32_t get(std::uint32_t word) const { return word >> shift & largest(); }
  constexpr std::uint32_t place(std::uint32_t value) const { return (value & largest()) << shift; }
};

namespace status {
inline constexpr BitField notFindable{0, 1};
inline constexpr BitField origin{2, 2};
inline constexpr BitField algorithm{7, 6};
inline constexpr BitField seedHits{21, 4};
inline constexpr std::uint32_t signalOrigin = 1;
}  // namespace status

struct ClusterFields {
  BitField module, charge, rows, columns;
};

constexpr ClusterFields storedClusterFields(int version) {
  return version >= firstVersionWithWideClusters ? ClusterFields{{0, 14}, {14, 8}, {22, 5}, {27, 5}}
                                                 : ClusterFields{{0, 12}, {12, 8}, {20, 3}, {23, 3}};
}

/// The fields of Hits::cluster, which holds no module.
inline constexpr ClusterFields productClusterFields{{0, 0}, {0, 8}, {8, 8}, {16, 8}};

}  // namespace bt::mkfit::detail
