#include "Core/SelfCheck/detail/DrellYanStages.h"

#include <numeric>

#include "Core/DrellYan/DrellYan.h"
#include "Core/SelfCheck/detail/HardProcessStages.h"
#include "Core/Shower/DipoleShower.h"

namespace bt::detail {
namespace {

struct PairSample {
  explicit PairSample(int events) : numbers(events) {
    std::iota(numbers.begin(), numbers.end(), std::uint64_t{1} << 33U);
    Queue queue{Device{{.backend = "scalar"}}};
    hard = collide(queue);
  }

  DrellYanEvents collide(Queue& queue) const {
    return process.generate(queue, moduleKey(1, "hard"), numbers);
  }

  std::shared_ptr<const Pdf> pdf = std::make_shared<const Pdf>(toyPdfGrid());
  DrellYan process{{}, pdf};
  DipoleShower dipoles{{.variations = {2}, .pdf = pdf}};
  std::vector<std::uint64_t> numbers;
  DrellYanEvents hard;
};

}  // namespace

std::vector<Stage> drellYanStages(int events) {
  const auto sample = std::make_shared<const PairSample>(events);
  const auto hard = [sample](Queue& queue) {
    DrellYanEvents made = sample->collide(queue);
    return outputOf(std::move(made.particles), std::move(made.info), std::move(made.hardInfo));
  };
  const auto shower = [sample](Queue& queue) {
    ShoweredEvents made = sample->dipoles.shower(queue, sample->hard.particles, &sample->hard.info,
                                                 moduleKey(1, "shower"), sample->numbers);
    return outputOf(std::move(made.particles), std::move(made.info).value_or(EventInfo{}));
  };
  return {{"Drell-Yan", hard, events}, {"pp shower", shower, events, true}};
}

}  // namespace bt::detail
