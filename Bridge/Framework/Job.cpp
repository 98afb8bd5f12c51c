#include "Bridge/Framework/Job.h"

#include <algorithm>

#include "Bridge/Framework/SharedBatch.h"
#include "Bridge/Framework/detail/EventLoop.h"
#include "Bridge/Framework/detail/Launcher.h"
#include "Bridge/Framework/detail/Provenance.h"

namespace bt {
namespace {

Json runInThreads(detail::BuiltJob& job, const RunOptions& options) {
  const auto warn = [&](const std::string& text) {
    if (options.onWarning) {
      options.onWarning(text);
    }
  };
  if (options.resume && options.out.empty()) {
    throw InputError("--resume needs the output folder: give --out");
  }
  const detail::EventRange planned = job.events();
  detail::Output output{job, detail::folderOfThisRank(job.config(), options.out)};
  for (const std::string& name : output.droppedFiles()) {
    warn(concat(name, " is not written, since there is no output folder (--out)"));
  }
  for (const std::string& name : job.unusedSetup()) {
    warn(concat("setup.", name, " has no effect, since no module of the job uses it"));
  }

  const std::string pipe = output.pipeOfEvents();
  if (options.resume && !pipe.empty()) {
    throw InputError(concat("cannot resume, since the job's events pass through the pipe ", pipe));
  }

  detail::Manifest manifest;
  manifest.pipe = pipe;
  manifest.planned = planned;
  // Checksums take a pass over the inputs, so they are made only where they are of use.
  if (output.writesAnything() || job.config().given().find("provenance") != nullptr) {
    manifest.provenance = detail::provenanceOf(job);
    manifest.identity = detail::identityOf(job, manifest.provenance);
    for (const std::string& change : detail::changesSinceRecord(job.config().given(), manifest.provenance)) {
      warn(change);
    }
  }
  output.start(std::move(manifest));
  output.openPipes([&] { return options.stop != nullptr && *options.stop; });

  detail::Totals totals = options.resume ? output.resume() : detail::Totals{job.graph()};
  totals.backends.insert(nameOf(job.device().backend()));
  if (!job.device().instructionSet().empty()) {
    totals.instructionSets.insert(job.device().instructionSet());
  }
  totals.threads = job.threads().count();
  totals.batchSize = job.batchSize();
  totals.initSeconds +=
      std::chrono::duration<double>(std::chrono::steady_clock::now() - job.config().startTime()).count();
  detail::runEventLoop(job, planned, options, output, totals);
  return output.finish(totals);
}

}  // namespace

Job::Job(JobConfig config, const std::atomic<bool>* stop)
    : job_{std::make_unique<detail::BuiltJob>(std::move(config), stop)} {}

Job::Job(std::unique_ptr<detail::BuiltJob> built) : job_{std::move(built)} {}

Job::~Job() = default;

const JobConfig& Job::config() const {
  return job_->config();
}

std::string Job::graphText() const {
  return job_->graph().text();
}

bool Job::writesToStandardOutput() const {
  return std::ranges::any_of(job_->graph().nodes, [](const detail::Node& node) {
    return node.kind == ModuleKind::writer && node.as<Writer>().fileName() == standardOutput;
  });
}

std::vector<std::string> Job::replaySettings() const {
  std::vector<std::string> settings;
  for (const char* key : {"shard", "max_failed_events"}) {
    if (config().given().find(key) != nullptr) {
      settings.push_back(concat(key, "=null"));
    }
  }
  for (const detail::Node& node : job_->graph().nodes) {
    if (node.kind == ModuleKind::writer) {
      settings.push_back(concat("modules.", node.label(), "=null"));
    }
  }
  return settings;
}

SharedBatch Job::emptyBatchOf(const std::string& label) const {
  const detail::Graph& graph = job_->graph();
  const auto node = std::ranges::find(graph.nodes, label, &detail::Node::label);
  SharedBatch empty;
  if (node == graph.nodes.end()) {
    return empty;
  }
  for (const detail::Declarations::ReadsList& list : node->ports.lists) {
    for (const int product : list.products) {
      const detail::Declarations::Writes& declared = *graph.products[product].declared;
      empty.products.push_back({declared.info, declared.type, declared.type.make()});
    }
  }
  return empty;
}

Json Job::run(const RunOptions& options) {
  Json summary;
  job_->threads().execute([&] { summary = runInThreads(*job_, options); });
  return summary;
}

void Job::withSetup(const std::function<void(Setup&)>& work, const std::atomic<bool>* stop) {
  job_->threads().executeUntil(stop, [&] { work(*job_); });
}

}  // namespace bt
