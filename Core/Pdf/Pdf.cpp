#include "Core/Pdf/Pdf.h"

#include "Core/Pdf/detail/PdfKernels.h"
#include "Core/Pdf/detail/Tables.h"

namespace bt {

using namespace detail;

Pdf::Pdf(const PdfGrid& grid)
    : densities_{std::make_shared<DensityTables>(grid)},
      alphaS_{
          std::visit([](const auto& form) { return std::make_unique<AlphaSTables>(form); }, grid.alphaS)} {}

Pdf::Pdf(Pdf&&) noexcept = default;
Pdf::~Pdf() = default;

void Pdf::densities(Queue& queue, Span<const double> x, Span<const double> q2, Span<double> xf) const {
  assert(q2.size() >= x.size() && xf.size() / partonRows >= x.size());
  queue.launch(x.size(), FindDensities{densityView(queue), x, q2, xf});
}

void Pdf::alphaS(Queue& queue, Span<const double> q2, Span<double> values) const {
  assert(values.size() >= q2.size());
  queue.launch(q2.size(), FindAlphaS{alphaSView(queue), q2, values});
}

double Pdf::density(int pdgId, double x, double q2) const {
  return hasPartonRow(pdgId) ? densitiesAt(densities_->view(nullptr), x, q2).rows[partonRow(pdgId)] : 0.0;
}

double Pdf::alphaS(double q2) const {
  return alphaSAt(alphaS_->view(nullptr), q2);
}

DensityView Pdf::densityView(Queue& queue) const {
  return densities_->view(&queue);
}

AlphaSView Pdf::alphaSView(Queue& queue) const {
  return alphaS_->view(&queue);
}

struct PdfAtScale::Tables {
  Tables(std::shared_ptr<const DensityTables> whole, double scale) : grid{std::move(whole)}, q2{scale} {
    const DensityView view = grid->view(nullptr);
    const AxisPoint<double> point = locate(view.q2, clamp(q2, view.q2.first, view.q2.last));
    const Quad<double> weights = knotWeights(point);
    linear = isLinear(point);
    std::vector<Packed<double>> sums;
    for (int start = 0; start < view.values.size(); start += view.xStride) {
      for (int group = 0; group < partonGroups; ++group) {
        sums.push_back(sumKnots(view.values, start + point.interval * partonGroups + group, weights));
      }
    }
    values = sums;
  }

  std::shared_ptr<const DensityTables> grid;
  Column<Packed<double>> values;
  double q2;
  bool linear = false;
};

PdfAtScale::PdfAtScale(const Pdf& pdf, double q2) : tables_{std::make_unique<Tables>(pdf.densities_, q2)} {}

PdfAtScale::PdfAtScale(PdfAtScale&&) noexcept = default;
PdfAtScale::~PdfAtScale() = default;

void PdfAtScale::densities(Queue& queue, Span<const double> x, Span<double> xf) const {
  assert(xf.size() / partonRows >= x.size());
  const ScaleView scale{tables_->grid->view(&queue), tables_->values.on(queue), tables_->q2, tables_->linear};
  queue.launch(x.size(), FindDensitiesAtScale{scale, x, xf});
}

}  // namespace bt
