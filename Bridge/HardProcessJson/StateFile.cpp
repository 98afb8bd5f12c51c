#include "Bridge/HardProcessJson/StateFile.h"

#include "Bridge/Framework/FormatVersion.h"
#include "Bridge/Framework/Schema.h"
#include "Bridge/Framework/detail/Files.h"
#include "Bridge/Framework/detail/Provenance.h"
#include "Core/Base/Error.h"

namespace bt {
namespace {

constexpr const char* fileKind = "bunchtrain adapted state";
constexpr int stateFormat = 1;

void describeState(Schema& schema, AdaptedState& state) {
  const auto field = [&](const char* key, auto& value) { schema.field(key, value, "").required(); };
  field("cross_section_pb", state.crossSection);
  field("error_pb", state.error);
  field("group_cross_sections_pb", state.groupCrossSections);
  field("maximum_pb", state.maximum);
  field("mean_rate_pb", state.meanRate);
  field("acceptance", state.acceptance);
  field("passed_share", state.passedShare);
  field("training_trials", state.trainingTrials);
  field("integration_trials", state.integrationTrials);
  field("not_finite", state.notFinite);
  field("reached_precision", state.reachedPrecision);
  field("group_shares", state.density.groupShares);
  schema
      .list("groups", state.density.groups, "",
            [](Schema& keys, SamplingDensity::Group& group) {
              keys.field("channels", group.channels, "").required();
              keys.field("terms", group.terms, "").required();
              keys.field("grids", group.grids, "").required();
            })
      .required();
}

}  // namespace

void checkStateCanBeSaved(const std::string& path) {
  if (std::error_code missing;
      std::filesystem::exists(path, missing) && !std::filesystem::is_regular_file(path)) {
    throw InputError(concat(path, ": the adapted state needs a plain file"));
  }
  detail::prepareFolder(std::filesystem::absolute(path).parent_path(), path + ": cannot write it");
}

void saveAdaptedState(const std::string& path, const AdaptedState& state, const Json& settings) {
  AdaptedState copy = state;
  Schema schema;
  describeState(schema, copy);
  const Json file = Json::object(
      {{"kind", fileKind}, {"format", stateFormat}, {"settings", settings}, {"state", schema.write()}});
  detail::replaceFile(path, file.dump() + "\n");
}

AdaptedState loadAdaptedState(const std::string& path, const Json& settings) {
  const Json file = readJsonFile(path);
  if (!file.isObject() || file.find("kind") == nullptr || file.at("kind") != Json{fileKind}) {
    throw InputError(concat(path, ": this is no adapted state"));
  }
  checkFormatVersion(file, "adapted state", stateFormat);
  if (const std::string difference = detail::firstDifference(file.at("settings"), settings);
      !difference.empty()) {
    throw InputError(
        concat(path, ": the state was adapted with other settings than this job's (", difference, ")"));
  }
  AdaptedState state;
  Schema schema;
  describeState(schema, state);
  schema.read(file.at("state"), "state");
  return state;
}

}  // namespace bt
