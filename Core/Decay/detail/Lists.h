#pragma once

// The steps of the cascade that look at all its items in turn. As with Core/Compute/Primitives.h, the host
// takes one sequential pass where a device takes several parallel ones, and the results are the same.

#include <array>

#include "Core/Compute/Queue.h"
#include "Core/Decay/detail/DecayTables.h"

namespace bt::detail::cascade {

/// The first `size` elements of a buffer.
struct List {
  Buffer<int> buffer;
  int size = 0;

  Span<const int> span() const { return buffer.span().first(size); }
};

/// The places of the flags that are set, in order.
List listFlagged(Queue& queue, Span<const int> flags);

/// A WaveEntry for each unstable product of some vertices, in order.
List listEntries(Queue& queue, Span<const int> unstable);

/// The places of a wave's decays beyond DecayKind::twoBody, by kind. The partonic ones keep their order.
class KindLists {
public:
  KindLists(Queue& queue, Span<const int> kinds);

  /// The kinds from `first` up to, but without, `end`.
  Span<const int> of(int first, int end) const {
    return order_.span().slice(starts_[first], starts_[end] - starts_[first]);
  }

private:
  void sortOnHost(Span<const int> kinds);
  void sortOnDevice(Queue& queue, Span<const int> kinds);

  Buffer<int> order_;
  std::array<int, DecayKind::count + 1> starts_{};
};

/// Gives each vertex in turn the next rows of its event, which has `rows` before and after.
void claimRows(Queue& queue, Span<const Packed<int>> links, Span<const int> daughters, Span<int> rows,
               Span<int> firstRows);

}  // namespace bt::detail::cascade
