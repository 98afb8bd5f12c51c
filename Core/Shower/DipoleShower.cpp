#include "Core/Shower/DipoleShower.h"

#include <algorithm>
#include <numeric>

#include "Core/Base/Error.h"
#include "Core/Compute/Primitives.h"
#include "Core/Shower/detail/EvolutionKernels.h"
#include "Core/Shower/detail/RecordKernels.h"
#include "Core/Shower/detail/VariationKernels.h"

namespace bt {
namespace {

using namespace detail;

std::string variationName(double factor) {
  return concat("MUR=", factor);
}

/// Owns the memory behind a ShowerStore.
class GrowingStore {
public:
  /// The odd stride spreads an event's slots over the cache's sets.
  GrowingStore(Queue& queue, int events)
      : stride_{events | 1},
        events_{queue.allocate<ShowerEvent>(events)},
        ledgers_{queue.allocate<ShowerLedger>(events)} {}

  ShowerStore view() { return {stride_, events_, ledgers_, partons_, dipoles_, ends_}; }

  /// Makes room for that many partons in every event.
  void reserve(Queue& queue, int slots) {
    if (slots <= slots_ && slots_ > 0) {
      return;
    }
    const ShowerStore old = view();
    slots_ = slots + std::max(slots / 2, 32);
    const std::int64_t size = std::int64_t{slots_} * stride_;
    // gatherMember counts a store's doubles in int.
    if (size > std::numeric_limits<int>::max() / static_cast<int>(sizeof(ShowerParton) / sizeof(double))) {
      throw Error("the shower has too many partons for one batch; lower the batch size");
    }
    const auto partons = std::exchange(partons_, queue.allocate<ShowerParton>(size));
    const auto dipoles = std::exchange(dipoles_, queue.allocate<ShowerDipole>(size));
    const auto ends = std::exchange(ends_, queue.allocate<int>(2 * size));
    if (partons.size() > 0) {
      queue.launch(events_.size(), CopyStore{old, view()});
    }
  }

private:
  int stride_;
  int slots_ = 0;
  Buffer<ShowerEvent> events_;
  Buffer<ShowerLedger> ledgers_;
  Buffer<ShowerParton> partons_;
  Buffer<ShowerDipole> dipoles_;
  Buffer<int> ends_;
};

/// One batch on its way through the shower.
class ShowerRun {
public:
  ShowerRun(Queue& queue, const ShowerConfig& config, const CouplingView& coupling, const Particles& input)
      : queue_{queue},
        config_{config},
        rules_{coupling,
               static_cast<float>(1 / square(config.cutoff)),
               static_cast<float>(square(config.charmMass)),
               static_cast<float>(square(config.bottomMass)),
               config.evolution == Evolution::softPt,
               config.pairScale == PairScale::mass,
               config.pairDamping},
        events_{input.events()},
        offsets_{input.offsets.on(queue)},
        particles_{readParticles(queue, input)},
        store_{queue, events_},
        goesOn_{queue.allocate<int>(events_)} {}

  void load(const EventInfo* info, std::span<const std::uint64_t> numbers) {
    auto most = queue_.zeros<std::uint64_t>(1);
    queue_.launch(events_, FindMostPartons{offsets_, particles_, most});
    mostPartons_ = static_cast<int>(queue_.read(most.span(), 0));
    store_.reserve(queue_, mostPartons_);
    const auto onDevice = queue_.upload(numbers);
    queue_.launch(events_, LoadPartons{offsets_, particles_, onDevice, config_.pairFlavours,
                                       config_.maxEmissions, store_.view(), goesOn_});
    auto scales = queue_.allocate<float>(info != nullptr ? events_ : 0);
    if (info != nullptr) {
      auto negative = queue_.zeros<int>(1);
      queue_.launch(events_, NarrowToFloat{info->scale.on(queue_), scales, negative});
      if (queue_.read(negative.span(), 0) > 0) {
        throw InputError(
            "events of fixed order, whose scale is negative, cannot be showered; use the order nlo");
      }
    }
    queue_.launch(events_, SetStartLevels{rules_.coupling, scales, store_.view().events});
  }

  void startVariations(Span<const float> shifts) {
    levels_ = queue_.allocate<float>(events_);
    factors_ = queue_.allocate<float>(std::int64_t{events_} * shifts.size());
    varied_ = {shifts, levels_, factors_};
    queue_.launch(events_, StartVariations{store_.view().events, varied_});
  }

  /// Every trial lowers its event's level, so the waves end.
  void evolve(const RandomKey<>& key) {
    const PairMasses masses{config_.charmMass, config_.bottomMass};
    auto active = queue_.allocate<int>(events_);
    auto emitting = queue_.allocate<int>(events_);
    auto emits = queue_.allocate<int>(events_);
    auto branchings = queue_.allocate<Branching<float>>(events_);
    const int stride = store_.view().stride;
    auto values = queue_.allocate<double>(std::int64_t{NewMomenta::columns} * stride);
    auto valid = queue_.allocate<int>(events_);
    const NewMomenta momenta{stride, values, valid};

    for (int count = 0; (count = compact(queue_, goesOn_, active)) > 0;) {
      store_.reserve(queue_, ++mostPartons_);
      const ShowerStore store = store_.view();
      queue_.clear(emits.span());
      queue_.launch(
          count, FindEmissions{key, rules_, store, trialsPerWave(count), active, branchings, emits, goesOn_});
      if (!varied_.shifts.empty()) {
        queue_.launch(count, VaryScales{key, rules_, store, active, emits, varied_});
      }
      const int emissions = compact(queue_, emits, emitting);
      queue_.launch(emissions, FindMomenta{store, masses, emitting, branchings, momenta});
      queue_.launch(emissions, InsertPartons{store, masses, emitting, branchings, momenta, goesOn_});
    }
  }

  ShoweredEvents write() {
    ShoweredEvents made;
    auto rows = queue_.allocate<int>(events_);
    auto emissions = queue_.allocate<int>(events_);
    auto sums = queue_.allocate<int>(events_ + 1);
    queue_.launch(events_, CountShoweredRows{offsets_, store_.view(), config_.maxEmissions, rows, emissions});
    prefixSum(queue_, emissions, sums);
    made.emissions = queue_.read(sums.span(), events_);
    const Span<int> offsets = made.particles.offsets.reset(queue_, events_ + 1);
    prefixSum(queue_, rows, offsets);
    const ParticlesOut particles = resetParticles(queue_, made.particles, queue_.read(offsets, events_));
    queue_.launch(events_, WriteShowered{offsets_, offsets, particles_, store_.view(), particles});
    return made;
  }

  EventInfo variedInfo(const EventInfo* old) {
    EventInfo info;
    WriteVariedInfo kernel{};
    if (old != nullptr) {
      info.variationNames = old->variationNames;
      kernel.oldOffsets = old->variationOffsets.on(queue_);
      kernel.oldWeights = old->variation.on(queue_);
    }
    kernel.oldCount = static_cast<int>(info.variationNames.size());
    kernel.newCount = varied_.shifts.size();
    kernel.factors = factors_;
    for (const double factor : config_.variations) {
      std::string name = variationName(factor);
      // The hard process may have varied its own scale under that name.
      while (std::ranges::find(info.variationNames, name) != info.variationNames.end()) {
        name.insert(0, "SHOWER_");
      }
      info.variationNames.push_back(name);
    }
    int column = 0;
    for (const auto member :
         {&EventInfo::weight, &EventInfo::crossSection, &EventInfo::crossSectionError, &EventInfo::scale}) {
      kernel.from[column] = old != nullptr ? (old->*member).on(queue_) : Span<const double>{};
      kernel.to[column++] = (info.*member).reset(queue_, events_);
    }
    const int weights = kernel.oldCount + kernel.newCount;
    kernel.weights = info.variation.reset(queue_, std::int64_t{events_} * weights);
    queue_.launch(events_, kernel);

    const std::span<int> offsets = info.offsets.reset(events_ + 1);
    std::iota(offsets.begin(), offsets.end(), 0);
    std::ranges::transform(offsets, info.variationOffsets.reset(events_ + 1).begin(),
                           [&](int event) { return event * weights; });
    return info;
  }

private:
  /// Few trials keep the lanes full, and many save waves, which a GPU pays most for.
  int trialsPerWave(int active) const { return queue_.device().isHost() && active > 16 ? 4 : 32; }

  Queue& queue_;
  const ShowerConfig& config_;
  ShowerRules rules_;
  int events_;
  Span<const int> offsets_;
  ParticlesIn particles_;
  GrowingStore store_;
  int mostPartons_ = 0;  ///< no event has more
  Buffer<int> goesOn_;
  Buffer<float> levels_, factors_;
  VariationState varied_;
};

void checkRange(const char* name, double value, double low, double high) {
  if (!(value >= low) || !(value <= high)) {
    throw InputError(concat("the shower's ", name, " is ", value, ", but must be from ", low, " to ", high));
  }
}

}  // namespace

void check(const ShowerConfig& config) {
  [[maybe_unused]] const RunningCoupling checked{config.coupling};
  checkRange("alpha_s_max", config.coupling.largest, 0, 3);
  checkRange("cutoff", config.cutoff, 0.2, 1e4);
  checkRange("scale_factor", config.scaleFactor, 0.1, 10);
  checkRange("pair_flavours", config.pairFlavours, 0, pdg::bottom);
  checkRange("charm_mass", config.charmMass, 0, 1e3);
  checkRange("bottom_mass", config.bottomMass, 0, 1e3);
  checkRange("max_emissions", config.maxEmissions, 0, std::numeric_limits<int>::max());
  std::set<std::string> names;
  for (const double factor : config.variations) {
    checkRange("variation", factor, 1 / CouplingTables::widestVariation, CouplingTables::widestVariation);
    if (!names.insert(variationName(factor)).second) {
      throw InputError(concat("the shower's variation ", factor, " is listed twice"));
    }
  }
}

struct DipoleShower::Model {
  ShowerConfig config;
  CouplingTables tables;
  Column<float> shifts;

  explicit Model(const ShowerConfig& settings) : config{settings}, tables{settings} {
    std::ranges::transform(config.variations, shifts.reset(std::ssize(config.variations)).begin(),
                           [](double factor) { return static_cast<float>(2 * log(factor)); });
  }
};

DipoleShower::DipoleShower(const ShowerConfig& config) {
  check(config);
  model_ = std::make_unique<Model>(config);
}

DipoleShower::~DipoleShower() = default;

ShoweredEvents DipoleShower::shower(Queue& queue, const Particles& events, const EventInfo* info,
                                    const RandomKey<>& key, std::span<const std::uint64_t> numbers) const {
  if (std::ssize(numbers) != events.events() || (info != nullptr && info->scale.size() != events.events())) {
    throw InputError("the shower needs one number and one row of EventInfo for each event");
  }
  const bool varies = !model_->shifts.empty();
  ShowerRun run{queue, model_->config, model_->tables.on(queue), events};
  run.load(info, numbers);
  if (varies) {
    run.startVariations(model_->shifts.on(queue));
  }
  run.evolve(key);
  ShoweredEvents made = run.write();
  if (varies) {
    made.info = run.variedInfo(info);
  }
  return made;
}

}  // namespace bt
