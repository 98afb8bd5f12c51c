#pragma once

#include "Bridge/Lhe/Formatting.h"
#include "Bridge/Lhe/ToProducts.h"
#include "tests/fuzz/Products.h"

namespace bt::fuzz {

/// Checks what was read of an LHE or LHEH5 file, and writes it again, with the file's details and without.
inline void useHardEvents(const lhe::Products& events) {
  requireSound(events.particles);
  requireSound(events.info);
  requireSound(events.hard);
  requireSound(events.details);
  requireRowsOf(events.particles, events.particles, events.particles.parent);
  requireRowsOf(events.particles, events.particles, events.particles.endVertex);
  const std::vector<std::uint64_t> numbers(events.particles.events());
  lhe::ProductView view{numbers, events.particles, &events.info, &events.hard, &events.details};
  requireAccepted([&] { lhe::runOf(view); });
  lhe::formatEvents(view);
  view.details = nullptr;
  view.allBosons = false;
  test::refusalOf([&] { lhe::formatEvents(view); });
}

}  // namespace bt::fuzz
