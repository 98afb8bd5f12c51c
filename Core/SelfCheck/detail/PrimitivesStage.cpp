#include "Core/SelfCheck/detail/PrimitivesStage.h"

#include <random>

#include "Core/Compute/Primitives.h"

namespace bt::detail {
namespace {

constexpr int kinds = 5;

StageOutput runPrimitives(Queue& queue, Span<const int> values) {
  const int size = values.size();
  Buffer<int> offsets = queue.allocate<int>(size + 1);
  prefixSum(queue, values, offsets);
  Buffer<int> rows = queue.allocate<int>(queue.read(offsets.span(), size));
  expandOffsets(queue, offsets, rows);

  Buffer<int> kept = queue.allocate<int>(size);
  const int keptCount = compact(queue, values, kept);

  // The order within a group may vary, so take the group that each item lands in.
  Buffer<int> groupOffsets = queue.allocate<int>(kinds + 1);
  Buffer<int> places = queue.allocate<int>(size);
  Buffer<int> order = queue.allocate<int>(size);
  groupByKey(queue, values, groupOffsets, places);
  fill(queue, order, -1);
  invertPermutation(queue, places, order);
  const std::vector<int> orderOnHost = queue.download(order.span());
  const std::vector<int> offsetsOnHost = queue.download(groupOffsets.span());
  std::vector<int> groups(size, -1);
  for (int place = 0; place < size; ++place) {
    groups.at(orderOnHost[place]) = rowOf({offsetsOnHost.data(), kinds + 1}, place);
  }

  StageOutput output;
  output.addColumn<int>("offsets", std::move(offsets));
  output.addColumn<int>("rows", std::move(rows));
  output.addColumn<int>("kept", queue.download(kept.span().first(keptCount)));
  output.addColumn<int>("groups", groups);
  return output;
}

}  // namespace

Stage primitivesStage(int items) {
  std::minstd_rand random{1};
  std::vector<int> values(items);
  for (int& value : values) {
    value = static_cast<int>(random() % kinds);
  }
  const auto column = std::make_shared<const Column<int>>(values);
  return {"primitives", [column](Queue& queue) { return runPrimitives(queue, column->on(queue)); }};
}

}  // namespace bt::detail
