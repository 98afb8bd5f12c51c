#include "Bridge/MkFit/EventReader.h"

#include <algorithm>

#include "Bridge/MkFit/detail/Decoding.h"
#include "Bridge/MkFit/detail/EventView.h"
#include "Bridge/MkFit/detail/InputFile.h"
#include "Core/Base/Error.h"

namespace bt::mkfit {
namespace {

using detail::HeaderRecord;

template <class... Parts>
[[noreturn]] void failInHeader(const detail::InputFile& file, std::size_t byte, const Parts&... cause) {
  throw InputError(concat(file.path(), ": header, byte ", byte, ": ", cause...));
}

/// What a file that starts with these bytes probably is.
const char* guessFormat(std::uint32_t start) {
  if ((start & 0xFFFF) == 0x8B1F) {
    return "; it is compressed, so gunzip it first";
  }
  if (start == 0x46444889) {
    return "; it is HDF5, which Hdf5Source reads";
  }
  return start == 0xB00F ? "; it is an mkFit geometry file" : "";
}

HeaderRecord readHeaderRecord(const detail::InputFile& file) {
  if (file.size() < 4) {
    failInHeader(file, 0, "not an mkFit event file: it has ", file.size(), " bytes");
  }
  if (const auto start = file.read<std::uint32_t>(0); start != detail::magicNumber) {
    failInHeader(file, 0, "not an mkFit event file, which starts with 0xBEEF", guessFormat(start));
  }
  const auto record = file.read<HeaderRecord>(0);
  if (record.version < oldestVersion || record.version > newestVersion) {
    failInHeader(file, offsetof(HeaderRecord, version), "version ", record.version, " is not one of ",
                 oldestVersion, " to ", newestVersion);
  }
  if (record.trackBytes != sizeof(detail::TrackRecord) || record.hitBytes != sizeof(detail::HitRecord) ||
      record.referenceBytes != sizeof(detail::HitReference)) {
    failInHeader(file, offsetof(HeaderRecord, trackBytes), "tracks, hits and hit references have ",
                 record.trackBytes, ", ", record.hitBytes, " and ", record.referenceBytes,
                 " bytes instead of 160, 44 and 4");
  }
  if (record.layers < 1 || record.layers > maxLayers) {
    failInHeader(file, offsetof(HeaderRecord, layers), record.layers, " layers; the format allows 1 to ",
                 maxLayers);
  }
  if (record.events < 0) {
    failInHeader(file, offsetof(HeaderRecord, events), "the number of events is ", record.events);
  }
  if ((record.sections & ~detail::knownSections) != 0) {
    failInHeader(file, offsetof(HeaderRecord, sections), "unknown sections 0x", std::hex,
                 record.sections & ~detail::knownSections);
  }
  return record;
}

}  // namespace

EventReader::EventReader(const std::string& path) : file_{std::make_shared<detail::InputFile>(path)} {
  const HeaderRecord record = readHeaderRecord(*file_);
  header_ = {record.version, record.layers, record.sections, ""};
  std::int64_t start = sizeof record;
  if (record.version >= detail::firstVersionWithGeometryName) {
    const auto name = file_->read<detail::GeometryName>(start);
    header_.geometry.assign(name.begin(), std::ranges::find(name, '\0'));
    start += sizeof name;
  }
  indexEvents(start, record.events);
}

void EventReader::indexEvents(std::int64_t start, int count) {
  // The size, an empty block of particles, the counts of layers, of each layer's hits and of MC hits.
  const int smallest = 4 + 8 + 4 + 4 * header_.layers + 4;
  for (int event = 0; event < count; ++event) {
    const auto fail = [&](const auto&... cause) {
      detail::EventPlace{file_->path(), event, start}.fail(0, concat(cause...));
    };
    const std::int64_t left = file_->size() - start;
    if (left < 4) {
      fail("the file is truncated: its header announces ", count, " events");
    }
    const auto size = file_->read<std::int32_t>(start);
    if (size < smallest) {
      fail("the event states a size of ", size, " bytes, and an empty one has ", smallest);
    }
    if (size > left) {
      fail("the file is truncated: the event has ", size, " bytes, and ", left, " are left");
    }
    starts_.push_back(start);
    start += size;
    largestEventBytes_ = std::max<std::int64_t>(largestEventBytes_, size);
  }
  starts_.push_back(start);
  if (start != file_->size()) {
    throw InputError(concat(file_->path(), ": byte ", start, ": ", file_->size() - start,
                            " bytes follow the ", count, " events that the header announces"));
  }
}

void EventReader::checkRange(std::int64_t first, int count) const {
  if (first < 0 || count < 0 || first > events() - count) {
    throw InputError(concat(file_->path(), ": has ", events(), " events, so ", count,
                            " cannot be read from event ", first, " on"));
  }
}

Events EventReader::read(std::int64_t first, int count) const {
  checkRange(first, count);
  std::vector<Column<std::byte>> buffers(count);  // unlike vectors, columns are not cleared first
  std::vector<detail::EventView> views;
  views.reserve(count);
  for (std::int64_t event = first; event < first + count; ++event) {
    const auto bytes = buffers[event - first].reset(starts_[event + 1] - starts_[event]);
    file_->read(starts_[event], bytes);
    views.push_back(detail::viewEvent(bytes, header_, {file_->path(), event, starts_[event]}));
  }
  return detail::decode(views, header_.version);
}

std::vector<std::byte> EventReader::storedBytes(std::int64_t event) const {
  checkRange(event, 1);
  std::vector<std::byte> bytes(starts_[event + 1] - starts_[event]);
  file_->read(starts_[event], bytes);
  return bytes;
}

}  // namespace bt::mkfit
