#include "Core/Decay/detail/Lists.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/Decay/detail/ListKernels.h"

namespace bt::detail::cascade {

List listFlagged(Queue& queue, Span<const int> flags) {
  List list{queue.allocate<int>(flags.size())};
  list.size = flags.empty() ? 0 : compact(queue, flags, list.buffer);
  return list;
}

List listEntries(Queue& queue, Span<const int> unstable) {
  if (unstable.empty()) {
    return {};
  }
  if (unstable.size() > std::numeric_limits<int>::max() >> WaveEntry::vertexShift) {
    throw Error(concat("a generation of ", unstable.size(),
                       " decays is past the limit of 2^26; use a smaller batch"));
  }
  if (!queue.device().isHost()) {
    auto offsets = queue.allocate<int>(unstable.size() + 1);
    prefixSum(queue, unstable, offsets);
    const int size = queue.read(offsets.span(), unstable.size());
    List list{queue.allocate<int>(size), size};
    queue.launch(unstable.size(), ExpandEntries{offsets, list.buffer});
    return list;
  }
  // Room for any wave, of which little is touched.
  List list{queue.allocate<int>(std::int64_t{unstable.size()} * maxBodies)};
  // Four entries are written blindly and then overwritten, which spares a mispredicted branch.
  int* next = list.buffer.span().data();
  using Four [[gnu::vector_size(4 * sizeof(int))]] = int;
  Four entries{0, 1, 2, 3};
  for (int vertex = 0; vertex < unstable.size(); ++vertex, entries += 1 << WaveEntry::vertexShift) {
    const int count = unstable[vertex];
    std::memcpy(next, &entries, sizeof(entries));
    if (count > 4) [[unlikely]] {
      std::iota(next, next + count, vertex << WaveEntry::vertexShift);
    }
    next += count;
  }
  list.size = static_cast<int>(next - list.buffer.span().data());
  return list;
}

KindLists::KindLists(Queue& queue, Span<const int> kinds) : order_{queue.allocate<int>(2LL * kinds.size())} {
  if (queue.device().isHost()) {
    sortOnHost(kinds);
  } else {
    sortOnDevice(queue, kinds);
  }
}

void KindLists::sortOnHost(Span<const int> kinds) {
  const Span<int> order = order_;
  const Span<int> rare = order.slice(kinds.size(), kinds.size());
  int count = 0;
  for (int place = 0; place < kinds.size(); ++place) {
    rare[count] = place;
    count += kinds[place] > DecayKind::twoBody ? 1 : 0;
  }
  for (int i = 0; i < count; ++i) {
    ++starts_[kinds[rare[i]] + 1];
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  auto next = starts_;
  for (int i = 0; i < count; ++i) {
    order[next[kinds[rare[i]]]++] = rare[i];
  }
}

void KindLists::sortOnDevice(Queue& queue, Span<const int> kinds) {
  const Span<int> order = order_.span().first(kinds.size());
  const Span<int> places = order_.span().slice(kinds.size(), kinds.size());
  auto offsets = queue.allocate<int>(std::ssize(starts_));
  groupByKey(queue, kinds, offsets, places);
  invertPermutation(queue, places, order);
  std::ranges::copy(queue.download(offsets.span()), starts_.begin());
  if (const int count = of(DecayKind::partonic, DecayKind::closed).size(); count > 1) {
    queue.launch(kinds.size(), FlagPartonic{kinds, places});
    const List inOrder = listFlagged(queue, places);
    queue.launch(count, MoveRecords<int>{inOrder.span(), order.slice(starts_[DecayKind::partonic], count)});
  }
}

void claimRows(Queue& queue, Span<const Packed<int>> links, Span<const int> daughters, Span<int> rows,
               Span<int> firstRows) {
  if (queue.device().isHost()) {
    for (int vertex = 0; vertex < links.size(); ++vertex) {
      int& next = rows[fetch<LinkRecord>(links, vertex).event];
      const int first = next;
      next = first + daughters[vertex];
      firstRows[vertex] = first;
    }
    return;
  }
  auto events = queue.allocate<int>(links.size());
  auto places = queue.allocate<int>(links.size());
  auto offsets = queue.allocate<int>(rows.size() + 1);
  queue.launch(links.size(), ReadEvents{links, events});
  stableGroupByKey(queue, events, offsets, places);
  const Span<int> order = events;
  invertPermutation(queue, places, order);
  queue.launch(rows.size(), ClaimRows{offsets, order, daughters, rows, firstRows});
}

}  // namespace bt::detail::cascade
