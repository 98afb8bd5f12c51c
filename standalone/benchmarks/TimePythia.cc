// usage: time_pythia EVENTS
// Times Pythia 8's default tune on e+e- -> hadrons at 91.2 GeV. The benchmarks compile it against Pythia.

#include <Pythia8/Pythia.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>

int main(int argc, char** argv) {
  const long events = argc == 2 ? std::atol(argv[1]) : 0;
  Pythia8::Pythia pythia{"", false};
  for (const char* setting : {"Beams:idA = 11", "Beams:idB = -11", "Beams:eCM = 91.2", "PDF:lepton = off",
                              "WeakSingleBoson:ffbar2gmZ = on", "23:onMode = off", "23:onIfAny = 1 2 3 4 5",
                              "ParticleDecays:limitTau0 = on", "ParticleDecays:tau0Max = 100",
                              "Check:event = off", "Print:quiet = on"}) {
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
