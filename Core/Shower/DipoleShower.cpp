#include "Core/Shower/DipoleShower.h"

#include <algorithm>
#include <mutex>
#include <numeric>

#include "Core/Shower/detail/SystemRun.h"

namespace bt {
namespace {

using namespace detail;

std::string variationName(double factor) {
  return concat("MUR=", factor);
}

ShowerRules rulesOf(const ShowerConfig& config, const CouplingView& coupling) {
  return {coupling,
          static_cast<float>(1 / square(config.cutoff)),
          static_cast<float>(square(config.charmMass)),
          static_cast<float>(square(config.bottomMass)),
          config.evolution == Evolution::softPt,
          config.pairScale == PairScale::mass,
          config.pairDamping};
}

/// One batch on its way through the shower. It evolves the events whose coloured particles are all final,
/// and leaves the others to a SystemRun.
class ShowerRun {
public:
  ShowerRun(Queue& queue, const ShowerInput& input)
      : queue_{queue},
        input_{input},
        events_{input.events()},
        store_{queue, events_},
        goesOn_{queue.allocate<int>(events_)} {
    store_.reserve(queue_, input.mostPartons);
    queue_.launch(events_,
                  LoadPartons{input.offsets, input.systems, input.particles, input.numbers,
                              input.config.pairFlavours, input.config.maxEmissions, store_.view(), goesOn_});
    auto scales = queue_.allocate<float>(input.scales.size());
    queue_.launch(scales.size(), NarrowToFloat{input.scales, input.config.startFactor, scales});
    queue_.launch(events_, SetStartLevels{input.rules.coupling, scales, store_.view().events});
    varied_.start(queue_, input, store_.view().events);
  }

  /// Every trial lowers its event's level, so the waves end.
  void evolve() {
    const WaveBuffers wave{queue_, events_};
    const Span<float> scales2 = input_.shifts.empty() ? Span<float>{} : wave.scales2;
    int mostPartons = input_.mostPartons;
    for (int count = 0; (count = compact(queue_, goesOn_, wave.active)) > 0;) {
      store_.reserve(queue_, ++mostPartons);
      const ShowerStore store = store_.view();
      queue_.clear(wave.emits);
      queue_.launch(count, FindEmissions{input_.key, input_.rules, store, drawsPerWave(count), wave.active,
                                         wave.branchings, scales2, wave.emits, goesOn_});
      if (!input_.shifts.empty()) {
        queue_.launch(count, VaryScales{input_.key, input_.rules, store, wave.active, wave.emits, scales2,
                                        varied_.state});
      }
      wave.emitFinal(queue_, store, input_.pairMasses(), goesOn_);
    }
  }

  ShoweredEvents write(std::optional<SystemRun>& systems) {
    ShoweredEvents made;
    auto rows = queue_.allocate<int>(events_);
    auto emissions = queue_.allocate<int>(events_);
    auto sums = queue_.allocate<int>(events_ + 1);
    queue_.launch(events_, CountShoweredRows{input_.offsets, store_.view(), input_.config.maxEmissions, rows,
                                             emissions});
    if (systems) {
      systems->addTo(rows, emissions, varied_.state.factors);
    }
    prefixSum(queue_, emissions, sums);
    made.emissions = queue_.read(sums.span(), events_);
    const Span<int> offsets = made.particles.offsets.reset(queue_, events_ + 1);
    prefixSum(queue_, rows, offsets);
    const ParticlesOut particles = resetParticles(queue_, made.particles, queue_.read(offsets, events_));
    queue_.launch(events_, WriteShowered{input_.offsets, offsets, input_.systems, input_.particles,
                                         store_.view(), particles});
    if (systems) {
      systems->write(offsets, particles);
    }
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
    kernel.newCount = input_.shifts.size();
    kernel.factors = varied_.factors;
    for (const double factor : input_.config.variations) {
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
  int drawsPerWave(int active) const { return queue_.device().isHost() && active > 16 ? 1 : 16; }

  Queue& queue_;
  const ShowerInput& input_;
  int events_;
  GrowingStore store_;
  Buffer<int> goesOn_;
  VariationBuffers varied_;
};

void checkRange(const char* name, double value, double low, double high) {
  if (!(value >= low) || !(value <= high)) {
    throw InputError(concat("the shower's ", name, " is ", value, ", but must be from ", low, " to ", high));
  }
}

}  // namespace

void check(const ShowerConfig& config) {
  [[maybe_unused]] const RunningCoupling checked{config.coupling};
  checkRange("max_alpha_s", config.coupling.largest, 0, 3);
  checkRange("cutoff", config.cutoff, 0.2, 1e4);
  checkRange("renormalisation_factor", config.scaleFactor, 0.1, 10);
  checkRange("start_factor", config.startFactor, 0.1, 1e6);
  checkRange("variation_cutoff", config.variationCutoff, 0, 1e4);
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
  Column<int> species;

  explicit Model(const ShowerConfig& settings) : config{settings}, tables{settings} {
    std::ranges::transform(config.variations, shifts.reset(std::ssize(config.variations)).begin(),
                           [](double factor) { return static_cast<float>(2 * log(factor)); });
    std::ranges::sort(config.species);
    species = config.species;
  }

  /// Made on first use, which lepton collisions are spared.
  const BackwardTables& densities() const {
    if (!config.pdf) {
      throw InputError("the event has incoming partons, but the shower was given no parton densities");
    }
    std::call_once(tabulated_,
                   [this] { densities_ = std::make_unique<BackwardTables>(*config.pdf, tables); });
    return *densities_;
  }

private:
  mutable std::once_flag tabulated_;
  mutable std::unique_ptr<const BackwardTables> densities_;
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
  const auto numbersOnDevice = queue.upload(numbers);
  auto systemCounts = queue.allocate<int>(events.events());
  ShowerInput input{.config = model_->config,
                    .rules = rulesOf(model_->config, model_->tables.on(queue)),
                    .key = key,
                    .shifts = model_->shifts.on(queue),
                    .offsets = events.offsets.on(queue),
                    .particles = readParticles(queue, events),
                    .scales = info != nullptr ? info->scale.on(queue) : Span<const double>{},
                    .numbers = numbersOnDevice,
                    .systems = systemCounts};
  auto found = queue.zeros<std::uint64_t>(Survey::entries);
  auto partonBeams = queue.zeros<int>(1);
  queue.launch(input.events(), SurveyEvents{input.offsets, input.particles, input.scales,
                                            model_->species.on(queue), systemCounts, found, partonBeams});
  const std::vector<std::uint64_t> survey = queue.download(found.span());
  throwShowerFault(survey[Survey::fault]);
  input.mostPartons = static_cast<int>(survey[Survey::mostPartons]);

  std::optional<SystemRun> systems;
  if (survey[Survey::hasSystems] != 0) {
    systems.emplace(queue, input);
    systems->evolve(survey[Survey::hasBeamPartons] != 0 ? model_->densities().on(queue) : BackwardView{});
  }
  ShowerRun run{queue, input};
  run.evolve();
  ShoweredEvents made = run.write(systems);
  made.partonBeams = queue.read(partonBeams.span(), 0);
  if (!input.shifts.empty()) {
    made.info = run.variedInfo(info);
  }
  return made;
}

}  // namespace bt
