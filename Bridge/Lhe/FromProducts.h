#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "Bridge/Lhe/LheDetails.h"
#include "Bridge/Lhe/Records.h"
#include "Core/Data/EventInfo.h"
#include "Core/Data/HardInfo.h"
#include "Core/Data/Particles.h"

namespace bt::lhe {

/// What a writer is given of some events. The pointers may be null.
struct ProductView {
  std::span<const std::uint64_t> numbers;
  const Particles& particles;
  const EventInfo* info = nullptr;
  const HardInfo* hard = nullptr;
  const LheDetails* details = nullptr;
  /// If false, bosons that Pythia would mishandle are left out, but not of events that come with details.
  bool allBosons = true;
};

/// The run of the file that the events came from, or else one process with the first event's beams and cross
/// section. Throws InputError.
Run runOf(const ProductView& products);

/// Returns the number of bosons that it left out.
/// Throws InputError, with the event's number, if it is no hard process or if `use` throws one.
std::int64_t forEachEvent(const ProductView& products, const std::function<void(const Event&)>& use);

}  // namespace bt::lhe
