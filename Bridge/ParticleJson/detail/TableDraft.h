#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "Bridge/ParticleJson/detail/Entry.h"
#include "Core/Species/ParticleTable.h"

namespace bt::detail {

std::string shippedTablePath();

/// A particle table under construction. A whole table is a list of changes to an empty one.
class TableDraft {
public:
  void applyFile(const std::string& path);
  /// Applies an object of entries by name or code, in their order. `path` names it in messages.
  void apply(const Json& entries, const std::string& path);
  ParticleTable finish() &&;

private:
  /// The last entry that touched a species, and where its modes were given.
  struct Origin {
    std::string position;
    std::vector<std::string> modePositions;
    int layer = 0, modesLayer = 0;  ///< in which call of apply()
  };

  /// The place in species_ of a name, code or alias; -1 if there is none.
  int find(const std::string& key) const;
  int partnerOf(int index) const;
  std::string unknownParticle(const std::string& key) const;
  void addKey(const std::string& key, int index, const Json& json);
  void create(const std::string& name, const Entry& entry, const Json& json);
  void change(int index, const Entry& entry, const Json& json);
  void setModes(int index, const Entry& entry);
  std::vector<int> readProducts(const Json& names, const std::string& parent) const;
  std::string blame(const TableError& error) const;

  std::vector<Species> species_;
  std::vector<Origin> origins_;
  std::unordered_map<std::string, int> indices_;
  int layer_ = 0;
};

}  // namespace bt::detail
