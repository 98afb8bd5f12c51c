// A plugin of an ABI version that never existed.

#include <array>

extern "C" const void* bunchtrain_plugin() {
  static constexpr std::array<int, 4> entry{};
  return entry.data();
}
