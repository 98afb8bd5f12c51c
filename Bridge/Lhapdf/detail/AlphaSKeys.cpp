#include "Bridge/Lhapdf/detail/AlphaSKeys.h"

#include "Bridge/Lhapdf/detail/Knots.h"
#include "Core/Pdf/AlphaSEquation.h"

namespace bt::detail::lhapdf {
namespace {

using PerQuark = std::array<double, 6>;
constexpr std::array quarkNames{"Down", "Up", "Strange", "Charm", "Bottom", "Top"};
constexpr PerQuark defaultMasses{0.005, 0.002, 0.10, 1.29, 4.19, 172.9};
constexpr double largestMass = 1e100;

/// The values of the keys `prefix` + quark, which count only if all six are there.
std::optional<PerQuark> allQuarks(const Metadata& keys, const std::string& prefix) {
  PerQuark values{};
  for (int quark = 0; quark < 6; ++quark) {
    if (!keys.has(prefix + quarkNames[quark])) {
      return std::nullopt;
    }
    values[quark] = keys.real(prefix + quarkNames[quark], 0, largestMass);
  }
  return values;
}

/// What the series shares with the equation.
AlphaSEquation readRunning(const Metadata& keys) {
  AlphaSEquation running;
  running.loops = keys.integer("AlphaS_OrderQCD", 0, 5, running.loops);
  for (int quark = 0; quark < 6; ++quark) {
    running.masses[quark] = keys.real(concat("M", quarkNames[quark]), 0, largestMass, defaultMasses[quark]);
  }
  running.masses = allQuarks(keys, "AlphaS_M").value_or(running.masses);
  running.thresholds =
      allQuarks(keys, "AlphaS_Threshold").value_or(allQuarks(keys, "Threshold").value_or(running.masses));
  const auto own = [&](const std::string& key) { return keys.has("AlphaS_" + key) ? "AlphaS_" + key : key; };
  const std::string scheme = keys.word(own("FlavorScheme"), "variable");
  running.fixedFlavours = scheme == "fixed";
  if (running.fixedFlavours || scheme == "variable") {
    running.flavours = keys.integer(own("NumFlavors"), 0, 6, running.flavours);
  }
  return running;
}

std::vector<double> readKnots(const Metadata& keys) {
  const std::vector<double> q = keys.reals("AlphaS_Qs");
  if (!areKnots(q)) {
    keys.fail("AlphaS_Qs", knotsRule);
  }
  return squared(q);
}

AlphaSTable readTable(const Metadata& keys) {
  AlphaSTable table{readKnots(keys), keys.reals("AlphaS_Vals")};
  if (table.values.size() != table.q2.size()) {
    keys.fail("AlphaS_Vals",
              concat("has ", table.values.size(), " values, but AlphaS_Qs has ", table.q2.size()));
  }
  if (std::ranges::min(table.values) <= 0) {
    keys.fail("AlphaS_Vals", "must be positive");
  }
  return table;
}

AlphaSTable solveEquation(const Metadata& keys) {
  AlphaSEquation equation = readRunning(keys);
  equation.zMass = keys.real("MZ", 2, 900, equation.zMass);
  if (keys.has("AlphaS_MassReference") && keys.has("AlphaS_Reference")) {
    equation.referenceScale = keys.real("AlphaS_MassReference", 0.1, 1e6);
    equation.referenceValue = keys.real("AlphaS_Reference", 1e-3, 2);
  } else {
    equation.referenceScale = equation.zMass;
    equation.referenceValue = keys.real("AlphaS_MZ", 1e-3, 2);
  }
  if (keys.has("AlphaS_Qs")) {
    equation.q2 = readKnots(keys);
  }
  return solve(equation);
}

std::variant<AlphaSTable, AlphaSSeries> readSeries(const Metadata& keys) {
  const AlphaSEquation running = readRunning(keys);
  if (running.loops == 0) {
    const double value = keys.real("AlphaS_MZ", 1e-3, 1, running.referenceValue);
    return AlphaSTable{{1, 2}, {value, value}};
  }
  AlphaSSeries series{std::min(running.loops, 4), {}};
  const auto lambdaKey = [](int flavours) { return concat("AlphaS_Lambda", flavours); };
  if (running.fixedFlavours) {
    series.ranges = {{0, running.flavours, keys.real(lambdaKey(running.flavours), 1e-6, 10)}};
    return series;
  }
  // The flavours run from the first that has a Lambda to the last; one without keeps the Lambda before it.
  for (int flavours = 3; flavours <= std::min(running.flavours, 5); ++flavours) {
    const double aboveQ2 = running.thresholds[flavours - 1] * running.thresholds[flavours - 1];
    if (keys.has(lambdaKey(flavours))) {
      series.ranges.push_back({aboveQ2, flavours, keys.real(lambdaKey(flavours), 1e-6, 10)});
    } else if (!series.ranges.empty() && flavours == 4 && keys.has(lambdaKey(5))) {
      series.ranges.push_back({aboveQ2, flavours, series.ranges.back().lambda});
    }
  }
  if (series.ranges.empty()) {
    keys.fail("AlphaS_Type",
              concat(keys.has("AlphaS_Type") ? "" : "is missing, and its default ",
                     "'analytic' needs AlphaS_Lambda3, 4 or 5, for flavours that the set has"));
  }
  return series;
}

}  // namespace

std::variant<AlphaSTable, AlphaSSeries> readAlphaS(const Metadata& keys) {
  const std::string type = keys.choice("AlphaS_Type", {"ipol", "ode", "analytic"}, "analytic");
  if (type == "analytic") {
    return readSeries(keys);
  }
  return type == "ipol" ? readTable(keys) : solveEquation(keys);
}

}  // namespace bt::detail::lhapdf
