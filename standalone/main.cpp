#include <malloc.h>
#include <tbb/global_control.h>

#include <csignal>
#include <iostream>

#include "AssembleJob.h"
#include "Bridge/Framework/Job.h"
#include "Bridge/Framework/JobFile.h"
#include "Bridge/Framework/Manual.h"
#include "Bridge/Framework/Merge.h"
#include "Bridge/Framework/PluginLoader.h"
#include "Bridge/Framework/Scan.h"
#include "Bridge/Framework/ScanTable.h"
#include "CommandLine.h"
#include "Core/SelfCheck/SelfCheck.h"
#include "IterationCommand.h"
#include "MatrixElementCommand.h"
#include "PythonCommand.h"
#include "Signals.h"
#include "Terminal.h"

namespace bt {
namespace {

constexpr int statusDone = 0;
constexpr int statusFailed = 1;
constexpr int statusBadInput = 2;

/// Every batch allocates its columns anew. By default glibc hands large ones back to the system, and each
/// batch would pay the page faults again.
void keepFreedMemory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);  // the most that it accepts
  mallopt(M_TRIM_THRESHOLD, 512 << 20);
#endif
}

std::string replayCommand(CommandLine line, const std::vector<std::string>& settings, std::uint64_t event) {
  std::erase_if(line.options, [](const Option& option) {
    return std::ranges::count(std::array{"events", "first-event", "shard", "out", "resume"}, option.name) > 0;
  });
  for (const std::string& setting : settings) {
    line.options.push_back({"set", setting});
  }
  line.options.push_back({"first-event", std::to_string(event)});
  line.options.push_back({"events", "1"});
  return line.text();
}

tbb::global_control allowThreads(const JobConfig& config) {
  return {tbb::global_control::max_allowed_parallelism,
          static_cast<std::size_t>(config.settings().threadsToUse())};
}

RunOptions runOptions(const CommandLine& line, Terminal& terminal) {
  return {.out = line.value("out"),
          .resume = line.has("resume"),
          .stop = &catchStopSignals(),
          .onProgress = [&](const Progress& progress) { terminal.show(progress); },
          .onWarning = [&](const std::string& text) { terminal.say("warning: " + text); }};
}

int runJob(const CommandLine& line, Terminal& terminal) {
  JobConfig config{assembleJob(line)};
  const tbb::global_control threadLimit = allowThreads(config);
  Job job{std::move(config)};
  std::signal(SIGPIPE, SIG_IGN);  // a writer then reports that its pipe was closed
  try {
    const Json summary = job.run(runOptions(line, terminal));
    terminal.clearBar();
    printSummary(summary, job.writesToStandardOutput() ? std::cerr : std::cout);
    if (summary.at("complete").asBool()) {
      return statusDone;
    }
    terminal.say(concat("interrupted after ", summary.at("events").dump(), " events",
                        line.has("out") ? "; add --resume to go on" : ""));
    return statusFailed;
  } catch (const EventError& error) {
    terminal.say(
        concat(error.what(), "; replay with: ", replayCommand(line, job.replaySettings(), error.event())));
    return error.badInput() ? statusBadInput : statusFailed;
  }
}

int runScan(const CommandLine& line, Terminal& terminal) {
  const Scan scan{assembleJob(line), line.all("vary")};
  const tbb::global_control threadLimit{tbb::global_control::max_allowed_parallelism,
                                        static_cast<std::size_t>(scan.mostThreads())};
  try {
    const Json result = scan.run(runOptions(line, terminal));
    terminal.clearBar();
    std::cout << scanTable(result);
    if (result.at("complete").asBool()) {
      return statusDone;
    }
    terminal.say("interrupted; the rows hold the events so far");
    return statusFailed;
  } catch (const EventError& error) {
    terminal.say(concat(error.what(), "; replay with: ",
                        replayCommand(line, {"shard=null", "max_failed_events=null"}, error.event())));
    return error.badInput() ? statusBadInput : statusFailed;
  }
}

void printConfig(const CommandLine& line) {
  if (line.has("origins") && line.has("graph")) {
    throw InputError("give --origins or --graph, not both");
  }
  JobConfig config{assembleJob(line)};
  if (line.has("graph")) {
    const tbb::global_control threadLimit = allowThreads(config);
    std::cout << Job{std::move(config)}.graphText();
  } else {
    std::cout << (line.has("origins") ? config.origins() : config.resolved().dumpIndented() + "\n");
  }
}

Catalogs catalogsFor(const CommandLine& line) {
  Catalogs catalogs = shippedCatalogs();
  for (const std::string& plugin : line.all("plugin")) {
    loadPlugin(plugin, catalogs);
  }
  return catalogs;
}

void printModules(const CommandLine& line) {
  if (line.has("json") && !line.operands.empty()) {
    throw InputError("--json describes every type; give it no TYPE");
  }
  const Catalogs catalogs = catalogsFor(line);
  if (line.has("json")) {
    std::cout << catalogsJson(catalogs).dumpIndented() << "\n";
  } else {
    std::cout << (line.operands.empty() ? catalogsText(catalogs) : keysText(catalogs, line.operands.front()));
  }
}

int selfCheck(const CommandLine& line) {
  SelfCheckOptions options;
  options.requireGpu = line.has("require-gpu");
  if (line.has("device")) {
    Json given;
    applySetting(given, "device=" + line.value("device"), "--device");
    Schema schema;
    schema.field("device", options.device, "Which GPU").atLeast(0);
    schema.read(given);
  }
  return runSelfCheck(std::cout, options);
}

int runCommand(const CommandLine& line, Terminal& terminal) {
  if (!line.help.empty()) {
    std::cout << line.help;
  } else if (line.command == "run" || line.command == "track") {
    return runJob(line, terminal);
  } else if (isPythonCommand(line)) {
    handToPython(line);
  } else if (line.command == "scan") {
    return runScan(line, terminal);
  } else if (line.command == "selfcheck") {
    return selfCheck(line);
  } else if (line.command == "merge") {
    printSummary(mergeOutputs(line.operands, line.value("out")), std::cout);
  } else if (line.command == "me") {
    printMatrixElements(line, std::cout);
  } else if (line.command == "config") {
    printConfig(line);
  } else if (line.command == "iteration") {
    std::cout << assembleIteration(line, catalogsFor(line)).dumpIndented() << "\n";
  } else {
    printModules(line);
  }
  return statusDone;
}

}  // namespace
}  // namespace bt

int main(int argc, char** argv) {
  bt::keepFreedMemory();
  std::signal(SIGXFSZ, SIG_IGN);  // a limit on file sizes then reads like a full disk
  bt::Terminal terminal;
  try {
    const int status = bt::runCommand(bt::CommandLine::parse({argv, argv + argc}), terminal);
    if (!std::cout.flush()) {
      throw bt::Error("cannot write to the standard output");
    }
    return status;
  } catch (const bt::InputError& error) {
    terminal.say(error.what());
    return bt::statusBadInput;
  } catch (const std::bad_alloc&) {
    terminal.say("out of memory; try a smaller --batch-size or fewer --threads");
  } catch (const std::exception& error) {
    terminal.say(error.what());
  }
  return bt::statusFailed;
}
