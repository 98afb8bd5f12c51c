#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "Bridge/Framework/Ports.h"
#include "Core/Compute/Queue.h"

namespace bt {

namespace detail {
struct ModuleCall;
}

struct NamedProduct {
  const ProductInfo& info;
  const Product& product;
};

/// One module's view of a batch of events, for one call. Use it from that call's own task only.
/// It is never empty, except in the one call that shows a writer its products when no event has reached it.
class Batch {
public:
  explicit Batch(detail::ModuleCall& call) : call_{&call} {}

  /// The number of events.
  int size() const { return static_cast<int>(eventNumbers().size()); }
  /// Rising. A source's are consecutive, and count from 0 for its first event.
  std::span<const std::uint64_t> eventNumbers() const;

  /// Key random streams by the job's seed, hashName(label()) and the event number.
  std::uint64_t seed() const;
  const std::string& label() const;

  /// This call's queue. The framework finishes it after the call.
  Queue& queue();

  template <class P>
  const P& get(Input<P> input) const {
    return static_cast<const P&>(*product(input.index));
  }
  /// Null if the job has no such product.
  template <class P>
  const P* get(OptionalInput<P> input) const {
    return static_cast<const P*>(product(input.index));
  }
  const Product& get(AnyInput input) const { return *product(input.index); }
  std::vector<NamedProduct> get(InputList inputs) const;

  /// Every declared product must be put in every call, with size() events.
  template <class P>
  void put(Output<P> output, std::type_identity_t<P>&& value) {
    put(output, std::unique_ptr<Product>{std::make_unique<P>(std::move(value))});
  }
  void put(AnyOutput output, std::unique_ptr<Product> value);

  /// Adds to a counter, whose total over the job appears in the module's `results`.
  void count(std::string_view name, std::int64_t amount = 1);
  /// Each distinct text is shown once and counted, so keep varying numbers out of it.
  void warn(std::string_view text, std::int64_t times = 1);

  /// Whether a filter lies upstream of this module.
  bool isFiltered() const;
  /// For the PartFile of a StreamWriter: what `encode` has made of this batch.
  const std::string& encoded() const;

private:
  friend class StreamSource;

  const Product* product(int input) const;

  detail::ModuleCall* call_;
};

}  // namespace bt
