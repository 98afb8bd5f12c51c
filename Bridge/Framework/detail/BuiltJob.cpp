#include "Bridge/Framework/detail/BuiltJob.h"

#include <algorithm>

#include "Bridge/Framework/detail/EventFeed.h"
#include "Bridge/Framework/detail/Files.h"

namespace bt::detail {
namespace {

constexpr int usualBatchSize = 256;

/// A module that asks for so few events fills its lanes from within each, and needs much memory for each.
/// Smaller batches then cost little time, and keep the memory of many threads down.
int sharedAmong(int threads, int batchSize) {
  constexpr int fewEvents = 8, manyThreads = 16;
  return batchSize <= fewEvents ? std::clamp(batchSize * manyThreads / threads, 1, batchSize) : batchSize;
}

/// An InputError that already says which part of the job it is about.
class PlacedError : public InputError {
public:
  using InputError::InputError;
};

bool namesALine(const std::string& message) {
  const std::string place = message.substr(0, message.find(": "));
  const std::size_t colon = place.find_last_not_of("0123456789");
  return place.starts_with("--") ||
         (colon != std::string::npos && colon + 1 < place.size() && place[colon] == ':');
}

/// Adds to any exception from `build` the part of the job that was being built.
template <class Build>
auto building(const std::string& path, const Json* given, Build build) {
  try {
    return build();
  } catch (const PlacedError&) {
    throw;
  } catch (const InputError& error) {
    if (namesALine(error.what())) {
      throw PlacedError(concat(error.what(), " (in ", path, ")"));
    }
    const std::string position = given != nullptr ? given->position() : "";
    throw PlacedError(concat(position, position.empty() ? "" : ": ", path, ": ", error.what()));
  } catch (const std::exception& error) {
    throw Error(concat(path, ": ", error.what()));
  }
}

}  // namespace

BuiltJob::BuiltJob(JobConfig config, const std::atomic<bool>* stop)
    : config_{std::move(config)},
      device_{settings().device},
      threads_{settings().threadsToUse()},
      executor_{threads_} {
  threads_.executeUntil(stop, [this] {
    for (const JobConfig::ModuleEntry& entry : config_.modules()) {
      addModule(graph_, entry);
    }
  });
  findStreamSource();
  graph_.connect();
}

BuiltJob::BuiltJob(std::map<int, JobConfig> points)
    : config_{std::move(points.begin()->second)},
      points_{std::move(points)},
      device_{settings().device},
      threads_{settings().threadsToUse()},
      executor_{threads_} {
  threads_.execute([this] {
    for (const auto& [number, config] : points_) {
      addPoint(number, pointGraphs_.empty() ? config_ : config);
    }
  });
  std::vector<std::size_t> users(graph_.nodes.size());
  for (const auto& point : nodesOfPoints_) {
    for (const int index : point.second) {
      if (++users[index] == points_.size()) {
        graph_.nodes[index].point.reset();
      }
    }
  }
  findStreamSource();
}

BuiltJob::~BuiltJob() {
  // Each may refer to what was built before it.
  graph_.nodes.clear();
  pointGraphs_.clear();
  while (!items_.empty()) {
    items_.pop_back();
  }
}

/// Modules are const, so one with the label and keys of its `twin` can be the same object.
void BuiltJob::addModule(Graph& graph, const JobConfig::ModuleEntry& entry, const Node* twin) {
  Node& node = graph.nodes.emplace_back(threads_);
  node.kind = entry.type->moduleKind;
  node.given = entry.given;
  if (twin != nullptr) {
    node.ports = twin->ports;
    node.module = twin->module;
    return;
  }
  node.ports.label = entry.label;
  node.ports.catalogs = &catalogs();
  Ports ports{node.ports};
  node.module = building("modules." + entry.label, &entry.given,
                         [&] { return entry.type->make(entry.config.get(), ports, *this); });
}

void BuiltJob::addPoint(int number, const JobConfig& config) {
  const auto twinOf = [&](const std::string& label) -> const Node* {
    for (const auto& [earlier, graph] : pointGraphs_) {
      const auto node = std::ranges::find(graph.nodes, label, &Node::label);
      if (node != graph.nodes.end() &&
          earlier->resolved().at("modules").at(label) == config.resolved().at("modules").at(label)) {
        return &*node;
      }
    }
    return nullptr;
  };
  Graph& own = pointGraphs_.emplace_back(&config, Graph{}).second;
  for (const JobConfig::ModuleEntry& entry : config.modules()) {
    if (entry.type->moduleKind != ModuleKind::writer) {
      addModule(own, entry, twinOf(entry.label));
    }
  }
  if (own.nodes.empty()) {
    config.given().fail("modules: a scan needs a module that is no writer");
  }
  own.connect();
  const std::vector<int> places = graph_.include(own, number, threads_);
  for (const int index : own.order) {
    nodesOfPoints_[number].push_back(places[index]);
  }
}

void BuiltJob::findStreamSource() {
  for (const Node& node : graph_.nodes) {
    if (node.asIf<StreamSource>() == nullptr) {
      continue;
    }
    if (streamSource_ != nullptr) {
      node.given.fail(concat("modules.", node.label(), ": a job can read only one stream, and '",
                             streamSource_->label(), "' is one too"));
    }
    streamSource_ = &node;
  }
}

const void* BuiltJob::item(const std::string& name, const SetupType& type) {
  if (const auto found = itemsByName_.find(name); found != itemsByName_.end()) {
    if (found->second == nullptr) {
      throw Error(concat("the set-up '", name, "' needs itself"));
    }
    return found->second;
  }
  const void* itemConfig = config_.setupConfig(name, type);
  const Json* section = config_.given().find("setup");
  itemsByName_[name] = nullptr;
  auto built = building("setup." + name, section != nullptr ? section->find(name) : nullptr,
                        [&] { return type.make(itemConfig, *this); });
  items_.push_back(std::move(built));
  return itemsByName_[name] = items_.back().get();
}

std::vector<std::string> BuiltJob::unusedSetup() const {
  std::vector<std::string> names;
  for (const Json::Member& given : config_.resolved().at("setup").members()) {
    if (!itemsByName_.contains(given.key)) {
      names.push_back(given.key);
    }
  }
  return names;
}

int BuiltJob::batchSize() const {
  int smallest = 0;
  for (const Node& node : graph_.nodes) {
    const int size = node.module->batchSize(device_.backend());
    smallest = size > 0 && (smallest == 0 || size < smallest) ? size : smallest;
  }
  smallest = smallest > 0 ? smallest : usualBatchSize;
  return settings().batchSize.value_or(device_.isHost() ? sharedAmong(threads_.count(), smallest) : smallest);
}

/// A stream's events are counted only if shards cannot be cut without that, since it takes a pass over them.
std::optional<std::uint64_t> BuiltJob::eventsOf(const Node& node) const {
  if (&node != streamSource_ || settings().events ||
      Shard::parse(settings().shard.value_or("0/1")).count == 1) {
    return node.kind == ModuleKind::source ? node.as<Source>().events() : std::nullopt;
  }
  const auto& source = node.as<StreamSource>();
  if (isStream(source.fileName())) {
    config_.given().at("shard").fail(
        concat("the events in the pipe ", source.fileName(), " cannot be counted beforehand; give --events"));
  }
  return countEvents(source);
}

EventRange BuiltJob::eventsOfAllShards() const {
  const std::uint64_t first = settings().firstEvent;
  std::optional<std::uint64_t> count = settings().events;
  const Json& job = config_.given();
  const Json* place = job.find(count ? "events" : "first_event");
  place = place != nullptr ? place : &job;
  for (const Node& node : graph_.nodes) {
    const auto available = eventsOf(node);
    if (!available) {
      continue;
    }
    const std::string has = concat("the source '", node.label(), "' has ", *available, " events");
    if (first > 0 && first >= *available) {
      place->fail(concat("the job starts at event ", first, ", but ", has, ", counted from 0"));
    }
    if (count && (settings().events ? *count > *available - first : *count != *available - first)) {
      place->fail(concat("the job needs ", *count, " events from event ", first, " on, but ", has));
    }
    count = count.value_or(*available - first);
  }
  if (!count && streamSource_ != nullptr && first < EventRange::openEnd) {
    return {first, EventRange::openEnd};
  }
  if (!count) {
    job.fail("the key 'events' is missing, and no source says how many there are; give --events");
  }
  if (*count > EventRange::openEnd - first) {
    place->fail("first_event + events must stay below 2^64");
  }
  return {first, first + *count};
}

EventRange BuiltJob::events() const {
  const EventRange all = eventsOfAllShards();
  const Shard shard = Shard::parse(settings().shard.value_or("0/1"));
  const auto startOf = [&](std::uint64_t index) {
    return all.first + all.size() / shard.count * index + std::min(index, all.size() % shard.count);
  };
  return {startOf(shard.index), startOf(shard.index + 1)};
}

}  // namespace bt::detail
