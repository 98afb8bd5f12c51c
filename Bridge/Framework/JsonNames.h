#pragma once

// For readers of files whose shape does not suit a Schema.

#include <algorithm>

#include "Bridge/Framework/Json.h"
#include "Core/Base/Names.h"

namespace bt {

/// Throws InputError at `where`, with the nearest name, unless `name` is one of them.
inline int indexAmong(const std::vector<std::string>& names, std::string_view kind, const std::string& name,
                      const Json& where) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    where.fail(unknownName(kind, name, names));
  }
  return static_cast<int>(found - names.begin());
}

inline void expectKeys(const Json& object, const std::vector<std::string>& keys) {
  for (const Json::Member& member : object.members()) {
    indexAmong(keys, "key", member.key, member.value);
  }
}

}  // namespace bt
