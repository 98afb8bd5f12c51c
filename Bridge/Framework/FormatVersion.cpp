#include "Bridge/Framework/FormatVersion.h"

#include "Core/Base/Error.h"

namespace bt {

void checkFormatVersion(const Json& file, std::string_view kind, int newest) {
  const Json& format = file.at("format");
  if (!format.isNumber()) {
    format.fail(concat("format: expected the number of a version, such as ", newest));
  }
  if (const std::int64_t version = format.asInt(); version < 1 || version > newest) {
    format.fail(concat(kind, " format ", version, " is unknown; this version reads format ",
                       newest > 1 ? "1 to " : "", newest, " only"));
  }
}

void checkFormatVersionIfGiven(const Json& file, std::string_view kind, int newest) {
  if (file.isObject() && file.find("format") != nullptr && !file.at("format").isNull()) {
    checkFormatVersion(file, kind, newest);
  }
}

}  // namespace bt
