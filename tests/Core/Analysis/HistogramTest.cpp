#include "Core/Analysis/Histogram.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "Core/Base/Error.h"

namespace bt {
namespace {

using Limits = std::numeric_limits<double>;

double sumOf(const std::vector<double>& terms) {
  ExactSum sum;
  for (const double term : terms) {
    sum.add(term);
  }
  return sum.value();
}

double anySize(std::mt19937_64& engine, int lowestExponent, int highestExponent) {
  const double mantissa = std::uniform_real_distribution<double>{-1, 1}(engine);
  return std::ldexp(mantissa, std::uniform_int_distribution{lowestExponent, highestExponent}(engine));
}

std::string saved(const Histogram& histogram) {
  SumsWriter words;
  histogram.save(words);
  return words.bytes();
}

TEST(ExactSum, TwoTermsRoundAsTheProcessorDoes) {
  std::mt19937_64 engine{1};
  for (int trial = 0; trial < 20000; ++trial) {
    const int exponent = std::uniform_int_distribution{-1074, 960}(engine);
    const double a = anySize(engine, exponent, exponent + 60);
    const double b = anySize(engine, exponent, exponent + 60);
    ASSERT_EQ(sumOf({a, b}), a + b) << a << " + " << b;
  }
  EXPECT_EQ(sumOf({1, 0x1p-53}), 1);
  EXPECT_EQ(sumOf({1, 0x1p-53, 0x1p-1000}), 1 + 0x1p-52);
  EXPECT_EQ(sumOf({-1, -0x1p-53, 0x1p-1000}), -1);
}

TEST(ExactSum, TermsOfEverySizeCancelExactly) {
  std::mt19937_64 engine{2};
  for (const double survivor : {0.0, -0.1, Limits::denorm_min(), Limits::max()}) {
    std::vector<double> terms{survivor};
    for (int i = 0; i < 500; ++i) {
      const double term = anySize(engine, -1074, 1023);
      terms.insert(terms.end(), {term, -term});
    }
    std::ranges::shuffle(terms, engine);
    EXPECT_EQ(sumOf(terms), survivor);
  }
}

TEST(ExactSum, InfinitiesAndNanActAsInAPlainSum) {
  EXPECT_EQ(sumOf({1, -Limits::infinity()}), -Limits::infinity());
  EXPECT_EQ(sumOf({Limits::max(), Limits::max()}), Limits::infinity());
  EXPECT_TRUE(std::isnan(sumOf({Limits::infinity(), -Limits::infinity()})));
  EXPECT_TRUE(std::isnan(sumOf({1, Limits::quiet_NaN()})));
}

TEST(Histogram, EachValueGoesToOneBin) {
  Histogram histogram{"h", "", {0, 1, 2}};
  for (const double x :
       {-1.0, 0.0, std::nextafter(1.0, 0.0), 1.0, 2.0, Limits::infinity(), Limits::quiet_NaN()}) {
    histogram.fill(x);
  }
  std::vector<std::int64_t> entries;
  for (const Moments& bin : histogram.bins()) {
    entries.push_back(bin.entries);
  }
  EXPECT_EQ(entries, (std::vector<std::int64_t>{1, 2, 1, 2}));
  EXPECT_EQ(histogram.unplaced().entries, 1);
}

TEST(Histogram, MomentsTakeWeightsOfEitherSign) {
  Histogram histogram{"h", "", {0, 4}};
  histogram.fill(1, 3);
  histogram.fill(5, 1);
  histogram.fill(1, -2);
  EXPECT_EQ(histogram.total().mean(), 3);
  EXPECT_EQ(histogram.total().width(), 2);
  EXPECT_EQ(histogram.total().sumW2.value(), 14);
}

TEST(Histogram, OrderAndGroupingOfFillsDoNotMatter) {
  std::mt19937_64 engine{3};
  const Histogram empty{"h", "", evenEdges(5, -1, 1)};
  std::vector<std::pair<double, double>> fills(2000);
  Histogram whole = empty;
  for (auto& [x, weight] : fills) {
    x = anySize(engine, 0, 1);
    weight = anySize(engine, -100, 100);
    whole.fill(x, weight);
  }
  std::ranges::shuffle(fills, engine);
  std::vector<Histogram> parts(7, empty);
  for (const auto& [x, weight] : fills) {
    parts[engine() % parts.size()].fill(x, weight);
  }
  Histogram merged = empty;
  Histogram loaded = empty;
  for (const Histogram& part : parts) {
    merged.merge(part);
    const std::string bytes = saved(part);
    SumsReader words{bytes};
    loaded.load(words);
  }
  EXPECT_TRUE(saved(merged) == saved(whole));
  EXPECT_TRUE(saved(loaded) == saved(whole));
  EXPECT_EQ(loaded.total().mean(), whole.total().mean());
}

TEST(Histogram, RefusesBadEdgesAndOtherBins) {
  for (const auto& edges :
       std::vector<std::vector<double>>{{}, {1}, {1, 1}, {2, 1}, {0, Limits::quiet_NaN()}}) {
    EXPECT_THROW(Histogram("h", "", edges), InputError);
  }
  Histogram histogram{"h", "", {0, 1}};
  const Histogram other{"h", "", {0, 2}};
  const std::string bytes = saved(other);
  SumsReader words{bytes};
  EXPECT_THROW(histogram.merge(other), InputError);
  EXPECT_THROW(histogram.load(words), InputError);
}

TEST(Histogram, SharesHaveBinomialErrors) {
  Histogram part{"part", "", {0, 1}};
  Histogram whole = part;
  for (int i = 0; i < 100; ++i) {
    whole.fill(0.5, 3);
    if (i < 80) {
      part.fill(0.5, 3);
    }
  }
  const Estimate share = shareOf("share", "", part, whole);
  EXPECT_DOUBLE_EQ(share.values[1], 0.8);
  EXPECT_NEAR(share.errors[1], std::sqrt(0.8 * 0.2 / 100), 1e-12);
  EXPECT_TRUE(std::isnan(share.values[0]));
}

}  // namespace
}  // namespace bt
