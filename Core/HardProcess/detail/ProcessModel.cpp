#include "Core/HardProcess/detail/ProcessModel.h"

#include <algorithm>
#include <bit>
#include <map>

#include "Core/Base/Error.h"
#include "Core/HardProcess/detail/EventKernels.h"
#include "Core/HardProcess/detail/WeightKernels.h"
#include "Core/Qcd/RunningCoupling.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail {
namespace {

/// In the units of MatrixElement's costs: what a point takes apart from its matrix element.
constexpr double costPerChannel = 500, costOfMapping = 4000;

std::vector<double> couplingTable(const IntegrandConfig& config) {
  const RunningCoupling coupling{{.alphaS = config.alphaS}};
  std::vector<double> table(RunCoupling::knots);
  for (int knot = 0; knot < RunCoupling::knots; ++knot) {
    table[knot] = 1 / coupling.at(exp(knot * RunCoupling::step / 2));
  }
  return table;
}

}  // namespace

FinalState finalStateOf(const Process& process, const IntegrandConfig& config) {
  const std::vector<int>& legs = process.groups.front().pdgIds;
  FinalState state{
      .sqrtS = config.sqrtS, .hadronBeams = !pdg::isLepton(legs[0]), .topMass = config.model.topMass};
  state.hasBoson = pdg::isLepton(legs[2]);
  if (state.hasBoson) {
    state.charged[0] = pdg::threeCharge(legs[2]) != 0;
    state.charged[1] = pdg::threeCharge(legs[3]) != 0;
    const bool isW = state.charged[0] != state.charged[1];
    state.bosonMass = isW ? config.model.wMass() : config.model.zMass;
    state.bosonWidth = isW ? config.model.wWidth : config.model.zWidth;
    if (!(state.bosonWidth > 0)) {
      throw InputError(
          concat("the cross section of '", process.name, "' is infinite if the boson has no width"));
    }
  }
  for (const int id : std::span{legs}.subspan(state.hasBoson ? 4 : 2)) {
    ++(pdg::magnitude(id) == pdg::top ? state.tops : state.jets);
  }
  const auto isTop = [](int id) { return pdg::magnitude(id) == pdg::top; };
  if (isTop(legs[0]) || isTop(legs[1]) || state.tops % 2 != 0) {
    throw InputError(concat("events of '", process.name, "' are not supported: tops must be made in pairs"));
  }
  return state;
}

ProcessModel::ProcessModel(const IntegrandConfig& settings, std::shared_ptr<const Pdf> densities)
    : config{settings},
      process{parseProcess(config.process, config.flavours)},
      space{finalStateOf(process, config), config.cuts},
      pdf{state().hadronBeams ? std::move(densities) : nullptr} {
  check(config.model);
  if (config.bias.variable == Bias::Variable::leadingJetPt && state().jets == 0) {
    throw InputError(concat("the bias needs a jet, and '", process.name, "' has none"));
  }
  if (!state().hadronBeams) {
    runningCoupling = couplingTable(config);
  } else if (!pdf) {
    throw InputError(concat("'", process.name, "' needs parton densities"));
  } else if (config.scale.kind == ScaleChoice::Kind::fixed) {
    pdfAtScale.emplace(*pdf, square(config.scale.value * config.scale.factorisationFactor));
  }
  amplitudes.reserve(process.groups.size());
  for (const SubprocessGroup& group : process.groups) {
    amplitudes.emplace_back(config.model, group.pdgIds);
  }
  chooseHelicityModes();
  tabulateMembers();
}

void ProcessModel::chooseHelicityModes() {
  const double overhead = costOfMapping + costPerChannel * space.shape().channels;
  double sum = 0, squares = 0;
  for (const MatrixElement& amplitude : amplitudes) {
    // Sampled helicities need about so many times the trials for an unweighted event.
    const int gluons = std::countr_zero(static_cast<unsigned>(amplitude.helicityTerms()));
    const double penalty = max(0.55 * gluons, 2.0);
    const bool samples = config.helicities == HelicityMode::sampled ||
                         (config.helicities == HelicityMode::automatic &&
                          overhead + amplitude.summedCost() > penalty * (overhead + amplitude.sampledCost()));
    terms.push_back(samples ? amplitude.helicityTerms() : 1);
    const double own = overhead + (samples ? amplitude.sampledCost() : amplitude.summedCost());
    sum += own;
    squares += own * own;
  }
  cost = squares / sum;  // the dearest groups have the most gluons, and so the most points
}

void ProcessModel::tabulateMembers() {
  std::vector<Packed<int>> states, records;
  std::vector<int> stateOffsets{0}, offsets{0}, ids;
  for (const SubprocessGroup& group : process.groups) {
    std::map<std::pair<int, int>, int> counts;
    for (const Subprocess& member : group.members) {
      const auto rowOfLeg = [&](int leg) { return pdf ? partonRow(member.pdgIds[leg]) : 0; };
      ++counts[{rowOfLeg(0), rowOfLeg(1)}];
      records.push_back({rowOfLeg(0), rowOfLeg(1),
                         (member.swapsBeams ? MemberFlags::swapsBeams : 0) |
                             (member.conjugate ? MemberFlags::conjugate : 0),
                         0});
      ids.insert(ids.end(), member.pdgIds.begin(), member.pdgIds.end());
    }
    for (const auto& [rows, count] : counts) {
      states.push_back({rows.first, rows.second, count, 0});
    }
    stateOffsets.push_back(static_cast<int>(states.size()));
    offsets.push_back(static_cast<int>(records.size()));
  }
  initialOffsets = stateOffsets;
  initialStates = states;
  memberOffsets = offsets;
  members = records;
  memberIds = ids;
}

ScaleTerms ProcessModel::termsAt(Queue& queue, const PhaseSpacePoints& points, const ScaleChoice& scale,
                                 const Pdf* densities, const PdfAtScale* atScale) const {
  const int kept = points.kept;
  const std::int64_t bothBeams = std::int64_t{2} * kept;
  ScaleTerms made{queue.allocate<double>(bothBeams),
                  queue.allocate<double>(kept),
                  queue.allocate<double>(kept),
                  queue.allocate<double>(kept),
                  {}};
  const Shape& shape = space.shape();
  queue.launch(kept, ChooseScales{scale, config.bias, kept, shape.legs(), shape.legOf(shape.firstTop()),
                                  shape.legOf(shape.firstJet()), points.momenta, made.factorisation2,
                                  made.renormalisation2, made.bias});
  if (!state().hadronBeams) {
    queue.launch(kept, RunCoupling{runningCoupling.on(queue), made.renormalisation2, made.alphaS});
    return made;
  }
  densities->alphaS(queue, made.renormalisation2, made.alphaS);
  made.densities = queue.allocate<double>(partonRows * bothBeams);
  if (atScale != nullptr) {
    atScale->densities(queue, points.fractions, made.densities);
  } else {
    densities->densities(queue, points.fractions, made.factorisation2, made.densities);
  }
  return made;
}

ScaleTerms ProcessModel::scaleTerms(Queue& queue, const PhaseSpacePoints& points) const {
  return termsAt(queue, points, config.scale, pdf.get(), pdfAtScale ? &*pdfAtScale : nullptr);
}

ScaleTerms ProcessModel::variedTerms(Queue& queue, const PhaseSpacePoints& points,
                                     double renormalisationFactor, double factorisationFactor,
                                     const Pdf* varied) const {
  ScaleChoice scale = config.scale;
  scale.renormalisationFactor *= renormalisationFactor;
  scale.factorisationFactor *= factorisationFactor;
  return termsAt(queue, points, scale, varied != nullptr ? varied : pdf.get(), nullptr);
}

PointMomenta ProcessModel::momentaOf(const PhaseSpacePoints& points, int group) const {
  const int first = points.groupOffsets[group];
  return {points.momenta.span().slice(first, points.momenta.size() - first), points.kept,
          points.groupOffsets[group + 1] - first};
}

Span<const int> ProcessModel::termsOf(const PhaseSpacePoints& points, int group) const {
  const int first = points.groupOffsets[group];
  return points.terms.span().slice(first, samples(group) ? points.groupOffsets[group + 1] - first : 0);
}

}  // namespace bt::detail
