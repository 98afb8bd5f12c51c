#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace bt {

/// Where a piece of JSON came from.
struct JsonSource {
  std::string name;    ///< a file's path, or an option such as "--set"
  std::string folder;  ///< relative file names in it start here; empty for the working folder
};

/// A JSON value that remembers its file and line. Objects keep the order of their keys.
/// Asking for the wrong type, or for a missing key, throws InputError with that position.
class Json {
public:
  struct Member;
  using List = std::vector<Json>;
  using Members = std::vector<Member>;

  Json();
  Json(bool value);
  template <std::integral T>
  Json(T value) : Json{Whole{std::cmp_less(value, 0), static_cast<std::uint64_t>(value)}} {}
  Json(double value);
  /// Keeps the float's shortest decimal form: 0.1f becomes 0.1.
  Json(float value);
  Json(std::string value);
  Json(const char* value);
  Json(const Json&);
  Json(Json&&) noexcept;
  Json& operator=(const Json&);
  Json& operator=(Json&&) noexcept;
  ~Json();

  static Json list(List elements = {});
  static Json object();
  static Json object(Members members);

  bool isNull() const;
  bool isBool() const;
  bool isNumber() const;
  bool isString() const;
  bool isList() const;
  bool isObject() const;

  bool asBool() const;
  double asDouble() const;
  /// These two also take a whole number that is written like 1e6.
  std::int64_t asInt() const;
  std::uint64_t asUnsigned() const;
  const std::string& asString() const;
  const List& elements() const;
  List& elements();
  const Members& members() const;

  /// Null if the object has no such key.
  const Json* find(std::string_view key) const;
  const Json& at(std::string_view key) const;
  /// Adds the key if need be. A null value becomes an object first.
  Json& operator[](std::string_view key);
  void erase(std::string_view key);

  /// Merges as RFC 7386 does, except that an object applied to a list patches its elements: each key is an
  /// index, or the `name` of an element.
  void patch(const Json& overlay);

  /// "file:line"; empty for a value that the program made.
  std::string position() const;
  /// A string's text as an absolute path, counted from the folder of the file that holds it.
  std::string asPath() const;
  /// Throws InputError("file:line: cause").
  [[noreturn]] void fail(const std::string& cause) const;

  /// On one line, or with two spaces of indentation. Numbers read back exactly.
  std::string dump() const;
  std::string dumpIndented() const;

  /// Positions and the order of keys do not count.
  bool operator==(const Json& other) const;

private:
  friend struct JsonInternals;

  struct Whole {
    bool negative;
    std::uint64_t bits;
  };
  explicit Json(Whole value);
  [[noreturn]] void failExpecting(const char* wanted) const;

  std::variant<std::monostate, bool, Whole, double, std::string, List, Members> value_;
  std::shared_ptr<const JsonSource> source_;
  int line_ = 0;
  /// The string that this object was patched over; see JsonDocument.
  std::shared_ptr<const Json> replaced_;
};

struct Json::Member {
  std::string key;
  Json value;
};

/// Allows comments and trailing commas, in UTF-8 or UTF-16. Throws InputError with the line.
Json parseJson(std::string_view text, const JsonSource& source);

Json readJsonFile(const std::string& path);

}  // namespace bt
