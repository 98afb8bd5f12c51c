#include "Experiment/Cms/Iterations.h"

namespace bt {

IterationConfig cmsDefaultIteration(const Detector& tracker) {
  IterationConfig iteration = genericIteration(tracker);
  iteration.search.scoreWindow = 14;
  iteration.backward = iteration.search;
  return iteration;
}

}  // namespace bt
