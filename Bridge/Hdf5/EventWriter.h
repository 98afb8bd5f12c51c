#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "Bridge/Hdf5/ProductLabel.h"
#include "Core/Data/Product.h"

namespace bt::hdf5 {

namespace detail {
class NewFile;
}

struct LabelledProduct {
  ProductLabel label;
  const Product* product;
};

/// Writes products of any type to an HDF5 file, batch by batch. A failed write throws Error; after that, or
/// without close(), the file is of no use.
class EventWriter {
public:
  explicit EventWriter(const std::string& path, const std::string& provenance = "");
  EventWriter(const EventWriter&) = delete;
  EventWriter& operator=(const EventWriter&) = delete;
  ~EventWriter();

  /// Every batch has the products of the first, in the same order.
  void append(std::span<const std::uint64_t> eventNumbers, const std::vector<LabelledProduct>& products);
  void close();

private:
  std::unique_ptr<detail::NewFile> file_;
  bool hasProducts_ = false;
};

/// Makes one file of the events of all parts, in bounded memory. The parts must have the same products and
/// columns, unless they have no events; their types need not be known.
void join(const std::vector<std::string>& parts, const std::string& path, const std::string& provenance);

}  // namespace bt::hdf5
