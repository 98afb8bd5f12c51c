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

void runOnCore(Queue& queue, const Interpreter& interpreter, int slots) {
  Buffer<double> scratch = queue.allocate<double>(slots * RunOnCore::widestVector);
  queue.launch(1, RunOnCore{interpreter, scratch});
}

void runOnDevice(Queue& queue, const Interpreter& interpreter, int slots) {
  constexpr int warp = RunOnDevice::warp;
  const int warps = std::clamp(deviceScratch / warp / slots, 1, (interpreter.count + warp - 1) / warp);
  Buffer<double> scratch = queue.allocate<double>(std::int64_t{warps} * warp * slots);
  const int threads = std::min(warps * warp, interpreter.count);
  queue.launch(threads, RunOnDevice{interpreter, scratch, slots, threads});
}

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
}

void Program::run(Queue& queue, const PointMomenta& momenta, Span<const int> terms,
                  Span<double> results) const {
  if (momenta.count == 0) {
    return;
  }
  const Span<const Instruction> instructions = instructions_.on(queue);
  const Span<const ColourEntry> colour = colour_.on(queue);
  const Span<const Indices> indices = indices_.on(queue);
  const auto interpreterFor = [&](int first, int count) {
    return Interpreter{.instructions = instructions,
                       .colour = colour,
                       .indices = indices,
                       .momenta = fromPoint(momenta.values, first),
                       .stride = momenta.stride,
                       .count = count,
                       .terms = fromPoint(terms, first),
                       .results = fromPoint(results, first),
                       .resultStride = momenta.count};
  };
  const int pieceSize =
      (static_cast<int>(pieceCost / cost_) / RunOnCore::widestVector + 1) * RunOnCore::widestVector;
  if (!queue.device().isHost()) {
    runOnDevice(queue, interpreterFor(0, momenta.count), slots_);
  } else if (momenta.count <= pieceSize) {
    runOnCore(queue, interpreterFor(0, momenta.count), slots_);
  } else {
    queue.forEachPiece((momenta.count - 1) / pieceSize + 1, [&](Queue& own, int piece) {
      const int first = piece * pieceSize;
      runOnCore(own, interpreterFor(first, std::min(pieceSize, momenta.count - first)), slots_);
    });
  }
}

}  // namespace bt::amplitude
