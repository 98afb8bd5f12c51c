#include "Bridge/Csv/CsvReader.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "Bridge/TextStream/LineReader.h"
#include "Core/Base/Text.h"

namespace bt {
namespace {

constexpr std::size_t mostBytes = std::size_t{256} << 20;
constexpr std::size_t mostBytesForARow = std::size_t{16} << 20;
constexpr std::size_t mostColumns = 10'000;

std::string_view unquoted(std::string_view field) {
  const bool quoted = field.size() >= 2 && field.front() == '"' && field.back() == '"';
  return quoted ? trimmed(field.substr(1, field.size() - 2)) : field;
}

/// Beyond 2^53 a real has lost digits, and two identifiers could have become one.
std::optional<std::int64_t> parseWhole(std::string_view field) {
  if (const auto value = numberIn<std::int64_t>(field)) {
    return value;
  }
  const auto value = numberIn<double>(field);
  const bool exact = value && std::abs(*value) < 0x1p53 && *value == std::trunc(*value);
  return exact ? std::optional{static_cast<std::int64_t>(*value)} : std::nullopt;
}

}  // namespace

CsvReader::CsvReader(const std::string& path, Heading heading)
    : lines_{std::make_unique<stream::LineReader>(path)}, heading_{heading} {
  lines_->allow(mostBytes, "the table");
  const bool required = heading == Heading::required;
  const std::optional<std::string_view> line = nextLine();
  if (!line) {
    throw InputError(concat(path, ": is empty", required ? "; its first line must name the columns" : ""));
  }
  if (line->find('\0') != std::string_view::npos) {
    fail("this is not text in UTF-8, plain or compressed by gzip");
  }
  if (const std::size_t first = line->find_first_of(",;"); first != std::string_view::npos) {
    separator_ = (*line)[first];
  } else {
    separator_ = required || line->find('\t') != std::string_view::npos ? '\t' : ' ';
  }
  split(*line);
  rowWaits_ = !required &&
              std::ranges::any_of(fields_, [](auto field) { return numberIn<double>(field).has_value(); });
  for (const std::string_view field : fields_) {
    names_.push_back(rowWaits_ ? concat("column ", names_.size() + 1) : lowerCase(field));
  }
}

CsvReader::~CsvReader() = default;

std::int64_t CsvReader::line() const {
  return lines_->number();
}

void CsvReader::failWith(const std::string& cause) const {
  lines_->fail(cause);
}

std::optional<int> CsvReader::columnIfPresent(std::string_view name) const {
  if (std::ranges::count(names_, name) > 1) {
    fail("two columns are called '", name, "'");
  }
  const auto found = std::ranges::find(names_, name);
  return found != names_.end() ? std::optional{static_cast<int>(found - names_.begin())} : std::nullopt;
}

int CsvReader::column(std::string_view name) const {
  const std::optional<int> found = columnIfPresent(name);
  if (!found) {
    fail("there is no column '", name, "'");
  }
  return *found;
}

bool CsvReader::next() {
  if (std::exchange(rowWaits_, false)) {
    return true;
  }
  const std::optional<std::string_view> line = nextLine();
  if (!line) {
    return false;
  }
  split(*line);
  if (fields_.size() != names_.size()) {
    fail("this row has ", fields_.size(), " fields, but the first has ", names_.size());
  }
  return true;
}

double CsvReader::real(int column) const {
  const std::optional<double> value = numberIn<double>(fields_[column]);
  if (!value || !(std::abs(*value) <= double{std::numeric_limits<float>::max()})) {
    failField(column, "a finite number");
  }
  return *value;
}

std::int64_t CsvReader::integer(int column, std::int64_t lowest, std::int64_t highest) const {
  const std::optional<std::int64_t> value = parseWhole(fields_[column]);
  if (!value || *value < lowest || *value > highest) {
    failField(column, concat("a whole number from ", lowest, " to ", highest));
  }
  return *value;
}

std::uint64_t CsvReader::identifier(int column) const {
  if (const auto value = numberIn<std::uint64_t>(fields_[column])) {
    return *value;
  }
  const std::optional<std::int64_t> value = parseWhole(fields_[column]);
  if (!value) {
    failField(column, "a whole number of 64 bits, with all its digits");
  }
  return static_cast<std::uint64_t>(*value);
}

std::optional<std::string_view> CsvReader::nextLine() {
  if (heading_ == Heading::optional) {
    lines_->allow(mostBytesForARow, "the text up to the end of this row");
  }
  while (const auto line = lines_->nextWithBlanks()) {
    if (line->find_first_not_of(",; \t") != std::string_view::npos && trimmed(*line).front() != '#') {
      return line;
    }
  }
  return std::nullopt;
}

void CsvReader::split(std::string_view line) {
  fields_.clear();
  const auto add = [this](std::string_view text) {
    if (const std::string_view field = unquoted(trimmed(text)); separator_ != ' ' || !field.empty()) {
      if (fields_.size() == mostColumns) {
        fail("this row has more than the limit of ", mostColumns, " fields");
      }
      fields_.push_back(field);
    }
  };
  std::size_t start = 0;
  bool inQuotes = false;
  for (std::size_t place = 0; place < line.size(); ++place) {
    if (line[place] == '"') {
      inQuotes = !inQuotes;
    } else if (line[place] == separator_ && !inQuotes) {
      add(line.substr(start, place - start));
      start = place + 1;
    }
  }
  add(line.substr(start));
}

void CsvReader::failField(int column, const std::string& wanted) const {
  fail(names_[column], ": expected ", wanted, ", not ", excerpt(fields_[column]));
}

}  // namespace bt
