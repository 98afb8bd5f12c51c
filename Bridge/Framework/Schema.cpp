#include "Bridge/Framework/Schema.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "Bridge/Framework/detail/JsonInternals.h"
#include "Bridge/Framework/detail/Quantity.h"
#include "Core/Base/Error.h"
#include "Core/Base/Names.h"
#include "Core/Base/SharedLibrary.h"
#include "Core/Base/Text.h"

namespace bt {
namespace {

/// `path` if it exists, else the shipped file called `name`, else `path` again.
std::string orShipped(const std::string& path, const std::string& name) {
  namespace fs = std::filesystem;
  const fs::path configs = fs::path{libraryFolder()} / "../share/bunchtrain/configs";
  std::error_code unreadable;
  if (!path.empty() && !fs::exists(path, unreadable)) {
    for (const fs::path& candidate : {configs / name, configs / "geometries" / name}) {
      if (fs::is_regular_file(candidate, unreadable)) {
        return candidate.lexically_normal();
      }
    }
  }
  return path;
}

}  // namespace

Schema::Schema() = default;
Schema::~Schema() = default;

Schema::Field& Schema::add(const std::string& key, Binding binding, const std::string& help) {
  if (std::ranges::find(fields_, key, &Field::key_) != fields_.end()) {
    throw Error(concat("the key '", key, "' is declared twice"));
  }
  Field& added = fields_.emplace_back();
  added.key_ = key;
  added.help_ = help;
  added.binding_ = std::move(binding);
  return added;
}

Schema::Binding Schema::bindObject(const std::function<void(Schema&)>& describe) {
  const auto nested = std::make_shared<Schema>();
  describe(*nested);
  return {"object", [nested](const Reading& reading) { nested->readObject(reading); },
          [nested] { return nested->write(); }, [nested] { return nested->manual(); }};
}

Json Schema::writeAll(const std::vector<Binding>& elements) {
  Json all = Json::list();
  for (const Binding& element : elements) {
    all.elements().push_back(element.write());
  }
  return all;
}

Schema::Field& Schema::object(const std::string& key, const std::string& help,
                              const std::function<void(Schema&)>& describe) {
  return add(key, bindObject(describe), help);
}

void Schema::ignore(const std::string& key) {
  ignored_.push_back(key);
}

void Schema::check(std::function<void()> test) {
  checks_.push_back(std::move(test));
}

std::vector<std::string> Schema::read(const Json& object, const std::string& path) const {
  std::vector<std::string> inputs;
  const Json empty = Json::object();
  readObject({object.isNull() ? empty : object, path, nullptr, &inputs});
  return inputs;
}

void Schema::readObject(const Reading& reading) const {
  reading.expect(reading.json().isObject(), "an object");
  for (const auto& [key, value] : reading.json().members()) {
    const auto found = std::ranges::find(fields_, key, &Field::key_);
    if (found == fields_.end() && std::ranges::count(ignored_, key) == 0) {
      std::vector<std::string> valid = ignored_;
      for (const Field& known : fields_) {
        valid.push_back(known.key_);
      }
      Reading{value, reading.path_, nullptr, nullptr}.fail(unknownName("key", key, valid));
    }
    if (found != fields_.end() && !value.isNull()) {
      Reading member = reading.child(value, key);
      member.rules_ = &*found;
      found->binding_.read(member);
    }
  }
  for (const Field& known : fields_) {
    const Json* given = reading.json().find(known.key_);
    if (known.required_ && !reading.patching_ && (given == nullptr || given->isNull())) {
      reading.fail(concat("the key '", known.key_, "' is missing (", known.help_, ")"));
    }
  }
  for (const auto& test : checks_) {
    try {
      test();
    } catch (const InputError& error) {
      reading.fail(error.what());
    }
  }
}

Json Schema::write() const {
  Json object = Json::object();
  for (const Field& known : fields_) {
    if (Json value = known.binding_.write(); !value.isNull()) {
      object[known.key_] = std::move(value);
    }
  }
  return object;
}

Json Schema::manual() const {
  Json keys = Json::object();
  for (const Field& known : fields_) {
    Json entry = Json::object({{"type", known.binding_.type}, {"help", known.help_}});
    const Json nested = known.binding_.nestedManual ? known.binding_.nestedManual() : Json{};
    if (known.required_) {
      entry["required"] = true;
    } else if (known.binding_.type != "object") {
      entry["default"] = known.binding_.write();
    }
    if (!known.unit_.empty()) {
      entry["unit"] = known.unit_;
    }
    if (known.low_ || known.high_) {
      entry["range"] = known.rangeInWords();
    }
    if (!known.choices_.empty()) {
      entry["choices"] = Json::list({known.choices_.begin(), known.choices_.end()});
    }
    if (!nested.isNull()) {
      entry["keys"] = nested;
    }
    keys[known.key_] = entry;
  }
  return keys;
}

Schema::Field& Schema::Field::unit(const std::string& name) {
  unit_ = name;
  return *this;
}

Schema::Field& Schema::Field::atLeast(double low) {
  low_ = low;
  lowExcluded_ = false;
  return *this;
}

Schema::Field& Schema::Field::above(double low) {
  low_ = low;
  lowExcluded_ = true;
  return *this;
}

Schema::Field& Schema::Field::atMost(double high) {
  high_ = high;
  return *this;
}

Schema::Field& Schema::Field::choices(std::vector<std::string> names) {
  choices_ = std::move(names);
  return *this;
}

Schema::Field& Schema::Field::required() {
  required_ = true;
  return *this;
}

std::string Schema::Field::rangeInWords() const {
  std::ostringstream words;
  words.precision(10);
  if (low_) {
    words << (lowExcluded_ ? "above " : "at least ") << *low_ << (high_ ? " and " : "");
  }
  if (high_) {
    words << "at most " << *high_;
  }
  return words.str();
}

void Schema::Reading::fail(const std::string& cause) const {
  json_->fail(path_.empty() ? cause : concat(path_, ": ", cause));
}

void Schema::Reading::expect(bool fits, const std::string& wanted) const {
  if (!fits) {
    fail(concat("expected ", wanted, ", not ", JsonInternals::inWords(*json_)));
  }
}

Schema::Reading Schema::Reading::child(const Json& json, const std::string& key) const {
  return {json, path_.empty() ? key : concat(path_, ".", key), rules_, inputs_};
}

bool Schema::Reading::boolean() const {
  if (json_->isBool()) {
    return json_->asBool();
  }
  const std::string word = json_->isString() ? lowerCase(json_->asString()) : "";
  expect(word == "true" || word == "false", "true or false");
  return word == "true";
}

double Schema::Reading::number() const {
  expect(json_->isNumber() || json_->isString(), "a number");
  if (json_->isNumber()) {
    return json_->asDouble();
  }
  try {
    return detail::parseQuantity(json_->asString(), rules_->unit_);
  } catch (const InputError& error) {
    fail(error.what());
  }
}

void Schema::Reading::checkRange(double value) const {
  const Field& rules = *rules_;
  const bool tooLow = rules.low_ && (rules.lowExcluded_ ? value <= *rules.low_ : value < *rules.low_);
  if (tooLow || (rules.high_ && value > *rules.high_)) {
    fail(concat("must be ", rules.rangeInWords(), rules.unit_.empty() ? "" : " ", rules.unit_, ", not ",
                JsonInternals::inWords(*json_)));
  }
}

double Schema::Reading::real(double largest) const {
  const double value = number();
  checkRange(value);
  // The shortest decimal form of the largest float lies a little above it, and rounds back.
  expect(std::abs(value) / (1 + 0x1p-25) <= largest, concat("a number of size ", largest, " or less"));
  return std::clamp(value, -largest, largest);
}

std::int64_t Schema::Reading::integer(std::int64_t smallest, std::int64_t largest) const {
  const double value = number();
  checkRange(value);
  expect(value == std::floor(value), "a whole number");
  expect(value >= static_cast<double>(smallest) && value <= static_cast<double>(largest) && value < 0x1p63,
         concat("a whole number from ", smallest, " to ", largest));
  expect(json_->isNumber() || std::abs(value) < 0x1p53, "so large a number without quotes");
  return json_->isNumber() ? json_->asInt() : static_cast<std::int64_t>(value);
}

std::uint64_t Schema::Reading::unsignedInteger() const {
  const double value = number();
  checkRange(value);
  expect(value == std::floor(value) && value >= 0 && (value < 0x1p64 || JsonInternals::isWhole(*json_)),
         "a whole number from 0 to 2^64 - 1");
  expect(json_->isNumber() || value < 0x1p53, "so large a number without quotes");
  return json_->isNumber() ? json_->asUnsigned() : static_cast<std::uint64_t>(value);
}

std::string Schema::Reading::text() const {
  expect(json_->isString(), "text");
  const std::string& given = json_->asString();
  const std::vector<std::string>& choices = rules_->choices_;
  if (choices.empty() || std::ranges::count(choices, given) > 0) {
    return given;
  }
  const auto found = std::ranges::find(choices, lowerCase(given), lowerCase);
  if (found == choices.end()) {
    fail(unknownName("value", given, choices));
  }
  return *found;
}

std::string Schema::Reading::outputFile() const {
  expect(json_->isString() && !(rules_->required_ && json_->asString().empty()), "a file name");
  return json_->asString() == "-" ? standardOutput : json_->asPath();
}

std::string Schema::Reading::inputFile() const {
  std::string path = *json_ == Json{"-"} ? standardInput : outputFile();
  path = orShipped(path, json_->asString());
  if (!path.empty()) {
    inputs_->push_back(path);
  }
  return path;
}

Json Schema::Reading::document() const {
  expect(json_->isString() || json_->isObject(), "an object or a file name");
  const Json* name = json_->isString() ? json_ : JsonInternals::replaced(*json_);
  if (name == nullptr || name->asString().empty()) {
    return json_->isObject() ? *json_ : Json{};
  }
  Json contents;
  try {
    contents = readJsonFile(name->asPath());
  } catch (const InputError& error) {
    Reading{*name, path_, rules_, inputs_}.fail(error.what());
  }
  inputs_->push_back(name->asPath());
  if (json_->isObject()) {
    contents.patch(*json_);
  }
  return contents;
}

std::vector<Schema::Reading> Schema::Reading::elements(std::optional<std::size_t> size) const {
  expect(json_->isList(), "a list");
  if (size && json_->elements().size() != *size) {
    fail(concat("expected a list of ", *size, " elements, not of ", json_->elements().size()));
  }
  std::vector<Reading> all;
  for (const Json& element : json_->elements()) {
    all.push_back(child(element, std::to_string(all.size())));
  }
  return all;
}

std::vector<std::pair<std::string, Schema::Reading>> Schema::Reading::members() const {
  expect(json_->isObject(), "an object");
  std::vector<std::pair<std::string, Reading>> all;
  for (const auto& [key, value] : json_->members()) {
    all.emplace_back(key, child(value, key));
  }
  return all;
}

std::vector<std::pair<std::size_t, Schema::Reading>> Schema::Reading::patchedElements(
    const Json& present) const {
  const std::vector<std::pair<std::string, Reading>> patches = members();
  const std::vector<int> indices = JsonInternals::elementsNamed(
      present, *json_, [&](std::size_t member, const std::string& why) { patches[member].second.fail(why); });
  std::vector<std::pair<std::size_t, Reading>> all;
  all.reserve(patches.size());
  for (const auto& [key, element] : patches) {
    all.emplace_back(indices[all.size()], element).second.patching_ = true;
  }
  return all;
}

}  // namespace bt
