#include "Bridge/Framework/Ports.h"

#include <algorithm>

#include "Bridge/Framework/detail/Graph.h"

namespace bt {

const std::string& Ports::label() const {
  return declarations_->label;
}

int Ports::addInput(const std::string& port, const std::string& typeName, bool required) {
  auto& inputs = declarations_->inputs;
  if (std::ranges::count(inputs, port, &detail::Declarations::Reads::port) > 0) {
    throw Error(concat("the port '", port, "' is declared twice"));
  }
  inputs.push_back({port, typeName, required});
  return static_cast<int>(inputs.size()) - 1;
}

AnyInput Ports::readsAnyType(const std::string& port) {
  return {addInput(port, "", true)};
}

InputList Ports::readsList(const std::vector<std::string>& names) {
  declarations_->lists.push_back({names, {}});
  return {static_cast<int>(declarations_->lists.size()) - 1};
}

AnyOutput Ports::addOutput(const std::string& name, const std::string& typeName, ProductType type) {
  auto& outputs = declarations_->outputs;
  if (std::ranges::any_of(outputs, [&](const auto& output) { return output.info.name == name; })) {
    throw InputError(concat("the product '", name, "' is declared twice"));
  }
  outputs.push_back({{label(), name, typeName, type.version}, std::move(type)});
  return {static_cast<int>(outputs.size()) - 1};
}

AnyOutput Ports::writes(const std::string& name, const std::string& typeName) {
  return addOutput(name, typeName, declarations_->catalogs->at<ProductType>(typeName));
}

}  // namespace bt
