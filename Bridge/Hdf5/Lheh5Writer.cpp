#include "Bridge/Hdf5/Lheh5Writer.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "Bridge/Hdf5/Lheh5Reader.h"
#include "Bridge/Hdf5/detail/Attributes.h"
#include "Bridge/Hdf5/detail/Lheh5Layout.h"
#include "Bridge/Hdf5/detail/Matrix.h"
#include "Bridge/Hdf5/detail/NewFile.h"
#include "Bridge/Hdf5/detail/Strings.h"
#include "Bridge/Lhe/Header.h"
#include "Core/Base/Error.h"

namespace bt::hdf5 {
namespace {

using detail::Handle;
using detail::Matrix;
using detail::lheh5::Names;

constexpr std::size_t valuesPerFlush = 1 << 15;

template <class... Values>
void addRow(std::vector<double>& to, Values... values) {
  to.insert(to.end(), {static_cast<double>(values)...});
}

Names eventColumnsOf(const lhe::Run& run) {
  Names columns = detail::lheh5::eventColumns();
  const Names standard = columns;
  for (const lhe::Weight& weight : run.weights) {
    if (std::ranges::count(standard, weight.id) > 0) {
      throw InputError(concat("a weight is named '", weight.id, "', as one of LHEH5's own columns is"));
    }
    columns.push_back(weight.id);
  }
  return columns;
}

}  // namespace

struct Lheh5Writer::File {
  File(const std::string& path, lhe::Run given) : run{std::move(given)}, disk{path} {
    handle = detail::createFile(path, disk);
    events = Matrix::create(handle, "events", eventColumnsOf(run));
    particles = Matrix::create(handle, "particles", detail::lheh5::particleColumns());
    for (const lhe::Process& process : run.processes) {
      processRows.emplace(process.id, &process - run.processes.data());
    }
  }

  void writeRun(const std::string& version, const std::string& job) {
    // Pythia would take the unit weights of version 2.0.0 to be in 1/GeV^2.
    Matrix::writeRow(handle, "version", {"major", "minor", "patch"}, ElementType::int32, {{2, 0, 1}});
    const auto& [a, b] = run.beams;
    std::vector<double> init;
    addRow(init, a.pdgId, b.pdgId, a.energy, b.energy, a.pdfGroup, b.pdfGroup, a.pdfSet, b.pdfSet,
           run.strategy, run.processes.size());
    Matrix::writeRow(handle, "init", detail::lheh5::initColumns(), ElementType::float64, init);
    const Matrix written = Matrix::open(handle, "init");
    detail::setText(written.handle(), "generatorName", "bunchtrain");
    detail::setText(written.handle(), "generatorVersion", version);
    detail::writeString(detail::createGroup(handle, "xml"), "header", lhe::formatHeader(run, job));
    disk.check();
  }

  void writeProcesses() {
    std::vector<double> rows;
    Names ids;
    for (const lhe::Process& process : run.processes) {
      ids.push_back(std::to_string(process.id));
      addRow(rows, ids.size(), mostParticles[ids.size() - 1], -1, process.crossSection, process.error,
             process.maxWeight);
    }
    Matrix table = Matrix::create(handle, "procInfo", detail::lheh5::processColumns());
    table.append(rows);
    detail::setStrings(table.handle(), detail::lheh5::processIdsAttribute, ids);
  }

  /// A file with a single process need not use its number.
  std::ptrdiff_t rowOf(int process) const {
    const auto found = processRows.find(process);
    if (found == processRows.end() && run.processes.size() != 1) {
      throw InputError(concat("the run does not list its process ", process));
    }
    return found == processRows.end() ? 0 : found->second;
  }

  void flush() {
    const detail::Lock lock;
    events.append(eventRows);
    particles.append(particleRows);
    disk.check();
    eventRows.clear();
    particleRows.clear();
  }

  lhe::Run run;
  std::map<int, std::ptrdiff_t> processRows;
  std::vector<std::int64_t> mostParticles = std::vector<std::int64_t>(run.processes.size());
  std::vector<double> eventRows, particleRows;  // not yet in the file
  detail::Disk disk;
  Handle handle;
  Matrix events, particles;
};

Lheh5Writer::Lheh5Writer(const std::string& path, const lhe::Run& run, const std::string& version,
                         const std::string& job) {
  const detail::Lock lock;
  file_ = std::make_unique<File>(path, run);
  file_->writeRun(version, job);
}

Lheh5Writer::~Lheh5Writer() = default;

void Lheh5Writer::append(const lhe::Event& event) {
  File& file = *file_;
  if (event.weights.size() != file.run.weights.size()) {
    throw InputError("its number of weights differs from that of the earlier events");
  }
  const std::ptrdiff_t process = file.rowOf(event.process);
  file.mostParticles[process] = std::max(file.mostParticles[process], std::ssize(event.particles));
  const std::int64_t start = file.particles.rows() + std::ssize(file.particleRows) / file.particles.width();
  addRow(file.eventRows, process + 1, event.particles.size(), start, event.trials, event.scale,
         event.factorisationScale, event.renormalisationScale, event.alphaEm, event.alphaS, event.weight);
  file.eventRows.insert(file.eventRows.end(), event.weights.begin(), event.weights.end());
  if (!std::all_of(file.eventRows.end() - file.events.width(), file.eventRows.end(),
                   [](double value) { return std::isfinite(value); })) {
    throw InputError("it holds a number that is not finite");
  }
  for (const lhe::Particle& it : event.particles) {
    addRow(file.particleRows, it.pdgId, it.status, it.mother1, it.mother2, it.colour, it.anticolour, it.px,
           it.py, it.pz, it.energy, it.mass, it.lifetime, it.spin);
  }
  if (file.eventRows.size() + file.particleRows.size() >= valuesPerFlush) {
    file.flush();
  }
}

void Lheh5Writer::close() {
  const detail::Lock lock;
  File& file = *file_;
  file.flush();
  file.writeProcesses();
  // Pythia loads as many rows for each event as the largest has.
  const std::int64_t most = file.mostParticles.empty() ? 0 : std::ranges::max(file.mostParticles);
  file.particles.grow(most * file.events.rows() - file.particles.rows());
  if (file.events.rows() == 0) {  // pylhe fails on an empty dataset that has chunks
    detail::checked(H5Ldelete(file.handle, "events", H5P_DEFAULT));
    Matrix::writeRow(file.handle, "events", eventColumnsOf(file.run), ElementType::float64, {});
  }
  detail::checked(H5Fflush(file.handle, H5F_SCOPE_LOCAL));
  file.events = {};
  file.particles = {};
  file.handle.close();
  file.disk.close();
}

void joinLheh5(const std::vector<std::string>& parts, const std::string& path, const std::string& version,
               const std::string& job) {
  const auto model =
      std::ranges::find_if(parts, [](const std::string& part) { return Lheh5Reader{part}.events() > 0; });
  const lhe::Run run = Lheh5Reader{model == parts.end() ? parts.front() : *model}.run();
  Lheh5Writer joined{path, run, version, job};
  for (const std::string& name : parts) {
    const Lheh5Reader part{name};
    if (part.events() > 0 && part.run().weightIds() != run.weightIds()) {
      throw InputError(concat(name, ": the names of the weights differ from those of the earlier events"));
    }
    const std::int64_t step = std::max<std::int64_t>(8 * valuesPerFlush / part.bytesPerEvent(), 1);
    for (std::int64_t first = 0; first < part.events(); first += step) {
      for (const lhe::Event& event : part.read(first, std::min(step, part.events() - first))) {
        joined.append(event);
      }
    }
  }
  joined.close();
}

}  // namespace bt::hdf5
