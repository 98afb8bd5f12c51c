#include "Bridge/MkFit/EventWriter.h"

#include <algorithm>
#include <limits>

#include "Bridge/MkFit/detail/Encoding.h"
#include "Bridge/MkFit/detail/Records.h"
#include "Core/Base/Error.h"

namespace bt::mkfit {
namespace {

const FileHeader& checked(const FileHeader& header) {
  check(header);
  return header;
}

}  // namespace

int oldestVersionFor(const FileHeader& header) {
  if (!header.geometry.empty()) {
    return detail::firstVersionWithGeometryName;
  }
  if (header.has(Section::truePoints)) {
    return detail::firstVersionWithTruePoints;
  }
  return header.has(Section::beamSpot) ? detail::firstVersionWithBeamSpot : oldestVersion;
}

void check(const FileHeader& header) {
  if (header.version < oldestVersion || header.version > newestVersion) {
    throw InputError(concat("mkFit's files have versions ", oldestVersion, " to ", newestVersion, ", not ",
                            header.version));
  }
  if (header.layers < 1 || header.layers > maxLayers) {
    throw InputError(concat("mkFit's files hold 1 to ", maxLayers, " layers, not ", header.layers));
  }
  const auto needs = [&](bool present, const char* what, int version) {
    if (present && header.version < version) {
      throw InputError(
          concat("mkFit's files hold ", what, " from version ", version, " on, not in ", header.version));
    }
  };
  needs(header.has(Section::beamSpot), "a beam spot", detail::firstVersionWithBeamSpot);
  needs(header.has(Section::truePoints), "true points", detail::firstVersionWithTruePoints);
  needs(!header.geometry.empty(), "a geometry name", detail::firstVersionWithGeometryName);
  if (header.geometry.size() >= sizeof(detail::GeometryName)) {
    throw InputError(
        concat("mkFit's files hold a geometry name of at most ", sizeof(detail::GeometryName) - 1, " bytes"));
  }
}

EventWriter::EventWriter(const std::string& path, const FileHeader& header)
    : header_{checked(header)}, file_{path, stream::Descriptor::Mode::write} {
  writeHeader();
}

void EventWriter::append(const EventProducts& products) {
  for (int event = 0; event < products.hits->events(); ++event) {
    writeEvent(detail::encode(products, event, header_));
  }
}

void EventWriter::append(const EventReader& file) {
  if (file.events() > 0 && file.header() != header_) {
    throw InputError("mkFit files of different versions, layers or sections cannot be joined");
  }
  for (std::int64_t event = 0; event < file.events(); ++event) {
    writeEvent(file.storedBytes(event));
  }
}

void EventWriter::close() {
  file_.rewind();
  writeHeader();
  file_.close();
}

void EventWriter::writeHeader() {
  const detail::HeaderRecord record{detail::magicNumber,
                                    header_.version,
                                    sizeof(detail::TrackRecord),
                                    sizeof(detail::HitRecord),
                                    sizeof(detail::HitReference),
                                    header_.layers,
                                    events_,
                                    header_.sections};
  write(std::as_bytes(std::span{&record, 1}));
  if (header_.version >= detail::firstVersionWithGeometryName) {
    detail::GeometryName name{};
    std::ranges::copy(header_.geometry, name.begin());
    write(std::as_bytes(std::span{name}));
  }
}

void EventWriter::writeEvent(std::span<const std::byte> bytes) {
  if (events_ == std::numeric_limits<std::int32_t>::max()) {
    throw InputError(concat("mkFit's files hold at most ", events_, " events"));
  }
  write(bytes);
  ++events_;
}

void EventWriter::write(std::span<const std::byte> bytes) {
  file_.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace bt::mkfit
