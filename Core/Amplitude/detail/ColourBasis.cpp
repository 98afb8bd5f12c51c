#include "Core/Amplitude/detail/ColourBasis.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "Core/Amplitude/detail/ColourFlows.h"

namespace bt::amplitude {
namespace {

/// The gluons that take every place in the orderings: without quarks, the last two stay at the ends.
int movingGluons(const Legs& legs) {
  return legs.quarkLines() == 0 ? legs.gluons - 2 : legs.gluons;
}

/// Whether the lines form brackets that neither cross nor close before they open.
bool isNested(const Legs& legs, const Primitive& primitive) {
  Ordering awaited{};
  int depth = 0;
  for (int place = 1; place < legs.partonCount() - 1; ++place) {
    const int parton = primitive.ordering[place];
    if (legs.partons[parton].opensLine()) {
      awaited[depth++] = legs.pairings[primitive.pairing].partner[parton];
    } else if (!legs.partons[parton].isGluon()) {
      if (depth == 0 || awaited[depth - 1] != parton) {
        return false;
      }
      --depth;
    }
  }
  return true;
}

/// Appends the primitive with each choice of exchanges of gluons 2 i and 2 i + 1, if it has them all in
/// order.
void addGroup(std::vector<Primitive>& primitives, const Primitive& first, int exchanges, int count) {
  Ordering placeOf{};
  for (int place = 0; place < count; ++place) {
    placeOf[first.ordering[place]] = place;
  }
  for (int pair = 0; pair < exchanges; ++pair) {
    if (placeOf[2 * pair] > placeOf[2 * pair + 1]) {
      return;
    }
  }
  for (int member = 0; member < 1 << exchanges; ++member) {
    Ordering& ordering = primitives.emplace_back(first).ordering;
    for (int pair = 0; pair < exchanges; ++pair) {
      if ((member >> pair & 1) != 0) {
        std::swap(ordering[placeOf[2 * pair]], ordering[placeOf[2 * pair + 1]]);
      }
    }
  }
}

std::vector<Primitive> findPrimitives(const Legs& legs, int exchanges) {
  const int count = legs.partonCount();
  const bool hasQuarks = legs.quarkLines() > 0;
  const int first =
      hasQuarks ? std::ranges::find_if(legs.partons, &Leg::opensLine) - legs.partons.begin() : count - 2;
  std::vector<Primitive> primitives;
  for (int pairing = 0; pairing < std::ssize(legs.pairings); ++pairing) {
    const int last = hasQuarks ? legs.pairings[pairing].partner[first] : count - 1;
    Primitive primitive{pairing, {}};
    Ordering& ordering = primitive.ordering;
    ordering[0] = first;
    ordering[count - 1] = last;
    for (int parton = 0, place = 1; parton < count; ++parton) {
      if (parton != first && parton != last) {
        ordering[place++] = parton;
      }
    }
    do {
      if (isNested(legs, primitive)) {
        addGroup(primitives, primitive, exchanges, count);
      }
    } while (std::next_permutation(ordering.begin() + 1, ordering.begin() + count - 1));
  }
  return primitives;
}

/// New names for the partons, under which the moving gluons of the primitive come in rising order.
Ordering namesThatSortGluons(const Legs& legs, const Primitive& primitive) {
  Ordering names{};
  std::iota(names.begin(), names.end(), 0);
  for (int place = 0, next = 0; place < legs.partonCount(); ++place) {
    if (primitive.ordering[place] < movingGluons(legs)) {
      names[primitive.ordering[place]] = next++;
    }
  }
  return names;
}

Primitive renamed(Primitive primitive, const Ordering& names, int count) {
  for (int place = 0; place < count; ++place) {
    primitive.ordering[place] = names[primitive.ordering[place]];
  }
  return primitive;
}

/// The colour sums of all pairs of primitives. They do not depend on the gluons' names, so only the rows with
/// sorted gluons need algebra.
std::vector<double> colourMatrix(const Legs& legs, const std::vector<Primitive>& primitives) {
  const int size = static_cast<int>(primitives.size());
  std::map<Primitive, int> indexOf;
  std::vector<FlowSum> factors;
  for (const Primitive& primitive : primitives) {
    indexOf.emplace(primitive, factors.size());
    factors.push_back(colourFactor(legs, primitive, Colours::exact));
  }
  std::vector<std::vector<double>> sortedRows(size);
  std::vector<double> matrix;
  for (const Primitive& primitive : primitives) {
    const Ordering names = namesThatSortGluons(legs, primitive);
    const int sorted = indexOf.at(renamed(primitive, names, legs.partonCount()));
    std::vector<double>& row = sortedRows[sorted];
    if (row.empty()) {
      const FlowSum projected = projectGluons(legs, factors[sorted]);
      std::map<Flow, double> overlaps;
      for (const FlowSum& factor : factors) {
        double& sum = row.emplace_back();
        for (const auto& [flow, coefficient] : factor) {
          const auto [known, isNew] = overlaps.try_emplace(flow);
          known->second = isNew ? overlap(projected, flow) : known->second;
          sum += coefficient * known->second;
        }
      }
    }
    for (const Primitive& other : primitives) {
      matrix.push_back(row[indexOf.at(renamed(other, names, legs.partonCount()))]);
    }
  }
  return matrix;
}

/// Makes the matrix act on the sums and differences of the elements whose indices differ by `bit`.
void transformMatrix(std::vector<double>& matrix, int size, int bit) {
  for (const auto& [along, across] : {std::pair{size, 1}, std::pair{1, size}}) {
    for (int i = 0; i < size; ++i) {
      for (int j = 0; j < size && (i & bit) == 0; ++j) {
        double& a = matrix[i * along + j * across];
        double& b = matrix[(i + bit) * along + j * across];
        std::tie(a, b) = std::pair{(a + b) / 2, (a - b) / 2};
      }
    }
  }
}

/// The rows of R in matrix = R^T R, by Cholesky's method with pivoting. There are as many as the rank, which
/// identical quarks lower. The elements are simple fractions, so rounding errors are easily told from them.
std::vector<ColourEntry> squareRoot(std::vector<double> matrix, int size) {
  const double rounding = 1e-12 * *std::ranges::max_element(matrix);
  std::vector<ColourEntry> entries;
  for (int step = 0; step < size; ++step) {
    int pivot = 0;
    for (int i = 1; i < size; ++i) {
      pivot = matrix[i * size + i] > matrix[pivot * size + pivot] + rounding ? i : pivot;
    }
    if (matrix[pivot * size + pivot] < 100 * rounding) {
      break;
    }
    const double root = std::sqrt(matrix[pivot * size + pivot]);
    std::vector<ColourEntry> row;
    for (int i = 0; i < size; ++i) {
      if (std::abs(matrix[pivot * size + i]) > rounding) {
        row.push_back({matrix[pivot * size + i] / root, i});
      }
    }
    for (const ColourEntry& a : row) {
      for (const ColourEntry& b : row) {
        matrix[a.primitive * size + b.primitive] -= a.coefficient * b.coefficient;
      }
    }
    row.back().endsRow = true;
    entries.insert(entries.end(), row.begin(), row.end());
  }
  return entries;
}

}  // namespace

ColourBasis::ColourBasis(const Legs& legs) {
  // A single exchange saves no more than its transform costs.
  exchanges_ = movingGluons(legs) >= 4 ? movingGluons(legs) / 2 : 0;
  primitives_ = findPrimitives(legs, exchanges_);
  matrix_ = colourMatrix(legs, primitives_);

  std::map<Flow, int> indexOf;
  for (const Primitive& primitive : primitives_) {
    std::vector<FlowTerm>& terms = leadingTerms_.emplace_back();
    for (const auto& [flow, coefficient] : colourFactor(legs, primitive, Colours::leading)) {
      const auto [known, isNew] = indexOf.try_emplace(flow, leadingFlows_.size());
      if (isNew) {
        leadingFlows_.push_back(flow);
      }
      terms.push_back({known->second, coefficient});
    }
  }
}

std::vector<int> ColourBasis::primitivesOf(std::span<const int> pairings) const {
  std::vector<int> chosen;
  for (int index = 0; index < std::ssize(primitives_); ++index) {
    if (std::ranges::count(pairings, primitives_[index].pairing) > 0) {
      chosen.push_back(index);
    }
  }
  return chosen;
}

std::vector<ColourEntry> ColourBasis::colourSum(std::span<const int> chosen, double factor) const {
  std::vector<double> matrix;
  for (const int row : chosen) {
    for (const int column : chosen) {
      matrix.push_back(factor * matrix_[row * primitives_.size() + column]);
    }
  }
  const int size = static_cast<int>(chosen.size());
  for (int bit = 1; bit < groupSize(); bit *= 2) {
    transformMatrix(matrix, size, bit);
  }
  return squareRoot(std::move(matrix), size);
}

std::vector<std::vector<ColourEntry>> ColourBasis::flowAmplitudes(std::span<const int> chosen) const {
  std::vector<std::vector<ColourEntry>> rows(leadingFlows_.size());
  for (int index = 0; index < std::ssize(chosen); ++index) {
    for (const FlowTerm& term : leadingTerms_[chosen[index]]) {
      rows[term.flow].push_back({term.coefficient, index});
    }
  }
  for (std::vector<ColourEntry>& row : rows) {
    if (!row.empty()) {
      row.back().endsRow = true;
    }
  }
  return rows;
}

}  // namespace bt::amplitude
