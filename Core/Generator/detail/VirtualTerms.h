#pragma once

namespace bt::detail {

/// The one-loop vertex plus both integrated dipoles, in which the poles cancel. Each is a relative correction
/// to one part of the Born term, in units of alpha_s CF / (2 pi).
struct VirtualTerms {
  double transverse;    ///< the vector current's 1 + cos^2
  double longitudinal;  ///< its sin^2, which needs a mass
  double axial;
};

/// For a quark mass in units of sqrt(s), which may be 0.
VirtualTerms virtualTerms(double mass);

}  // namespace bt::detail
