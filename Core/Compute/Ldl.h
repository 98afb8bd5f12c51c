#pragma once

#include "Core/Compute/Matrix.h"

namespace bt {

/// A covariance as L D L^T, with L unit lower triangular and D diagonal. It is positive definite exactly when
/// D is positive, and needs only half the digits of the plain form.
template <class Real, int Size>
struct Ldl {
  static constexpr int count = SymMatrix<Real, Size>::count;

  BT_KERNEL Real& diagonal(int i) { return packed(i, i); }
  BT_KERNEL const Real& diagonal(int i) const { return packed(i, i); }
  /// For j < i.
  BT_KERNEL Real& lower(int i, int j) { return packed(i, j); }
  BT_KERNEL const Real& lower(int i, int j) const { return packed(i, j); }

  BT_KERNEL Matrix<Real, Size, Size, lowerPattern> unitLower() const {
    Matrix<Real, Size, Size, lowerPattern> matrix;
    BT_UNROLL
    for (int i = 0; i < Size; ++i) {
      BT_UNROLL
      for (int j = 0; j < Size; ++j) {
        matrix(i, j) = j < i ? lower(i, j) : j == i ? Real{1} : Real{0};
      }
    }
    return matrix;
  }

  BT_KERNEL Vector<Real, Size> weights() const {
    Vector<Real, Size> values;
    BT_UNROLL
    for (int i = 0; i < Size; ++i) {
      values[i] = diagonal(i);
    }
    return values;
  }

  /// D on the diagonal, and L below it.
  SymMatrix<Real, Size> packed;
};

/// W diag(weights) W^T.
template <class Real, int Rows, int Columns, std::uint64_t Bits>
BT_KERNEL SymMatrix<Real, Rows> weightedSquare(const Matrix<Real, Rows, Columns, Bits>& w,
                                               const Vector<Real, Columns>& weights) {
  SymMatrix<Real, Rows> result;
  BT_UNROLL
  for (int i = 0; i < Rows; ++i) {
    BT_UNROLL
    for (int j = 0; j <= i; ++j) {
      ProductSum<Real> sum;
      BT_UNROLL
      for (int k = 0; k < Columns; ++k) {
        if (w.has(i, k) && w.has(j, k)) {
          sum.add(w(i, k), w(j, k) * weights[k]);
        }
      }
      result(i, j) = sum.value();
    }
  }
  return result;
}

template <class Real, int Size>
BT_KERNEL SymMatrix<Real, Size> expand(const Ldl<Real, Size>& factors) {
  return weightedSquare(factors.unitLower(), factors.weights());
}

/// A matrix that is not positive definite gives an element of D that is not positive, or NaN.
template <class Real, int Size>
BT_KERNEL Ldl<Real, Size> factorise(SymMatrix<Real, Size> matrix) {
  BT_UNROLL
  for (int j = 0; j < Size; ++j) {
    const Real inverse = Real{1} / matrix(j, j);
    BT_UNROLL
    for (int i = Size - 1; i > j; --i) {
      const Real factor = matrix(i, j) * inverse;
      BT_UNROLL
      for (int k = j + 1; k <= i; ++k) {
        matrix(i, k) = fma(-factor, matrix(k, j), matrix(i, k));
      }
      matrix(i, j) = factor;
    }
  }
  return {matrix};
}

/// The factors of W diag(weights) W^T, without forming it: Thornton's modified weighted Gram-Schmidt.
/// Each element of D is a sum of squares, so rounding cannot make it negative.
template <class Real, int Rows, int Columns, std::uint64_t Bits>
BT_KERNEL Ldl<Real, Rows> factorise(Matrix<Real, Rows, Columns, Bits> w,
                                    const Vector<Real, Columns>& weights) {
  Ldl<Real, Rows> factors;
  Pattern filled{Bits};  // a constant at each point of the unrolled loops
  BT_UNROLL
  for (int j = 0; j < Rows; ++j) {
    Vector<Real, Columns> weighted;
    ProductSum<Real> norm;
    BT_UNROLL
    for (int k = 0; k < Columns; ++k) {
      weighted[k] = filled.has(j, k) ? w(j, k) * weights[k] : Real{0};
      if (filled.has(j, k)) {
        norm.add(w(j, k), weighted[k]);
      }
    }
    factors.diagonal(j) = norm.value();
    const Real inverse = Real{1} / norm.value();
    BT_UNROLL
    for (int i = j + 1; i < Rows; ++i) {
      ProductSum<Real> overlap;
      BT_UNROLL
      for (int k = 0; k < Columns; ++k) {
        if (filled.has(i, k) && filled.has(j, k)) {
          overlap.add(w(i, k), weighted[k]);
        }
      }
      const Real factor = overlap.value() * inverse;
      factors.lower(i, j) = factor;
      BT_UNROLL
      for (int k = 0; k < Columns; ++k) {
        if (filled.has(j, k)) {
          w(i, k) = filled.has(i, k) ? fma(-factor, w(j, k), w(i, k)) : -factor * w(j, k);
          filled.add(i, k);
        }
      }
    }
  }
  return factors;
}

}  // namespace bt
