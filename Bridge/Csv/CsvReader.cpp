#include "Bridge/Csv/CsvReader.h"

#include <zlib.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <limits>
#include <system_error>
#include <utility>

namespace bt {
namespace {

constexpr std::int64_t mostBytes = std::int64_t{1} << 30;
constexpr std::size_t blockBytes = std::size_t{1} << 18;
constexpr std::size_t longestLine = std::size_t{1} << 22;
constexpr std::size_t mostQuoted = 40;

bool isBlank(char letter) {
  return letter == ' ' || letter == '\t';
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) {
    text.remove_prefix(1);
  }
  while (!text.empty() && isBlank(text.back())) {
    text.remove_suffix(1);
  }
  return text;
}

std::string_view unquoted(std::string_view field) {
  const bool quoted = field.size() >= 2 && field.front() == '"' && field.back() == '"';
  return quoted ? trimmed(field.substr(1, field.size() - 2)) : field;
}

template <class T>
std::optional<T> parse(std::string_view field) {
  if (field.starts_with('+') && !field.starts_with("+-")) {
    field.remove_prefix(1);
  }
  T value{};
  const auto [stop, error] = std::from_chars(field.data(), field.data() + field.size(), value);
  return error == std::errc{} && stop == field.data() + field.size() ? std::optional{value} : std::nullopt;
}

/// Beyond 2^53 a real has lost digits, and two identifiers could have become one.
std::optional<std::int64_t> parseWhole(std::string_view field) {
  if (const auto value = parse<std::int64_t>(field)) {
    return value;
  }
  const auto value = parse<double>(field);
  const bool exact = value && std::abs(*value) < 0x1p53 && *value == std::trunc(*value);
  return exact ? std::optional{static_cast<std::int64_t>(*value)} : std::nullopt;
}

}  // namespace

// zlib passes a file that is not compressed through as it is.
CsvReader::CsvReader(const std::string& path, Heading heading)
    : path_{path}, file_{gzopen(path.c_str(), "rbe"), &gzclose}, heading_{heading} {
  if (!file_) {
    const int reason = errno;
    throw InputError(concat(path, ": cannot be opened: ", std::generic_category().message(reason)));
  }
  gzbuffer(file_.get(), blockBytes / 4);
  readBlock();
  if (constexpr std::string_view mark = "\xef\xbb\xbf"; rest_.starts_with(mark)) {
    rest_.remove_prefix(mark.size());
  }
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
  rowWaits_ =
      !required && std::ranges::any_of(fields_, [](auto field) { return parse<double>(field).has_value(); });
  for (const std::string_view field : fields_) {
    std::string name = rowWaits_ ? concat("column ", names_.size() + 1) : std::string{field};
    std::ranges::transform(name, name.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    names_.push_back(std::move(name));
  }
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
  const std::optional<double> value = parse<double>(fields_[column]);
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
  if (const auto value = parse<std::uint64_t>(fields_[column])) {
    return *value;
  }
  const std::optional<std::int64_t> value = parseWhole(fields_[column]);
  if (!value) {
    failField(column, "a whole number of 64 bits, with all its digits");
  }
  return static_cast<std::uint64_t>(*value);
}

/// Adds to what is left of the text. False at the end of the file.
bool CsvReader::readBlock() {
  const std::size_t kept = rest_.size();
  if (kept > longestLine) {
    ++line_;
    fail("this line is longer than ", longestLine >> 20, " MiB");
  }
  text_.erase(0, text_.size() - kept);
  text_.resize(kept + blockBytes);
  const int count = gzread(file_.get(), &text_[kept], blockBytes);
  const int reason = errno;
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) {
    throw InputError(concat(path_, ": cannot be read: ", std::generic_category().message(reason)));
  }
  if (status != Z_OK) {
    throw InputError(concat(path_, ": its gzip data ", status == Z_BUF_ERROR ? "end early" : "are damaged"));
  }
  if (heading_ == Heading::required && gztell(file_.get()) > mostBytes) {
    throw InputError(concat(path_, ": holds more than ", mostBytes >> 20, " MiB of text"));
  }
  text_.resize(kept + count);
  rest_ = text_;
  return count > 0;
}

std::optional<std::string_view> CsvReader::nextLine() {
  const auto lineEnd = [this] {
    return std::ranges::find_if(rest_, [](char letter) { return letter == '\n' || letter == '\r'; });
  };
  while (!rest_.empty() || readBlock()) {
    auto end = lineEnd();
    // A carriage return at the end of a block may have its line feed in the next.
    for (bool more = true; more && rest_.end() - end < 2; end = lineEnd()) {
      more = readBlock();
    }
    const std::string_view line{rest_.begin(), end};
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
    ++line_;
    if (line.find_first_not_of(",; \t") != std::string_view::npos && trimmed(line).front() != '#') {
      return line;
    }
  }
  return std::nullopt;
}

void CsvReader::split(std::string_view line) {
  fields_.clear();
  std::size_t start = 0;
  bool inQuotes = false;
  for (std::size_t place = 0; place < line.size(); ++place) {
    if (line[place] == '"') {
      inQuotes = !inQuotes;
    } else if (line[place] == separator_ && !inQuotes) {
      fields_.push_back(unquoted(trimmed(line.substr(start, place - start))));
      start = place + 1;
    }
  }
  fields_.push_back(unquoted(trimmed(line.substr(start))));
  if (separator_ == ' ') {
    std::erase(fields_, "");
  }
}

void CsvReader::failField(int column, const std::string& wanted) const {
  std::string shown{fields_[column].substr(0, mostQuoted)};
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return std::isprint(letter) == 0; }, '?');
  fail(names_[column], ": expected ", wanted, ", not '", shown, "'");
}

}  // namespace bt
