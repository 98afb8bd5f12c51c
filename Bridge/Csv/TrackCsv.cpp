#include "Bridge/Csv/TrackCsv.h"

#include <unordered_map>
#include <vector>

#include "Core/Base/Error.h"
#include "Core/Compute/Math.h"

namespace bt {
namespace {

/// For each hit, how many earlier ones lie on its layer.
std::vector<int> indicesWithinLayers(std::span<const int> layers) {
  std::vector<int> indices(layers.size());
  std::unordered_map<int, int> counts;
  for (std::size_t row = 0; row < layers.size();) {
    const int layer = layers[row];
    for (int& count = counts[layer]; row < layers.size() && layers[row] == layer; ++row) {
      indices[row] = count++;
    }
  }
  return indices;
}

/// Positive if the beam line lies to the track's right.
float impactOf(const Tracks& tracks, int track, const BeamSpot* spot, int event) {
  float x = tracks.x.host()[track];
  float y = tracks.y.host()[track];
  if (spot != nullptr) {
    const float along = tracks.z.host()[track] - spot->z.host()[event];
    x -= spot->x.host()[event] + along * spot->dxdz.host()[event];
    y -= spot->y.host()[event] + along * spot->dydz.host()[event];
  }
  const float phi = tracks.phi.host()[track];
  return y * bt::cos(phi) - x * bt::sin(phi);
}

}  // namespace

TrackCsvFile::TrackCsvFile(const std::string& path) : CsvWriter{path, "event,track,layer,hit"} {}

void TrackCsvFile::append(std::span<const std::uint64_t> eventNumbers, const HitLists& tracks,
                          const Hits& hits) {
  const auto trackOffsets = tracks.offsets.host();
  const auto listOffsets = tracks.hitOffsets.host();
  const auto listed = tracks.hit.host();
  const auto hitOffsets = hits.offsets.host();
  for (int event = 0; event < tracks.events(); ++event) {
    const auto layers =
        hits.layer.host().subspan(hitOffsets[event], hitOffsets[event + 1] - hitOffsets[event]);
    const std::vector<int> indices = indicesWithinLayers(layers);
    for (int track = trackOffsets[event]; track < trackOffsets[event + 1]; ++track) {
      for (const int hit : listed.subspan(listOffsets[track], listOffsets[track + 1] - listOffsets[track])) {
        if (hit < 0 || hit >= std::ssize(layers)) {
          throw InputError(concat("a track of event ", eventNumbers[event], " names hit ", hit,
                                  ", but there are ", layers.size()));
        }
        row(eventNumbers[event], track - trackOffsets[event], layers[hit], indices[hit]);
      }
    }
  }
}

TrackParameterFile::TrackParameterFile(const std::string& path)
    : CsvWriter{path, "event,track,charge,pt,eta,phi,d0,z0,hits,chi2"} {}

void TrackParameterFile::append(std::span<const std::uint64_t> eventNumbers, const Tracks& tracks,
                                const BeamSpot* beamSpot) {
  if (beamSpot != nullptr && beamSpot->size() != tracks.events()) {
    throw InputError("every event needs exactly one beam spot");
  }
  const auto offsets = tracks.offsets.host();
  const auto listOffsets = tracks.hitOffsets.host();
  for (int event = 0; event < tracks.events(); ++event) {
    for (int track = offsets[event]; track < offsets[event + 1]; ++track) {
      const float qOverPt = tracks.qOverPt.host()[track];
      row(eventNumbers[event], track - offsets[event], qOverPt < 0 ? -1 : 1, 1 / bt::abs(qOverPt),
          bt::asinh(tracks.cotTheta.host()[track]), tracks.phi.host()[track],
          impactOf(tracks, track, beamSpot, event), tracks.z.host()[track],
          listOffsets[track + 1] - listOffsets[track], tracks.chi2.host()[track]);
    }
  }
}

}  // namespace bt
