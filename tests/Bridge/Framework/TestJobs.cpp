#include "tests/Bridge/Framework/TestJobs.h"

#include <tbb/global_control.h>

#include <cstdlib>
#include <fstream>
#include <numeric>
#include <set>

#include "Bridge/Framework/JobFile.h"
#include "Core/Data/Tracks.h"

namespace bt::test {
namespace {

namespace fs = std::filesystem;

struct NoKeys {
  void describe(Schema& /*schema*/) {}
};

/// Event n has n % 4 rows, and row r has r + 1 numbers that depend on the seed.
struct Numbers final : Source {
  struct Config {
    std::optional<std::uint64_t> available;
    int batchSize = 0;
    InputFile file;

    void describe(Schema& schema) {
      schema.field("available", available, "");
      schema.field("batch_size", batchSize, "");
      schema.field("file", file, "");
    }
  };

  Numbers(const Config& given, Ports& ports) : config{given}, groups{ports.writes<HitGroups>("numbers")} {}

  std::optional<std::uint64_t> events() const override { return config.available; }
  int batchSize(Backend /*backend*/) const override { return config.batchSize; }

  void process(Batch& batch) const override {
    std::vector<int> offsets{0}, listOffsets{0}, values;
    for (const std::uint64_t event : batch.eventNumbers()) {
      for (std::uint64_t row = 0; row < event % 4; ++row) {
        values.insert(values.end(), row + 1, static_cast<int>((event + batch.seed()) % 1000));
        listOffsets.push_back(static_cast<int>(values.size()));
      }
      offsets.push_back(static_cast<int>(listOffsets.size()) - 1);
    }
    HitGroups made;
    made.offsets = offsets;
    made.hitOffsets = listOffsets;
    made.hit = batch.queue().upload(values);
    batch.put(groups, std::move(made));
  }

  Config config;
  Output<HitGroups> groups;
};

struct Scale {
  static constexpr const char* setupName = "scale";
  struct Config {
    int factor = 2;

    void describe(Schema& schema) { schema.field("factor", factor, ""); }
  };

  Scale(const Config& config, Setup& /*setup*/) : factor{config.factor} {
    if (factor == 0) {
      throw InputError("nothing would be left");
    }
  }

  int factor;
};

struct Doubler final : Module {
  using Config = NoKeys;

  Doubler(const Config& /*config*/, Ports& ports, Setup& setup)
      : scale{setup.get<Scale>()}, from{ports.reads<HitGroups>("from")}, to{ports.writes<HitGroups>("to")} {}

  void process(Batch& batch) const override {
    HitGroups made;
    joinEvents(std::array<const Product*, 1>{&batch.get(from)}, made);
    std::vector<int> values;
    for (const int value : made.hit.host()) {
      values.push_back(scale.factor * value);
    }
    made.hit = values;
    batch.count("values", std::ssize(values));
    batch.put(to, std::move(made));
  }

  const Scale& scale;
  Input<HitGroups> from;
  Output<HitGroups> to;
};

struct Multiples final : Filter {
  struct Config {
    std::uint64_t of = 3;

    void describe(Schema& schema) { schema.field("of", of, ""); }
  };

  Multiples(const Config& config, Ports& /*ports*/) : of{config.of} {}

  std::vector<bool> select(Batch& batch) const override {
    std::vector<bool> keep;
    for (const std::uint64_t event : batch.eventNumbers()) {
      keep.push_back(event % of == 0);
    }
    return keep;
  }

  std::uint64_t of;
};

struct Total {
  std::int64_t value = 0;

  void merge(const Total& other) { value += other.value; }
  std::string save() const { return std::string{"\0\xff", 2} + std::to_string(value); }
  void load(std::string_view bytes) { value = std::stoll(std::string{bytes.substr(2)}); }
};

struct Sum final : Analyser<Total> {
  using Config = NoKeys;

  Sum(const Config& /*config*/, Ports& ports)
      : label{ports.label()}, groups{ports.reads<HitGroups>("groups")} {}

  Total emptyState() const override { return {}; }
  void analyse(Batch& batch, Total& total) const override {
    const auto values = batch.get(groups).hit.host();
    total.value = std::accumulate(values.begin(), values.end(), total.value);
  }
  void report(const Total& total, Report& to) const override {
    to.results["sum"] = total.value;
    to.files["sums.txt"] = concat(label, " ", total.value, "\n");
  }

  std::string label;
  Input<HitGroups> groups;
};

/// A line for each event: its number, and its rows in each product.
struct Lines final : Writer {
  struct Config {
    OutputFile file;
    bool fullDisk = false;

    void describe(Schema& schema) {
      schema.field("file", file, "");
      schema.field("full_disk", fullDisk, "");
    }
  };

  struct File final : PartFile {
    File(const std::string& path, InputList list) : out{path}, products{list} {}

    void write(Batch& batch) override {
      for (int event = 0; event < batch.size(); ++event) {
        out << batch.eventNumbers()[event];
        for (const NamedProduct& named : batch.get(products)) {
          const auto offsets = named.product.offsets.host();
          out << " " << named.info.module << "=" << offsets[event + 1] - offsets[event];
        }
        out << "\n";
      }
    }
    void close() override { out.close(); }

    std::ofstream out;
    InputList products;
  };

  Lines(const Config& given, Ports& ports) : config{given}, products{ports.readsList()} {}

  std::string fileName() const override { return config.file.path.empty() ? "lines.txt" : config.file.path; }
  std::unique_ptr<PartFile> openPart(const std::string& path) const override {
    return std::make_unique<File>(path, products);
  }
  void join(const std::vector<std::string>& parts, const std::string& path,
            const std::string& /*provenance*/) const override {
    std::ofstream out{path};
    for (const std::string& part : parts) {
      out << contentsOf(part);
      if (config.fullDisk) {
        throw Error("No space left on device");
      }
    }
  }

  Config config;
  InputList products;
};

struct HookModule final : Module {
  explicit HookModule(Hook function) : hook{std::move(function)} {}

  void process(Batch& batch) const override {
    if (hook) {
      hook(batch);
    }
  }

  Hook hook;
};

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::string pattern = fs::canonical(fs::temp_directory_path()) / "bunchtrain-test-XXXXXX";
  path_ = ::mkdtemp(pattern.data());
}

std::string TemporaryFolder::write(const std::string& name, const std::string& text) const {
  fs::create_directories((path_ / name).parent_path());
  std::ofstream{path_ / name, std::ios::binary} << text;
  return path_ / name;
}

std::string contentsOf(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream{path, std::ios::binary}.rdbuf();
  return text.str();
}

std::string namesIn(const std::string& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator{folder}) {
    names.insert(entry.path().filename());
  }
  std::string text;
  for (const std::string& name : names) {
    text += (text.empty() ? "" : " ") + name;
  }
  return text;
}

std::string refusalOf(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(nothing was refused)";
}

Additions testModules(const Hook& hook) {
  return [hook](Registry& registry) {
    registry.addSetup<Scale>();
    registry.addModule<Numbers>("Numbers", "");
    registry.addModule<Doubler>("Doubler", "");
    registry.addModule<Multiples>("Multiples", "");
    registry.addModule<Sum>("Sum", "");
    registry.addModule<Lines>("Lines", "");
    const auto make = [hook](const void* /*config*/, Ports& /*ports*/, Setup& /*setup*/) {
      return std::make_unique<HookModule>(hook);
    };
    registry.catalogs().add(
        "Hook", ModuleType{ModuleKind::producer, "", [](Schema& /*schema*/) { return nullptr; }, make});
  };
}

Json jobOf(const std::string& text, const std::vector<std::string>& settings) {
  Json job = parseJson(text, {"job.json", ""});
  job["backend"] = "cpu";
  for (const std::string& setting : settings) {
    applySetting(job, setting);
  }
  return job;
}

Json usualJob(const std::vector<std::string>& settings) {
  return jobOf(R"({"events": 100, "digest": true, "threads": 2, "batch_size": 8, "modules": {
      "numbers": {"type": "Numbers"},
      "doubled": {"type": "Doubler"},
      "hook": {"type": "Hook", "input": "doubled"},
      "thirds": {"type": "Multiples", "input": "hook"},
      "sum": {"type": "Sum", "input": "thirds"},
      "lines": {"type": "Lines"}}})",
               settings);
}

Json run(const Json& job, const RunOptions& options, const Hook& hook) {
  JobConfig config{job, testModules(hook)};
  const tbb::global_control limit{tbb::global_control::max_allowed_parallelism,
                                  static_cast<std::size_t>(config.settings().threadsToUse())};
  return Job{std::move(config)}.run(options);
}

std::string essenceOf(const Json& summary) {
  std::string text = summary.at("digest").asString() + " " + summary.at("events").dump();
  for (const auto& [label, module] : summary.at("modules").members()) {
    text += concat(" ", label, " ", module.at("events").dump(), " ", module.at("results").dump());
  }
  return text;
}

const Json& resultOf(const Json& summary, const std::string& label, const std::string& name) {
  return summary.at("modules").at(label).at("results").at(name);
}

}  // namespace bt::test
