#pragma once

// A harness gives any bytes to one parser, and what that accepts to the code that uses it. It may throw
// InputError, and nothing else.

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "Core/Base/Error.h"
#include "tests/Bridge/FormatSupport/Files.h"

namespace bt::fuzz {

using Harness = void (*)(std::string_view input);

/// Those that are linked into this program.
std::map<std::string, Harness>& harnesses();

/// The message of the harness's InputError; empty if it accepts the input.
std::string refusalBy(Harness harness, std::string_view input);

/// These two throw std::logic_error, which is a finding.
void require(bool holds, const char* what);
void requireAccepted(const std::function<void()>& work);

/// An input as files in a new folder. A line "@@ NAME" starts another file.
class InputFolder : public test::ScratchFolder {
public:
  /// `first` names the file before the first such line. Refuses an input that may name a device.
  InputFolder(std::string_view input, const std::string& first);

  bool has(const std::string& name) const { return contents_.contains(name); }
  /// Empty if there is no such file.
  std::string textOf(const std::string& name) const { return has(name) ? contents_.at(name) : ""; }

private:
  std::map<std::string, std::string> contents_;
};

/// Takes the text up to the first `end`, and that.
std::string_view takeUpTo(std::string_view& text, char end = '\n');

}  // namespace bt::fuzz

/// Defines a harness, in a namespace of its own within bt::fuzz.
#define BT_HARNESS(name)                                                                         \
  static void run(std::string_view input);                                                       \
  [[maybe_unused]] static const bool added = ::bt::fuzz::harnesses().emplace(#name, run).second; \
  static void run(std::string_view input)
