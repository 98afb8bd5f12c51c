// The manifest of a shard, which the input patches, as `merge` and `--resume` read it. Or else saved sums.

#include <filesystem>
#include <fstream>

#include "Bridge/Framework/Job.h"
#include "Bridge/Framework/Merge.h"
#include "Bridge/Framework/Writer.h"
#include "Core/Analysis/Histogram.h"
#include "Core/Analysis/WeightedCounts.h"
#include "tests/fuzz/Harness.h"

namespace bt::fuzz::manifest_input {
namespace {

struct NoKeys {
  void describe(Schema& /*schema*/) {}
};

struct Sums {
  Histogram histogram{"numbers", "", {0, 2}};
  WeightedCounts counts{1};

  void merge(const Sums& other) {
    histogram.merge(other.histogram);
    counts.merge(other.counts);
  }
  std::string save() const {
    SumsWriter words;
    histogram.save(words);
    counts.save(words);
    return words.bytes();
  }
  void load(std::string_view bytes) {
    SumsReader words{bytes};
    histogram.load(words);
    counts.load(words);
    words.expectEnd();
  }
  double figure() const { return histogram.total().width() + counts.sums(0, std::array{0}).sumW; }
};

struct Counter final : Source {
  using Config = NoKeys;
  Counter(const Config& /*config*/, Ports& /*ports*/) {}
  std::optional<std::uint64_t> events() const override { return 4; }
  void process(Batch& batch) const override { batch.count("calls", 1); }
};

struct Summer final : Analyser<Sums> {
  using Config = NoKeys;
  Summer(const Config& /*config*/, Ports& /*ports*/) {}
  Sums emptyState() const override { return {}; }
  void analyse(Batch& batch, Sums& sums) const override { sums.histogram.fill(batch.size()); }
  void report(const Sums& total, Report& report) const override { report.results["figure"] = total.figure(); }
};

/// Its file has a byte for each event.
struct Marker final : Writer {
  using Config = NoKeys;

  struct Part final : PartFile {
    explicit Part(const std::string& path) : file{path} {}
    void write(Batch& batch) override { file << std::string(batch.size(), 'x'); }
    void close() override { file.close(); }
    std::ofstream file;
  };

  Marker(const Config& /*config*/, Ports& /*ports*/) {}
  std::string fileName() const override { return "marks"; }
  std::unique_ptr<PartFile> openPart(const std::string& path) const override {
    return std::make_unique<Part>(path);
  }
  void join(const std::vector<std::string>& parts, const std::string& path,
            const std::string& /*provenance*/) const override {
    require(!parts.empty(), "a writer has a part to join");
    std::ofstream joined{path};
    for (const std::string& part : parts) {
      joined << test::contentsOf(part);
    }
  }
};

void addTypes(Registry& registry) {
  registry.addModule<Counter>("Counter", "");
  registry.addModule<Summer>("Summer", "");
  registry.addModule<Marker>("Marker", "");
}

void runShard(const std::string& shard, const RunOptions& options) {
  Json job = parseJson(R"({"events": 4, "threads": 1, "digest": true, "modules": {
    "counter": {"type": "Counter"}, "summer": {"type": "Summer"}, "marker": {"type": "Marker"}}})",
                       {});
  job["shard"] = shard;
  Job{JobConfig{job, addTypes}}.run(options);
}

struct Shards : test::ScratchFolder {
  Shards() {
    runShard("0/2", {.out = *this / "0"});
    runShard("1/2", {.out = *this / "1"});
  }
};

void useSums(std::string_view bytes) {
  Sums sums;
  sums.load(bytes);
  Sums again;
  again.load(sums.save());
  again.merge(sums);
  again.figure();
}

}  // namespace

BT_HARNESS(manifest) {
  const std::string_view command = takeUpTo(input);
  if (command == "sums") {
    useSums(input);
    return;
  }
  if (input.find("plugins") != std::string_view::npos) {
    throw InputError("no library is to be loaded");
  }
  static const Shards shards;
  const InputFolder folder{input, "patch.json"};
  Json manifest = readJsonFile(shards / "0/manifest.json");
  manifest.patch(readJsonFile(folder / "patch.json"));
  const test::ScratchFolder work;
  std::filesystem::copy(shards / "0", work / "0");
  work.write("0/manifest.json", manifest.dump());
  if (command == "merge") {
    mergeOutputs({work / "0", shards / "1"}, work / "merged", addTypes);
  } else {
    runShard("0/2", {.out = work / "0", .resume = true});
  }
}

}  // namespace bt::fuzz::manifest_input
