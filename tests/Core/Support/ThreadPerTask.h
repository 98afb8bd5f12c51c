#pragma once

#include <thread>
#include <vector>

#include "Core/Compute/Executor.h"

namespace bt {

class ThreadPerTask final : public Executor {
public:
  void forEach(int count, const std::function<void(int)>& task) const override {
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (int index = 0; index < count; ++index) {
      threads.emplace_back(task, index);
    }
  }
};

}  // namespace bt
