#pragma once

#include "Core/Compute/Atomic.h"
#include "Core/Data/ParticleSpans.h"
#include "Core/Remnant/detail/Content.h"
#include "Core/Remnant/detail/LightCone.h"

namespace bt::detail {

enum class RemnantFault : std::uint64_t {
  none,
  noRoom,
  brokenColourFlow,
  unknownInitiator,
  hasRemnant,
  noInitiator,
  beams
};

struct RemnantTally {
  std::uint64_t fault;
  int retries, shifted;
};

/// How one event changes.
struct RemnantPlan {
  struct Parton {
    ThreeVector<double> momentum;
    double mass;
    int pdgId, tag;
    int initiator;  ///< the row whose vertex it shares
  };

  int count;
  Parton partons[2 * RemnantContent::mostPartons];
  LorentzMap map;  ///< of every row but the beams
};

/// What the remnants need to know of an event. Side 0 is the beam towards +z.
struct Collision {
  int initiatorRow[2];
  Initiator initiator[2];
  LightCone beams;
  FourVector<double> system;  ///< of the final particles
  int lastTag;
};

/// Draws each event's remnants and primordial kT until they fit.
struct PlanRemnants {
  static constexpr KernelInfo info{"remnant", "PlanRemnants", Lanes::one, 1024};
  RemnantRules rules;
  RandomKey<> key;
  Span<const int> offsets;
  ParticlesIn particles;
  Span<const std::uint64_t> numbers;
  Span<RemnantPlan> plans;
  Span<int> rows;
  Span<RemnantTally> tally;

  BT_KERNEL void operator()(int event) const {
    const int begin = offsets[event];
    const int end = offsets[event + 1];
    RemnantPlan& plan = plans[event];
    plan.count = 0;
    if (hasHadronBeam(begin, end)) {
      Collision collision{};
      RemnantFault fault = survey(begin, end, collision);
      if (fault == RemnantFault::none && !draw(collision, eventLineage(numbers[event]), plan)) {
        fault = RemnantFault::noRoom;
      }
      raiseTo(tally[0].fault, static_cast<std::uint64_t>(fault));
    }
    rows[event] = end - begin + plan.count;
  }

private:
  /// One beam's remnant, before it has its momentum along the beam.
  struct Side {
    RemnantContent content;
    ThreeVector<double> primordial;
    ThreeVector<double> kt[RemnantContent::mostPartons];
    double memberMt2[RemnantContent::mostPartons];
    double mt2;  ///< the product of the whole's light-cone components
  };

  BT_KERNEL bool hasHadronBeam(int begin, int end) const {
    for (int row = begin; row < end; ++row) {
      if (particles.status[row] == ParticleStatus::beam && pdg::magnitude(particles.pdgId[row]) > 100) {
        return true;
      }
    }
    return false;
  }

  BT_KERNEL FourVector<double> momentumOf(int row) const {
    return onShell<double>({particles.px[row], particles.py[row], particles.pz[row]}, particles.mass[row]);
  }

  BT_KERNEL RemnantFault survey(int begin, int end, Collision& collision) const {
    int beamRow[2] = {-1, -1};
    for (int row = begin; row < end; ++row) {
      collision.lastTag = max(collision.lastTag, max(particles.colour[row], particles.anticolour[row]));
      if (particles.status[row] == ParticleStatus::final) {
        collision.system = collision.system + momentumOf(row);
      } else if (particles.status[row] == ParticleStatus::beam) {
        const int code = pdg::magnitude(particles.pdgId[row]);
        int& place = beamRow[particles.pz[row] > 0 ? 0 : 1];
        if (place >= 0 || (code != protonCode && code != neutronCode) || particles.px[row] != 0 ||
            particles.py[row] != 0) {
          return RemnantFault::beams;
        }
        place = row;
      }
    }
    if (min(beamRow[0], beamRow[1]) < 0) {
      return RemnantFault::beams;
    }
    collision.beams = lightConeOf(momentumOf(beamRow[0]) + momentumOf(beamRow[1]));
    const RemnantFault fault = findInitiator(begin, end, beamRow[0], 0, collision);
    return fault != RemnantFault::none ? fault : findInitiator(begin, end, beamRow[1], 1, collision);
  }

  /// It is the last particle that starts where the beam ends.
  BT_KERNEL RemnantFault findInitiator(int begin, int end, int beam, int side, Collision& collision) const {
    const int vertex = particles.endVertex[beam];
    int row = end - 1;
    while (row >= begin && particles.parent[row] != vertex) {
      --row;
    }
    if (vertex != beam - begin || row < begin) {
      return RemnantFault::noInitiator;
    }
    const ParticleRow parton = particles.get(row);
    if (parton.status == ParticleStatus::final) {
      return RemnantFault::hasRemnant;
    }
    const bool gluon = parton.pdgId == pdg::gluon;
    const bool quark = parton.pdgId != 0 && pdg::magnitude(parton.pdgId) <= pdg::bottom;
    if (!gluon && !quark && parton.pdgId != pdg::photon) {
      return RemnantFault::unknownInitiator;
    }
    if ((parton.colour != 0) != (gluon || (quark && parton.pdgId > 0)) ||
        (parton.anticolour != 0) != (gluon || parton.pdgId < 0)) {
      return RemnantFault::brokenColourFlow;
    }
    const double x = lightConeOf(collision.system).along[side] / collision.beams.along[side];
    if (!(x > 0)) {
      return RemnantFault::noRoom;
    }
    collision.initiatorRow[side] = row;
    collision.initiator[side] = {particles.pdgId[beam], parton.pdgId, parton.colour, parton.anticolour,
                                 min(x, 1.0)};
    return RemnantFault::none;
  }

  /// Later attempts have ever less kT. The last also move the system towards the beams' rest frame.
  BT_KERNEL bool draw(const Collision& collision, const Lineage<>& lineage, RemnantPlan& plan) const {
    constexpr int fullWidth = 8, inPlace = 24, mostAttempts = 64;
    double width = 1;
    double shift = 0;
    for (int attempt = 0; attempt < mostAttempts; ++attempt) {
      width *= attempt < fullWidth ? 1 : 0.7;
      shift = attempt < inPlace ? 0 : clamp(2 * shift, 1e-6, 1.0);
      if (fit(collision, lineage.child(attempt), width, shift, plan)) {
        if (attempt > 0) {
          fetchAdd(tally[0].retries, 1);
          fetchAdd(tally[0].shifted, shift > 0 ? 1 : 0);
        }
        return true;
      }
    }
    return false;
  }

  /// From a Gaussian in two dimensions.
  BT_KERNEL ThreeVector<double> kick(double rms, const Lineage<>& lineage, std::uint32_t number) const {
    const Quad<double> random = lineage.uniforms<double>(key, number);
    return (rms * sqrt(-log(random.a))) * direction(0.0, random.b);
  }

  /// The partons share the recoil equally.
  BT_KERNEL Side drawSide(const Collision& collision, int side, const Lineage<>& lineage,
                          double width) const {
    Side made{remnantOf(rules, collision.initiator[side], collision.lastTag + 1 + side, lineage, key),
              kick(width * rules.primordialKt, lineage, RemnantDraw::primordial)};
    const int count = made.content.count;
    ThreeVector<double> excess = made.primordial;
    for (int i = 0; i < count && count > 1; ++i) {
      made.kt[i] = kick(width * rules.remnantKt, lineage, RemnantDraw::firstKick + i);
      excess = excess + made.kt[i];
    }
    double shares = 0;
    for (int i = 0; i < count; ++i) {
      RemnantContent::Member& member = made.content.members[i];
      made.kt[i] = addScaled(-1.0 / count, excess, made.kt[i]);
      made.memberMt2[i] = square(rules.massOf(member.pdgId)) + dot(made.kt[i], made.kt[i]);
      // With less, it would fly into the other beam's hemisphere.
      member.share = max(member.share, sqrt(made.memberMt2[i] / collision.beams.product()));
      shares += member.share;
    }
    for (int i = 0; i < count; ++i) {
      made.content.members[i].share /= shares;
      made.mt2 += made.memberMt2[i] / made.content.members[i].share;
    }
    return made;
  }

  /// The system keeps its mass, and its rapidity but for the share `shift`. The remnants take what is left.
  BT_KERNEL bool fit(const Collision& collision, const Lineage<>& lineage, double width, double shift,
                     RemnantPlan& plan) const {
    const Side sides[2] = {drawSide(collision, 0, lineage.child(0U), width),
                           drawSide(collision, 1, lineage.child(1U), width)};
    const double mass2 = dot(collision.system, collision.system);
    const ThreeVector<double> pt = sides[0].primordial + sides[1].primordial;
    const double mt = sqrt(mass2 + dot(pt, pt));
    const LightCone before = lightConeOf(collision.system);
    const double ratio = before.along[0] / before.along[1];
    const double atRest = collision.beams.along[0] / collision.beams.along[1];
    const double expRapidity = sqrt(shift > 0 ? ratio * pow(atRest / ratio, shift) : ratio);
    const LightCone system{{mt * expRapidity, mt / expRapidity}};
    const LightCone left{
        {collision.beams.along[0] - system.along[0], collision.beams.along[1] - system.along[1]}};

    const double kt2[2] = {dot(sides[0].primordial, sides[0].primordial),
                           dot(sides[1].primordial, sides[1].primordial)};
    LightCone initiators{};
    LightCone remnants{};
    if (!(mass2 > 0) || !shareOut(system, kt2[0], kt2[1], initiators) ||
        !shareOut(left, sides[0].mt2, sides[1].mt2, remnants)) {
      return false;
    }
    plan.map = mapBetween(collision.system, sqrt(mass2),
                          towards(0, initiators.along[0], sides[0].primordial, kt2[0]),
                          towards(1, initiators.along[1], sides[1].primordial, kt2[1]));
    for (int side = 0; side < 2; ++side) {
      const Side& made = sides[side];
      for (int i = 0; i < made.content.count; ++i) {
        const RemnantContent::Member& member = made.content.members[i];
        plan.partons[plan.count++] = {
            towards(side, member.share * remnants.along[side], made.kt[i], made.memberMt2[i]).p,
            rules.massOf(member.pdgId), member.pdgId, member.tag, collision.initiatorRow[side]};
      }
    }
    return true;
  }
};

/// The input's rows with their new momenta, then the remnants.
struct WriteRemnants {
  static constexpr KernelInfo info{"remnant", "WriteRemnants", Lanes::one, 1024};
  Span<const int> oldOffsets, offsets;
  ParticlesIn from;
  Span<const RemnantPlan> plans;
  ParticlesOut to;

  BT_KERNEL void operator()(int event) const {
    const RemnantPlan& plan = plans[event];
    int row = offsets[event];
    for (int old = oldOffsets[event]; old < oldOffsets[event + 1]; ++old) {
      ParticleRow particle = from.get(old);
      if (plan.count > 0 && particle.status != ParticleStatus::beam) {
        const ThreeVector<double> before{particle.px, particle.py, particle.pz};
        // A negative mass stands for a negative square.
        const double energy = sqrt(max(fma(particle.mass, abs(particle.mass), dot(before, before)), 0.0));
        const ThreeVector<double> after = plan.map({energy, before});
        particle.px = after.x;
        particle.py = after.y;
        particle.pz = after.z;
      }
      to.set(row++, particle);
    }
    for (int i = 0; i < plan.count; ++i) {
      const RemnantPlan::Parton& parton = plan.partons[i];
      const ParticleRow origin = from.get(parton.initiator);
      const bool triplet = pdg::isTriplet(parton.pdgId);
      to.set(row++,
             {parton.pdgId, ParticleStatus::final, static_cast<float>(pdg::threeCharge(parton.pdgId)) / 3,
              parton.momentum.x, parton.momentum.y, parton.momentum.z, parton.mass, origin.x, origin.y,
              origin.z, origin.time, origin.parent, -1, triplet ? parton.tag : 0, triplet ? 0 : parton.tag});
    }
  }
};

}  // namespace bt::detail
