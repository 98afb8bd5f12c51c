#include "Bridge/Framework/detail/Quantity.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numbers>
#include <string_view>
#include <vector>

#include "Bridge/Framework/Json.h"
#include "Core/Base/Error.h"
#include "Core/Base/Names.h"
#include "Core/Base/Text.h"

namespace bt::detail {
namespace {

/// factor * 10^exponent of the dimension's base unit.
struct Unit {
  std::string_view name;
  std::string_view dimension;
  int exponent;
  double factor = 1;
};

constexpr auto knownUnits = std::to_array<Unit>({
    {"fm", "length", -12},     {"nm", "length", -6},      {"um", "length", -3},
    {"\u00b5m", "length", -3}, {"\u03bcm", "length", -3}, {"mm", "length", 0},
    {"cm", "length", 1},       {"m", "length", 3},        {"eV", "energy", -9},
    {"keV", "energy", -6},     {"MeV", "energy", -3},     {"GeV", "energy", 0},
    {"TeV", "energy", 3},      {"fs", "time", -6},        {"ps", "time", -3},
    {"ns", "time", 0},         {"us", "time", 3},         {"ms", "time", 6},
    {"s", "time", 9},          {"min", "time", 9, 60},    {"h", "time", 9, 3600},
    {"T", "field", 0},         {"tesla", "field", 0},     {"mT", "field", -3},
    {"kG", "field", -1},       {"gauss", "field", -4},    {"rad", "angle", 0},
    {"mrad", "angle", -3},     {"urad", "angle", -6},     {"deg", "angle", 0, std::numbers::pi / 180},
});

const Unit* unitNamed(std::string_view name) {
  const auto* found = std::ranges::find(knownUnits, name, &Unit::name);
  return found == knownUnits.end() ? nullptr : found;
}

/// Shifts the decimal point in the text, so that "0.07 cm" gives the very same bits as 0.7.
double timesPowerOfTen(double value, int exponent) {
  std::array<char, 40> buffer{};
  const std::string text{
      buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific).ptr};
  const std::size_t mark = text.find('e');
  const std::string shifted = concat(text.substr(0, mark + 1), std::stoi(text.substr(mark + 1)) + exponent);
  double result = std::abs(value) < 1 ? 0 : HUGE_VAL;  // stays if the number is out of range
  std::from_chars(shifted.data(), shifted.data() + shifted.size(), result);
  return result;
}

}  // namespace

double parseQuantity(const std::string& text, const std::string& unit) {
  std::string_view rest = trimmed(text);
  rest.remove_prefix(rest.starts_with('+') && !rest.starts_with("+-") ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
  const std::string_view given = trimmed(rest.substr(end - rest.data()));
  if (error != std::errc{} || !std::isfinite(value) || (unit.empty() && !given.empty())) {
    throw InputError(concat("expected a number, not ", Json{text.substr(0, 60)}.dump()));
  }
  if (given.empty() || given == unit) {
    return value;
  }
  const Unit* to = unitNamed(unit);
  const Unit* from = unitNamed(given);
  if (to == nullptr || (from != nullptr && from->dimension != to->dimension)) {
    throw InputError(concat("cannot convert '", given, "' to ", unit));
  }
  if (from == nullptr) {
    std::vector<std::string> fitting;
    for (const Unit& known : knownUnits) {
      if (known.dimension == to->dimension) {
        fitting.emplace_back(known.name);
      }
    }
    throw InputError(unknownName("unit", given, fitting));
  }
  return timesPowerOfTen(value, from->exponent - to->exponent) * (from->factor / to->factor);
}

}  // namespace bt::detail
