#pragma once

// The Les Houches accord's two records (E. Boos et al., hep-ph/0109068), which both LHE and LHEH5 files hold.
// Units are GeV, pb and mm.

#include <array>
#include <string>
#include <utility>
#include <vector>

namespace bt::lhe {

inline constexpr int mostParticles = 10'000, mostWeights = 10'000, mostProcesses = 100'000;

struct Beam {
  int pdgId = 0;
  double energy = 0;
  int pdfGroup = 0, pdfSet = 0;
};

struct Process {
  int id = 1;
  double crossSection = 0, error = 0, maxWeight = 0;
};

using Attributes = std::vector<std::pair<std::string, std::string>>;

/// What the header says of a further weight.
struct Weight {
  std::string id, description;
  Attributes attributes;  ///< but for the id
  Attributes group;       ///< empty outside of groups
};

struct Run {
  std::array<Beam, 2> beams;
  int strategy = -4;
  std::vector<Process> processes;
  std::vector<Weight> weights;
  std::string slha;  ///< the model's masses and decays

  std::vector<std::string> weightIds() const;
  /// Makes `weights` those with these ids, and keeps what is known of them.
  void selectWeights(const std::vector<std::string>& ids);
};

struct Particle {
  static constexpr int beam = -9, incoming = -1, outgoing = 1, resonance = 2;
  static constexpr double unknownSpin = 9;

  int pdgId = 0, status = 0;
  int mother1 = 0, mother2 = 0;  ///< the first and last, from 1
  int colour = 0, anticolour = 0;
  double px = 0, py = 0, pz = 0, energy = 0, mass = 0;
  double lifetime = 0, spin = unknownSpin;
};

/// What is said of an event as a whole. Scales and couplings are negative where unknown.
struct EventHead {
  int process = 1;
  double weight = 0, trials = 1;
  double scale = -1, factorisationScale = -1, renormalisationScale = -1;
  double alphaEm = -1, alphaS = -1;
};

struct Event : EventHead {
  std::vector<Particle> particles;
  std::vector<double> weights;  ///< one for each of Run::weights
};

}  // namespace bt::lhe
