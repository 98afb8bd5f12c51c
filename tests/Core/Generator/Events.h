#pragma once

// Views of generated events, for the tests of the hard process and the shower.

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "Core/Compute/FourVector.h"
#include "Core/Data/ParticleSpans.h"

namespace bt {

using Momentum = FourVector<double>;

inline std::vector<std::uint64_t> eventRange(std::uint64_t first, int count) {
  std::vector<std::uint64_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

inline Momentum momentumOf(const detail::ParticleRow& row) {
  return onShell<double>({row.px, row.py, row.pz}, row.mass);
}

inline Particles repeated(const std::vector<detail::ParticleRow>& rows, int events) {
  Queue queue{Device{{.backend = "scalar"}}};
  Particles particles;
  const int size = static_cast<int>(rows.size());
  const detail::ParticlesOut columns = detail::resetParticles(queue, particles, size * events);
  for (int row = 0; row < size * events; ++row) {
    columns.set(row, rows[row % size]);
  }
  int event = 0;
  for (int& offset : particles.offsets.reset(events + 1)) {
    offset = size * event++;
  }
  return particles;
}

class EventView {
public:
  explicit EventView(const Particles& particles) : offsets_{particles.offsets.host()} {
    Queue host{Device{{.backend = "scalar"}}};
    columns_ = detail::readParticles(host, particles);
  }

  int size(int event) const { return offsets_[event + 1] - offsets_[event]; }
  detail::ParticleRow row(int event, int row) const { return columns_.get(offsets_[event] + row); }

  std::vector<detail::ParticleRow> finals(int event) const {
    std::vector<detail::ParticleRow> rows;
    for (int i = 0; i < size(event); ++i) {
      if (row(event, i).status == ParticleStatus::final) {
        rows.push_back(row(event, i));
      }
    }
    return rows;
  }

  /// The largest component of the final momenta's sum less `total`; NaN if that is.
  double imbalance(int event, Momentum total) const {
    for (const detail::ParticleRow& particle : finals(event)) {
      total = total - momentumOf(particle);
    }
    return max(max(abs(total.p.x), max(abs(total.p.y), abs(total.p.z))), abs(total.e));
  }

private:
  std::span<const int> offsets_;
  detail::ParticlesIn columns_;
};

/// Appends the bytes of each column to its own string, so that batches can be joined and compared.
inline void appendColumns(const Product& product, std::vector<std::string>& columns) {
  std::size_t column = 0;
  for (const Layout::Table& table : product.layout().tables) {
    for (const Layout::Field& field : table.fields) {
      columns.resize(std::max(columns.size(), column + 1));
      const auto bytes = field.values->bytes();
      columns[column++].append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    }
  }
}

/// The mean of independent terms, of which those that are 0 need not be added.
struct Mean {
  double sum = 0, squares = 0;

  void add(double term) {
    sum += term;
    squares += term * term;
  }
  double value(double count) const { return sum / count; }
  double error(double count) const { return sqrt(max(squares - sum * sum / count, 0.0)) / count; }
};

}  // namespace bt
