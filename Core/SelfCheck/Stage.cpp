#include "Core/SelfCheck/Stage.h"

#include <algorithm>

#include "Core/Base/Error.h"

namespace bt {

void StageOutput::addColumnsOf(const std::string& typeName, const std::shared_ptr<const Product>& product) {
  for (const Layout::Table& table : product->layout().tables) {
    const std::string prefix = table.name.empty() ? typeName : concat(typeName, "/", table.name);
    columns_.push_back({prefix + "/offsets", {product, table.offsets}});
    for (const Layout::Field& field : table.fields) {
      columns_.push_back({concat(prefix, "/", field.name), {product, field.values}});
    }
  }
}

int StageOutput::rows() const {
  int longest = 0;
  for (const NamedColumn& column : columns_) {
    longest = std::max(longest, column.values->size());
  }
  return longest;
}

std::string StageOutput::differenceFrom(const StageOutput& expected) const {
  if (columns_.size() != expected.columns_.size()) {
    return concat(columns_.size(), " columns instead of ", expected.columns_.size());
  }
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const ColumnBase& mine = *columns_[i].values;
    const ColumnBase& theirs = *expected.columns_[i].values;
    if (mine.size() != theirs.size()) {
      return concat(columns_[i].name, " has ", mine.size(), " rows instead of ", theirs.size());
    }
    const auto bytes = mine.bytes();
    const auto differing = std::ranges::mismatch(bytes, theirs.bytes()).in1;
    if (differing != bytes.end()) {
      const auto byte = static_cast<std::size_t>(differing - bytes.begin());
      return concat(columns_[i].name, " differs at row ", byte / mine.elementSize());
    }
  }
  return {};
}

}  // namespace bt
