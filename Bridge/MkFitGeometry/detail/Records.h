#pragma once

// The file's records, in cm and GeV. A list is an int32 count and then that many records.

#include <array>
#include <bit>
#include <cstdint>

namespace bt::mkfit::geometry {

static_assert(std::endian::native == std::endian::little);

inline constexpr int magic = 0xB00F;
inline constexpr int version = 3;
inline constexpr float millimetres = 10;  ///< in the file's unit of length

struct ShapeRecord {
  float halfWidth, farHalfWidth, halfLength, halfThickness;

  bool operator==(const ShapeRecord&) const = default;
};

struct ModuleRecord {
  std::array<float, 3> centre, normal, uAxis;
  std::uint32_t id;
  std::uint16_t shape, padding;
};

/// After the magic number and the version. mkFit refuses a file unless the sizes are those of its own
/// classes; these follow from their members, with GCC's library on a 64-bit machine.
struct Header {
  std::int32_t trackerSize = 248, layerSize = 160;
  std::int32_t moduleSize = sizeof(ModuleRecord), shapeSize = sizeof(ShapeRecord);
  std::int32_t layers = 0;
};

inline constexpr int barrel = 0, positiveEndcap = 1, negativeEndcap = 2;

struct LayerRecord {
  std::int32_t id, kind, subdetector;
  float rMin, rMax, zMin, zMax;
  float middle, binWidth;
  float gapMin, gapMax;
  std::uint8_t hasGap, stereo, pixel, measuresCharge;
};

struct MaterialHeader {
  float zMax, rMax, zCellsPerLength, rCellsPerLength;
  std::int32_t zCells, rCells;
};

struct MaterialRecord {
  float xi, radiationLengths;
};

static_assert(sizeof(ModuleRecord) == 44 && sizeof(LayerRecord) == 48);

}  // namespace bt::mkfit::geometry
