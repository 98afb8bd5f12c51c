#include "Core/Analysis/Histogram.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "Core/Base/Error.h"
#include "Core/Base/Names.h"

namespace bt {
namespace {

void saveMoments(const Moments& moments, SumsWriter& words) {
  words.put(moments.entries);
  if (moments.entries > 0) {
    for (const ExactSum* sum : {&moments.sumW, &moments.sumW2, &moments.sumWX, &moments.sumWX2}) {
      sum->save(words);
    }
  }
}

Moments loadMoments(SumsReader& words) {
  Moments moments{.entries = words.nextCount()};
  if (moments.entries > 0) {
    for (ExactSum* sum : {&moments.sumW, &moments.sumW2, &moments.sumWX, &moments.sumWX2}) {
      *sum = ExactSum::load(words);
    }
  }
  return moments;
}

std::int64_t fingerprint(const std::vector<double>& edges) {
  const std::string_view bytes{reinterpret_cast<const char*>(edges.data()), edges.size() * sizeof(double)};
  return static_cast<std::int64_t>(hashName(bytes));
}

void checkSameEdges(const Histogram& a, const Histogram& b) {
  if (a.edges() != b.edges()) {
    throw InputError(concat("the histograms '", a.name(), "' and '", b.name(), "' have different bins"));
  }
}

}  // namespace

void Moments::add(double x, double weight) {
  ++entries;
  sumW.add(weight);
  sumW2.add(weight * weight);
  sumWX.add(weight * x);
  sumWX2.add(weight * x * x);
}

void Moments::merge(const Moments& other) {
  entries += other.entries;
  sumW.merge(other.sumW);
  sumW2.merge(other.sumW2);
  sumWX.merge(other.sumWX);
  sumWX2.merge(other.sumWX2);
}

double Moments::mean() const {
  const double weight = sumW.value();
  return weight != 0 ? sumWX.value() / weight : 0;
}

double Moments::width() const {
  const double weight = sumW.value();
  return weight != 0 ? std::sqrt(std::max(sumWX2.value() / weight - mean() * mean(), 0.0)) : 0;
}

Histogram::Histogram(std::string name, std::string title, std::vector<double> edges)
    : name_{std::move(name)}, title_{std::move(title)}, edges_{std::move(edges)}, bins_(edges_.size() + 1) {
  checkEdges(name_, edges_);
}

void Histogram::fill(double x, double weight) {
  if (std::isnan(x)) {
    unplaced_.add(0, weight);
  } else {
    bins_[std::ranges::upper_bound(edges_, x) - edges_.begin()].add(x, weight);
  }
}

void Histogram::merge(const Histogram& other) {
  checkSameEdges(*this, other);
  for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
    bins_[bin].merge(other.bins_[bin]);
  }
  unplaced_.merge(other.unplaced_);
}

Moments Histogram::total() const {
  Moments all;
  for (const Moments& bin : bins_) {
    all.merge(bin);
  }
  return all;
}

void Histogram::save(SumsWriter& words) const {
  words.put(fingerprint(edges_));
  for (const Moments& bin : bins_) {
    saveMoments(bin, words);
  }
  saveMoments(unplaced_, words);
}

void Histogram::load(SumsReader& words) {
  words.expect(fingerprint(edges_));
  for (Moments& bin : bins_) {
    bin.merge(loadMoments(words));
  }
  unplaced_.merge(loadMoments(words));
}

void checkEdges(const std::string& name, const std::vector<double>& edges) {
  if (edges.size() < 2 || !std::ranges::all_of(edges, [](double edge) { return std::isfinite(edge); }) ||
      std::ranges::adjacent_find(edges, std::greater_equal{}) != edges.end()) {
    throw InputError(concat("'", name, "' needs two edges or more, finite and rising"));
  }
}

std::vector<double> evenEdges(int bins, double low, double high) {
  std::vector<double> edges;
  for (int edge = 0; edge <= bins; ++edge) {
    edges.push_back((low * (bins - edge) + high * edge) / bins);
  }
  return edges;
}

Estimate shareOf(std::string name, std::string title, const Histogram& part, const Histogram& whole) {
  checkSameEdges(part, whole);
  Estimate estimate{std::move(name), std::move(title), whole.edges()};
  for (std::size_t bin = 0; bin < whole.bins().size(); ++bin) {
    const Moments& some = part.bins()[bin];
    const Moments& all = whole.bins()[bin];
    const double weight = all.sumW.value();
    const double share = weight != 0 ? some.sumW.value() / weight : std::numeric_limits<double>::quiet_NaN();
    const double variance = (1 - 2 * share) * some.sumW2.value() + share * share * all.sumW2.value();
    estimate.values.push_back(share);
    estimate.errors.push_back(std::sqrt(std::abs(variance)) / std::abs(weight));
  }
  return estimate;
}

}  // namespace bt
