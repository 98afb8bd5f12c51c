#include "Core/Analysis/WeightedCounts.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "Core/Analysis/ExactSum.h"
#include "Core/Analysis/detail/CountKernels.h"
#include "Core/Base/Error.h"

namespace bt {
namespace {

using detail::DigitColumn;

constexpr const char* variationsDiffer = "the events do not all have the same variation weights";

detail::EventWeights weightsOf(Queue& queue, const EventInfo* info, int events) {
  if (info == nullptr) {
    return {};
  }
  if (info->weight.size() != events) {
    throw InputError(concat("EventInfo has ", info->weight.size(), " rows for ", events, " events"));
  }
  if (info->variationNames.empty()) {
    return {info->weight.on(queue)};
  }
  if (info->variationOffsets.size() != events + 1) {
    throw InputError(variationsDiffer);
  }
  return {info->weight.on(queue), info->variationOffsets.on(queue), info->variation.on(queue),
          static_cast<int>(info->variationNames.size())};
}

std::vector<int> usedColumns(Queue& queue, const detail::EventWeights& weights, int events) {
  using detail::WeightFault;
  const int count = (weights.variations + 1) * DigitColumn::perWeight;
  auto flags = queue.zeros<int>(count + WeightFault::count);
  queue.launch(events, detail::FindUsedDigits{weights, flags.span().first(count),
                                              flags.span().slice(count, WeightFault::count)});
  const std::vector<int> used = queue.download(flags.span());
  if (used[count + WeightFault::variationsDiffer] != 0) {
    throw InputError(variationsDiffer);
  }
  if (used[count + WeightFault::notFinite] != 0) {
    throw InputError("an event's weight, or its square, is not finite");
  }
  std::vector<int> columns;
  for (int column = 0; column < count; ++column) {
    if (used[column] != 0) {
      columns.push_back(column);
    }
  }
  return columns;
}

/// The sums of an even number of columns, as [pair][slot][2].
std::vector<std::int64_t> sumDigits(Queue& queue, std::initializer_list<Fills> lists,
                                    const detail::EventWeights& weights, const std::vector<int>& columns,
                                    int slots) {
  // A CPU thread has a copy of the tables to itself. A GPU's threads share a few, through atomics.
  constexpr int hostRun = 4096;
  constexpr int sharedCopies = 32;
  const bool shared = !queue.device().isHost();
  const int eventsPerRun = shared ? 1 : hostRun;
  const int runs = (lists.begin()->counts.size() + eventsPerRun - 1) / eventsPerRun;
  const int copies = shared ? std::min(runs, sharedCopies) : runs;

  auto sums = queue.zeros<std::int64_t>(std::ssize(columns) * slots * copies);
  const int size = sums.size() / copies;
  const auto onDevice = queue.upload(columns);
  for (const Fills& fills : lists) {
    queue.launch(runs * (onDevice.size() / 2),
                 detail::AddDigits{fills, weights, onDevice, slots, eventsPerRun, copies, shared, sums});
  }
  if (copies > 1) {
    queue.launch(size, detail::FoldCopies{size, sums});
  }
  return queue.download(sums.span().first(size));
}

}  // namespace

void WeightedCounts::add(Queue& queue, std::initializer_list<Fills> lists, const EventInfo* info) {
  const int events = lists.size() == 0 ? 0 : lists.begin()->counts.size();
  if (events == 0) {
    return;
  }
  const detail::EventWeights weights = weightsOf(queue, info, events);
  std::vector<int> columns = usedColumns(queue, weights, events);
  expectNames(info != nullptr ? info->variationNames : std::vector<std::string>{});
  const std::size_t used = columns.size();
  if (used == 0) {
    return;
  }
  columns.resize(used + used % 2, columns.front());

  const std::vector<std::int64_t> sums = sumDigits(queue, lists, weights, columns, slots_);
  for (std::size_t column = 0; column < used; ++column) {
    std::vector<Total>& totals = table(columns[column]);
    for (std::size_t slot = 0; slot < totals.size(); ++slot) {
      totals[slot] += sums[2 * (column / 2 * totals.size() + slot) + column % 2];
    }
  }
}

void WeightedCounts::merge(const WeightedCounts& other) {
  if (other.slots_ != slots_) {
    throw InputError("the sums have different bins");
  }
  if (other.names_) {
    expectNames(*other.names_);
  }
  for (const auto& [column, more] : other.tables_) {
    std::vector<Total>& totals = table(column);
    std::ranges::transform(totals, more, totals.begin(), [](Total a, Total b) { return a + b; });
  }
}

WeightedCounts::Sums WeightedCounts::sums(int weight, std::span<const int> slots) const {
  constexpr Total base = Total{1} << detail::weightDigitBits;
  ExactSum sumW;
  ExactSum sumW2;
  const auto end = tables_.lower_bound((weight + 1) * DigitColumn::perWeight);
  for (auto entry = tables_.lower_bound(weight * DigitColumn::perWeight); entry != end; ++entry) {
    const DigitColumn column = DigitColumn::of(entry->first);
    Total total = 0;
    for (const int slot : slots) {
      total += entry->second[slot];
    }
    for (int digit = column.digit; total != 0; ++digit, total /= base) {
      const int exponent = digit * detail::weightDigitBits + detail::lowestWeightExponent;
      (column.squared ? sumW2 : sumW).add(std::ldexp(static_cast<double>(total % base), exponent));
    }
  }
  return {sumW.value(), sumW2.value()};
}

void WeightedCounts::save(SumsWriter& words) const {
  words.put(slots_);
  words.put(names_ ? 1 : 0);
  if (!names_) {
    return;
  }
  words.put(std::ssize(*names_));
  for (const std::string& name : *names_) {
    words.put(std::ssize(name));
    for (const char letter : name) {
      words.put(static_cast<unsigned char>(letter));
    }
  }
  words.put(std::ssize(tables_));
  for (const auto& [column, totals] : tables_) {
    words.put(column);
    for (const Total total : totals) {
      words.put(static_cast<std::int64_t>(total >> 64));
      words.put(static_cast<std::int64_t>(total));
    }
  }
}

void WeightedCounts::load(SumsReader& words) {
  using Limits = std::numeric_limits<std::int64_t>;
  constexpr std::int64_t largestHigh = std::int64_t{1} << 32;
  words.expect(slots_);
  if (words.next(0, 1) == 0) {
    return;
  }
  std::vector<std::string> names;
  for (std::int64_t left = words.nextCount(); left > 0; --left) {
    std::string& name = names.emplace_back();
    for (std::int64_t letters = words.nextCount(); letters > 0; --letters) {
      name.push_back(static_cast<char>(words.next(0, 255)));
    }
  }
  expectNames(names);
  const std::int64_t columns = (std::ssize(names) + 1) * DigitColumn::perWeight;
  for (std::int64_t left = words.next(0, columns); left > 0; --left) {
    for (Total& total : table(static_cast<int>(words.next(0, columns - 1)))) {
      total += words.next(-largestHigh, largestHigh) * (Total{1} << 64);
      total += static_cast<std::uint64_t>(words.next(Limits::min(), Limits::max()));
    }
  }
}

void WeightedCounts::expectNames(const std::vector<std::string>& names) {
  if (!names_) {
    names_ = names;
  } else if (*names_ != names) {
    throw InputError(variationsDiffer);
  }
}

std::vector<WeightedCounts::Total>& WeightedCounts::table(int column) {
  return tables_.try_emplace(column, slots_).first->second;
}

}  // namespace bt
