#pragma once

// The compiled module `_bunchtrain`. It is thin; python/bunchtrain gives it its public face.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <chrono>

#include "Bridge/Framework/SharedBatch.h"

namespace bt::python {

namespace nb = nanobind;

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

/// A product as Python has it.
struct HeldProduct : SharedProduct {
  /// Whether the columns that Python reads leave the caches before the job gets their memory back.
  bool evictsReadColumns = false;
};

/// Calls `isDone(patience)` without the GIL until it is true, and Python's signal handlers in between.
/// Throws what they raise.
template <class IsDone>
void waitUntil(IsDone isDone) {
  const auto poll = [&] {
    const nb::gil_scoped_release release;
    return isDone(std::chrono::milliseconds{50});
  };
  while (!poll()) {
    if (PyErr_CheckSignals() != 0) {
      throw nb::python_error{};
    }
  }
}

/// Messages may quote files that are not UTF-8.
nb::str textOf(const std::string& bytes);

void bindJobs(nb::module_& module);
void bindProducts(nb::module_& module);
void bindIntegrand(nb::module_& module);

}  // namespace bt::python
