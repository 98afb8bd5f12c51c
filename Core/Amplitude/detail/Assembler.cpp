#include "Core/Amplitude/detail/Assembler.h"

#include <algorithm>
#include <bit>
#include <map>

namespace bt::amplitude {
namespace {

/// A fused multiply-add counts once, and starting a step counts as much as `dispatch` of them.
double costOf(const Step& step) {
  constexpr int dispatch = 30;
  const int states =
      1 << std::popcount(static_cast<unsigned>(step.states[0] | step.states[1] | step.states[2]));
  const double length = step.states[0] + 1;
  const double entries = step.numbers[1] - step.numbers[0];
  switch (step.operation) {
    case Operation::vectorProduct:
    case Operation::scaleVectors:
      return dispatch + 5 * states;
    case Operation::spinorProduct:
      return dispatch + 8 * states;
    case Operation::slash:
      return dispatch + 14 * states;
    case Operation::complexSlash:
    case Operation::threeGluons:
    case Operation::source:
    case Operation::fourGluons:
      return dispatch + 24 * states;
    case Operation::topPropagator:
      return dispatch + 32 * states;
    case Operation::addMomenta:
    case Operation::coupling:
      return dispatch;
    case Operation::invariants:
      return dispatch + 8 * entries + 3 * (step.numbers[2] - step.numbers[1]);
    case Operation::checkRelations:
      return dispatch + 3 * entries + (length + 4) * step.states[1];
    case Operation::triangulate:
      return dispatch + entries * entries * (2 * length + dispatch);
    case Operation::butterflies:
      return dispatch + 2 * step.numbers[0] * length;
    case Operation::relate:
    case Operation::sumSquares:
      return dispatch + (length + 2) * entries;
    default:
      return 2 * dispatch;
  }
}

template <class Visit>
void forEachBlock(const Step& step, Visit visit) {
  for (const Place& place : {step.out, step.in[0], step.in[1], step.in[2], step.in[3]}) {
    if (place.exists()) {
      visit(place.block);
    }
  }
}

template <class Entry>
std::array<int, 2> append(std::vector<Entry>& table, const std::vector<Entry>& entries) {
  const int first = static_cast<int>(table.size());
  table.insert(table.end(), entries.begin(), entries.end());
  return {first, static_cast<int>(table.size())};
}

}  // namespace

Place Assembler::reserve(int slots) {
  blockSizes_.push_back(slots);
  depths_.push_back(0);
  return {static_cast<int>(blockSizes_.size()) - 1, 0};
}

void Assembler::addEarly(const Step& step) {
  int depth = 0;
  for (const Place& input : step.in) {
    depth = input.exists() ? std::max(depth, depths_[input.block]) : depth;
  }
  depths_[step.out.block] = std::max(depths_[step.out.block], depth + 1);
  earlySteps_.resize(std::max<std::size_t>(earlySteps_.size(), depth + 1));
  earlySteps_[depth].push_back(step);
}

std::array<int, 2> Assembler::addColour(const std::vector<ColourEntry>& entries) {
  return append(colour_, entries);
}

std::array<int, 2> Assembler::addIndices(const std::vector<Indices>& entries) {
  return append(indices_, entries);
}

Code Assembler::finish() const {
  std::vector<Step> steps;
  for (const std::vector<Step>& early : earlySteps_) {
    const auto first = steps.insert(steps.end(), early.begin(), early.end());
    std::ranges::stable_sort(first, steps.end(), {}, &Step::operation);
  }
  steps.insert(steps.end(), steps_.begin(), steps_.end());

  std::vector<int> usesLeft(blockSizes_.size());
  for (const Step& step : steps) {
    forEachBlock(step, [&](int block) { ++usesLeft[block]; });
  }

  Code code{.instructions = {}, .colour = colour_, .indices = indices_};
  code.instructions.reserve(steps.size());
  std::vector<int> addresses(blockSizes_.size(), -1);
  std::map<int, std::vector<int>> freeBySize;  // the last one freed is the likeliest to be in the cache
  const auto addressOf = [&](const Place& place) {
    return place.exists() ? addresses[place.block] + place.offset : 0;
  };
  for (const Step& step : steps) {
    forEachBlock(step, [&](int block) {
      if (addresses[block] >= 0) {
        return;
      }
      if (std::vector<int>& free = freeBySize[blockSizes_[block]]; free.empty()) {
        addresses[block] = code.slots;
        code.slots += blockSizes_[block];
      } else {
        addresses[block] = free.back();
        free.pop_back();
      }
    });
    const auto bits = [&](int input) { return static_cast<std::uint16_t>(step.states[input]); };
    code.instructions.push_back(
        {.operation = step.operation,
         .adds = step.adds,
         .states = {bits(0), bits(1), bits(2)},
         .out = addressOf(step.out),
         .in = {addressOf(step.in[0]), addressOf(step.in[1]), addressOf(step.in[2]), addressOf(step.in[3])},
         .numbers = {step.numbers[0], step.numbers[1], step.numbers[2]},
         .values = {step.values[0], step.values[1]}});
    code.cost += costOf(step);
    forEachBlock(step, [&](int block) {
      if (--usesLeft[block] == 0) {
        freeBySize[blockSizes_[block]].push_back(addresses[block]);
      }
    });
  }
  return code;
}

}  // namespace bt::amplitude
