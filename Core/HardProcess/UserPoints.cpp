#include "Core/HardProcess/UserPoints.h"

#include <algorithm>

#include "Core/Base/Error.h"
#include "Core/HardProcess/detail/PointKernels.h"

namespace bt {
namespace {

using detail::SumWeights;

/// Some points' part of a caller's array, where kernels can reach it. Empty if the array is null.
template <class T>
class Staged {
public:
  Staged(Queue& queue, bool reachable, T* array, int first, int count, int width = 1) : queue_{&queue} {
    if (array == nullptr) {
      return;
    }
    span_ = {array + std::int64_t{first} * width, count * width};
    if (!reachable) {
      host_ = span_.data();
      copy_ = queue.allocate<std::remove_const_t<T>>(span_.size());
      span_ = copy_.span();
      if constexpr (std::is_const_v<T>) {
        queue.write(copy_.span(), host_);
      }
    }
  }

  Span<T> span() const { return span_; }

  void copyBack() const {
    if (host_ != nullptr) {
      std::ranges::copy(queue_->download(span_), host_);
    }
  }

private:
  Queue* queue_;
  T* host_ = nullptr;
  Buffer<std::remove_const_t<T>> copy_;
  Span<T> span_;
};

[[noreturn]] void refuseNumbers(Queue& queue, Span<const double> uniforms, int first, int rows) {
  const std::vector<double> values = queue.download(uniforms);
  const auto bad = std::ranges::find_if_not(values, [](double value) { return value >= 0 && value <= 1; });
  const auto place = std::min(bad - values.begin(), std::ssize(values) - 1);
  throw InputError(concat("random numbers must lie in [0, 1], but [", first + place / rows, ", ",
                          place % rows, "] is ", values[place]));
}

/// Returns the sums of each block.
std::vector<PointSums> evaluatePiece(Queue& queue, const Integrand& integrand, const DensityTables& density,
                                     const UserPoints& all, int first, int count) {
  const bool reachable = all.onDevice || queue.device().isHost();
  const int rows = integrand.dimension();
  const Staged uniforms{queue, reachable, all.uniforms, first, count, rows};
  auto hypercube = queue.allocate<float>(std::int64_t{rows} * count);
  auto faults = queue.zeros<int>(2);
  queue.launch(count,
               detail::TakeUserPoints{count, rows, uniforms.span(), hypercube, faults.span().first(1)});
  const Evaluation made = integrand.evaluate(queue, density, hypercube);

  const auto place = [&](double* array, Span<const double> table, int width) {
    if (array != nullptr) {
      const Staged values{queue, reachable, array, first, count, width};
      const int kept = made.points.kept;
      queue.clear(values.span());
      queue.launch(kept, detail::PlaceUserPoints{kept, width, made.points.order, table, values.span()});
      values.copyBack();
    }
  };
  place(all.squared, made.squared, 1);
  place(all.momenta, made.points.momenta, 4 * integrand.phaseSpace().legs());

  const Staged jacobians{queue, reachable, all.jacobians, first, count};
  const Staged weights{queue, reachable, all.weights, first, count};
  const Staged groups{queue, reachable, all.groups, first, count};
  auto sums = queue.allocate<PointSums>((count - 1) / SumWeights::block + 1);
  queue.launch(sums.size(), SumWeights{made.weights, jacobians.span(), made.points.choices, weights.span(),
                                       groups.span(), sums, faults.span().slice(1, 1)});
  weights.copyBack();
  groups.copyBack();

  const std::vector<int> found = queue.download(faults.span());
  if (found[0] > 0) {
    refuseNumbers(queue, uniforms.span(), first, rows);
  }
  if (found[1] > 0) {
    throw InputError("Jacobians must be finite and not negative");
  }
  return queue.download(sums.span());
}

}  // namespace

void PointSums::add(const PointSums& other) {
  points += other.points;
  nonZero += other.nonZero;
  notFinite += other.notFinite;
  sum += other.sum;
  squares += other.squares;
  sizes += other.sizes;
  largest = std::max(largest, other.largest);
}

PointSums evaluate(Queue& queue, const Integrand& integrand, const DensityTables& density,
                   const UserPoints& points) {
  // Whole blocks, so that the sums do not depend on the size of the pieces.
  const int size = integrand.pointsPerCall(queue.device().backend()) / SumWeights::block * SumWeights::block;
  std::vector<std::vector<PointSums>> pieces((std::int64_t{points.count} + size - 1) / size);
  queue.forEachPiece(static_cast<int>(pieces.size()), [&](Queue& own, int piece) {
    const int first = piece * size;
    pieces[piece] =
        evaluatePiece(own, integrand, density, points, first, std::min(size, points.count - first));
  });
  PointSums total;
  for (const std::vector<PointSums>& blocks : pieces) {
    for (const PointSums& block : blocks) {
      total.add(block);
    }
  }
  return total;
}

}  // namespace bt
