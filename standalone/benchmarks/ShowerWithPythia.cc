// usage: shower_with_pythia FILE EVENTS [COPY.lhe]
// Has Pythia 8 shower and hadronise an LHE file, or one of LHEH5 if it was compiled with HighFive, and prints
// what it said of the events. With COPY, Pythia also writes them out again. The benchmarks compile this.

#include <Pythia8/Pythia.h>

#ifdef WITH_HIGHFIVE
#include <Pythia8Plugins/LHAHDF5v2.h>
#endif

#include <cstdio>
#include <cstdlib>
#include <string>

int main(int argc, char** argv) {
  if (argc < 3) {
    return 2;
  }
  const std::string file = argv[1];
  const long events = std::atol(argv[2]);
  Pythia8::Pythia pythia{"", false};
  // Further collisions of the protons take most of the time, and do not depend on the file.
  for (const char* setting : {"Print:quiet = on", "PDF:lepton = off", "PartonLevel:MPI = off"}) {
    pythia.readString(setting);
  }
  const bool isLheh5 = file.size() > 6 && file.substr(file.size() - 6) == ".lheh5";
  if (isLheh5) {
#ifdef WITH_HIGHFIVE
    HighFive::File stored{file, HighFive::File::ReadOnly};
    pythia.readString("Beams:frameType = 5");
    pythia.setLHAupPtr(std::make_shared<Pythia8::LHAupH5v2>(&stored, 0, events, true));
#else
    return 2;
#endif
  } else {
    pythia.readString("Beams:frameType = 4");
    pythia.settings.word("Beams:LHEF", file);
  }
  if (!pythia.init()) {
    return 1;
  }
  Pythia8::LHAupFromPYTHIA8 copy{&pythia.process, &pythia.info};
  if (argc > 3) {
    copy.openLHEF(argv[3]);
    copy.setInit();
    copy.initLHEF();
  }

  long done = 0;
  std::size_t weights = 0;
  for (long event = 0; event < events; ++event) {
    if (!pythia.next()) {
      continue;
    }
    ++done;
    // The reader of LHEH5 lists the main weight too.
    weights = isLheh5 ? pythia.info.getWeightsCompressedSize() - 1 : pythia.info.getWeightsDetailedSize();
    if (argc > 3) {
      copy.setEvent();
      copy.eventLHEF();
    }
  }
  if (argc > 3) {
    copy.updateSigma();
    copy.closeLHEF(true);
  }
  std::printf("pythia events=%ld sigma_pb=%.9g weights=%zu\n", done, 1e9 * pythia.info.sigmaGen(), weights);
  for (const auto& [message, times] : pythia.logger) {
    std::printf("message %d %s\n", times, message.c_str());
  }
}
