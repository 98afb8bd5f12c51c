// Lanes, maths, random streams and matrices: right on one lane, and the same bits on every backend.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <set>

#include "Core/Compute/Queue.h"
#include "Widths.h"

namespace bt {
namespace {

template <class T>
using Limits = std::numeric_limits<T>;

template <class T>
class Reals : public testing::Test {};
using RealTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(Reals, RealTypes);

template <class T>
bool sameBits(T a, T b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

template <class T>
std::vector<T> specialValues() {
  std::vector<T> values{Limits<T>::quiet_NaN()};
  for (const T size : {T{0}, Limits<T>::denorm_min(), Limits<T>::min(), T{0.5}, T{1}, T{2}, T{2.5}, T{3},
                       pi<T>, T{1000}, Limits<T>::max(), Limits<T>::infinity()}) {
    values.insert(values.end(), {size, -size});
  }
  return values;
}

template <class T>
std::vector<T> evaluateOn(const Width& width, Function function, const std::vector<T>& x,
                          const std::vector<T>& y) {
  Queue queue{width.device};
  const auto first = queue.upload(x);
  const auto second = queue.upload(y);
  auto result = queue.allocate<T>(first.size());
  width.launch(queue, first.size(), Evaluate<T>{function, first, second, result});
  return queue.download(result.span());
}

long double exactly(Function function, long double x, long double y) {
  switch (function) {
    case Function::sin:
      return std::sin(x);
    case Function::cos:
      return std::cos(x);
    case Function::atan:
      return std::atan(x);
    case Function::atan2:
      return std::atan2(x, y);
    case Function::acos:
      return std::acos(x);
    case Function::log:
      return std::log(x);
    case Function::exp:
      return std::exp(x);
    case Function::pow:
      return std::pow(x, y);
    default:
      return std::asinh(x);
  }
}

/// Infinite if only one of the two is NaN or overflows.
template <class T>
double ulpsBetween(T value, long double exact) {
  const auto nearest = static_cast<T>(exact);
  if (!std::isfinite(nearest) || !std::isfinite(value)) {
    return sameBits(value, nearest) ? 0 : Limits<double>::infinity();
  }
  const int exponent = std::max(std::ilogb(nearest), Limits<T>::min_exponent - 1);
  return static_cast<double>(std::ldexp(std::abs(value - exact), Limits<T>::digits - 1 - exponent));
}

TYPED_TEST(Reals, EveryBackendGivesTheBitsOfPlainHostCode) {
  using T = TypeParam;
  std::vector<T> x;
  std::vector<T> y;
  for (const T a : specialValues<T>()) {
    for (const T b : specialValues<T>()) {
      x.push_back(a);
      y.push_back(b);
    }
  }
  std::mt19937_64 engine{1};
  std::normal_distribution<T> ordinary{0, 3};
  for (int i = 0; i < 1001; ++i) {
    x.insert(x.end(), {ordinary(engine), bitCast<T>(static_cast<detail::WordOf<T>>(engine()))});
    y.insert(y.end(), {ordinary(engine), ordinary(engine)});
  }
  for (const Width& width : everyWidth()) {
    for (int code = 0; code < static_cast<int>(Function::end); ++code) {
      const auto function = static_cast<Function>(code);
      const std::vector<T> result = evaluateOn(width, function, x, y);
      for (std::size_t i = 0; i < x.size(); ++i) {
        ASSERT_PRED2(sameBits<T>, result[i], evaluate(function, x[i], y[i]))
            << labelOf(width) << ", function " << code << " of " << x[i] << ", " << y[i];
      }
    }
  }
}

TYPED_TEST(Reals, FunctionsAreWithinTwoUlp) {
  using T = TypeParam;
  struct Sweep {
    Function function;
    double low, high;
    bool logarithmic = false;
    double yLimit = 1;
  };
  const double top = std::log(Limits<T>::max());
  const double bottom = std::log(Limits<T>::denorm_min());
  const double largestAngle = detail::RealFormat<T>::largestAngle;
  const Device device{{.backend = "cpu"}};
  std::mt19937_64 engine{2};
  for (const Sweep& sweep : std::vector<Sweep>{{Function::sin, -7, 7},
                                               {Function::cos, -7, 7},
                                               {Function::sin, bottom, 0, true},
                                               {Function::cos, -largestAngle, largestAngle},
                                               {Function::atan, -3, 3},
                                               {Function::atan, bottom, top, true},
                                               {Function::atan2, -1, 1},
                                               {Function::acos, -1, 1},
                                               {Function::acos, 0.999, 1},
                                               {Function::log, 0.5, 2},
                                               {Function::log, bottom, top, true},
                                               {Function::exp, bottom - 2, top + 2},
                                               {Function::asinh, -3, 3},
                                               {Function::asinh, bottom, top, true},
                                               {Function::pow, 0.5, 2, false, 2 * top},
                                               {Function::pow, bottom, top, true}}) {
    std::vector<T> x(20000);
    std::vector<T> y(x.size());
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double drawn = std::uniform_real_distribution{sweep.low, sweep.high}(engine);
      x[i] = static_cast<T>(sweep.logarithmic ? std::exp(drawn) : drawn);
      y[i] = static_cast<T>(std::uniform_real_distribution{-sweep.yLimit, sweep.yLimit}(engine));
    }
    const std::vector<T> result = evaluateOn(Width{device}, sweep.function, x, y);
    for (std::size_t i = 0; i < x.size(); ++i) {
      ASSERT_LT(ulpsBetween(result[i], exactly(sweep.function, x[i], y[i])), 2)
          << "function " << static_cast<int>(sweep.function) << " of " << x[i] << ", " << y[i];
    }
  }
}

TYPED_TEST(Reals, ZerosInfinitiesAndNanActAsInTheCLibrary) {
  using T = TypeParam;
  for (const Function function : {Function::atan, Function::atan2, Function::acos, Function::log,
                                  Function::exp, Function::pow, Function::asinh}) {
    for (const T x : specialValues<T>()) {
      for (const T y : specialValues<T>()) {
        if (function == Function::pow && x < 0 && std::floor(y) != y) {
          EXPECT_TRUE(std::isnan(pow(x, y)));  // C makes an exception of -infinity
        } else {
          EXPECT_LT(ulpsBetween(evaluate(function, x, y), exactly(function, x, y)), 2)
              << "function " << static_cast<int>(function) << " of " << x << ", " << y;
        }
      }
    }
  }
  for (const T x : {Limits<T>::quiet_NaN(), Limits<T>::infinity(), -Limits<T>::max()}) {
    EXPECT_TRUE(std::isnan(sin(x)) && std::isnan(cos(x))) << x;
  }
}

TYPED_TEST(Reals, WrappedAnglesAreInRangeAndPointTheSameWay) {
  using T = TypeParam;
  for (const T x : {-pi<T>, T{-1}, T{0}, Limits<T>::min(), pi<T>}) {
    EXPECT_EQ(wrapAngle(x), x);
  }
  for (int multiple = -1000; multiple <= 1000; ++multiple) {
    const T edge = static_cast<T>(multiple) * pi<T>;
    for (const T x :
         {std::nextafter(edge, -Limits<T>::max()), edge, std::nextafter(edge, Limits<T>::max()), edge + 1}) {
      const long double wrapped = wrapAngle(x);
      ASSERT_LE(std::abs(wrapped), pi<T>) << x;
      ASSERT_LE(std::abs(std::sin((wrapped - x) / 2)), (2 + std::abs(x)) * Limits<T>::epsilon()) << x;
    }
  }
  EXPECT_LE(abs(wrapAngle(T{1e30F})), pi<T>);
  EXPECT_LE(abs(wrapAngle(-Limits<T>::max())), pi<T>);
  EXPECT_TRUE(std::isnan(wrapAngle(Limits<T>::infinity())));
  EXPECT_TRUE(std::isnan(wrapAngle(Limits<T>::quiet_NaN())));
}

TYPED_TEST(Reals, TailsNeitherSeeNorTouchWhatLiesBeyondTheEnd) {
  using T = TypeParam;
  constexpr int room = 40;
  std::mt19937 engine{3};
  for (const Width& width : everyWidth()) {
    for (int count = 0; count <= 33; ++count) {
      SCOPED_TRACE(labelOf(width) + ", items: " + std::to_string(count));
      std::vector<T> values(room, Limits<T>::quiet_NaN());
      std::vector<int> permutation(room, Limits<int>::max());
      std::iota(values.begin(), values.begin() + count, T{100});
      std::iota(permutation.begin(), permutation.begin() + count, 0);
      std::shuffle(permutation.begin(), permutation.begin() + count, engine);
      std::vector<Record> records(count);
      for (int i = 0; i < count; ++i) {
        std::iota(std::begin(records[i].values), std::end(records[i].values), static_cast<float>(10 * i));
      }

      Queue queue{width.device};
      const auto in = queue.upload(values);
      const auto where = queue.upload(permutation);
      auto table = queue.upload(records);
      auto out = queue.upload(std::vector<T>(4 * room, -1));
      auto counts = queue.zeros<int>(2);
      const auto part = [&](int index) { return out.span().slice(index * room, count); };
      width.launch(queue, count,
                   MoveData<T>{in.span().first(count), where.span().first(count), table, part(0), part(1),
                               part(2), part(3), counts});

      std::vector<T> expected(4 * room, -1);
      for (int i = 0; i < count; ++i) {
        expected[i] = values[i];
        expected[room + i] = values[permutation[i]];
        expected[2 * room + permutation[i]] = values[i];
        if constexpr (std::is_same_v<T, float>) {
          const float* record = records[permutation[i]].values;
          expected[3 * room + i] = record[4] + 2 * record[5] + 4 * record[6] + 8 * record[7];
        }
      }
      EXPECT_EQ(queue.download(out.span()), expected);
      EXPECT_EQ(queue.download(counts.span()), (std::vector{count, 0}));
      if constexpr (std::is_same_v<T, float>) {
        for (const Record& record : queue.download(table.span())) {
          EXPECT_TRUE(std::equal(record.values, record.values + 4, record.values + 4));
        }
      }
    }
  }
}

using Block = std::array<std::uint32_t, 4>;

Block wordsOf(const RandomBlock<1>& block) {
  return std::to_array(block.word);
}

TEST(Random, ThreefryGivesTheKnownAnswersOfRandom123) {
  EXPECT_EQ(wordsOf(threefry<1>({}, {})), (Block{0x531c7e4f, 0x39491ee5, 0x2c855a92, 0x3d6abf9a}));
  const RandomBlock<1> ones{{~0U, ~0U, ~0U, ~0U}};
  EXPECT_EQ(wordsOf(threefry(ones, ones)), (Block{0xc4189358, 0x1c9cc83a, 0xd5881c67, 0x6a0a89e0}));
  EXPECT_EQ(wordsOf(threefry<1>({{0xa4093822, 0x299f31d0, 0x082efa98, 0xec4e6c89}},
                                {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}})),
            (Block{0x4aa71d8f, 0x734738c2, 0x431fc6a8, 0xae6debf1}));
}

TEST(Random, SeedsLabelsEventsAndChildrenShareNoBlock) {
  const std::vector<std::uint64_t> numbers{0, 1, 2, std::uint64_t{1} << 32, ~std::uint64_t{0}};
  std::set<Block> seen;
  for (const std::uint64_t seed : numbers) {
    for (const char* label : {"gun", "hits"}) {
      for (const std::uint64_t event : numbers) {
        const RandomKey<> key = moduleKey(seed, label).forEvent(event);
        for (const RandomKey<>& relative :
             {key, key.child(0), key.child(1), key.child(0, 1), key.child(0).child(0)}) {
          RandomStream<float> random{relative};
          ASSERT_TRUE(seen.insert(wordsOf(relative.bits)).second);
          ASSERT_TRUE(seen.insert(wordsOf(random.block())).second);
          ASSERT_TRUE(seen.insert(wordsOf(random.block())).second);
        }
      }
    }
  }
}

TEST(Random, UniformsAreNeverZeroOrOne) {
  EXPECT_EQ(detail::openUnit<1>(0), 0x1p-24F);
  EXPECT_EQ(detail::openUnit<1>(~0U), 1 - 0x1p-24F);
  EXPECT_EQ(detail::openUnit<1>(0, 0), 0x1p-53);
  EXPECT_EQ(detail::openUnit<1>(~0U, ~0U), 1 - 0x1p-53);
}

/// Kolmogorov's distance from the uniform distribution, times the root of the sample's size.
double distanceFromUniform(std::vector<double> sample) {
  std::ranges::sort(sample);
  const auto size = static_cast<double>(sample.size());
  double largest = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    largest = std::max(largest, std::abs(sample[i] - (static_cast<double>(i) + 0.5) / size));
  }
  return largest * std::sqrt(size);
}

TYPED_TEST(Reals, RandomNumbersFollowTheirDistributions) {
  RandomStream<TypeParam> random{moduleKey(4, "test")};
  const auto normalShare = [](double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; };
  std::vector<double> flat;
  std::vector<double> normal;
  std::vector<double> normalSums;  // Gaussian only if the two of a pair are independent
  for (int i = 0; i < 10000; ++i) {
    const auto uniforms = random.uniforms();
    flat.insert(flat.end(), std::begin(uniforms.value), std::end(uniforms.value));
    const auto [first, second] = random.gaussians();
    normal.insert(normal.end(), {normalShare(first), normalShare(second)});
    normalSums.push_back(normalShare((first + second) / std::sqrt(2.0)));
  }
  for (const auto* sample : {&flat, &normal, &normalSums}) {
    EXPECT_LT(distanceFromUniform(*sample), 1.95);  // p = 0.001
  }
}

TYPED_TEST(Reals, MaskedDrawsLeaveOtherLanesWhereTheyWere) {
  using T = TypeParam;
  constexpr int count = 203;
  const RandomKey<> key = moduleKey(5, "test").forEvent(7);
  std::vector<T> expected;
  std::vector<std::uint32_t> expectedBlocks;
  for (std::uint32_t item = 0; item < count; ++item) {
    RandomStream<T> random{key.child(item)};
    while (random.uniform() > T{0.25}) {
    }
    RandomStream<T> resumed{key.child(item), random.position()};
    expected.push_back(resumed.gaussian());
    expectedBlocks.push_back(resumed.position());
  }
  for (const Width& width : everyWidth()) {
    Queue queue{width.device};
    auto gaussian = queue.allocate<T>(count);
    auto blocks = queue.allocate<std::uint32_t>(count);
    width.launch(queue, count, DrawUntilLucky<T>{key, gaussian, blocks});
    EXPECT_EQ(queue.download(gaussian.span()), expected) << labelOf(width);
    EXPECT_EQ(queue.download(blocks.span()), expectedBlocks) << labelOf(width);
  }
}

using Plain = std::vector<std::vector<double>>;

template <class M>
Plain plain(const M& matrix, int rows, int columns) {
  Plain result(rows, std::vector<double>(columns));
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) {
      result[i][j] = M::has(i, j) ? matrix(i, j) : 0;
    }
  }
  return result;
}

Plain times(const Plain& a, const Plain& b, bool transposeB = false) {
  Plain result(a.size(), std::vector<double>(transposeB ? b.size() : b[0].size()));
  for (std::size_t i = 0; i < result.size(); ++i) {
    for (std::size_t j = 0; j < result[i].size(); ++j) {
      for (std::size_t k = 0; k < a[i].size(); ++k) {
        result[i][j] += a[i][k] * (transposeB ? b[j][k] : b[k][j]);
      }
    }
  }
  return result;
}

/// Elements are of order 1 and sums have a few terms, so float's rounding stays below 1e-5.
template <class M>
void expectClose(const M& matrix, const Plain& expected) {
  const Plain values = plain(matrix, static_cast<int>(expected.size()), static_cast<int>(expected[0].size()));
  for (std::size_t i = 0; i < expected.size(); ++i) {
    for (std::size_t j = 0; j < expected[i].size(); ++j) {
      ASSERT_NEAR(values[i][j], expected[i][j], 1e-5) << i << ", " << j;
    }
  }
}

/// With NaN outside the pattern, which must never be read.
template <int Rows, int Columns, std::uint64_t Bits = densePattern>
Matrix<float, Rows, Columns, Bits> randomMatrix(std::mt19937& engine) {
  Matrix<float, Rows, Columns, Bits> matrix{};
  for (int i = 0; i < Rows; ++i) {
    for (int j = 0; j < Columns; ++j) {
      matrix(i, j) = matrix.has(i, j) ? std::uniform_real_distribution<float>{-1, 1}(engine)
                                      : Limits<float>::quiet_NaN();
    }
  }
  return matrix;
}

TEST(Matrices, SparseProductsEqualPlainArithmetic) {
  std::mt19937 engine{6};
  for (int trial = 0; trial < 50; ++trial) {
    const auto a = randomMatrix<3, 4, patternOf("x..x .x.. xx.x")>(engine);
    const auto b = randomMatrix<4, 2, patternOf("x. .x xx x.")>(engine);
    const auto column = randomMatrix<4, 1>(engine);
    SymMatrix<float, 4> covariance{};
    std::ranges::copy(randomMatrix<2, 5>(engine).elements, covariance.elements);
    const Plain plainA = plain(a, 3, 4);

    expectClose(a * b, times(plainA, plain(b, 4, 2)));
    expectClose(a * covariance, times(plainA, plain(covariance, 4, 4)));
    expectClose(similarity(a, covariance), times(times(plainA, plain(covariance, 4, 4)), plainA, true));
    const auto image = a * Vector<float, 4>{{column(0, 0), column(1, 0), column(2, 0), column(3, 0)}};
    expectClose(Matrix<float, 3, 1>{{image[0], image[1], image[2]}}, times(plainA, plain(column, 4, 1)));

    Plain both = plain(b, 4, 2);
    for (int i = 0; i < 4; ++i) {
      both[i].push_back(column(i, 0));
    }
    expectClose(sideBySide(b, column), both);
  }
  EXPECT_EQ(dot(2.0F, 3.0F, 4.0F, 5.0F), 26);
}

TEST(Matrices, FactorsMultiplyBackToTheirMatrix) {
  std::mt19937 engine{7};
  const Vector<float, 6> weights{{1, 0.5F, 2, 0.1F, 1, 0.3F}};
  for (int trial = 0; trial < 50; ++trial) {
    const auto w = randomMatrix<4, 6, patternOf("x...x. xx.... ..x.xx .xxx..")>(engine);
    Plain weighted = plain(w, 4, 6);
    for (auto& row : weighted) {
      std::ranges::transform(row, weights.elements, row.begin(), std::multiplies{});
    }
    const Plain expected = times(weighted, plain(w, 4, 6), true);
    expectClose(weightedSquare(w, weights), expected);
    expectClose(expand(factorise(w, weights)), expected);
    expectClose(expand(factorise(weightedSquare(w, weights))), expected);
  }
  EXPECT_LT(factorise(SymMatrix<float, 2>{{1, 2, 1}}).diagonal(1), 0);
}

TEST(Matrices, GramSchmidtKeepsWhatThePlainSquareLoses) {
  const Matrix<float, 2, 2> w{{1, 0, 1, 1}};
  const Vector<float, 2> weights{{1, 1e-10F}};
  EXPECT_EQ(factorise(weightedSquare(w, weights)).diagonal(1), 0);
  EXPECT_FLOAT_EQ(factorise(w, weights).diagonal(1), 1e-10F);
}

TEST(Matrices, EveryBackendGivesTheSameBits) {
  constexpr int count = 37;
  std::mt19937 engine{8};
  std::vector<float> values(std::size_t{CarryCovariance::elements} * count);
  std::ranges::generate(values, [&] { return std::uniform_real_distribution<float>{0.5, 2}(engine); });
  std::vector<float> onScalar;
  for (const Device& device : everyDevice()) {
    Queue queue{device};
    const auto in = queue.upload(values);
    auto out = queue.allocate<float>(in.size());
    queue.launch(count, CarryCovariance{count, in, out});
    if (device.backend() == Backend::scalar) {
      onScalar = queue.download(out.span());
    }
    EXPECT_EQ(queue.download(out.span()), onScalar) << labelOf(device);
  }
}

}  // namespace
}  // namespace bt
