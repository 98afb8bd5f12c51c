#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "Core/Base/Error.h"
#include "Core/Base/Names.h"

namespace bt {

/// Internal: what every catalog can tell without its entry type being known.
class CatalogBase {
public:
  virtual ~CatalogBase() = default;
  virtual std::vector<std::string> names() const = 0;
};

/// Internal: things of one kind, by name.
template <class Entry>
class Catalog final : public CatalogBase {
public:
  void add(const std::string& name, Entry entry) {
    if (!entries_.emplace(name, std::move(entry)).second) {
      throw InputError(concat("the ", Entry::kind, " '", name, "' is registered twice"));
    }
  }

  /// Throws InputError, with the nearest valid name, if there is no such entry.
  const Entry& at(const std::string& name) const {
    const auto found = entries_.find(name);
    if (found == entries_.end()) {
      throw InputError(unknownName(Entry::kind, name, names()));
    }
    return found->second;
  }

  std::vector<std::string> names() const override {
    std::vector<std::string> all;
    all.reserve(entries_.size());
    for (const auto& entry : entries_) {
      all.push_back(entry.first);
    }
    return all;
  }

private:
  std::map<std::string, Entry> entries_;
};

/// The catalogs of one job. Plugins fill them; after that they are only read. `Entry::kind` names a catalog
/// in words, such as "seed cleaner".
class Catalogs {
public:
  template <class Entry>
  void add(const std::string& name, Entry entry) {
    auto& catalog = byKind_[Entry::kind];
    if (!catalog) {
      catalog = std::make_unique<Catalog<Entry>>();
    }
    static_cast<Catalog<Entry>&>(*catalog).add(name, std::move(entry));
  }

  template <class Entry>
  const Entry& at(const std::string& name) const {
    const auto found = byKind_.find(Entry::kind);
    if (found == byKind_.end()) {
      throw InputError(unknownName(Entry::kind, name, {}));
    }
    return static_cast<const Catalog<Entry>&>(*found->second).at(name);
  }

  template <class Entry>
  std::vector<std::string> names() const {
    const auto found = byKind_.find(Entry::kind);
    return found == byKind_.end() ? std::vector<std::string>{} : found->second->names();
  }

  /// Internal.
  const std::map<std::string, std::unique_ptr<CatalogBase>>& byKind() const { return byKind_; }

private:
  std::map<std::string, std::unique_ptr<CatalogBase>> byKind_;
};

}  // namespace bt
