#pragma once

#include "Core/Compute/Queue.h"
#include "Core/Data/Particles.h"

namespace bt {

/// Some particles of each event: those of event i are rows[starts[i]] to rows[starts[i] + counts[i] - 1].
struct Selection {
  Span<const int> starts, counts;
  Span<const int> rows;  ///< of the whole batch
};

namespace detail {

inline constexpr int tileWidth = 8;
/// Loops may take so many rows at a time.
inline constexpr int rowBlock = 4;

/// Particle k of the event in place i is element starts[i / tileWidth] + k * tileWidth + i % tileWidth.
/// A tile has whole blocks of rows, at least one row more than its largest event, and the rest of each column
/// holds zeros.
struct TileSpans {
  Span<const int> starts;
  Span<const int> event, count;  ///< by place; a spare place has the event -1
  Span<const double> energy, px, py, pz;

  /// For a launch over some of the tiles.
  TileSpans slice(int first, int tiles) const {
    return {starts.slice(first, tiles + 1),
            event.slice(first * tileWidth, tiles * tileWidth),
            count.slice(first * tileWidth, tiles * tileWidth),
            energy,
            px,
            py,
            pz};
  }
};

}  // namespace detail

/// The momenta of selected particles, laid out for lanes across events: events of similar multiplicity stand
/// side by side, a few to a tile.
class EventTiles {
public:
  EventTiles(Queue& queue, const Particles& particles, const Selection& selection);

  int events() const { return events_; }
  /// The items of a launch over the tiles.
  int places() const { return event_.size(); }
  /// The size of an array with one element for each particle, in the same layout.
  int elements() const { return energy_.size(); }
  detail::TileSpans spans() const { return {starts_, event_, count_, energy_, px_, py_, pz_}; }

private:
  int events_;
  Buffer<int> starts_, event_, count_;
  Buffer<double> energy_, px_, py_, pz_;
};

}  // namespace bt
