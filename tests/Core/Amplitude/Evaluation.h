#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "Core/Amplitude/MatrixElement.h"
#include "Core/Amplitude/TrialPoints.h"
#include "Core/Compute/FourVector.h"

namespace bt {

using Ids = std::vector<int>;
using Momentum = FourVector<double>;
using Point = std::vector<Momentum>;
using Points = std::vector<Point>;

inline Points pointsFor(const Ids& ids, int count, const StandardModel& model = {}) {
  const std::vector<double> values = trialPoints(model, ids, count, ids.size());
  Points points(count);
  for (int point = 0; point < count; ++point) {
    for (std::size_t row = 0; row < 4 * ids.size(); row += 4) {
      const auto at = [&](int component) { return values[(row + component) * count + point]; };
      points[point].push_back({at(0), {at(1), at(2), at(3)}});
    }
  }
  return points;
}

/// Points on a device, with NaN between the rows.
struct Uploaded {
  Uploaded(Queue& queue, const Points& points) : count{static_cast<int>(points.size())}, stride{count + 3} {
    std::vector<double> host(4 * points[0].size() * stride, std::nan(""));
    for (int point = 0; point < count; ++point) {
      int row = 0;
      for (const Momentum& momentum : points[point]) {
        for (const double value : {momentum.e, momentum.p.x, momentum.p.y, momentum.p.z}) {
          host[row++ * stride + point] = value;
        }
      }
    }
    values = queue.upload(host);
  }

  PointMomenta momenta() const { return {values, stride, count}; }

  int count, stride;
  Buffer<double> values;
};

/// One event's labels, leg by leg.
struct Labels {
  std::vector<int> colour, anticolour, helicity;

  bool operator==(const Labels&) const = default;
};

struct Evaluator {
  /// Summed if there are no terms.
  std::vector<double> squared(const MatrixElement& element, const Points& points,
                              const std::vector<int>& terms = {}) const {
    Queue queue{device};
    const Uploaded uploaded{queue, points};
    const Buffer<int> ownTerms = queue.upload(terms);
    Buffer<double> results = queue.allocate<double>(uploaded.count);
    if (terms.empty()) {
      element.summed(queue, uploaded.momenta(), results);
    } else {
      element.sampled(queue, uploaded.momenta(), ownTerms, results);
    }
    return queue.download(results.span());
  }

  double squared(const Ids& ids, const Point& point, const StandardModel& model = {}) const {
    return squared(MatrixElement{model, ids}, {point})[0];
  }

  /// The random numbers are an even lattice, so that frequencies are good to about one in the count.
  std::vector<Labels> labels(const MatrixElement& element, const Points& points,
                             const std::vector<int>& terms = {}) const {
    Queue queue{device};
    const Uploaded uploaded{queue, points};
    const int count = uploaded.count;
    std::vector<double> lattice(2 * points.size());
    for (int point = 0; point < count; ++point) {
      lattice[point] = (point + 0.5) / count;
      lattice[count + point] = std::fmod((point + 0.5) * 0.6180339887498949, 1.0);
    }
    const Buffer<double> uniforms = queue.upload(lattice);
    const Buffer<int> ownTerms = queue.upload(terms);
    const int size = static_cast<int>(points[0].size()) * uploaded.stride;
    Buffer<int> all = queue.allocate<int>(3 * size);
    const auto part = [&](int index) { return all.span().slice(index * size, size); };
    element.label(queue, uploaded.momenta(), ownTerms, uniforms, {part(0), part(1), part(2)});
    const std::vector<int> host = queue.download(all.span());
    std::vector<Labels> events(count);
    for (int point = 0; point < count; ++point) {
      for (int place = point; place < size; place += uploaded.stride) {
        events[point].colour.push_back(host[place]);
        events[point].anticolour.push_back(host[size + place]);
        events[point].helicity.push_back(host[2 * size + place]);
      }
    }
    return events;
  }

  Device device{{.backend = "cpu"}};
};

/// 2 p_i.p_j of physical momenta.
inline double invariant(const Point& point, int i, int j) {
  return 2 * dot(point[i], point[j]);
}

/// Up to six partons of any flavour, maybe with leptons, in any order.
inline Ids randomSubprocess(std::mt19937& engine) {
  const auto below = [&](int end) { return static_cast<int>(engine() % end); };
  Ids ids;
  for (int lines = 1 + below(3); lines > 0; --lines) {
    const int flavour = std::array{1, 2, 5, 6}[below(4)];
    ids.insert(ids.end(), {flavour, -flavour});
  }
  ids.resize(ids.size() + below(7 - static_cast<int>(ids.size())), 21);
  if (const int lepton = 11 + below(3); lepton == 13) {
    const int towardsUp = ids[0] % 2 == 0 ? -1 : 1;  // a W: the first line changes its flavour
    ids[0] += towardsUp;
    ids.insert(ids.end(), {13 * towardsUp, -14 * towardsUp});
  } else if (below(3) > 0) {
    ids.insert(ids.end(), {lepton, -lepton});
  }
  ids.resize(std::max<std::size_t>(ids.size(), 4), 21);
  std::ranges::shuffle(ids, engine);
  for (const int incoming : {0, 1}) {
    ids[incoming] *= ids[incoming] == 21 ? 1 : -1;
  }
  return ids;
}

/// Every kind of line and vertex, with identical quarks and crossed leptons, and some at random.
inline std::vector<Ids> assortedSubprocesses() {
  std::vector<Ids> subprocesses{{21, 21, 21, 21, 21},        {21, 21, 21, 21, 21, 21},
                                {21, 21, 6, -6, 21, 21},     {2, 21, 6, -6, 2},
                                {6, 21, 6, 21, 21},          {21, 21, 6, -6, 6, -6},
                                {2, 2, 2, 2, 21, 21},        {2, -2, 2, -2, 1, -1, 21},
                                {2, 21, -11, 11, 2, 21},     {1, 1, 14, -14, 1, 1, 21},
                                {2, -1, -11, 12, 1, -1, 21}, {2, 2, -15, 16, 2, 1, 2, -2},
                                {-11, 11, 6, -6, 21, 21},    {11, 2, 12, 1, 21},
                                {2, -1, -13, 14, 6, -6, 21}, {21, 21, 11, -12, 6, -5, 21},
                                {21, 5, 11, -12, 6, 5, -5},  {11, 6, 12, 5}};
  std::mt19937 engine{3};
  std::generate_n(std::back_inserter(subprocesses), 40, [&] { return randomSubprocess(engine); });
  return subprocesses;
}

}  // namespace bt
