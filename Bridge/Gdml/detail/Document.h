#pragma once

// A GDML file's elements, with its loops unrolled and its <define> section at hand.

#include <deque>
#include <unordered_map>
#include <vector>

#include "Bridge/Gdml/detail/Expression.h"
#include "Bridge/Gdml/detail/Units.h"
#include "Bridge/Gdml/detail/Xml.h"
#include "Core/Geometry/Transform.h"

namespace bt::gdml {

class Document;

/// The work that all files of a geometry have caused.
struct Effort {
  const XmlStore& xml;
  std::size_t unrolled = 0, steps = 0;
};

/// The value of a loop's variable in one round.
struct Round {
  std::string_view variable;
  double value;
  const Round* outer;
};

/// An element, in one round of the loops around it. Its functions throw InputError with its place and name.
class Node {
public:
  Node(Document& document, const XmlElement& element, const Round* round = nullptr,
       const XmlElement* owner = nullptr)
      : document_{&document}, element_{&element}, round_{round}, owner_{owner} {}

  const XmlElement& element() const { return *element_; }
  std::string_view tag() const { return element_->tag; }
  std::string where() const { return element_->where(); }
  [[noreturn]] void refuse(const std::string& cause) const;
  /// Counts work on this element, and refuses it beyond what the size of the files explains.
  void spend(std::size_t steps) const;

  std::vector<Node> children() const;
  std::optional<Node> child(std::string_view tag) const;
  Node requiredChild(std::string_view tag) const;

  bool has(std::string_view attribute) const { return valueOf(attribute) != nullptr; }
  /// Without a fallback, an attribute must be there.
  std::string_view text(std::string_view attribute, const char* fallback = nullptr) const;
  /// A name or a reference to one.
  std::string name(std::string_view attribute = "name") const;
  double evaluate(std::string_view expression) const;
  double number(std::string_view attribute, std::optional<double> fallback = {}) const;
  int wholeNumber(std::string_view attribute, std::optional<double> fallback = {}) const;
  /// The unit that the attribute names, as a multiple of `usual`, which also applies if it is absent.
  double unit(std::string_view attribute, Dimension dimension, const char* usual) const;
  double lengthUnit(std::string_view attribute = "lunit") const {
    return unit(attribute, Dimension::length, "mm");
  }
  double angleUnit(std::string_view attribute = "aunit") const {
    return unit(attribute, Dimension::angle, "rad");
  }

  /// The defined position that the attribute names.
  geo::Vector position(std::string_view attribute) const;
  /// What the children <position>, <rotation> and <scale> or their references say, with `prefix` before those
  /// tags. GDML's angles turn the frame, and thus the object the other way.
  geo::Transform placement(const std::string& prefix = "") const;

private:
  friend class Document;

  const char* valueOf(std::string_view attribute) const;
  void countUnrolled() const;
  Symbols symbols() const;
  void addChildren(const XmlElement& parent, const Round* round, std::vector<Node>& nodes) const;
  std::optional<geo::Vector> vectorIn(const std::string& prefix, const std::string& kind) const;
  geo::Vector asVector(std::string_view kind) const;
  template <class Work>
  auto explaining(const Work& work) const;

  Document* document_;
  const XmlElement* element_;
  const Round* round_;
  const XmlElement* owner_;  ///< the nearest element around it that has a name
};

/// About x, then y, then z.
geo::Rotation rotationBy(const geo::Vector& angles);

/// Without the address, such as 0x7f3a10, that Geant4 appends.
std::string withoutAddress(const std::string& name);

/// Elements of one kind by name. Of two with the same name the first counts, as in Geant4.
class NameTable {
public:
  explicit NameTable(const char* kind) : kind_{kind} {}

  void add(const Node& node);
  /// For positions, rotations and scales, of which the last counts.
  void replace(const Node& node);
  const std::vector<Node>& nodes() const { return nodes_; }
  std::optional<int> find(const std::string& name) const;
  /// The index of the element that the attribute names.
  int resolve(const Node& reference, std::string_view attribute = "ref") const;
  std::vector<std::string> names() const;

private:
  const char* kind_;
  std::vector<Node> nodes_;
  std::unordered_map<std::string, int> indices_;
};

class Document {
public:
  Document(const XmlElement& root, Effort& effort);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  /// The children of all sections with that tag.
  std::vector<Node> section(std::string_view tag);
  Node root() { return {*this, root_}; }

private:
  friend class Node;

  struct Constant {
    Node node;
    std::string_view expression;
    std::optional<double> value;
    bool begun = false;
  };

  void define(const Node& node);
  std::vector<Node> defineSections();
  void addConstant(const std::string& name, const Node& node, std::string_view expression);
  std::optional<double> constant(const std::string& name);
  const NameTable& vectors(std::string_view kind) const;

  const XmlElement& root_;
  Effort& effort_;
  std::deque<Round> rounds_;
  std::unordered_map<std::string, Constant> constants_;
  std::vector<std::string> scalars_;  ///< the constants outside matrices, in the file's order
  int openConstants_ = 0, openBrackets_ = 0;
  NameTable positions_{"position"}, rotations_{"rotation"}, scales_{"scale"};
};

}  // namespace bt::gdml
