// usage: time_pythia ee|pp EVENTS
// Times Pythia 8's default tune on e+e- -> hadrons at 91.2 GeV, or on pp -> Z -> e+ e- at 13 TeV without
// what we lack: further collisions of the protons, and QED radiation. The benchmarks compile it against
// Pythia.

#include <Pythia8/Pythia.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <vector>

int main(int argc, char** argv) {
  const long events = argc == 3 ? std::atol(argv[2]) : 0;
  std::vector<std::string> settings{
      "WeakSingleBoson:ffbar2gmZ = on", "23:onMode = off",   "ParticleDecays:limitTau0 = on",
      "ParticleDecays:tau0Max = 100",   "Check:event = off", "Print:quiet = on"};
  if (argc == 3 && std::string{argv[1]} == "pp") {
    settings.insert(settings.end(), {"Beams:eCM = 13000", "23:onIfAny = 11", "PhaseSpace:mHatMin = 66",
                                     "PhaseSpace:mHatMax = 116", "PartonLevel:MPI = off",
                                     "TimeShower:QEDshowerByL = off", "TimeShower:QEDshowerByQ = off",
                                     "TimeShower:QEDshowerByGamma = off", "SpaceShower:QEDshowerByQ = off"});
  } else {
    settings.insert(settings.end(), {"Beams:idA = 11", "Beams:idB = -11", "Beams:eCM = 91.2",
                                     "PDF:lepton = off", "23:onIfAny = 1 2 3 4 5"});
  }
  Pythia8::Pythia pythia{"", false};
  for (const std::string& setting : settings) {
    if (!pythia.readString(setting)) {
      return 1;
    }
  }
  if (events < 1 || !pythia.init()) {
    return 1;
  }
  for (int warming = 0; warming < 200; ++warming) {
    pythia.next();
  }
  long made = 0;
  const std::clock_t start = std::clock();
  for (long trial = 0; trial < events; ++trial) {
    made += pythia.next() ? 1 : 0;
  }
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::printf("pythia events=%ld cpu_s=%.6f\n", made, seconds);
}
