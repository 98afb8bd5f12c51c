#pragma once

// Books energy that tracks leave: in their event's sums, and as deposits for hits.

#include "Core/Transport/detail/Round.h"

namespace bt::transport {

/// Energy left at a point of a cell, in each of the first `used` lanes.
template <int N>
class Booking {
public:
  using Real = Floats<N>;
  using Int = Ints<N>;

  BT_KERNEL Booking(const Round& round, int used, Int cell, Int primary, const Points<N>& point)
      : round_{round},
        used_{used},
        cell_{cell},
        primary_{primary},
        point_{point},
        facts_{recordsAt(round.world.cells, cell).floats(Cell::tallyQuad)},
        aim_{recordsAt(round.tallies.primaries, primary).floats(Primary::aimQuad)} {}

  BT_KERNEL Int flags() const { return bitCast<int>(facts_.d); }
  /// Where the event's sums start.
  BT_KERNEL Int firstTally() const { return bitCast<int>(aim_.d); }

  BT_KERNEL void book(Real energy, Real time) const {
    const Quad<Doubles<N>> start = recordsAt(round_.tallies.primaries, primary_).doubles(Primary::startQuad);
    const Doubles<N> exact = convert<double>(energy) * start.d;
    if (round_.tallies.profile.bins > 0) {
      const Quad<Int> tallies = withProfiles(convertEach<float>(point_ - vectorIn(start)));
      addTo(exact, tallies.a, tallies.b, tallies.c, tallies.d);
    } else {
      addTo(exact, bitCast<int>(facts_.a), bitCast<int>(facts_.b));
    }
    const auto sensitive = bitCast<int>(facts_.c) >= 0 && convert<float>(exact) > 1.0F;
    if (!round_.tallies.reportsSteps() && any(sensitive)) {
      keepForHits({sensitive, used_}, exact, time);
    }
  }

private:
  template <class... Tallied>
  BT_KERNEL void addTo(Doubles<N> exact, Tallied... tally) const {
    const Spread<double, N> units{exact};
    const Spread<int, N> places[] = {Spread<int, N>{firstTally() + tally}...};
    const int spare = laneAt(firstTally(), 0) + Tally::spare;
    for (int lane = 0; lane < used_; ++lane) {
      const auto whole = static_cast<std::int64_t>(units[lane]);
      BT_UNROLL
      for (const Spread<int, N>& place : places) {
        round_.addUnless<N>(place[lane] == spare, round_.tallies.sums[place[lane]], whole);
      }
    }
  }

  /// The tallies of the material, the layer, the depth and the radius.
  BT_KERNEL Quad<Int> withProfiles(const ThreeVector<Real>& offset) const {
    const ProfileRecord& profile = round_.tallies.profile;
    const Real depth = dot(offset, vectorIn(aim_));
    const Real radius = length(addScaled(-depth, vectorIn(aim_), offset));
    const auto tally = [&](Real bin, int first) {
      const Int within = convert<int>(clamp(bin, 0.0F, static_cast<float>(profile.bins - 1)));
      return select(hasFlag(flags(), CellFlag::transported), within + first, Int{Tally::spare});
    };
    return {bitCast<int>(facts_.a), bitCast<int>(facts_.b),
            tally((depth - profile.depthOrigin) * profile.binsPerDepth, profile.firstTally),
            tally(radius * profile.binsPerRadius, profile.firstTally + profile.bins)};
  }

  BT_KERNEL void keepForHits(LaneSet<N> chosen, Doubles<N> exact, Real time) const {
    const Points<N> offset =
        point_ - vectorIn(recordsAt(round_.world.cells, cell_).doubles(Cell::centreQuad));
    const auto moment = [&](Doubles<N> place) { return exact * clamp(place * (1 / hitReach), -1.0, 1.0); };
    const SpreadVector<double, N> moments{{moment(offset.x), moment(offset.y), moment(offset.z)}};
    const SpreadVector<int, N> bins{any(hasFlag(flags(), CellFlag::divided)) ? binsOf(offset)
                                                                             : ThreeVector<Int>{0, 0, 0}};
    const Spread<double, N> units{exact};
    const Spread<std::uint32_t, N> earliness{earlinessOf(time)};
    const Spread<int, N> cell{cell_};
    const Spread<int, N> primary{primary_};
    const auto whole = [](double value) { return static_cast<std::int64_t>(value); };
    int place = round_.add(round_.counters[List::deposits], chosen.size());
    for (const int lane : chosen) {
      round_.tallies.deposits[place++] = {
          {round_.world.cells[cell[lane]].number, primary[lane], {bins.x[lane], bins.y[lane], bins.z[lane]}},
          whole(units[lane]),
          {whole(moments.x[lane]), whole(moments.y[lane]), whole(moments.z[lane])},
          earliness[lane]};
    }
  }

  /// `local` comes as the offset from the cell's origin.
  BT_KERNEL ThreeVector<Int> binsOf(Points<N> local) const {
    if (const auto rotated = hasFlag(flags(), CellFlag::rotated | CellFlag::divided); any(rotated)) {
      const Spread<int, N> cell{cell_};
      SpreadVector<double, N> turned{local};
      for (const int lane : LaneSet<N>{rotated, used_}) {
        const Vector own = round_.world.locations[cell[lane]].localHeading(turned[lane]);
        turned.x[lane] = own.x;
        turned.y[lane] = own.y;
        turned.z[lane] = own.z;
      }
      local = {turned.x.joined(), turned.y.joined(), turned.z.joined()};
    }
    if (const auto cylindrical = hasFlag(flags(), CellFlag::cylindrical); any(cylindrical)) {
      // In float the azimuth is right to 5e-7, but may lie just beyond pi.
      const Real azimuth =
          clamp(atan2(convert<float>(local.y), convert<float>(local.x)), -3.1415925F, 3.1415925F);
      const Points<N> round{sqrt(fma(local.x, local.x, local.y * local.y)), convert<double>(azimuth),
                            local.z};
      local = select(maskFor<Doubles<N>>(cylindrical), round, local);
    }
    const Quad<Doubles<N>> grid = recordsAt(round_.tallies.grids, max(bitCast<int>(facts_.c), 0)).doubles(0);
    const auto bin = [](Doubles<N> place) { return convert<int>(clamp(floor(place), -2e9, 2e9)); };
    return {bin(local.x * grid.a), bin(local.y * grid.b), bin(local.z * grid.c)};
  }

  const Round& round_;
  int used_;
  Int cell_, primary_;
  Points<N> point_;
  Quad<Real> facts_, aim_;
};

}  // namespace bt::transport
