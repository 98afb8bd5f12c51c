#include "Bridge/MkFit/detail/States.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

namespace bt::mkfit::detail {
namespace {

template <std::size_t rows, std::size_t columns>
using Jacobian = std::array<std::array<double, columns>, rows>;

template <std::size_t size>
using Triangle = std::array<float, size*(size + 1) / 2>;

constexpr std::size_t packed(std::size_t i, std::size_t j) {
  return i >= j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i;
}

/// J C J^T.
template <std::size_t rows, std::size_t columns>
Triangle<rows> transform(const Jacobian<rows, columns>& jacobian, const Triangle<columns>& covariance) {
  Triangle<rows> result{};
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      double sum = 0;
      for (std::size_t k = 0; k < columns; ++k) {
        for (std::size_t l = 0; l < columns; ++l) {
          sum += jacobian[i][k] * jacobian[j][l] * covariance[packed(k, l)];
        }
      }
      result[packed(i, j)] = static_cast<float>(sum);
    }
  }
  return result;
}

/// The same for a diagonal J that scales lengths and 1/pT.
Triangle<6> rescale(const Triangle<6>& covariance, double length, double charge) {
  const std::array<double, 6> factor{length, length, length, charge, 1, 1};
  Triangle<6> result{};
  for (std::size_t i = 0; i < factor.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      result[packed(i, j)] = static_cast<float>(factor[i] * factor[j] * covariance[packed(i, j)]);
    }
  }
  return result;
}

float chargeOf(const StateRecord& record) {
  return record.charge < 0 ? -1.0F : 1.0F;
}

StateRecord validRecord(float x, float y, float z, float qOverPt, float phi, float theta) {
  const std::int16_t charge = std::signbit(qOverPt) ? -1 : 1;
  return {x / cm, y / cm, z / cm, std::abs(qOverPt), phi, theta, {}, charge, 1, 0};
}

}  // namespace

SeedState seedStateOf(const StateRecord& record) {
  const float q = chargeOf(record);
  return {record.x * cm,
          record.y * cm,
          record.z * cm,
          q * record.inversePt,
          record.phi,
          record.theta,
          rescale(record.covariance, cm, q)};
}

TrackState trackStateOf(const StateRecord& record) {
  const float q = chargeOf(record);
  const double c = std::cos(double{record.phi});
  const double s = std::sin(double{record.phi});
  const double cot = 1 / std::tan(double{record.theta});
  const Jacobian<5, 6> jacobian{{{-s * cm, c * cm, 0, 0, 0, 0},
                                 {-cot * c * cm, -cot * s * cm, cm, 0, 0, 0},
                                 {0, 0, 0, 0, 1, 0},
                                 {0, 0, 0, 0, 0, -(1 + cot * cot)},
                                 {0, 0, 0, q, 0, 0}}};
  const float phi = std::abs(record.phi) <= static_cast<float>(std::numbers::pi)
                        ? record.phi
                        : static_cast<float>(std::atan2(s, c));
  return {record.x * cm,
          record.y * cm,
          record.z * cm,
          phi,
          static_cast<float>(cot),
          q * record.inversePt,
          transform(jacobian, record.covariance)};
}

Momentum momentumOf(const StateRecord& record) {
  const double pt = 1 / std::abs(double{record.inversePt});
  const double phi = record.phi;
  return {pt * std::cos(phi), pt * std::sin(phi), pt / std::tan(double{record.theta})};
}

StateRecord recordOf(const SeedState& state) {
  StateRecord record = validRecord(state.x, state.y, state.z, state.qOverPt, state.phi, state.theta);
  record.covariance = rescale(state.covariance, 1 / units::cm, record.charge);
  return record;
}

StateRecord recordOf(const TrackState& state) {
  const double c = std::cos(double{state.phi});
  const double s = std::sin(double{state.phi});
  const double cot = state.cotTheta;
  const auto theta = static_cast<float>(std::atan2(1, cot));
  StateRecord record = validRecord(state.x, state.y, state.z, state.qOverPt, state.phi, theta);
  const Jacobian<6, 5> jacobian{{{-s / cm, 0, 0, 0, 0},
                                 {c / cm, 0, 0, 0, 0},
                                 {0, 1 / units::cm, 0, 0, 0},
                                 {0, 0, 0, 0, chargeOf(record)},
                                 {0, 0, 1, 0, 0},
                                 {0, 0, 0, -1 / (1 + cot * cot), 0}}};
  record.covariance = transform(jacobian, state.covariance);
  return record;
}

StateRecord recordOf(const std::array<double, 3>& position, const Momentum& momentum, float charge) {
  // The format cannot say pT = 0.
  constexpr double softest = 1e-12;
  const double pt = std::max(std::hypot(momentum.x, momentum.y), softest);
  StateRecord record{static_cast<float>(position[0] / cm),
                     static_cast<float>(position[1] / cm),
                     static_cast<float>(position[2] / cm),
                     static_cast<float>(1 / pt),
                     static_cast<float>(std::atan2(momentum.y, momentum.x)),
                     static_cast<float>(std::atan2(pt, momentum.z)),
                     {},
                     static_cast<std::int16_t>(std::lround(charge)),
                     1,
                     0};
  for (std::size_t i = 0; i < 6; ++i) {
    record.covariance[packed(i, i)] = 1;
  }
  return record;
}

}  // namespace bt::mkfit::detail
