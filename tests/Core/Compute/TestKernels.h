#pragma once

#include "Core/Compute/Fused.h"
#include "Core/Compute/Items.h"
#include "Core/Compute/Ldl.h"
#include "Core/Compute/Random.h"
#include "Core/Compute/Records.h"
#include "Core/Compute/RowGather.h"

namespace bt {

enum class Function {
  sin,
  cos,
  wrapAngle,
  atan,
  atan2,
  acos,
  log,
  exp,
  pow,
  asinh,
  arithmetic,
  min,
  max,
  floor,
  round,
  copySign,
  compare,
  convert,
  end
};

template <int N>
BT_KERNEL Ints<N> bitOfEachLane(std::uint64_t bits) {
  int flags[N];
  for (int lane = 0; lane < N; ++lane) {
    flags[lane] = static_cast<int>(bits >> lane & 1);
  }
  return Items<N>{0, N}.load(Span<int>{flags, N});
}

template <RealLane Real>
BT_KERNEL Real evaluate(Function function, Real x, Real y) {
  switch (function) {
    case Function::sin:
      return sin(x);
    case Function::cos:
      return cos(x);
    case Function::wrapAngle:
      return wrapAngle(x);
    case Function::atan:
      return atan(x);
    case Function::atan2:
      return atan2(x, y);
    case Function::acos:
      return acos(x);
    case Function::log:
      return log(x);
    case Function::exp:
      return exp(x);
    case Function::pow:
      return pow(x, y);
    case Function::asinh:
      return asinh(x);
    case Function::arithmetic:
      return fma(x, y, -x) + sqrt(abs(x)) / y - x * fnma(x, y, y);
    case Function::min:
      return min(x, y);
    case Function::max:
      return max(x, y);
    case Function::floor:
      return floor(x);
    case Function::round:
      return round(x);
    case Function::copySign:
      return copySign(x, y);
    case Function::compare: {
      Real flags{0};
      const MaskOf<Real> masks[] = {x<y, x <= y, x> y,           x >= y,        x == y, x != y,
                                    isFinite(x) && !isFinite(y), x < y || y < 0};
      for (const MaskOf<Real> mask : masks) {
        flags += flags + oneIf<Real>(mask);
      }
      const Real ownBit = convert<ElementOf<Real>>(bitOfEachLane<widthOf<Real>>(laneBits(x < y)));
      return flags + flags + ownBit;
    }
    default: {
      const IntOf<Real> whole = convert<int>(clamp(x, -1000000, 1000000));
      return convert<ElementOf<Real>>(select(maskFor<IntOf<Real>>(y > 0), whole * 3, (whole >> 1) ^ 5));
    }
  }
}

template <class T>
constexpr KernelInfo infoFor(const char* inFloat, const char* inDouble) {
  return sizeof(T) == sizeof(float) ? KernelInfo{"compute_test", inFloat, Lanes::floats}
                                    : KernelInfo{"compute_test", inDouble, Lanes::doubles};
}

template <class T>
struct Evaluate {
  static constexpr KernelInfo info = infoFor<T>("EvaluateFloats", "EvaluateDoubles");
  Function function;
  Span<const T> x, y;
  Span<T> result;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    items.store(result, evaluate(function, items.load(x), items.load(y)));
  }
};

/// Each item draws until it is lucky, so that lanes finish at different times, and then draws a Gaussian.
template <class T>
struct DrawUntilLucky {
  static constexpr KernelInfo info = infoFor<T>("DrawFloats", "DrawDoubles");
  RandomKey<> key;
  Span<T> gaussian;
  Span<std::uint32_t> blocks;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    using Real = Lane<T, N>;
    RandomStream<Real> random{key.broadcast<N>().child(bitCast<std::uint32_t>(items.index()))};
    for (MaskOf<Real> unlucky{true}; any(unlucky);) {
      const Real number = random.uniform(unlucky);
      unlucky = unlucky && number > T{0.25};
    }
    items.store(gaussian, random.gaussian());
    items.store(blocks, random.position());
  }
};

struct alignas(16) Record {
  float values[8];
};

template <class T>
struct MoveData {
  static constexpr KernelInfo info = infoFor<T>("MoveFloats", "MoveDoubles");
  Span<const T> values;
  Span<const int> permutation;
  Span<Record> records;  ///< the second half of each is copied to the first
  Span<T> copied, gathered, scattered, fromRecords;
  Span<int> counts;  ///< of finite values, and of lanes that ever held another

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Lane<T, N> value = items.load(values);
    const Ints<N> where = items.load(permutation);
    items.store(copied, value);
    items.store(gathered, gather(values, where));
    items.scatter(scattered, where, value);
    items.count(counts[0], isFinite(value));
    fetchAdd(counts[1], all(isFinite(value)) ? 0 : 1);
    if constexpr (std::is_same_v<T, float>) {
      prefetch(records, where);
      const Quad<Floats<N>> quad = gatherQuad(records, where, 1);
      scatterQuad(records, where, 0, quad);
      items.store(fromRecords, quad.a + 2 * quad.b + 4 * quad.c + 8 * quad.d);
    }
  }
};

/// Carries a covariance through a sparse Jacobian in both forms. Element e of item i is at e * count + i.
struct CarryCovariance {
  static constexpr KernelInfo info{"compute_test", "CarryCovariance"};
  static constexpr std::uint64_t pattern = patternOf("x.x xx. ..x");
  static constexpr int elements = 12;
  int count;
  Span<const float> in;
  Span<float> out;

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    Matrix<Floats<N>, 3, 3, pattern> jacobian;
    Vector<Floats<N>, 3> weights;
    for (int e = 0; e < elements; ++e) {
      (e < 9 ? jacobian.elements[e] : weights[e - 9]) = items.load(in, e * count);
    }
    const auto covariance = expand(factorise(jacobian, weights));
    const auto factors = factorise(similarity(jacobian, covariance));
    for (int e = 0; e < 6; ++e) {
      items.store(out, covariance.elements[e], e * count);
      items.store(out, factors.packed.elements[e], (6 + e) * count);
    }
  }
};

/// Moves each item's records from place `from` to place `to` with their fields rotated, and picks that row.
struct MovePacked {
  static constexpr KernelInfo info{"compute_test", "MovePacked", Lanes::doubles};
  Span<const int> from, to;
  Span<const Packed<int>> ints;
  Span<const Packed<double>> reals;
  Span<const double> column;
  Span<Packed<int>> movedInts;
  Span<Packed<double>> movedReals;
  Span<double> picked;  ///< -1 for every fourth row

  template <int N>
  BT_KERNEL void operator()(Items<N> items) const {
    const Ints<N> row = items.load(from);
    const Quad<Ints<N>> whole = gatherPacked(ints, row);
    const Quad<Doubles<N>> real = gatherPacked(reals, row);
    scatterPacked(movedInts, items.load(to), Quad<Ints<N>>{whole.b, whole.c, whole.d, whole.a});
    scatterPacked(movedReals, items.load(to), Quad<Doubles<N>>{real.b, real.c, real.d, real.a});
    const auto wanted = (row & 3) != 0;
    const RowPicker<N> picker{select(wanted, row, 0), wanted, column.size()};
    items.store(picked, select(maskFor<Doubles<N>>(wanted), picker.load(column), -1.0));
  }
};

/// The same kernel with two vectors to a call. Its name is the other's without the first letter.
template <class Kernel>
struct Twice : Kernel {
  static constexpr KernelInfo info{"compute_test", Kernel::info.name + 1, Kernel::info.lanes, 8192, 2};
};

struct RecordOrder {
  static constexpr KernelInfo info{"compute_test", "RecordOrder", Lanes::one, 100};
  Span<int> next, order;

  BT_KERNEL void operator()(int item) const { order[fetchAdd(next[0], 1)] = item; }
};

struct NotExported {
  static constexpr KernelInfo info{"compute_test", "NotExported", Lanes::one};

  BT_KERNEL void operator()(int /*item*/) const {}
};

}  // namespace bt
