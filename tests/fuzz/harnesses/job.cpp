// A job with its includes, an overlay, --set and --vary, and keys of every type that a Schema has.

#include "Bridge/Framework/Job.h"
#include "Bridge/Framework/JobFile.h"
#include "Bridge/Framework/Scan.h"
#include "Bridge/ModelJson/ModelSetup.h"
#include "Core/Data/Particles.h"
#include "tests/fuzz/Harness.h"

namespace bt::fuzz::job_input {
namespace {

struct Step {
  std::string name;
  std::array<float, 2> range{};

  void describe(Schema& schema) {
    schema.field("name", name, "").required();
    schema.field("range", range, "").unit("GeV");
  }
};

struct AllKeys {
  bool flag = false;
  std::int16_t small = 0;
  std::int64_t large = 0;
  std::uint64_t bits = 0;
  std::optional<double> angle;
  int mode = 0;
  std::vector<Step> steps{{"first"}, {"second"}};
  std::map<std::string, std::vector<double>> times;
  std::vector<InputFile> files;
  OutputFile output;
  JsonDocument document;

  void describe(Schema& schema) {
    schema.field("flag", flag, "");
    schema.field("small", small, "").unit("mm");
    schema.field("large", large, "");
    schema.field("bits", bits, "");
    schema.field("angle", angle, "").unit("rad").range(-4, 4);
    schema.choice("mode", mode, {{"fast", 0}, {"Exact", 1}}, "");
    schema.field("steps", steps, "");
    schema.field("times", times, "").unit("ns");
    schema.field("files", files, "");
    schema.field("output", output, "");
    schema.field("document", document, "");
  }
};

struct Maker final : Source {
  using Config = AllKeys;
  Maker(const Config& /*config*/, Ports& ports) { ports.writes<Particles>("particles"); }
  void process(Batch& /*batch*/) const override {}
};

struct Changer final : Module {
  using Config = AllKeys;
  Changer(const Config& /*config*/, Ports& ports) {
    ports.reads<Particles>("particles");
    ports.writes<Particles>("changed");
  }
  void process(Batch& /*batch*/) const override {}
};

void addTypes(Registry& registry) {
  registry.addModule<Maker>("Maker", "");
  registry.addModule<Changer>("Changer", "");
  registry.addSetup<ModelSetup>();
}

std::vector<std::string> linesOf(std::string_view text) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    lines.emplace_back(takeUpTo(text));
  }
  return lines;
}

}  // namespace

BT_HARNESS(job) {
  const InputFolder folder{input, "job.json"};
  if (input.find("plugins") != std::string_view::npos) {
    throw InputError("no library is to be loaded");
  }
  Json job;
  applyFile(job, folder / "job.json");
  if (folder.has("overlay")) {
    applyOverlay(job, folder.textOf("overlay"));
  }
  for (const std::string& setting : linesOf(folder.textOf("set"))) {
    applySetting(job, setting);
  }
  if (const std::string axes = folder.textOf("vary"); !axes.empty() && axes.size() < 100) {
    const Scan scan{job, linesOf(axes), addTypes};
    return;
  }
  job["threads"] = 1;
  JobConfig config{job, addTypes};
  config.origins();
  require(parseJson(job.dumpIndented(), {}).dump() == job.dump(), "JSON reads back as it is written");
  Job{std::move(config)}.graphText();
}

}  // namespace bt::fuzz::job_input
