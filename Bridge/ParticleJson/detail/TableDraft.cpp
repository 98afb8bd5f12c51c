#include "Bridge/ParticleJson/detail/TableDraft.h"

#include <algorithm>
#include <cmath>

#include "Bridge/Framework/FormatVersion.h"
#include "Core/Base/Names.h"
#include "Core/Base/SharedLibrary.h"
#include "Core/Base/Units.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail {
namespace {

constexpr int tableFormat = 1;
/// Fractions whose sum is this near to 1 are scaled; a larger miss is taken for a slip.
constexpr double sumTolerance = 0.01;
constexpr const char* blanks = " \t";

bool isCode(const std::string& key) {
  return key.find_first_not_of("-0123456789") == std::string::npos;
}

int threeChargeOf(double charge, const Json& json) {
  const double thirds = std::round(3 * charge);
  if (std::abs(thirds - 3 * charge) > 0.02) {
    json.at("charge").fail("a charge must be a multiple of 1/3");
  }
  return static_cast<int>(thirds);
}

/// A new mass or width brings the default cut-offs back. They are those of external/tables.
void setLine(Species& species, const Entry& entry) {
  if (entry.mass || entry.width) {
    species.mass = entry.mass.value_or(species.mass);
    species.width = entry.width.value_or(species.width);
    const double reach = std::min(10 * species.width, 0.2 + species.width);
    species.minMass = std::max(species.mass - reach, 0.0);
    species.maxMass = species.mass + reach;
  }
  species.minMass = entry.minMass.value_or(species.minMass);
  species.maxMass = entry.maxMass.value_or(species.maxMass);
}

}  // namespace

std::string shippedTablePath() {
  return shippedDataFile("particles.json");
}

void TableDraft::applyFile(const std::string& path) {
  Json file = readJsonFile(path);
  checkFormatVersion(file, "particle table", tableFormat);
  apply(file.at("particles"), "particles");

  file.erase("particles");
  std::string credit;
  Schema rest;
  rest.ignore("format");
  rest.field("credit", credit, "Where the numbers come from");
  rest.read(file);
}

void TableDraft::apply(const Json& entries, const std::string& path) {
  ++layer_;
  // New particles come first, since a mode may name one that is listed after it.
  std::vector<Entry> read;
  for (const auto& [key, json] : entries.members()) {
    const Entry& entry = read.emplace_back(readEntry(json, path + "." + key));
    if (entry.code && find(key) < 0) {
      create(key, entry, json);
    }
  }
  auto entry = read.begin();
  for (const auto& [key, json] : entries.members()) {
    const int index = find(key);
    if (index < 0) {
      json.fail(concat(path, ": ", unknownParticle(key), " (a new particle needs a 'code')"));
    }
    change(index, *entry++, json);
  }
}

ParticleTable TableDraft::finish() && {
  raiseLowestMasses(species_);
  try {
    return ParticleTable{species_};
  } catch (const TableError& error) {
    throw InputError(concat(blame(error), ": ", error.what()));
  }
}

int TableDraft::find(const std::string& key) const {
  const auto found = indices_.find(key);
  return found == indices_.end() ? -1 : found->second;
}

int TableDraft::partnerOf(int index) const {
  const Species& species = species_[index];
  return species.antiparticle == species.pdgId ? index : species.pdgId > 0 ? index + 1 : index - 1;
}

std::string TableDraft::unknownParticle(const std::string& key) const {
  if (isCode(key)) {
    return concat("no particle has the code '", key, "'");
  }
  std::vector<std::string> names;
  names.reserve(species_.size());
  for (const Species& species : species_) {
    names.push_back(species.name);
  }
  return unknownName("particle", key, names);
}

void TableDraft::addKey(const std::string& key, int index, const Json& json) {
  if (const auto [place, isNew] = indices_.emplace(key, index); !isNew) {
    json.fail(concat("'", key, "' already stands for ", species_[place->second].name));
  }
}

void TableDraft::create(const std::string& name, const Entry& entry, const Json& json) {
  if (!entry.mass) {
    json.fail(concat("the new particle ", name, " needs a 'mass'"));
  }
  const auto add = [&](const std::string& ownName, int sign) {
    if (isCode(ownName) || ownName.find_first_of(blanks) != std::string::npos) {
      json.fail(concat("'", ownName, "' cannot be a name: that is one word, and not a number"));
    }
    const int index = static_cast<int>(species_.size());
    Species& species = species_.emplace_back();
    origins_.emplace_back();
    species.pdgId = sign * entry.code.value_or(0);
    species.name = ownName;
    species.antiparticle = entry.antiparticle ? -species.pdgId : species.pdgId;
    species.threeCharge = pdg::threeCharge(species.pdgId);
    species.spinStates = pdg::spinStates(species.pdgId);
    addKey(ownName, index, json);
    addKey(std::to_string(species.pdgId), index, json);
    for (const int alias : entry.aliases) {
      addKey(std::to_string(sign * alias), index, json);
    }
  };
  add(name, 1);
  if (entry.antiparticle) {
    add(*entry.antiparticle, -1);
  }
}

void TableDraft::change(int index, const Entry& entry, const Json& json) {
  const int partner = partnerOf(index);
  const Species& named = species_[index];
  const auto isKnownAlias = [&](int alias) { return find(std::to_string(alias)) == index; };
  if (entry.code.value_or(named.pdgId) != named.pdgId || !std::ranges::all_of(entry.aliases, isKnownAlias) ||
      (entry.antiparticle && *entry.antiparticle != species_[partner].name)) {
    json.fail(concat(named.name, " exists already; its codes and its antiparticle cannot change"));
  }

  const bool hasNewModes = entry.modes || entry.force || entry.stable.value_or(false);
  if (hasNewModes) {
    setModes(index, entry);
  }
  if (entry.stable == false && named.modes.empty()) {
    json.fail(concat(named.name, " has no modes to decay by; give it 'modes'"));
  }
  if (hasNewModes && entry.conjugate && partner != index) {
    origins_[partner].modePositions = origins_[index].modePositions;
    species_[partner].modes = named.modes;
    for (DecayMode& mode : species_[partner].modes) {
      for (int& product : mode.products) {
        product = species_[find(std::to_string(product))].antiparticle;
      }
    }
  }

  for (const int place : {entry.conjugate ? partner : index, index}) {
    Species& species = species_[place];
    origins_[place].position = json.position();
    origins_[place].layer = layer_;
    origins_[place].modesLayer = hasNewModes ? layer_ : origins_[place].modesLayer;
    setLine(species, entry);
    if (entry.charge) {
      species.threeCharge = (place == index ? 1 : -1) * threeChargeOf(*entry.charge, json);
    }
    species.spinStates = entry.spinStates.value_or(species.spinStates);
    species.mixingX = entry.mixingX.value_or(species.mixingX);
    species.mixingY = entry.mixingY.value_or(species.mixingY);
    if (entry.stable.value_or(false)) {
      species.cTau = Species{}.cTau;
    } else if (entry.cTau || entry.lifetime) {
      species.cTau = entry.cTau.value_or(constants::lightSpeed * entry.lifetime.value_or(0));
    } else if (hasNewModes && std::isinf(species.cTau)) {
      species.cTau = 0;
    }
  }
}

void TableDraft::setModes(int index, const Entry& entry) {
  const std::string& name = species_[index].name;
  std::vector<DecayMode> modes;
  std::vector<std::string> positions;
  if (entry.force) {
    modes.push_back({1, readProducts(*entry.force, name)});
    positions.push_back(entry.force->position());
  } else if (entry.modes) {
    double sum = 0;
    for (const Json& pair : entry.modes->elements()) {
      if (!pair.isList() || pair.elements().size() != 2 || !pair.elements()[0].isNumber()) {
        pair.fail(concat(name, R"(: a mode is a fraction and its products, such as [0.5, "pi+ pi-"])"));
      }
      DecayMode mode{pair.elements()[0].asDouble(), readProducts(pair.elements()[1], name)};
      sum += mode.fraction;
      if (mode.fraction != 0) {
        modes.push_back(std::move(mode));
        positions.push_back(pair.position());
      }
    }
    if (!(std::abs(sum - 1) <= sumTolerance)) {
      entry.modes->fail(concat(name, ": the fractions add up to ", sum, ", not to 1"));
    }
    for (DecayMode& mode : modes) {
      mode.fraction /= sum;
    }
  }
  species_[index].modes = std::move(modes);
  origins_[index].modePositions = std::move(positions);
}

std::vector<int> TableDraft::readProducts(const Json& names, const std::string& parent) const {
  if (!names.isString()) {
    names.fail(concat(parent, R"(: the products are one text of names or codes, such as "K- pi+")"));
  }
  const std::string& text = names.asString();
  std::vector<int> products;
  for (std::size_t start = text.find_first_not_of(blanks); start != std::string::npos;) {
    const std::size_t end = text.find_first_of(blanks, start);
    const std::string word = text.substr(start, end - start);
    const int index = find(word);
    if (index < 0) {
      names.fail(concat(parent, " -> ", text, ": ", unknownParticle(word)));
    }
    if (std::ssize(products) == DecayMode::maxProducts) {
      names.fail(concat(parent, ": a mode has 1 to ", DecayMode::maxProducts, " products"));
    }
    products.push_back(species_[index].pdgId);
    start = text.find_first_not_of(blanks, end);
  }
  return products;
}

/// The place of the mode or entry; but if a later file or the job changed what it rests on, that place.
std::string TableDraft::blame(const TableError& error) const {
  const Origin& origin = origins_[error.species()];
  if (error.mode() < 0) {
    return origin.position;
  }
  const Origin* latest = &origin;
  for (const int product : species_[error.species()].modes[error.mode()].products) {
    const Origin& other = origins_[find(std::to_string(product))];
    latest = other.layer > latest->layer ? &other : latest;
  }
  const bool modeIsLatest = latest == &origin && origin.modesLayer == origin.layer;
  return modeIsLatest ? origin.modePositions[error.mode()] : latest->position;
}

}  // namespace bt::detail
