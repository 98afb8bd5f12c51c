#pragma once

#include <string>

#include "Bridge/Framework/Plugin.h"

namespace bt {

const char* nameOf(ModuleKind kind);

/// A line for each module type, and the names in every other catalog.
std::string catalogsText(const Catalogs& catalogs);

/// The keys of a module type, of a set-up item or of "job", or the columns of a product type. Throws
/// InputError for any other name.
std::string keysText(const Catalogs& catalogs, const std::string& given);

/// All of both, for programs; docs/command-line.md gives its form.
Json catalogsJson(const Catalogs& catalogs);

}  // namespace bt
