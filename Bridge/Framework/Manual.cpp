#include "Bridge/Framework/Manual.h"

#include <strings.h>

#include <algorithm>
#include <iomanip>

#include "Bridge/Framework/JobSettings.h"
#include "Bridge/Framework/Version.h"
#include "Core/Data/ElementNames.h"

namespace bt {
namespace {

void printKeys(const Json& keys, const std::string& prefix, std::ostream& lines) {
  for (const auto& [key, entry] : keys.members()) {
    lines << "  " << prefix << key << ": " << entry.at("type").asString();
    if (const Json* unit = entry.find("unit")) {
      lines << " in " << unit->asString();
    }
    if (const Json* range = entry.find("range")) {
      lines << ", " << range->asString();
    }
    if (const Json* choices = entry.find("choices")) {
      lines << ", one of " << choices->dump();
    }
    if (entry.find("required") != nullptr) {
      lines << "; required";
    } else if (const Json* value = entry.find("default"); value != nullptr && !value->isNull()) {
      lines << "; default " << value->dump();
    }
    lines << "\n      " << entry.at("help").asString() << "\n";
    if (const Json* nested = entry.find("keys")) {
      printKeys(*nested, prefix + key + (entry.at("type").asString() == "object" ? "." : ".N."), lines);
    }
  }
}

/// Of a ModuleType or a SetupType.
template <class Type>
Json keysOf(const Type& type) {
  std::shared_ptr<void> config;  // the schema refers to it
  Schema schema;
  config = type.describe(schema);
  return schema.manual();
}

Json keysOfJob() {
  JobSettings settings;
  Schema schema;
  settings.describe(schema);
  return schema.manual();
}

/// Columns have the paths that they have in HDF5 and in Python.
Json layoutOf(const ProductType& type) {
  const std::unique_ptr<Product> product = type.make();
  const Layout layout = product->layout();
  Json entry =
      Json::object({{"version", type.version}, {"columns", Json::object()}, {"names", Json::list()}});
  for (const Layout::Table& table : layout.tables) {
    for (const Layout::Field& field : table.fields) {
      Json& column = entry["columns"][table.name.empty() ? field.name : table.name + "/" + field.name];
      column["type"] = nameOf(field.type);
      if (!field.unit.empty()) {
        column["unit"] = field.unit;
      }
    }
  }
  for (const Layout::Names& names : layout.nameLists) {
    entry["names"].elements().emplace_back(names.name);
  }
  return entry;
}

void printColumns(const Json& layout, std::ostream& lines) {
  for (const auto& [path, column] : layout.at("columns").members()) {
    const Json* unit = column.find("unit");
    lines << "  " << path << ": " << column.at("type").asString()
          << (unit != nullptr ? " in " + unit->asString() : "") << "\n";
  }
  for (const Json& names : layout.at("names").elements()) {
    lines << "  " << names.asString() << ": names\n";
  }
}

template <class Entry>
bool has(const Catalogs& catalogs, const std::string& name) {
  return std::ranges::count(catalogs.names<Entry>(), name) > 0;
}

/// As it is registered, whatever its letter case, and with or without "setup." in front.
std::string registeredName(const Catalogs& catalogs, const std::string& given) {
  const std::string_view setup = "setup.";
  const std::string name = given.starts_with(setup) ? given.substr(setup.size()) : given;
  std::vector<std::string> valid{"job"};
  for (const auto& names :
       {catalogs.names<ModuleType>(), catalogs.names<SetupType>(), catalogs.names<ProductType>()}) {
    valid.insert(valid.end(), names.begin(), names.end());
  }
  std::string nearest = std::ranges::count(valid, name) > 0 ? name : nearestName(name, valid);
  if (::strcasecmp(name.c_str(), nearest.c_str()) != 0) {
    throw InputError(unknownName("type", name, valid));
  }
  return nearest;
}

}  // namespace

const char* nameOf(ModuleKind kind) {
  switch (kind) {
    case ModuleKind::source:
      return "source";
    case ModuleKind::producer:
      return "producer";
    case ModuleKind::filter:
      return "filter";
    case ModuleKind::analyser:
      return "analyser";
    case ModuleKind::writer:
      return "writer";
  }
  return "";
}

std::string catalogsText(const Catalogs& catalogs) {
  std::ostringstream lines;
  lines << "module types:\n" << std::left;
  for (const std::string& name : catalogs.names<ModuleType>()) {
    const auto& type = catalogs.at<ModuleType>(name);
    lines << "  " << std::setw(20) << name << " " << std::setw(9) << nameOf(type.moduleKind) << type.help
          << "\n";
  }
  lines << "\n";
  for (const auto& [kind, catalog] : catalogs.byKind()) {
    if (kind != ModuleType::kind) {
      lines << kind << ":";
      for (const std::string& name : catalog->names()) {
        lines << " " << name;
      }
      lines << "\n";
    }
  }
  return lines.str();
}

std::string keysText(const Catalogs& catalogs, const std::string& given) {
  const std::string name = registeredName(catalogs, given);
  std::ostringstream lines;
  if (name == "job") {
    lines << "job: the keys beside include, setup and modules\n";
    printKeys(keysOfJob(), "", lines);
  } else if (has<SetupType>(catalogs, name)) {
    lines << "setup." << name << "\n";
    printKeys(keysOf(catalogs.at<SetupType>(name)), "", lines);
  } else if (has<ProductType>(catalogs, name) && !has<ModuleType>(catalogs, name)) {
    const auto& type = catalogs.at<ProductType>(name);
    lines << name << " (product, version " << type.version << ")\n";
    printColumns(layoutOf(type), lines);
  } else {
    const auto& type = catalogs.at<ModuleType>(name);
    lines << name << " (" << nameOf(type.moduleKind) << "): " << type.help << "\n";
    printKeys(keysOf(type), "", lines);
  }
  return lines.str();
}

Json catalogsJson(const Catalogs& catalogs) {
  Json all = Json::object({{"format", 1}, {"version", version()}, {"job", keysOfJob()}});
  for (const std::string& name : catalogs.names<SetupType>()) {
    all["setup"][name] = keysOf(catalogs.at<SetupType>(name));
  }
  for (const std::string& name : catalogs.names<ModuleType>()) {
    const auto& type = catalogs.at<ModuleType>(name);
    all["modules"][name] =
        Json::object({{"kind", nameOf(type.moduleKind)}, {"help", type.help}, {"keys", keysOf(type)}});
  }
  for (const std::string& name : catalogs.names<ProductType>()) {
    all["products"][name] = layoutOf(catalogs.at<ProductType>(name));
  }
  for (const auto& [kind, catalog] : catalogs.byKind()) {
    if (kind != SetupType::kind && kind != ModuleType::kind && kind != ProductType::kind) {
      const std::vector<std::string> names = catalog->names();
      all["catalogs"][kind] = Json::list({names.begin(), names.end()});
    }
  }
  return all;
}

}  // namespace bt
