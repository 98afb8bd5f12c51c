// Times each step of track finding on an mkFit event file. Reading the file is not timed.

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <algorithm>
#include <array>
#include <boost/program_options.hpp>
#include <ctime>
#include <iomanip>
#include <iostream>
#include <numeric>
#include <optional>

#include "Bridge/MkFit/EventReader.h"
#include "Core/Tracking/StandardFunctions.h"
#include "Core/Tracking/TrackFinder.h"
#include "Experiment/Toy/Toy.h"

namespace bt {
namespace {

struct Options {
  std::string file;
  std::string detector = "mkfit-toy";
  DeviceOptions device{.backend = "cpu"};
  int repeat = 5;
  int threads = 1;
  bool bestHit = false;
};

/// Nothing if the user asked for help.
std::optional<Options> parseOptions(int argc, char** argv) {
  namespace po = boost::program_options;
  Options options;
  const auto into = [](auto& variable) { return po::value(&variable)->default_value(variable); };
  po::options_description known{"usage: bench_tracking FILE [options]"};
  auto add = known.add_options();
  add("help", "print this");
  add("file", po::value(&options.file)->required(), "mkFit event file with seeds");
  add("detector", into(options.detector), "mkfit-toy or toy-barrel");
  add("backend", into(options.device.backend), "cpu, scalar, cuda or emulated");
  add("instruction-set", into(options.device.instructionSet), "baseline, x86-64-v3 or x86-64-v4");
  add("repeat", into(options.repeat), "passes over the file; each event's fastest counts");
  add("threads", into(options.threads), "threads that share one event");
  add("best-hit", po::bool_switch(&options.bestHit), "follow one candidate per seed");

  po::variables_map values;
  po::store(po::command_line_parser{argc, argv}
                .options(known)
                .positional(po::positional_options_description{}.add("file", 1))
                .run(),
            values);
  if (values.count("help") > 0) {
    std::cout << known;
    return std::nullopt;
  }
  po::notify(values);
  if (options.repeat < 1 || options.threads < 1) {
    throw InputError("--repeat and --threads must be at least 1");
  }
  return options;
}

class ParallelExecutor final : public Executor {
public:
  void forEach(int count, const std::function<void(int)>& task) const override {
    tbb::parallel_for(0, count, task, tbb::simple_partitioner{});
  }
};

constexpr std::array stepNames{"index_hits", "prepare_seeds", "search", "fit", "select", "output"};
static_assert(stepNames.size() == static_cast<std::size_t>(FinderStep::output) + 1);

double secondsOn(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

struct Timing {
  std::array<double, stepNames.size()> steps{};
  FinderCounts counts;

  double total() const { return std::accumulate(steps.begin(), steps.end(), 0.0); }
  double fit() const { return steps[static_cast<int>(FinderStep::fit)]; }
};

Timing timeEvent(const TrackFinder& finder, Queue& queue, const mkfit::Events& event, clockid_t clock) {
  Timing timing;
  double last = secondsOn(clock);
  const auto endOf = [&](FinderStep step) {
    queue.finish();
    const double now = secondsOn(clock);
    timing.steps[static_cast<int>(step)] += now - last;
    last = now;
  };
  const FoundTracks found = finder.find(queue, event.hits, event.seeds, {}, endOf);
  endOf(FinderStep::output);  // giving the scratch memory back counts too
  timing.counts = found.counts;
  return timing;
}

void print(const std::vector<Timing>& events, clockid_t clock) {
  Timing sum;
  for (const Timing& event : events) {
    std::ranges::transform(sum.steps, event.steps, sum.steps.begin(), std::plus{});
    sum.counts.seeds += event.counts.seeds;
    sum.counts.tracks += event.counts.tracks;
  }
  if (sum.counts.seeds == 0) {
    throw InputError("the file has no seeds");
  }
  const auto line = [](const char* name, auto value) {
    std::cout << std::left << std::setw(15) << name << std::fixed << std::setprecision(4) << value << '\n';
  };
  line("seeds", sum.counts.seeds);
  line("tracks", sum.counts.tracks);
  std::cout << "# microseconds per seed, " << (clock == CLOCK_MONOTONIC ? "wall clock" : "thread CPU time")
            << "; build is every step but fit\n";
  const double scale = 1e6 / static_cast<double>(sum.counts.seeds);
  for (std::size_t step = 0; step < stepNames.size(); ++step) {
    line(stepNames[step], scale * sum.steps[step]);
  }
  line("build", scale * (sum.total() - sum.fit()));
  line("total", scale * sum.total());
}

void run(const Options& options) {
  Catalogs catalogs;
  addStandardFunctions(catalogs);
  addToyDetectors(catalogs);
  const auto& named = catalogs.at<NamedDetector>(options.detector);
  IterationConfig iteration = named.defaultIteration();
  iteration.search.bestHit = options.bestHit;
  const TrackFinder finder{named.detector(), iteration, catalogs};
  const mkfit::EventReader reader{options.file};
  const Device device{options.device};
  const ParallelExecutor executor;
  const bool alone = options.threads == 1;
  const clockid_t clock = alone && device.isHost() ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;

  std::vector<Timing> fastest(reader.events());
  for (int pass = 0; pass < options.repeat; ++pass) {
    for (std::int64_t index = 0; index < reader.events(); ++index) {
      const mkfit::Events event = reader.read(index, 1);  // afresh each time, as the peer does
      Queue queue = alone ? Queue{device} : Queue{device, executor};
      const Timing timing = timeEvent(finder, queue, event, clock);
      if (pass == 0 || timing.total() < fastest[index].total()) {
        fastest[index] = timing;
      }
    }
  }
  std::cout << "# " << nameOf(device.backend()) << ' ' << device.instructionSet() << '\n';
  print(fastest, clock);
}

}  // namespace
}  // namespace bt

int main(int argc, char** argv) {
  const auto fail = [](const std::exception& error, int status) {
    std::cerr << "bench_tracking: " << error.what() << '\n';
    return status;
  };
  try {
    if (const auto options = bt::parseOptions(argc, argv)) {
      tbb::task_arena{options->threads}.execute([&] { bt::run(*options); });
    }
    return 0;
  } catch (const boost::program_options::error& error) {
    return fail(error, 2);
  } catch (const bt::InputError& error) {
    return fail(error, 2);
  } catch (const std::exception& error) {
    return fail(error, 1);
  }
}
