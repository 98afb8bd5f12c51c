#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "Bridge/HepMC3/detail/Fields.h"

namespace bt::hepmc3::detail {

/// One event as its lines state it, in the file's units, with its history and positions worked out.
/// It keeps its memory from one event to the next.
class EventRecord {
public:
  /// x, y, z and c t.
  using Position = std::array<double, 4>;

  struct Particle {
    std::int64_t line = 0;     ///< 0 until its P line has come
    int origin = 0;            ///< as in the file: a vertex if negative, the mother if positive
    int start = -1, end = -1;  ///< indices of its vertices
    int pdgId = 0, status = 0, colour = 0, anticolour = 0;
    int soleFlow = 0;  ///< a colour tag that does not say which of the two it is
    double px = 0, py = 0, pz = 0, energy = 0, mass = 0;
  };

  struct Vertex {
    bool defined = false, placed = false, visited = false;
    int firstIncoming = -1;
    Position position{};
  };

  /// `text` starts with the E line, which is line `firstLine` of `file`. Throws InputError.
  void parse(std::string_view text, const std::string& file, std::int64_t firstLine);

  std::uint64_t number = 0;
  double unitsPerGeV = 1, mmPerUnit = 1;
  double crossSection = 0, crossSectionError = 0, scale = 0;
  std::vector<double> weights;
  std::int64_t weightsLine = 0;
  Position position{};
  std::vector<Particle> particles;
  std::vector<Vertex> vertices;

private:
  void parseLine(std::string_view text);
  void parseHeading(Fields fields, std::size_t eventBytes);
  void parseUnits(Fields fields);
  void parseAttribute(Fields fields);
  void parseVertex(Fields fields);
  void parseParticle(Fields fields);
  Particle& particleWithId(int id);
  void connect();
  void placeVertices();

  std::int64_t line_ = 0;
  int vertexLimit_ = 0;
  bool mayHaveCycles_ = false;
  std::vector<int> chain_;
};

}  // namespace bt::hepmc3::detail
