#include "Bridge/Hdf5/EventWriter.h"

#include <algorithm>
#include <limits>

#include "Bridge/Hdf5/detail/NewFile.h"
#include "Core/Base/Error.h"

namespace bt::hdf5 {
namespace {

using detail::NewFile;
using detail::StoredProduct;
using detail::StoredTable;

constexpr std::int64_t unknownSize = std::numeric_limits<int>::max();

/// A part stores whole chunks, and a slow job commits thousands of parts that hold a few rows each.
std::int64_t expectedRows(int inFirstBatch) {
  return std::max<std::int64_t>(32 * std::int64_t{inFirstBatch}, 512);
}

detail::NameLists namesOf(const Product& product) {
  detail::NameLists lists;
  for (const Layout::Names& list : product.layout().nameLists) {
    lists[list.name] = *list.values;
  }
  return lists;
}

void declare(NewFile& file, const LabelledProduct& given) {
  StoredProduct& product = file.addProduct(given.label, namesOf(*given.product));
  for (const Layout::Table& from : given.product->layout().tables) {
    StoredTable& table = file.addTable(product, from.name, expectedRows(from.offsets->size()));
    for (const Layout::Field& field : from.fields) {
      file.addColumn(table, concat(detail::groupPath(given.label, from.name), "/", field.name), field.type,
                     field.unit, expectedRows(field.values->size()));
    }
  }
}

void appendTable(NewFile& file, StoredTable& to, const Layout::Table& from) {
  const std::span<const int> ends = from.offsets->host().subspan(1);
  std::vector<std::int64_t> offsets(ends.size());
  std::ranges::transform(ends, offsets.begin(), [&](int end) { return to.rows + end; });
  file.append(to.offsets, offsets.data(), std::ssize(offsets));
  to.rows += from.offsets->host().back();
  for (std::size_t field = 0; field < from.fields.size(); ++field) {
    const ColumnBase& values = *from.fields[field].values;
    file.append(to.columns.at(field), values.bytes().data(), values.size());
  }
}

}  // namespace

EventWriter::EventWriter(const std::string& path, const std::string& provenance) {
  const detail::Lock lock;
  file_ = std::make_unique<NewFile>(path, provenance, unknownSize);
}

EventWriter::~EventWriter() = default;

void EventWriter::append(std::span<const std::uint64_t> eventNumbers,
                         const std::vector<LabelledProduct>& products) {
  for (const auto& [label, product] : products) {
    checkShape(*product);
    if (product->events() != std::ssize(eventNumbers)) {
      throw Error(concat(label.name, " has ", product->events(), " events instead of ", eventNumbers.size()));
    }
  }
  const detail::Lock lock;
  if (!std::exchange(hasProducts_, true)) {
    for (const LabelledProduct& product : products) {
      declare(*file_, product);
    }
  }
  detail::Contents& contents = file_->contents();
  if (!std::ranges::equal(contents.products, products, {}, &StoredProduct::label, &LabelledProduct::label)) {
    throw Error("all batches of an HDF5 file must have the same products");
  }
  const auto givenNames = [](const LabelledProduct& given) { return namesOf(*given.product); };
  if (!eventNumbers.empty() &&
      !std::ranges::equal(contents.products, products, {}, &StoredProduct::names, givenNames)) {
    throw InputError("all batches of an HDF5 file must have the same names, such as those of weights");
  }
  file_->append(contents.eventNumbers, eventNumbers.data(), std::ssize(eventNumbers));
  for (std::size_t product = 0; product < products.size(); ++product) {
    const Layout layout = products[product].product->layout();
    for (std::size_t table = 0; table < layout.tables.size(); ++table) {
      appendTable(*file_, contents.products[product].tables.at(table), layout.tables[table]);
    }
  }
}

void EventWriter::close() {
  const detail::Lock lock;
  file_->close();
}

}  // namespace bt::hdf5
