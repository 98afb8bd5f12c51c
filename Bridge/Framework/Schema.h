#pragma once

#include <array>
#include <deque>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "Bridge/Framework/Json.h"

namespace bt {

/// What the file name "-" stands for.
inline constexpr const char* standardInput = "/dev/stdin";
inline constexpr const char* standardOutput = "/dev/stdout";

/// A file that the job reads. Its name counts from the folder of the JSON file that gives it, and its
/// checksum goes into the provenance.
struct InputFile {
  std::string path;  ///< absolute; empty if none was given
};

/// A file that the job writes outside its output folder. Its name counts like an InputFile's.
struct OutputFile {
  std::string path;  ///< absolute; empty if none was given
};

/// Free-form JSON, given in place or as the name of a file. An overlay's object patches the file's contents.
/// The resolved configuration holds the contents, so it needs the file no more.
struct JsonDocument {
  Json json;  ///< null if none was given
};

/// The keys of one JSON object, each bound to a variable whose present value is the default.
///
/// A variable may be a bool, an integer, a float or double, a std::string, one of the three types above, a
/// free-form Json, a struct with `void describe(Schema&)`, or a vector, array, optional or string-keyed map
/// of these. Variables must outlive the schema.
class Schema {
public:
  class Field;
  /// Internal: ties one variable to JSON.
  struct Binding;
  /// Internal: the value being read, with its dotted path and the rules for it.
  class Reading;

  Schema();
  ~Schema();
  Schema(const Schema&) = delete;
  Schema& operator=(const Schema&) = delete;

  template <class T>
  Field& field(const std::string& key, T& variable, const std::string& help);

  /// An enumeration, or any other value that is chosen by name.
  template <class T>
  Field& choice(const std::string& key, T& variable,
                const std::type_identity_t<std::vector<std::pair<std::string, T>>>& names,
                const std::string& help);

  /// A nested object whose keys `describe` declares. Whatever it refers to must outlive the schema.
  Field& object(const std::string& key, const std::string& help,
                const std::function<void(Schema&)>& describe);

  /// A list of objects of a type that has no describe(); `describe(schema, element)` stands in.
  template <class T, class Describe>
  Field& list(const std::string& key, std::vector<T>& variable, const std::string& help, Describe describe);

  /// Accepts a key, with any value, that has no effect.
  void ignore(const std::string& key);

  /// Runs after the keys are read. An InputError from it gets the object's position.
  void check(std::function<void()> test);

  /// Sets the variables. Throws InputError with file, line, key and cause; `path` names the object there.
  /// Null counts as an empty object. Returns the input files that were named.
  std::vector<std::string> read(const Json& object, const std::string& path = "") const;

  /// The present values of all variables.
  Json write() const;

  /// Internal: for each key, an object with its type, default, unit, range, choices, help and nested keys.
  Json manual() const;

private:
  template <class T>
  static Binding bind(T& variable);
  template <class T, class BindElement>
  static Binding bindList(std::vector<T>& variable, BindElement bindElement);
  static Binding bindObject(const std::function<void(Schema&)>& describe);
  static Json writeAll(const std::vector<Binding>& elements);
  Field& add(const std::string& key, Binding binding, const std::string& help);
  void readObject(const Reading& reading) const;

  std::deque<Field> fields_;
  std::vector<std::string> ignored_;
  std::vector<std::function<void()>> checks_;
};

/// Internal.
struct Schema::Binding {
  std::string type;
  std::function<void(const Reading&)> read;
  std::function<Json()> write;
  std::function<Json()> nestedManual;
};

/// The rules for one key. For a list or map they hold for each element.
class Schema::Field {
public:
  /// The unit of the variable and of a bare number. Text such as "0.7 mm" is converted to it.
  Field& unit(const std::string& name);
  Field& atLeast(double low);
  Field& above(double low);
  Field& atMost(double high);
  Field& range(double low, double high) { return atLeast(low).atMost(high); }
  /// The strings that are allowed; letter case is forgiven.
  Field& choices(std::vector<std::string> names);
  Field& required();

private:
  friend class Schema;
  friend class Reading;

  std::string rangeInWords() const;

  std::string key_, help_, unit_;
  Binding binding_;
  std::optional<double> low_, high_;
  bool lowExcluded_ = false;
  bool required_ = false;
  std::vector<std::string> choices_;
};

/// Internal.
class Schema::Reading {
public:
  const Json& json() const { return *json_; }
  bool boolean() const;
  double real(double largest) const;
  std::int64_t integer(std::int64_t smallest, std::int64_t largest) const;
  std::uint64_t unsignedInteger() const;
  std::string text() const;
  std::string inputFile() const;
  std::string outputFile() const;
  Json document() const;
  /// The elements of a list, which must have `size` of them if that is given.
  std::vector<Reading> elements(std::optional<std::size_t> size = {}) const;
  std::vector<std::pair<std::string, Reading>> members() const;
  /// The elements that an object names by index or name, in a list that now holds `present`.
  std::vector<std::pair<std::size_t, Reading>> patchedElements(const Json& present) const;
  [[noreturn]] void fail(const std::string& cause) const;

private:
  friend class Schema;

  Reading(const Json& json, std::string path, const Field* rules, std::vector<std::string>* inputs)
      : json_{&json}, path_{std::move(path)}, rules_{rules}, inputs_{inputs} {}
  Reading child(const Json& json, const std::string& key) const;
  void expect(bool fits, const std::string& wanted) const;
  double number() const;
  void checkRange(double value) const;

  const Json* json_;
  std::string path_;
  const Field* rules_;
  std::vector<std::string>* inputs_;
  bool patching_ = false;  // an element that exists already has its required keys
};

template <class T>
Schema::Field& Schema::field(const std::string& key, T& variable, const std::string& help) {
  return add(key, bind(variable), help);
}

template <class T>
Schema::Field& Schema::choice(const std::string& key, T& variable,
                              const std::type_identity_t<std::vector<std::pair<std::string, T>>>& names,
                              const std::string& help) {
  std::vector<std::string> allowed;
  allowed.reserve(names.size());
  for (const auto& entry : names) {
    allowed.push_back(entry.first);
  }
  const auto read = [&variable, names](const Reading& reading) {
    const std::string chosen = reading.text();
    for (const auto& [name, value] : names) {
      variable = name == chosen ? value : variable;
    }
  };
  const auto write = [&variable, names]() -> Json {
    for (const auto& [name, value] : names) {
      if (value == variable) {
        return name;
      }
    }
    return {};
  };
  return add(key, {"text", read, write, {}}, help).choices(std::move(allowed));
}

template <class T, class Describe>
Schema::Field& Schema::list(const std::string& key, std::vector<T>& variable, const std::string& help,
                            Describe describe) {
  const auto bindElement = [describe](T& element) {
    return bindObject([describe, &element](Schema& schema) { describe(schema, element); });
  };
  return add(key, bindList(variable, bindElement), help);
}

template <class T, class BindElement>
Schema::Binding Schema::bindList(std::vector<T>& variable, BindElement bindElement) {
  const auto write = [&variable, bindElement] {
    Json all = Json::list();
    for (T& element : variable) {
      all.elements().push_back(bindElement(element).write());
    }
    return all;
  };
  const auto read = [&variable, bindElement, write](const Reading& reading) {
    if (reading.json().isObject()) {
      for (const auto& [index, element] : reading.patchedElements(write())) {
        bindElement(variable[index]).read(element);
      }
      return;
    }
    variable.clear();
    for (const Reading& element : reading.elements()) {
      bindElement(variable.emplace_back()).read(element);
    }
  };
  const auto nestedManual = [bindElement] {
    T sample{};
    const Binding binding = bindElement(sample);
    return binding.nestedManual ? binding.nestedManual() : Json{};
  };
  T sample{};
  return {"list of " + bindElement(sample).type, read, write, nestedManual};
}

template <class T>
Schema::Binding Schema::bind(T& variable) {
  const auto plain = [&variable](const char* type, auto read, auto write) -> Binding {
    return {type,
            [&variable, read](const Reading& reading) { variable = T(read(reading)); },
            [&variable, write] { return Json(write(variable)); },
            {}};
  };
  const auto itself = [](const T& value) -> const T& { return value; };
  if constexpr (std::is_same_v<T, bool>) {
    return plain("boolean", std::mem_fn(&Reading::boolean), itself);
  } else if constexpr (std::is_integral_v<T> && std::is_unsigned_v<T> && sizeof(T) == 8) {
    return plain("integer", std::mem_fn(&Reading::unsignedInteger), itself);
  } else if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    const auto read = [](const Reading& reading) { return reading.integer(Limits::min(), Limits::max()); };
    return plain("integer", read, itself);
  } else if constexpr (std::is_floating_point_v<T>) {
    const auto read = [](const Reading& reading) { return reading.real(std::numeric_limits<T>::max()); };
    return plain("number", read, itself);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return plain("text", std::mem_fn(&Reading::text), itself);
  } else if constexpr (std::is_same_v<T, Json>) {
    return plain("JSON", std::mem_fn(&Reading::json), itself);
  } else if constexpr (std::is_same_v<T, InputFile>) {
    const auto read = [](const Reading& reading) { return T{reading.inputFile()}; };
    return plain("input file", read, std::mem_fn(&T::path));
  } else if constexpr (std::is_same_v<T, OutputFile>) {
    const auto read = [](const Reading& reading) { return T{reading.outputFile()}; };
    return plain("output file", read, std::mem_fn(&T::path));
  } else if constexpr (std::is_same_v<T, JsonDocument>) {
    const auto read = [](const Reading& reading) { return T{reading.document()}; };
    return plain("object or file", read, std::mem_fn(&T::json));
  } else if constexpr (requires(Schema & schema) { variable.describe(schema); }) {
    return bindObject([&variable](Schema& schema) { variable.describe(schema); });
  } else if constexpr (requires { variable.has_value(); }) {
    typename T::value_type sample{};
    return {bind(sample).type,
            [&variable](const Reading& reading) {
              bind(variable ? *variable : variable.emplace()).read(reading);
            },
            [&variable] { return variable ? bind(*variable).write() : Json{}; },
            {}};
  } else if constexpr (requires { typename T::mapped_type; }) {
    const auto read = [&variable](const Reading& reading) {
      for (const auto& [key, member] : reading.members()) {
        bind(variable[key]).read(member);
      }
    };
    const auto write = [&variable] {
      Json all = Json::object();
      for (auto& [key, value] : variable) {
        all[key] = bind(value).write();
      }
      return all;
    };
    typename T::mapped_type sample{};
    return {"map of " + bind(sample).type, read, write, {}};
  } else if constexpr (requires { variable.emplace_back(); }) {
    return bindList(variable, [](typename T::value_type& element) { return bind(element); });
  } else {
    std::vector<Binding> elements;
    elements.reserve(variable.size());
    for (auto& element : variable) {
      elements.push_back(bind(element));
    }
    const auto read = [elements](const Reading& reading) {
      if (reading.json().isObject()) {
        for (const auto& [index, element] : reading.patchedElements(writeAll(elements))) {
          elements[index].read(element);
        }
        return;
      }
      auto next = elements.begin();
      for (const Reading& element : reading.elements(elements.size())) {
        (next++)->read(element);
      }
    };
    return {"list of " + std::to_string(elements.size()) + " x " + elements.front().type,
            read,
            [elements] { return writeAll(elements); },
            {}};
  }
}

}  // namespace bt
