#include "Bridge/Framework/JobConfig.h"

#include <strings.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "Bridge/Framework/PluginLoader.h"
#include "Bridge/Framework/detail/JsonInternals.h"
#include "Bridge/Framework/detail/Launcher.h"

namespace bt {
namespace {

constexpr std::size_t longestLabel = 100;
constexpr std::size_t mostModules = 1000;

/// Labels become parts of dotted paths and of file names.
bool isLabel(const std::string& text) {
  const auto allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  return !text.empty() && text.size() <= longestLabel && std::ranges::all_of(text, allowed);
}

void expectObject(const Json& json, const std::string& path) {
  if (!json.isObject()) {
    json.fail(concat(path, ": expected an object, not ", JsonInternals::inWords(json)));
  }
}

const Json* memberOf(const Json* object, const std::string& key) {
  return object != nullptr && object->isObject() ? object->find(key) : nullptr;
}

Json::Members sectionOf(const Json& job, const std::string& key) {
  const Json* section = job.find(key);
  if (section == nullptr) {
    return {};
  }
  expectObject(*section, key);
  return section->members();
}

template <class Entry>
const Entry& lookUp(const Catalogs& catalogs, const std::string& name, const Json& place,
                    const std::string& path) {
  try {
    return catalogs.at<Entry>(name);
  } catch (const InputError& error) {
    place.fail(concat(path, ": ", error.what()));
  }
}

/// Forgives letter case.
std::string spelledAs(const std::string& name, const std::vector<std::string>& valid) {
  const std::string nearest = std::ranges::count(valid, name) > 0 ? name : nearestName(name, valid);
  return ::strcasecmp(name.c_str(), nearest.c_str()) == 0 ? nearest : name;
}

void listOrigins(const Json& value, const Json* given, const std::string& path, std::string& lines) {
  if (value.isObject() && !value.members().empty()) {
    for (const auto& [key, member] : value.members()) {
      listOrigins(member, memberOf(given, key), path.empty() ? key : concat(path, ".", key), lines);
    }
    return;
  }
  const bool patchedList = value.isList() && !value.elements().empty() && given != nullptr &&
                           (given->isObject() || value.elements().front().isObject());
  if (patchedList) {
    for (std::size_t index = 0; index < value.elements().size(); ++index) {
      const bool listed = given->isList() && index < given->elements().size();
      const std::string key = std::to_string(index);
      listOrigins(value.elements()[index], listed ? &given->elements()[index] : memberOf(given, key),
                  concat(path, ".", key), lines);
    }
    return;
  }
  // The contents of a JsonDocument keep their own positions.
  const std::string position = given != nullptr ? given->position() : value.position();
  lines += concat(path, " = ", value.dump(), "  # ", position.empty() ? "default" : position, "\n");
}

}  // namespace

JobConfig::JobConfig(const Json& job, const Additions& additions) : given_{job} {
  expectObject(given_, "the job");
  readSettings();
  catalogs_ = shippedCatalogs();
  std::set<std::string> loaded;
  for (const InputFile& plugin : settings_.plugins) {
    if (loaded.insert(plugin.path).second) {
      loadPlugin(plugin.path, catalogs_);
    }
  }
  if (additions) {
    Registry registry{catalogs_};
    additions(registry);
  }

  resolved_["setup"] = Json::object();
  for (const auto& [name, object] : sectionOf(given_, "setup")) {
    setupConfig(name, lookUp<SetupType>(catalogs_, name, object, "setup"));
  }
  const Json::Members modules = sectionOf(given_, "modules");
  if (modules.empty() || modules.size() > mostModules) {
    given_.fail(concat("modules: a job needs from 1 to ", mostModules, " modules, not ", modules.size()));
  }
  for (const auto& [label, object] : modules) {
    readModule(label, object);
  }
}

void JobConfig::read(const Schema& schema, const Json& object, const std::string& path) {
  const std::vector<std::string> files = schema.read(object, path);
  if (files.empty()) {
    return;
  }
  std::set<std::string> known{inputFiles_.begin(), inputFiles_.end()};
  for (const std::string& file : files) {
    if (known.insert(file).second) {
      inputFiles_.push_back(file);
    }
  }
}

void JobConfig::readSettings() {
  Schema schema;
  settings_.describe(schema);
  for (const char* key : {"include", "setup", "modules", "provenance"}) {
    schema.ignore(key);
  }
  read(schema, given_, "");
  if (const Json* include = given_.find("include")) {
    include->fail("include: only a job that is loaded by applyFile or applyOverlay can have this key");
  }
  try {
    if (settings_.shard == "auto") {
      settings_.shard = detail::shardOfThisRank();
    }
    Shard::parse(settings_.shard.value_or("0/1"));
  } catch (const InputError& error) {
    given_.at("shard").fail(error.what());
  }
  resolved_ = schema.write();
}

void JobConfig::readModule(const std::string& label, const Json& object) {
  const std::string path = "modules." + label;
  if (!isLabel(label)) {
    object.fail(concat("modules: ", JsonInternals::inWords(label), " is no label: use up to ", longestLabel,
                       " letters, digits, '_' and '-'"));
  }
  expectObject(object, path);
  const Json* typeName = object.find("type");
  if (typeName == nullptr) {
    // Most often the label is misspelt in an overlay.
    std::vector<std::string> labels;
    for (const auto& [other, otherObject] : given_.at("modules").members()) {
      if (memberOf(&otherObject, "type") != nullptr) {
        labels.push_back(other);
      }
    }
    object.fail(concat(
        path, ": the key 'type' is missing",
        labels.empty() ? "" : concat("; or did you mean the module '", nearestName(label, labels), "'?")));
  }
  if (!typeName->isString()) {
    typeName->fail(concat(path, ".type: expected text, not ", JsonInternals::inWords(*typeName)));
  }
  const std::string name = spelledAs(typeName->asString(), catalogs_.names<ModuleType>());
  const auto& type = lookUp<ModuleType>(catalogs_, name, *typeName, path);
  Schema schema;
  modules_.push_back({label, &type, type.describe(schema), object});
  modules_.back().given["type"] = name;
  schema.ignore("type");
  schema.ignore("input");
  read(schema, object, path);

  Json resolved = Json::object({{"type", name}});
  if (const Json* input = object.find("input")) {
    resolved["input"] = *input;
  }
  const Json values = schema.write();
  for (const auto& [key, value] : values.members()) {
    resolved[key] = value;
  }
  resolved_["modules"][label] = std::move(resolved);
}

const void* JobConfig::setupConfig(const std::string& name, const SetupType& type) {
  if (!setupConfigs_.contains(name)) {
    Schema schema;
    std::shared_ptr<void> config = type.describe(schema);
    const Json* object = memberOf(given_.find("setup"), name);
    read(schema, object != nullptr ? *object : Json{}, "setup." + name);
    resolved_["setup"][name] = schema.write();
    setupConfigs_[name] = std::move(config);
  }
  return setupConfigs_[name].get();
}

std::string JobConfig::origins() const {
  std::string lines;
  listOrigins(resolved_, &given_, "", lines);
  return lines;
}

}  // namespace bt
