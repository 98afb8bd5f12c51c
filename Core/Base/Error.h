#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace bt {

/// Joins anything printable into a message.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// A failure that is not the fault of the input. The program exits with status 1.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Bad input or configuration. The message is one line: file, place, cause. The exit status is 2.
class InputError : public Error {
public:
  using Error::Error;
};

}  // namespace bt
