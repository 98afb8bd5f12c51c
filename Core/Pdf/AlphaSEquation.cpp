#include "Core/Pdf/AlphaSEquation.h"

#include <algorithm>

#include "Core/Pdf/detail/AlphaSLanes.h"
#include "Core/Pdf/detail/BetaFunction.h"

namespace bt {
namespace {

using namespace detail;

int flavoursAt(const AlphaSEquation& equation, double q2) {
  int flavours = 0;
  for (int quark = 0; quark < 6; ++quark) {
    if (square(equation.thresholds[quark]) < q2) {
      flavours = quark + 1;
    }
  }
  return equation.fixedFlavours ? equation.flavours : min(flavours, equation.flavours);
}

std::vector<double> knotsOf(const AlphaSEquation& equation) {
  std::vector<double> knots = equation.q2;
  if (knots.empty()) {
    const auto add = [&](double first, double end, double perGeV) {
      for (auto step = static_cast<int>(std::ceil(first * perGeV)); step / perGeV < end; ++step) {
        knots.push_back(square(step / perGeV));
      }
    };
    add(0.1, 1, 10);
    add(1, equation.zMass, 4);
    add(equation.zMass, 1000, 0.25);
    add(1000, 2000, 0.02);
    for (int quark = 3; quark < 6; ++quark) {
      if (equation.thresholds[quark] > 0 && square(equation.thresholds[quark]) < square(1950.0)) {
        knots.insert(knots.end(), 2, square(equation.thresholds[quark]));
      }
    }
    std::ranges::sort(knots);
  }
  if (knots.back() < square(equation.zMass)) {
    knots.push_back(square(equation.zMass));
  }
  return knots;
}

/// alpha_s as it is carried from scale to scale.
class Trajectory {
public:
  explicit Trajectory(const AlphaSEquation& equation)
      : equation_{equation}, q2_{square(equation.referenceScale)}, value_{equation.referenceValue} {}

  double value() const { return value_; }

  /// LHAPDF takes some 10^7 steps in Q^2, keeps the flavours of each step's start, and stops once it is near
  /// the knot. At a few GeV that shifts alpha_s by 10^-5 or more, so the same path is followed here, with
  /// equal steps taken together.
  void runToNear(double knot, bool careful) {
    const double stride = careful ? 0.4 : 2;
    const double tolerance = stride / 2000;
    const double direction = knot < q2_ ? -1 : 1;
    const auto distance = [&] { return abs(knot - q2_); };
    if (distance() <= tolerance) {
      return;
    }
    if (constexpr double farAway = 1e7; max(knot, q2_) > farAway) {  // where the path no longer matters
      const double steps = std::ceil(distance() / stride);
      walk((knot - q2_) / steps, steps);
      return;
    }
    if (q2_ < 1) {
      walk(direction * 0.01, max(std::ceil((distance() - 0.0051) / 0.01), 1.0));
      return;
    }
    if (distance() >= 10 * stride) {
      walk(direction * stride, direction < 0 ? 1 : floor(distance() / stride) - 9);
    }
    while (distance() > tolerance) {
      const double step = (q2_ + direction * tolerance / 2.1) - q2_;  // rounded as it is when added
      walk(step, min(std::ceil((distance() - tolerance) / abs(step)), 1e5));
    }
  }

  /// The MS-bar matching of Chetyrkin, Kniehl and Steinhauser (hep-ph/9706430) and, at four loops, of
  /// Schroeder and Steinhauser (hep-ph/0512058), with as many terms as there are loops.
  void changeFlavours(int from, int to) {
    if (from == to || value_ == divergedAlphaS) {
      return;
    }
    const double n = min(from, to);
    const double mass = equation_.masses[max(from, to) - 1];
    const double l = mass > 0 ? log(q2_ / square(mass)) : 0.0;
    const double c1 = -l / 6;
    const double c2 = 11.0 / 72 + l * (-11.0 / 24 + l / 36);
    const double c3 =
        0.972057 - 0.0846515 * n + l * ((67 * n - 955) / 576 + l * (53.0 / 576 - n / 36 - l / 216));
    const double c4 = 5.17035 - n * (1.00993 + 0.0219784 * n) +
                      l * (-8.42914 + n * (1.30983 + 0.0367852 * n) +
                           l * (0.629919 - n * (0.143036 - 0.00371335 * n) +
                                l * (-0.181617 - n * (0.0244985 - n / 324) + l / 1296)));
    const std::array downward{c1, c2, c3, c4};
    const std::array upward{-c1, 2 * c1 * c1 - c2, 5 * c1 * (c2 - c1 * c1) - c3,  // the reverted series
                            c1 * c1 * (14 * c1 * c1 - 21 * c2) + 6 * c1 * c3 + 3 * c2 * c2 - c4};
    double correction = 0;
    for (int term = min(equation_.loops, 4) - 1; term >= 0; --term) {
      correction = (correction + (to < from ? downward : upward)[term]) * value_ / pi<double>;
    }
    value_ *= 1 + correction;
  }

private:
  void walk(double step, double steps) {
    while (steps > 0) {
      double together = steps;
      for (const double threshold : equation_.thresholds) {
        if (const double ahead = (square(threshold) - q2_) / step; ahead >= 0) {
          together = min(together, floor(ahead) + 1);
        }
      }
      const auto after = [&](double count) { return max(q2_ + count * step, leastQ2); };
      together =
          after(together) == q2_ ? steps : together;  // a step that is lost in rounding would never end
      const double end = after(together);
      integrate(log(end / q2_), flavoursAt(equation_, q2_));
      q2_ = end;
      steps -= together;
    }
  }

  /// Classical Runge-Kutta in log Q^2.
  void integrate(double logRatio, int flavours) {
    const auto b = betaCoefficients(flavours);
    const auto slope = [&](double alpha) {
      double sum = 0;
      for (int loop = equation_.loops - 1; loop >= 0; --loop) {
        sum = sum * alpha + b[loop];
      }
      return -sum * alpha * alpha;
    };
    const int steps = 1 + static_cast<int>(abs(logRatio) / 0.004);
    const double h = logRatio / steps;
    for (int step = 0; step < steps && value_ != divergedAlphaS; ++step) {
      const double k1 = slope(value_);
      const double k2 = slope(value_ + h / 2 * k1);
      const double k3 = slope(value_ + h / 2 * k2);
      const double k4 = slope(value_ + h * k3);
      value_ += h / 6 * (k1 + 2 * (k2 + k3) + k4);
      value_ = value_ <= 2 ? value_ : divergedAlphaS;
    }
  }

  static constexpr double leastQ2 = 1e-6;

  const AlphaSEquation& equation_;
  double q2_, value_;
};

/// Fills the knots from `first` to one end of the table.
void sweep(const AlphaSEquation& equation, int first, int direction, AlphaSTable& table) {
  const std::vector<double>& q2 = table.q2;
  const auto exists = [&](int knot) { return knot >= 0 && knot < std::ssize(q2); };
  Trajectory trajectory{equation};
  bool afterThreshold = false;
  for (int knot = first; exists(knot); knot += direction) {
    const int previous = exists(knot - direction) ? knot - direction : knot;
    const bool threshold = exists(knot + 2 * direction) && q2[knot + direction] == q2[knot];
    if (knot == first || q2[knot] != q2[previous]) {
      trajectory.runToNear(q2[knot], threshold || (afterThreshold && direction < 0));
      afterThreshold = threshold;
    }
    table.values[knot] = trajectory.value();
    if (threshold) {
      trajectory.changeFlavours(flavoursAt(equation, q2[previous]),
                                flavoursAt(equation, q2[knot + 2 * direction]));
    }
  }
}

}  // namespace

AlphaSTable solve(const AlphaSEquation& equation) {
  AlphaSTable table{knotsOf(equation), {}};
  table.values.resize(table.q2.size());
  const auto aboveZ =
      static_cast<int>(std::ranges::lower_bound(table.q2, square(equation.zMass)) - table.q2.begin());
  sweep(equation, aboveZ - 1, -1, table);
  sweep(equation, aboveZ, 1, table);
  return table;
}

}  // namespace bt
