#include "Bridge/ParticleJson/ParticleSetup.h"

#include "Bridge/ParticleJson/detail/TableDraft.h"

namespace bt {
namespace {

ParticleTable makeTable(const ParticleSetup::Config& config) {
  detail::TableDraft draft;
  draft.applyFile(config.file.path.empty() ? detail::shippedTablePath() : config.file.path);
  if (!config.overlay.path.empty()) {
    draft.applyFile(config.overlay.path);
  }
  if (!config.changes.isNull()) {
    draft.apply(config.changes, "setup.particles.changes");
  }
  return std::move(draft).finish();
}

}  // namespace

void ParticleSetup::Config::describe(Schema& schema) {
  schema.field("file", file, "A particle table in place of the shipped one");
  schema.field("overlay", overlay, "A particle table whose entries change that one, or add to it");
  schema.field("changes", changes, R"(Changes by name or code, such as {"pi0": {"stable": true}})");
}

ParticleSetup::ParticleSetup(const Config& config) : table_{makeTable(config)} {}

}  // namespace bt
