#include "Bridge/Framework/Json.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <limits>
#include <unordered_map>

#include "Bridge/Framework/detail/JsonInternals.h"
#include "Core/Base/Error.h"
#include "Core/Base/Names.h"
#include "Core/Base/Text.h"

namespace bt {
namespace {

constexpr std::size_t longestPath = 4096;

double shortestDouble(float value) {
  std::array<char, 32> text{};
  double result = value;
  std::from_chars(text.begin(), std::to_chars(text.begin(), text.end(), value).ptr, result);
  return static_cast<float>(result) == value ? result : value;
}

/// For each member, the first item that has its key, or -1. `keyOf` gives a pointer, which may be null.
template <class Item, class KeyOf>
std::vector<int> placesOfKeys(const Json::Members& members, const std::vector<Item>& items, KeyOf keyOf) {
  std::unordered_map<std::string_view, int> wanted;
  for (const Json::Member& member : members) {
    wanted.emplace(member.key, -1);
  }
  for (int place = static_cast<int>(items.size()) - 1; place >= 0; --place) {
    const std::string* key = keyOf(items[place]);
    if (const auto found = key != nullptr ? wanted.find(*key) : wanted.end(); found != wanted.end()) {
      found->second = place;
    }
  }
  std::vector<int> places(members.size());
  std::ranges::transform(members, places.begin(),
                         [&](const Json::Member& member) { return wanted[member.key]; });
  return places;
}

std::vector<int> placesOfKeys(const Json::Members& members, const Json::Members& among) {
  return placesOfKeys(members, among, [](const Json::Member& member) { return &member.key; });
}

/// Items beyond the last flag stay.
template <class Item>
void eraseFlagged(std::vector<Item>& items, const std::vector<bool>& flags) {
  std::erase_if(items, [&](const Item& item) {
    const std::size_t place = &item - items.data();
    return place < flags.size() && flags[place];
  });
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
    const std::vector<int> targets = JsonInternals::elementsNamed(
        *this, overlay,
        [&](std::size_t member, const std::string& why) { overlay.members()[member].value.fail(why); });
    std::vector<bool> removed(elements().size());
    auto target = targets.begin();
    for (const auto& [key, value] : overlay.members()) {
      removed[*target] = removed[*target] || value.isNull();
      elements()[*target++].patch(value);
    }
    eraseFlagged(elements(), removed);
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
  auto& all = std::get<Members>(value_);
  const std::vector<int> places = placesOfKeys(overlay.members(), all);
  std::vector<bool> removed(all.size());
  auto next = places.begin();
  for (const auto& [key, value] : overlay.members()) {
    if (const int place = *next++; place >= 0) {
      removed[place] = value.isNull();
      all[place].value.patch(value);
    } else if (!value.isNull()) {
      all.emplace_back(Member{key, {}}).value.patch(value);
    }
  }
  eraseFlagged(all, removed);
  if (all.size() > JsonInternals::mostKeys) {
    overlay.fail(
        concat("this makes more than the limit of ", JsonInternals::mostKeys, " keys in one object"));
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
  if (asString().size() > longestPath || asString().find('\0') != std::string::npos) {
    fail(concat("this file name holds a zero byte, or is longer than the limit of ", longestPath, " bytes"));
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
    const std::vector<int> places = placesOfKeys(members(), other.members());
    return members().size() == other.members().size() &&
           std::ranges::equal(members(), places, [&](const Member& member, int place) {
             return place >= 0 && other.members()[place].value == member.value;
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

std::vector<int> JsonInternals::elementsNamed(const Json& list, const Json& patch, const Refuse& refuse) {
  const Json::List& elements = list.elements();
  std::vector<const std::string*> names(elements.size());
  std::ranges::transform(elements, names.begin(), [](const Json& element) {
    const Json* name = element.isObject() ? element.find("name") : nullptr;
    return name != nullptr && name->isString() ? &name->asString() : nullptr;
  });
  std::vector<int> places = placesOfKeys(patch.members(), names, std::identity{});
  for (std::size_t member = 0; member < places.size(); ++member) {
    const std::string& key = patch.members()[member].key;
    const std::optional<int> index = places[member] >= 0 ? places[member] : numberIn<int>(key);
    if (index && *index >= 0 && *index < std::ssize(elements)) {
      places[member] = *index;
      continue;
    }
    std::vector<std::string> valid;
    for (const std::string* name : names) {
      if (name != nullptr) {
        valid.push_back(*name);
      }
    }
    refuse(member, index || valid.empty()
                       ? concat(excerpt(key), " is no index into this list of ", elements.size(), " elements")
                       : unknownName("list element", key, valid));
  }
  return places;
}

}  // namespace bt
