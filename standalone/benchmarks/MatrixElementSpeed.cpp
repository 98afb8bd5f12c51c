// Times the squared matrix element of one subprocess on random points, on one thread, and prints JSON.

#include <algorithm>
#include <ctime>
#include <iostream>
#include <numeric>
#include <random>

#include "Core/Amplitude/MatrixElement.h"
#include "Core/Amplitude/TrialPoints.h"
#include "Core/Base/Error.h"
#include "Core/Process/Process.h"

namespace bt {
namespace {

constexpr const char* usage =
    "usage: me-speed PROCESS [--backend B] [--instruction-set L] [--sampled] [--label] [--points N] "
    "[--seconds S]";

struct Options {
  std::string process;
  DeviceOptions device{.backend = "cpu"};
  bool sampled = false;
  bool label = false;
  int points = 0;  ///< in each call; by default 4096, or fewer if they are costly
  double seconds = 1;
};

double positiveNumber(const std::string& option, const std::string& text) {
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !(value > 0) || value > 1e6) {
    throw InputError{concat(option, " needs a positive number up to a million, not '", text, "'")};
  }
  return value;
}

Options parse(const std::vector<std::string>& words) {
  Options options;
  for (auto word = words.begin(); word != words.end(); ++word) {
    const std::string& name = *word;
    const bool hasValue = word + 1 != words.end();
    if (name == "--sampled") {
      options.sampled = true;
    } else if (name == "--label") {
      options.label = true;
    } else if (name == "--backend" && hasValue) {
      options.device.backend = *++word;
    } else if (name == "--instruction-set" && hasValue) {
      options.device.instructionSet = *++word;
    } else if (name == "--points" && hasValue) {
      options.points = static_cast<int>(positiveNumber(name, *++word));
    } else if (name == "--seconds" && hasValue) {
      options.seconds = positiveNumber(name, *++word);
    } else if (!name.starts_with('-') && options.process.empty()) {
      options.process = name;
    } else {
      throw InputError{usage};
    }
  }
  if (options.process.empty()) {
    throw InputError{usage};
  }
  return options;
}

double cpuSeconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

void measure(const Options& options) {
  const StandardModel model;
  const std::vector<int> pdgIds = parseSubprocess(options.process);
  const double beforeSetUp = cpuSeconds();
  const MatrixElement element{model, pdgIds};
  const double cost = options.sampled ? element.sampledCost() : element.summedCost();
  const double setUp = cpuSeconds() - beforeSetUp;

  const int count =
      options.points > 0 ? options.points : 64 * static_cast<int>(std::clamp(2e7 / cost, 1.0, 64.0));
  std::minstd_rand engine{1};
  std::vector<int> hostTerms(options.sampled ? count : 0);
  std::ranges::generate(hostTerms, [&] { return static_cast<int>(engine() % element.helicityTerms()); });

  const Device device{options.device};
  Queue queue{device};
  const Buffer<double> values = queue.upload(trialPoints(model, pdgIds, count, 1));
  const Buffer<int> terms = queue.upload(hostTerms);
  const Buffer<double> uniforms = queue.upload(std::vector<double>(std::size_t{2} * count, 0.5));
  const int labelCount = count * static_cast<int>(pdgIds.size());
  Buffer<int> labels = queue.allocate<int>(3 * labelCount);
  const auto labelsOf = [&](int kind) { return labels.span().slice(kind * labelCount, labelCount); };
  Buffer<double> squared = queue.zeros<double>(count);
  const PointMomenta momenta{values, count, count};
  const auto evaluate = [&] {
    if (options.label) {
      element.label(queue, momenta, terms, uniforms, {labelsOf(0), labelsOf(1), labelsOf(2)});
    } else if (options.sampled) {
      element.sampled(queue, momenta, terms, squared);
    } else {
      element.summed(queue, momenta, squared);
    }
  };

  evaluate();  // loads the kernels
  queue.finish();
  const double start = cpuSeconds();
  std::int64_t calls = 0;
  double elapsed = 0;
  while (elapsed < options.seconds) {
    // The clock is read ever less often, since that takes as long as a small call.
    for (const std::int64_t end = calls + calls / 16 + 1; calls < end; ++calls) {
      evaluate();
    }
    queue.finish();
    elapsed = cpuSeconds() - start;
  }
  const std::vector<double> results = queue.download(squared.span());
  std::cout << R"({"format": 1, "process": ")" << subprocessName(pdgIds) << R"(", "backend": ")"
            << nameOf(device.backend()) << R"(", "instruction_set": ")" << device.instructionSet()
            << R"(", "sampled": )" << std::boolalpha << options.sampled << R"(, "points": )" << calls * count
            << R"(, "cpu_s": )" << elapsed << R"(, "points_per_s": )"
            << static_cast<double>(calls * count) / elapsed << R"(, "set_up_s": )" << setUp
            << R"(, "operations": )" << cost << R"(, "mean": )"
            << std::accumulate(results.begin(), results.end(), 0.0) / count << "}\n";
}

}  // namespace
}  // namespace bt

int main(int argc, char** argv) {
  try {
    bt::measure(bt::parse({argv + 1, argv + argc}));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return dynamic_cast<const bt::InputError*>(&error) != nullptr ? 2 : 1;
  }
}
