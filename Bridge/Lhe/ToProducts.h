#pragma once

#include <cstdint>

#include "Bridge/Lhe/LheDetails.h"
#include "Bridge/Lhe/Records.h"
#include "Core/Data/EventInfo.h"
#include "Core/Data/HardInfo.h"
#include "Core/Data/Particles.h"

namespace bt::lhe {

/// What all events of a file that is being read have in common.
struct Sample {
  /// A weight of 1 in the products will stand for the size of `firstWeight`.
  Sample(Run fileRun, double firstWeight);

  Run run;
  double weightUnit;
  double crossSection = 0, error = 0;  ///< of all processes
  std::vector<std::string> header;     ///< for LheDetails
};

struct Products {
  Particles particles;
  EventInfo info;
  HardInfo hard;
  LheDetails details;
  /// Particles whose stated mass did not fit their energy, and gave way to it.
  std::int64_t massesFromEnergy = 0;
};

/// Gives each event two beams in its first rows, and its other particles in the file's order.
class ProductMaker {
public:
  explicit ProductMaker(const Sample& sample) : sample_{sample} {}

  /// Throws InputError, which names no place, if the history is broken.
  void add(const Event& event);
  Products finish() const;

private:
  struct Row {
    Particle given;
    int status = 0, parent = -1, endVertex = -1;
  };

  bool listsBeams(const Event& event) const;
  void addParticles(const Event& event);
  void link(std::span<Row> rows, int added);
  void fillParticles(Products& to) const;
  void fillInfo(Products& to) const;

  const Sample& sample_;
  std::vector<EventHead> events_;
  std::vector<Row> rows_;
  std::vector<int> offsets_{0};
  std::vector<double> variations_;
  std::vector<int> lastOfRange_;  // by row of the current event
  std::int64_t massesFromEnergy_ = 0;
};

}  // namespace bt::lhe
