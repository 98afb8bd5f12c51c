#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "Core/Compute/Column.h"

namespace bt {

enum class ElementType { int32, uint32, int64, uint64, float32, float64 };

template <class T>
constexpr ElementType elementTypeOf() {
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8));
  if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? ElementType::float32 : ElementType::float64;
  } else if constexpr (std::is_signed_v<T>) {
    return sizeof(T) == 4 ? ElementType::int32 : ElementType::int64;
  } else {
    return sizeof(T) == 4 ? ElementType::uint32 : ElementType::uint64;
  }
}

/// The tables and columns of one product, for code that handles products of any type.
struct Layout {
  struct Field {
    std::string name;
    std::string unit;
    ElementType type;
    ColumnBase* values;
  };

  /// Rows offsets[i] up to offsets[i + 1] belong to event i in the first table, and to row i of the first
  /// table in the others.
  struct Table {
    std::string name;  ///< empty for the first
    Column<int>* offsets;
    std::vector<Field> fields;
  };

  /// Text that is the same in all events, such as the names of weights.
  struct Names {
    std::string name;
    std::vector<std::string>* values;
  };

  /// Adds a column to the latest table.
  template <class T>
  void column(const std::string& name, Column<T>& values, const std::string& unit = "") {
    tables.back().fields.push_back({name, unit, elementTypeOf<T>(), &values});
  }

  /// Adds the lower triangle of a symmetric matrix, row by row, as the columns cov_<row>_<column>.
  void covariance(const std::vector<std::string>& parameters, std::span<Column<float>> elements);

  /// Starts a table that holds a list for each row of the first.
  void list(const std::string& name, Column<int>& offsets) { tables.push_back({name, &offsets, {}}); }

  void names(const std::string& name, std::vector<std::string>& values) {
    nameLists.push_back({name, &values});
  }

  std::vector<Table> tables;
  std::vector<Names> nameLists;
};

/// Columns of equal length, with offsets that say which rows belong to which event of a batch. A row refers
/// to another product's row by its index within the event, so events can be regrouped freely.
/// A product type also has `static constexpr const char* typeName` and `static constexpr int version`.
class Product {
public:
  Product() = default;
  Product(Product&&) = default;
  Product& operator=(Product&&) = default;
  virtual ~Product() = default;

  /// Event i has the rows from offsets[i] up to offsets[i + 1].
  Column<int> offsets{0};

  int events() const { return offsets.size() - 1; }
  /// The number of rows in all events.
  int size() const { return offsets.host().back(); }

  Layout layout();
  /// The columns must only be read.
  Layout layout() const { return const_cast<Product*>(this)->layout(); }

protected:
  virtual void describe(Layout& layout) = 0;
};

/// Throws InputError unless offsets start at 0 and never fall, and every column has its table's length.
void checkShape(const Product& product);

/// Fills `to`, which has the type of `from`, with those events, in that order.
void copyEvents(const Product& from, std::span<const int> events, Product& to);

/// Fills `to` with the events of all parts, which have its type, in order.
/// Throws InputError if parts that have events differ in their names.
void joinEvents(std::span<const Product* const> parts, Product& to);

/// Catalog entry: makes a product from its type's name, for readers of files.
struct ProductType {
  static constexpr const char* kind = "product type";
  int version;
  std::function<std::unique_ptr<Product>()> make;

  template <class P>
  static ProductType of() {
    return {P::version, [] { return std::make_unique<P>(); }};
  }
};

}  // namespace bt
