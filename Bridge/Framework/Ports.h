#pragma once

#include <string>
#include <vector>

#include "Core/Data/Product.h"

namespace bt {

namespace detail {
struct Declarations;
}

/// Tokens for products whose type is known only at run time.
struct AnyInput {
  int index = -1;  ///< internal
};
struct AnyOutput {
  int index = -1;  ///< internal
};
/// Token for a number of products of any type.
struct InputList {
  int index = -1;  ///< internal
};

template <class P>
struct Input : AnyInput {};

template <class P>
struct OptionalInput {
  int index = -1;  ///< internal
};

template <class P>
struct Output : AnyOutput {};

/// What a product is called in a job.
struct ProductInfo {
  std::string module;  ///< label of the module that writes it
  std::string name;
  std::string typeName;
  int version = 0;
};

/// Where a module's constructor declares what it reads and writes.
///
/// A port is tied to a product of its type: one of the modules in the job's `input` key or upstream of them,
/// else the job's only one, or the only one with the port's name.
class Ports {
public:
  explicit Ports(detail::Declarations& declarations) : declarations_{&declarations} {}

  /// The module's label in the job.
  const std::string& label() const;

  template <class P>
  Input<P> reads(const std::string& port) {
    return {{addInput(port, P::typeName, true)}};
  }

  /// For a product that the job need not have.
  template <class P>
  OptionalInput<P> readsIfPresent(const std::string& port) {
    return {addInput(port, P::typeName, false)};
  }

  AnyInput readsAnyType(const std::string& port);

  /// The products named "label.product", "label" or "product". Without names: those of the modules in the
  /// `input` key, else all in the job, and then only for events that pass all of its filters.
  InputList readsList(const std::vector<std::string>& names = {});

  template <class P>
  Output<P> writes(const std::string& name) {
    return {addOutput(name, P::typeName, ProductType::of<P>())};
  }

  /// The type is looked up in the catalog of ProductType; InputError if it is not there.
  AnyOutput writes(const std::string& name, const std::string& typeName);

private:
  int addInput(const std::string& port, const std::string& typeName, bool required);
  AnyOutput addOutput(const std::string& name, const std::string& typeName, ProductType type);

  detail::Declarations* declarations_;
};

}  // namespace bt
