#include "tests/fuzz/Harness.h"

#include <algorithm>

namespace bt::fuzz {

std::map<std::string, Harness>& harnesses() {
  static std::map<std::string, Harness> all;
  return all;
}

std::string refusalBy(Harness harness, std::string_view input) {
  return test::refusalOf([&] { harness(input); });
}

void require(bool holds, const char* what) {
  if (!holds) {
    throw std::logic_error(concat("this does not hold: ", what));
  }
}

void requireAccepted(const std::function<void()>& work) {
  if (const std::string refusal = test::refusalOf(work); !refusal.empty()) {
    throw std::logic_error("what was accepted is refused later: " + refusal);
  }
}

InputFolder::InputFolder(std::string_view input, const std::string& first) {
  for (const char* outside : {"/dev", "/proc", "/sys", "../"}) {
    if (input.find(outside) != std::string_view::npos) {
      throw InputError("the input may name a file outside its folder");
    }
  }
  std::string* text = &contents_[first];
  while (!input.empty()) {
    const std::string_view line = input.substr(0, std::min(input.find('\n'), input.size() - 1) + 1);
    input.remove_prefix(line.size());
    const std::string_view name = line.starts_with("@@ ") ? line.substr(3, line.size() - 4) : "";
    if (!name.empty() && name.size() < 40 && name.front() != '.' &&
        name.find_first_of(std::string_view{"/\0", 2}) == std::string_view::npos) {
      text = &contents_[std::string{name}];
    } else {
      *text += line;
    }
  }
  for (const auto& [name, bytes] : contents_) {
    write(name, bytes);
  }
}

std::string_view takeUpTo(std::string_view& text, char end) {
  const std::string_view taken = text.substr(0, text.find(end));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return taken;
}

}  // namespace bt::fuzz
