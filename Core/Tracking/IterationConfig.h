#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "Core/Tracking/Detector.h"

namespace bt {

/// Limits of the layer-by-layer search. Comments give the keys of mkFit's iteration files.
struct SearchLimits {
  int candidates = 5;        ///< maxCandsPerSeed
  int holes = 2;             ///< maxHolesPerCand
  int consecutiveHoles = 2;  ///< maxConsecHoles
  float chi2 = 30;           ///< chi2Cut_min: a hit is compatible below this
  int minHits = 4;           ///< minHitsQF, for track filters
  float minPt = 0;           ///< minPtCut: softer candidates stop
  /// scoreWindow, our addition: candidates that trail their seed's best by more than this are dropped.
  float scoreWindow = std::numeric_limits<float>::infinity();
  /// bestHit, our addition: follow one candidate, which always takes the hit of lowest chi2. Up to
  /// `candidates` compatible hits then weigh in its update.
  bool bestHit = false;
  /// retrySharedHits, our addition: tracks that share this many new hits with others search again without
  /// them. 0 for never.
  int retrySharedHits = 0;
  float retryLoss = 15;  ///< retryMaxLoss, our addition: the most score that a track gives up to stop sharing
  /// chi2CutOverlap: a second hit on a layer, from another module, is taken if its chi2 after the first is
  /// below this. 0 for never.
  float overlapChi2 = 10;
  float overlapMinPt = 0;    ///< pTCutOverlap: softer candidates take no second hit
  int maxClusterSize = 257;  ///< maxClusterSize: hits outside pixel layers with so many rows are not taken
  /// minChargePerCM, our addition: where layers measure charge, hits with less than this along the track are
  /// not taken.
  float minCharge = 0;
  /// maxHitsPerWindow, our addition: the most hits that a candidate tries on a layer.
  int maxWindowHits = 1024;
};

inline constexpr int maxCandidatesPerSeed = 32;
inline constexpr int maxLayersPerPlan = 200;
inline constexpr int maxRegions = 64;

/// The way through the detector for the seeds of one region: an entry of m_steering_params.
struct RegionPlan {
  std::vector<int> layers;  ///< m_layer_plan, from the inside out
  /// m_fwd_search_pickup, a position in the plan. A search starts after it, or after the seed's last layer if
  /// that comes later.
  int pickup = 0;
  std::string scorer;  ///< m_track_scorer_name; empty for the iteration's
  /// m_bkw_fit_last, a position in the plan. With a backward search, the fit leaves out the hits on earlier
  /// layers, which are searched again.
  int lastFitted = 0;
  /// m_bkw_search_pickup, a position in the plan. The backward search tries only earlier layers.
  int backwardPickup = maxLayersPerPlan;
};

/// Bounds on half the search window, in phi and in q (z in a barrel, r in an endcap): an entry of
/// m_layer_configs. Between them, the window is what the chi2 cut allows.
struct LayerWindow {
  int layer = 0;        ///< m_layer
  float minPhi = 0;     ///< m_select_min_dphi
  float maxPhi = 0.3F;  ///< m_select_max_dphi
  float minQ = 0;       ///< m_select_min_dq, here in mm
  float maxQ = 200;     ///< m_select_max_dq, here in mm
  /// m_winpars_fwd and m_winpars_bkw, as in the file (cm): none, or (s, a, b, c) each for phi, q and the chi2
  /// cut. An empty one falls back on the other.
  std::vector<float> forward{}, backward{};
};

/// Half axes of the ellipse within which a seed cleaner takes two seeds for one.
struct SeedDistance {
  float angle = 0;  ///< sc_drmax_*, in eta and phi
  float z = 0;      ///< sc_dzmax_*, as in the file (cm)
};

/// For a duplicate cleaner that asks fewer shared hits of soft tracks which look like one particle. The
/// defaults are CMSSW's. A limit of 0 sets no condition.
struct SoftDuplicateCuts {
  float sharedFraction = 0.1F;   ///< dc_fracSharedHitsLowPt; negative for none of its own
  float fullBelowPt = 5;         ///< dc_lowPtRampStart
  float noneAbovePt = 10;        ///< dc_lowPtRampEnd
  float maxPtDifference = 0.1F;  ///< dc_lowPtMaxRelDiffInvPt
  bool sameCharge = true;        ///< dc_lowPtRequireSameCharge
  float maxD0 = 2;               ///< dc_lowPtMaxD0, as in the file (cm)
  float maxAngleTimesPt = 0.1F;  ///< dc_lowPtMaxDRTimesPt
  int ownHitsToStay = 9;         ///< dc_minUniqueHitsToKeep: a hard track with so many is no duplicate
  float hardPt = 10;             ///< dc_minPtUniqueHitsToKeep
};

/// For cleaners that compare directions. The defaults are mkFit's.
struct CleaningCuts {
  float hardPt = 2;                        ///< sc_ptthr_hpt
  SeedDistance barrelHard{0.01F, 0.005F};  ///< sc_*_bh
  SeedDistance endcapHard{0.02F, 0.02F};   ///< sc_*_eh
  SeedDistance barrelSoft{0.01F, 0.005F};  ///< sc_*_bl
  SeedDistance endcapSoft{0.03F, 0.03F};   ///< sc_*_el
  /// dc_drth_central, dc_drth_obarrel and dc_drth_forward: tracks closer than this in direction are
  /// duplicates.
  float central = 0.001F, outerBarrel = 0.001F, forward = 0.001F;
  SoftDuplicateCuts soft{};
};

/// Everything that steers one pass of track finding. An empty function name chooses none.
struct IterationConfig {
  int algorithm = 0;  ///< m_track_algorithm: selects seeds, and a bit of the hit masks; 0 takes every seed

  std::string seedCleaner;            ///< m_seed_cleaner_name
  std::string seedPartitioner;        ///< m_seed_partitioner_name; needed with more than one region
  std::string scorer = "likelihood";  ///< m_default_track_scorer_name
  std::string preFitFilter;           ///< m_pre_bkfit_filter_name
  std::string postFitFilter;          ///< m_post_bkfit_filter_name
  std::string duplicateCleaner;       ///< m_duplicate_cleaner_name
  /// Scorers for single steps, which only later files of mkFit have.
  std::optional<std::string> pickScorer;       ///< m_final_pick_track_scorer_name
  std::optional<std::string> postFitScorer;    ///< m_post_bkfit_track_scorer_name
  std::optional<std::string> duplicateScorer;  ///< m_duplicate_cleaner_track_scorer_name

  float seedSharedFraction = 0.7F;   ///< sc_fracSharedHits, our addition, for seed cleaners
  float trackSharedFraction = 0.5F;  ///< dc_fracSharedHits, for duplicate cleaners
  CleaningCuts cleaning;

  bool sortSeedHits = false;    ///< m_requires_seed_hit_sorting: by layer number
  bool backwardSearch = false;  ///< m_backward_search
  bool dropSeedHits = false;    ///< m_backward_drop_seed_hits: the backward search looks for them again
  int fewestHitsKept = 0;       ///< m_backward_fit_min_hits: seed hits are dropped only down to so many hits
  /// m_order_layers_by_path, our addition: each seed visits the layers of its plan in the order in which its
  /// helix meets them.
  bool orderByPath = false;

  SearchLimits backward;             ///< m_backward_params
  SearchLimits search;               ///< m_params
  std::vector<RegionPlan> regions;   ///< m_steering_params
  std::vector<LayerWindow> windows;  ///< m_layer_configs; a layer that is not listed has the defaults

  std::string unusedKeys;  ///< internal: those of a file that have no effect, as JSON, for saving it again
};

/// Throws InputError, naming the key and the cause, for settings that cannot be used with this detector.
void check(const IterationConfig& iteration, const Detector& detector);

/// An iteration for any detector that surrounds the beam: regions of negative and positive z, each with the
/// layers in the order that a straight track from the origin meets them.
IterationConfig genericIteration(const Detector& detector);

/// Catalog entry: a detector that is known by name.
struct NamedDetector {
  static constexpr const char* kind = "detector";
  std::function<Detector()> detector;
  std::function<IterationConfig()> defaultIteration;
  /// Stands in for `detector` where the experiment lists its sensors in a file, whose path this takes.
  std::function<Detector(const std::string&)> fromSensorFile{};
};

}  // namespace bt
