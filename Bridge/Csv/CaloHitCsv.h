#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "Bridge/Csv/CsvWriter.h"
#include "Core/Data/CaloHits.h"

namespace bt {

/// A table with one row for each hit: its event, the path of its cell, and the columns of CaloHits.
class CaloHitCsvFile : public CsvWriter {
public:
  static constexpr const char* usualName = "calo_hits.csv";

  explicit CaloHitCsvFile(const std::string& path);

  void append(std::span<const std::uint64_t> eventNumbers, const CaloHits& hits,
              const std::function<std::string(std::int64_t cell)>& pathOf);
};

}  // namespace bt
