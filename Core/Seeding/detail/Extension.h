#pragma once

#include "Core/Seeding/detail/Circles.h"

namespace bt::detail {

/// Where a stub's next point may lie on one layer.
template <class Real>
struct ExtensionWindow {
  CellBox<IntOf<Real>> box;
  Real marginU, marginZ;  ///< how far from the stub's helix
};

/// What a stub's points say about its next one, further in.
template <class Real>
class Extension {
public:
  using Int = IntOf<Real>;

  /// For a doublet, the beam line stands in for a third point.
  BT_KERNEL Extension(const Point<Real>& inner, const Point<Real>& outer, const SeedCuts& cuts)
      : cuts_{cuts}, inner_{inner}, outer_{outer}, chord_{inner, outer} {
    curvature_ = curvatureFromBeam(inner, outer, chord_);
    freedom_ = 2.0F * cuts.maxD0 / (inner.r * outer.r);
    perKink_ = 2.0F * inner.scattering / square(outer.r);
    fromHits_ = 4.0F * (inner.varianceU + outer.varianceU) * square(chord_.inverse / inner.r);
  }

  BT_KERNEL void addOutermost(const Point<Real>& outermost) {
    const Bend<Real> bend{inner_, outer_, outermost, chord_, {outer_, outermost}};
    curvature_ = bend.curvature;
    freedom_ = Real{0};
    perKink_ = bend.perKink;
    fromHits_ = bend.fromHits;
  }

  /// Call it once, before the functions below.
  BT_KERNEL void aim() {
    const Real widest{1.2F * cuts_.maxCurvature};
    const Real low = clamp(curvature_ - freedom_, -widest, widest);
    const Real high = clamp(curvature_ + freedom_, -widest, widest);
    aimed_ = 0.5F * (low + high);
    spread_ = 0.5F * (high - low);
    innerSine_ = chord_.sineAt(inner_);
    outerSine_ = chord_.sineAt(outer_);
    const Real halfTurn = 0.5F * aimed_ * chord_.length;
    sine_ = turned(innerSine_, halfTurn);
    z_ = slidZ(inner_, sine_);
    cotTheta_ = (slidZ(outer_, outerSine_ + halfTurn) - z_) / arcOver(chord_.length, aimed_);
    secantSquared_ = fma(cotTheta_, cotTheta_, Real{1});
  }

  /// The cells that hold every point which could pass, on a layer with these bounds in r and z.
  BT_KERNEL ExtensionWindow<Real> window(MaskOf<Real> wanted, Real phi, Real beamOffset,
                                         const Quad<Real>& bounds, const StationGrid<Real>& grid) const {
    const Real nearest = max(bounds.a - beamOffset, 1.0F);
    const Real longest = chordTo(nearest);
    const Real kinks = kinkScale(abs(aimed_) + spread_, secantSquared_, cuts_);
    const Real slack = marginZ(longest, kinks, grid.varianceZ);
    const Real one = (z_ - bounds.c + slack) / cotTheta_;
    const Real two = (z_ - bounds.d - slack) / cotTheta_;
    const Real near = max(0.95F * min(one, two), max(chordTo(min(bounds.b + beamOffset, inner_.r)), 0.0F));
    const Real far = min(max(one, two), longest);
    wanted = wanted && near <= far && nearest < inner_.r;
    if (!any(wanted)) {
      return {{Int{0}, Int{0}, Int{0}, Int{0}}, Real{0}, Real{0}};
    }

    const Real span = far + chord_.length;
    const Real lever = 0.5F * far * span;
    const Real ratio = far * chord_.inverse;
    const Real varianceU = fma(square(lever), variance(kinks, perKink_, fromHits_),
                               dot(square(far) * kinks, inner_.scattering, 1.75F * square(1.0F + ratio),
                                   inner_.varianceU + outer_.varianceU + grid.varianceU));
    const Real marginU = fma(spread_, lever, sqrt(cuts_.maxChi2 * varianceU));
    const Place first = placeAt(near);
    const Place last = placeAt(far);
    const Real inverseR = 1.0F / max(last.r, nearest);
    // A track beside the predicted one, or slanted to the radius, meets the layer after another path.
    const Real slant = min(fma(marginU, inverseR, abs(sineAt(max(last.r, nearest)))), 0.9F);
    const Real reach = marginU * inverseR * fma(slant, slant, Real{1});
    const Real alongZ = marginZ(far, kinks, grid.varianceZ);
    const Real margin = fma(abs(cotTheta_) + abs(last.zOverR), marginU * slant, alongZ) * inverseR;
    // `test` goes by the curvature through the next point, which the errors and the arcs follow.
    constexpr float room = 1.5F;
    const Real sharpest = abs(aimed_) + marginU / lever;
    const Real excess = arcOver(span, sharpest) - span;
    return {
        grid.box(wanted, phi + min(first.turn, last.turn) - reach, phi + max(first.turn, last.turn) + reach,
                 min(first.zOverR, last.zOverR) - margin, max(first.zOverR, last.zOverR) + margin),
        fma(excess * far, sharpest, room * marginU), fma(excess, abs(cotTheta_), room * alongZ)};
  }

  /// A quick sieve before `test`, from a point's position alone.
  BT_KERNEL MaskOf<Real> mayPass(const ExtensionWindow<Real>& window, const Quad<Real>& next) const {
    const Real x = inner_.x - next.a;
    const Real y = inner_.y - next.b;
    const Real chord = sqrt(dot(x, x, y, y));
    const Real missU =
        dot(dot(x, chord_.y, -y, chord_.x), chord_.inverse, -0.5F * aimed_ * chord, chord + chord_.length);
    const Real missZ = fma(cotTheta_, chord, next.c - z_);
    return abs(missU) < window.marginU && abs(missZ) < window.marginZ;
  }

  struct Verdict {
    MaskOf<Real> passes;
    Real chi2, variances;  ///< the cost is chi2 + log(variances)
  };

  BT_KERNEL Verdict test(const Point<Real>& next) const {
    const Chord<Real> step{next, inner_};
    const Bend<Real> bend{next, inner_, outer_, step, chord_};
    const Real kinks = kinkScale(bend.curvature, secantSquared_, cuts_);
    const Real varianceK = variance(kinks, perKink_ + bend.perKink, fromHits_ + bend.fromHits);
    const Real change = abs(bend.curvature - curvature_);

    Real innerZ = inner_.z;
    Real outerZ = outer_.z;
    Real nextZ = next.z;
    if (cuts_.slides) {
      const Real half = 0.5F * bend.curvature;
      innerZ = slidZ(inner_, fma(-half, chord_.length, innerSine_));
      outerZ = slidZ(outer_, fma(half, chord_.length, outerSine_));
      nextZ = slidZ(next, fma(-half, step.length, step.sineAt(next)));
    }
    const Real arc = arcOver(step.length, bend.curvature);
    const Real ratio = arc / arcOver(chord_.length, bend.curvature);
    const Real missZ = fma(outerZ - innerZ, ratio, nextZ - innerZ);
    const Real errorZ = varianceZ(arc, ratio, kinks, next.varianceZ);

    const Real chi2Z = square(missZ) / errorZ;
    const Real likelyK = fma(0.25F * freedom_, freedom_, varianceK);
    const auto fits = chi2Z + square(max(change - freedom_, 0.0F)) / varianceK < cuts_.maxChi2;
    const Real excess = max(abs(bend.curvature) - cuts_.maxCurvature, 0.0F);
    const auto stiff = square(excess) < fma(Real{6}, bend.fromHits, varianceK);
    constexpr float shortestStep = 1;  // mm
    return {fits && stiff && next.r + shortestStep < inner_.r, chi2Z + square(change) / likelyK,
            errorZ * likelyK * square(0.5F * arc * (arc + chord_.length))};
  }

private:
  struct Place {
    Real r, turn, zOverR;  ///< `turn` is its phi less the inner point's
  };

  /// sin(a - b) from the two sines.
  BT_KERNEL static Real turned(Real sine, Real less) {
    const auto cosine = [](Real x) { return sqrt(max(fma(-x, x, Real{1}), 0.01F)); };
    return clamp(dot(sine, cosine(less), -less, cosine(sine)), -0.99F, 0.99F);
  }

  /// Along a circle, r sin(angle to the radius) - curvature r^2 / 2 is constant.
  BT_KERNEL Real sineAt(Real r) const {
    return clamp(fma(0.5F * aimed_, (r - inner_.r) * (r + inner_.r), inner_.r * sine_) / r, -0.99F, 0.99F);
  }

  BT_KERNEL Real chordTo(Real r) const {
    const Real sine = 0.5F * (sine_ + sineAt(r));
    return (inner_.r - r) / sqrt(fma(-sine, sine, Real{1}));
  }

  BT_KERNEL Place placeAt(Real chord) const {
    const Real sine = turned(sine_, 0.5F * aimed_ * chord);
    const Real x = fma(-chord, sqrt(fma(-sine, sine, Real{1})), inner_.r);
    const Real y = -chord * sine;
    const Real r = sqrt(dot(x, x, y, y));
    return {r, atan2(y, x), fma(-cotTheta_, arcOver(chord, aimed_), z_) / r};
  }

  /// Of a difference of curvatures.
  BT_KERNEL Real variance(Real kinks, Real perKink, Real fromHits) const {
    return fma(kinks, perKink, fromHits + square(curvatureDrift * aimed_));
  }

  BT_KERNEL Real varianceZ(Real arc, Real ratio, Real kinks, Real ofNext) const {
    return ofNext + dot(square(arc) * secantSquared_, kinks * inner_.scattering, square(1.0F + ratio),
                        inner_.varianceZ, square(ratio), outer_.varianceZ);
  }

  BT_KERNEL Real marginZ(Real chord, Real kinks, Real ofNext) const {
    const Real ratio = chord * chord_.inverse;
    const Real slide = max(abs(inner_.slide), abs(outer_.slide));
    const Real slid = slide * fma(spread_ * chord_.length, 1.0F + ratio, abs(sine_) + 0.02F);
    return sqrt(cuts_.maxChi2 * varianceZ(chord, ratio, kinks, ofNext)) +
           fma(0.005F * chord, abs(cotTheta_), slid);
  }

  SeedCuts cuts_;
  Point<Real> inner_, outer_;
  Chord<Real> chord_;
  Real curvature_{0}, freedom_{0};  ///< the track's lies within `freedom_` of it, before errors
  Real perKink_{0}, fromHits_{0};
  Real aimed_{0}, spread_{0};                   ///< the part of that range which the lowest pT allows
  Real innerSine_{0}, outerSine_{0}, sine_{0};  ///< to the radius: the chord's, and the track's at `inner_`
  Real z_{0}, cotTheta_{0}, secantSquared_{0};
};

}  // namespace bt::detail
