#include "Bridge/Framework/detail/BatchRun.h"

#include <tbb/task_group.h>

#include <algorithm>
#include <iterator>
#include <numeric>

namespace bt::detail {
namespace {

/// A table's columns on the host.
struct HostTable {
  std::span<const int> offsets;
  std::vector<std::pair<const std::byte*, std::size_t>> columns;  // values and their width

  explicit HostTable(const Layout::Table& table) : offsets{table.offsets->host()} {
    for (const Layout::Field& field : table.fields) {
      columns.emplace_back(field.values->bytes().data(), field.values->elementSize());
    }
  }

  /// Hashes the rows of some parents. Offsets depend on the batch, so their differences stand in.
  void hashRows(int firstParent, int endParent, Hash& hash) const {
    for (int parent = firstParent; parent < endParent; ++parent) {
      const int rows = offsets[parent + 1] - offsets[parent];
      hash.add(&rows, sizeof rows);
    }
    for (const auto& [values, width] : columns) {
      hash.add(values + width * offsets[firstParent], width * (offsets[endParent] - offsets[firstParent]));
    }
  }
};

}  // namespace

struct BatchRun::Tasks {
  tbb::task_group group;
};

BatchRun::BatchRun(BuiltJob& job, EventRange events, const TakenEvents* taken)
    : job_{job},
      events_{events},
      taken_{taken},
      numbers_(events.size()),
      products_(job.graph().products.size()),
      calls_(job.graph().nodes.size()) {
  std::iota(numbers_.begin(), numbers_.end(), events.first);
  auto call = calls_.begin();
  for (const Node& node : job.graph().nodes) {
    call->run = this;
    (call++)->node = &node;
  }
}

void BatchRun::process() {
  Tasks tasks;
  int first = -1;
  for (const int index : job_.graph().order) {
    const Node& node = *calls_[index].node;
    if (!node.parents.empty() || node.kind == ModuleKind::writer) {
      continue;
    }
    if (first < 0) {
      first = index;
    } else {
      tasks.group.run([this, index, &tasks] { runFrom(index, tasks); });
    }
  }
  runFrom(first, tasks);
  tasks.group.wait();
}

/// Runs a node, then one of the children that this makes ready, and so on. Other such children become tasks.
void BatchRun::runFrom(int node, Tasks& tasks) {
  // Along a chain, one reading of the CPU clock ends one module's time and starts the next one's.
  const Charge restoreAtEnd{job_.threads(), nullptr};
  while (node >= 0) {
    ModuleCall& call = calls_[std::exchange(node, -1)];
    job_.threads().switchTo(&call.node->executor.account());
    try {
      runModule(call);
    } catch (...) {
      call.failure = std::current_exception();
      call.queue.reset();  // waits for kernels that may still read the inputs
      return;
    }
    for (const int child : call.node->children) {
      ModuleCall& next = calls_[child];
      if (next.node->kind == ModuleKind::writer || ++next.parentsDone < std::ssize(next.node->parents)) {
        continue;
      }
      if (node < 0) {
        node = child;
      } else {
        tasks.group.run([this, child, &tasks] { runFrom(child, tasks); });
      }
    }
  }
}

void BatchRun::selectEvents(ModuleCall& call) {
  call.events = numbers_;
  for (const int filter : call.node->filters) {
    std::vector<std::uint64_t> both;
    std::ranges::set_intersection(call.events, calls_[filter].kept, std::back_inserter(both));
    call.survivors = std::move(both);
    call.events = call.survivors;
  }
}

void BatchRun::runModule(ModuleCall& call) {
  selectEvents(call);
  if (call.events.empty()) {
    return;
  }
  const Node& node = *call.node;
  BatchOfCall batch{call};
  if (node.kind == ModuleKind::filter) {
    const std::vector<bool> keep = node.as<Filter>().select(batch);
    if (keep.size() != call.events.size()) {
      throw Error(concat("it gave ", keep.size(), " flags for ", call.events.size(), " events"));
    }
    for (std::size_t event = 0; event < keep.size(); ++event) {
      if (keep[event]) {
        call.kept.push_back(call.events[event]);
      }
    }
    batch.count("passed", std::ssize(call.kept));
  } else if (node.kind == ModuleKind::analyser) {
    call.state = node.as<AnalyserBase>().makeAny();
    node.as<AnalyserBase>().analyseAny(batch, call.state.get());
  } else {
    node.as<Module>().process(batch);
  }
  finishCall(call);
}

void BatchRun::finishCall(ModuleCall& call) {
  if (call.queue) {
    call.queue->finish();
    call.statistics = call.queue->statistics();
    call.queue.reset();
  }
  int index = call.node->firstProduct;
  for (const Declarations::Writes& output : call.node->ports.outputs) {
    const Product* product = products_[index++].get();
    if (product == nullptr) {
      throw Error(concat("it did not put its product '", output.info.name, "'"));
    }
    if (product->events() != std::ssize(call.events)) {
      throw Error(concat("its product '", output.info.name, "' has ", product->events(), " events, not ",
                         call.events.size()));
    }
    try {
      if (job_.device().isHost()) {  // elsewhere it would fetch the offsets
        checkShape(*product);
      }
    } catch (const InputError& error) {
      throw Error(concat("its product '", output.info.name, "' is malformed: ", error.what()));
    }
  }
}

const ModuleCall* BatchRun::failure() const {
  for (const int node : job_.graph().order) {
    if (calls_[node].failure) {
      return &calls_[node];
    }
  }
  return nullptr;
}

Digest BatchRun::digest() const {
  Digest sum;
  Hash hash;
  for (std::size_t index = 0; index < products_.size(); ++index) {
    if (!products_[index]) {
      continue;
    }
    const ProductSlot& slot = job_.graph().products[index];
    const std::uint64_t name = hashName(slot.fullName());
    const Layout layout = products_[index]->layout();
    const std::vector<HostTable> tables(layout.tables.begin(), layout.tables.end());
    const auto numbers = calls_[slot.producer].events;
    for (int event = 0; event < std::ssize(numbers); ++event) {
      hash.reset();
      hash.add(&name, sizeof name);
      hash.add(&numbers[event], sizeof numbers[event]);
      tables[0].hashRows(event, event + 1, hash);
      for (const HostTable& list : std::span{tables}.subspan(1)) {
        list.hashRows(tables[0].offsets[event], tables[0].offsets[event + 1], hash);
      }
      sum.add(hash.value());
    }
  }
  return sum;
}

void BatchRun::releaseUnwrittenProducts() {
  for (std::size_t index = 0; index < products_.size(); ++index) {
    if (!job_.graph().products[index].written) {
      products_[index].reset();
    }
  }
  compacted_.clear();
}

bool BatchRun::reaches(int writer) {
  selectEvents(calls_[writer]);
  return !calls_[writer].events.empty();
}

void BatchRun::encode(int writer) {
  ModuleCall& call = calls_[writer];
  if (!reaches(writer)) {
    return;
  }
  const Charge charge{job_.threads(), &call.node->executor.account()};
  try {
    BatchOfCall batch{call};
    call.encoded = call.node->as<StreamWriter>().encode(batch);
  } catch (...) {
    call.failure = std::current_exception();
  }
}

void BatchRun::write(int writer, PartFile& file) {
  ModuleCall& call = calls_[writer];
  if (call.failure) {
    std::rethrow_exception(call.failure);
  }
  selectEvents(call);
  BatchOfCall batch{call};
  file.write(batch);
  finishCall(call);
}

const std::shared_ptr<Product>& BatchRun::productFor(const ModuleCall& call, int product) {
  const Product* whole = products_[product].get();
  if (whole != nullptr && whole->events() == std::ssize(call.events)) {
    return products_[product];
  }
  const std::lock_guard lock{compactedMutex_};
  for (const Compacted& made : compacted_) {
    if (made.product == product && *made.filters == call.node->filters) {
      return made.value;
    }
  }
  const ProductSlot& slot = job_.graph().products[product];
  std::unique_ptr<Product> value = slot.declared->type.make();
  if (whole != nullptr) {
    const auto all = calls_[slot.producer].events;
    std::vector<int> positions;
    positions.reserve(call.events.size());
    for (const std::uint64_t event : call.events) {
      positions.push_back(static_cast<int>(std::ranges::lower_bound(all, event) - all.begin()));
    }
    copyEvents(*whole, positions, *value);
  }
  compacted_.push_back({product, &call.node->filters, std::move(value)});
  return compacted_.back().value;
}

void BatchRun::put(const ModuleCall& call, int output, std::unique_ptr<Product> value) {
  const std::string& name = call.node->ports.outputs.at(output).info.name;
  std::shared_ptr<Product>& slot = products_[call.node->firstProduct + output];
  if (slot) {
    throw Error(concat("it put its product '", name, "' twice"));
  }
  slot = std::move(value);
}

}  // namespace bt::detail
