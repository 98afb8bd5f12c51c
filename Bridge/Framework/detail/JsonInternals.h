#pragma once

#include <functional>
#include <memory>
#include <string>

#include "Bridge/Framework/Json.h"

namespace bt {

/// What the parser, the printer and Schema need of a Json beyond its public face.
struct JsonInternals {
  /// Of a file, and of a job with all that it includes.
  static constexpr std::size_t mostBytes = std::size_t{64} << 20, mostTokens = 4'000'000;
  /// In one object.
  static constexpr std::size_t mostKeys = 10'000;

  static void place(Json& json, std::shared_ptr<const JsonSource> source, int line) {
    json.source_ = std::move(source);
    json.line_ = line;
  }
  static Json::Members& members(Json& json) { return std::get<Json::Members>(json.value_); }
  static bool isWhole(const Json& json) { return std::holds_alternative<Json::Whole>(json.value_); }
  static const Json* replaced(const Json& json) { return json.replaced_.get(); }

  /// The value itself if it is short, else its type, for messages.
  static std::string inWords(const Json& json);
  /// Throws for the patch's member of that index.
  using Refuse = std::function<void(std::size_t member, const std::string& cause)>;
  /// For each key of the patch, the element that it names.
  static std::vector<int> elementsNamed(const Json& list, const Json& patch, const Refuse& refuse);
};

}  // namespace bt
