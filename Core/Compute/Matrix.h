#pragma once

// Small matrices with one lane vector for each element (the Matriplex layout). Their loops unroll fully, so
// known zeros and symmetric halves cost nothing. Sums run in index order.

#include <cstdint>

#include "Core/Compute/Lane.h"

namespace bt {

/// Which elements of a matrix of up to 8 x 8 may be non-zero.
struct Pattern {
  std::uint64_t bits = 0;

  BT_KERNEL constexpr bool has(int row, int column) const { return (bits >> (8 * row + column) & 1) != 0; }
  BT_KERNEL constexpr void add(int row, int column) { bits |= std::uint64_t{1} << (8 * row + column); }
};

/// From a picture such as "xx. .x. ..x": rows apart by spaces, and a dot for a zero.
constexpr std::uint64_t patternOf(const char* picture) {
  Pattern pattern;
  for (int row = 0, column = 0; *picture != 0; ++picture, ++column) {
    if (*picture == ' ') {
      ++row;
      column = -1;
    } else if (*picture != '.') {
      pattern.add(row, column);
    }
  }
  return pattern.bits;
}

inline constexpr std::uint64_t densePattern = ~std::uint64_t{0};
inline constexpr std::uint64_t lowerPattern = 0xFF7F3F1F0F070301;

constexpr std::uint64_t productPattern(Pattern left, Pattern right, int inner) {
  Pattern product;
  for (int element = 0; element < 64; ++element) {
    for (int k = 0; k < inner; ++k) {
      if (left.has(element / 8, k) && right.has(k, element % 8)) {
        product.add(element / 8, element % 8);
      }
    }
  }
  return product.bits;
}

/// A sum of products that starts with a multiplication and goes on with fused ones.
template <class Real>
class ProductSum {
public:
  BT_KERNEL void add(Real a, Real b) {
    sum_ = empty_ ? a * b : fma(a, b, sum_);
    empty_ = false;
  }
  BT_KERNEL Real value() const { return sum_; }

private:
  Real sum_{0};
  bool empty_ = true;
};

/// a0 * b0 + a1 * b1 + ..., fused.
template <class Real, class... Rest>
BT_KERNEL Real dot(Real a, Same<Real> b, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return a * b;
  } else {
    return fma(a, b, dot<Real>(rest...));
  }
}

template <class Real, int Size>
struct Vector {
  BT_KERNEL Real& operator[](int i) { return elements[i]; }
  BT_KERNEL const Real& operator[](int i) const { return elements[i]; }

  Real elements[Size];
};

/// Row by row. Elements outside the pattern are never read.
template <class Real, int Rows, int Columns, std::uint64_t Bits = densePattern>
struct Matrix {
  static_assert(Rows <= 8 && Columns <= 8);

  BT_KERNEL static constexpr bool has(int row, int column) { return Pattern{Bits}.has(row, column); }
  BT_KERNEL Real& operator()(int row, int column) { return elements[row * Columns + column]; }
  BT_KERNEL const Real& operator()(int row, int column) const { return elements[row * Columns + column]; }

  Real elements[Rows * Columns];
};

/// The lower triangle, row by row.
template <class Real, int Size>
struct SymMatrix {
  static constexpr int count = Size * (Size + 1) / 2;

  BT_KERNEL static constexpr bool has(int /*row*/, int /*column*/) { return true; }
  BT_KERNEL static constexpr int index(int i, int j) {
    return i >= j ? i * (i + 1) / 2 + j : j * (j + 1) / 2 + i;
  }
  BT_KERNEL Real& operator()(int i, int j) { return elements[index(i, j)]; }
  BT_KERNEL const Real& operator()(int i, int j) const { return elements[index(i, j)]; }

  Real elements[count];
};

namespace detail {

template <class Real, int Rows, int Inner, int Columns, std::uint64_t Bits, class Left, class Right>
BT_KERNEL Matrix<Real, Rows, Columns, Bits> multiply(const Left& left, const Right& right) {
  Matrix<Real, Rows, Columns, Bits> product;
  BT_UNROLL
  for (int i = 0; i < Rows; ++i) {
    BT_UNROLL
    for (int j = 0; j < Columns; ++j) {
      ProductSum<Real> sum;
      BT_UNROLL
      for (int k = 0; k < Inner; ++k) {
        if (Left::has(i, k) && Right::has(k, j)) {
          sum.add(left(i, k), right(k, j));
        }
      }
      product(i, j) = sum.value();
    }
  }
  return product;
}

template <std::uint64_t Left, std::uint64_t Right, int Inner>
inline constexpr std::uint64_t productBits = productPattern({Left}, {Right}, Inner);

}  // namespace detail

template <class Real, int Rows, int Inner, int Columns, std::uint64_t Left, std::uint64_t Right>
BT_KERNEL auto operator*(const Matrix<Real, Rows, Inner, Left>& left,
                         const Matrix<Real, Inner, Columns, Right>& right) {
  return detail::multiply<Real, Rows, Inner, Columns, detail::productBits<Left, Right, Inner>>(left, right);
}

template <class Real, int Rows, int Size, std::uint64_t Bits>
BT_KERNEL Matrix<Real, Rows, Size> operator*(const Matrix<Real, Rows, Size, Bits>& left,
                                             const SymMatrix<Real, Size>& right) {
  return detail::multiply<Real, Rows, Size, Size, densePattern>(left, right);
}

template <class Real, int Rows, int Columns, std::uint64_t Bits>
BT_KERNEL Vector<Real, Rows> operator*(const Matrix<Real, Rows, Columns, Bits>& matrix,
                                       const Vector<Real, Columns>& vector) {
  Vector<Real, Rows> product;
  BT_UNROLL
  for (int i = 0; i < Rows; ++i) {
    ProductSum<Real> sum;
    BT_UNROLL
    for (int k = 0; k < Columns; ++k) {
      if (matrix.has(i, k)) {
        sum.add(matrix(i, k), vector[k]);
      }
    }
    product[i] = sum.value();
  }
  return product;
}

/// J C J^T: the covariance C, carried through the Jacobian J.
template <class Real, int Rows, int Size, std::uint64_t Bits>
BT_KERNEL SymMatrix<Real, Rows> similarity(const Matrix<Real, Rows, Size, Bits>& jacobian,
                                           const SymMatrix<Real, Size>& covariance) {
  const auto half = jacobian * covariance;
  SymMatrix<Real, Rows> result;
  BT_UNROLL
  for (int i = 0; i < Rows; ++i) {
    BT_UNROLL
    for (int j = 0; j <= i; ++j) {
      ProductSum<Real> sum;
      BT_UNROLL
      for (int k = 0; k < Size; ++k) {
        if (jacobian.has(j, k)) {
          sum.add(half(i, k), jacobian(j, k));
        }
      }
      result(i, j) = sum.value();
    }
  }
  return result;
}

/// The columns of `left`, then those of `right`.
template <class Real, int Rows, int LeftColumns, int RightColumns, std::uint64_t Left, std::uint64_t Right>
BT_KERNEL auto sideBySide(const Matrix<Real, Rows, LeftColumns, Left>& left,
                          const Matrix<Real, Rows, RightColumns, Right>& right) {
  constexpr std::uint64_t everyRow = 0x0101010101010101;
  constexpr std::uint64_t bits = (Left & everyRow * ((1U << LeftColumns) - 1)) |
                                 (Right & everyRow * ((1U << RightColumns) - 1)) << LeftColumns;
  Matrix<Real, Rows, LeftColumns + RightColumns, bits> both;
  BT_UNROLL
  for (int i = 0; i < Rows; ++i) {
    BT_UNROLL
    for (int j = 0; j < LeftColumns + RightColumns; ++j) {
      both(i, j) = !both.has(i, j) ? Real{0} : j < LeftColumns ? left(i, j) : right(i, j - LeftColumns);
    }
  }
  return both;
}

}  // namespace bt
