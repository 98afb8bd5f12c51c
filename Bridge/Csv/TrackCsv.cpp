#include "Bridge/Csv/TrackCsv.h"

#include <array>
#include <cerrno>
#include <charconv>
#include <system_error>
#include <unordered_map>
#include <vector>

#include "Core/Base/Error.h"

namespace bt {
namespace {

constexpr std::string_view heading = "event,track,layer,hit";
constexpr std::size_t blockBytes = 1 << 16;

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

template <class Integer>
void appendNumber(std::string& text, Integer value, char separator) {
  std::array<char, 24> digits{};
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  text.push_back(separator);
}

}  // namespace

TrackCsvFile::TrackCsvFile(const std::string& path) : path_{path}, stream_{path, std::ios::binary} {
  checkStream();
  write(concat(heading, '\n'));
}

void TrackCsvFile::append(std::span<const std::uint64_t> eventNumbers, const HitLists& tracks,
                          const Hits& hits) {
  const auto trackOffsets = tracks.offsets.host();
  const auto listOffsets = tracks.hitOffsets.host();
  const auto rows = tracks.hit.host();
  const auto hitOffsets = hits.offsets.host();
  std::string text;
  for (int event = 0; event < tracks.events(); ++event) {
    const auto layers =
        hits.layer.host().subspan(hitOffsets[event], hitOffsets[event + 1] - hitOffsets[event]);
    const std::vector<int> indices = indicesWithinLayers(layers);
    for (int track = trackOffsets[event]; track < trackOffsets[event + 1]; ++track) {
      std::string prefix;
      appendNumber(prefix, eventNumbers[event], ',');
      appendNumber(prefix, track - trackOffsets[event], ',');
      for (const int row : rows.subspan(listOffsets[track], listOffsets[track + 1] - listOffsets[track])) {
        if (row < 0 || row >= std::ssize(layers)) {
          throw InputError(concat("a track of event ", eventNumbers[event], " names hit ", row,
                                  ", but there are ", layers.size()));
        }
        text += prefix;
        appendNumber(text, layers[row], ',');
        appendNumber(text, indices[row], '\n');
      }
      if (text.size() >= blockBytes) {
        write(text);
        text.clear();
      }
    }
  }
  write(text);
}

void TrackCsvFile::appendFile(const std::string& path) {
  std::ifstream part{path, std::ios::binary};
  std::string block(heading.size() + 1, '\0');
  if (!part.read(block.data(), std::ssize(block)) || block != concat(heading, '\n')) {
    throw InputError(concat(path, ": is missing, or does not start with the line ", heading));
  }
  block.resize(blockBytes);
  while (part.read(block.data(), std::ssize(block)).gcount() > 0) {
    write({block.data(), static_cast<std::size_t>(part.gcount())});
  }
  if (part.bad()) {
    throw InputError(concat(path, ": cannot be read to its end"));
  }
}

void TrackCsvFile::close() {
  stream_.close();
  checkStream();
}

void TrackCsvFile::write(std::string_view text) {
  stream_ << text;
  checkStream();
}

void TrackCsvFile::checkStream() const {
  if (!stream_) {
    const int reason = errno;
    throw Error(concat(path_, ": cannot be written: ", std::generic_category().message(reason)));
  }
}

}  // namespace bt
