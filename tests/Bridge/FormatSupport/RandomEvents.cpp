#include "tests/Bridge/FormatSupport/RandomEvents.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "Core/Base/Error.h"

namespace bt::test {
namespace {

template <class T>
Column<T>& as(const Layout::Field& field) {
  return static_cast<Column<T>&>(*field.values);
}

class Dice {
public:
  explicit Dice(unsigned seed) : engine_{seed} {}

  int below(int end) { return static_cast<int>(engine_() % end); }
  double real() { return (below(2) == 0 ? 1 : -1) * (0.2 + below(28000) * 1e-4); }

  /// Gives the product that many rows in each event, with random reals and zero integers.
  void fill(Product& product, const std::vector<int>& rows) {
    std::vector<int> offsets{0};
    std::partial_sum(rows.begin(), rows.end(), std::back_inserter(offsets));
    product.offsets = offsets;
    const Layout layout = product.layout();
    for (const Layout::Field& field : layout.tables[0].fields) {
      if (field.type == ElementType::float32) {
        set(as<float>(field), product, [&](int) { return real(); });
      } else if (field.type == ElementType::float64) {
        set(as<double>(field), product, [&](int) { return real(); });
      } else {
        std::ranges::fill(field.values->resetBytes(product.size()), std::byte{0});
      }
    }
  }

  void fillHits(HitLists& lists, const std::vector<int>& hitsInEvent) {
    std::vector<int> offsets{0};
    std::vector<int> hits;
    for (int event = 0; event < lists.events(); ++event) {
      for (int row = lists.offsets.host()[event]; row < lists.offsets.host()[event + 1]; ++row) {
        std::generate_n(std::back_inserter(hits), below(7), [&] { return below(hitsInEvent[event]); });
        offsets.push_back(static_cast<int>(hits.size()));
      }
    }
    lists.hitOffsets = offsets;
    lists.hit = hits;
  }

  /// `value` gets the row's event.
  template <class T, class Value>
  static void set(Column<T>& column, const Product& product, Value value) {
    const auto values = column.reset(product.size());
    const auto offsets = product.offsets.host();
    for (int event = 0; event < product.events(); ++event) {
      for (int row = offsets[event]; row < offsets[event + 1]; ++row) {
        values[row] = static_cast<T>(value(event));
      }
    }
  }

private:
  std::mt19937 engine_;
};

template <class T>
bool close(const Layout::Field& a, const Layout::Field& b, double tolerance) {
  double largest = 0;
  for (const T value : as<T>(a).host()) {
    largest = std::max<double>(largest, std::abs(value));
  }
  return std::ranges::equal(as<T>(a).host(), as<T>(b).host(),
                            [&](T x, T y) { return std::abs(x - y) <= tolerance * largest; });
}

bool same(const Layout::Field& a, const Layout::Field& b, double tolerance) {
  return std::ranges::equal(a.values->bytes(), b.values->bytes()) ||
         (a.type == ElementType::float32 && close<float>(a, b, tolerance)) ||
         (a.type == ElementType::float64 && close<double>(a, b, tolerance));
}

}  // namespace

RandomEvents::RandomEvents(unsigned seed, int events, int mostHits) {
  Dice dice{seed};
  std::vector<int> hitCounts(events);
  std::vector<int> few(events);
  for (int event = 0; event < events; ++event) {
    hitCounts[event] = event % 3 == 1 ? 0 : 1 + dice.below(mostHits);
    few[event] = (hitCounts[event] + 3) / 4;
  }

  dice.fill(particles, few);
  Dice::set(particles.charge, particles, [&](int) { return 2 * dice.below(2) - 1; });
  Dice::set(particles.status, particles, [](int) { return 1; });
  Dice::set(particles.mass, particles, [](int) { return 0; });
  Dice::set(particles.time, particles, [](int) { return 0; });
  Dice::set(particles.parent, particles, [](int) { return -1; });
  Dice::set(particles.endVertex, particles, [](int) { return -1; });
  Dice::set(particles.colour, particles, [](int) { return 0; });
  Dice::set(particles.anticolour, particles, [](int) { return 0; });

  dice.fill(hits, hitCounts);
  std::vector<int> done(events);
  Dice::set(hits.layer, hits, [&](int event) { return done[event]++ * layers / hitCounts[event]; });
  Dice::set(hits.module, hits, [&](int) { return dice.below(4096); });
  Dice::set(hits.cluster, hits, [&](int) { return dice.below(1 << 24) & 0x0707FF; });
  Dice::set(hits.mask, hits, [&](int) { return 0x8000000100000001ULL * dice.below(1000); });

  // Each particle's path runs against the order of the rows.
  dice.fill(hitTruth, hitCounts);
  Dice::set(hitTruth.particle, hitTruth, [&](int event) { return dice.below(few[event] + 1) - 1; });
  const auto owner = hitTruth.particle.host();
  const auto order = hitTruth.order.reset(hitTruth.size());
  for (int event = 0; event < events; ++event) {
    std::vector<int> later(few[event]);
    for (int row = hits.offsets.host()[event + 1] - 1; row >= hits.offsets.host()[event]; --row) {
      order[row] = owner[row] < 0 ? 0 : later[owner[row]]++;
    }
  }

  dice.fill(seeds, few);
  dice.fillHits(seeds, hitCounts);
  Dice::set(seeds.algorithm, seeds, [&](int) { return dice.below(64); });

  dice.fill(tracks, few);
  dice.fillHits(tracks, hitCounts);
  Dice::set(tracks.algorithm, tracks, [&](int) { return dice.below(64); });
  Dice::set(tracks.seed, tracks, [&](int event) { return dice.below(few[event]); });
  Dice::set(tracks.seedHits, tracks, [&](int) { return dice.below(5); });

  dice.fill(beamSpot, std::vector<int>(events, 1));
}

std::string difference(const Product& a, const Product& b, double tolerance) {
  const Layout first = a.layout();
  const Layout second = b.layout();
  for (std::size_t table = 0; table < first.tables.size(); ++table) {
    const Layout::Table& x = first.tables[table];
    const Layout::Table& y = second.tables[table];
    if (!std::ranges::equal(x.offsets->host(), y.offsets->host())) {
      return concat(x.name, "/offsets");
    }
    for (std::size_t field = 0; field < x.fields.size(); ++field) {
      if (!same(x.fields[field], y.fields[field], tolerance)) {
        return concat(x.name, "/", x.fields[field].name);
      }
    }
  }
  return "";
}

}  // namespace bt::test
