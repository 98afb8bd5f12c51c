#include "Core/Lep/detail/CounterLayout.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "Core/Base/Error.h"
#include "Core/Base/Names.h"
#include "Core/Compute/Math.h"

namespace bt::detail {
namespace {

/// The species whose x_p are the variables from pionXp on.
constexpr std::array<int, 3> identifiedCodes{211, 321, 2212};

/// The variable is the quantity itself if `rate` is 0, and else exp(rate * quantity).
struct Mapping {
  int variable;
  double rate = 0;

  double edgeAt(double quantity) const {
    if (rate == 0) {
      return quantity;
    }
    // A falling map turns a bin round; the next double keeps the quantity's lower edge inside it.
    const double edge = bt::exp(rate * quantity);
    return rate > 0 ? edge : std::nextafter(edge, infinity<double>);
  }
};

Mapping mappingOf(LepQuantity quantity) {
  using Variable = LepVariable;
  switch (quantity) {
    case LepQuantity::thrust:
      return {Variable::thrust};
    case LepQuantity::thrustMajor:
      return {Variable::thrustMajor};
    case LepQuantity::logThrustMinor:
      return {Variable::thrustMinor, 1};
    case LepQuantity::heavyJetMass:
      return {Variable::heavyJetMass};
    case LepQuantity::totalBroadening:
      return {Variable::totalBroadening};
    case LepQuantity::wideBroadening:
      return {Variable::wideBroadening};
    case LepQuantity::cParameter:
      return {Variable::cParameter};
    case LepQuantity::minusLogY23:
      return {Variable::y23, -1};
    case LepQuantity::minusLogY34:
      return {Variable::y34, -1};
    case LepQuantity::minusLogY45:
      return {Variable::y45, -1};
    case LepQuantity::multiplicity:
      return {Variable::multiplicity};
    case LepQuantity::xp:
      return {Variable::xp};
    case LepQuantity::minusLogXp:
      return {Variable::xp, -1};
    case LepQuantity::ptIn:
      return {Variable::ptIn};
    case LepQuantity::ptOut:
      return {Variable::ptOut};
    case LepQuantity::rapidity:
      return {Variable::lightConeRatio, 2};
    case LepQuantity::pionXp:
      return {Variable::pionXp};
    case LepQuantity::kaonXp:
      return {Variable::kaonXp};
    case LepQuantity::protonXp:
      return {Variable::protonXp};
    case LepQuantity::yield:
      break;
  }
  return {Variable::species};
}

bool includes(LepEvents events, int eventClass) {
  const int flavour = eventClass % LepEventClass::flavours;
  switch (events) {
    case LepEvents::twoCharged:
      return eventClass == LepEventClass::of(flavour, true);
    case LepEvents::udsc:
      return flavour == LepEventClass::udsc;
    case LepEvents::b:
      return flavour == LepEventClass::b;
    case LepEvents::all:
      break;
  }
  return true;
}

template <class T>
void sortUniquely(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

template <class T>
int indexIn(const std::vector<T>& sorted, T value) {
  return static_cast<int>(std::ranges::lower_bound(sorted, value) - sorted.begin());
}

template <class T>
std::string bytesOf(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

}  // namespace

CounterLayout::CounterLayout(const std::vector<LepMeasurement>& measurements)
    : codes_(identifiedCodes.begin(), identifiedCodes.end()) {
  for (const LepMeasurement& measurement : measurements) {
    measurement.check();
    const Mapping mapping = mappingOf(measurement.quantity);
    if (mapping.variable == LepVariable::species) {
      codes_.insert(codes_.end(), measurement.pdgIds.begin(), measurement.pdgIds.end());
      continue;
    }
    for (const MeasuredBin& bin : measurement.bins) {
      edges_[mapping.variable].push_back(mapping.edgeAt(bin.low));
      edges_[mapping.variable].push_back(mapping.edgeAt(bin.high));
    }
  }
  std::ranges::for_each(edges_, sortUniquely<double>);
  sortUniquely(codes_);
  placeAxes(measurements);
  hashSpecies();
  fingerprint_ = static_cast<std::int64_t>(
      hashName(bytesOf(binEdges_.host()) + bytesOf(axes_.host()) + bytesOf<int>(codes_)));
}

int CounterLayout::cells(int variable) const {
  return static_cast<int>(variable == LepVariable::species ? codes_.size() : edges_[variable].size() + 1);
}

void CounterLayout::placeAxes(const std::vector<LepMeasurement>& measurements) {
  std::array<std::set<LepEvents>, LepVariable::count> selections;
  // The multiplicity also gives the sums of weights.
  selections[LepVariable::multiplicity] = {LepEvents::twoCharged, LepEvents::udsc, LepEvents::b};
  for (const LepMeasurement& measurement : measurements) {
    selections[mappingOf(measurement.quantity).variable].insert(measurement.events);
  }

  BinTables tables;
  std::vector<LepAxis> axes(LepVariable::count);
  for (int variable = 0; variable < LepVariable::count; ++variable) {
    std::map<std::vector<bool>, int> firstSlots;  // by the selections that a class belongs to
    for (int eventClass = 0; eventClass < LepEventClass::count; ++eventClass) {
      std::vector<bool> belongs;
      for (const LepEvents events : selections[variable]) {
        belongs.push_back(includes(events, eventClass));
      }
      const auto [entry, isNew] = firstSlots.try_emplace(belongs, slots_);
      slots_ += isNew ? cells(variable) : 0;
      axes[variable].firstSlot[eventClass] = entry->second;
    }
    axes[variable].bins = tables.add(edges_[variable]);
  }
  axes_ = axes;
  binEdges_ = tables.edges;
  binGuesses_ = tables.guesses;
}

void CounterLayout::hashSpecies() {
  constexpr int triesPerSize = 2000;
  constexpr int mostBits = 20;
  constexpr std::uint32_t oddStep = 0x9E3779B9;
  hash_.multiplier = oddStep;
  const auto collides = [this] {
    std::set<int> places;
    return !std::ranges::all_of(codes_, [&](int code) { return places.insert(hash_.placeOf(code)).second; });
  };
  int bits = 9;
  hash_.shift = 32 - bits;
  for (int tries = 1; collides(); ++tries) {
    hash_.multiplier += 2 * oddStep;
    if (tries % triesPerSize == 0 && ++bits > mostBits) {
      throw InputError(concat("the yields of ", codes_.size(), " species are too many"));
    }
    hash_.shift = 32 - bits;
  }

  std::vector<Packed<int>> entries(std::size_t{1} << bits);
  for (const int code : codes_) {
    entries[hash_.placeOf(code)] = {
        code, 1 << RowKind::hadron | indexIn(codes_, code) << RowKind::speciesCell, 0, 0};
  }
  for (int i = 0; i < std::ssize(identifiedCodes); ++i) {
    entries[hash_.placeOf(identifiedCodes[i])].b |= 1 << RowKind::untracked | (i + 1) << RowKind::spectrum;
  }
  speciesEntries_ = entries;
}

std::vector<int> CounterLayout::slotsOf(const LepMeasurement& measurement, double low, double high) const {
  const Mapping mapping = mappingOf(measurement.quantity);
  std::vector<int> cells;
  if (mapping.variable == LepVariable::species) {
    for (const int code : measurement.pdgIds) {
      cells.push_back(indexIn(codes_, code));
    }
  } else {
    const int one = indexIn(edges_[mapping.variable], mapping.edgeAt(low));
    const int other = indexIn(edges_[mapping.variable], mapping.edgeAt(high));
    cells.resize(std::abs(other - one));
    std::iota(cells.begin(), cells.end(), std::min(one, other) + 1);
  }
  return slotsOf(mapping.variable, measurement.events, cells);
}

std::vector<int> CounterLayout::slotsOf(int variable, LepEvents events) const {
  std::vector<int> all(cells(variable));
  std::iota(all.begin(), all.end(), 0);
  return slotsOf(variable, events, all);
}

std::vector<int> CounterLayout::slotsOf(int variable, LepEvents events, const std::vector<int>& cells) const {
  std::vector<int> slots;
  for (int eventClass = 0; eventClass < LepEventClass::count; ++eventClass) {
    if (includes(events, eventClass)) {
      for (const int cell : cells) {
        slots.push_back(axes_.host()[variable].firstSlot[eventClass] + cell);
      }
    }
  }
  sortUniquely(slots);
  return slots;
}

}  // namespace bt::detail
