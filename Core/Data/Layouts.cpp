// The stored name and unit of every column. Files depend on these; docs/formats.md lists them.

#include "Core/Data/BeamSpot.h"
#include "Core/Data/CaloClusters.h"
#include "Core/Data/CaloHits.h"
#include "Core/Data/EnergySums.h"
#include "Core/Data/Escapes.h"
#include "Core/Data/EventInfo.h"
#include "Core/Data/HardInfo.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Particles.h"
#include "Core/Data/Tracks.h"
#include "Core/Data/V0s.h"

namespace bt {
namespace {

template <class P>
void describePosition(Layout& layout, P& product) {
  layout.column("x", product.x, "mm");
  layout.column("y", product.y, "mm");
  layout.column("z", product.z, "mm");
}

template <class P>
void describeMomentum(Layout& layout, P& product) {
  layout.column("px", product.px, "GeV");
  layout.column("py", product.py, "GeV");
  layout.column("pz", product.pz, "GeV");
}

}  // namespace

void Particles::describe(Layout& layout) {
  layout.column("pdg_id", pdgId);
  layout.column("status", status);
  layout.column("charge", charge, "e");
  describeMomentum(layout, *this);
  layout.column("mass", mass, "GeV");
  describePosition(layout, *this);
  layout.column("time", time, "ns");
  layout.column("parent", parent);
  layout.column("end_vertex", endVertex);
  layout.column("colour", colour);
  layout.column("anticolour", anticolour);
}

void EventInfo::describe(Layout& layout) {
  layout.column("weight", weight);
  layout.column("cross_section", crossSection, "pb");
  layout.column("cross_section_error", crossSectionError, "pb");
  layout.column("scale", scale, "GeV");
  layout.list("variations", variationOffsets);
  layout.column("weight", variation);
  layout.names("variation", variationNames);
}

void HardInfo::describe(Layout& layout) {
  layout.column("process", process);
  layout.column("weight_unit", weightUnit, "pb");
  layout.column("trials", trials);
  layout.column("factorisation_scale", factorisationScale, "GeV");
  layout.column("renormalisation_scale", renormalisationScale, "GeV");
  layout.column("alpha_s", alphaS);
  layout.column("alpha_em", alphaEm);
  layout.column("pdf_id", pdfId);
  layout.list("spins", spinOffsets);
  layout.column("spin", spin);
}

void Hits::describe(Layout& layout) {
  layout.column("layer", layer);
  describePosition(layout, *this);
  layout.covariance({"x", "y", "z"}, covariance);
  layout.column("module", module);
  layout.column("cluster", cluster);
  layout.column("mask", mask);
}

void HitTruth::describe(Layout& layout) {
  layout.column("particle", particle);
  layout.column("order", order);
  describePosition(layout, *this);
  describeMomentum(layout, *this);
}

void HitLists::describeHits(Layout& layout) {
  layout.list("hits", hitOffsets);
  layout.column("hit", hit);
}

void Seeds::describe(Layout& layout) {
  describePosition(layout, *this);
  layout.column("q_over_pt", qOverPt, "1/GeV");
  layout.column("phi", phi, "rad");
  layout.column("theta", theta, "rad");
  layout.covariance({"x", "y", "z", "qpt", "phi", "theta"}, covariance);
  layout.column("chi2", chi2);
  layout.column("algorithm", algorithm);
  describeHits(layout);
}

void Tracks::describe(Layout& layout) {
  describePosition(layout, *this);
  layout.column("phi", phi, "rad");
  layout.column("cot_theta", cotTheta);
  layout.column("q_over_pt", qOverPt, "1/GeV");
  layout.covariance({"u", "z", "phi", "cot", "qpt"}, covariance);
  layout.column("chi2", chi2);
  layout.column("score", score);
  layout.column("holes", holes);
  layout.column("seed", seed);
  layout.column("seed_hits", seedHits);
  layout.column("algorithm", algorithm);
  describeHits(layout);
}

void CaloHits::describe(Layout& layout) {
  layout.column("cell", cell);
  layout.column("bin_u", binU);
  layout.column("bin_v", binV);
  layout.column("bin_w", binW);
  layout.column("layer", layer);
  layout.column("primary", primary);
  layout.column("energy", energy, "GeV");
  describePosition(layout, *this);
  layout.column("time", time, "ns");
  layout.column("weight", weight);
}

void BeamSpot::describe(Layout& layout) {
  describePosition(layout, *this);
  layout.column("sigma_x", sigmaX, "mm");
  layout.column("sigma_y", sigmaY, "mm");
  layout.column("sigma_z", sigmaZ, "mm");
  layout.column("dxdz", dxdz);
  layout.column("dydz", dydz);
}

void V0s::describe(Layout& layout) {
  layout.column("positive", positive);
  layout.column("negative", negative);
  layout.column("x", x, "mm");
  layout.column("y", y, "mm");
  layout.column("z", z, "mm");
  layout.column("px", px, "GeV");
  layout.column("py", py, "GeV");
  layout.column("pz", pz, "GeV");
  layout.column("mass", mass, "GeV");
  layout.column("chi2", chi2);
  layout.column("flight_significance", flightSignificance);
}

void CaloClusters::describe(Layout& layout) {
  layout.column("energy", energy, "GeV");
  layout.column("eta", eta);
  layout.column("phi", phi, "rad");
  layout.column("particle", particle);
  layout.column("purity", purity);
}

void Escapes::describe(Layout& layout) {
  layout.column("pdg_id", pdgId);
  layout.column("primary", primary);
  layout.column("energy", energy, "GeV");
  layout.column("direction_x", directionX);
  layout.column("direction_y", directionY);
  layout.column("direction_z", directionZ);
  layout.column("x", x, "mm");
  layout.column("y", y, "mm");
  layout.column("z", z, "mm");
  layout.column("time", time, "ns");
}

void EnergySums::describe(Layout& layout) {
  layout.column("injected", injected, "GeV");
  layout.column("deposited", deposited, "GeV");
  layout.column("escaped", escaped, "GeV");
  layout.column("abandoned", abandoned, "GeV");
  layout.column("tracks", tracks);
  layout.column("lepton_steps", leptonSteps);
  layout.column("photon_steps", photonSteps);
  layout.column("loopers", loopers);
  layout.column("stuck", stuck);
  layout.column("outside", outside);
  layout.list("materials", materialOffsets);
  layout.column("energy", materialEnergy, "GeV");
  layout.list("layers", layerOffsets);
  layout.column("group", layerGroup);
  layout.column("number", layerNumber);
  layout.column("energy", layerEnergy, "GeV");
  layout.list("profiles", profileOffsets);
  layout.column("depth", depthEnergy, "GeV");
  layout.column("radius", radiusEnergy, "GeV");
  layout.names("material", materialNames);
  layout.names("group", groupNames);
}

}  // namespace bt
