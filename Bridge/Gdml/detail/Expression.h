#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace bt::gdml {

struct Symbols {
  std::function<std::optional<double>(const std::string&)> valueOf;
  int& nesting;  ///< shared with the expressions that valueOf evaluates, since they share the stack
};

/// Arithmetic with functions, units and pi, and with the caller's symbols, which come first.
/// Throws InputError with the bare cause.
double evaluate(std::string_view expression, const Symbols& symbols);

/// Turns "name[2,1+2]" into "name_1_2". GDML names the elements of matrices so, and what loops make.
std::string resolveBrackets(std::string_view name, const Symbols& symbols);

}  // namespace bt::gdml
