#pragma once

#include <array>
#include <vector>

#include "Core/Amplitude/detail/Instruction.h"

namespace bt::amplitude {

/// A slot within a block of scratch memory that has no address yet.
struct Place {
  int block = -1;
  int offset = 0;

  bool exists() const { return block >= 0; }
  Place operator+(int slots) const { return {block, offset + slots}; }
};

/// An Instruction before its places have addresses.
struct Step {
  Operation operation{};
  Place out{};
  std::array<Place, 4> in{};
  std::array<int, 3> states{};
  std::array<int, 3> numbers{};
  std::array<double, 2> values{};
  bool adds = false;
};

struct Code {
  std::vector<Instruction> instructions;
  std::vector<ColourEntry> colour;
  std::vector<Indices> indices;
  int slots = 0;
  double cost = 0;  ///< rough arithmetic operations for one point
};

/// Collects the steps of a program, and lets blocks share memory once their last step is past.
class Assembler {
public:
  Place reserve(int slots);
  void add(const Step& step) { steps_.push_back(step); }
  /// For a step that needs only the momenta and others of its kind. These come first, each as soon as its
  /// inputs are there, so that their square roots and divisions overlap and no vertex waits for one.
  void addEarly(const Step& step);
  /// Appends to the colour table, and returns the range that the entries take there.
  std::array<int, 2> addColour(const std::vector<ColourEntry>& entries);
  /// The same for the table of indices.
  std::array<int, 2> addIndices(const std::vector<Indices>& entries);

  Code finish() const;

private:
  std::vector<int> blockSizes_;
  std::vector<int> depths_;                    ///< of each block: how many early steps lead to it
  std::vector<std::vector<Step>> earlySteps_;  ///< by depth
  std::vector<Step> steps_;
  std::vector<ColourEntry> colour_;
  std::vector<Indices> indices_;
};

}  // namespace bt::amplitude
