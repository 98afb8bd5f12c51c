#include "Core/Amplitude/detail/Program.h"

#include <algorithm>

#include "Core/Amplitude/detail/AmplitudeKernels.h"
#include "Core/Amplitude/detail/Compiler.h"

namespace bt::amplitude {
namespace {

/// The operations that are worth a thread's while: a few milliseconds.
constexpr double pieceCost = 4e7;
/// The most doubles of scratch memory on a device, unless one warp needs more.
constexpr int deviceScratch = 1 << 26;

}  // namespace

Program::Program(const StandardModel& model, const Legs& legs, const ColourBasis& basis,
                 const ProgramOptions& options) {
  const Compiled compiled = compile(model, legs, basis, options);
  instructions_ = compiled.code.instructions;
  colour_ = compiled.code.colour;
  indices_ = compiled.code.indices;
  helicities_ = compiled.helicities;
  rows_ = compiled.rows;
  slots_ = compiled.code.slots;
  cost_ = compiled.code.cost;
  repairs_ = options.results == Results::repair;
  mayNeedRepair_ = compiled.mayNeedRepair;
}

Interpreter Program::interpreterFor(Queue& queue, const Call& call, int first, int count) const {
  return {.instructions = instructions_.on(queue),
          .colour = colour_.on(queue),
          .indices = indices_.on(queue),
          .momenta = fromPoint(call.momenta.values, first),
          .stride = call.momenta.stride,
          .count = count,
          .terms = fromPoint(call.terms, first),
          .results = fromPoint(call.results, first),
          .resultStride = call.momenta.count,
          .repairs = repairs_};
}

void Program::runOnHost(Queue& queue, const Call& call) const {
  const int points = call.momenta.count;
  const int pieceSize =
      (static_cast<int>(pieceCost / cost_) / RunOnCore::widestVector + 1) * RunOnCore::widestVector;
  const auto runPiece = [&](Queue& own, int piece) {
    const int first = piece * pieceSize;
    Buffer<double> scratch = own.allocate<double>(slots_ * RunOnCore::widestVector);
    own.launch(1, RunOnCore{interpreterFor(own, call, first, std::min(pieceSize, points - first)), scratch});
  };
  if (points > pieceSize) {
    queue.forEachPiece((points - 1) / pieceSize + 1, runPiece);
  } else if (points > 0) {
    runPiece(queue, 0);
  }
}

void Program::runOnDevice(Queue& queue, std::span<const Call> calls) {
  constexpr int warp = RunOnDevice::warp;
  std::vector<RunOnDevice::Part> parts;
  int places = 0;
  int slots = 0;
  for (const Call& call : calls) {
    if (const int points = call.momenta.count; points > 0) {
      const int end = places + (points + warp - 1) / warp * warp;
      parts.push_back({call.program->interpreterFor(queue, call, 0, points), places, end});
      places = end;
      slots = std::max(slots, call.program->slots_);
    }
  }
  if (places > 0) {
    const int threads = warp * std::clamp(deviceScratch / warp / slots, 1, places / warp);
    const Buffer<RunOnDevice::Part> others = queue.upload(std::span{parts}.subspan(1));
    Buffer<double> scratch = queue.allocate<double>(std::int64_t{threads} * slots);
    queue.launch(threads, RunOnDevice{parts[0], others, scratch, slots, places, threads});
  }
}

void Program::run(Queue& queue, std::span<const Call> calls) {
  if (!queue.device().isHost()) {
    runOnDevice(queue, calls);
    return;
  }
  for (const Call& call : calls) {
    call.program->runOnHost(queue, call);
  }
}

void Program::run(Queue& queue, const PointMomenta& momenta, Span<const int> terms,
                  Span<double> results) const {
  const Call call{this, momenta, terms, results};
  run(queue, {&call, 1});
}

}  // namespace bt::amplitude
