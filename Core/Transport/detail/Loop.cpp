#include "Core/Transport/detail/Loop.h"

#include <algorithm>
#include <array>
#include <bit>

#include "Core/Base/Error.h"
#include "Core/Transport/detail/DepositKernels.h"
#include "Core/Transport/detail/InteractionKernel.h"
#include "Core/Transport/detail/LeptonKernels.h"
#include "Core/Transport/detail/LeptonNavigation.h"
#include "Core/Transport/detail/PhotonKernels.h"
#include "Core/Transport/detail/PoolKernels.h"

namespace bt::transport {
namespace {

/// On the CPU the tracks of a round should fit the second-level cache; a GPU needs work for all its threads.
constexpr int hostSlots = 2048;
constexpr int deviceSlots = 1 << 20;
/// For all the tracks that wait. RecordPicker reaches no further.
constexpr int mostSlots = 1 << 28;

std::string describeFault(const EventStart& start, const Particles& particles, int event,
                          const geo::Description& geometry) {
  const int row = start.faultyRow;
  const std::string particle =
      concat("particle ", row - particles.offsets.host()[event], " (PDG ", particles.pdgId.host()[row], ") ");
  if (start.fault == EventStart::Fault::notFinite) {
    return particle + "has a momentum, position or time that is not finite";
  }
  if (start.fault == EventStart::Fault::tooEnergetic) {
    return concat(particle, "has more than ", em::highestEnergy, " GeV, where the tables end");
  }
  const geo::Volume& world = geometry.volumes[geometry.world];
  return concat(particle, "starts at (", particles.x.host()[row], ", ", particles.y.host()[row], ", ",
                particles.z.host()[row], ") mm, outside the world volume '", world.name, "'",
                world.where.empty() ? "" : " of ", world.where);
}

/// The items of a launch that works through so many lists, with these entries in all.
int paddedForLists(int entries, int lists) {
  return entries > 0 ? (entries + lists * (listGranule - 1)) / listGranule * listGranule : 0;
}

class Loop {
public:
  Loop(Queue& queue, const Tables& tables, const RandomKey<>& key)
      : queue_{queue}, tables_{tables}, counters_{queue.allocate<int>(List::count)} {
    round_.world = tables.world(queue);
    round_.tallies = tables.tallies(queue);
    round_.key = key;
    const int suited = queue.device().isHost() ? hostSlots : deviceSlots;
    mostTaken_ = tables.config().slots > 0 ? tables.config().slots : suited;
  }

  void start(const Particles& particles, std::span<const std::uint64_t> events) {
    const int count = particles.events();
    const detail::ParticlesIn columns = detail::readParticles(queue_, particles);
    const Span<const int> offsets = particles.offsets.on(queue_);
    starts_ = queue_.allocate<EventStart>(count);
    queue_.launch(count, SurveyEvents{round_.world.geometry, columns, offsets, tables_.config().refuseOutside,
                                      starts_});
    const std::vector<EventStart> starts = queue_.download(starts_.span());
    int primaries = 0;
    for (int event = 0; event < count; ++event) {
      if (starts[event].fault != EventStart::Fault::none) {
        throw InputError(describeFault(starts[event], particles, event, tables_.geometry().description()));
      }
      primaries += starts[event].primaries;
    }

    const int rows = columns.pdgId.size();
    allocate(count, rows, primaries);
    const Buffer<std::uint64_t> numbers = queue_.upload(events);
    queue_.launch(rows, StartPrimaries{roundFor(rows), columns, offsets, numbers, starts_,
                                       tables_.plan().size, primaries_});
    endRound();
  }

  void start(std::span<const HandedTrack> tracks, double unitsPerGeV, int hitLimit) {
    const Buffer<HandedTrack> handed = queue_.upload(tracks);
    hitLimit_ = std::max(hitLimit, 1);
    allocate(1, handed.size(), handed.size());
    queue_.launch(handed.size(), StartHanded{roundFor(handed.size()), handed, unitsPerGeV, primaries_});
    endRound();
  }

  void run() {
    while (counts_[List::leptons] + counts_[List::photons] > 0) {
      runRound();
    }
  }

  Harvest harvest() {
    mergeDeposits(counts_[List::deposits]);
    endRound();
    Tallies tallies = round_.tallies;
    tallies.deposits = hits_.span().first(counts_[List::hits]);
    tallies.escapes = escapes_.span().first(counts_[List::escapes]);
    return {std::move(starts_), std::move(primaries_), std::move(sums_),
            std::move(hits_),   std::move(escapes_),   tallies};
  }

  HandedHarvest handedHarvest() {
    fetchSteps();
    handed_.escapes = queue_.download(escapes_.span().first(counts_[List::escapes]));
    handed_.sums = queue_.download(sums_.span());
    return std::move(handed_);
  }

private:
  /// Each stack gives its share. The latest tracks go first, which keeps the stacks low.
  void runRound() {
    const std::int64_t waiting = std::int64_t{counts_[List::leptons]} + counts_[List::photons];
    const int taken = static_cast<int>(std::min<std::int64_t>(waiting, mostTaken_));
    const int leptons =
        static_cast<int>((std::int64_t{taken} * counts_[List::leptons] + waiting / 2) / waiting);
    const int photons = taken - leptons;
    // A track may make one deposit in its step and another in its interaction.
    const int deposits = taken + leptons;
    makeRoom(taken, leptons, deposits);
    const bool merges = hitLimit_ == 0 && counts_[List::deposits] + std::int64_t{deposits} > deposits_.size();
    const int merged = merges ? std::exchange(counts_[List::deposits], 0) : 0;
    BeginRound begin{pop(List::leptons, leptons), pop(List::photons, photons), taken_, counters_};
    std::copy_n(counts_.begin(), List::lasting, begin.counts);
    std::fill(begin.counts + List::leptons + 1, begin.counts + List::photons, 0);
    queue_.launch(std::max<int>(taken, List::count), begin);
    if (merges) {
      mergeDeposits(merged);
      if (deposits > deposits_.size()) {
        resize(deposits_, 0, std::int64_t{deposits} + deposits / 4);
      }
    }
    showBuffers();

    // Only the device knows how long the lists get, so each launch has items for the longest.
    const Steps steps{taken_.span().first(leptons), stepRecords_, room_, flights_};
    launch<PlanSteps>(leptons, steps);
    launch<FlyLeptons>(leptons, steps);
    launch<FinishSteps>(paddedForLists(leptons, 2), steps);
    launch<CloseSteps>(leptons, steps);
    launch<SettleSteps>(leptons, steps);
    launch<StepPhotons>(photons, taken_.span().slice(leptons, photons));
    launch<FlyPhotons>(photons);
    launch<Interact>(paddedForLists(taken, em::Process::rayleigh));
    endRound();
  }

  template <class Kernel, class... Arguments>
  void launch(int items, const Arguments&... arguments) {
    queue_.launch(items, Kernel{roundFor(items), arguments...});
  }

  /// Each track may bear one more, or escape.
  void makeRoom(int taken, int leptons, int deposits) {
    if (taken > counts_[List::freeSlots]) {
      growPool(taken);
    }
    reserve(stepRecords_, 0, leptons);
    reserve(room_, 0, leptons);
    reserve(flights_, 0, leptons);
    reserve(escapes_, counts_[List::escapes], taken);
    if (hitLimit_ > 0) {
      if (counts_[List::deposits] + std::int64_t{deposits} > hitLimit_ && counts_[List::deposits] > 0) {
        fetchSteps();
        ++handed_.flushes;
      }
      reserve(steps_, counts_[List::deposits], deposits);
    }
  }

  void allocate(int events, int rows, int primaries) {
    sums_ = queue_.zeros<std::int64_t>(std::int64_t{events} * tables_.plan().size);
    primaries_ = queue_.allocate<Primary>(rows);
    escapes_ = queue_.allocate<Escape>(primaries);
    growPool(primaries);
    showBuffers();
    queue_.write(counters_.span(), counts_.data());
  }

  void fetchSteps() {
    const auto steps = queue_.download(steps_.span().first(std::exchange(counts_[List::deposits], 0)));
    handed_.steps.insert(handed_.steps.end(), steps.begin(), steps.end());
  }

  Span<int> list(int which) { return lists_.span().slice(round_.listStart[which], counts_[which]); }

  Span<const int> pop(int stack, int count) {
    counts_[stack] -= count;
    return lists_.span().slice(round_.listStart[stack] + counts_[stack], count);
  }

  Adder adderFor(int items, int grain) const { return {queue_.device().isHost() && items <= grain}; }

  const Round& roundFor(int items) {
    round_.add = adderFor(items, roundGrain);
    return round_;
  }

  void showBuffers() {
    round_.tallies.primaries = primaries_.span();
    round_.tallies.sums = sums_;
    round_.tallies.deposits = deposits_;
    round_.tallies.escapes = escapes_;
    round_.tallies.steps = steps_;
    round_.tracks = tracks_;
    if (!tables_.sharesCells()) {
      round_.world.cells = round_.ownCells = cells_;
      round_.world.locations = round_.ownLocations = locations_;
    }
    round_.lists = lists_;
    round_.counters = counters_;
  }

  void endRound() {
    std::ranges::copy(queue_.download(counters_.span().first(List::lasting)), counts_.begin());
  }

  template <class T>
  void copy(Span<const std::type_identity_t<T>> from, Span<T> to) {
    queue_.launch(from.size(), CopyRecords{from.data(), to.data(), sizeof(T) / 4});
  }

  template <class T>
  void resize(Buffer<T>& buffer, int used, std::int64_t size) {
    Buffer<T> larger = queue_.allocate<T>(size);
    copy(buffer.span().first(used), larger.span());
    buffer = std::move(larger);
  }

  template <class T>
  void reserve(Buffer<T>& buffer, int used, int more) {
    if (const std::int64_t needed = std::int64_t{used} + more; needed > buffer.size()) {
      resize(buffer, used, 2 * needed);
    }
  }

  /// Leaves at least so many slots free, and lists for a round that takes as many tracks.
  void growPool(int free) {
    const int before = tracks_.size();
    const std::int64_t size = std::int64_t{before} + std::max(before, free);
    if (size > mostSlots) {
      throw Error(
          concat("a batch needs room for over ", mostSlots, " tracks at once; lower batch_size or slots"));
    }
    resize(tracks_, before, size);
    if (!tables_.sharesCells()) {
      resize(cells_, before, tracks_.size());
      resize(locations_, before, tracks_.size());
    }
    const int slots = tracks_.size();
    taken_ = queue_.allocate<int>(std::min(slots, mostTaken_));
    constexpr std::array<int, 3> stacks{List::leptons, List::photons, List::freeSlots};
    Buffer<int> lists =
        queue_.allocate<int>(std::int64_t{3} * slots + std::int64_t{List::count - 3} * taken_.size());
    for (int which = 0, start = 0; which < List::count; ++which) {
      const bool isStack = std::ranges::count(stacks, which) > 0;
      if (isStack) {
        copy(list(which), lists.span().slice(start, slots));
      }
      round_.listStart[which] = start;
      start += isStack ? slots : taken_.size();
    }
    lists_ = std::move(lists);
    const int old = std::exchange(counts_[List::freeSlots], counts_[List::freeSlots] + slots - before);
    queue_.launch(slots - before, NumberSlots{list(List::freeSlots).slice(old, slots - before), before});
  }

  /// The device must hold the count of the hits; the host has the new one after the round.
  void mergeDeposits(int count) {
    const int before = counts_[List::hits];
    if (const std::int64_t most = std::int64_t{before} + count; most > hits_.size()) {
      Buffer<Deposit> old = std::exchange(hits_, queue_.allocate<Deposit>(2 * most));
      hitPlaces_ = queue_.zeros<int>(static_cast<std::int64_t>(std::bit_ceil(4 * std::uint64_t(most))));
      queue_.clear(counters_.span().slice(List::hits, 1));
      merge(old.span().first(before), 0);
    }
    merge(deposits_.span().first(count), before);
  }

  void merge(Span<Deposit> deposits, int hits) {
    const int count = deposits.size();
    reserve(claimed_, 0, count);
    const HitTable table{hitPlaces_, hits_, deposits, claimed_, counters_.span().slice(List::hits, 1), hits};
    queue_.launch(count, MergeDeposits{table, adderFor(count, MergeDeposits::info.grain)});
    queue_.launch(count, KeepDeposits{table});
  }

  Queue& queue_;
  const Tables& tables_;
  int mostTaken_;
  Round round_{};
  /// The lengths of the lists after the last round.
  std::array<int, List::count> counts_{};
  Buffer<int> counters_, lists_, taken_;
  Buffer<Track> tracks_;
  Buffer<Cell> cells_;
  Buffer<Location> locations_;
  Buffer<Step> stepRecords_;
  Buffer<float> room_;
  Buffer<Flight> flights_;
  Buffer<EventStart> starts_;
  Buffer<Primary> primaries_;
  Buffer<std::int64_t> sums_;
  Buffer<Deposit> deposits_, hits_;
  Buffer<int> hitPlaces_, claimed_;
  Buffer<Escape> escapes_;
  /// For handed tracks, whose steps count as deposits.
  int hitLimit_ = 0;
  Buffer<ReportedStep> steps_;
  HandedHarvest handed_;
};

}  // namespace

Harvest runLoop(Queue& queue, const Tables& tables, const Particles& particles, const RandomKey<>& key,
                std::span<const std::uint64_t> events) {
  Loop loop{queue, tables, key};
  loop.start(particles, events);
  loop.run();
  return loop.harvest();
}

HandedHarvest runLoop(Queue& queue, const Tables& tables, std::span<const HandedTrack> tracks,
                      double unitsPerGeV, int hitLimit) {
  Loop loop{queue, tables, moduleKey(0, "handover")};
  loop.start(tracks, unitsPerGeV, hitLimit);
  loop.run();
  return loop.handedHarvest();
}

}  // namespace bt::transport
