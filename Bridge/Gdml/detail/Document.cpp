#include "Bridge/Gdml/detail/Document.h"

#include <algorithm>

#include "Bridge/Gdml/detail/Limits.h"
#include "Core/Base/Error.h"
#include "Core/Base/Names.h"
#include "Core/Base/Text.h"

namespace bt::gdml {
namespace {

/// An InputError that already names its element.
class NodeError : public InputError {
public:
  using InputError::InputError;
};

std::string labelOf(const XmlElement& element) {
  const char* name = element.attribute("name");
  return name != nullptr ? concat(element.tag, " '", std::string_view{name}.substr(0, longestName), "'")
                         : concat("<", element.tag, ">");
}

}  // namespace

template <class Work>
auto Node::explaining(const Work& work) const {
  try {
    return work();
  } catch (const NodeError&) {
    throw;
  } catch (const InputError& error) {
    refuse(error.what());
  }
}

void Node::refuse(const std::string& cause) const {
  throw NodeError(concat(element_->where(), ": ", labelOf(*element_),
                         owner_ != nullptr ? " in " + labelOf(*owner_) : "", ": ", cause));
}

void Node::spend(std::size_t steps) const {
  Effort& effort = document_->effort_;
  effort.steps += steps;
  if (const std::size_t most = freeSteps + stepsPerByte * effort.xml.bytes(); effort.steps > most) {
    refuse(concat("loops and references take more than the limit of ", most, " steps to read"));
  }
}

void Node::countUnrolled() const {
  if (++document_->effort_.unrolled > maxUnrolled) {
    refuse(concat("loops and matrices make more than the limit of ", maxUnrolled, " elements"));
  }
}

const char* Node::valueOf(std::string_view attribute) const {
  spend(element_->attributes.size() / 2);
  return element_->attribute(attribute);
}

void Node::addChildren(const XmlElement& parent, const Round* round, std::vector<Node>& nodes) const {
  const XmlElement* owner = has("name") ? element_ : owner_;
  for (const XmlElement* element = parent.firstChild; element != nullptr; element = element->next) {
    const Node node{*document_, *element, round, owner};
    spend(stepsPerByte);
    if (round != round_) {
      node.countUnrolled();
    }
    if (node.tag() != "loop") {
      nodes.push_back(node);
      continue;
    }
    const std::string_view variable = node.text("for");
    const std::int64_t from = node.has("from") ? node.wholeNumber("from") : node.wholeNumber("for");
    const std::int64_t to = node.wholeNumber("to");
    const std::int64_t step = node.wholeNumber("step", 1);
    if (step == 0 || (to - from) * step < 0) {
      node.refuse("it would never end");
    }
    for (std::int64_t value = from; (to - value) * step >= 0; value += step) {
      node.countUnrolled();
      addChildren(*element,
                  &document_->rounds_.emplace_back(Round{variable, static_cast<double>(value), round}),
                  nodes);
    }
  }
}

std::vector<Node> Node::children() const {
  std::vector<Node> nodes;
  addChildren(*element_, round_, nodes);
  return nodes;
}

std::optional<Node> Node::child(std::string_view tag) const {
  for (const XmlElement* element = element_->firstChild; element != nullptr; element = element->next) {
    spend(1);
    if (element->tag == tag) {
      return Node{*document_, *element, round_, has("name") ? element_ : owner_};
    }
  }
  return std::nullopt;
}

Node Node::requiredChild(std::string_view tag) const {
  const std::optional<Node> found = child(tag);
  if (!found) {
    refuse(concat("<", tag, "> is missing"));
  }
  return *found;
}

std::string_view Node::text(std::string_view attribute, const char* fallback) const {
  const char* value = valueOf(attribute);
  if (value == nullptr && fallback == nullptr) {
    refuse(concat("the attribute '", attribute, "' is missing"));
  }
  const std::string_view whole = value != nullptr ? value : fallback;
  spend(whole.size());
  return trimmed(whole);
}

Symbols Node::symbols() const {
  const auto valueOf = [this](const std::string& name) -> std::optional<double> {
    for (const Round* round = round_; round != nullptr; round = round->outer) {
      if (round->variable == name) {
        return round->value;
      }
    }
    return document_->constant(name);
  };
  return {valueOf, document_->openBrackets_};
}

std::string Node::name(std::string_view attribute) const {
  const std::string_view given = text(attribute);
  if (given.size() > longestName) {
    refuse(concat("'", attribute, "' is longer than the limit of ", longestName, " bytes"));
  }
  return round_ == nullptr ? std::string{given}
                           : explaining([&] { return resolveBrackets(given, symbols()); });
}

double Node::evaluate(std::string_view expression) const {
  spend(expression.size());
  return explaining([&] { return gdml::evaluate(expression, symbols()); });
}

double Node::number(std::string_view attribute, std::optional<double> fallback) const {
  return fallback && !has(attribute) ? *fallback : evaluate(text(attribute));
}

int Node::wholeNumber(std::string_view attribute, std::optional<double> fallback) const {
  const double value = number(attribute, fallback);
  if (abs(value - round(value)) > 1e-9 || abs(value) > std::numeric_limits<int>::max()) {
    refuse(concat("'", attribute, "' must be a whole number below 2^31, not ", value));
  }
  return static_cast<int>(round(value));
}

double Node::unit(std::string_view attribute, Dimension dimension, const char* usual) const {
  return explaining([&] { return unitOf(dimension, text(attribute, usual)) / unitOf(dimension, usual); });
}

geo::Vector Node::asVector(std::string_view kind) const {
  const double absent = kind == "scale" ? 1 : 0;
  const double factor = kind == "position" ? lengthUnit("unit") : kind == "rotation" ? angleUnit("unit") : 1;
  return factor * geo::Vector{number("x", absent), number("y", absent), number("z", absent)};
}

geo::Vector Node::position(std::string_view attribute) const {
  const NameTable& table = document_->positions_;
  return table.nodes()[table.resolve(*this, attribute)].asVector("position");
}

std::optional<geo::Vector> Node::vectorIn(const std::string& prefix, const std::string& kind) const {
  if (const auto given = child(prefix + kind)) {
    return given->asVector(kind);
  }
  if (const auto reference = child(prefix + kind + "ref")) {
    const NameTable& table = document_->vectors(kind);
    return table.nodes()[table.resolve(*reference)].asVector(kind);
  }
  return std::nullopt;
}

geo::Transform Node::placement(const std::string& prefix) const {
  geo::Transform transform{{}, vectorIn(prefix, "position").value_or(geo::Vector{0, 0, 0})};
  if (const auto angles = vectorIn(prefix, "rotation")) {
    transform.rotation = rotationBy(*angles).inverse();
  }
  if (const auto scale = vectorIn(prefix, "scale")) {
    transform.rotation =
        transform.rotation * geo::Rotation{{scale->x, 0, 0}, {0, scale->y, 0}, {0, 0, scale->z}};
  }
  return transform;
}

geo::Rotation rotationBy(const geo::Vector& angles) {
  return geo::rotationAbout(2, angles.z) *
         (geo::rotationAbout(1, angles.y) * geo::rotationAbout(0, angles.x));
}

std::string withoutAddress(const std::string& name) {
  const std::size_t start = name.rfind("0x");
  if (start == std::string::npos || start == 0) {
    return name;
  }
  const std::size_t end = std::min(name.find_first_not_of("0123456789abcdefABCDEF", start + 2), name.size());
  // "pad10x10" has no address.
  return end - start >= 2 + 6 ? name.substr(0, start) + name.substr(end) : name;
}

void NameTable::add(const Node& node) {
  if (indices_.try_emplace(node.name(), static_cast<int>(nodes_.size())).second) {
    nodes_.push_back(node);
  }
}

void NameTable::replace(const Node& node) {
  add(node);
  nodes_[indices_[node.name()]] = node;
}

std::optional<int> NameTable::find(const std::string& name) const {
  const auto found = indices_.find(name);
  return found != indices_.end() ? std::optional{found->second} : std::nullopt;
}

int NameTable::resolve(const Node& reference, std::string_view attribute) const {
  const std::string name = reference.name(attribute);
  const std::optional<int> index = find(name);
  if (!index) {
    reference.refuse(unknownName(kind_, name, names()));
  }
  return *index;
}

std::vector<std::string> NameTable::names() const {
  std::vector<std::string> all(nodes_.size());
  for (const auto& [name, index] : indices_) {
    all[index] = name;
  }
  return all;
}

Document::Document(const XmlElement& root, Effort& effort) : root_{root}, effort_{effort} {
  if (root.tag != "gdml" && !root.tag.starts_with("gdml_")) {
    this->root().refuse("not a GDML file, whose outermost element is <gdml>");
  }
  // A loop's limits may use any constant outside loops, so those come first.
  const std::vector<Node> sections = defineSections();
  for (const Node& part : sections) {
    for (const XmlElement* element = part.element().firstChild; element != nullptr; element = element->next) {
      if (element->tag != "loop") {
        define({*this, *element});
      }
    }
  }
  for (const Node& part : sections) {
    for (const Node& node : part.children()) {
      if (node.round_ != nullptr) {
        define(node);
      }
    }
  }
  for (const std::string& name : scalars_) {
    constant(name);
  }
}

std::vector<Node> Document::defineSections() {
  std::vector<Node> sections;
  for (const Node& part : root().children()) {
    if (part.tag() == "define") {
      sections.push_back(part);
    } else if (const auto nested = part.child("define")) {
      sections.push_back(*nested);
    }
  }
  return sections;
}

std::vector<Node> Document::section(std::string_view tag) {
  std::vector<Node> nodes;
  for (const Node& part : root().children()) {
    if (part.tag() == tag) {
      part.addChildren(part.element(), nullptr, nodes);
    }
  }
  return nodes;
}

void Document::addConstant(const std::string& name, const Node& node, std::string_view expression) {
  const auto [entry, isNew] = constants_.try_emplace(name, Constant{node, expression});
  node.spend(expression.size());
  if (!isNew && entry->second.expression != expression) {
    node.refuse("it is already defined at " + entry->second.node.where());
  }
}

void Document::define(const Node& node) {
  const std::string_view tag = node.tag();
  if (tag == "constant" || tag == "variable" || tag == "quantity" || tag == "expression") {
    addConstant(scalars_.emplace_back(node.name()), node,
                tag == "expression" ? node.element().text : node.text("value"));
  } else if (tag == "position" || tag == "rotation" || tag == "scale") {
    (tag == "position" ? positions_ : tag == "rotation" ? rotations_ : scales_).replace(node);
  } else if (tag == "matrix") {
    std::vector<std::string_view> values;
    for (std::string_view rest = node.text("values"); !rest.empty();) {
      node.countUnrolled();
      values.push_back(rest.substr(0, rest.find(' ')));
      rest = trimmed(rest.substr(values.back().size()));
    }
    const std::size_t columns = std::max(node.wholeNumber("coldim"), 1);
    for (std::size_t index = 0; index < values.size(); ++index) {
      const bool flat = columns == 1 || columns == values.size();
      addConstant(flat ? concat(node.name(), "_", index)
                       : concat(node.name(), "_", index / columns, "_", index % columns),
                  node, values[index]);
    }
  } else {
    node.refuse("not known in <define>");
  }
}

std::optional<double> Document::constant(const std::string& name) {
  const auto found = constants_.find(name);
  if (found == constants_.end()) {
    return std::nullopt;
  }
  Constant& entry = found->second;
  if (!entry.value) {
    if (entry.begun || ++openConstants_ > maxOpenConstants) {
      entry.node.refuse(entry.begun ? "it is defined in terms of itself"
                                    : concat("it ends a chain of more than ", maxOpenConstants,
                                             " uses before definitions"));
    }
    entry.begun = true;
    const std::string_view unit = entry.node.tag() == "quantity" ? entry.node.text("unit", "1") : "1";
    const std::optional<double> factor = findUnit(unit);
    entry.value = entry.node.evaluate(entry.expression) * (factor ? *factor : entry.node.evaluate(unit));
    --openConstants_;
  }
  return entry.value;
}

const NameTable& Document::vectors(std::string_view kind) const {
  return kind == "position" ? positions_ : kind == "rotation" ? rotations_ : scales_;
}

}  // namespace bt::gdml
