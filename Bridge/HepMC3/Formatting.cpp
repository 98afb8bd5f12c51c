#include "Bridge/HepMC3/Formatting.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "Bridge/HepMC3/detail/Format.h"
#include "Core/Base/Error.h"

namespace bt::hepmc3 {
namespace {

/// x, y, z and c t.
using Position = std::array<double, 4>;

/// Text that grows by words and numbers.
class Text {
public:
  explicit Text(std::size_t expectedBytes) : bytes_(expectedBytes, '\0') {}

  template <class... Parts>
  void add(const Parts&... parts) {
    (addOne(parts), ...);
  }

  std::string finish() {
    bytes_.resize(used_);
    return std::move(bytes_);
  }

private:
  static constexpr std::size_t longestNumber = 32;

  char* room(std::size_t count) {
    if (used_ + count > bytes_.size()) {
      bytes_.resize((used_ + count) * 3 / 2);
    }
    return bytes_.data() + used_;
  }

  void addOne(std::string_view word) { used_ += word.copy(room(word.size()), word.size()); }

  template <class T>
  requires std::is_arithmetic_v<T>
  void addOne(T value) {
    if constexpr (std::is_floating_point_v<T>) {
      if (!std::isfinite(value)) {
        throw InputError("it holds a number that is not finite");
      }
    }
    char* begin = room(longestNumber);
    used_ += std::to_chars(begin, begin + longestNumber, value).ptr - begin;
  }

  std::string bytes_;
  std::size_t used_ = 0;
};

/// A negative mass stands for a negative square. Others get an energy that is a few units in the last place
/// above the momentum at least, so that rounding makes no photon spacelike for a reader.
double energyOf(double px, double py, double pz, double mass) {
  const double momentum2 = px * px + py * py + pz * pz;
  const double least = mass < 0 ? 0 : momentum2 * (1 + 4 * std::numeric_limits<double>::epsilon());
  return std::sqrt(std::max(momentum2 + mass * std::abs(mass), least));
}

class Formatter {
public:
  Formatter(const Particles& particles, const EventInfo* info, const HardEvents& hard)
      : particles_{particles},
        info_{info},
        hard_{hard.info},
        hardParticles_{hard.particles},
        text_{bytesPerParticle * particles.size()} {}

  void addEvent(int event, std::uint64_t number) {
    first_ = offsets_[event];
    rows_ = offsets_[event + 1] - first_;
    const int vertexCount = findVertices();
    const bool fits = std::in_range<std::int32_t>(static_cast<std::int64_t>(number));
    const auto shortNumber = static_cast<std::int32_t>(fits ? number : number % (std::uint64_t{1} << 31));
    text_.add("E ", shortNumber, " ", vertexCount, " ", rows_, "\nU GEV MM\n");
    addInfo(event);
    if (hard_ != nullptr) {
      addHardInfo(event);
    }
    if (returnsToOrigin()) {
      text_.add("A 0 cycles 1\n");
    }
    if (!fits) {
      text_.add("A 0 ", detail::longNumberAttribute, " ", number, "\n");
    }
    addFlows(" flow1 ", colour_);
    addFlows(" flow2 ", anticolour_);
    vertices_ = 0;
    for (int row = 0; row < rows_; ++row) {
      addParticle(row, originOf(row));
    }
  }

  std::string finish() { return text_.finish(); }

private:
  static constexpr std::size_t bytesPerParticle = 160;

  /// What is known of a row as the name of a vertex, and as an incoming particle.
  struct Links {
    int firstIncoming = -1;
    int firstOutgoing = -1;
    int origin = 0;  ///< as its outgoing particles' lines give it; 0 until the first of them
    int nextIncoming = -1;
  };

  Position positionOf(int row) const {
    return {x_[first_ + row], y_[first_ + row], z_[first_ + row],
            time_[first_ + row] * constants::lightSpeed};
  }

  /// A particle without a parent needs a vertex only to hold its position, and may share the one before.
  bool opensVertexWithoutIncoming(int row) const {
    return parent_[first_ + row] < 0 && positionOf(row) != Position{} &&
           (row == 0 || parent_[first_ + row - 1] >= 0 || positionOf(row - 1) != positionOf(row));
  }

  /// Returns the number of vertices that particles leave. The format has no place for others.
  int findVertices() {
    links_.assign(rows_, {});
    for (int row = rows_ - 1; row >= 0; --row) {
      const int end = endVertex_[first_ + row];
      const int parent = parent_[first_ + row];
      if (end >= rows_ || parent >= rows_) {
        throw InputError(concat("particle ", row, " refers to a row outside the event"));
      }
      if (end >= 0) {
        links_[row].nextIncoming = std::exchange(links_[end].firstIncoming, row);
      }
      if (parent >= 0) {
        links_[parent].firstOutgoing = row;
      }
    }
    int count = 0;
    for (int row = 0; row < rows_; ++row) {
      if (links_[row].firstOutgoing >= 0 && links_[row].firstIncoming < 0) {
        throw InputError(concat("particle ", links_[row].firstOutgoing, " starts where no particle ends"));
      }
      count += (links_[row].firstOutgoing >= 0 ? 1 : 0) + (opensVertexWithoutIncoming(row) ? 1 : 0);
    }
    return count;
  }

  void addInfo(int event) {
    if (info_ == nullptr) {
      text_.add("W 1\nA 0 GenCrossSection 0 0 -1 -1\n");
      return;
    }
    const auto offsets = info_->variationOffsets.host();
    const auto variations =
        info_->variation.host().subspan(offsets[event], offsets[event + 1] - offsets[event]);
    if (variations.size() != info_->variationNames.size()) {
      throw InputError(concat("it has ", variations.size(), " further weights, but ",
                              info_->variationNames.size(), " names for them"));
    }
    text_.add("W ", info_->weight.host()[event]);
    for (const double weight : variations) {
      text_.add(" ", weight);
    }
    text_.add("\nA 0 GenCrossSection ", info_->crossSection.host()[event], " ",
              info_->crossSectionError.host()[event], " -1 -1\n");
    if (const double scale = info_->scale.host()[event]; scale != 0) {
      text_.add("A 0 event_scale ", scale, "\n");
    }
  }

  void addHardInfo(int event) {
    text_.add("A 0 signal_process_id ", hard_->process.host()[event], "\n");
    if (const double alphaS = hard_->alphaS.host()[event]; alphaS > 0) {
      text_.add("A 0 alphaQCD ", alphaS, "\n");
    }
    if (const double alphaEm = hard_->alphaEm.host()[event]; alphaEm > 0) {
      text_.add("A 0 alphaQED ", alphaEm, "\n");
    }
    if (hardParticles_ != nullptr) {
      addPdfInfo(event, *hardParticles_);
    }
  }

  /// The beams' partons, their momentum fractions and the scale. The densities are not known.
  void addPdfInfo(int event, const Particles& hard) {
    const int first = hard.offsets.host()[event];
    const int rows = hard.offsets.host()[event + 1] - first;
    const auto pdgId = hard.pdgId.host().subspan(first), parent = hard.parent.host().subspan(first);
    const auto pz = hard.pz.host().subspan(first);
    // A file may hold HardInfo beside a later record only, which has more rows than there are spins.
    const auto spins = hard_->spinOffsets.host();
    if (rows < 4 || rows != spins[event + 1] - spins[event] ||
        std::minmax({parent[2], parent[3]}) != std::pair{0, 1} || pz[0] == 0 || pz[1] == 0) {
      return;
    }
    const int one = 2 + parent[2], other = 3 - parent[2];
    const int set = hard_->pdfId.host()[event];
    text_.add("A 0 GenPdfInfo ", pdgId[one], " ", pdgId[other], " ", pz[one] / pz[0], " ", pz[other] / pz[1],
              " ", hard_->factorisationScale.host()[event], " 0 0 ", set, " ", set, "\n");
  }

  void addFlows(std::string_view name, std::span<const int> tags) {
    for (int row = 0; row < rows_; ++row) {
      if (tags[first_ + row] != 0) {
        text_.add("A ", row + 1, name, tags[first_ + row], "\n");
      }
    }
  }

  /// The second field of a row's line. Vertices count in the order of their first outgoing particles, and
  /// one at the origin with a single incoming particle needs no line.
  int originOf(int row) {
    const int parent = parent_[first_ + row];
    if (parent < 0) {
      if (opensVertexWithoutIncoming(row)) {
        text_.add("V ", -++vertices_, " 0 [0");  // the library does not read an empty list
        endVertexLine(positionOf(row));
      }
      return positionOf(row) == Position{} ? 0 : -vertices_;
    }
    Links& vertex = links_[parent];
    if (vertex.origin != 0) {
      return vertex.origin;
    }
    ++vertices_;
    const int mother = vertex.firstIncoming;
    const Position position = positionOf(row);
    if (position == Position{} && links_[mother].nextIncoming < 0 && mother < row) {
      return vertex.origin = mother + 1;
    }
    text_.add("V ", -vertices_, " 0 [", mother + 1);
    for (int other = links_[mother].nextIncoming; other >= 0; other = links_[other].nextIncoming) {
      text_.add(",", other + 1);
    }
    endVertexLine(position);
    return vertex.origin = -vertices_;
  }

  /// Readers take a position of zero to mean the mother's, unless the event has the attribute `cycles`.
  bool returnsToOrigin() const {
    return std::ranges::any_of(links_, [&](const Links& vertex) {
      return vertex.firstOutgoing >= 0 && positionOf(vertex.firstOutgoing) == Position{} &&
             positionOf(vertex.firstIncoming) != Position{};
    });
  }

  void endVertexLine(const Position& position) {
    if (position == Position{}) {
      text_.add("]\n");
    } else {
      text_.add("] @ ", position[0], " ", position[1], " ", position[2], " ", position[3], "\n");
    }
  }

  void addParticle(int row, int origin) {
    const int at = first_ + row;
    text_.add("P ", row + 1, " ", origin, " ", pdgId_[at], " ", px_[at], " ", py_[at], " ", pz_[at], " ",
              energyOf(px_[at], py_[at], pz_[at], mass_[at]), " ", mass_[at], " ", status_[at], "\n");
  }

  const Particles& particles_;
  const EventInfo* info_;
  const HardInfo* hard_;
  const Particles* hardParticles_;
  std::span<const int> offsets_ = particles_.offsets.host();
  std::span<const int> pdgId_ = particles_.pdgId.host(), status_ = particles_.status.host();
  std::span<const int> parent_ = particles_.parent.host(), endVertex_ = particles_.endVertex.host();
  std::span<const int> colour_ = particles_.colour.host(), anticolour_ = particles_.anticolour.host();
  std::span<const double> px_ = particles_.px.host(), py_ = particles_.py.host(), pz_ = particles_.pz.host();
  std::span<const double> x_ = particles_.x.host(), y_ = particles_.y.host(), z_ = particles_.z.host();
  std::span<const double> mass_ = particles_.mass.host(), time_ = particles_.time.host();
  Text text_;

  // Of the current event.
  int first_ = 0, rows_ = 0, vertices_ = 0;
  std::vector<Links> links_;
};

}  // namespace

std::string formatEvents(std::span<const std::uint64_t> numbers, const Particles& particles,
                         const EventInfo* info, const HardEvents& hard) {
  if (info != nullptr && info->size() != particles.events()) {
    throw InputError("EventInfo must have one row for each event");
  }
  if (hard.info != nullptr && hard.info->size() != particles.events()) {
    throw InputError("HardInfo must have one row for each event");
  }
  Formatter formatter{particles, info, hard};
  for (int event = 0; event < particles.events(); ++event) {
    try {
      formatter.addEvent(event, numbers[event]);
    } catch (const InputError& error) {
      throw InputError(concat("event ", numbers[event], ": ", error.what()));
    }
  }
  return formatter.finish();
}

}  // namespace bt::hepmc3
