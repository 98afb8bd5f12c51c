#include "Bridge/Framework/Streams.h"

#include "Bridge/Framework/detail/BatchRun.h"

namespace bt {

void StreamSource::process(Batch& batch) const {
  const detail::TakenEvents& taken = batch.call_->run->taken();
  decode(batch, *taken.raw, static_cast<int>(batch.eventNumbers().front() - taken.events.first));
}

}  // namespace bt
