#include "Experiment/Cms/Iterations.h"

namespace bt {

IterationConfig cmsDefaultIteration(const Detector& tracker) {
  IterationConfig iteration = genericIteration(tracker);
  iteration.search.scoreWindow = 12;
  iteration.backward = iteration.search;
  iteration.search.retrySharedHits = 2;
  return iteration;
}

}  // namespace bt
