#include <gtest/gtest.h>

#include <array>
#include <complex>
#include <random>

#include "Core/Compute/FourVector.h"
#include "Core/Generator/detail/MatrixElements.h"

namespace bt::detail {
namespace {

using Momentum = FourVector<double>;
using Complex = std::complex<double>;

/// A Dirac matrix, in the chiral basis.
struct Dirac {
  Complex at[4][4]{};

  static Dirac chiral(double left, double right) {
    Dirac m;
    m.at[0][0] = m.at[1][1] = left;
    m.at[2][2] = m.at[3][3] = right;
    return m;
  }

  /// p-slash + mass.
  static Dirac slash(const Momentum& p, double mass = 0) {
    Dirac m = chiral(mass, mass);
    const Complex across{p.p.x, p.p.y};
    m.at[0][2] = m.at[3][1] = p.e - p.p.z;
    m.at[1][3] = m.at[2][0] = p.e + p.p.z;
    m.at[2][1] = std::conj(across);
    m.at[3][0] = across;
    m.at[0][3] = -m.at[2][1];
    m.at[1][2] = -across;
    return m;
  }

  Dirac operator*(const Dirac& other) const {
    Dirac m;
    for (int i = 0; i < 64; ++i) {
      m.at[i / 16][i / 4 % 4] += at[i / 16][i % 4] * other.at[i % 4][i / 4 % 4];
    }
    return m;
  }

  Dirac plus(double factor, const Dirac& other) const {
    Dirac m = *this;
    for (int i = 0; i < 16; ++i) {
      m.at[i / 4][i % 4] += factor * other.at[i / 4][i % 4];
    }
    return m;
  }

  Complex trace() const { return at[0][0] + at[1][1] + at[2][2] + at[3][3]; }
};

/// The traces for a left-handed electron along +z and a quark with those couplings; `gluon` may be null.
double traces(double left, double right, double mass, const Momentum& quark, const Momentum& antiquark,
              const Momentum* gluon) {
  const std::array<Dirac, 4> gamma{Dirac::slash({1, {0, 0, 0}}), Dirac::slash({0, {1, 0, 0}}),
                                   Dirac::slash({0, {0, 1, 0}}), Dirac::slash({0, {0, 0, 1}})};
  const auto metric = [](int index) { return index == 0 ? 1.0 : -1.0; };
  const Dirac electron = Dirac::slash({0.5, {0, 0, 0.5}});
  const Dirac positron = Dirac::slash({0.5, {0, 0, -0.5}});
  const Dirac out = Dirac::slash(quark, mass);
  const Dirac in = Dirac::slash(antiquark, -mass);
  Complex sum = 0;
  // The electron's current has no other components than x and y.
  for (const int mu : {1, 2}) {
    for (const int nu : {1, 2}) {
      const Complex lepton = (positron * gamma[mu] * Dirac::chiral(1, 0) * electron * gamma[nu]).trace();
      const Dirac vertex = gamma[mu] * Dirac::chiral(left, right);
      const Dirac conjugate = gamma[nu] * Dirac::chiral(left, right);
      if (gluon == nullptr) {
        sum += lepton * (out * vertex * in * conjugate).trace();
        continue;
      }
      const Dirac first = Dirac{}.plus(0.5 / dot(quark, *gluon), Dirac::slash(quark + *gluon, mass));
      const Dirac second =
          Dirac{}.plus(-0.5 / dot(antiquark, *gluon), Dirac::slash(antiquark + *gluon, -mass));
      for (int alpha = 0; alpha < 4; ++alpha) {
        const Dirac amplitude = (gamma[alpha] * first * vertex).plus(1, vertex * second * gamma[alpha]);
        const Dirac back = (conjugate * first * gamma[alpha]).plus(1, gamma[alpha] * second * conjugate);
        sum -= metric(alpha) * lepton * (out * amplitude * in * back).trace();
      }
    }
  }
  return sum.real() / 16;
}

TEST(MatrixElements, EqualTheDiracTracesAtRandomPoints) {
  std::mt19937_64 engine{1};
  const auto uniform = [&] { return std::uniform_real_distribution{0.01, 0.99}(engine); };
  for (int trial = 0; trial < 60; ++trial) {
    const double mass = trial % 3 == 0 ? 0 : uniform() / 2;
    const double left = 2 * uniform() - 1;
    const double right = 2 * uniform() - 1;
    const QuarkLine<double> line{mass, left * left, right * right, left * right};
    const double forY = uniform();
    const ThreePartons<double> point = threePartons(line, forY, uniform());
    const ThreeVector<double> axis = direction(2 * uniform() - 1, 0.3);
    const ThreeVector<double> normal = directionAbout(axis, 0.0, uniform());

    const Momentum gluon = onShell(point.gluonAlong * axis + point.gluonAcross * normal, 0.0);
    const Momentum antiquark = onShell(-point.antiquarkMomentum * axis, mass);
    const Momentum quark = onShell(-(gluon.p + antiquark.p), mass);
    EXPECT_NEAR(gluon.e + quark.e + antiquark.e, 1, 1e-13);
    EXPECT_NEAR(
        realEmission(line, point, {axis.z, normal.z}) / traces(left, right, mass, quark, antiquark, &gluon),
        1, 1e-7);

    const ThreeVector<double> born = line.velocity() / 2 * axis;
    EXPECT_NEAR(line.born(axis.z),
                traces(left, right, mass, onShell(born, mass), onShell(-born, mass), nullptr), 1e-13);
  }
}

// A pole that was left would make the remainder grow a hundredfold between these points.
TEST(MatrixElements, DipolesCancelTheSoftAndCollinearPoles) {
  for (const double mass : {0.0, 0.05, 0.3}) {
    const QuarkLine<double> line{mass, 0.9, 0.2, 0.3};
    for (const double small : {1e-2, 1e-4}) {
      for (const double forZ : {small, 0.4, 0.9}) {
        EXPECT_LT(abs(hardRemainder(line, threePartons(line, small, forZ), orientationOf(0.6, 0.8))), 5)
            << mass;
      }
    }
  }
}

}  // namespace
}  // namespace bt::detail
