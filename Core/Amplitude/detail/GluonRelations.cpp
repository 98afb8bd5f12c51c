#include "Core/Amplitude/detail/GluonRelations.h"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>

namespace bt::amplitude {
namespace {

/// One bit for each pair of partons.
using PairSet = std::uint64_t;
static_assert(mostPartons * mostPartons <= 64);

class RelationFinder {
public:
  RelationFinder(const Legs& legs, const ColourBasis& basis, std::span<const int> chosen) : legs_{legs} {
    for (const int index : chosen) {
      placeOf_.emplace(basis.primitives()[index], primitives_.size());
      primitives_.push_back(basis.primitives()[index]);
    }
  }

  GluonRelations find() && {
    for (int leading = 0; leading <= legs_.gluons; ++leading) {
      for (int place = 0; place < std::ssize(primitives_); ++place) {
        if (leadingGluons(primitives_[place]) != leading) {
          continue;
        }
        if (leading == 0) {
          found_.independent.push_back(place);
        } else {
          addRow(place, leading);
        }
      }
    }
    return std::move(found_);
  }

private:
  /// Those between the first parton and the pivot: the next quark, or gluon 0 if there is no further line.
  int leadingGluons(const Primitive& primitive) const {
    const auto isPivot = [&](int parton) {
      return parton >= legs_.gluons || (parton == 0 && legs_.quarkLines() < 2);
    };
    const auto* second = primitive.ordering.data() + 1;
    return static_cast<int>(std::find_if(second, second + (legs_.partonCount() - 2), isPivot) - second);
  }

  /// Every other shuffle has fewer leading gluons. The target's own factor is one of its propagators, so it
  /// vanishes only where the matrix element has a pole.
  void addRow(int target, int leading) {
    const Primitive& own = primitives_[target];
    const int between = legs_.partonCount() - 2;
    const std::size_t head = found_.rows.size();
    for (unsigned alphaPlaces = 0; alphaPlaces < 1U << between; ++alphaPlaces) {
      if (std::popcount(alphaPlaces) != leading) {
        continue;
      }
      Primitive shuffled = own;
      PairSet pairs = 0;
      for (int place = 1, alpha = 1, beta = 1 + leading; place <= between; ++place) {
        const bool fromAlpha = (alphaPlaces >> (place - 1) & 1) != 0;
        const std::uint8_t parton = shuffled.ordering[place] = own.ordering[fromAlpha ? alpha++ : beta++];
        for (int before = 0; fromAlpha && before < place; ++before) {
          const auto [low, high] = std::minmax(parton, shuffled.ordering[before]);
          pairs |= PairSet{1} << (high * mostPartons + low);
        }
      }
      found_.rows.push_back({placeOf_.at(shuffled), slotOf(pairs), 0});
    }
    found_.rows[head].c = static_cast<int>(found_.rows.size() - head) - 1;
  }

  /// Shuffles that differ by one exchange differ by one pair, so most factors take a single addition.
  int slotOf(PairSet pairs) {
    if (const auto known = slots_.find(pairs); known != slots_.end()) {
      return known->second;
    }
    if (std::has_single_bit(pairs)) {
      const int bit = std::countr_zero(pairs);
      found_.products.push_back({4 * (bit / mostPartons), 4 * (bit % mostPartons), found_.factors()});
    } else {
      PairSet last = std::bit_floor(pairs);
      for (PairSet rest = pairs; rest != 0; rest ^= std::bit_floor(rest)) {
        last = slots_.contains(pairs ^ std::bit_floor(rest)) ? std::bit_floor(rest) : last;
      }
      const int others = slotOf(pairs ^ last);
      const int single = slotOf(last);
      found_.sums.push_back({others, single, found_.factors()});
    }
    return slots_[pairs] = found_.factors() - 1;
  }

  const Legs& legs_;
  std::vector<Primitive> primitives_;
  std::map<Primitive, int> placeOf_;
  std::unordered_map<PairSet, int> slots_;
  GluonRelations found_;
};

}  // namespace

unsigned fixedPartons(const Legs& legs) {
  return legs.quarkLines() < 2 ? 1U | 3U << (legs.partonCount() - 2) : 0;
}

GluonRelations relationsAmong(const Legs& legs, const ColourBasis& basis, std::span<const int> chosen) {
  return RelationFinder{legs, basis, chosen}.find();
}

}  // namespace bt::amplitude
