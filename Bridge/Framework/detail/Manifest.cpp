#include "Bridge/Framework/detail/Manifest.h"

#include <algorithm>

#include "Bridge/Framework/FormatVersion.h"

namespace bt::detail {
namespace {

namespace fs = std::filesystem;

constexpr int manifestFormat = 1;

}  // namespace

Manifest Manifest::read(const fs::path& file, const fs::path& folder) {
  const Json json = readJsonFile(file);
  checkFormatVersion(json, "manifest", manifestFormat);
  Manifest manifest{json.at("job"),
                    json.at("identity"),
                    {json.at("first_event").asUnsigned(), json.at("end_event").asUnsigned()},
                    json.at("next_event").asUnsigned(),
                    json.at("totals"),
                    {},
                    json.find("pipe") != nullptr ? json.at("pipe").asString() : ""};
  if (manifest.nextEvent < manifest.planned.first || manifest.nextEvent > manifest.planned.end ||
      manifest.totals.at("events").asUnsigned() != manifest.nextEvent - manifest.planned.first) {
    json.at("next_event").fail("the manifest's event numbers do not fit together");
  }
  for (const auto& [label, parts] : json.at("parts").members()) {
    for (const Json& part : parts.elements()) {
      const fs::path path = part.at("file").asString();
      if (path.is_absolute() || std::ranges::count(path, "..") > 0) {
        part.fail("a part must lie within the output folder");
      }
      manifest.parts[label].push_back({folder / path, part.at("bytes").asUnsigned()});
    }
  }
  return manifest;
}

std::string Manifest::text(const fs::path& folder) const {
  Json byLabel = Json::object();
  for (const auto& [label, list] : parts) {
    Json::List& entries = (byLabel[label] = Json::list()).elements();
    for (const Part& part : list) {
      entries.push_back(
          Json::object({{"file", part.path.lexically_relative(folder).string()}, {"bytes", part.bytes}}));
    }
  }
  Json json = Json::object({{"format", manifestFormat},
                            {"first_event", planned.first},
                            {"next_event", nextEvent},
                            {"end_event", planned.end},
                            {"parts", byLabel},
                            {"totals", totals},
                            {"job", provenance},
                            {"identity", identity}});
  if (!pipe.empty()) {
    json["pipe"] = pipe;
  }
  return json.dumpIndented() + "\n";
}

void Manifest::checkParts() const {
  for (const auto& [label, list] : parts) {
    for (const Part& part : list) {
      std::error_code missing;
      if (fs::file_size(part.path, missing) != part.bytes || missing) {
        throw InputError(concat(part.path.string(), ": the file has ", missing ? "gone" : "changed",
                                " since the job wrote it"));
      }
    }
  }
}

}  // namespace bt::detail
