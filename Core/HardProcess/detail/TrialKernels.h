#pragma once

#include "Core/Compute/Items.h"
#include "Core/Compute/Lineage.h"

namespace bt::detail {

/// The numbered trials of some streams. An event has a stream, and so has each step of the adaptation.
struct TrialStreams {
  RandomKey<> key;
  Span<const std::uint32_t> low, high;  ///< the halves of each stream's number

  template <int N>
  BT_KERNEL Lineage<N> lineageOf(Ints<N> stream, Ints<N> trial) const {
    return {gather(low, stream), gather(high, stream), bitCast<std::uint32_t>(trial)};
  }

  /// The blocks before it hold the point of the hypercube, and the number that accepts it.
  static constexpr std::uint32_t labelBlock = 1U << 16;
};

/// Fills a hypercube. Item i is the trial `start + i` in a list with `perStream` for each open stream.
struct DrawTrials {
  static constexpr KernelInfo info{"hard_process", "DrawTrials", Lanes::floats, 4096, 2};

  TrialStreams streams;
  Span<const int> open;   ///< which streams; empty for all, in order
  Span<const int> first;  ///< for each stream, the number of its first trial in the list
  int start, perStream, points, rows;
  Span<float> uniforms;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> place = items.index() + start;
    const Ints<N> slot = convert<int>(floor((convert<double>(place) + 0.5) * (1.0 / perStream)));
    const Ints<N> stream = open.empty() ? slot : gather(open, slot);
    const Ints<N> trial = gather(first, stream) + (place - slot * perStream);
    const Lineage<N> lineage = streams.lineageOf<N>(stream, trial);
    for (int row = 0; row < rows; row += 4) {
      const Quad<Floats<N>> block =
          lineage.template uniforms<float>(streams.key, static_cast<std::uint32_t>(row / 4));
      const Floats<N> values[] = {block.a, block.b, block.c, block.d};
      BT_UNROLL
      for (int i = 0; i < 4; ++i) {
        if (row + i < rows) {
          items.store(uniforms, values[i], (row + i) * points);
        }
      }
    }
  }
};

/// Keeps the rate of a trial that is accepted or NaN, and gives the others 0.
struct JudgeTrials {
  static constexpr KernelInfo info{"hard_process", "JudgeTrials", Lanes::doubles};

  double maximum;
  Span<const double> rates;
  Span<const float> uniforms;
  Span<double> verdicts;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Doubles<N> rate = items.load(rates);
    items.store(verdicts, select(rate <= maximum * convert<double>(items.load(uniforms)), 0.0, rate));
  }
};

/// Moves each open stream on to its first accepted trial, or past all, and then lists it as still open.
struct TakeFirstAccepted {
  static constexpr KernelInfo info{"hard_process", "TakeFirstAccepted", Lanes::one};
  enum Counter { stillOpen, notFinite, counters };

  Span<const int> open;
  int perStream;
  Span<const double> verdicts;
  Span<int> trials;
  Span<double> rates;
  Span<int> nextOpen, counts;

  BT_KERNEL void operator()(int slot) const {
    const int stream = open.empty() ? slot : open[slot];
    for (int i = 0; i < perStream; ++i) {
      const double verdict = verdicts[slot * perStream + i];
      if (verdict > 0) {
        trials[stream] += i;
        rates[stream] = verdict;
        return;
      }
      if (verdict != 0) {
        fetchAdd(counts[notFinite], 1);
      }
    }
    trials[stream] += perStream;
    nextOpen[fetchAdd(counts[stillOpen], 1)] = stream;
  }
};

}  // namespace bt::detail
