#pragma once

#include "Core/Tracking/detail/Candidates.h"

namespace bt::detail {

/// Each lane's hits of lowest chi2, in rising order. Ties go to the lower row, so the order in which hits are
/// offered does not matter. Few candidates have more than two: those are kept at hand, without a branch, and
/// the others go straight to the findings.
template <int N>
class BestHits {
public:
  using Real = Floats<N>;
  using Int = Ints<N>;
  static constexpr int atHand = 2;

  /// The findings must have room for `capacity` hits, and for no fewer than `atHand`.
  BT_KERNEL BestHits(Items<N> items, const FindingsView& findings, Span<const HitRecord> records,
                     int capacity)
      : items_{items}, findings_{findings}, records_{records}, capacity_{capacity} {}

  BT_KERNEL Int count() const { return min(count_, capacity_); }

  /// Returns where the hit is the best so far.
  BT_KERNEL MaskOf<Real> offer(MaskOf<Real> accepted, Real chi2, Int record) {
    count_ += oneIf<Int>(accepted);
    Entry offered{select(accepted, chi2, never), record};
    const auto leads = keepBetter(first_, offered);
    keepBetter(second_, offered);
    for (int k = atHand; k < capacity_ && any(offered.chi2 < never); ++k) {
      Entry held = k < depth_ ? load(k) : Entry{};
      keepBetter(held, offered);
      store(k, held);
      depth_ = max(depth_, k + 1);
    }
    return leads;
  }

  /// Completes the findings, with `penalty` added to each chi2.
  BT_KERNEL void finish(Real penalty) const {
    store(0, {first_.chi2 + penalty, first_.record});
    store(1, {second_.chi2 + penalty, second_.record});
    for (int k = atHand; k < depth_; ++k) {
      const Entry held = load(k);
      store(k, {held.chi2 + penalty, held.record});
    }
    items_.store(findings_.hitCount, count());
  }

private:
  static constexpr float never = 3e38F;

  struct Entry {
    Real chi2{never};
    Int record{0};
  };

  /// Leaves the worse of the two in `offered`, and returns where they changed places.
  BT_KERNEL MaskOf<Real> keepBetter(Entry& held, Entry& offered) const {
    auto better = offered.chi2 < held.chi2;
    if (const auto tied = offered.chi2 == held.chi2 && held.chi2 < never; any(tied)) [[unlikely]] {
      better =
          better || (tied && gatherHit(records_, offered.record).row < gatherHit(records_, held.record).row);
    }
    const Entry old = held;
    held = {min(offered.chi2, old.chi2), select(better, offered.record, old.record)};
    offered = {max(offered.chi2, old.chi2), select(better, old.record, offered.record)};
    return better;
  }

  BT_KERNEL Entry load(int k) const {
    return {items_.load(findings_.chi2, k * findings_.stride),
            items_.load(findings_.record, k * findings_.stride)};
  }

  BT_KERNEL void store(int k, const Entry& entry) const {
    items_.store(findings_.chi2, entry.chi2, k * findings_.stride);
    items_.store(findings_.record, entry.record, k * findings_.stride);
  }

  Items<N> items_;
  const FindingsView& findings_;
  Span<const HitRecord> records_;
  int capacity_;
  int depth_ = atHand;  ///< the entries that have a value in every lane
  Int count_{0};
  Entry first_, second_;
};

}  // namespace bt::detail
