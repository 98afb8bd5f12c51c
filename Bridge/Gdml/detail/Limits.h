#pragma once

// docs/limits.md lists these.

#include <cstddef>

namespace bt::gdml {

/// A fuzzer would spend its time on small files that expand to nearly the limits.
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
inline constexpr std::size_t expansionDivisor = 2000;
#else
inline constexpr std::size_t expansionDivisor = 1;
#endif

inline constexpr std::size_t maxBytes = std::size_t{512} << 20;
inline constexpr std::size_t maxKeptBytes = 2 * maxBytes;
/// Expat holds an unfinished tag or comment whole, and scans it anew with each piece of the file.
inline constexpr std::size_t maxTokenBytes = std::size_t{64} << 20;
inline constexpr std::size_t maxEntityExpansion = (std::size_t{8} << 20) / expansionDivisor;
inline constexpr std::size_t maxElementDepth = 64, maxIncludeDepth = 16, maxFiles = 10'000;
inline constexpr std::size_t longestName = 1000;

inline constexpr std::size_t maxUnrolled = 2'000'000 / expansionDivisor;
/// Loops and references have the same text read again. A step is a letter, attribute or element.
inline constexpr std::size_t freeSteps = 250'000'000 / expansionDivisor, stepsPerByte = 16;
inline constexpr int maxOpenConstants = 64;

}  // namespace bt::gdml
