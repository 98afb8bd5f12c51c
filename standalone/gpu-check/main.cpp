// `bunchtrain selfcheck` for a machine that has only nvcc and CMake. It fails unless a GPU runs.

#include <exception>
#include <iostream>

#include "Core/SelfCheck/SelfCheck.h"

int main() {
  try {
    return bt::runSelfCheck(std::cout, {.events = 16, .requireGpu = true});
  } catch (const std::exception& error) {
    std::cerr << "gpu-check: " << error.what() << '\n';
    return 1;
  }
}
