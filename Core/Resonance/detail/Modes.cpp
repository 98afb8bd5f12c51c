#include "Core/Resonance/detail/Modes.h"

#include <algorithm>
#include <numbers>

#include "Core/Base/Names.h"
#include "Core/Resonance/ResonanceDecayer.h"

namespace bt {
namespace {

using Names = std::vector<std::string>;

/// Three colours, and the first QCD correction with alpha_s = 0.12.
constexpr double quarkFactor = 3 * (1 + 0.12 / std::numbers::pi);

/// A partial width for massless products, in any unit.
struct Width {
  Names names;  ///< any of which switches it on
  int first, second;
  double value;
};

std::vector<Width> wWidths(int charge) {
  // The squares of the CKM elements V_us, V_ub, V_cd and V_cb; each row adds up to 1.
  constexpr double us = 0.0506, ub = 1.4e-5, cd = 0.0506, cb = 0.0017;
  std::vector<Width> widths{{{"e"}, 12, -11, 1},
                            {{"mu"}, 14, -13, 1},
                            {{"tau"}, 16, -15, 1},
                            {{"quarks"}, 2, -1, quarkFactor * (1 - us - ub)},
                            {{"quarks"}, 2, -3, quarkFactor * us},
                            {{"quarks"}, 2, -5, quarkFactor * ub},
                            {{"quarks"}, 4, -1, quarkFactor * cd},
                            {{"quarks"}, 4, -3, quarkFactor * (1 - cd - cb)},
                            {{"quarks"}, 4, -5, quarkFactor * cb}};
  for (Width& width : widths) {
    width.first *= charge;
    width.second *= charge;
  }
  return widths;
}

std::vector<Width> zWidths() {
  const auto to = [](Names names, int fermion) {
    constexpr double sin2ThetaEffective = 0.2315;
    const double vectorOverAxial = 1 - 4 * sin2ThetaEffective * pdg::magnitude(pdg::threeCharge(fermion)) / 3;
    return Width{std::move(names), fermion, -fermion,
                 (pdg::isQuark(fermion) ? quarkFactor : 1) * (1 + vectorOverAxial * vectorOverAxial)};
  };
  return {to({"e"}, 11),         to({"mu"}, 13),         to({"tau"}, 15),       to({"neutrinos"}, 12),
          to({"neutrinos"}, 14), to({"neutrinos"}, 16),  to({"quarks"}, 1),     to({"quarks"}, 2),
          to({"quarks"}, 3),     to({"quarks", "c"}, 4), to({"quarks", "b"}, 5)};
}

Names namesOf(const std::vector<Width>& widths) {
  Names all;
  for (const Width& width : widths) {
    std::ranges::copy_if(width.names, std::back_inserter(all),
                         [&](const std::string& name) { return std::ranges::count(all, name) == 0; });
  }
  return all;
}

double massOf(int pdgId, const ResonanceConfig& config, const ParticleTable& table) {
  const int size = pdg::magnitude(pdgId);
  if (pdg::isLepton(size)) {
    return size % 2 == 0 ? 0 : table.at(size).mass;
  }
  return size == pdg::charm ? config.charmMass : size == pdg::bottom ? config.bottomMass : 0;
}

detail::BosonModes modesOf(const std::vector<Width>& widths, const Names& wanted,
                           const ResonanceConfig& config, const ParticleTable& table) {
  const Names known = namesOf(widths);
  for (const std::string& name : wanted) {
    if (std::ranges::count(known, name) == 0) {
      throw InputError(unknownName("decay mode", name, known));
    }
  }
  detail::BosonModes made{};
  double total = 0;
  double totalOn = 0;
  for (const Width& width : widths) {
    total += width.value;
  }
  for (int i = 0; const Width& width : widths) {
    const bool on = wanted.empty() || std::ranges::find_first_of(wanted, width.names) != wanted.end();
    made.modes[i++] = {width.first, width.second, massOf(width.first, config, table),
                       massOf(width.second, config, table), on ? width.value / total : 0};
    totalOn += on ? width.value : 0;
  }
  made.fractionOn = totalOn / total;
  return made;
}

}  // namespace

Names wModeNames() {
  return namesOf(wWidths(1));
}

Names zModeNames() {
  return namesOf(zWidths());
}

detail::ResonanceModes detail::resonanceModes(const ResonanceConfig& config, const ParticleTable& table) {
  return {modesOf(wWidths(1), config.wPlus, config, table),
          modesOf(wWidths(-1), config.wMinus, config, table), modesOf(zWidths(), config.z, config, table)};
}

}  // namespace bt
