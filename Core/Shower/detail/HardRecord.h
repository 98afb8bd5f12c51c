#pragma once

// What the shower reads into an event's rows, and what it refuses.

#include "Core/Compute/Atomic.h"
#include "Core/Data/ParticleSpans.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail {

/// The last in this list is reported. Each comes with a number: a PDG code or a colour tag.
enum class ShowerFault : std::uint32_t {
  none,
  momentum,
  charge,
  beyondBeam,
  lineLeavesDecay,
  openLine,
  tagsMisfit,
  circle,
  notTwoIncoming,
  unknownBeam,
  unknownIncoming,
  unknownParticle,
  fixedOrder,
};

BT_KERNEL void report(std::uint64_t& worst, ShowerFault fault, int number = 0) {
  raiseTo(worst,
          std::uint64_t{static_cast<std::uint32_t>(fault)} << 32U | static_cast<std::uint32_t>(number));
}

/// Throws the InputError that a word from `report` stands for, if any.
void throwShowerFault(std::uint64_t worst);

/// One event. Rows count from the start of the batch, and -1 is none.
class HardRecord {
public:
  int begin, end;
  int beams[2] = {-1, -1};  ///< the one along +z first; none unless each ends in a vertex of its own

  BT_KERNEL HardRecord(const ParticlesIn& particles, Span<const int> offsets, int event)
      : begin{offsets[event]}, end{offsets[event + 1]}, particles_{particles} {
    int found[2] = {-1, -1};
    for (int row = begin; row < end && found[1] < 0; ++row) {
      if (particles.status[row] == ParticleStatus::beam) {
        found[oneIf<int>(found[0] >= 0)] = row;
      }
    }
    if (found[1] >= 0 && particles.endVertex[found[0]] != particles.endVertex[found[1]]) {
      const int first = oneIf<int>(particles.pz[found[0]] < particles.pz[found[1]]);
      beams[0] = found[first];
      beams[1] = found[1 - first];
    }
  }

  BT_KERNEL bool isFinal(int row) const { return particles_.status[row] == ParticleStatus::final; }
  BT_KERNEL bool isBeam(int row) const { return particles_.status[row] == ParticleStatus::beam; }
  BT_KERNEL bool isColoured(int row) const {
    return (particles_.colour[row] | particles_.anticolour[row]) != 0;
  }
  BT_KERNEL int tag(int row, int side) const {
    return side == 0 ? particles_.colour[row] : particles_.anticolour[row];
  }

  /// The first row that ends in the vertex where this one starts.
  BT_KERNEL int parentOf(int row) const {
    const int parent = particles_.parent[row];
    return parent >= 0 && parent < end - begin ? begin + parent : -1;
  }

  /// 0 or 1 for a particle that goes from that beam into the hard process, else -1.
  BT_KERNEL int beamOf(int row) const {
    const int parent = parentOf(row);
    return parent < 0 || isFinal(row) ? -1 : parent == beams[0] ? 0 : parent == beams[1] ? 1 : -1;
  }

  BT_KERNEL bool isResonance(int row) const {
    const int code = pdg::magnitude(particles_.pdgId[row]);
    if (isFinal(row) || isBeam(row) || beamOf(row) >= 0 || code <= pdg::bottom || code == pdg::gluon ||
        particles_.endVertex[row] != row - begin) {
      return false;
    }
    bool decays = false;
    for (int other = begin; other < end; ++other) {
      if (other != row && particles_.endVertex[other] == row - begin) {
        return false;
      }
      decays = decays || parentOf(other) == row;
    }
    return decays;
  }

private:
  const ParticlesIn& particles_;
};

/// What the host needs to know of a batch.
struct Survey {
  enum Entry { mostPartons, hasSystems, hasBeamPartons, fault, entries };
};

/// Checks each event's particles, charge and colour flow, and counts its systems: 0 if all its coloured
/// particles are final, else one more than it has resonances.
struct SurveyEvents {
  static constexpr KernelInfo info{"shower", "SurveyEvents", Lanes::one, 2048};
  static constexpr int higgs = 25, highestTag = 1 << 30;

  Span<const int> offsets;
  ParticlesIn particles;
  Span<const double> scales;  ///< may be empty
  Span<const int> species;    ///< sorted; if empty, any code will do
  Span<int> systems;
  Span<std::uint64_t> survey;
  Span<int> partonBeams;  ///< counts the events whose beams have colour

  BT_KERNEL void operator()(int event) const {
    if (!scales.empty() && scales[event] < 0) {
      report(survey[Survey::fault], ShowerFault::fixedOrder);
    }
    const HardRecord record{particles, offsets, event};
    int partons = 0;
    bool hasSystems = false;
    bool partonBeam = false;
    for (int row = record.begin; row < record.end; ++row) {
      const bool coloured = record.isColoured(row);
      const bool incoming = record.beamOf(row) >= 0;
      if (record.isFinal(row) || incoming) {
        checkParticle(row, incoming);
      }
      if (!coloured) {
        continue;
      }
      ++partons;
      if (record.isFinal(row) || incoming || record.isBeam(row)) {
        checkLines(record, row);
      }
      raiseTo(survey[Survey::hasBeamPartons], oneIf<int>(incoming));
      partonBeam = partonBeam || record.isBeam(row);
      hasSystems = hasSystems || incoming || record.isResonance(row);
    }

    if (record.beams[0] >= 0) {
      checkCharge(record);
    }

    int count = oneIf<int>(hasSystems);
    for (int row = record.begin; hasSystems && row < record.end; ++row) {
      count += oneIf<int>(record.isResonance(row));
    }
    systems[event] = count;
    if (partonBeam) {
      fetchAdd(partonBeams[0], 1);
    }
    raiseTo(survey[Survey::hasSystems], oneIf<int>(hasSystems));
    // A system may also hold one particle without colour.
    raiseTo(survey[Survey::mostPartons], partons + oneIf<int>(hasSystems));
  }

private:
  BT_KERNEL static bool isColourlessField(int code) {
    return pdg::isLepton(code) || (code >= pdg::photon && code <= higgs) || code == 1 - higgs;
  }

  /// Only for a particle from each beam, and fields of the Standard Model, whose codes tell their charges.
  BT_KERNEL void checkCharge(const HardRecord& record) const {
    int incoming = 0;
    int excess = 0;
    for (int row = record.begin; row < record.end; ++row) {
      const int code = particles.pdgId[row];
      const int sign = record.isFinal(row) ? 1 : -oneIf<int>(record.beamOf(row) >= 0);
      if (sign != 0 && !pdg::isParton(code) && !isColourlessField(code)) {
        return;
      }
      incoming += oneIf<int>(sign < 0);
      excess += sign * pdg::threeCharge(code);
    }
    if (incoming == 2 && excess != 0) {
      report(survey[Survey::fault], ShowerFault::charge);
    }
  }

  BT_KERNEL void checkParticle(int row, bool incoming) const {
    const int code = particles.pdgId[row];
    const int size = pdg::magnitude(code);
    const int colour = particles.colour[row];
    const int anticolour = particles.anticolour[row];
    const bool parton = pdg::isParton(code);
    const bool elementary = isColourlessField(code);
    if (incoming && (colour | anticolour) != 0 && size > pdg::bottom && code != pdg::gluon) {
      report(survey[Survey::fault], ShowerFault::unknownIncoming, code);
    } else if (!parton && !elementary && !isListed(code)) {
      report(survey[Survey::fault], ShowerFault::unknownParticle, code);
    }
    bool fits = colour >= 0 && anticolour >= 0 && colour < highestTag && anticolour < highestTag &&
                (colour != anticolour || colour == 0);
    if (parton) {
      const bool gluon = code == pdg::gluon;
      fits = fits && (colour != 0) == (gluon || pdg::isTriplet(code)) &&
             (anticolour != 0) == (gluon || !pdg::isTriplet(code));
    } else if (elementary || pdg::isHadron(code)) {
      fits = (colour | anticolour) == 0;
    }
    if (!fits) {
      report(survey[Survey::fault], ShowerFault::tagsMisfit, code);
    }
  }

  BT_KERNEL bool isListed(int code) const {
    int low = 0;
    for (int high = species.size(); high - low > 1;) {
      const int middle = low + (high - low) / 2;
      (species[middle] <= code ? low : high) = middle;
    }
    return species.empty() || species[low] == code;
  }

  /// Each of the row's lines must have exactly one other end.
  BT_KERNEL void checkLines(const HardRecord& record, int row) const {
    for (int side = 0; side < 2; ++side) {
      const int tag = record.tag(row, side);
      int ends = 0;
      for (int other = record.begin; tag != 0 && other < record.end; ++other) {
        if (record.tag(other, record.isFinal(other) == record.isFinal(row) ? 1 - side : side) == tag) {
          ends += oneIf<int>(record.isFinal(other) || record.isBeam(other) || record.beamOf(other) >= 0);
        }
      }
      if (tag != 0 && ends != 1) {
        report(survey[Survey::fault], ShowerFault::openLine, tag);
      }
    }
  }
};

}  // namespace bt::detail
