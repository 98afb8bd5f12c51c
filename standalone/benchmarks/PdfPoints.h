#pragma once

// What bench_pdf and time_lhapdf share. Files are raw doubles: all x and then all Q^2 on the way in; a row
// for each parton from -5 to 5 and one for alpha_s on the way out.

#include <cstdio>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <vector>

namespace bt {

inline std::vector<double> readDoubles(const char* path) {
  std::vector<double> numbers(std::filesystem::file_size(path) / sizeof(double));
  std::ifstream{path, std::ios::binary}.read(reinterpret_cast<char*>(numbers.data()),
                                             static_cast<std::streamsize>(numbers.size() * sizeof(double)));
  return numbers;
}

inline void writeDoubles(const char* path, const std::vector<double>& numbers) {
  std::ofstream{path, std::ios::binary}.write(reinterpret_cast<const char*>(numbers.data()),
                                              static_cast<std::streamsize>(numbers.size() * sizeof(double)));
}

/// Prints the name and the CPU nanoseconds that the work takes for each of its items.
template <class Work>
void printTime(const char* name, double items, Work work) {
  const std::clock_t start = std::clock();
  work();
  std::printf("time %s %g\n", name, 1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / items);
}

}  // namespace bt
