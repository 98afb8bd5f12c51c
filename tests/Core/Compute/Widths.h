#pragma once

#include "Core/Compute/Queue.h"
#include "Devices.h"
#include "TestKernels.h"

namespace bt {

/// A device, and whether kernels get two vectors to a call.
struct Width {
  Device device;
  bool twice = false;

  template <class Kernel>
  void launch(Queue& queue, int count, const Kernel& kernel) const {
    if (twice) {
      queue.launch(count, Twice<Kernel>{kernel});
    } else {
      queue.launch(count, kernel);
    }
  }
};

inline std::vector<Width> everyWidth() {
  std::vector<Width> widths;
  for (const Device& device : everyDevice()) {
    widths.insert(widths.end(), {{device, false}, {device, true}});
  }
  return widths;
}

inline std::string labelOf(const Width& width) {
  return labelOf(width.device) + (width.twice ? ", two vectors" : "");
}

}  // namespace bt
