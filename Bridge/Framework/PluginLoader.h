#pragma once

#include <string>

#include "Core/Base/Catalog.h"

namespace bt {

/// Catalogs with the products of Core/Data and all that the shipped plugins add.
Catalogs shippedCatalogs();

/// Throws InputError if the file cannot be loaded, is no plugin, or was built for another ABI version.
void loadPlugin(const std::string& path, Catalogs& catalogs);

}  // namespace bt
