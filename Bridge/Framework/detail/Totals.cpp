#include "Bridge/Framework/detail/Totals.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace bt::detail {
namespace {

constexpr std::size_t mostWarnings = 100;
constexpr std::size_t mostListedEvents = 1000;

std::string toHex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const char letter : bytes) {
    const auto byte = static_cast<unsigned char>(letter);
    text += {digits[byte >> 4], digits[byte & 15]};
  }
  return text;
}

std::string fromHex(const Json& json) {
  const std::string& text = json.asString();
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); at += 2) {
    unsigned char byte = 0;
    if (at + 2 > text.size() || std::from_chars(&text[at], &text[at] + 2, byte, 16).ptr != &text[at] + 2) {
      json.fail("expected hexadecimal bytes");
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

template <class Range>
Json listOf(const Range& values) {
  return Json::list({values.begin(), values.end()});
}

std::set<std::string> namesIn(const Json& list) {
  std::set<std::string> names;
  for (const Json& name : list.elements()) {
    names.insert(name.asString());
  }
  return names;
}

Json objectOf(const std::map<std::string, std::int64_t>& counts) {
  Json object = Json::object();
  for (const auto& [name, count] : counts) {
    object[name] = count;
  }
  return object;
}

/// Small enough to be added up.
std::int64_t countOf(const Json& json) {
  if (std::abs(json.asDouble()) > 0x1p56) {
    json.fail("this count is too large");
  }
  return json.asInt();
}

std::map<std::string, std::int64_t> countsIn(const Json& object) {
  std::map<std::string, std::int64_t> counts;
  for (const auto& [name, count] : object.members()) {
    counts[name] = countOf(count);
  }
  return counts;
}

}  // namespace

bool ModuleTotals::countWarning(const std::string& text, std::int64_t times) {
  const bool fits = warnings.size() < mostWarnings || warnings.contains(text);
  std::int64_t& count = warnings[fits ? text : "other warnings"];
  count += times;
  return fits && count == times;
}

Totals::Totals(const Graph& graph) {
  for (const Node& node : graph.nodes) {
    modules.emplace_back().state =
        node.kind == ModuleKind::analyser ? node.as<AnalyserBase>().makeAny() : nullptr;
  }
}

Totals::Totals(const Graph& graph, const Json& saved) : Totals{graph} {
  events = saved.at("events").asUnsigned();
  failedEvents = saved.at("failed_events").asUnsigned();
  for (const Json& event : saved.at("first_failed_events").elements()) {
    firstFailedEvents.push_back(event.asUnsigned());
  }
  digest = {saved.at("digest_high").asUnsigned(), saved.at("digest_low").asUnsigned()};
  initSeconds = saved.at("init_s").asDouble();
  wallSeconds = saved.at("wall_s").asDouble();
  cpuSeconds = saved.at("cpu_s").asDouble();
  backends = namesIn(saved.at("backends"));
  instructionSets = namesIn(saved.at("instruction_sets"));
  threads = static_cast<int>(saved.at("threads").asInt());
  batchSize = static_cast<int>(saved.at("batch_size").asInt());
  auto module = modules.begin();
  for (const Node& node : graph.nodes) {
    const Json& entry = saved.at("modules").at(node.label());
    module->events = entry.at("events").asUnsigned();
    module->cpuSeconds = entry.at("cpu_s").asDouble();
    module->counters = countsIn(entry.at("counters"));
    module->warnings = countsIn(entry.at("warnings"));
    module->queue = {countOf(entry.at("launches")), countOf(entry.at("copies")),
                     countOf(entry.at("copied_bytes")), namesIn(entry.at("host_fallbacks"))};
    if (module->state) {
      const std::string bytes = fromHex(entry.at("state"));
      try {
        node.as<AnalyserBase>().loadAny(module->state.get(), bytes);
      } catch (const InputError& error) {
        entry.at("state").fail(error.what());
      }
    }
    ++module;
  }
}

void Totals::countFailedEvent(std::uint64_t event) {
  ++failedEvents;
  if (firstFailedEvents.size() < mostListedEvents) {
    firstFailedEvents.push_back(event);
  }
}

void Totals::add(const Graph& graph, const Totals& later) {
  events += later.events;
  failedEvents += later.failedEvents;
  firstFailedEvents.insert(firstFailedEvents.end(), later.firstFailedEvents.begin(),
                           later.firstFailedEvents.end());
  firstFailedEvents.resize(std::min(firstFailedEvents.size(), mostListedEvents));
  digest.add(later.digest);
  initSeconds += later.initSeconds;
  wallSeconds += later.wallSeconds;
  cpuSeconds += later.cpuSeconds;
  backends.insert(later.backends.begin(), later.backends.end());
  instructionSets.insert(later.instructionSets.begin(), later.instructionSets.end());
  threads = std::max(threads, later.threads);
  batchSize = std::max(batchSize, later.batchSize);
  for (std::size_t index = 0; index < modules.size(); ++index) {
    ModuleTotals& module = modules[index];
    const ModuleTotals& other = later.modules[index];
    module.events += other.events;
    module.cpuSeconds += other.cpuSeconds;
    for (const auto& [name, count] : other.counters) {
      module.counters[name] += count;
    }
    for (const auto& [text, count] : other.warnings) {
      module.countWarning(text, count);
    }
    module.queue.add(other.queue);
    if (module.state) {
      graph.nodes[index].as<AnalyserBase>().mergeAny(module.state.get(), other.state.get());
    }
  }
}

Json Totals::save(const Graph& graph) const {
  Json saved = Json::object({{"events", events},
                             {"failed_events", failedEvents},
                             {"first_failed_events", listOf(firstFailedEvents)},
                             {"digest_high", digest.high},
                             {"digest_low", digest.low},
                             {"init_s", initSeconds},
                             {"wall_s", wallSeconds},
                             {"cpu_s", cpuSeconds},
                             {"backends", listOf(backends)},
                             {"instruction_sets", listOf(instructionSets)},
                             {"threads", threads},
                             {"batch_size", batchSize}});
  auto module = modules.begin();
  for (const Node& node : graph.nodes) {
    Json entry = Json::object({{"events", module->events},
                               {"cpu_s", module->cpuSeconds},
                               {"counters", objectOf(module->counters)},
                               {"warnings", objectOf(module->warnings)},
                               {"launches", module->queue.launches},
                               {"copies", module->queue.copies},
                               {"copied_bytes", module->queue.copiedBytes},
                               {"host_fallbacks", listOf(module->queue.hostFallbacks)}});
    if (module->state) {
      entry["state"] = toHex(node.as<AnalyserBase>().saveAny(module->state.get()));
    }
    saved["modules"][node.label()] = std::move(entry);
    ++module;
  }
  return saved;
}

}  // namespace bt::detail
