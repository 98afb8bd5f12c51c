#include "Core/Shower/detail/SystemRun.h"

#include "Core/Shower/detail/SystemEvolutionKernels.h"

namespace bt::detail {
namespace {

Buffer<int> offsetsOf(Queue& queue, Span<const int> counts) {
  auto offsets = queue.allocate<int>(counts.size() + 1);
  prefixSum(queue, counts, offsets);
  return offsets;
}

std::string describe(ShowerFault fault, int number) {
  switch (fault) {
    case ShowerFault::none:
    case ShowerFault::momentum:
      break;
    case ShowerFault::charge:
      return "the final particles do not have the electric charge of the incoming ones";
    case ShowerFault::beyondBeam:
      return concat("the incoming particle ", number, " has no less momentum than its beam");
    case ShowerFault::lineLeavesDecay:
      return concat("broken colour flow: the tag ", number,
                    " does not agree between a resonance and its products");
    case ShowerFault::openLine:
      return concat("broken colour flow: the line with the tag ", number,
                    " does not have one start and one end");
    case ShowerFault::tagsMisfit:
      return concat("broken colour flow: the tags of a particle ", number, " do not fit its colour charge");
    case ShowerFault::circle:
      return "a particle descends from itself";
    case ShowerFault::notTwoIncoming:
      return concat("the shower needs one incoming particle from each beam, but the event has ", number,
                    " in all");
    case ShowerFault::unknownBeam:
      return concat("a parton comes from the beam ", number,
                    ", but the shower knows only protons and antiprotons");
    case ShowerFault::unknownIncoming:
      return concat("the incoming particle ", number, " has colour, but is no parton of the proton");
    case ShowerFault::unknownParticle:
      return concat("unknown particle ", number, "; setup.particles can add it to the table");
    case ShowerFault::fixedOrder:
      return "events of fixed order, whose scale is negative, cannot be showered; use the order nlo";
  }
  return "the final momenta do not add up to those of two incoming particles along the beams";
}

}  // namespace

void throwShowerFault(std::uint64_t worst) {
  if (worst != 0) {
    throw InputError(describe(static_cast<ShowerFault>(worst >> 32U), static_cast<int>(worst)));
  }
}

SystemRun::SystemRun(Queue& queue, const ShowerInput& input)
    : queue_{queue},
      input_{input},
      firstSystems_{offsetsOf(queue, input.systems)},
      systems_{queue.read(firstSystems_.span(), input.events())},
      store_{queue, systems_},
      links_{queue.allocate<RowLink>(input.particles.pdgId.size())},
      ledgers_{queue.allocate<SystemLedger>(systems_)},
      legs_{queue.allocate<BeamLeg>(std::int64_t{2} * systems_)},
      streams_{queue.allocate<std::uint32_t>(systems_)},
      goesOn_{queue.allocate<int>(systems_)} {
  // Each wave may add a parton, and proton collisions take many.
  constexpr int usualWaves = 40;
  store_.reserve(queue_, input.mostPartons + usualWaves);
  auto fault = queue_.zeros<std::uint64_t>(1);
  queue_.launch(input.events(), LoadSystems{view(), input.scales, input.config.startFactor, input.numbers,
                                            input.rules.coupling, input.config.pairFlavours,
                                            input.config.maxEmissions, goesOn_, fault});
  throwShowerFault(queue_.read(fault.span(), 0));
  varied_.start(queue_, input, store_.view().events);
}

SystemEvents SystemRun::view() {
  return {input_.offsets, input_.particles, firstSystems_,
          links_,         store_.view(),    {ledgers_, legs_, streams_}};
}

void SystemRun::evolve(const BackwardView& densities) {
  const WaveBuffers buffers{queue_, systems_};
  const int stride = store_.view().stride;
  auto values = queue_.allocate<double>(std::int64_t{NewMomenta::columns} * stride);
  const NewMomenta momenta{stride, values, buffers.moves.valid};
  auto emitsAtBeam = queue_.allocate<int>(systems_);
  const PairMasses masses = input_.pairMasses();
  int mostPartons = input_.mostPartons;
  for (int count = 0; (count = compact(queue_, goesOn_, buffers.active)) > 0;) {
    store_.reserve(queue_, ++mostPartons);
    const SystemWave wave{input_.key,         input_.rules,    densities,     store_.view(), view().systems,
                          buffers.branchings, buffers.scales2, buffers.emits, emitsAtBeam,   goesOn_};
    queue_.clear(wave.emits);
    queue_.clear(wave.emitsAtBeam);
    // Few trials keep the lanes full, and many save waves, which a GPU pays most for.
    const int trials = queue_.device().isHost() && count > 16 ? 6 : 64;
    queue_.launch(count, FindSystemEmissions{wave, trials, buffers.active});
    if (!input_.shifts.empty()) {
      queue_.launch(count, VarySystemScales{wave, buffers.active, varied_.state});
    }
    buffers.emitFinal(queue_, wave.store, masses, goesOn_);
    const int atBeams = compact(queue_, emitsAtBeam, buffers.emitting);
    queue_.launch(atBeams, FindBeamMomenta{wave.store, masses, buffers.emitting, wave.branchings, momenta});
    queue_.launch(atBeams, InsertAtBeams{wave, masses, buffers.emitting, momenta});
  }
}

void SystemRun::addTo(Span<int> rows, Span<int> emissions, Span<float> factors) {
  queue_.launch(input_.events(), SumSystems{view(), input_.config.maxEmissions, input_.shifts.size(),
                                            varied_.state.factors, rows, emissions, factors});
}

void SystemRun::write(Span<const int> offsets, const ParticlesOut& particles) {
  queue_.launch(input_.events(), WriteSystems{view(), input_.config.maxEmissions, offsets, particles});
}

}  // namespace bt::detail
