#include <gtest/gtest.h>

#include <array>

#include "../Generator/Events.h"
#include "Core/Generator/Annihilation.h"
#include "Core/Shower/DipoleShower.h"

namespace bt {
namespace {

/// Rates and angular moments of events with a hard gluon, in pb.
class HardGluons {
public:
  static constexpr int observables = 7;

  explicit HardGluons(double sqrtS) : sqrtS_{sqrtS} {}

  /// Takes the last three rows of the events that end in q g qbar.
  void add(const Particles& particles, const EventInfo& info) {
    const EventView view{particles};
    const auto weights = info.weight.host();
    crossSection_ = info.crossSection.host()[0];
    events_ += particles.events();
    for (int event = 0; event < std::ssize(weights); ++event) {
      weights_ += weights[event];
      const int last = view.size(event) - 1;
      if (view.row(event, last - 1).pdgId == 21) {
        add(weights[event], momentumOf(view.row(event, last - 2)), momentumOf(view.row(event, last - 1)),
            momentumOf(view.row(event, last)));
      }
    }
  }

  double value(int i) const { return sums_[i].value(events_) * crossSection_ * events_ / weights_; }
  double error(int i) const { return sums_[i].error(events_) * crossSection_ * events_ / weights_; }

private:
  void add(double weight, const Momentum& quark, const Momentum& gluon, const Momentum& antiquark) {
    const double nearest = 2 * min(dot(quark, gluon), dot(antiquark, gluon)) / square(sqrtS_);
    if (nearest < 0.08) {
      return;
    }
    const double cosine = unit(quark.p).z;
    const std::array<double, observables> terms{1,
                                                oneIf<double>(nearest > 0.2),
                                                oneIf<double>(gluon.e > max(quark.e, antiquark.e)),
                                                oneIf<double>(quark.e > antiquark.e) * cosine,
                                                cosine * cosine - 1.0 / 3,
                                                square(unit(gluon.p).z) - 1.0 / 3,
                                                square(unit(cross(quark.p, gluon.p)).z) - 1.0 / 3};
    for (int i = 0; i < observables; ++i) {
      sums_[i].add(weight * terms[i]);
    }
  }

  double sqrtS_;
  double crossSection_ = 0, events_ = 0, weights_ = 0;
  std::array<Mean, observables> sums_{};
};

/// With one emission by the shower, if the event has none from the hard process.
HardGluons hardGluons(AnnihilationConfig config, Order order, int batches) {
  config.order = order;
  const Annihilation generator{config};
  const DipoleShower shower{{.coupling = {.alphaS = generator.alphaS(), .loops = 0},
                             .cmw = false,
                             .cutoff = 0.02 * config.sqrtS,
                             .maxEmissions = 1}};
  Queue queue{Device{{.backend = "cpu"}}};
  HardGluons gluons{config.sqrtS};
  for (int batch = 0; batch < batches; ++batch) {
    const auto numbers = eventRange(batch * 1000ULL, 1000);
    HardEvents hard = generator.generate(queue, moduleKey(1, "hard"), numbers);
    if (order == Order::fixedNlo) {
      gluons.add(hard.particles, hard.info);
      continue;
    }
    std::vector<double> scales(hard.info.scale.host().begin(), hard.info.scale.host().end());
    std::ranges::replace_if(
        scales, [&](double scale) { return scale < config.sqrtS; }, 1e-3);
    hard.info.scale = scales;
    gluons.add(shower.shower(queue, hard.particles, &hard.info, moduleKey(1, "shower"), numbers).particles,
               hard.info);
  }
  return gluons;
}

// The coupling is small, so that higher orders stay within the 1.5% that is allowed beside four standard
// errors.
TEST(Matching, FirstEmissionFollowsTheRealMatrixElement) {
  for (const double mass : {0.0, 12.0}) {
    const AnnihilationConfig config{.sqrtS = 70, .flavours = {5}, .alphaS = 0.02, .bottomMass = mass};
    const HardGluons exact = hardGluons(config, Order::fixedNlo, 1000);
    const HardGluons matched = hardGluons(config, Order::nlo, 4000);
    for (int i = 0; i < HardGluons::observables; ++i) {
      const double error = sqrt(square(exact.error(i)) + square(matched.error(i)));
      EXPECT_NEAR(matched.value(i), exact.value(i), 4 * error + 0.015 * abs(exact.value(i)))
          << mass << " " << i;
    }
    // The shower alone makes too many of the hardest gluons, so the test above can tell.
    if (mass == 0) {
      EXPECT_GT(hardGluons(config, Order::lo, 2000).value(1), 1.08 * exact.value(1));
    }
  }
}

}  // namespace
}  // namespace bt
