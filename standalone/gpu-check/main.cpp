// `bunchtrain selfcheck` for a machine that has only nvcc and CMake. It fails unless a GPU runs.

#include <exception>
#include <iostream>
#include <string_view>

#include "Core/SelfCheck/SelfCheck.h"

int main(int argc, char** argv) {
  const bool gpuOptional = argc == 2 && std::string_view{argv[1]} == "--gpu-optional";
  if (argc > 1 && !gpuOptional) {
    std::cerr << "usage: gpu-check [--gpu-optional]\n";
    return 2;
  }
  try {
    return bt::runSelfCheck(std::cout, {.events = 16, .requireGpu = !gpuOptional});
  } catch (const std::exception& error) {
    std::cerr << "gpu-check: " << error.what() << '\n';
    return 1;
  }
}
