#include "Bridge/Framework/detail/Graph.h"

#include <algorithm>
#include <map>
#include <set>

#include "Bridge/Framework/Manual.h"
#include "Bridge/Framework/detail/JsonInternals.h"

namespace bt::detail {
namespace {

/// An entry of the `input` key: a module, or one of its products.
struct Reference {
  int node;
  std::vector<int> products;
  std::string port;  ///< empty unless the entry is for one port
  const Json* place;
};

class Connector {
public:
  explicit Connector(Graph& graph) : graph_{graph}, done_(graph.nodes.size()) {}

  /// Connects a node, after all that it depends on.
  void connect(int index) {
    if (done_[index]) {
      return;
    }
    Node& node = graph_.nodes[index];
    refuseCycle(index);
    path_.push_back(index);
    const std::vector<Reference> references = referencesOf(node);
    checkKind(node, references);
    for (const Reference& reference : references) {
      addParent(node, reference.node);
    }
    for (Declarations::Reads& input : node.ports.inputs) {
      input.product = productFor(index, input, references);
      if (input.product >= 0) {
        addParent(node, graph_.products[input.product].producer);
      }
    }
    for (Declarations::ReadsList& list : node.ports.lists) {
      connectList(index, list, references);
    }
    refuseUnused(node, references);

    std::set<int> filters;
    for (const int parent : node.parents) {
      Node& above = graph_.nodes[parent];
      above.children.push_back(index);
      filters.insert(above.filters.begin(), above.filters.end());
      if (above.kind == ModuleKind::filter) {
        filters.insert(parent);
      }
    }
    node.filters.assign(filters.begin(), filters.end());
    path_.pop_back();
    done_[index] = true;
    graph_.order.push_back(index);
  }

private:
  [[noreturn]] static void fail(const Node& node, const std::string& cause, const Json* place = nullptr) {
    place = place != nullptr ? place : node.given.find("input");
    (place != nullptr ? *place : node.given).fail(concat("modules.", node.label(), ": ", cause));
  }

  static void checkKind(const Node& node, const std::vector<Reference>& references) {
    const bool reads = !references.empty() || !node.ports.inputs.empty() || !node.ports.lists.empty();
    if (node.kind == ModuleKind::source && reads) {
      fail(node, "a source takes no input");
    }
    if (node.kind == ModuleKind::writer && !node.ports.outputs.empty()) {
      fail(node, "a writer cannot make products");
    }
  }

  void refuseCycle(int index) const {
    auto step = std::ranges::find(path_, index);
    if (step == path_.end()) {
      return;
    }
    std::string cycle;
    for (; step != path_.end(); ++step) {
      cycle += graph_.nodes[*step].label() + " needs ";
    }
    fail(graph_.nodes[path_.back()], concat("the inputs form a cycle: ", cycle, graph_.nodes[index].label()));
  }

  void addParent(Node& node, int parent) {
    connect(parent);
    if (std::ranges::count(node.parents, parent) == 0) {
      node.parents.push_back(parent);
    }
  }

  template <class Test>
  std::vector<int> productsThat(Test test) const {
    std::vector<int> found;
    for (int product = 0; product < std::ssize(graph_.products); ++product) {
      if (test(graph_.products[product])) {
        found.push_back(product);
      }
    }
    return found;
  }

  std::vector<int> productsOf(int node) const {
    return productsThat([&](const ProductSlot& slot) { return slot.producer == node; });
  }

  std::vector<std::string> allNames() const {
    std::vector<std::string> names;
    names.reserve(graph_.nodes.size());
    for (const Node& node : graph_.nodes) {
      names.push_back(node.label());
    }
    for (const ProductSlot& slot : graph_.products) {
      names.push_back(slot.fullName());
    }
    return names;
  }

  Reference referenceTo(const Node& node, const Json& name, const std::string& port) const {
    if (!name.isString()) {
      fail(node, "input: expected a module's label, not " + JsonInternals::inWords(name), &name);
    }
    const auto found = std::ranges::find(graph_.nodes, name.asString(), &Node::label);
    if (found != graph_.nodes.end()) {
      if (found->kind == ModuleKind::writer) {
        fail(node, concat("the writer '", found->label(), "' cannot be an input"), &name);
      }
      const auto index = static_cast<int>(found - graph_.nodes.begin());
      return {index, productsOf(index), port, &name};
    }
    const auto products =
        productsThat([&](const ProductSlot& slot) { return slot.fullName() == name.asString(); });
    if (products.empty()) {
      fail(node, unknownName("input", name.asString(), allNames()), &name);
    }
    return {graph_.products[products.front()].producer, products, port, &name};
  }

  std::vector<Reference> referencesOf(const Node& node) const {
    std::vector<Reference> references;
    const Json* input = node.given.find("input");
    if (input != nullptr && input->isObject()) {
      std::vector<std::string> ports;
      ports.reserve(node.ports.inputs.size());
      for (const Declarations::Reads& reads : node.ports.inputs) {
        ports.push_back(reads.port);
      }
      for (const auto& [port, name] : input->members()) {
        if (std::ranges::count(ports, port) == 0) {
          fail(node, unknownName("port", port, ports), &name);
        }
        references.push_back(referenceTo(node, name, port));
      }
    } else if (input != nullptr && input->isList()) {
      for (const Json& name : input->elements()) {
        references.push_back(referenceTo(node, name, ""));
      }
    } else if (input != nullptr) {
      references.push_back(referenceTo(node, *input, ""));
    }
    return references;
  }

  /// The referenced products, then those that their modules read, and so on upstream.
  std::vector<std::set<int>> productsByDistance(const std::vector<Reference>& references) const {
    std::vector<std::set<int>> levels(1);
    std::set<int> nodes;
    for (const Reference& reference : references) {
      levels[0].insert(reference.products.begin(), reference.products.end());
      nodes.insert(reference.node);
    }
    for (std::set<int> seen = nodes; !nodes.empty();) {
      std::set<int> read, siblings, parents;
      for (const int index : nodes) {
        const Node& node = graph_.nodes[index];
        for (const Declarations::Reads& input : node.ports.inputs) {
          read.insert(input.product);
        }
        const std::vector<int> own = productsOf(index);
        siblings.insert(own.begin(), own.end());
        for (const int parent : node.parents) {
          if (seen.insert(parent).second) {
            parents.insert(parent);
          }
        }
      }
      read.erase(-1);
      levels.push_back(siblings);
      levels.push_back(read);
      nodes = parents;
    }
    return levels;
  }

  /// The one product among these that fits the port, or -1 if none does.
  int choose(const Node& node, const Declarations::Reads& input, const std::set<int>& products) const {
    std::vector<int> fitting, named;
    for (const int product : products) {
      const ProductInfo& info = graph_.products[product].declared->info;
      if (input.typeName.empty() || info.typeName == input.typeName) {
        fitting.push_back(product);
        if (info.name == input.port) {
          named.push_back(product);
        }
      }
    }
    if (fitting.size() > 1 && named.size() != 1) {
      std::string names;
      for (const int product : fitting) {
        names += concat(names.empty() ? "'" : " or '", graph_.products[product].fullName(), "'");
      }
      fail(node, concat("the port '", input.port, "' could read ", names, "; choose with the key 'input'"));
    }
    if (fitting.empty()) {
      return -1;
    }
    return named.size() == 1 ? named.front() : fitting.front();
  }

  /// The port "a.b" reads the product b of the module that feeds the earlier port a; -1 if there is none.
  int siblingFor(const Node& node, const Declarations::Reads& input, std::size_t dot) const {
    const auto& inputs = node.ports.inputs;
    const auto other = std::ranges::find(inputs, input.port.substr(0, dot), &Declarations::Reads::port);
    if (other != inputs.end() && other->product >= 0) {
      for (const int product : productsOf(graph_.products[other->product].producer)) {
        const ProductInfo& info = graph_.products[product].declared->info;
        if (info.name == input.port.substr(dot + 1) && info.typeName == input.typeName) {
          return product;
        }
      }
    }
    if (input.required) {
      fail(node, concat("the port '", input.port, "' finds no such product"));
    }
    return -1;
  }

  int productFor(int index, const Declarations::Reads& input, std::vector<Reference> references) const {
    const Node& node = graph_.nodes[index];
    const std::string wanted = input.typeName.empty() ? "a product" : input.typeName;
    const auto own = std::ranges::find(references, input.port, &Reference::port);
    const Json* ownPlace = own != references.end() ? own->place : nullptr;
    if (ownPlace != nullptr) {
      references = {Reference{*own}};
    } else if (const std::size_t dot = input.port.find('.'); dot != std::string::npos) {
      return siblingFor(node, input, dot);
    }
    for (const std::set<int>& level : productsByDistance(references)) {
      if (const int product = choose(node, input, level); product >= 0) {
        return product;
      }
    }
    if (ownPlace != nullptr) {
      fail(node,
           concat("the port '", input.port, "' needs ", wanted, ", which '", ownPlace->asString(),
                  "' does not give"),
           ownPlace);
    }
    const auto others = productsThat([&](const ProductSlot& slot) { return slot.producer != index; });
    const int product = choose(node, input, {others.begin(), others.end()});
    if (product < 0 && input.required) {
      fail(node,
           concat("the port '", input.port, "' needs ", wanted, ", which no other module of the job makes"));
    }
    return product;
  }

  void connectList(int index, Declarations::ReadsList& list, const std::vector<Reference>& references) {
    Node& node = graph_.nodes[index];
    std::set<int> products;
    for (const std::string& name : list.names) {
      const auto found = productsThat([&](const ProductSlot& slot) {
        return slot.fullName() == name || slot.declared->info.module == name ||
               slot.declared->info.name == name;
      });
      if (found.empty()) {
        std::vector<std::string> valid;
        for (const ProductSlot& slot : graph_.products) {
          valid.insert(valid.end(), {slot.fullName(), slot.declared->info.name});
        }
        fail(node, unknownName("product", name, valid));
      }
      products.insert(found.begin(), found.end());
    }
    if (list.names.empty()) {
      for (const Reference& reference : references) {
        products.insert(reference.products.begin(), reference.products.end());
      }
    }
    if (products.empty()) {
      const auto all = productsThat([&](const ProductSlot& slot) { return slot.producer != index; });
      products.insert(all.begin(), all.end());
      // A filter follows only those before it, or two of them would wait for each other.
      const auto end = node.kind == ModuleKind::filter ? index : std::ssize(graph_.nodes);
      for (int other = 0; other < end && references.empty(); ++other) {
        if (graph_.nodes[other].kind == ModuleKind::filter) {
          addParent(node, other);
        }
      }
    }
    list.products.assign(products.begin(), products.end());
    for (const int product : products) {
      addParent(node, graph_.products[product].producer);
    }
  }

  /// An input that neither filters nor leads to anything that the module reads is a mistake.
  void refuseUnused(const Node& node, const std::vector<Reference>& references) const {
    if (node.ports.inputs.empty() || !node.ports.lists.empty()) {
      return;
    }
    for (const Reference& reference : references) {
      const Node& above = graph_.nodes[reference.node];
      bool used = above.kind == ModuleKind::filter || !above.filters.empty() || above.ports.outputs.empty();
      for (const std::set<int>& level : productsByDistance({reference})) {
        for (const Declarations::Reads& input : node.ports.inputs) {
          used = used || level.contains(input.product);
        }
      }
      if (!used) {
        fail(node, concat("it reads nothing from its input '", reference.place->asString(), "'"),
             reference.place);
      }
    }
  }

  Graph& graph_;
  std::vector<bool> done_;
  std::vector<int> path_;
};

}  // namespace

void Graph::connect() {
  for (int index = 0; index < std::ssize(nodes); ++index) {
    nodes[index].firstProduct = static_cast<int>(products.size());
    for (const Declarations::Writes& output : nodes[index].ports.outputs) {
      products.push_back({index, &output});
    }
  }
  Connector connector{*this};
  for (int index = 0; index < std::ssize(nodes); ++index) {
    connector.connect(index);
  }
  for (const Node& node : nodes) {
    if (node.kind != ModuleKind::writer) {
      continue;
    }
    for (const Declarations::Reads& input : node.ports.inputs) {
      if (input.product >= 0) {
        products[input.product].written = true;
      }
    }
    for (const Declarations::ReadsList& list : node.ports.lists) {
      for (const int product : list.products) {
        products[product].written = true;
      }
    }
  }
}

std::vector<int> Graph::include(const Graph& other, int point, Threads& threads) {
  std::vector<int> places(other.nodes.size());
  const auto placed = [&](std::vector<int> indices) {
    std::ranges::transform(indices, indices.begin(), [&](int index) { return places[index]; });
    return indices;
  };
  const auto moveProduct = [&](int& product) {
    if (product >= 0) {
      const int producer = other.products[product].producer;
      product += nodes[places[producer]].firstProduct - other.nodes[producer].firstProduct;
    }
  };
  for (const int index : other.order) {
    const Node& from = other.nodes[index];
    const std::vector<int> parents = placed(from.parents);
    Declarations ports = from.ports;
    for (Declarations::Reads& input : ports.inputs) {
      moveProduct(input.product);
    }
    for (Declarations::ReadsList& list : ports.lists) {
      std::ranges::for_each(list.products, moveProduct);
    }
    const auto same = std::ranges::find_if(nodes, [&](const Node& node) {
      return node.module == from.module && node.parents == parents && node.ports.inputs == ports.inputs &&
             node.ports.lists == ports.lists;
    });
    const int place = places[index] = static_cast<int>(same - nodes.begin());
    if (same != nodes.end()) {
      continue;
    }
    Node& node = nodes.emplace_back(threads);
    node.kind = from.kind;
    node.given = from.given;
    node.ports = std::move(ports);
    node.module = from.module;
    node.point = point;
    node.firstProduct = static_cast<int>(products.size());
    node.parents = parents;
    node.filters = placed(from.filters);
    std::ranges::sort(node.filters);
    for (const Declarations::Writes& output : node.ports.outputs) {
      products.push_back({place, &output});
    }
    for (const int parent : parents) {
      nodes[parent].children.push_back(place);
    }
    order.push_back(place);
  }
  return places;
}

std::string Graph::text() const {
  std::ostringstream lines;
  for (const int index : order) {
    const Node& node = nodes[index];
    lines << node.label() << ": " << node.typeName() << " (" << nameOf(node.kind) << ")\n";
    for (const int parent : node.parents) {
      lines << "  after " << nodes[parent].label() << "\n";
    }
    for (const int filter : node.filters) {
      lines << "  filtered by " << nodes[filter].label() << "\n";
    }
    for (const Declarations::Reads& input : node.ports.inputs) {
      lines << "  reads " << input.port << " <- "
            << (input.product >= 0 ? products[input.product].fullName() : "nothing") << " ("
            << (input.typeName.empty() ? "any type" : input.typeName) << (input.required ? "" : ", optional")
            << ")\n";
    }
    for (const Declarations::ReadsList& list : node.ports.lists) {
      for (const int product : list.products) {
        lines << "  reads " << products[product].fullName() << "\n";
      }
    }
    for (const Declarations::Writes& output : node.ports.outputs) {
      lines << "  writes " << output.info.name << " (" << output.info.typeName << ")\n";
    }
  }
  return lines.str();
}

}  // namespace bt::detail
