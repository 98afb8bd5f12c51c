#include "Bridge/Framework/Json.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <limits>

#include "Bridge/Framework/detail/JsonInternals.h"
#include "Core/Base/Error.h"
#include "Core/Base/Names.h"

namespace bt {
namespace {

double shortestDouble(float value) {
  std::array<char, 32> text{};
  double result = value;
  std::from_chars(text.begin(), std::to_chars(text.begin(), text.end(), value).ptr, result);
  return static_cast<float>(result) == value ? result : value;
}

}  // namespace

Json::Json() = default;
Json::Json(bool value) : value_{value} {}
Json::Json(Whole value) : value_{value} {}
Json::Json(double value) : value_{value} {}
Json::Json(float value) : value_{shortestDouble(value)} {}
Json::Json(std::string value) : value_{std::move(value)} {}
Json::Json(const char* value) : value_{std::string{value}} {}
Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json& Json::operator=(const Json&) = default;
Json& Json::operator=(Json&&) noexcept = default;
Json::~Json() = default;

Json Json::list(List elements) {
  Json json;
  json.value_ = std::move(elements);
  return json;
}

Json Json::object() {
  return object({});
}

Json Json::object(Members members) {
  Json json;
  json.value_ = std::move(members);
  return json;
}

bool Json::isNull() const {
  return std::holds_alternative<std::monostate>(value_);
}
bool Json::isBool() const {
  return std::holds_alternative<bool>(value_);
}
bool Json::isNumber() const {
  return std::holds_alternative<Whole>(value_) || std::holds_alternative<double>(value_);
}
bool Json::isString() const {
  return std::holds_alternative<std::string>(value_);
}
bool Json::isList() const {
  return std::holds_alternative<List>(value_);
}
bool Json::isObject() const {
  return std::holds_alternative<Members>(value_);
}

bool Json::asBool() const {
  if (!isBool()) {
    failExpecting("true or false");
  }
  return std::get<bool>(value_);
}

double Json::asDouble() const {
  if (const auto* whole = std::get_if<Whole>(&value_)) {
    return whole->negative ? static_cast<double>(static_cast<std::int64_t>(whole->bits))
                           : static_cast<double>(whole->bits);
  }
  if (!isNumber()) {
    failExpecting("a number");
  }
  return std::get<double>(value_);
}

std::int64_t Json::asInt() const {
  const auto* whole = std::get_if<Whole>(&value_);
  if (whole != nullptr && (whole->negative || whole->bits <= std::numeric_limits<std::int64_t>::max())) {
    return static_cast<std::int64_t>(whole->bits);
  }
  const auto* real = std::get_if<double>(&value_);
  if (real == nullptr || *real != std::floor(*real) || std::abs(*real) >= 0x1p63) {
    failExpecting("a whole number");
  }
  return static_cast<std::int64_t>(*real);
}

std::uint64_t Json::asUnsigned() const {
  if (const auto* whole = std::get_if<Whole>(&value_); whole != nullptr && !whole->negative) {
    return whole->bits;
  }
  const auto* real = std::get_if<double>(&value_);
  if (real == nullptr || *real != std::floor(*real) || *real < 0 || *real >= 0x1p64) {
    failExpecting("a whole number from 0 to 2^64 - 1");
  }
  return static_cast<std::uint64_t>(*real);
}

const std::string& Json::asString() const {
  if (!isString()) {
    failExpecting("text");
  }
  return std::get<std::string>(value_);
}

const Json::List& Json::elements() const {
  if (!isList()) {
    failExpecting("a list");
  }
  return std::get<List>(value_);
}

Json::List& Json::elements() {
  if (!isList()) {
    failExpecting("a list");
  }
  return std::get<List>(value_);
}

const Json::Members& Json::members() const {
  if (!isObject()) {
    failExpecting("an object");
  }
  return std::get<Members>(value_);
}

const Json* Json::find(std::string_view key) const {
  const auto found = std::ranges::find(members(), key, &Member::key);
  return found == members().end() ? nullptr : &found->value;
}

const Json& Json::at(std::string_view key) const {
  const Json* found = find(key);
  if (found == nullptr) {
    fail(concat("the key '", key, "' is missing"));
  }
  return *found;
}

Json& Json::operator[](std::string_view key) {
  if (isNull()) {
    value_ = Members{};
  }
  const auto index = std::ranges::find(members(), key, &Member::key) - members().begin();
  auto& all = std::get<Members>(value_);
  if (index == std::ssize(all)) {
    all.push_back({std::string{key}, {}});
  }
  return all[index].value;
}

void Json::erase(std::string_view key) {
  if (find(key) != nullptr) {
    std::erase_if(std::get<Members>(value_), [&](const Member& member) { return member.key == key; });
  }
}

void Json::patch(const Json& overlay) {
  if (!overlay.isObject()) {
    *this = overlay;
    return;
  }
  if (isList()) {
    // Indices refer to the list as it was, so removals come last.
    std::vector<int> targets;
    for (const auto& [key, value] : overlay.members()) {
      std::string why;
      targets.push_back(JsonInternals::elementNamed(*this, key, why));
      if (targets.back() < 0) {
        value.fail(why);
      }
    }
    std::vector<int> removed;
    auto target = targets.begin();
    for (const auto& [key, value] : overlay.members()) {
      if (value.isNull()) {
        removed.push_back(*target);
      }
      elements()[*target++].patch(value);
    }
    std::ranges::sort(removed, std::greater{});
    removed.erase(std::unique(removed.begin(), removed.end()), removed.end());
    for (const int index : removed) {
      elements().erase(elements().begin() + index);
    }
    return;
  }
  if (!isObject()) {
    replaced_ = isString() ? std::make_shared<const Json>(*this) : overlay.replaced_;
    value_ = Members{};
  }
  if (!source_ || members().empty()) {
    source_ = overlay.source_;
    line_ = overlay.line_;
  }
  for (const auto& [key, value] : overlay.members()) {
    if (value.isNull()) {
      erase(key);
    } else {
      (*this)[key].patch(value);
    }
  }
}

std::string Json::position() const {
  if (!source_) {
    return "";
  }
  return line_ > 0 ? concat(source_->name, ":", line_) : source_->name;
}

std::string Json::asPath() const {
  if (asString().empty()) {
    return "";
  }
  const std::filesystem::path folder = source_ ? source_->folder : "";
  const std::filesystem::path path = std::filesystem::absolute(folder / asString());
  // Only the file system knows where ".." leads from a linked folder.
  std::error_code unreadable;
  const std::filesystem::path parent = std::filesystem::weakly_canonical(path.parent_path(), unreadable);
  return unreadable ? path : parent / path.filename();
}

void Json::fail(const std::string& cause) const {
  throw InputError(source_ ? concat(position(), ": ", cause) : cause);
}

void Json::failExpecting(const char* wanted) const {
  fail(concat("expected ", wanted, ", not ", JsonInternals::inWords(*this)));
}

bool Json::operator==(const Json& other) const {
  const auto* mine = std::get_if<Whole>(&value_);
  const auto* theirs = std::get_if<Whole>(&other.value_);
  if (mine != nullptr && theirs != nullptr) {
    return mine->negative == theirs->negative && mine->bits == theirs->bits;
  }
  if (isNumber() && other.isNumber()) {
    return asDouble() == other.asDouble();
  }
  if (value_.index() != other.value_.index()) {
    return false;
  }
  if (isObject()) {
    return members().size() == other.members().size() &&
           std::ranges::all_of(members(), [&](const Member& member) {
             const Json* found = other.find(member.key);
             return found != nullptr && *found == member.value;
           });
  }
  if (isList()) {
    return elements() == other.elements();
  }
  return isNull() || (isBool() ? asBool() == other.asBool() : asString() == other.asString());
}

std::string JsonInternals::inWords(const Json& json) {
  if (json.isList() || json.isObject()) {
    return json.isList() ? "a list" : "an object";
  }
  constexpr std::size_t longestShown = 60;
  const std::string text = json.dump();
  return text.size() <= longestShown ? text : "a long text";
}

int JsonInternals::elementNamed(const Json& list, const std::string& key, std::string& why) {
  const Json::List& elements = list.elements();
  std::vector<std::string> names;
  for (const Json& element : elements) {
    const Json* name = element.isObject() ? element.find("name") : nullptr;
    if (name != nullptr && name->isString()) {
      if (name->asString() == key) {
        return static_cast<int>(&element - elements.data());
      }
      names.push_back(name->asString());
    }
  }
  int index = -1;
  const bool isIndex =
      std::from_chars(key.data(), key.data() + key.size(), index).ptr == key.data() + key.size();
  if (isIndex && index >= 0 && index < std::ssize(elements)) {
    return index;
  }
  why = isIndex || names.empty()
            ? concat("'", key, "' is no index into this list of ", elements.size(), " elements")
            : unknownName("list element", key, names);
  return -1;
}

}  // namespace bt
