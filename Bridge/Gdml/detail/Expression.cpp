#include "Bridge/Gdml/detail/Expression.h"

#include <charconv>
#include <numbers>
#include <vector>

#include "Bridge/Gdml/detail/Units.h"
#include "Core/Base/Error.h"
#include "Core/Compute/Math.h"

namespace bt::gdml {
namespace {

constexpr int maxNesting = 256;

/// With the project's own functions, so that a geometry has the same bits on every machine.
std::optional<double> call(std::string_view name, const std::vector<double>& arguments) {
  using Function = double (*)(double, double);
  struct Entry {
    std::string_view name;
    std::size_t count;
    Function function;
  };
  constexpr Entry functions[] = {
      {"abs", 1, [](double x, double) { return bt::abs(x); }},
      {"sqrt", 1, [](double x, double) { return bt::sqrt(x); }},
      {"sin", 1, [](double x, double) { return bt::sin(x); }},
      {"cos", 1, [](double x, double) { return bt::cos(x); }},
      {"tan", 1, [](double x, double) { return bt::sin(x) / bt::cos(x); }},
      {"asin", 1, [](double x, double) { return bt::atan2(x, bt::sqrt((1 - x) * (1 + x))); }},
      {"acos", 1, [](double x, double) { return bt::acos(x); }},
      {"atan", 1, [](double x, double) { return bt::atan(x); }},
      {"sinh", 1, [](double x, double) { return (bt::exp(x) - bt::exp(-x)) / 2; }},
      {"cosh", 1, [](double x, double) { return (bt::exp(x) + bt::exp(-x)) / 2; }},
      {"tanh", 1, [](double x, double) { return 1 - 2 / (bt::exp(2 * x) + 1); }},
      {"exp", 1, [](double x, double) { return bt::exp(x); }},
      {"log", 1, [](double x, double) { return bt::log(x); }},
      {"log10", 1, [](double x, double) { return bt::log(x) / std::numbers::ln10; }},
      {"atan2", 2, [](double y, double x) { return bt::atan2(y, x); }},
      {"pow", 2, [](double x, double y) { return bt::pow(x, y); }},
      {"min", 2, [](double x, double y) { return bt::min(x, y); }},
      {"max", 2, [](double x, double y) { return bt::max(x, y); }},
  };
  for (const Entry& entry : functions) {
    if (entry.name == name && entry.count == arguments.size()) {
      return entry.function(arguments.front(), arguments.back());
    }
  }
  return std::nullopt;
}

std::optional<double> builtIn(std::string_view name) {
  constexpr std::pair<std::string_view, double> constants[] = {
      {"pi", pi<double>}, {"twopi", 2 * pi<double>}, {"halfpi", pi<double> / 2}, {"e", std::numbers::e}};
  for (const auto& [known, value] : constants) {
    if (known == name) {
      return value;
    }
  }
  return findUnit(name);
}

/// x^2 must be x * x to the last bit, or a count of replicas could come out one short.
double power(double base, double exponent) {
  if (exponent < 0 || exponent > 16 || exponent != floor(exponent)) {
    return bt::pow(base, exponent);
  }
  double result = 1;
  for (int factor = 0; factor < exponent; ++factor) {
    result *= base;
  }
  return result;
}

class Parser {
public:
  Parser(std::string_view text, const Symbols& symbols) : text_{text}, rest_{text}, symbols_{symbols} {}

  double whole() {
    const double value = sum();
    skipSpace();
    if (!rest_.empty()) {
      refuseSyntax();
    }
    if (!isFinite(value)) {
      refuse("the value is not finite");
    }
    return value;
  }

  std::string wholeName() {
    std::string name;
    while (!rest_.empty()) {
      if (rest_.front() == '[') {
        name += indices();
      } else {
        name += rest_.front();
        rest_.remove_prefix(1);
      }
    }
    return name;
  }

private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(concat(cause, " in \"", text_.substr(0, 200), "\""));
  }
  [[noreturn]] void refuseSyntax() const {
    refuse(rest_.empty() ? "a value or bracket is missing" : concat("unexpected '", rest_.front(), "'"));
  }

  void skipSpace() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  bool take(std::string_view token) {
    skipSpace();
    const bool found = rest_.starts_with(token);
    rest_.remove_prefix(found ? token.size() : 0);
    return found;
  }

  std::vector<double> listUpTo(std::string_view bracket) {
    std::vector<double> values{sum()};
    while (take(",")) {
      values.push_back(sum());
    }
    if (!take(bracket)) {
      refuseSyntax();
    }
    return values;
  }

  std::string indices() {
    std::string suffix;
    while (take("[")) {
      for (const double index : listUpTo("]")) {
        if (index != round(index) || abs(index) > 1e9) {
          refuse("an index is not a whole number");
        }
        suffix += "_" + std::to_string(static_cast<int>(index) - 1);
      }
    }
    return suffix;
  }

  double sum() {
    for (double value = product();;) {
      if (take("+")) {
        value += product();
      } else if (take("-")) {
        value -= product();
      } else {
        return value;
      }
    }
  }

  double product() {
    for (double value = signedPower();;) {
      if (take("*")) {
        value *= signedPower();
      } else if (take("/")) {
        value /= signedPower();
      } else {
        return value;
      }
    }
  }

  double signedPower() {
    if (++symbols_.nesting > maxNesting) {
      refuse(concat("too many levels of brackets; the limit is ", maxNesting));
    }
    double value = 0;
    if (take("-")) {
      value = -signedPower();
    } else if (take("+")) {
      value = signedPower();
    } else {
      value = operand();
      value = take("^") || take("**") ? power(value, signedPower()) : value;
    }
    --symbols_.nesting;
    return value;
  }

  double operand() {
    if (take("(")) {
      const double value = sum();
      if (!take(")")) {
        refuseSyntax();
      }
      return value;
    }
    const auto isLetter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
    if (rest_.empty() || !isLetter(rest_.front())) {
      double value = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
      if (error != std::errc{}) {
        error == std::errc::result_out_of_range ? refuse("a number is out of range") : refuseSyntax();
      }
      rest_.remove_prefix(end - rest_.data());
      return value;
    }
    std::string name;
    for (; !rest_.empty() && (isLetter(rest_.front()) || (rest_.front() >= '0' && rest_.front() <= '9'));
         rest_.remove_prefix(1)) {
      name += rest_.front();
    }
    if (take("(")) {
      const std::vector<double> arguments = listUpTo(")");
      const std::optional<double> value = call(name, arguments);
      if (!value) {
        refuse(concat("unknown function '", name, "' of ", arguments.size(), " argument(s)"));
      }
      return *value;
    }
    name += indices();
    std::optional<double> value = symbols_.valueOf(name);
    value = value ? value : builtIn(name);
    if (!value) {
      refuse(concat("unknown constant or unit '", name, "'"));
    }
    return *value;
  }

  std::string_view text_, rest_;
  const Symbols& symbols_;
};

}  // namespace

double evaluate(std::string_view expression, const Symbols& symbols) {
  return Parser{expression, symbols}.whole();
}

std::string resolveBrackets(std::string_view name, const Symbols& symbols) {
  return Parser{name, symbols}.wholeName();
}

}  // namespace bt::gdml
