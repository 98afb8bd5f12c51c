#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "Bridge/Framework/Plugin.h"
#include "Bridge/Framework/detail/Threads.h"

namespace bt::detail {

/// What a module's constructor has told its Ports.
struct Declarations {
  struct Reads {
    std::string port;
    std::string typeName;  ///< empty for any
    bool required;
    int product = -1;  ///< set by connect(); stays -1 if it is absent

    bool operator==(const Reads&) const = default;
  };
  struct ReadsList {
    std::vector<std::string> names;
    std::vector<int> products;  ///< set by connect()

    bool operator==(const ReadsList&) const = default;
  };
  struct Writes {
    ProductInfo info;
    ProductType type;
  };

  std::string label;
  const Catalogs* catalogs = nullptr;
  std::vector<Reads> inputs;
  std::vector<ReadsList> lists;
  std::vector<Writes> outputs;
};

/// A module in its job.
struct Node {
  explicit Node(Threads& threads) : executor{threads} {}

  const std::string& label() const { return ports.label; }
  /// Unique in the graph, where the points of a scan repeat their labels.
  std::string name() const { return point ? concat(label(), ", point ", *point) : label(); }
  const std::string& typeName() const { return given.at("type").asString(); }
  template <class Kind>
  const Kind& as() const {
    return static_cast<const Kind&>(*module);
  }

  /// Null unless the module is one.
  template <class Kind>
  const Kind* asIf() const {
    return dynamic_cast<const Kind*>(module.get());
  }

  ArenaExecutor executor;
  ModuleKind kind = ModuleKind::producer;
  Json given;
  Declarations ports;
  std::shared_ptr<const ModuleBase> module;
  std::optional<int> point;  ///< in a scan: the first point that needs this node

  // The rest is set by connect(). Numbers are indices into the graph's nodes or products.
  int firstProduct = 0;
  std::vector<int> parents, children;
  std::vector<int> filters;  ///< all that lie upstream, sorted
};

struct ProductSlot {
  int producer;
  const Declarations::Writes* declared;
  bool written = false;  ///< some writer reads it

  std::string fullName() const { return declared->info.module + "." + declared->info.name; }
};

struct Graph {
  std::deque<Node> nodes;  ///< in the job's order
  std::vector<ProductSlot> products;
  std::vector<int> order;  ///< every node after its parents

  /// Ties each port to a product. Throws InputError for an input that is missing, ambiguous or cyclic.
  void connect();

  /// Adds the nodes of a connected graph, but for those that this one has already: the same module instance
  /// with the same inputs. Returns, for each node of `other`, its index here.
  std::vector<int> include(const Graph& other, int point, Threads& threads);

  /// A few lines for each module, in running order.
  std::string text() const;
};

}  // namespace bt::detail
