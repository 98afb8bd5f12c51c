#include "Core/Amplitude/detail/Compiler.h"

#include <algorithm>
#include <map>

#include "Core/Amplitude/detail/Recursion.h"

namespace bt::amplitude {
namespace {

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

    // With real polarisations, flipping all fermions' helicities conjugates an amplitude, but for widths and
    // chiral couplings. So one fermion keeps one helicity. On a single massless line the couplings are a
    // common factor, and can stand for both.
    if (options.results == Results::colourSum && legs.quarkLines() > 0) {
      if (!legs.leptons && (tops == 0 || model.topWidth == 0)) {
        factor_ *= 2;
        if (masslessQuarks != 0) {
          masslessQuarks ^= std::bit_floor(masslessQuarks);
        } else {
          spins_.varying ^= std::bit_floor(tops);
        }
      } else if (legs.leptons && !legs.leptons->isCharged() && legs.quarkLines() == 1 && tops == 0) {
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
    // An odd multiple of eight slots keeps the amplitudes out of each other's cache sets.
    stride_ = length_ < 16 ? length_ : length_ + 8;
    recursion_.emplace(model, legs, spins_, assembler_);
  }

  Compiled compile() {
    switch (options_.results) {
      case Results::colourSum:
        return colourSum();
      case Results::flowWeights:
        return flowWeights();
      default:
        return amplitudes();
    }
  }

private:
  /// The primitives, `stride_` slots apart, with each group of that size transformed.
  Place addAmplitudes(const QuarkHelicities& choice, int groupSize) {
    const int count = static_cast<int>(choice.primitives.size());
    const Place block = assembler_.reserve(count * stride_);
    for (int index = 0; index < count; ++index) {
      recursion_->addAmplitude(basis_.primitives()[choice.primitives[index]], choice.rightHalves,
                               block + index * stride_);
      if (groupSize > 1 && (index + 1) % groupSize == 0) {
        assembler_.add({.operation = Operation::butterflies,
                        .out = block + (index + 1 - groupSize) * stride_,
                        .states = {length_ - 1},
                        .numbers = {groupSize, 0, stride_}});
      }
    }
    return block;
  }

  void addSquares(Place out, bool adds, Place amplitudes, int length, const std::array<int, 2>& entries) {
    assembler_.add({.operation = Operation::sumSquares,
                    .out = out,
                    .in = {amplitudes},
                    .states = {length - 1},
                    .numbers = {entries[0], entries[1], stride_},
                    .adds = adds});
  }

  Compiled colourSum() {
    const Place total = assembler_.reserve(1);
    std::map<std::vector<int>, std::array<int, 2>> tables;
    for (const QuarkHelicities& choice : choices_) {
      const auto [table, isNew] = tables.try_emplace(choice.primitives);
      if (isNew) {
        table->second = assembler_.addColour(basis_.colourSum(choice.primitives, factor_));
      }
      addSquares(total, &choice != choices_.data(), addAmplitudes(choice, basis_.groupSize()), length_,
                 table->second);
    }
    assembler_.add({.operation = Operation::emit, .in = {total}, .numbers = {1, 0}});
    return {assembler_.finish(), 1, {}};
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
      const Place amplitudes = addAmplitudes(choice, 1);
      int row = firstState;
      for (const std::vector<ColourEntry>& flow : basis_.flowAmplitudes(choice.primitives)) {
        const std::array<int, 2> entries = assembler_.addColour(flow);
        for (int part = 0; part < length_ / run && !flow.empty(); ++part) {
          addSquares(weights + (row + part % fermionStates), true, amplitudes + part * run, run, entries);
        }
        row += spinStates;
      }
      for (int state = 0; state < fermionStates; ++state) {
        std::ranges::copy(helicitiesOf(choice, state), std::back_inserter(helicities));
      }
      firstState += fermionStates;
    }
    assembler_.add({.operation = Operation::emit, .in = {weights}, .numbers = {rows, 0}});
    return {assembler_.finish(), rows, helicities};
  }

  /// `state` has a bit for each top, and then the leptons' chirality.
  std::vector<int> helicitiesOf(const QuarkHelicities& choice, int state) const {
    constexpr int noHelicity = 9;
    std::vector<int> helicities(legs_.count, noHelicity);
    for (int parton = legs_.gluons; parton < legs_.partonCount(); ++parton) {
      const Leg& leg = legs_.partons[parton];
      helicities[leg.position] = leg.helicityOf(leg.isTop() ? state & 1 : choice.rightHalves >> parton & 1);
      state >>= leg.isTop() ? 1 : 0;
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
      const Place block = addAmplitudes(choice, 1);
      for (int index = 0; index < std::ssize(choice.primitives); ++index, rows += length_) {
        assembler_.add(
            {.operation = Operation::emit, .in = {block + index * stride_}, .numbers = {length_, rows}});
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
  int stride_ = 0;
  Assembler assembler_;
  std::optional<Recursion> recursion_;
};

}  // namespace

Compiled compile(const StandardModel& model, const Legs& legs, const ColourBasis& basis,
                 const ProgramOptions& options) {
  return Compiler{model, legs, basis, options}.compile();
}

}  // namespace bt::amplitude
