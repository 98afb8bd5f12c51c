#pragma once

// Internal: how lanes walk through the records of a window's cells.

#include "Core/Compute/Lane.h"

namespace bt::detail {

/// A few runs of consecutive records, laid end to end, which evens out the work of the lanes.
template <class Int>
struct RunGroup {
  static constexpr int runs = 4;

  BT_KERNEL Int size() const { return end[runs - 1]; }

  /// Runs are set in order, and all of them.
  BT_KERNEL void set(int run, Int firstRecord, Int records) {
    const Int before = run > 0 ? end[run - 1] : Int{0};
    shift[run] = firstRecord - before;
    end[run] = before + records;
  }

  /// The k-th record of the group; 0 in lanes that have fewer.
  BT_KERNEL Int recordAt(Int k) const {
    Int record = -k;
    BT_UNROLL
    for (int run = runs - 1; run >= 0; --run) {
      record = select(end[run] > k, shift[run], record);
    }
    return record + k;
  }

  /// Calls visit(exists, record), in order, for the records whose first quad passes `sieve`. A first pass
  /// marks those without a branch on any one, so that the costly visits come together.
  template <class Record, class Sieve, class Visit>
  BT_KERNEL void forEachSieved(Span<const Record> records, Sieve sieve, Visit visit) const {
    constexpr int marksInWord = 30;
    auto next = gatherQuad(records, recordAt(Int{0}), 0);
    for (int first = 0; any(size() > first); first += marksInWord) {
      Int marks{0};
      for (int k = 0; k < marksInWord && any(size() > first + k); ++k) {
        const auto quad = next;
        next = gatherQuad(records, recordAt(Int{first + k + 1}), 0);
        marks = marks | select(size() > first + k && sieve(quad), Int{1 << k}, 0);
      }
      while (any(marks != 0)) {
        const Int lowest = marks & -marks;
        const Int k = (bitCast<int>(convert<float>(lowest)) >> 23) - 127;  // the exponent
        visit(marks != 0, recordAt(select(marks != 0, k + first, size())));
        marks = marks ^ lowest;
      }
    }
  }

  Int end[runs];    ///< within the group
  Int shift[runs];  ///< from there to the records
};

}  // namespace bt::detail
