#include "Bridge/Gdml/detail/MaterialReader.h"

#include <algorithm>

#include "Core/Base/Error.h"
#include "Core/Base/Names.h"
#include "Core/Material/Constants.h"
#include "Core/Material/StandardMaterials.h"

namespace bt::gdml {
namespace {

constexpr std::size_t maxMixtureDepth = 64;
constexpr double thinnestVacuum = 1e-25;  // g/cm^3, as in Geant4

/// In the unit `usual`, from the child with that tag or from its reference to a quantity.
std::optional<double> quantityIn(const Node& node, const std::string& tag, Dimension dimension,
                                 const char* usual) {
  if (const auto given = node.child(tag)) {
    return given->number("value") * given->unit("unit", dimension, usual);
  }
  if (const auto reference = node.child(tag + "ref")) {
    return reference->number("ref") / unitOf(dimension, usual);
  }
  return std::nullopt;
}

Constituent readAtom(const Node& node) {
  const std::optional<double> molarMass = quantityIn(node, "atom", Dimension::molarMass, "g/mole");
  if (!molarMass) {
    node.refuse("it needs Z with <atom>, or its components");
  }
  return {node.number("Z"), *molarMass};
}

double shareOf(const Node& part) {
  const double share = part.number("n");
  if (share < 0) {
    part.refuse("n is negative");
  }
  return share;
}

MatterState stateOf(const Node& node) {
  const std::string_view state = node.text("state", "");
  return state == "solid"    ? MatterState::solid
         : state == "liquid" ? MatterState::liquid
         : state == "gas"    ? MatterState::gas
                             : MatterState::unstated;
}

void addShare(std::vector<Constituent>& mixture, const Constituent& part, double massFraction) {
  const auto same = std::ranges::find_if(mixture, [&](const Constituent& other) {
    return other.z == part.z && other.molarMass == part.molarMass;
  });
  (same != mixture.end() ? *same : mixture.emplace_back(Constituent{part.z, part.molarMass, 0}))
      .massFraction += massFraction;
}

}  // namespace

MaterialReader::MaterialReader(Document& document, std::vector<Material>& materials) : used_{materials} {
  for (const Node& node : document.section("materials")) {
    const std::string_view tag = node.tag();
    if (tag == "isotope" || tag == "element" || tag == "material") {
      (tag == "isotope" ? isotopes_ : tag == "element" ? elements_ : materials_).add(node);
    } else if (tag != "define") {
      node.refuse("not known in <materials>");
    }
  }
}

std::optional<int> MaterialReader::use(const Node& reference) {
  const std::string name = reference.name("ref");
  if (const auto known = indices_.find(name); known != indices_.end()) {
    return known->second;
  }
  const Material* material = findMaterial(name);
  if (material == nullptr) {
    if (name.starts_with("G4_")) {
      return std::nullopt;
    }
    reference.refuse(whyUnknown(name));
  }
  used_.push_back(*material);
  return indices_[name] = static_cast<int>(used_.size()) - 1;
}

std::string MaterialReader::whyUnknown(const std::string& name) const {
  std::vector<std::string> names = materials_.names();
  for (const std::string& standard : standardMaterialNames()) {
    names.push_back(standard);
  }
  return unknownName("material", name, names);
}

std::optional<Constituent> MaterialReader::findElementNamed(const std::string& name) const {
  const std::optional<int> index = elements_.find(name);
  if (!index) {
    const std::optional<ChemicalElement> natural = findElement(name);
    return natural ? std::optional{Constituent{static_cast<double>(natural->z), natural->molarMass}}
                   : std::nullopt;
  }
  const Node& node = elements_.nodes()[*index];
  Constituent element;
  double atoms = 0;
  for (const Node& part : node.children()) {
    if (part.tag() == "fraction") {
      const Constituent isotope = readAtom(isotopes_.nodes()[isotopes_.resolve(part)]);
      if (atoms > 0 && isotope.z != element.z) {
        part.refuse("its isotopes differ in Z");
      }
      element.z = isotope.z;
      element.molarMass += shareOf(part) * isotope.molarMass;
      atoms += shareOf(part);
    }
  }
  return atoms > 0 ? Constituent{element.z, element.molarMass / atoms} : readAtom(node);
}

const Material* MaterialReader::findMaterial(const std::string& name) {
  if (const auto known = read_.find(name); known != read_.end()) {
    return &known->second;
  }
  std::optional<Material> material;
  if (const std::optional<int> index = materials_.find(name)) {
    const Node& node = materials_.nodes()[*index];
    if (std::ranges::count(open_, name) > 0 || open_.size() >= maxMixtureDepth) {
      node.refuse(
          concat("it is a component of itself, or mixtures are nested more than ", maxMixtureDepth, " deep"));
    }
    open_.push_back(name);
    material = readMaterial(node);
    open_.pop_back();
  } else {
    material = findStandardMaterial(name);
  }
  return material ? &read_.emplace(name, *material).first->second : nullptr;
}

Material MaterialReader::readMaterial(const Node& node) {
  const std::optional<double> density = quantityIn(node, "D", Dimension::density, "g/cm3");
  if (!density) {
    node.refuse("its density <D> is missing");
  }
  Material material{.name = node.name(),
                    .density = *density < 0 ? *density : max(*density, thinnestVacuum),
                    .constituents = readMixture(node),
                    .state = stateOf(node)};
  if (material.constituents.empty()) {
    material.constituents = {readAtom(node)};
  }
  if (const double excitation = quantityIn(node, "MEE", Dimension::energy, "eV").value_or(0);
      excitation > 0) {
    material.meanExcitationEnergy = excitation * units::eV;
  }
  material.temperature = quantityIn(node, "T", Dimension::temperature, "K").value_or(material.temperature);
  material.pressure = quantityIn(node, "P", Dimension::pressure, "Pa").value_or(material.pressure);
  return material;
}

std::vector<Constituent> MaterialReader::readMixture(const Node& node) {
  std::vector<Constituent> mixture;
  double moleculeMass = 0;
  for (const Node& part : node.children()) {
    const bool byAtoms = part.tag() == "composite";
    if (!byAtoms && part.tag() != "fraction") {
      continue;
    }
    if (!mixture.empty() && byAtoms != (moleculeMass > 0)) {
      part.refuse("<composite> and <fraction> cannot be mixed");
    }
    const std::string name = part.name("ref");
    if (const std::optional<Constituent> element = findElementNamed(name)) {
      const double share = shareOf(part) * (byAtoms ? element->molarMass : 1);
      moleculeMass += byAtoms ? share : 0;
      if (share > 0) {
        part.spend(mixture.size());
        addShare(mixture, *element, share);
      }
    } else if (byAtoms) {
      part.refuse(unknownName("element", name, elements_.names()));
    } else if (const Material* component = findMaterial(name)) {
      for (const Constituent& inner : component->constituents) {
        part.spend(mixture.size());
        addShare(mixture, inner, shareOf(part) * inner.massFraction);
      }
    } else {
      part.refuse(whyUnknown(name));
    }
  }
  for (Constituent& constituent : mixture) {
    constituent.massFraction /= moleculeMass > 0 ? moleculeMass : 1;
  }
  return mixture;
}

}  // namespace bt::gdml
