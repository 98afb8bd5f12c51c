// Gives each harness the files in its folder, and checks that they are accepted or refused as their names
// say.

#include <filesystem>
#include <iostream>

#include "tests/fuzz/Harness.h"

namespace {

/// Empty if all is well.
std::string faultWith(bt::fuzz::Harness harness, const std::filesystem::path& file) {
  try {
    const std::string refusal = bt::fuzz::refusalBy(harness, bt::test::contentsOf(file));
    if (file.filename().string().starts_with("refused-")) {
      return refusal.empty() ? "it is accepted" : "";
    }
    return refusal;
  } catch (const std::exception& error) {
    return error.what();
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) {
    std::cerr << "usage: test_fuzz_inputs FOLDER\n";
    return 2;
  }
  int inputs = 0;
  int faults = 0;
  for (const auto& [name, harness] : bt::fuzz::harnesses()) {
    for (const auto& file : std::filesystem::directory_iterator{std::filesystem::path{arguments[1]} / name}) {
      ++inputs;
      if (const std::string fault = faultWith(harness, file.path()); !fault.empty()) {
        std::cerr << file.path().string() << ": " << fault << "\n";
        ++faults;
      }
    }
  }
  std::cout << inputs << " inputs, " << faults << " faults\n";
  return inputs > 0 && faults == 0 ? 0 : 1;
}
