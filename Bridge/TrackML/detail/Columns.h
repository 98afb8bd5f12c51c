#pragma once

// Groups of columns that several of TrackML's tables have.

#include <array>
#include <cstdint>
#include <string>

#include "Bridge/Csv/CsvReader.h"

namespace bt::trackml::detail {

class SensorIdColumns {
public:
  explicit SensorIdColumns(const CsvReader& table)
      : volume_{table.column("volume_id")},
        layer_{table.column("layer_id")},
        module_{table.column("module_id")} {}

  std::uint32_t read(const CsvReader& table) const {
    const std::int64_t volume = table.integer(volume_, 0, 0xFF);
    const std::int64_t layer = table.integer(layer_, 0, 0xFF);
    const std::int64_t module = table.integer(module_, 0, 0xFFFF);
    return static_cast<std::uint32_t>(volume << 24 | layer << 16 | module);
  }

private:
  int volume_, layer_, module_;
};

inline int volumeOf(std::uint32_t id) {
  return static_cast<int>(id >> 24);
}

/// Equal for the modules of one layer, and only for them.
inline std::uint32_t layerKeyOf(std::uint32_t id) {
  return id >> 16;
}

inline std::string sensorInWords(std::uint32_t id) {
  return concat("volume ", volumeOf(id), ", layer ", layerKeyOf(id) & 0xFF, ", module ", id & 0xFFFF);
}

/// Three columns whose names have x, y and z between `before` and `after`.
class VectorColumns {
public:
  VectorColumns(const CsvReader& table, const std::string& before, const std::string& after = "")
      : columns_{table.column(before + "x" + after), table.column(before + "y" + after),
                 table.column(before + "z" + after)} {}

  template <class Real = float>
  std::array<Real, 3> read(const CsvReader& table) const {
    return {static_cast<Real>(table.real(columns_[0])), static_cast<Real>(table.real(columns_[1])),
            static_cast<Real>(table.real(columns_[2]))};
  }

private:
  std::array<int, 3> columns_;
};

template <class A, class B>
double dotOf(const std::array<A, 3>& a, const std::array<B, 3>& b) {
  return double{a[0]} * double{b[0]} + double{a[1]} * double{b[1]} + double{a[2]} * double{b[2]};
}

}  // namespace bt::trackml::detail
