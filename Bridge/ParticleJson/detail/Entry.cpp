#include "Bridge/ParticleJson/detail/Entry.h"

#include "Core/Base/Error.h"

namespace bt::detail {
namespace {

constexpr double largestMass = 1e6;

void checkCombination(const Entry& entry) {
  if (int{entry.modes != nullptr} + int{entry.force != nullptr} + int{entry.stable.value_or(false)} > 1) {
    throw InputError("takes only one of 'modes', 'force' and 'stable'");
  }
  if (entry.cTau && entry.lifetime) {
    throw InputError("takes only one of 'ctau' and 'lifetime'");
  }
  const bool isShared = entry.mass || entry.width || entry.minMass || entry.maxMass || entry.mixingX ||
                        entry.mixingY || entry.charge || entry.spinStates;
  if (!entry.conjugate && isShared) {
    throw InputError("a particle and its antiparticle can differ only in their decays and lifetimes");
  }
}

const Json* given(const Json& object, std::string_view key) {
  const Json* value = object.isObject() ? object.find(key) : nullptr;
  return value && !value->isNull() ? value : nullptr;
}

}  // namespace

Entry readEntry(const Json& object, const std::string& path) {
  Entry entry;
  entry.modes = given(object, "modes");
  entry.force = given(object, "force");

  Schema schema;
  schema.field("code", entry.code, "PDG code of a new particle").range(1, 2e9);
  schema.field("antiparticle", entry.antiparticle, "Its antiparticle's name, unless it is its own");
  schema.field("aliases", entry.aliases, "Other codes by which entries may name it").range(1, 2e9);
  schema.field("charge", entry.charge, "If the code does not tell").range(-200, 200);
  schema.field("spin_states", entry.spinStates, "2J + 1, if the code does not tell").range(1, 99);
  schema.field("mass", entry.mass, "Pole mass").unit("GeV").range(0, largestMass);
  schema.field("width", entry.width, "0 for a fixed mass").unit("GeV").range(0, largestMass);
  schema.field("min_mass", entry.minMass, "Start of the line").unit("GeV").range(0, largestMass);
  schema.field("max_mass", entry.maxMass, "End of the line").unit("GeV").range(0, largestMass);
  schema.field("ctau", entry.cTau, "Mean proper decay length").unit("mm").atLeast(0);
  schema.field("lifetime", entry.lifetime, "The same as a time").unit("ns").atLeast(0);
  schema.field("mixing_x", entry.mixingX, "Mass difference over width").atLeast(0);
  schema.field("mixing_y", entry.mixingY, "Width difference over twice the width").range(-0.999, 0.999);
  schema.field("stable", entry.stable, "Removes all modes");
  schema.field("conjugate", entry.conjugate, "Whether the antiparticle follows");
  // Declared so that a misspelling gets a hint.
  bool estimated = false;
  Json unused;
  schema.field("estimated", estimated, "A remark: the mass is not measured");
  schema.field("modes", unused, "Pairs of a fraction and the products");
  schema.field("force", unused, "The products of the only mode");
  schema.check([&entry] { checkCombination(entry); });
  schema.read(object, path);
  return entry;
}

}  // namespace bt::detail
