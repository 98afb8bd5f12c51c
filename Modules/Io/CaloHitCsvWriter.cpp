#include "Bridge/Csv/CaloHitCsv.h"
#include "Bridge/Framework/TableWriter.h"
#include "Bridge/TransportJson/GeometrySetup.h"
#include "Modules/Io/EventOrigin.h"
#include "Modules/Io/IoModules.h"

namespace bt {
namespace {

class CaloHitCsvWriter final : public TableWriter<CaloHitCsvFile> {
public:
  CaloHitCsvWriter(const Config& config, Ports& ports, Setup& setup)
      : TableWriter{config},
        geometry_{&setup.get<GeometrySetup>().geometry()},
        hits_{ports.reads<CaloHits>("calo_hits")},
        origin_{ports.readsIfPresent<EventOrigin>("origin")} {}

  void write(Batch& batch, CaloHitCsvFile& file) const override {
    file.append(originalNumbers(batch.get(origin_), batch.eventNumbers()), batch.get(hits_),
                [this](std::int64_t cell) { return geometry_->pathOf(cell); });
  }

private:
  const geo::Geometry* geometry_;
  Input<CaloHits> hits_;
  OptionalInput<EventOrigin> origin_;
};

}  // namespace

void addCaloHitCsvWriter(Registry& registry) {
  registry.addSetup<GeometrySetup>();
  registry.addModule<CaloHitCsvWriter>("CaloHitCsvWriter",
                                       "Writes calorimeter hits as CSV, each with the path of its volume");
}

}  // namespace bt
