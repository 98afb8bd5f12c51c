#include "Core/Generator/detail/VirtualTerms.h"

#include "Core/Compute/Math.h"

// All terms are finite parts in 4 - 2 epsilon dimensions, with (4 pi mu^2 / s)^epsilon / Gamma(1 - epsilon)
// taken out. They are those of Catani and Seymour (1997), and of Catani, Dittmaier, Seymour and Trocsanyi.

namespace bt::detail {
namespace {

constexpr double piSquared = pi<double> * pi<double>;

/// For x from -1 to 1.
double dilogarithm(double x) {
  if (x < 0) {
    return -dilogarithm(x / (x - 1)) - square(log(1 - x)) / 2;
  }
  if (x > 0.5) {
    return piSquared / 6 - (x < 1 ? log(x) * log(1 - x) + dilogarithm(1 - x) : 0);
  }
  double sum = 0;
  for (int n = 50; n > 0; --n) {
    sum = x * (sum + 1.0 / (n * n));
  }
  return sum;
}

/// One integrated dipole between two quarks of that mass.
double integratedDipole(double mass) {
  const double mass2 = square(mass);
  const double unit = 1 - 2 * mass2;
  const double beta = sqrt(1 - 4 * mass2);
  // For equal masses the paper's rho is this, and both its rho_n^2 are too.
  const double rho = 4 * mass2 / square(1 + beta);
  const double eikonal = unit / beta *
                         (-log(rho) * 2 * log(beta) - square(log(rho)) / 4 + piSquared / 6 +
                          2 * dilogarithm(-rho) - 3 * dilogarithm(1 - rho));
  const double collinear = log(mass) - 2 * log(1 - 2 * mass) + log(1 - mass) -
                           2 * mass2 / unit * log(mass / (1 - mass)) + 3 - mass / (1 - mass) -
                           2 * mass * (1 - 2 * mass) / unit;
  return 2 * eikonal + collinear;
}

}  // namespace

VirtualTerms virtualTerms(double mass) {
  if (mass == 0) {
    const double loop = -8 + piSquared;
    const double dipole = 5 - piSquared / 2;
    return {loop + 2 * dipole, 0, loop + 2 * dipole};
  }
  const double mass2 = square(mass);
  const double beta = sqrt(1 - 4 * mass2);
  const double rho = 4 * mass2 / square(1 + beta);
  const double logRho = log(rho);
  const double softFactor = (1 + square(beta)) / beta;
  // The real parts of the Dirac and Pauli form factors.
  const double dirac =
      log(mass2) * (1 + softFactor / 2 * logRho) - 2 - (1 + 2 * square(beta)) / (2 * beta) * logRho +
      softFactor *
          (dilogarithm(rho) + piSquared / 3 - square(logRho) / 4 + logRho * log(2 * beta / (1 + beta)));
  const double pauli = 2 * mass2 / beta * logRho;
  const double common = dirac + integratedDipole(mass);
  return {2 * (common + pauli), 2 * (common + logRho / (2 * beta)), 2 * (common - pauli)};
}

}  // namespace bt::detail
