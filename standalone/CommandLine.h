#pragma once

#include <string>
#include <vector>

namespace bt {

struct Option {
  std::string name;  ///< without the dashes
  std::string value;
};

/// The program's arguments, checked against the options of their command.
struct CommandLine {
  std::string program;
  std::string command;
  std::vector<std::string> operands;
  std::vector<Option> options;  ///< in the order given
  std::string help;             ///< if not empty, print this and do nothing else

  /// Throws InputError.
  static CommandLine parse(const std::vector<std::string>& arguments);

  std::vector<std::string> all(const std::string& name) const;
  bool has(const std::string& name) const { return !all(name).empty(); }
  /// Empty if it was not given.
  std::string value(const std::string& name) const { return has(name) ? all(name).back() : ""; }

  /// As a shell would have to be given it.
  std::string text() const;
};

}  // namespace bt
