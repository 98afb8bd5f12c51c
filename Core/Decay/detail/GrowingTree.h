#pragma once

#include <vector>

#include "Core/Compute/Queue.h"
#include "Core/Decay/detail/ListKernels.h"

namespace bt::detail::cascade {

template <class T>
class GrowingArray {
public:
  GrowingArray(Queue& queue, std::int64_t capacity) : queue_{&queue}, buffer_{queue.allocate<T>(capacity)} {}

  int size() const { return size_; }
  Span<T> span() { return buffer_.span().first(size_); }
  void clear() { size_ = 0; }

  /// Adds undefined elements and returns them. Earlier spans become invalid.
  Span<T> extend(std::int64_t count) {
    const std::int64_t needed = size_ + count;
    if (needed > buffer_.size()) {
      Buffer<T> larger = queue_->allocate<T>(needed + needed / 2);
      queue_->launch(size_, MoveRecords<T>{span(), larger});
      buffer_ = std::move(larger);
    }
    const int first = std::exchange(size_, static_cast<int>(needed));
    return span().slice(first, size_ - first);
  }

private:
  Queue* queue_;
  Buffer<T> buffer_;
  int size_ = 0;
};

/// The memory of a DecayTree.
class GrowingTree {
public:
  GrowingTree(Queue& queue, const RandomKey<>& key, const EventNumbers& numbers, Span<int> counters,
              int roots)
      : fixed_{key, numbers, counters},
        momenta_{queue, nodesPerRoot * roots},
        points_{queue, verticesPerRoot * roots},
        links_{queue, verticesPerRoot * roots} {
    columns_.reserve(std::size(columnsOfTree));
    while (columns_.size() < std::size(columnsOfTree)) {
      columns_.emplace_back(queue, verticesPerRoot * roots);
    }
  }

  int vertices() const { return links_.size(); }

  /// Each returns the first of them, and makes earlier views invalid.
  int addNodes(std::int64_t count) {
    const int first = momenta_.size();
    momenta_.extend(count);
    return first;
  }
  int addVertices(int count) {
    points_.extend(count);
    links_.extend(count);
    for (GrowingArray<int>& column : columns_) {
      column.extend(count);
    }
    return vertices() - count;
  }

  DecayTree view() {
    DecayTree tree = fixed_;
    tree.momenta = momenta_.span();
    tree.points = points_.span();
    tree.links = links_.span();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      tree.*columnsOfTree[i] = columns_[i].span();
    }
    return tree;
  }

private:
  // Room that seldom has to grow.
  static constexpr std::int64_t nodesPerRoot = 5, verticesPerRoot = 3;
  static constexpr Span<int> DecayTree::*columnsOfTree[] = {
      &DecayTree::daughters, &DecayTree::unstable, &DecayTree::firstRows, &DecayTree::modes,
      &DecayTree::attempts,  &DecayTree::nodes,    &DecayTree::origins,   &DecayTree::slots};

  DecayTree fixed_;
  GrowingArray<Packed<double>> momenta_, points_;
  GrowingArray<Packed<int>> links_;
  std::vector<GrowingArray<int>> columns_;
};

}  // namespace bt::detail::cascade
