#include "Bridge/Lhe/detail/Fields.h"

#include <algorithm>
#include <charconv>
#include <string>

#include "Core/Base/Error.h"
#include "Core/Base/Text.h"

namespace bt::lhe::detail {
namespace {

[[noreturn]] void failExpecting(const char* what, std::string_view word) {
  throw InputError(word.empty() ? concat("the line ends before ", what)
                                : concat("expected ", what, ", not ", excerpt(word)));
}

}  // namespace

bool Fields::atEnd() {
  while (!rest_.empty() && isBlank(rest_.front())) {
    rest_.remove_prefix(1);
  }
  return rest_.empty() || rest_.front() == '#';
}

std::string_view Fields::word() {
  if (atEnd()) {
    return {};
  }
  const std::string_view taken{rest_.begin(),
                               std::ranges::find_if(rest_, [](char letter) { return isBlank(letter); })};
  rest_.remove_prefix(taken.size());
  return taken;
}

double Fields::real(const char* what) {
  const std::string_view text = word();
  const std::optional<double> value = fortranRealIn(text);
  if (!value) {
    failExpecting(what, text);
  }
  return *value;
}

int Fields::integer(const char* what) {
  const std::string_view text = word();
  // Most are short and plain.
  if (int plain = 0; !text.empty() && text.size() < 10 &&
                     std::from_chars(text.begin(), text.end(), plain).ptr == text.end()) {
    return plain;
  }
  const std::optional<double> real = fortranRealIn(text);
  const std::optional<int> value = real ? integerOf(*real) : std::nullopt;
  if (!value) {
    failExpecting(what, text);
  }
  return *value;
}

void Fields::expectEnd() {
  if (!atEnd()) {
    failExpecting("the end of the line", word());
  }
}

int Fields::countNumbers() {
  int count = 0;
  while (fortranRealIn(word())) {
    ++count;
  }
  return count;
}

std::optional<Fields> NumberLines::take() {
  while (!rest_.empty()) {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    ++number_;
    if (Fields fields{line}; !fields.atEnd()) {
      return fields;
    }
  }
  return std::nullopt;
}

Fields NumberLines::next(const char* what) {
  const std::optional<Fields> fields = take();
  if (!fields) {
    throw InputError(concat(what, " is missing"));
  }
  return *fields;
}

bool NumberLines::numbersFollow(int count) {
  std::optional<Fields> fields = take();
  return fields && fields->countNumbers() == count;
}

}  // namespace bt::lhe::detail
