#pragma once

#include <memory>

#include "Core/Compute/Queue.h"
#include "Core/Pdf/Partons.h"

namespace bt {

struct PdfGrid;

namespace detail {
class AlphaSTables;
class DensityTables;
struct AlphaSView;
struct DensityView;
}  // namespace detail

/// One member of a set of parton densities, with its alpha_s. Const, and shared by threads.
/// Densities are 0 unless 0 < x <= 1 and Q^2 is finite and not negative.
class Pdf {
public:
  /// Throws InputError if the grid breaks a rule of PdfGrid.h.
  explicit Pdf(const PdfGrid& grid);
  Pdf(Pdf&&) noexcept;
  ~Pdf();

  /// x f(x, Q) of every parton at every point: xf[partonRow * x.size() + point]. Q^2 is in GeV^2.
  void densities(Queue& queue, Span<const double> x, Span<const double> q2, Span<double> xf) const;
  void alphaS(Queue& queue, Span<const double> q2, Span<double> values) const;

  /// The same on the host, one at a time. A parton without a row gives 0.
  double density(int pdgId, double x, double q2) const;
  double alphaS(double q2) const;

  /// For other packages' kernels: see detail/DensityLanes.h and detail/AlphaSLanes.h.
  detail::DensityView densityView(Queue& queue) const;
  detail::AlphaSView alphaSView(Queue& queue) const;

private:
  friend class PdfAtScale;
  std::shared_ptr<const detail::DensityTables> densities_;
  std::unique_ptr<const detail::AlphaSTables> alphaS_;
};

/// The densities at one scale, which are quicker to interpolate and have the bits of Pdf's. It may outlive
/// the Pdf.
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
