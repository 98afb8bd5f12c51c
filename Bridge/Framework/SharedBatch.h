#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "Bridge/Framework/Batch.h"

namespace bt {

struct SharedProduct {
  ProductInfo info;
  ProductType type;
  std::shared_ptr<const Product> product;
};

/// Products that stay valid after their module's call, and after their job.
struct SharedBatch {
  std::vector<std::uint64_t> eventNumbers;
  std::vector<SharedProduct> products;
};

/// Copies no column.
SharedBatch share(const Batch& batch, InputList inputs);

}  // namespace bt
