#include "Bridge/Framework/detail/Provenance.h"

#include <filesystem>
#include <map>

#include "Bridge/Framework/Version.h"
#include "Bridge/Framework/detail/Files.h"
#include "Bridge/Framework/detail/JsonInternals.h"

namespace bt::detail {
namespace {

void replaceTexts(Json& json, const std::map<std::string, std::string>& replacements) {
  if (json.isString() && replacements.contains(json.asString())) {
    json = replacements.at(json.asString());
  } else if (json.isList()) {
    for (Json& element : json.elements()) {
      replaceTexts(element, replacements);
    }
  } else if (json.isObject()) {
    for (Json::Member& member : JsonInternals::members(json)) {
      replaceTexts(member.value, replacements);
    }
  }
}

}  // namespace

Json provenanceOf(const BuiltJob& job) {
  Json inputs = Json::object();
  for (const std::string& path : job.config().inputFiles()) {
    std::error_code unreadable;
    if (!isStream(path) && std::filesystem::is_regular_file(path, unreadable)) {
      inputs[path] = checksumOf(path);
    }
  }
  Json record = job.config().resolved();
  record["provenance"] = Json::object({{"version", version()}, {"inputs", inputs}});
  return record;
}

std::vector<std::string> changesSinceRecord(const Json& given, const Json& provenance) {
  std::vector<std::string> changes;
  const Json* record = given.find("provenance");
  if (record == nullptr) {
    return changes;
  }
  if (const std::string& before = record->at("version").asString(); before != version()) {
    changes.push_back(concat("the job was recorded by version ", before, ", and this is ", version()));
  }
  for (const auto& [path, checksum] : provenance.at("provenance").at("inputs").members()) {
    if (const Json* before = record->at("inputs").find(path); before != nullptr && *before != checksum) {
      changes.push_back(concat(path, " has changed since the job was recorded"));
    }
  }
  return changes;
}

Json identityOf(const BuiltJob& job, const Json& provenance) {
  std::map<std::string, std::string> replacements;
  for (const auto& [path, checksum] : provenance.at("provenance").at("inputs").members()) {
    replacements[path] = concat("file with checksum ", checksum.asString());
  }
  for (const Node& node : job.graph().nodes) {
    if (node.kind == ModuleKind::writer && node.as<Writer>().fileName().starts_with('/')) {
      replacements[node.as<Writer>().fileName()] = "output file";
    }
  }
  Json identity = Json::object({{"version", version()}});
  for (const char* key : {"seed", "digest", "plugins", "setup", "modules"}) {
    identity[key] = provenance.at(key);
  }
  replaceTexts(identity, replacements);
  return identity;
}

std::string firstDifference(const Json& one, const Json& other, const std::string& path) {
  if (one == other) {
    return "";
  }
  const std::string prefix = path.empty() ? "" : path + ".";
  if (one.isObject() && other.isObject()) {
    const auto valueIn = [](const Json& object, const std::string& key) {
      return object.find(key) != nullptr ? object.at(key) : Json{};
    };
    for (const Json* object : {&one, &other}) {
      for (const auto& [key, value] : object->members()) {
        if (valueIn(one, key) != valueIn(other, key)) {
          return firstDifference(valueIn(one, key), valueIn(other, key), prefix + key);
        }
      }
    }
  }
  if (one.isList() && other.isList() && one.elements().size() == other.elements().size()) {
    for (std::size_t index = 0; index < one.elements().size(); ++index) {
      if (one.elements()[index] != other.elements()[index]) {
        return firstDifference(one.elements()[index], other.elements()[index], concat(prefix, index));
      }
    }
  }
  return concat(path, ": ", JsonInternals::inWords(one), " against ", JsonInternals::inWords(other));
}

}  // namespace bt::detail
