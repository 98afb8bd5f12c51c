#include "Experiment/Cms/Cms.h"

#include "Experiment/Cms/Iterations.h"

namespace bt {

void addCmsDetectors(Catalogs& catalogs) {
  catalogs.add("cms-phase1", NamedDetector{cmsPhase1, [] { return cmsDefaultIteration(cmsPhase1()); }});
  catalogs.add("cms-phase2", NamedDetector{cmsPhase2, [] { return cmsDefaultIteration(cmsPhase2()); }});
}

}  // namespace bt
