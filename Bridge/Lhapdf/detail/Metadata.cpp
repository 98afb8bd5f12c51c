#include "Bridge/Lhapdf/detail/Metadata.h"

#include <algorithm>
#include <cmath>

namespace bt::detail::lhapdf {
namespace {

constexpr auto none = std::string_view::npos;
constexpr std::size_t mostBytes = std::size_t{4} << 20;

bool isQuote(char letter) {
  return letter == '\'' || letter == '"';
}

/// Whether the text, which is inside these quotes, ends them. YAML escapes them as '' and \".
bool closesQuote(std::string_view text, char quote) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (quote == '"' ? text[at] == '\\' : text.substr(at, 2) == "''") {
      ++at;
    } else if (text[at] == quote) {
      return true;
    }
  }
  return false;
}

/// Adds the lines that finish a quoted text or a list in brackets, however they are indented. No value that
/// is used holds a #, so a quoted description may lose what follows one.
std::string wholeValue(std::string_view first, Lines& lines) {
  std::string value{withoutComment(first)};
  const bool list = value.starts_with('[');
  if (!list && (value.empty() || !isQuote(value[0]))) {
    return value;
  }
  const std::string start = lines.place();
  for (std::string_view line = first.substr(1);
       list ? withoutComment(line).find(']') == none : !closesQuote(line, first[0]);) {
    line = lines.nextFilled().value_or(separator);
    if (isSeparator(line) || (list && withoutComment(line).find(':') != none)) {
      throw InputError(concat(start, ": the ", first[0], " is not closed"));
    }
    value.append(" ").append(withoutComment(line));
  }
  return value;
}

}  // namespace

Metadata::Metadata(const std::filesystem::path& info) : info_{info} {
  Lines lines{info};
  if (read(lines) && entries_.empty()) {  // a YAML document may also start with the separator
    read(lines);
  }
}

void Metadata::overrideFrom(Lines& member) {
  if (!read(member)) {
    member.fail("the file ends before the ", separator, " that closes its header");
  }
}

bool Metadata::read(Lines& lines) {
  lines.allow(mostBytes, "the list of keys");
  Entry* last = nullptr;
  std::size_t keyIndentation = 0;
  while (const auto line = lines.nextFilled()) {
    if (isSeparator(*line)) {
      return true;
    }
    const std::size_t colon = line->find(':');
    if (last != nullptr && line->starts_with("- ")) {
      last->value.append(" ").append(withoutComment(line->substr(2)));
    } else if (last != nullptr && lines.indentation() > keyIndentation) {
      last->value.append(" ").append(withoutComment(*line));
    } else if (colon != none) {
      keyIndentation = lines.indentation();
      last = &entries_[lowerCase(trimmed(line->substr(0, colon)))];
      last->place = lines.place();
      last->value = wholeValue(trimmed(line->substr(colon + 1)), lines);
    } else if (*line != "..." && !line->starts_with('%')) {
      lines.fail("expected 'key: value' or ", separator, ", not ", excerpt(*line));
    }
  }
  return false;
}

std::string_view Metadata::valueOf(const std::string& key) const {
  const auto entry = entries_.find(lowerCase(key));
  std::string_view value = entry != entries_.end() ? trimmed(entry->second.value) : "";
  if (value.size() >= 2 && isQuote(value.front()) && value.back() == value.front()) {
    value = trimmed(value.substr(1, value.size() - 2));
  }
  return value == "null" || value == "~" ? "" : value;
}

bool Metadata::has(const std::string& key) const {
  return !valueOf(key).empty();
}

std::string Metadata::word(const std::string& key, const std::string& fallback) const {
  return has(key) ? lowerCase(valueOf(key)) : fallback;
}

std::string Metadata::choice(const std::string& key, const std::vector<std::string>& valid,
                             const std::string& fallback) const {
  std::string chosen = word(key, fallback);
  if (std::ranges::find(valid, chosen) == valid.end()) {
    std::string list;
    for (const std::string& name : valid) {
      list += (list.empty() ? "" : ", ") + name;
    }
    fail(key, concat(excerpt(valueOf(key)), " is not supported; it may be: ", list));
  }
  return chosen;
}

std::vector<double> Metadata::reals(const std::string& key) const {
  std::string_view text = valueOf(key);
  if (text.empty()) {
    fail(key, "is missing");
  }
  if (text.starts_with('[') && text.ends_with(']')) {
    text = text.substr(1, text.size() - 2);
  }
  std::vector<double> numbers;
  if (const std::string_view bad = appendNumbers(text, numbers); !bad.empty()) {
    fail(key, concat("has ", excerpt(bad), ", which is not a finite number"));
  }
  return numbers;
}

double Metadata::real(const std::string& key, double lowest, double highest,
                      std::optional<double> fallback) const {
  if (fallback && !has(key)) {
    return *fallback;
  }
  const std::vector<double> numbers = reals(key);
  if (numbers.size() != 1 || numbers[0] < lowest || numbers[0] > highest) {
    fail(key, concat("must be a number from ", lowest, " to ", highest, ", not ", excerpt(valueOf(key))));
  }
  return numbers[0];
}

int Metadata::integer(const std::string& key, int lowest, int highest, std::optional<int> fallback) const {
  const double number = real(key, lowest, highest, fallback);
  if (number != std::floor(number)) {
    fail(key, concat("must be a whole number, not ", excerpt(valueOf(key))));
  }
  return static_cast<int>(number);
}

void Metadata::fail(const std::string& key, const std::string& cause) const {
  const auto entry = entries_.find(lowerCase(key));
  throw InputError(concat(entry != entries_.end() ? entry->second.place : info_, ": ", key, " ", cause));
}

}  // namespace bt::detail::lhapdf
