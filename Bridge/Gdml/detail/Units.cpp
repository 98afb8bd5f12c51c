#include "Bridge/Gdml/detail/Units.h"

#include <algorithm>
#include <numbers>

#include "Core/Base/Error.h"
#include "Core/Base/Names.h"

namespace bt::gdml {
namespace {

struct Unit {
  std::string_view symbol, word;
  Dimension dimension;
  double value;
};

constexpr double joule = 1e-6 / 1.602176634e-19;
constexpr double gram = joule * 1e9;  // J s^2 / m^2 / 1000
constexpr double pascal = joule * 1e-9;

using enum Dimension;
constexpr Unit units[] = {
    {"mm", "millimeter", length, 1},
    {"cm", "centimeter", length, 10},
    {"m", "meter", length, 1e3},
    {"km", "kilometer", length, 1e6},
    {"um", "micrometer", length, 1e-3},
    {"mum", "micron", length, 1e-3},
    {"nm", "nanometer", length, 1e-6},
    {"Ang", "angstrom", length, 1e-7},
    {"fm", "fermi", length, 1e-12},
    {"rad", "radian", angle, 1},
    {"mrad", "milliradian", angle, 1e-3},
    {"deg", "degree", angle, std::numbers::pi / 180},
    {"eV", "electronvolt", energy, 1e-6},
    {"keV", "kiloelectronvolt", energy, 1e-3},
    {"MeV", "megaelectronvolt", energy, 1},
    {"GeV", "gigaelectronvolt", energy, 1e3},
    {"TeV", "teraelectronvolt", energy, 1e6},
    {"J", "joule", energy, joule},
    {"g/cm3", "g/cm^3", density, gram / 1e3},
    {"mg/cm3", "mg/cm^3", density, gram / 1e6},
    {"kg/m3", "kg/m^3", density, gram / 1e6},
    {"g/mole", "g/mol", molarMass, gram},
    {"kg/mole", "kg/mol", molarMass, gram * 1e3},
    {"K", "kelvin", temperature, 1},
    {"Pa", "pascal", pressure, pascal},
    {"hPa", "hectopascal", pressure, pascal * 100},
    {"mbar", "millibar", pressure, pascal * 100},
    {"bar", "bar", pressure, pascal * 1e5},
    {"atm", "atmosphere", pressure, pascal * 101325},
    {"mm2", "millimeter2", other, 1},
    {"cm2", "centimeter2", other, 1e2},
    {"m2", "meter2", other, 1e6},
    {"mm3", "millimeter3", other, 1},
    {"cm3", "centimeter3", other, 1e3},
    {"m3", "meter3", other, 1e9},
    {"L", "liter", other, 1e6},
    {"mg", "milligram", other, gram / 1e3},
    {"g", "gram", other, gram},
    {"kg", "kilogram", other, gram * 1e3},
    {"mol", "mole", other, 1},
    {"ps", "picosecond", other, 1e-3},
    {"ns", "nanosecond", other, 1},
    {"us", "microsecond", other, 1e3},
    {"ms", "millisecond", other, 1e6},
    {"s", "second", other, 1e9},
    {"T", "tesla", other, 1e-3},
    {"perCent", "percent", other, 0.01},
};

const Unit* named(std::string_view name) {
  const Unit* found =
      std::ranges::find_if(units, [&](const Unit& unit) { return unit.symbol == name || unit.word == name; });
  return found != std::end(units) ? found : nullptr;
}

}  // namespace

std::optional<double> findUnit(std::string_view name) {
  const Unit* unit = named(name);
  return unit != nullptr ? std::optional{unit->value} : std::nullopt;
}

double unitOf(Dimension dimension, std::string_view name) {
  if (const Unit* unit = named(name); unit != nullptr && unit->dimension == dimension) {
    return unit->value;
  }
  std::vector<std::string> valid;
  for (const Unit& unit : units) {
    if (unit.dimension == dimension) {
      valid.emplace_back(unit.symbol);
      valid.emplace_back(unit.word);
    }
  }
  constexpr const char* words[] = {"length",     "angle",       "energy",   "density",
                                   "molar mass", "temperature", "pressure", "quantity"};
  throw InputError(unknownName(concat("unit of ", words[static_cast<int>(dimension)]), name, valid));
}

}  // namespace bt::gdml
