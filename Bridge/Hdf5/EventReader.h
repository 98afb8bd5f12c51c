#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "Bridge/Hdf5/ProductLabel.h"
#include "Core/Data/Product.h"

namespace bt::hdf5 {

namespace detail {
struct OpenFile;
}

/// Reads what EventWriter wrote, in any order and from any number of threads. Events are addressed by their
/// position in the file. A foreign or damaged file throws InputError, which names the file and the dataset.
class EventReader {
public:
  explicit EventReader(const std::string& path);

  std::int64_t events() const;
  /// In alphabetical order.
  const std::vector<ProductLabel>& products() const { return labels_; }
  /// Empty if the file has none.
  std::string provenance() const;

  /// The numbers that the events had in the job that wrote them.
  std::vector<std::uint64_t> eventNumbers(std::int64_t first, int count) const;

  /// Fills `to`, which must have that product's columns, with their types and units.
  void read(const std::string& product, std::int64_t first, int count, Product& to) const;

  /// The size of a product in all events, once it is read.
  std::int64_t bytesOf(const std::string& product) const;

private:
  std::string path_;
  std::shared_ptr<const detail::OpenFile> file_;
  std::vector<ProductLabel> labels_;
};

}  // namespace bt::hdf5
