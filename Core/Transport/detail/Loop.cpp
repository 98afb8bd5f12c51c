#include "Core/Transport/detail/Loop.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "Core/Base/Error.h"
#include "Core/Transport/detail/DepositKernels.h"
#include "Core/Transport/detail/InteractionKernel.h"
#include "Core/Transport/detail/LeptonKernel.h"
#include "Core/Transport/detail/PhotonKernel.h"
#include "Core/Transport/detail/PoolKernels.h"

namespace bt::transport {
namespace {

/// On the CPU the pool should fit the second-level cache; a GPU needs work for all its threads.
constexpr int hostSlots = 1024;
constexpr int deviceSlots = 1 << 20;
/// The pool starts at most so large, and grows while tracks wait.
constexpr int firstSlots = 4096;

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

class Loop {
public:
  Loop(Queue& queue, const Tables& tables, const RandomKey<>& key)
      : queue_{queue}, tables_{tables}, counters_{queue.allocate<int>(Counter::count)} {
    round_.world = tables.world(queue);
    round_.tallies = tables.tallies(queue);
    round_.key = key;
    const int suited = queue.device().isHost() ? hostSlots : deviceSlots;
    mostSlots_ = tables.config().slots > 0 ? tables.config().slots : suited;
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
    beginRound();
    queue_.launch(rows, StartPrimaries{roundFor(rows), columns, offsets, numbers, starts_,
                                       tables_.plan().size, primaries_});
    endRound();
  }

  void start(std::span<const HandedTrack> tracks, double unitsPerGeV, int hitLimit) {
    const Buffer<HandedTrack> handed = queue_.upload(tracks);
    hitLimit_ = std::max(hitLimit, 1);
    allocate(1, handed.size(), handed.size());
    beginRound();
    queue_.launch(handed.size(), StartHanded{roundFor(handed.size()), handed, unitsPerGeV, primaries_});
    endRound();
  }

  void run() {
    while (listed(0, List::ended) + counts_[Counter::waiting] > 0) {
      runRound();
    }
  }

  Harvest harvest() {
    mergeDeposits(0);
    Tallies tallies = round_.tallies;
    tallies.deposits = deposits_.span().first(counts_[Counter::deposits]);
    tallies.escapes = escapes_.span().first(counts_[Counter::escapes]);
    return {std::move(starts_),   std::move(primaries_), std::move(sums_),
            std::move(deposits_), std::move(escapes_),   tallies};
  }

  HandedHarvest handedHarvest() {
    fetchSteps();
    handed_.escapes = queue_.download(escapes_.span().first(counts_[Counter::escapes]));
    handed_.sums = queue_.download(sums_.span());
    return std::move(handed_);
  }

private:
  void runRound() {
    const int items = listed(0, List::ended);
    const int births = listed(List::leptons + 1, List::photons);
    copy(list(List::ended), freeSlots_.span().slice(counts_[Counter::freeSlots], counts_[List::ended]));
    counts_[Counter::freeSlots] += std::exchange(counts_[List::ended], 0);
    if (counts_[Counter::waiting] + births > counts_[Counter::freeSlots] && slots_.size() < mostSlots_) {
      growPool();
    }
    reserve(waiting_, counts_[Counter::waiting], births);
    reserve(escapes_, counts_[Counter::escapes], items);
    const std::int64_t deposits = counts_[Counter::deposits] + std::int64_t{items};
    if (hitLimit_ > 0) {
      if (deposits > hitLimit_ && counts_[Counter::deposits] > 0) {
        fetchSteps();
        ++handed_.flushes;
      }
      reserve(steps_, counts_[Counter::deposits], items);
    } else if (deposits > deposits_.size()) {
      mergeDeposits(items);
    }

    // Some slots stay free, so that few secondaries have to wait.
    const int spare = counts_[Counter::freeSlots] - births - slots_.size() / 8;
    const int admitted = std::clamp(spare, 0, counts_[Counter::waiting]);
    counts_[Counter::freeSlots] -= admitted;
    counts_[Counter::waiting] -= admitted;
    beginRound();
    queue_.launch(admitted,
                  Admit{roundFor(admitted), freeSlots_.span().slice(counts_[Counter::freeSlots], admitted),
                        waiting_.span().slice(counts_[Counter::waiting], admitted)});
    for (int process = List::leptons + 1; process < List::photons; ++process) {
      if (counts_[process] > 0) {
        queue_.launch(counts_[process], Interact{roundFor(counts_[process]), list(process), process});
      }
    }
    queue_.launch(counts_[List::leptons], StepLeptons{roundFor(counts_[List::leptons]), list(List::leptons)});
    queue_.launch(counts_[List::photons], StepPhotons{roundFor(counts_[List::photons]), list(List::photons)});
    endRound();
  }

  void allocate(int events, int rows, int primaries) {
    sums_ = queue_.zeros<std::int64_t>(std::int64_t{events} * tables_.plan().size);
    primaries_ = queue_.allocate<Primary>(rows);
    waiting_ = queue_.allocate<Waiting>(primaries);
    escapes_ = queue_.allocate<Waiting>(primaries);
  }

  void fetchSteps() {
    const auto steps = queue_.download(steps_.span().first(std::exchange(counts_[Counter::deposits], 0)));
    handed_.steps.insert(handed_.steps.end(), steps.begin(), steps.end());
  }

  int listed(int first, int end) const {
    return std::accumulate(counts_.begin() + first, counts_.begin() + end, 0);
  }

  Span<const int> list(int which) const { return lists_.span().slice(which * slots_.size(), counts_[which]); }

  Adder adderFor(int items, int grain) const { return {queue_.device().isHost() && items <= grain}; }

  const Round& roundFor(int items) {
    round_.add = adderFor(items, roundGrain);
    return round_;
  }

  void beginRound() {
    std::array<int, Counter::count> next = counts_;
    std::fill_n(next.begin(), List::count, 0);
    queue_.write(counters_.span(), next.data());
    round_.tallies.primaries = primaries_.span();
    round_.tallies.sums = sums_;
    round_.tallies.deposits = deposits_;
    round_.tallies.escapes = escapes_;
    round_.tallies.steps = steps_;
    round_.slots = slots_;
    round_.nextLists = nextLists_;
    round_.freeSlots = freeSlots_;
    round_.waiting = waiting_;
    round_.counters = counters_;
  }

  void endRound() {
    std::ranges::copy(queue_.download(counters_.span()), counts_.begin());
    // Each secondary that found no slot has counted one down.
    counts_[Counter::freeSlots] = std::max(counts_[Counter::freeSlots], 0);
    std::swap(lists_, nextLists_);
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

  void growPool() {
    const int before = slots_.size();
    const int size = std::min(std::max(2 * before, firstSlots), mostSlots_);
    Buffer<int> lists = queue_.allocate<int>(std::int64_t{List::count} * size);
    for (int which = 0; which < List::count; ++which) {
      copy(list(which), lists.span().slice(which * size, size));
    }
    lists_ = std::move(lists);
    nextLists_ = queue_.allocate<int>(lists_.size());
    resize(slots_, before, size);
    int& free = counts_[Counter::freeSlots];
    resize(freeSlots_, free, size);
    queue_.launch(size - before, NumberSlots{freeSlots_.span().slice(free, size - before), before});
    free += size - before;
  }

  /// Leaves room for `more`, and for enough others that the next merge is worth its cost.
  void mergeDeposits(int more) {
    const int count = counts_[Counter::deposits];
    Buffer<int> kept = queue_.allocate<int>(count);
    int keptCount = 0;
    if (count > 0) {
      Buffer<int> table =
          queue_.zeros<int>(static_cast<std::int64_t>(std::bit_ceil(2 * std::uint64_t(count))));
      Buffer<int> counter = queue_.zeros<int>(1);
      queue_.launch(
          count, MergeDeposits{deposits_, table, kept, counter, adderFor(count, MergeDeposits::info.grain)});
      keptCount = queue_.read(counter.span(), 0);
    }
    const std::int64_t size =
        std::max<std::int64_t>(deposits_.size(), 3 * std::int64_t{keptCount} + 2 * std::int64_t{more});
    Buffer<Deposit> merged = queue_.allocate<Deposit>(size);
    queue_.launch(keptCount, KeepDeposits{deposits_, kept, merged});
    deposits_ = std::move(merged);
    counts_[Counter::deposits] = keptCount;
  }

  Queue& queue_;
  const Tables& tables_;
  int mostSlots_;
  Round round_{};
  /// The lengths of this round's lists, and the other counters.
  std::array<int, Counter::count> counts_{};
  Buffer<int> counters_, lists_, nextLists_, freeSlots_;
  Buffer<Slot> slots_;
  Buffer<Waiting> waiting_;
  Buffer<EventStart> starts_;
  Buffer<Primary> primaries_;
  Buffer<std::int64_t> sums_;
  Buffer<Deposit> deposits_;
  Buffer<Waiting> escapes_;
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
