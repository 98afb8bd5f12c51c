#include "Bridge/Hdf5/Lheh5Reader.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <map>

#include "Bridge/Hdf5/detail/Lheh5Layout.h"
#include "Bridge/Hdf5/detail/Matrix.h"
#include "Bridge/Hdf5/detail/Opening.h"
#include "Bridge/Hdf5/detail/Strings.h"
#include "Bridge/Lhe/Header.h"

namespace bt::hdf5 {
namespace {

using detail::checked;
using detail::Handle;
using detail::Matrix;
using detail::lheh5::Names;

/// Of a table whose further columns are not read.
constexpr int mostColumns = 64;

/// A dataset, and where it has the columns that we expect. Those with other names are taken by position.
struct Table {
  Table(hid_t file, const std::string& name, Names wanted)
      : matrix{Matrix::open(file, name)}, expected{std::move(wanted)}, names{matrix.columns()} {
    if (matrix.width() < std::ssize(expected) || (!names.empty() && std::ssize(names) != matrix.width())) {
      throw InputError(concat("/", name, ": has ", matrix.width(), " columns and ", names.size(),
                              " names for them, where the format has ", expected.size()));
    }
    for (int column = 0; column < std::ssize(expected); ++column) {
      const auto found = std::ranges::find(names, expected[column]);
      if (found == names.end() && !names.empty() && std::ranges::count(expected, names[column]) > 0) {
        throw InputError(concat("/", name, ": lacks the column '", expected[column], "'"));
      }
      places.push_back(found == names.end() ? column : static_cast<int>(found - names.begin()));
    }
  }

  Matrix matrix;
  Names expected, names;
  std::vector<int> places;
};

/// Gives a row's values in the order of the expected columns.
class Row {
public:
  Row(const Table& table, const std::vector<double>& values, std::int64_t index)
      : table_{table}, values_{&values[index * table.matrix.width()]} {}

  /// Writers put NaN for what they do not know.
  double realOr(double otherwise) {
    const double value = values_[table_.places[next_++]];
    if (std::isinf(value)) {
      fail(value);
    }
    return std::isnan(value) ? otherwise : value;
  }

  double real() {
    const double value = realOr(std::numeric_limits<double>::quiet_NaN());
    if (std::isnan(value)) {
      fail(value);
    }
    return value;
  }

  std::int64_t whole(std::int64_t least, std::int64_t most) {
    const double value = real();
    if (value != std::trunc(value) || value < static_cast<double>(least) ||
        value > static_cast<double>(most)) {
      fail(value, concat(", not a whole number from ", least, " to ", most));
    }
    return static_cast<std::int64_t>(value);
  }

  int integer(int least = -largest, int most = largest) { return static_cast<int>(whole(least, most)); }
  void skip(int columns) { next_ += columns; }

private:
  static constexpr int largest = std::numeric_limits<int>::max();

  [[noreturn]] void fail(double value, const std::string& more = "") const {
    throw InputError(
        concat("/", table_.matrix.name(), ": '", table_.expected[next_ - 1], "' is ", value, more));
  }

  const Table& table_;
  const double* values_;
  int next_ = 0;
};

bool has(hid_t group, const char* name) {
  return checked(H5Lexists(group, name, H5P_DEFAULT)) > 0;
}

Handle openChecked(const std::string& path) {
  Handle file = detail::openFile(path);
  if (has(file, "event") && has(file, "particle")) {
    throw InputError("this is LHEH5 of a version before 2, which is not read");
  }
  if (!has(file, "events")) {
    throw InputError("this is no LHEH5 file: it lacks the dataset 'events'");
  }
  if (has(file, "version")) {
    const Matrix version = Matrix::open(file, "version");
    if (const auto numbers = version.read(0, 1); !numbers.empty() && numbers.front() != 2) {
      throw InputError(concat("version ", numbers.front(), " of LHEH5 is unknown; this program reads 2"));
    }
  }
  if (has(file, "ctevents")) {
    throw InputError("it has the counter-terms of an NLO calculation ('ctevents'), which are not read");
  }
  return file;
}

void readInit(hid_t file, lhe::Run& run) {
  const Table init{file, "init", detail::lheh5::initColumns()};
  const std::vector<double> values = init.matrix.read(0, 1);
  Row row{init, values, 0};
  for (lhe::Beam& beam : run.beams) {
    beam.pdgId = row.integer();
  }
  for (lhe::Beam& beam : run.beams) {
    beam.energy = row.real();
  }
  for (int* value :
       {&run.beams[0].pdfGroup, &run.beams[1].pdfGroup, &run.beams[0].pdfSet, &run.beams[1].pdfSet}) {
    *value = row.integer();
  }
  // LHE has no strategy 0, and Pythia takes every such file to have -4.
  const int strategy = row.integer(-4, 4);
  run.strategy = strategy == 0 ? -4 : strategy;
}

/// Returns the number that each process is to have, by the one in the file.
std::map<int, int> readProcesses(hid_t file, lhe::Run& run) {
  const Table table{file, "procInfo", detail::lheh5::processColumns()};
  const std::int64_t count = table.matrix.rows();
  if (count > lhe::mostProcesses || table.matrix.width() > mostColumns) {
    throw InputError(concat("/procInfo: has more than the limit of ", lhe::mostProcesses, " processes or ",
                            mostColumns, " columns"));
  }
  const std::vector<double> values = table.matrix.read(0, count);
  const Names sourceIds = detail::stringsOf(table.matrix.handle(), detail::lheh5::processIdsAttribute);
  std::map<int, int> ids;
  for (std::int64_t index = 0; index < count; ++index) {
    Row row{table, values, index};
    lhe::Process& process = run.processes.emplace_back();
    const int stored = process.id = row.integer();
    if (std::ssize(sourceIds) == count) {
      std::from_chars(sourceIds[index].data(), sourceIds[index].data() + sourceIds[index].size(), process.id);
    }
    ids.emplace(stored, process.id);
    row.skip(2);
    process.crossSection = row.realOr(0);
    process.error = row.realOr(0);
    process.maxWeight = row.realOr(0);
  }
  return ids;
}

/// Where pylhe keeps an LHE file's header.
void readHeader(hid_t file, lhe::Run& run) {
  if (has(file, "xml")) {
    detail::checkIsHere(file, "xml");
    const Handle group{H5Gopen2(file, "xml", H5P_DEFAULT)};
    if (has(group, "header")) {
      lhe::parseHeader(detail::readString(group, "header"), run);
    }
  }
}

void readParticle(Row row, lhe::Particle& particle) {
  for (int* value : {&particle.pdgId, &particle.status, &particle.mother1, &particle.mother2,
                     &particle.colour, &particle.anticolour}) {
    *value = row.integer();
  }
  for (double* value : {&particle.px, &particle.py, &particle.pz, &particle.energy, &particle.mass}) {
    *value = row.real();
  }
  particle.lifetime = row.realOr(0);
  particle.spin = row.realOr(lhe::Particle::unknownSpin);
}

/// Names the event in any fault of `action`.
template <class Action>
void inEvent(std::int64_t number, Action action) {
  try {
    action();
  } catch (const InputError& error) {
    throw InputError(concat("event ", number, ": ", error.what()));
  }
}

}  // namespace

struct Lheh5Reader::File {
  File(const std::string& path, lhe::Run& run)
      : handle{openChecked(path)},
        events{handle, "events", detail::lheh5::eventColumns()},
        particles{handle, "particles", detail::lheh5::particleColumns()},
        processIds{readProcesses(handle, run)} {
    if (particles.matrix.width() > mostColumns) {
      throw InputError(concat("/particles: has more than the limit of ", mostColumns, " columns"));
    }
    readInit(handle, run);
    readHeader(handle, run);
    Names ids;
    for (int column = 0; column < events.matrix.width(); ++column) {
      if (std::ranges::count(events.places, column) == 0) {
        weightColumns.push_back(column);
        ids.push_back(events.names.empty() ? std::to_string(ids.size() + 1) : events.names[column]);
      }
    }
    if (ids.size() > lhe::mostWeights) {
      throw InputError(concat("/events: has more than the limit of ", lhe::mostWeights, " further weights"));
    }
    run.selectWeights(ids);
  }

  /// Returns the row of its first particle.
  std::int64_t readEvent(const std::vector<double>& values, std::int64_t index, lhe::Event& event) const {
    Row row{events, values, index};
    event.process = row.integer();
    if (const auto known = processIds.find(event.process); known != processIds.end()) {
      event.process = known->second;
    }
    const int count = row.integer(0, lhe::mostParticles);
    const std::int64_t start = row.whole(0, particles.matrix.rows() - count);
    event.particles.resize(count);
    event.trials = row.realOr(1);
    event.scale = row.realOr(-1);
    event.factorisationScale = row.realOr(event.scale);
    event.renormalisationScale = row.realOr(event.scale);
    event.alphaEm = row.realOr(-1);
    event.alphaS = row.realOr(-1);
    event.weight = row.real();
    if (count == 0 && event.trials == 0) {
      throw InputError("/events: its row was never written");
    }
    for (const int column : weightColumns) {
      if (!std::isfinite(event.weights.emplace_back(values[index * events.matrix.width() + column]))) {
        throw InputError(concat("/events: the weight in column ", column, " is not finite"));
      }
    }
    return start;
  }

  /// Events that follow each other closely are read at once.
  void readParticles(std::int64_t firstEvent, std::span<lhe::Event> all,
                     std::span<const std::int64_t> starts) const {
    constexpr std::int64_t widestGap = 64, mostValues = 1 << 20;
    const auto endOf = [&](std::size_t index) { return starts[index] + std::ssize(all[index].particles); };
    for (std::size_t begin = 0, end = 1; begin < all.size(); begin = end++) {
      while (end < all.size() && starts[end] >= endOf(end - 1) && starts[end] <= endOf(end - 1) + widestGap &&
             (endOf(end) - starts[begin]) * particles.matrix.width() <= mostValues) {
        ++end;
      }
      const std::vector<double> values = particles.matrix.read(starts[begin], endOf(end - 1) - starts[begin]);
      for (std::size_t index = begin; index < end; ++index) {
        inEvent(firstEvent + static_cast<std::int64_t>(index), [&] {
          std::int64_t row = starts[index] - starts[begin];
          for (lhe::Particle& particle : all[index].particles) {
            readParticle({particles, values, row++}, particle);
          }
        });
      }
    }
  }

  Handle handle;
  Table events, particles;
  std::map<int, int> processIds;
  std::vector<int> weightColumns;
};

Lheh5Reader::Lheh5Reader(const std::string& path) : path_{path} {
  file_ = detail::reading(path, [&] { return std::make_unique<File>(path, run_); });
}

Lheh5Reader::~Lheh5Reader() = default;

std::int64_t Lheh5Reader::events() const {
  return file_->events.matrix.rows();
}

std::int64_t Lheh5Reader::bytesPerEvent() const {
  const std::int64_t particles = file_->particles.matrix.rows() / std::max<std::int64_t>(events(), 1);
  return 8 * (file_->events.matrix.width() + 13 * particles);
}

double Lheh5Reader::firstWeight() const {
  const Table& table = file_->events;
  return events() == 0 ? 0
                       : detail::reading(path_, [&] { return table.matrix.read(0, 1)[table.places.back()]; });
}

std::vector<lhe::Event> Lheh5Reader::read(std::int64_t first, std::int64_t count) const {
  return detail::reading(path_, [&] {
    const std::vector<double> values = file_->events.matrix.read(first, count);
    std::vector<lhe::Event> events(count);
    std::vector<std::int64_t> starts(count);
    for (std::int64_t index = 0; index < count; ++index) {
      inEvent(first + index, [&] { starts[index] = file_->readEvent(values, index, events[index]); });
    }
    file_->readParticles(first, events, starts);
    return events;
  });
}

}  // namespace bt::hdf5
