// mkFit's two binary files, told apart by their first byte, read and written again.

#include "Bridge/MkFit/EventWriter.h"
#include "Bridge/MkFitGeometry/GeometryFile.h"
#include "tests/fuzz/Products.h"

namespace bt::fuzz::mkfit_input {

BT_HARNESS(mkfit) {
  const test::ScratchFolder folder;
  const std::string path = folder.write("given.bin", std::string{input});
  if (input.starts_with('\x0f')) {
    mkfit::encodeGeometry(mkfit::readGeometry(path));
    return;
  }
  const mkfit::EventReader reader{path};
  const mkfit::Events read = reader.read(0, static_cast<int>(reader.events()));
  for (const Product* product : std::initializer_list<const Product*>{
           &read.particles, &read.hits, &read.hitTruth, &read.seeds, &read.tracks, &read.beamSpot}) {
    requireShape(*product);
  }
  requireRowsOf(read.particles, read.hitTruth, read.hitTruth.particle);
  mkfit::EventWriter writer{folder / "again.bin", reader.header()};
  writer.append({&read.hits, &read.particles, &read.hitTruth, &read.seeds, &read.tracks,
                 read.beamSpot.size() > 0 ? &read.beamSpot : nullptr});
  writer.close();
  requireAccepted([&] { mkfit::EventReader{folder / "again.bin"}.read(0, read.hits.events()); });
}

}  // namespace bt::fuzz::mkfit_input
