#include "Bridge/Framework/ScanTable.h"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <vector>

#include "Core/Base/Error.h"

namespace bt {
namespace {

struct Column {
  std::string name;
  std::vector<Json> cells;  ///< null where a point has no such figure
};
using Columns = std::vector<Column>;

class ColumnMaker {
public:
  explicit ColumnMaker(const Json& scan) : points_{scan.at("points").elements()} {}

  Column plain(const std::string& key) const {
    Column column{key, {}};
    for (const Json& point : points_) {
      column.cells.push_back(point.at(key));
    }
    return column;
  }

  Columns axes() const {
    Columns columns;
    for (std::size_t row = 0; row < points_.size(); ++row) {
      for (const auto& [key, value] : points_[row].at("values").members()) {
        cell(columns, key, row) = value;
      }
    }
    return columns;
  }

  /// `depth` levels of objects inside a module's results count too.
  Columns results(int depth) const {
    Columns columns;
    for (std::size_t row = 0; row < points_.size(); ++row) {
      for (const auto& [label, module] : points_[row].at("modules").members()) {
        addNumbers(columns, label, module.at("results"), row, depth);
      }
    }
    return columns;
  }

private:
  Json& cell(Columns& columns, const std::string& name, std::size_t row) const {
    const auto found = std::ranges::find(columns, name, &Column::name);
    return (found != columns.end() ? *found
                                   : columns.emplace_back(Column{name, std::vector<Json>(points_.size())}))
        .cells[row];
  }

  void addNumbers(Columns& columns, const std::string& path, const Json& object, std::size_t row,
                  int depth) const {
    for (const auto& [key, value] : object.members()) {
      if (value.isNumber()) {
        cell(columns, concat(path, ".", key), row) = value;
      } else if (value.isObject() && depth > 0) {
        addNumbers(columns, concat(path, ".", key), value, row, depth - 1);
      }
    }
  }

  const Json::List& points_;
};

void append(Columns& columns, const Columns& more) {
  columns.insert(columns.end(), more.begin(), more.end());
}

std::string textOf(const Json& value) {
  return value.isString() ? value.asString() : value.dump();
}

/// Quoted as RFC 4180 says.
std::string csvField(const std::string& text) {
  if (text.find_first_of(",\"\r\n") == std::string::npos) {
    return text;
  }
  std::string field = "\"";
  for (const char letter : text) {
    field.append(letter == '"' ? 2 : 1, letter);
  }
  return field + '"';
}

std::string lastKeys(const std::string& path, int count) {
  std::size_t start = path.size();
  for (; count > 0 && start != std::string::npos; --count) {
    start = start > 0 ? path.rfind('.', start - 1) : std::string::npos;
  }
  return path.substr(start + 1);
}

/// Cuts each dotted name to the shortest ending that is no number and tells it from the others.
void shortenNames(Columns& columns) {
  const Columns full = columns;
  for (Column& column : columns) {
    const std::string path = column.name;
    for (int count = 1; count <= std::ranges::count(path, '.'); ++count) {
      const std::string ending = lastKeys(path, count);
      const auto alike = [&](const Column& other) { return lastKeys(other.name, count) == ending; };
      if (ending.find_first_not_of("0123456789") != std::string::npos &&
          std::ranges::count_if(full, alike) == 1) {
        column.name = ending;
        break;
      }
    }
  }
}

template <class Test>
Columns those(Columns columns, Test test) {
  std::erase_if(columns, [&](const Column& column) { return !test(column); });
  return columns;
}

bool differs(const Column& column) {
  return std::ranges::count(column.cells, column.cells.front()) < std::ssize(column.cells);
}

Columns mainFigures(const Columns& all) {
  const auto isRate = [](const Column& column) {
    const std::string name = lastKeys(column.name, 1);
    return name == "efficiency" || name == "fake_rate" || name == "duplicate_rate";
  };
  if (std::ranges::any_of(all, isRate)) {
    return those(all, isRate);
  }
  return std::ranges::any_of(all, differs) ? those(all, differs) : all;
}

/// Replaces a column's numbers by text, with the same decimals throughout if they are of everyday size.
Column rounded(Column column, int decimals) {
  const bool whole = std::ranges::all_of(column.cells, [](const Json& cell) {
    return cell.isNull() || cell.dump().find_first_of(".e") == std::string::npos;
  });
  for (Json& cell : column.cells) {
    if (cell.isNull()) {
      cell = "-";
    } else if (!whole) {
      const double size = std::abs(cell.asDouble());
      cell = size == 0 || (size >= std::pow(10.0, -decimals) && size < 1e6)
                 ? concat(std::fixed, std::setprecision(decimals), cell.asDouble())
                 : concat(std::setprecision(4), cell.asDouble());
    }
  }
  return column;
}

std::string aligned(const Columns& columns) {
  std::vector<std::string> lines(columns.front().cells.size() + 1);
  for (const Column& column : columns) {
    std::vector<std::string> texts{column.name};
    for (const Json& cell : column.cells) {
      const std::string text = textOf(cell);
      const bool plain = !text.empty() && std::ranges::none_of(text, [](unsigned char c) { return c < ' '; });
      texts.push_back(plain ? text : cell.dump());
    }
    const std::size_t width = std::ranges::max(texts, {}, &std::string::size).size();
    for (std::size_t row = 0; row < lines.size(); ++row) {
      lines[row] += std::string(width - texts[row].size() + (lines[row].empty() ? 0 : 2), ' ') + texts[row];
    }
  }
  std::string text;
  for (const std::string& line : lines) {
    text += line + "\n";
  }
  return text;
}

std::string closingLine(const Json& scan) {
  const Json::List& passes = scan.at("passes").elements();
  std::uint64_t events = 0;
  std::uint64_t failed = 0;
  double seconds = 0;
  for (const Json& pass : passes) {
    events += pass.at("events").asUnsigned();
    failed += pass.at("failed_events").asUnsigned();
    seconds += pass.at("wall_s").asDouble();
  }
  const std::size_t points = scan.at("points").elements().size();
  return concat(points, points == 1 ? " point, " : " points, ", passes.size(),
                passes.size() == 1 ? " pass over " : " passes over ", events, " events",
                passes.size() == 1 ? "" : " in all",
                failed > 0 ? concat(" (", failed, " failed and skipped)") : "", ", ", std::fixed,
                std::setprecision(3), seconds, " s\n");
}

}  // namespace

std::string scanCsv(const Json& scan) {
  constexpr int deepest = 8;
  const ColumnMaker make{scan};
  Columns columns{make.plain("point")};
  append(columns, make.axes());
  for (const std::string key : {"events", "cpu_s", "varied_cpu_s"}) {
    if (std::ranges::count(columns, key, &Column::name) == 0) {
      columns.push_back(make.plain(key));
    }
  }
  append(columns, make.results(deepest));
  std::vector<std::string> lines(columns.front().cells.size() + 1);
  for (const Column& column : columns) {
    const char* end = &column == &columns.back() ? "\n" : ",";
    lines.front() += csvField(column.name) + end;
    for (std::size_t row = 0; row < column.cells.size(); ++row) {
      lines[row + 1] += (column.cells[row].isNull() ? "" : csvField(textOf(column.cells[row]))) + end;
    }
  }
  std::string text;
  for (const std::string& line : lines) {
    text += line;
  }
  return text;
}

std::string scanTable(const Json& scan) {
  const ColumnMaker make{scan};
  Columns columns{make.plain("point")};
  append(columns, make.axes());
  for (const Column& figure : mainFigures(make.results(0))) {
    columns.push_back(rounded(figure, 5));
  }
  shortenNames(columns);
  columns.push_back(rounded(make.plain("cpu_s"), 3));
  columns.push_back(rounded(make.plain("varied_cpu_s"), 3));
  return aligned(columns) + "\n" + closingLine(scan);
}

}  // namespace bt
