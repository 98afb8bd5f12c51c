#pragma once

// Whole-array steps that keep lanes full: prefix sums, compaction, and queueing by kind.

#include "Core/Compute/Queue.h"

namespace bt {

/// offsets[i] = counts[0] + ... + counts[i - 1]. `offsets` is one longer than `counts` and ends in the total,
/// which must be below 2^31.
void prefixSum(Queue& queue, Span<const int> counts, Span<int> offsets);

/// Writes the index of every non-zero flag to `kept`, in order, and returns how many there are.
/// `kept` is as long as `flags`.
int compact(Queue& queue, Span<const int> flags, Span<int> kept);

/// Sorts items by a key from 0 to offsets.size() - 2: item i goes to places[i], and those with key k take the
/// places from offsets[k] up to offsets[k + 1]. Their order within a key varies, so nothing may depend on it.
void groupByKey(Queue& queue, Span<const int> keys, Span<int> offsets, Span<int> places);

/// The same, with the items of a key in their own order. On a GPU each item is compared with all others of
/// its key, so it suits many small groups.
void stableGroupByKey(Queue& queue, Span<const int> keys, Span<int> offsets, Span<int> places);

/// order[places[i]] = i.
void invertPermutation(Queue& queue, Span<const int> places, Span<int> order);

/// For each item of a table with these offsets, the row that it is in.
void expandOffsets(Queue& queue, Span<const int> offsets, Span<int> rows);

/// picked[i] = sums[stride * offsets[i]]: the events' offsets for new rows, from the prefix sum over old
/// ones.
void pickOffsets(Queue& queue, Span<const int> sums, Span<const int> offsets, Span<int> picked,
                 int stride = 1);

void fill(Queue& queue, Span<int> values, int value);

}  // namespace bt
