#include "Bridge/MkFit/detail/Encoding.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "Bridge/MkFit/detail/States.h"
#include "Core/Base/Error.h"

namespace bt::mkfit::detail {
namespace {

/// The rows of one event in a product.
struct Rows {
  int first = 0;
  int size = 0;

  Rows() = default;
  Rows(const Product* product, int event) {
    if (product != nullptr) {
      first = product->offsets.host()[event];
      size = product->offsets.host()[event + 1] - first;
    }
  }

  template <class T>
  std::span<const T> of(const Column<T>& column) const {
    return column.host().subspan(first, size);
  }

  template <std::size_t count>
  std::array<std::span<const float>, count> of(const std::array<Column<float>, count>& columns) const {
    std::array<std::span<const float>, count> spans;
    std::ranges::transform(columns, spans.begin(),
                           [this](const Column<float>& column) { return of(column); });
    return spans;
  }
};

template <std::size_t count>
std::array<float, count> rowOf(const std::array<std::span<const float>, count>& columns, int row) {
  std::array<float, count> values{};
  std::ranges::transform(columns, values.begin(),
                         [row](std::span<const float> column) { return column[row]; });
  return values;
}

std::span<const int> hitsOf(const HitLists& lists, int row) {
  const auto offsets = lists.hitOffsets.host();
  return lists.hit.host().subspan(offsets[row], offsets[row + 1] - offsets[row]);
}

std::int32_t byteCount(std::size_t bytes) {
  if (bytes > std::numeric_limits<std::int32_t>::max()) {
    throw InputError("an event of an mkFit file holds at most 2 GiB");
  }
  return static_cast<std::int32_t>(bytes);
}

struct StoredTrack {
  TrackRecord record;
  std::span<const int> hits;
};

/// The MC hit id of a hit is its row in the event.
class EventEncoder {
public:
  EventEncoder(const EventProducts& products, int event, const FileHeader& header)
      : products_{products}, event_{event}, header_{&header}, hits_{products.hits, event} {
    sortHits();
    if (products.particles != nullptr && products.hitTruth != nullptr) {
      groupByParticle();
    }
  }

  std::vector<std::byte> encode() && {
    put(std::int32_t{0});
    putBlock(particles());
    if (header_->has(Section::trueStates)) {
      putTrueStates();
    }
    if (header_->has(Section::truePoints)) {
      putTruePoints();
    }
    putHits();
    if (header_->has(Section::hitMasks)) {
      putMasks();
    }
    putMcHits();
    if (header_->has(Section::seeds)) {
      putBlock(seeds());
    }
    if (header_->has(Section::tracks)) {
      putBlock(tracks());
    }
    if (header_->has(Section::beamSpot)) {
      putBeamSpot();
    }
    setSize(0, 0);
    return std::move(bytes_);
  }

private:
  template <class Record>
  void put(const Record& record) {
    const auto bytes = std::as_bytes(std::span{&record, 1});
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
  }

  /// Stores at `position` how many bytes there are from `start` on.
  void setSize(std::size_t position, std::size_t start) {
    const std::int32_t size = byteCount(bytes_.size() - start);
    std::memcpy(&bytes_[position], &size, sizeof size);
  }

  void sortHits() {
    byLayer_.resize(header_->layers);
    for (const int layer : hits_.of(products_.hits->layer)) {
      if (layer < 0 || layer >= header_->layers) {
        throw InputError(
            concat("a hit is on layer ", layer, ", but the file has layers 0 to ", header_->layers - 1));
      }
      std::vector<int>& rows = byLayer_[layer];
      if (rows.size() == maxHitsPerLayer) {
        throw InputError(concat("an mkFit file holds at most ", maxHitsPerLayer, " hits on a layer"));
      }
      rows.push_back(static_cast<int>(references_.size()));
      references_.push_back(HitReference::to(layer, static_cast<int>(rows.size()) - 1));
    }
  }

  void groupByParticle() {
    particles_ = {products_.particles, event_};
    truth_ = {products_.hitTruth, event_};
    if (truth_.size != hits_.size) {
      throw InputError(concat("there are ", hits_.size, " hits, but the truth of ", truth_.size));
    }
    owners_ = truth_.of(products_.hitTruth->particle);
    byParticle_.resize(particles_.size);
    for (int row = 0; row < truth_.size; ++row) {
      if (owners_[row] >= particles_.size) {
        throw InputError(concat("a hit names particle ", owners_[row], ", but there are ", particles_.size));
      }
      if (owners_[row] >= 0) {
        byParticle_[owners_[row]].push_back(row);
      }
    }
    const auto order = truth_.of(products_.hitTruth->order);
    for (std::vector<int>& rows : byParticle_) {
      std::ranges::sort(rows, {}, [&](int row) { return std::pair{order[row], row}; });
    }
  }

  std::span<const int> checked(std::span<const int> hits) const {
    for (const int row : hits) {
      if (row < 0 || row >= hits_.size) {
        throw InputError(concat("a seed or track names hit ", row, ", but there are ", hits_.size));
      }
    }
    return hits;
  }

  /// The particle that made all these hits, or -1.
  int labelOf(std::span<const int> hits) const {
    if (owners_.empty() || hits.empty()) {
      return -1;
    }
    const int owner = owners_[hits.front()];
    return std::ranges::all_of(hits, [&](int row) { return owners_[row] == owner; }) ? std::max(owner, -1)
                                                                                     : -1;
  }

  static std::uint32_t statusOf(int algorithm) {
    if (algorithm < 0 || std::cmp_greater(algorithm, status::algorithm.largest())) {
      throw InputError(concat("an mkFit file holds algorithms 0 to 63, not ", algorithm));
    }
    return status::algorithm.place(algorithm);
  }

  std::vector<StoredTrack> particles() const {
    std::vector<StoredTrack> all;
    for (int i = 0; i < particles_.size; ++i) {
      const Particles& from = *products_.particles;
      const auto at = [&](const auto& column) { return column.host()[particles_.first + i]; };
      const bool findable = at(from.status) == 1 && !byParticle_[i].empty();
      all.push_back({{.state = recordOf({at(from.x), at(from.y), at(from.z)},
                                        {at(from.px), at(from.py), at(from.pz)}, at(from.charge)),
                      .status = status::origin.place(status::signalOrigin) |
                                status::notFindable.place(findable ? 0 : 1),
                      .label = i},
                     byParticle_[i]});
    }
    return all;
  }

  std::vector<StoredTrack> seeds() const {
    const Rows rows{products_.seeds, event_};
    std::vector<StoredTrack> all;
    for (int i = 0; i < rows.size; ++i) {
      const Seeds& from = *products_.seeds;
      const auto at = [&](const auto& column) { return column.host()[rows.first + i]; };
      SeedState state{at(from.x), at(from.y), at(from.z), at(from.qOverPt), at(from.phi), at(from.theta), {}};
      std::ranges::transform(from.covariance, state.covariance.begin(), at);
      const auto hits = checked(hitsOf(from, rows.first + i));
      all.push_back({{.state = recordOf(state),
                      .chi2 = at(from.chi2),
                      .status = statusOf(at(from.algorithm)),
                      .label = labelOf(hits)},
                     hits});
    }
    return all;
  }

  /// As in mkFit's files from CMSSW, a track's label is the index of its seed.
  std::vector<StoredTrack> tracks() const {
    const Rows rows{products_.tracks, event_};
    std::vector<StoredTrack> all;
    for (int i = 0; i < rows.size; ++i) {
      const Tracks& from = *products_.tracks;
      const auto at = [&](const auto& column) { return column.host()[rows.first + i]; };
      TrackState state{at(from.x),        at(from.y),       at(from.z), at(from.phi),
                       at(from.cotTheta), at(from.qOverPt), {}};
      std::ranges::transform(from.covariance, state.covariance.begin(), at);
      const std::uint32_t seedHits = std::min<std::uint32_t>(at(from.seedHits), status::seedHits.largest());
      all.push_back({{.state = recordOf(state),
                      .chi2 = at(from.chi2),
                      .score = at(from.score),
                      .status = statusOf(at(from.algorithm)) | status::seedHits.place(seedHits),
                      .label = at(from.seed)},
                     checked(hitsOf(from, rows.first + i))});
    }
    return all;
  }

  void putBlock(const std::vector<StoredTrack>& block) {
    constexpr std::size_t mostHits = std::numeric_limits<std::int16_t>::max();
    const std::size_t start = bytes_.size();
    put(static_cast<std::int32_t>(block.size()));
    put(std::int32_t{0});
    for (auto [record, hits] : block) {
      if (hits.size() > mostHits) {
        throw InputError(
            concat("an mkFit file holds at most ", mostHits, " hits on a track, not ", hits.size()));
      }
      record.foundHits = static_cast<std::int16_t>(hits.size());
      record.lastReference = static_cast<std::int16_t>(record.foundHits - 1);
      put(record);
    }
    for (const StoredTrack& track : block) {
      for (const int row : track.hits) {
        put(references_[row]);
      }
    }
    setSize(start + sizeof(std::int32_t), start);
  }

  /// In mm.
  PointRecord truePoint(int row) const {
    const HitTruth& from = *products_.hitTruth;
    const auto at = [&](const Column<float>& column) { return column.host()[truth_.first + row]; };
    return {at(from.x), at(from.y), at(from.z), at(from.px), at(from.py), at(from.pz)};
  }

  void putTrueStates() {
    put(truth_.size);
    for (int row = 0; row < truth_.size; ++row) {
      const PointRecord at = truePoint(row);
      const float charge = owners_[row] < 0 ? 0 : particles_.of(products_.particles->charge)[owners_[row]];
      const bool known = at.px != 0 || at.py != 0 || at.pz != 0;
      put(known ? recordOf({at.x, at.y, at.z}, {at.px, at.py, at.pz}, charge) : StateRecord{});
    }
  }

  void putTruePoints() {
    put(truth_.size);
    for (int row = 0; row < truth_.size; ++row) {
      const PointRecord at = truePoint(row);
      put(PointRecord{at.x / cm, at.y / cm, at.z / cm, at.px, at.py, at.pz});
    }
  }

  std::uint32_t clusterWord(int module, std::uint32_t cluster) const {
    constexpr ClusterFields from = productClusterFields;
    const ClusterFields to = storedClusterFields(header_->version);
    const auto place = [&](BitField field, std::uint32_t value, const char* what) {
      if (value > field.largest()) {
        throw InputError(
            concat("a hit's ", what, " is ", static_cast<int>(value), ", but version ", header_->version,
                   " of mkFit's files holds 0 to ", field.largest(),
                   header_->version < firstVersionWithWideClusters ? "; version 7 holds more" : ""));
      }
      return field.place(value);
    };
    return place(to.module, module, "module") | to.charge.place(from.charge.get(cluster)) |
           place(to.rows, from.rows.get(cluster), "span of rows") |
           place(to.columns, from.columns.get(cluster), "span of columns");
  }

  void putHits() {
    const Hits& from = *products_.hits;
    const auto x = hits_.of(from.x);
    const auto y = hits_.of(from.y);
    const auto z = hits_.of(from.z);
    const auto covariance = hits_.of(from.covariance);
    const auto module = hits_.of(from.module);
    const auto cluster = hits_.of(from.cluster);
    put(header_->layers);
    for (const std::vector<int>& rows : byLayer_) {
      put(static_cast<std::int32_t>(rows.size()));
      for (const int row : rows) {
        HitRecord hit{x[row] / cm,
                      y[row] / cm,
                      z[row] / cm,
                      rowOf(covariance, row),
                      owners_.empty() ? -1 : row,
                      clusterWord(module[row], cluster[row])};
        for (float& element : hit.covariance) {
          element /= cm * cm;
        }
        put(hit);
      }
    }
  }

  void putMasks() {
    const auto masks = hits_.of(products_.hits->mask);
    for (const std::vector<int>& rows : byLayer_) {
      for (const int row : rows) {
        put(masks[row]);
      }
    }
  }

  void putMcHits() {
    std::vector<int> earlierOnLayer(truth_.size);
    std::vector<int> seen(header_->layers);
    for (const std::vector<int>& rows : byParticle_) {
      std::ranges::fill(seen, 0);
      for (const int row : rows) {
        earlierOnLayer[row] = seen[references_[row].layer()]++;
      }
    }
    put(truth_.size);
    for (int row = 0; row < truth_.size; ++row) {
      put(McHitRecord{owners_[row], references_[row].layer(), earlierOnLayer[row], row});
    }
  }

  void putBeamSpot() {
    const Rows rows{products_.beamSpot, event_};
    if (rows.size != 1) {
      throw InputError(concat("an event of an mkFit file has one beam spot, not ", rows.size));
    }
    const BeamSpot& from = *products_.beamSpot;
    const auto at = [&](const Column<float>& column) { return column.host()[rows.first]; };
    put(BeamSpotRecord{at(from.x) / cm, at(from.y) / cm, at(from.z) / cm, at(from.sigmaZ) / cm,
                       at(from.sigmaX) / cm, at(from.sigmaY) / cm, at(from.dxdz), at(from.dydz)});
  }

  EventProducts products_;
  int event_;
  const FileHeader* header_;
  Rows hits_, particles_, truth_;  // the last two are empty without truth
  std::span<const int> owners_;    // the particle of each hit
  std::vector<HitReference> references_;
  std::vector<std::vector<int>> byLayer_, byParticle_;  // rows of hits
  std::vector<std::byte> bytes_;
};

}  // namespace

std::vector<std::byte> encode(const EventProducts& products, int event, const FileHeader& header) {
  return EventEncoder{products, event, header}.encode();
}

}  // namespace bt::mkfit::detail
