#include "Core/Reconstruction/Validation.h"

#include "Core/Base/Error.h"
#include "Core/Reconstruction/PeakFit.h"

namespace bt {
namespace {

constexpr std::int64_t savedVersion = 1;

}  // namespace

void ValidationHistograms::merge(const ValidationHistograms& other) {
  for (std::size_t index = 0; index < histograms_.size(); ++index) {
    histograms_[index].merge(other.histograms_.at(index));
  }
}

std::string ValidationHistograms::save() const {
  SumsWriter words;
  words.put(savedVersion);
  for (const Histogram& histogram : histograms_) {
    histogram.save(words);
  }
  return words.bytes();
}

void ValidationHistograms::load(std::string_view saved) {
  SumsReader words{saved};
  words.expect(savedVersion);
  for (Histogram& histogram : histograms_) {
    histogram.load(words);
  }
  words.expectEnd();
}

void ValidationHistograms::addPeak(int histogram, Figures& figures) const {
  if (const std::optional<Peak> peak = fitPeak(histograms_[histogram])) {
    figures.insert(figures.end(), {{"peak_gev", peak->position},
                                   {"peak_error_gev", peak->positionError},
                                   {"peak_width_gev", peak->width},
                                   {"peak_entries", peak->entries}});
  }
}

int ValidationHistograms::checkedRow(int row, int rows, const char* what) {
  if (row < 0 || row >= rows) {
    throw InputError(concat("a link leads to ", what, " ", row, ", but the event has ", rows));
  }
  return row;
}

}  // namespace bt
