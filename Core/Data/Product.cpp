#include "Core/Data/Product.h"

#include <algorithm>

#include "Core/Base/Error.h"

namespace bt {
namespace {

/// Rows `begin` up to `end` of a table's parent, in one of the source products.
struct Run {
  const Layout* source;
  int begin;
  int end;
};

/// Copies the rows that belong to these runs of parents, and returns them as runs.
std::vector<Run> copyTable(const std::vector<Run>& parents, std::size_t index, const Layout::Table& to) {
  std::vector<Run> rows;
  std::vector<int> offsets{0};
  std::int64_t total = 0;
  for (const Run& run : parents) {
    const auto from = run.source->tables[index].offsets->host();
    rows.push_back({run.source, from[run.begin], from[run.end]});
    for (int parent = run.begin; parent < run.end; ++parent) {
      total += from[parent + 1] - from[parent];
      offsets.push_back(static_cast<int>(total));
    }
  }
  *to.offsets = offsets;
  for (std::size_t field = 0; field < to.fields.size(); ++field) {
    ColumnBase& column = *to.fields[field].values;
    const std::size_t width = column.elementSize();
    auto next = column.resetBytes(total).begin();
    for (const Run& run : rows) {
      const auto from = run.source->tables[index].fields[field].values->bytes();
      next = std::ranges::copy(from.subspan(width * run.begin, width * (run.end - run.begin)), next).out;
    }
  }
  return rows;
}

/// A product without events need not know its names, so it counts only if there is no other.
void copyNames(const std::vector<Run>& events, const Layout& to) {
  for (std::size_t list = 0; list < to.nameLists.size(); ++list) {
    std::vector<std::string>& names = *to.nameLists[list].values;
    bool settled = false;
    for (const Run& run : events) {
      const std::vector<std::string>& given = *run.source->nameLists[list].values;
      if (!settled) {
        names = given;
        settled = run.begin < run.end;
      } else if (run.begin < run.end && given != names) {
        throw InputError(concat("cannot join events whose ", to.nameLists[list].name, " names differ"));
      }
    }
  }
}

void copyRuns(const std::vector<Run>& events, Product& to) {
  const Layout layout = to.layout();
  copyNames(events, layout);
  const std::vector<Run> rows = copyTable(events, 0, layout.tables[0]);
  for (std::size_t table = 1; table < layout.tables.size(); ++table) {
    copyTable(rows, table, layout.tables[table]);
  }
}

}  // namespace

void Layout::covariance(const std::vector<std::string>& parameters, std::span<Column<float>> elements) {
  auto element = elements.begin();
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      column("cov_" + parameters[i] + "_" + parameters[j], *element++);
    }
  }
}

Layout Product::layout() {
  Layout layout;
  layout.list("", offsets);
  describe(layout);
  return layout;
}

void checkShape(const Product& product) {
  for (const Layout::Table& table : product.layout().tables) {
    const std::string prefix = table.name.empty() ? "" : table.name + "/";
    const auto offsets = table.offsets->host();
    if (offsets.empty() || offsets.front() != 0 || !std::ranges::is_sorted(offsets)) {
      throw InputError(concat("'", prefix, "offsets' must start at 0 and never fall"));
    }
    if (!table.name.empty() && std::ssize(offsets) - 1 != product.size()) {
      throw InputError(
          concat("'", prefix, "offsets' covers ", offsets.size() - 1, " rows of ", product.size()));
    }
    for (const Layout::Field& field : table.fields) {
      if (field.values->size() != offsets.back()) {
        throw InputError(concat("column '", prefix, field.name, "' has ", field.values->size(),
                                " rows, but its offsets cover ", offsets.back()));
      }
    }
  }
}

void copyEvents(const Product& from, std::span<const int> events, Product& to) {
  const Layout source = from.layout();
  std::vector<Run> runs{{&source, 0, 0}};
  for (const int event : events) {
    if (runs.back().end == event) {
      ++runs.back().end;
    } else {
      runs.push_back({&source, event, event + 1});
    }
  }
  copyRuns(runs, to);
}

void joinEvents(std::span<const Product* const> parts, Product& to) {
  std::vector<Layout> sources;
  sources.reserve(parts.size());
  std::vector<Run> runs;
  for (const Product* part : parts) {
    runs.push_back({&sources.emplace_back(part->layout()), 0, part->events()});
  }
  copyRuns(runs, to);
}

}  // namespace bt
