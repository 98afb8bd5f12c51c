#include <algorithm>
#include <map>

#include "Bridge/Hdf5/EventWriter.h"
#include "Bridge/Hdf5/detail/NewFile.h"
#include "Core/Base/Error.h"

namespace bt::hdf5 {
namespace {

using detail::Contents;
using detail::Dataset;
using detail::NewFile;
using detail::StoredProduct;
using detail::StoredTable;

/// Calls `use` with the part's contents, and names the part in any fault of it.
template <class Use>
void withPart(const std::string& path, Use use) {
  try {
    use(detail::OpenFile{path}.contents);
  } catch (const InputError& error) {
    throw InputError(concat(path, ": ", error.what()));
  }
}

/// What the parts add up to.
struct Totals {
  std::int64_t events = 0;
  std::map<std::string, std::int64_t> rows;  // of each table, by the path of its offsets
  std::string model;                         // a part that shows all products

  void add(const std::string& path, const Contents& part) {
    if (events == 0 && (model.empty() || part.eventNumbers.size() > 0 || !part.products.empty())) {
      model = path;
    }
    events += part.eventNumbers.size();
    for (const StoredProduct& product : part.products) {
      for (const StoredTable& table : product.tables) {
        rows[table.offsets.path()] += table.rows;
      }
    }
  }
};

void declareLike(const Contents& model, const Totals& totals, NewFile& file) {
  for (const StoredProduct& from : model.products) {
    StoredProduct& product = file.addProduct(from.label, from.names);
    const std::int64_t firstRows = totals.rows.at(from.tables.front().offsets.path());
    for (const StoredTable& like : from.tables) {
      StoredTable& table = file.addTable(product, like.name, like.name.empty() ? totals.events : firstRows);
      for (const Dataset& column : like.columns) {
        file.addColumn(table, column.path(), column.type(), column.unit(),
                       totals.rows.at(like.offsets.path()));
      }
    }
  }
}

bool sameShape(const Contents& a, const Contents& b) {
  const auto sameColumn = [](const Dataset& x, const Dataset& y) {
    return x.path() == y.path() && x.type() == y.type() && x.unit() == y.unit();
  };
  const auto sameTable = [&](const StoredTable& x, const StoredTable& y) {
    return x.name == y.name && std::ranges::equal(x.columns, y.columns, sameColumn);
  };
  return std::ranges::equal(a.products, b.products, [&](const StoredProduct& x, const StoredProduct& y) {
    return x.label == y.label && x.names == y.names && std::ranges::equal(x.tables, y.tables, sameTable);
  });
}

/// Appends the rows from `first` on. A `shift` is added to offsets.
void copyRows(const Dataset& from, std::int64_t first, std::uint64_t shift, NewFile& file, Dataset& to) {
  constexpr std::int64_t blockRows = 1 << 16;
  std::vector<std::uint64_t> block(std::min(blockRows, from.size()));  // wide enough for any element
  for (std::int64_t row = first; row < from.size(); row += blockRows) {
    const std::int64_t count = std::min(blockRows, from.size() - row);
    from.read(row, count, block.data());
    if (shift != 0) {
      std::ranges::for_each(block, [shift](std::uint64_t& offset) { offset += shift; });
    }
    file.append(to, block.data(), count);
  }
}

void copyEvents(const Contents& part, NewFile& file) {
  if (part.eventNumbers.size() == 0) {
    return;
  }
  Contents& joined = file.contents();
  if (!sameShape(part, joined)) {
    throw InputError("its products, names or columns differ from those of the other parts");
  }
  copyRows(part.eventNumbers, 0, 0, file, joined.eventNumbers);
  for (std::size_t product = 0; product < part.products.size(); ++product) {
    for (std::size_t table = 0; table < part.products[product].tables.size(); ++table) {
      const StoredTable& from = part.products[product].tables[table];
      StoredTable& to = joined.products[product].tables[table];
      copyRows(from.offsets, 1, to.rows, file, to.offsets);
      to.rows += from.rows;
      for (std::size_t column = 0; column < from.columns.size(); ++column) {
        copyRows(from.columns[column], 0, 0, file, to.columns[column]);
      }
    }
  }
}

}  // namespace

void join(const std::vector<std::string>& parts, const std::string& path, const std::string& provenance) {
  const detail::Lock lock;
  Totals totals;
  for (const std::string& part : parts) {
    withPart(part, [&](const Contents& contents) { totals.add(part, contents); });
  }
  NewFile file{path, provenance, totals.events};
  if (!parts.empty()) {
    withPart(totals.model, [&](const Contents& contents) { declareLike(contents, totals, file); });
  }
  for (const std::string& part : parts) {
    withPart(part, [&](const Contents& contents) { copyEvents(contents, file); });
  }
  file.close();
}

}  // namespace bt::hdf5
