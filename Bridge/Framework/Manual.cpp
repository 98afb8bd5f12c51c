#include "Bridge/Framework/Manual.h"

#include <algorithm>
#include <iomanip>

#include "Bridge/Framework/JobSettings.h"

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

std::string keysText(const Catalogs& catalogs, const std::string& name) {
  std::ostringstream lines;
  JobSettings settings;
  std::shared_ptr<void> config;
  Schema schema;
  if (name == "job") {
    settings.describe(schema);
    lines << "job: the keys beside include, setup and modules\n";
  } else if (std::ranges::count(catalogs.names<SetupType>(), name) > 0) {
    config = catalogs.at<SetupType>(name).describe(schema);
    lines << "setup." << name << "\n";
  } else {
    const auto& type = catalogs.at<ModuleType>(name);
    config = type.describe(schema);
    lines << name << " (" << nameOf(type.moduleKind) << "): " << type.help << "\n";
  }
  printKeys(schema.manual(), "", lines);
  return lines.str();
}

}  // namespace bt
