#include "Core/Amplitude/detail/Compiler.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

#include "Core/Amplitude/detail/GluonRelations.h"
#include "Core/Amplitude/detail/Recursion.h"

namespace bt::amplitude {
namespace {

constexpr int noHelicity = 9;

/// Helicities of the massless quarks, with the primitives that they allow.
struct QuarkHelicities {
  LegSet rightHalves = 0;
  std::vector<int> primitives;
};

template <class Predicate>
LegSet partonsWhere(const Legs& legs, Predicate holds) {
  LegSet set = 0;
  for (int parton = 0; parton < legs.partonCount(); ++parton) {
    set |= holds(legs.partons[parton]) ? 1U << parton : 0;
  }
  return set;
}

bool isMasslessQuark(const Leg& leg) {
  return !leg.isGluon() && !leg.isTop();
}

/// A massless line keeps its chirality, and is left-handed if it has the W.
bool allows(const Legs& legs, const Pairing& pairing, LegSet rightHalves) {
  for (int parton = 0; parton < legs.partonCount(); ++parton) {
    const Leg& leg = legs.partons[parton];
    const int partner = pairing.partner[parton];
    const int half = static_cast<int>(rightHalves >> parton & 1);
    const int wanted = leg.flavour() != legs.partons[partner].flavour() ? leg.halfFor(leftHanded)
                                                                        : 1 - (rightHalves >> partner & 1);
    if (isMasslessQuark(leg) && half != wanted) {
      return false;
    }
  }
  return true;
}

/// Every choice for the `free` quarks that has an amplitude; the others take part with their left halves.
std::vector<QuarkHelicities> findQuarkHelicities(const Legs& legs, const ColourBasis& basis, LegSet free) {
  std::vector<QuarkHelicities> choices;
  for (LegSet rightHalves = 0; rightHalves <= free; ++rightHalves) {
    std::vector<int> pairings;
    for (int pairing = 0; pairing < std::ssize(legs.pairings) && (rightHalves & ~free) == 0; ++pairing) {
      if (allows(legs, legs.pairings[pairing], rightHalves)) {
        pairings.push_back(pairing);
      }
    }
    if (!pairings.empty()) {
      choices.push_back({rightHalves, basis.primitivesOf(pairings)});
    }
  }
  return choices;
}

/// Primitives in scratch memory, with `length` slots each.
struct Amplitudes {
  Place start;
  int length = 0;

  /// An odd multiple of eight slots keeps them out of each other's cache sets.
  int stride() const { return length % 16 == 0 ? length + 8 : length; }
  Place at(int primitive) const { return start + primitive * stride(); }
};

/// What all helicities with the same primitives share.
struct PrimitiveTables {
  std::vector<int> independent;
  Place factors;
  std::array<int, 2> relations{};  ///< a range of entries, as is the next
  std::array<int, 2> colourSum{};
};

int sizeOf(const std::array<int, 2>& range) {
  return range[1] - range[0];
}

class Compiler {
public:
  Compiler(const StandardModel& model, const Legs& legs, const ColourBasis& basis,
           const ProgramOptions& options)
      : legs_{legs}, basis_{basis}, options_{options} {
    LegSet masslessQuarks = partonsWhere(legs, isMasslessQuark);
    const LegSet tops = partonsWhere(legs, [](const Leg& leg) { return leg.isTop(); });
    spins_.longitudinalGluon = options.longitudinalGluon;
    spins_.varying = tops | (options.sampled ? 0 : (1U << legs.gluons) - 1);
    spins_.varying &= options.longitudinalGluon >= 0 ? ~(1U << options.longitudinalGluon) : ~0U;
    factor_ = legs.averaging / (1 << legs.strongOrder());
    const bool isPlainQcd = !legs.leptons && (tops == 0 || model.topWidth == 0);
    relates_ = isPlainQcd && options.relates &&
               (options.results == Results::colourSum || options.results == Results::flowWeights);

    // With real polarisations, flipping all fermions' helicities conjugates an amplitude, but for widths and
    // chiral couplings. So one fermion keeps one helicity. On a single massless line the couplings are a
    // common factor, and can stand for both.
    if (options.results != Results::amplitudes && legs.quarkLines() > 0) {
      if (isPlainQcd) {
        mirrors_ = true;
        factor_ *= 2;
        if (masslessQuarks != 0) {
          masslessQuarks ^= std::bit_floor(masslessQuarks);
        } else {
          spins_.varying ^= std::bit_floor(tops);
        }
      } else if (options.results == Results::colourSum && legs.leptons && !legs.leptons->isCharged() &&
                 legs.quarkLines() == 1 && tops == 0) {
        spins_.foldsParity = true;
        masslessQuarks ^= std::bit_floor(masslessQuarks);
      }
    }
    if (legs.leptons) {
      const bool hasNeutrino = legs.leptons->isCharged() || legs.leptons->opening.flavour() % 2 == 0;
      spins_.varying |= !hasNeutrino || spins_.foldsParity ? bosonBit : 0;
    }
    choices_ = findQuarkHelicities(legs, basis, masslessQuarks);
    length_ = spins_.statesOf(spins_.varying) * (legs.quarkLines() > 0 ? 2 : 1);
    recursion_.emplace(model, legs, spins_, relates_ ? fixedPartons(legs) : 0, assembler_);
  }

  Compiled compile() {
    switch (options_.results) {
      case Results::colourSum:
      case Results::repair:
        return colourSum();
      case Results::flowWeights:
        return flowWeights();
      default:
        return amplitudes();
    }
  }

private:
  const PrimitiveTables& tablesOf(const QuarkHelicities& choice) {
    const auto [known, isNew] = tables_.try_emplace(choice.primitives);
    PrimitiveTables& tables = known->second;
    if (!isNew) {
      return tables;
    }
    if (options_.results == Results::colourSum || options_.results == Results::repair) {
      tables.colourSum = assembler_.addColour(basis_.colourSum(choice.primitives, factor_));
    }
    if (!relates_ || legs_.gluons == 0) {
      tables.independent.resize(choice.primitives.size());
      std::iota(tables.independent.begin(), tables.independent.end(), 0);
      return tables;
    }
    const GluonRelations relations = relationsAmong(legs_, basis_, choice.primitives);
    tables.independent = relations.independent;
    tables.factors = assembler_.reserve(relations.factors());
    const std::array<int, 2> products = assembler_.addIndices(relations.products);
    const std::array<int, 2> sums = assembler_.addIndices(relations.sums);
    assembler_.add({.operation = Operation::invariants,
                    .out = tables.factors,
                    .in = {recursion_->momenta()},
                    .numbers = {products[0], sums[0], sums[1]}});
    tables.relations = assembler_.addIndices(relations.rows);
    return tables;
  }

  Amplitudes reserveAmplitudes(std::size_t count, int length) {
    Amplitudes amplitudes{.length = length};
    amplitudes.start = assembler_.reserve(static_cast<int>(count) * amplitudes.stride());
    return amplitudes;
  }

  void addPrimitive(const QuarkHelicities& choice, int place, Place out) {
    recursion_->addAmplitude(basis_.primitives()[choice.primitives[place]], choice.rightHalves, out);
  }

  void addRelations(const PrimitiveTables& tables, const Amplitudes& amplitudes) {
    if (sizeOf(tables.relations) > 0) {
      assembler_.add({.operation = Operation::relate,
                      .out = amplitudes.start,
                      .in = {tables.factors},
                      .states = {amplitudes.length - 1},
                      .numbers = {tables.relations[0], tables.relations[1], amplitudes.stride()}});
    }
  }

  /// All primitives, with a slot for each spin state.
  Amplitudes addAmplitudes(const QuarkHelicities& choice) {
    const PrimitiveTables& tables = tablesOf(choice);
    const Amplitudes all = reserveAmplitudes(choice.primitives.size(), length_);
    for (const int place : tables.independent) {
      addPrimitive(choice, place, all.at(place));
    }
    addRelations(tables, all);
    return all;
  }

  /// The same up to a rotation among the slots, which no sum of squares notices. It leaves as many of them as
  /// there are independent primitives, where that saves more than it costs.
  Amplitudes addShortAmplitudes(const QuarkHelicities& choice) {
    const PrimitiveTables& tables = tablesOf(choice);
    const int rank = static_cast<int>(tables.independent.size());
    const int length = rank <= fullTile ? static_cast<int>(std::bit_ceil(tables.independent.size()))
                                        : (rank + fullTile - 1) / fullTile * fullTile;
    const double perSlot =
        sizeOf(tables.relations) + sizeOf(tables.colourSum) + 4.0 * std::ssize(choice.primitives);
    if (length_ < fullTile || (length_ - length) * perSlot <= rank * rank * (2.0 * length_ + 30)) {
      return addAmplitudes(choice);
    }
    const Amplitudes independent = reserveAmplitudes(rank, length_);
    const Amplitudes all = reserveAmplitudes(choice.primitives.size(), length);
    std::vector<Indices> moves;
    for (int i = 0; i < rank; ++i) {
      addPrimitive(choice, tables.independent[i], independent.at(i));
      moves.push_back({independent.at(i).offset, all.at(tables.independent[i]).offset});
    }
    const std::array<int, 2> entries = assembler_.addIndices(moves);
    assembler_.add({.operation = Operation::triangulate,
                    .out = all.start,
                    .in = {independent.start},
                    .states = {length_ - 1},
                    .numbers = {entries[0], entries[1], length}});
    addRelations(tables, all);
    return all;
  }

  /// Over `length` slots of each amplitude, from its slot `first` on.
  void addSquares(Place out, bool adds, const Amplitudes& amplitudes, int first, int length,
                  const std::array<int, 2>& entries) {
    assembler_.add({.operation = Operation::sumSquares,
                    .out = out,
                    .in = {amplitudes.start + first},
                    .states = {length - 1},
                    .numbers = {entries[0], entries[1], amplitudes.stride()},
                    .adds = adds});
  }

  Compiled colourSum() {
    const Place total = assembler_.reserve(1);
    const Place excess = assembler_.reserve(1);
    const int groupSize = basis_.groupSize();
    bool checked = false;
    for (const QuarkHelicities& choice : choices_) {
      const Amplitudes all = addShortAmplitudes(choice);
      const PrimitiveTables& tables = tablesOf(choice);
      const int count = static_cast<int>(choice.primitives.size());
      // With four partons a relation has a single term, and nothing cancels.
      if (sizeOf(tables.relations) > 0 && legs_.partonCount() > 4) {
        assembler_.add({.operation = Operation::checkRelations,
                        .out = excess,
                        .in = {tables.factors, all.start, assembler_.reserve(count)},
                        .states = {all.length - 1, count},
                        .numbers = {tables.relations[0], tables.relations[1], all.stride()},
                        .adds = std::exchange(checked, true)});
      }
      for (int first = 0; groupSize > 1 && first < count; first += groupSize) {
        assembler_.add({.operation = Operation::butterflies,
                        .out = all.at(first),
                        .states = {all.length - 1},
                        .numbers = {groupSize, 0, all.stride()}});
      }
      addSquares(total, &choice != choices_.data(), all, 0, all.length, tables.colourSum);
    }
    if (checked) {
      assembler_.add({.operation = Operation::distrust, .out = total, .in = {excess}});
    }
    const Operation last = options_.results == Results::repair ? Operation::repair : Operation::emit;
    assembler_.add({.operation = last, .in = {total}, .numbers = {1, 0}});
    return {assembler_.finish(), 1, {}, checked};
  }

  /// The gluons have the low bits of an amplitude's state, so each state of the fermions is a run of slots.
  Compiled flowWeights() {
    const int run = spins_.statesOf((1U << legs_.gluons) - 1);
    const int fermionStates = spins_.statesOf(spins_.varying) / run;
    const int spinStates = fermionStates * static_cast<int>(choices_.size());
    const int rows = spinStates * static_cast<int>(basis_.leadingFlows().size());
    const Place weights = assembler_.reserve(rows);
    assembler_.add({.operation = Operation::clear, .out = weights, .numbers = {rows}});
    std::vector<int> helicities;
    int firstState = 0;
    for (const QuarkHelicities& choice : choices_) {
      const Amplitudes amplitudes = addAmplitudes(choice);
      int row = firstState;
      for (const std::vector<ColourEntry>& flow : basis_.flowAmplitudes(choice.primitives)) {
        const std::array<int, 2> entries = assembler_.addColour(flow);
        for (int part = 0; part < length_ / run && !flow.empty(); ++part) {
          addSquares(weights + (row + part % fermionStates), true, amplitudes, part * run, run, entries);
        }
        row += spinStates;
      }
      for (int state = 0; state < fermionStates; ++state) {
        std::ranges::copy(helicitiesOf(choice, state), std::back_inserter(helicities));
      }
      firstState += fermionStates;
    }
    for (std::size_t i = 0, count = helicities.size(); mirrors_ && i < count; ++i) {
      helicities.push_back(helicities[i] == noHelicity ? noHelicity : -helicities[i]);
    }
    assembler_.add({.operation = Operation::emit, .in = {weights}, .numbers = {rows, 0}});
    return {assembler_.finish(), rows, helicities};
  }

  /// `state` has a bit for each top that has two states, and then the leptons' chirality.
  std::vector<int> helicitiesOf(const QuarkHelicities& choice, int state) const {
    std::vector<int> helicities(legs_.count, noHelicity);
    for (int parton = legs_.gluons; parton < legs_.partonCount(); ++parton) {
      const Leg& leg = legs_.partons[parton];
      const bool varies = (spins_.varying >> parton & 1) != 0;
      helicities[leg.position] = leg.helicityOf(varies ? state & 1 : choice.rightHalves >> parton & 1);
      state >>= varies ? 1 : 0;
    }
    if (legs_.leptons) {
      for (const Leg& leg : {legs_.leptons->opening, legs_.leptons->closing}) {
        helicities[leg.position] = leg.helicityOf(leg.halfFor(state));
      }
    }
    return helicities;
  }

  Compiled amplitudes() {
    int rows = 0;
    for (const QuarkHelicities& choice : choices_) {
      const Amplitudes all = addAmplitudes(choice);
      for (int index = 0; index < std::ssize(choice.primitives); ++index, rows += length_) {
        assembler_.add({.operation = Operation::emit, .in = {all.at(index)}, .numbers = {length_, rows}});
      }
    }
    return {assembler_.finish(), rows, {}};
  }

  const Legs& legs_;
  const ColourBasis& basis_;
  ProgramOptions options_;
  SpinChoice spins_;
  std::vector<QuarkHelicities> choices_;
  double factor_ = 1;
  int length_ = 0;  ///< the slots of one primitive
  bool relates_ = false;
  bool mirrors_ = false;  ///< each spin state stands for its mirror image too
  std::map<std::vector<int>, PrimitiveTables> tables_;
  Assembler assembler_;
  std::optional<Recursion> recursion_;
};

}  // namespace

Compiled compile(const StandardModel& model, const Legs& legs, const ColourBasis& basis,
                 const ProgramOptions& options) {
  return Compiler{model, legs, basis, options}.compile();
}

}  // namespace bt::amplitude
