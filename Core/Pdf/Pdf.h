#pragma once

#include <memory>

#include "Core/Compute/Queue.h"

namespace bt {

struct PdfGrid;

/// The partons of a table of densities, by row: PDG codes -5 to 5, with the gluon in the place of 0.
constexpr int partonRows = 11;
BT_KERNEL constexpr int partonRow(int pdgId) { return pdgId == 21 ? 5 : pdgId + 5; }

/// One member of a set of parton densities, with its alpha_s. Const, and shared by threads.
class Pdf {
public:
  explicit Pdf(const PdfGrid& grid);
  Pdf(Pdf&&) noexcept;
  ~Pdf();

  /// x f(x, Q) of every parton at every point: xf[partonRow * x.size() + point]. Q^2 is in GeV^2.
  void densities(Queue& queue, Span<const double> x, Span<const double> q2, Span<double> xf) const;
  void alphaS(Queue& queue, Span<const double> q2, Span<double> values) const;

  /// The same on the host, one at a time.
  double density(int pdgId, double x, double q2) const;
  double alphaS(double q2) const;

private:
  friend class PdfAtScale;
  struct Tables;
  std::unique_ptr<const Tables> tables_;
};

/// The densities at one scale, which are quicker to interpolate.
class PdfAtScale {
public:
  PdfAtScale(const Pdf& pdf, double q2);
  PdfAtScale(PdfAtScale&&) noexcept;
  ~PdfAtScale();

  void densities(Queue& queue, Span<const double> x, Span<double> xf) const;

private:
  struct Tables;
  std::unique_ptr<const Tables> tables_;
};

}  // namespace bt
