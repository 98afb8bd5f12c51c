#include "Experiment/Cms/Cms.h"

namespace bt {

void addCmsDetectors(Catalogs& catalogs) {
  catalogs.add("cms-phase1", NamedDetector{cmsPhase1, [] { return genericIteration(cmsPhase1()); }});
  catalogs.add("cms-phase2", NamedDetector{cmsPhase2, [] { return genericIteration(cmsPhase2()); }});
}

}  // namespace bt
