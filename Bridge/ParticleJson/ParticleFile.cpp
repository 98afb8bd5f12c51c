#include "Bridge/ParticleJson/ParticleFile.h"

#include "Bridge/ParticleJson/detail/TableDraft.h"

namespace bt {

ParticleTable readParticleTable(const std::string& path) {
  detail::TableDraft draft;
  draft.applyFile(path);
  return std::move(draft).finish();
}

ParticleTable shippedParticleTable() {
  return readParticleTable(detail::shippedTablePath());
}

}  // namespace bt
