#include "Bridge/Framework/detail/Summary.h"

#include <cmath>

#include "Bridge/Framework/Version.h"

namespace bt::detail {
namespace {

constexpr int summaryFormat = 1;

/// Shards may have run on different backends.
std::string joined(const std::set<std::string>& names) {
  std::string text;
  for (const std::string& name : names) {
    text += (text.empty() ? "" : ",") + name;
  }
  return text;
}

double toMicroseconds(double seconds) {
  return std::round(seconds * 1e6) / 1e6;
}

Report reportOf(const Node& node, const ModuleTotals& totals) {
  Report report;
  for (const auto& [name, count] : totals.counters) {
    report.results[name] = count;
  }
  try {
    if (totals.state) {
      node.as<AnalyserBase>().reportAny(totals.state.get(), report);
    }
    node.module->summarise(report.results);
  } catch (const std::exception& error) {
    throw Error(concat("module '", node.label(), "' failed to report its results: ", error.what()));
  }
  return report;
}

void addDeviceWork(const Node& node, const ModuleTotals& totals, Json& entry) {
  std::set<std::string> fallbacks = totals.queue.hostFallbacks;
  if (totals.queue.launches == 0 && totals.events > 0 && node.kind != ModuleKind::writer &&
      fallbacks.empty()) {
    fallbacks.insert("all of its work");
  }
  entry["copies"] = totals.queue.copies;
  entry["copied_bytes"] = totals.queue.copiedBytes;
  entry["host_fallbacks"] = Json::list({fallbacks.begin(), fallbacks.end()});
}

}  // namespace

Summary summarise(const BuiltJob& job, const Totals& totals, EventRange planned) {
  Summary summary;
  summary.json = Json::object({{"format", summaryFormat},
                               {"version", version()},
                               {"complete", totals.events == planned.size()},
                               {"events", totals.events},
                               {"first_event", planned.first},
                               {"failed_events", totals.failedEvents},
                               {"backend", joined(totals.backends)},
                               {"instruction_set", joined(totals.instructionSets)},
                               {"threads", totals.threads},
                               {"batch_size", totals.batchSize},
                               {"init_s", toMicroseconds(totals.initSeconds)},
                               {"wall_s", toMicroseconds(totals.wallSeconds)},
                               {"cpu_s", toMicroseconds(totals.cpuSeconds)}});
  if (totals.failedEvents > 0) {
    summary.json["first_failed_events"] =
        Json::list({totals.firstFailedEvents.begin(), totals.firstFailedEvents.end()});
  }
  if (job.settings().digest) {
    summary.json["digest"] = totals.digest.hex();
  }
  const bool onDevice = totals.backends.contains("cuda") || totals.backends.contains("emulated");
  for (const int index : job.graph().order) {
    const Node& node = job.graph().nodes[index];
    const ModuleTotals& module = totals.modules[index];
    const Report report = reportOf(node, module);
    Json entry = Json::object({{"type", node.typeName()},
                               {"events", module.events},
                               {"cpu_s", toMicroseconds(module.cpuSeconds)},
                               {"results", report.results},
                               {"launches", module.queue.launches}});
    if (onDevice) {
      addDeviceWork(node, module, entry);
    }
    for (const auto& [text, count] : module.warnings) {
      entry["warnings"][text] = count;
    }
    summary.json["modules"][node.name()] = std::move(entry);
    for (const auto& [name, text] : report.files) {
      summary.files[name] += text;
    }
  }
  return summary;
}

}  // namespace bt::detail
