#include "Bridge/Hdf5/EventReader.h"

#include <algorithm>

#include "Bridge/Hdf5/detail/Attributes.h"
#include "Bridge/Hdf5/detail/Contents.h"
#include "Bridge/Hdf5/detail/Opening.h"
#include "Core/Base/Error.h"
#include "Core/Base/Names.h"

namespace bt::hdf5 {
namespace {

using detail::Dataset;
using detail::reading;
using detail::StoredProduct;
using detail::StoredTable;

/// Compressed or unwritten rows take little room in a file, whatever their number.
constexpr std::int64_t mostBytesOfTable = std::int64_t{2} << 30;

const StoredProduct& productNamed(const detail::Contents& contents, const std::string& name) {
  std::vector<std::string> names;
  for (const StoredProduct& product : contents.products) {
    if (product.label.name == name) {
      return product;
    }
    names.push_back(product.label.name);
  }
  throw InputError(unknownName("product", name, names));
}

const Dataset& columnFor(const StoredTable& table, const std::string& group, const Layout::Field& field) {
  const std::string path = group + "/" + field.name;
  const auto column = std::ranges::find(table.columns, path, &Dataset::path);
  if (column == table.columns.end()) {
    throw InputError(path + ": is missing");
  }
  if (column->type() != field.type) {
    throw InputError(concat(path, ": is ", nameOf(column->type()), " instead of ", nameOf(field.type)));
  }
  if (column->unit() != field.unit) {
    throw InputError(concat(path, ": has the unit '", column->unit(), "' instead of '", field.unit, "'"));
  }
  return *column;
}

struct Rows {
  std::int64_t first;
  std::int64_t count;
};

/// Reads the rows that belong to these parents, and returns them.
Rows readTable(const StoredProduct& product, Rows parents, const Layout::Table& to) {
  const std::string group = detail::groupPath(product.label, to.name);
  const auto table = std::ranges::find(product.tables, to.name, &StoredTable::name);
  if (table == product.tables.end()) {
    throw InputError(group + ": is missing");
  }
  std::vector<std::int64_t> offsets(parents.count + 1);
  table->offsets.read(parents.first, std::ssize(offsets), offsets.data());
  if (offsets.front() < 0 || offsets.back() > table->rows || !std::ranges::is_sorted(offsets)) {
    throw InputError(concat(table->offsets.path(), ": falls, or leaves its table, among entries ",
                            parents.first, " to ", parents.first + parents.count));
  }
  const Rows rows{offsets.front(), offsets.back() - offsets.front()};
  std::int64_t rowBytes = sizeof offsets[0];
  for (const Layout::Field& field : to.fields) {
    rowBytes += static_cast<std::int64_t>(field.values->elementSize());
  }
  if (rows.count > mostBytesOfTable / rowBytes) {
    throw InputError(concat(group, ": ", rows.count, " rows take more than the limit of ",
                            mostBytesOfTable >> 30, " GiB for one batch"));
  }
  std::ranges::transform(offsets, to.offsets->reset(std::ssize(offsets)).begin(),
                         [&](std::int64_t offset) { return static_cast<int>(offset - rows.first); });
  for (const Layout::Field& field : to.fields) {
    const Dataset& column = columnFor(*table, group, field);
    column.read(rows.first, rows.count, field.values->resetBytes(rows.count).data());
  }
  return rows;
}

void checkRange(std::int64_t first, int count, std::int64_t events) {
  if (first < 0 || count < 0 || first > events - count) {
    throw InputError(
        concat("has ", events, " events, so ", count, " cannot be read from event ", first, " on"));
  }
}

}  // namespace

EventReader::EventReader(const std::string& path)
    : path_{path}, file_{reading(path, [&] { return std::make_shared<detail::OpenFile>(path); })} {
  for (const StoredProduct& product : file_->contents.products) {
    labels_.push_back(product.label);
  }
}

std::int64_t EventReader::events() const {
  return file_->contents.eventNumbers.size();
}

std::string EventReader::provenance() const {
  return reading(path_, [&] { return detail::textOf(file_->file, "provenance").value_or(""); });
}

std::vector<std::uint64_t> EventReader::eventNumbers(std::int64_t first, int count) const {
  return reading(path_, [&] {
    checkRange(first, count, events());
    std::vector<std::uint64_t> numbers(count);
    file_->contents.eventNumbers.read(first, count, numbers.data());
    return numbers;
  });
}

void EventReader::read(const std::string& product, std::int64_t first, int count, Product& to) const {
  const Layout layout = to.layout();
  reading(path_, [&] {
    checkRange(first, count, events());
    const StoredProduct& stored = productNamed(file_->contents, product);
    const Rows rows = readTable(stored, {first, count}, layout.tables.front());
    for (const Layout::Table& list : std::span{layout.tables}.subspan(1)) {
      readTable(stored, rows, list);
    }
    for (const Layout::Names& list : layout.nameLists) {
      const auto names = stored.names.find(list.name);
      if (names == stored.names.end()) {
        throw InputError(concat(detail::groupPath(stored.label, ""), ": lacks the attribute '", list.name,
                                detail::namesSuffix, "'"));
      }
      *list.values = names->second;
    }
  });
}

std::int64_t EventReader::bytesOf(const std::string& product) const {
  return reading(path_, [&] {
    std::int64_t bytes = 0;
    for (const StoredTable& table : productNamed(file_->contents, product).tables) {
      bytes += table.offsets.size() * std::int64_t{sizeof(int)};
      for (const Dataset& column : table.columns) {
        bytes += column.size() * static_cast<std::int64_t>(H5Tget_size(detail::nativeType(column.type())));
      }
    }
    return bytes;
  });
}

}  // namespace bt::hdf5
