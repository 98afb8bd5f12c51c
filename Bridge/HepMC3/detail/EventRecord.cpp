#include "Bridge/HepMC3/detail/EventRecord.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "Bridge/HepMC3/detail/Format.h"

namespace bt::hepmc3::detail {
namespace {

constexpr std::size_t shortestParticleLine = sizeof "P 1 0 0 0 0 0 0 0 0";

/// Zero, which stands for none, unless the line goes on with one.
EventRecord::Position optionalPosition(Fields& fields) {
  EventRecord::Position position{};
  if (fields.take('@')) {
    for (double& coordinate : position) {
      coordinate = fields.measure("a coordinate");
    }
  }
  fields.expectEnd();
  return position;
}

}  // namespace

void EventRecord::parse(std::string_view text, const std::string& file, std::int64_t firstLine) {
  line_ = firstLine;
  try {
    std::size_t end = text.find('\n');
    parseHeading(Fields{text.substr(1, end - 1)}, text.size());
    while (end + 1 < text.size()) {
      const std::size_t begin = end + 1;
      end = text.find('\n', begin);
      ++line_;
      parseLine(text.substr(begin, end - begin));
    }
    line_ = firstLine;
    if (const auto missing = std::ranges::count(particles, 0, &Particle::line); missing > 0) {
      throw InputError(concat("the event has ", std::ssize(particles) - missing, " of the ", particles.size(),
                              " particles that this line announces"));
    }
    connect();
  } catch (const InputError& error) {
    throw InputError(concat(file, ":", line_, ": ", error.what()));
  }
  placeVertices();
}

void EventRecord::parseHeading(Fields fields, std::size_t eventBytes) {
  number = fields.number<std::int64_t>("the event's number");
  // The library counts vertices that it does not write, so their number is only a limit.
  const int vertexCount = fields.number<int>("the number of vertices");
  const int particleCount = fields.number<int>("the number of particles");
  position = optionalPosition(fields);
  const auto room = static_cast<int>(eventBytes / shortestParticleLine);
  if (vertexCount < 0 || particleCount < 0 || particleCount > room) {
    throw InputError(concat("the event does not hold the ", vertexCount, " vertices and ", particleCount,
                            " particles that this line announces"));
  }
  vertexLimit_ = std::min(vertexCount, 2 * room + 100);  // vertices without a line have numbers too
  particles.assign(particleCount, {});
  vertices.clear();
  weights.clear();
  unitsPerGeV = mmPerUnit = 1;
  crossSection = crossSectionError = scale = 0;
  mayHaveCycles_ = false;
}

void EventRecord::parseLine(std::string_view text) {
  if (text.empty() || text.front() == '#') {
    return;
  }
  Fields fields{text};
  const std::string_view key = fields.word();
  if (key == "P") {
    parseParticle(fields);
  } else if (key == "V") {
    parseVertex(fields);
  } else if (key == "A") {
    parseAttribute(fields);
  } else if (key == "U") {
    parseUnits(fields);
  } else if (key == "W") {
    weightsLine = line_;
    while (!fields.atEnd()) {
      if (weights.size() == mostWeights) {
        throw InputError(concat("this event has more than the limit of ", mostWeights, " weights"));
      }
      weights.push_back(fields.number<double>("a weight"));
    }
  } else {
    Fields{text}.failExpecting("a line that starts with E, U, W, A, V or P");
  }
}

void EventRecord::parseUnits(Fields fields) {
  const std::string momentum = lowerCase(fields.word());
  const std::string length = lowerCase(fields.word());
  if ((momentum != "gev" && momentum != "mev") || (length != "mm" && length != "cm")) {
    throw InputError("the units must be GEV or MEV, and MM or CM");
  }
  fields.expectEnd();
  unitsPerGeV = momentum == "mev" ? 1000 : 1;
  mmPerUnit = length == "cm" ? 10 : 1;
}

void EventRecord::parseAttribute(Fields fields) {
  if (!fields.atNumber()) {  // of the run
    return;
  }
  const int owner = fields.number<int>("the attribute's owner");
  const std::string_view name = fields.word();
  if (owner > 0 && name == "flow1") {
    particleWithId(owner).colour = fields.number<int>("a colour tag");
  } else if (owner > 0 && name == "flow2") {
    particleWithId(owner).anticolour = fields.number<int>("a colour tag");
  } else if (owner > 0 && name == "flows" && !fields.atEnd()) {
    Particle& particle = particleWithId(owner);
    particle.soleFlow = fields.number<int>("a colour tag");
    if (!fields.atEnd()) {
      particle.colour = std::exchange(particle.soleFlow, 0);
      particle.anticolour = fields.number<int>("a colour tag");
    }
  } else if (owner == 0 && name == "GenCrossSection") {
    crossSection = fields.number<double>("the cross section");
    // Running estimates start with an error that is no number.
    crossSectionError = fields.atNumber() && !Fields{fields}.word().ends_with("nan")
                            ? fields.number<double>("the cross section's error")
                            : 0;
  } else if (owner == 0 && name == "event_scale") {
    scale = fields.number<double>("the event's scale");
  } else if (owner == 0 && name == "cycles") {
    mayHaveCycles_ = fields.word() != "0";
  } else if (owner == 0 && name == longNumberAttribute) {
    number = fields.number<std::uint64_t>("the event's number");
  }
}

EventRecord::Particle& EventRecord::particleWithId(int id) {
  if (id < 1 || id > std::ssize(particles)) {
    throw InputError(concat("there is no particle ", id, " in an event of ", particles.size()));
  }
  return particles[id - 1];
}

void EventRecord::parseVertex(Fields fields) {
  const int id = fields.number<int>("the vertex's number");
  if (id >= 0 || id < -vertexLimit_) {
    throw InputError(concat("there is no vertex ", id, " in this event"));
  }
  const int index = -id - 1;
  vertices.resize(std::max<std::size_t>(vertices.size(), index + 1));
  if (std::exchange(vertices[index].defined, true)) {
    throw InputError(concat("the vertex ", id, " comes twice"));
  }
  if (fields.atNumber()) {
    fields.number<int>("the vertex's status");
  }
  if (!fields.take('[')) {
    fields.failExpecting("the incoming particles in [ ]");
  }
  while (!fields.take(']')) {
    if (const int incoming = fields.number<int>("an incoming particle or ]"); incoming != 0) {
      Particle& particle = particleWithId(incoming);
      if (particle.end >= 0 && particle.end != index) {
        throw InputError(concat("the particle ", incoming, " ends in two vertices"));
      }
      particle.end = index;
    }
    fields.take(',');
  }
  vertices[index].position = optionalPosition(fields);
}

void EventRecord::parseParticle(Fields fields) {
  const int id = fields.number<int>("the particle's number");
  Particle& particle = particleWithId(id);
  if (std::exchange(particle.line, line_) != 0) {
    throw InputError(concat("the particle ", id, " comes twice"));
  }
  particle.origin = fields.number<int>("the particle's mother or vertex");
  particle.pdgId = fields.number<int>("the PDG code");
  if (particle.pdgId == std::numeric_limits<int>::min()) {  // it has no antiparticle
    throw InputError("the PDG code is out of range");
  }
  particle.px = fields.measure("the momentum px");
  particle.py = fields.measure("the momentum py");
  particle.pz = fields.measure("the momentum pz");
  particle.energy = fields.measure("the energy");
  particle.mass = fields.measure("the mass");
  particle.status = fields.number<int>("the status");
  fields.expectEnd();
}

/// Finds where each particle starts. A mother's vertex need not have a line of its own.
void EventRecord::connect() {
  const auto written = std::ssize(vertices);
  for (Particle& particle : particles) {
    line_ = particle.line;
    if (particle.origin < 0) {
      particle.start = -(particle.origin + 1);
      if (particle.start >= written || !vertices[particle.start].defined) {
        throw InputError(concat("there is no vertex ", particle.origin, " in this event"));
      }
    } else if (particle.origin > 0) {
      Particle& mother = particleWithId(particle.origin);
      if (mother.end < 0) {
        mother.end = static_cast<int>(vertices.size());
        vertices.emplace_back();
      }
      particle.start = mother.end;
    }
  }
  for (int row = static_cast<int>(particles.size()) - 1; row >= 0; --row) {
    if (particles[row].end >= 0) {
      vertices[particles[row].end].firstIncoming = row;
    }
  }
}

/// A vertex without a position lies where its first incoming particle starts, or else at the event's.
/// As in the library, the attribute `cycles` turns the first rule off.
void EventRecord::placeVertices() {
  for (Vertex& vertex : vertices) {
    vertex.placed = vertex.position != Position{};
  }
  for (int first = 0; first < std::ssize(vertices); ++first) {
    chain_.clear();
    int index = first;
    while (index >= 0 && !vertices[index].placed && !std::exchange(vertices[index].visited, true)) {
      chain_.push_back(index);
      const int incoming = vertices[index].firstIncoming;
      index = incoming < 0 || mayHaveCycles_ ? -1 : particles[incoming].start;
    }
    const Position found = index >= 0 && vertices[index].placed ? vertices[index].position : position;
    for (const int link : chain_) {
      vertices[link].position = found;
      vertices[link].placed = true;
    }
  }
}

}  // namespace bt::hepmc3::detail
