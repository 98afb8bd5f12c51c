#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "Core/Compute/Queue.h"
#include "Core/Data/Product.h"

namespace bt {

/// The columns that a stage made. They stay on the device until they are compared.
class StageOutput {
public:
  template <class T>
  void addColumn(const std::string& name, Column<T> column) {
    const auto owned = std::make_shared<Column<T>>(std::move(column));
    columns_.push_back({name, owned});
  }

  template <class P>
  void addProduct(P product) {
    addColumnsOf(P::typeName, std::make_shared<P>(std::move(product)));
  }

  /// The length of the longest column.
  int rows() const;

  /// Names the first column and row whose bits differ; empty if there is none.
  std::string differenceFrom(const StageOutput& expected) const;

private:
  struct NamedColumn {
    std::string name;
    std::shared_ptr<const ColumnBase> values;
  };

  void addColumnsOf(const std::string& typeName, const std::shared_ptr<const Product>& product);

  std::vector<NamedColumn> columns_;
};

template <class... Products>
StageOutput outputOf(Products... products) {
  StageOutput output;
  (output.addProduct(std::move(products)), ...);
  return output;
}

/// One step of the chain, with fixed inputs. It is run more than once, and on several devices.
struct Stage {
  using Run = std::function<StageOutput(Queue&)>;

  std::string name;
  Run run;
  int smallEvents = 0;  ///< if it runs so many small events in place of the few large ones
  bool runsInRounds =
      false;  ///< it exchanges its counters in each of as many rounds as its longest history takes
};

}  // namespace bt
