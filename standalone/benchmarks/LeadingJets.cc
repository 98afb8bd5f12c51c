// usage: leading_jets [FILE.lhe]
// Prints each event's leading-jet pT and number of charged particles. With a file, Pythia 8 showers and
// hadronises its events; without, they are read as HepMC3 from the standard input. The benchmarks compile
// this.

#include <Pythia8/Pythia.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fastjet/ClusterSequence.hh>
#include <iostream>
#include <string>
#include <vector>

namespace {

/// Final particles, each with its PDG code as its user index.
using Event = std::vector<fastjet::PseudoJet>;

void add(Event& event, int code, double px, double py, double pz, double energy) {
  event.emplace_back(px, py, pz, energy).set_user_index(code);
}

/// Jets leave out neutrinos, and the hardest electron and positron with the photons around them.
Event jetInputs(Event event) {
  event = fastjet::sorted_by_pt(event);
  for (const int code : {11, -11}) {
    const auto found = std::find_if(event.begin(), event.end(),
                                    [&](const auto& particle) { return particle.user_index() == code; });
    if (found != event.end()) {
      const fastjet::PseudoJet lepton = *found;
      event.erase(found);
      std::erase_if(
          event, [&](const auto& other) { return other.user_index() == 22 && other.delta_R(lepton) < 0.1; });
    }
  }
  std::erase_if(event, [](const auto& particle) {
    const int size = std::abs(particle.user_index());
    return size == 12 || size == 14 || size == 16 || std::abs(particle.eta()) > 5;
  });
  return event;
}

void print(const Event& event, const Pythia8::ParticleData& species) {
  if (event.empty()) {
    return;
  }
  int charged = 0;
  int central = 0;
  for (const fastjet::PseudoJet& particle : event) {
    if (species.chargeType(particle.user_index()) != 0) {
      ++charged;
      central += std::abs(particle.eta()) < 2.5 && particle.pt() > 0.5 ? 1 : 0;
    }
  }
  const fastjet::ClusterSequence clustering{jetInputs(event), {fastjet::antikt_algorithm, 0.4}};
  const Event jets = fastjet::sorted_by_pt(fastjet::SelectorAbsRapMax(4.4)(clustering.inclusive_jets()));
  std::printf("event %.4f %d %d\n", jets.empty() ? 0 : jets[0].pt(), charged, central);
}

void readHepMC3(const Pythia8::ParticleData& species) {
  std::ios::sync_with_stdio(false);
  Event event;
  for (std::string line; std::getline(std::cin, line);) {
    int code = 0;
    double px = 0, py = 0, pz = 0, energy = 0;
    if (line.starts_with("E ")) {
      print(event, species);
      event.clear();
    } else if (line.ends_with(" 1") && std::sscanf(line.c_str(), "P %*d %*d %d %lf %lf %lf %lf", &code, &px,
                                                   &py, &pz, &energy) == 5) {
      add(event, code, px, py, pz, energy);
    }
  }
  print(event, species);
}

bool shower(Pythia8::Pythia& pythia, const char* file) {
  for (const char* setting : {"Print:quiet = on", "Beams:frameType = 4", "PartonLevel:MPI = off",
                              "ParticleDecays:limitTau0 = on", "ParticleDecays:tau0Max = 100"}) {
    pythia.readString(setting);
  }
  pythia.settings.word("Beams:LHEF", file);
  if (!pythia.init()) {
    return false;
  }
  while (!pythia.info.atEndOfFile()) {
    Event event;
    const int rows = pythia.next() ? pythia.event.size() : 0;
    for (int row = 0; row < rows; ++row) {
      if (const Pythia8::Particle& particle = pythia.event[row]; particle.isFinal()) {
        add(event, particle.id(), particle.px(), particle.py(), particle.pz(), particle.e());
      }
    }
    print(event, pythia.particleData);
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  Pythia8::Pythia pythia{"", false};
  if (argc > 1) {
    return shower(pythia, argv[1]) ? 0 : 1;
  }
  readHepMC3(pythia.particleData);
}
