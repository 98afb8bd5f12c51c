#include "Bridge/Framework/Batch.h"

#include "Bridge/Framework/detail/BatchRun.h"

namespace bt {
namespace {

void tally(detail::Tallies& tallies, std::string_view name, std::int64_t amount) {
  for (auto& [known, total] : tallies) {
    if (known == name) {
      total += amount;
      return;
    }
  }
  tallies.emplace_back(name, amount);
}

}  // namespace

std::span<const std::uint64_t> Batch::eventNumbers() const {
  return call_->events;
}

std::uint64_t Batch::seed() const {
  return call_->run->job().seed();
}

const std::string& Batch::label() const {
  return call_->node->label();
}

bool Batch::isFiltered() const {
  return !call_->node->filters.empty();
}

const std::string& Batch::encoded() const {
  return call_->encoded;
}

Queue& Batch::queue() {
  return call_->queue ? *call_->queue
                      : call_->queue.emplace(call_->run->job().device(), call_->node->executor);
}

const Product* Batch::product(int input) const {
  const int index = call_->node->ports.inputs.at(input).product;
  return index < 0 ? nullptr : call_->run->productFor(*call_, index).get();
}

std::vector<NamedProduct> Batch::get(InputList inputs) const {
  std::vector<NamedProduct> all;
  for (const int index : call_->node->ports.lists.at(inputs.index).products) {
    all.push_back(
        {call_->run->job().graph().products[index].declared->info, *call_->run->productFor(*call_, index)});
  }
  return all;
}

SharedBatch share(const Batch& batch, InputList inputs) {
  const detail::ModuleCall& call = static_cast<const detail::BatchOfCall&>(batch).call;
  SharedBatch shared{{call.events.begin(), call.events.end()}, {}};
  for (const int index : call.node->ports.lists.at(inputs.index).products) {
    const detail::Declarations::Writes& declared = *call.run->job().graph().products[index].declared;
    shared.products.push_back({declared.info, declared.type, call.run->productFor(call, index)});
  }
  return shared;
}

void Batch::put(AnyOutput output, std::unique_ptr<Product> value) {
  call_->run->put(*call_, output.index, std::move(value));
}

void Batch::count(std::string_view name, std::int64_t amount) {
  tally(call_->counters, name, amount);
}

void Batch::warn(std::string_view text, std::int64_t times) {
  if (times > 0) {
    tally(call_->warnings, text, times);
  }
}

}  // namespace bt
