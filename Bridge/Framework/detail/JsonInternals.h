#pragma once

#include <memory>
#include <string>

#include "Bridge/Framework/Json.h"

namespace bt {

/// What the parser, the printer and Schema need of a Json beyond its public face.
struct JsonInternals {
  static void place(Json& json, std::shared_ptr<const JsonSource> source, int line) {
    json.source_ = std::move(source);
    json.line_ = line;
  }
  static Json::Members& members(Json& json) { return std::get<Json::Members>(json.value_); }
  static bool isWhole(const Json& json) { return std::holds_alternative<Json::Whole>(json.value_); }
  static const Json* replaced(const Json& json) { return json.replaced_.get(); }

  /// The value itself if it is short, else its type, for messages.
  static std::string inWords(const Json& json);
  /// The element that a patch's key names; -1 if there is none, and then `why` says so.
  static int elementNamed(const Json& list, const std::string& key, std::string& why);
};

}  // namespace bt
