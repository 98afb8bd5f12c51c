#include "Bridge/Csv/CaloHitCsv.h"

namespace bt {

CaloHitCsvFile::CaloHitCsvFile(const std::string& path)
    : CsvWriter{path, "event,path,cell,bin_u,bin_v,bin_w,layer,primary,energy,x,y,z,time,weight"} {}

void CaloHitCsvFile::append(std::span<const std::uint64_t> eventNumbers, const CaloHits& hits,
                            const std::function<std::string(std::int64_t)>& pathOf) {
  const std::span<const int> offsets = hits.offsets.host();
  const std::span<const std::int64_t> cells = hits.cell.host();
  std::string path;
  for (int event = 0; event < hits.events(); ++event) {
    for (int hit = offsets[event]; hit < offsets[event + 1]; ++hit) {
      if (hit == 0 || cells[hit] != cells[hit - 1]) {
        path = pathOf(cells[hit]);
      }
      const auto at = [hit](const auto& column) { return column.host()[hit]; };
      row(eventNumbers[event], std::string_view{path}, cells[hit], at(hits.binU), at(hits.binV),
          at(hits.binW), at(hits.layer), at(hits.primary), at(hits.energy), at(hits.x), at(hits.y),
          at(hits.z), at(hits.time), at(hits.weight));
    }
  }
}

}  // namespace bt
