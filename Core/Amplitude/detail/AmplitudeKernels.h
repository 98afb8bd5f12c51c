#pragma once

#include "Core/Amplitude/detail/Interpreter.h"

namespace bt::amplitude {

/// Launched for one item, which takes all points, a vector at a time. They thus share one piece of scratch
/// memory, which stays in the core's cache.
struct RunOnCore {
  static constexpr KernelInfo info{"amplitude", "RunOnCore", Lanes::doubles};
  static constexpr int widestVector = 8;
  Interpreter interpreter;
  Span<double> scratch;  ///< `widestVector` doubles for each slot

  template <int N>
  BT_KERNEL void operator()(Items<N> /*item*/) const {
    static_assert(N <= widestVector);
    for (int first = 0; first < interpreter.count; first += N) {
      interpreter.run(Items<N>{first, min(N, interpreter.count - first)}, Slots<N, N>{scratch.data()});
    }
  }
};

/// Several programs in one launch. Each has a range of places, which starts with a warp so that no warp
/// diverges. Each item is a thread that takes every `threads`-th place. The threads of a warp interleave
/// their slots, so that every access to them is coalesced.
struct RunOnDevice {
  static constexpr KernelInfo info{"amplitude", "RunOnDevice", Lanes::one};
  static constexpr int warp = 32;

  struct Part {
    Interpreter interpreter;
    int start = 0, end = 0;
  };

  Part first;  ///< so that a single one needs no copy to the device
  Span<const Part> others;
  Span<double> scratch;  ///< `slots` doubles for each thread
  int slots = 0;
  int places = 0;
  int threads = 0;  ///< whole warps

  BT_KERNEL void operator()(int thread) const {
    const Slots<1, warp> own{&scratch[thread / warp * warp * slots + thread % warp]};
    for (int place = thread; place < places; place += threads) {
      const Part* part = &first;
      for (int next = 0; place >= part->end; ++next) {
        part = &others[next];
      }
      if (place - part->start < part->interpreter.count) {
        part->interpreter.run(Items<1>{place - part->start, 1}, own);
      }
    }
  }
};

/// Draws a colour flow from its weight, and then the fermions' helicities from theirs in that flow.
struct DrawLabels {
  static constexpr KernelInfo info{"amplitude", "DrawLabels", Lanes::one};
  Span<const double> weights;  ///< [(flow * spinStates + state) * count + point]
  int count = 0;
  int flows = 0;
  int spinStates = 0;
  int legs = 0;
  Span<const int> flowTags;    ///< [(flow * legs + leg) * 2]: colour, then anticolour
  Span<const int> helicities;  ///< as in Program
  Span<const double> forFlow, forSpins;
  Span<int> colour, anticolour, helicity;
  int stride = 0;

  BT_KERNEL void operator()(int point) const {
    const int flow = draw(point, 0, flows * spinStates, forFlow[point]) / spinStates;
    const int images = helicities.size() / (spinStates * legs);
    const double place = forSpins[point] * images;
    const int image = place < 1 ? 0 : images - 1;
    const int state = image * spinStates + draw(point, flow * spinStates, spinStates, place - image);
    for (int leg = 0; leg < legs; ++leg) {
      colour[leg * stride + point] = flowTags[(flow * legs + leg) * 2];
      anticolour[leg * stride + point] = flowTags[(flow * legs + leg) * 2 + 1];
      helicity[leg * stride + point] = helicities[state * legs + leg];
    }
  }

private:
  /// One of `rows` rows, counted from `first`. It has some weight, unless none has.
  BT_KERNEL int draw(int point, int first, int rows, double uniform) const {
    double total = 0;
    for (int row = 0; row < rows; ++row) {
      total += weights[(first + row) * count + point];
    }
    const double threshold = uniform * total;
    double below = 0;
    int chosen = 0;
    for (int row = 0; row < rows && below <= threshold; ++row) {
      const double weight = weights[(first + row) * count + point];
      chosen = weight > 0 ? row : chosen;
      below += weight;
    }
    return chosen;
  }
};

}  // namespace bt::amplitude
