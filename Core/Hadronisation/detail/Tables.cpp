#include "Core/Hadronisation/detail/Tables.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "Core/Base/Error.h"
#include "Core/Compute/Math.h"
#include "Core/Hadronisation/detail/HadronContent.h"

namespace bt::detail {
namespace {

float narrow(double value) {
  return static_cast<float>(value);
}

ClusterParameters parametersOf(const ClusterConfig& config) {
  ClusterParameters parameters{
      .reconnectionProbability = narrow(config.colourReconnection ? config.reconnectionProbability : 0),
      .fissionPt = narrow(config.fissionPt),
      .alignment = narrow(config.alignment),
      .lightestSingleHadron = config.lightestSingleHadron};
  for (int flavour = 0; flavour <= gluonFlavour; ++flavour) {
    parameters.constituentMass[flavour] = constituentMass(config, flavour);
  }
  const double strange = config.masses.gluon >= 2 * config.masses.strange ? config.strangeWeights.gluon : 0;
  parameters.gluonUpTo[0] = narrow(1 / (2 + strange));
  parameters.gluonUpTo[1] = narrow(2 / (2 + strange));

  double sum = 0;
  for (int place = 0; place < vacuumFlavours; ++place) {
    const int flavour = vacuumFlavour(place);
    sum += vacuumWeight(config, flavour, config.strangeWeights.fission) *
           (isDiquarkFlavour(flavour) ? config.diquarkWeights.fission : 1);
    parameters.vacuumUpTo[place] = narrow(sum);
    parameters.vacuumMass[place] = narrow(constituentMass(config, flavour));
  }
  return parameters;
}

std::vector<PartonKind> partonKinds(const ClusterConfig& config) {
  std::vector<PartonKind> kinds(PartonKind::entries, {0, 0, PartonKind::unknown});
  const auto add = [&](int pdgId, int tags) {
    kinds[PartonKind::entryOf(pdgId)] = {constituentMass(config, flavourOf(pdgId)), flavourOf(pdgId), tags};
  };
  for (int quark = pdg::down; quark <= pdg::bottom; ++quark) {
    add(quark, PartonKind::hasColour);
    add(-quark, PartonKind::hasAnticolour);
  }
  add(pdg::gluon, PartonKind::hasColour | PartonKind::hasAnticolour);
  return kinds;
}

EndsRecord endsRecord(const ClusterConfig& config, const ClusterParameters& parameters, int triplet,
                      int antitriplet) {
  const ClusterConfig::Family& family = familyOf(config, triplet, antitriplet);
  const bool baryonic = isDiquarkFlavour(triplet) || isDiquarkFlavour(antitriplet);
  const bool fourQuarks = isDiquarkFlavour(triplet) && isDiquarkFlavour(antitriplet);
  const auto chance = [](double weight) { return narrow(weight / (1 + weight)); };
  return {.tripletMass = narrow(constituentMass(config, triplet)),
          .antitripletMass = narrow(constituentMass(config, antitriplet)),
          .splitPower = narrow(family.splitPower),
          .vacuumTotal = parameters.vacuumUpTo[baryonic ? strangeFlavour : vacuumFlavours - 1],
          .singleHadronWindow = narrow(fourQuarks ? 0 : family.singleHadronWindow),
          .leadingAlignment = narrow(config.leadingDirection ? family.leadingAlignment : config.alignment),
          .leadingBaryonChance = chance(config.diquarkWeights.decay * family.leadingBaryons),
          .baryonChance = chance(config.diquarkWeights.decay)};
}

struct HadronPair {
  const WeightedHadron* first;
  const WeightedHadron* second;
  double weight;

  double threshold() const { return first->mass + second->mass; }
};

/// All pairs lighter than `heaviest`, and the lightest in any case, by rising threshold.
std::vector<HadronPair> hadronPairs(const ClusterConfig& config, const HadronsByEnds& hadrons, int triplet,
                                    int antitriplet, bool diquarks, double heaviest) {
  std::vector<HadronPair> pairs;
  for (int popped = 0; popped < endFlavours; ++popped) {
    const double weight = vacuumWeight(config, popped, config.strangeWeights.decay);
    if (weight <= 0 || isDiquarkFlavour(popped) != diquarks) {
      continue;
    }
    for (const WeightedHadron& first : hadrons[endsOf(triplet, popped)]) {
      for (const WeightedHadron& second : hadrons[endsOf(popped, antitriplet)]) {
        pairs.push_back({&first, &second, weight * first.weight * second.weight});
      }
    }
  }
  std::ranges::stable_sort(pairs, {}, &HadronPair::threshold);
  while (pairs.size() > 1 && pairs.back().threshold() > heaviest) {
    pairs.pop_back();
  }
  return pairs;
}

/// Appends the alias table of these weights (Vose, 1991), and uses them up. `stack` is scratch.
void addAliases(std::vector<int>& table, std::vector<double>& weights, std::vector<int>& stack) {
  const int count = static_cast<int>(weights.size());
  const double scale = count / std::accumulate(weights.begin(), weights.end(), 0.0);
  const std::size_t first = table.size();
  table.resize(first + count);
  stack.resize(count);
  // Those below the mean fill the stack from its start, the others from its end.
  int light = 0;
  int heavy = count;
  for (int i = 0; i < count; ++i) {
    weights[i] *= scale;
    stack[weights[i] < 1 ? light++ : --heavy] = i;
    table[first + i] = i << aliasBits;
  }
  while (light > 0 && heavy < count) {
    const int own = stack[--light];
    const int other = stack[heavy];
    table[first + own] = other << aliasBits |
                         std::min(static_cast<int>(weights[own] * (2 * aliasSteps) + 1) / 2, aliasSteps - 1);
    weights[other] -= 1 - weights[own];
    if (weights[other] < 1) {
      stack[light++] = stack[heavy++];
    }
  }
}

class ChannelTables {
public:
  std::vector<MassBin> bins;
  std::vector<int> aliases;
  std::vector<Channel> channels;

  ChannelList add(const std::vector<HadronPair>& pairs, double heaviest) {
    if (pairs.empty()) {
      bins.resize(bins.size() + massBins);
      return {std::numeric_limits<float>::infinity(), 0};
    }
    if (pairs.size() >= 1U << (31 - aliasBits)) {
      throw InputError(concat("the particle table gives a cluster ", pairs.size(),
                              " pairs of hadrons, but the model takes up to 32767"));
    }
    const auto firstChannel = static_cast<int>(channels.size());
    for (const HadronPair& pair : pairs) {
      channels.push_back({narrow(pair.threshold()), narrow(square(pair.first->mass - pair.second->mass)),
                          pair.first->species << 16 | pair.second->species});
    }
    const std::span<const Channel> own = std::span{channels}.subspan(firstChannel);
    const double threshold = own.front().massSum;
    const double binsPerRoot = massBins / sqrt(std::max(heaviest - threshold, 0.01));
    for (int bin = 0; bin < massBins; ++bin) {
      // The margins are for the roundings of floats.
      const double edge = narrow((threshold + square((bin + 1.01) / binsPerRoot)) * (1 + 1e-6));
      weights_.clear();
      for (std::size_t i = 0; i < own.size() && own[i].massSum < edge; ++i) {
        const double sum = own[i].massSum;
        weights_.push_back(pairs[i].weight *
                           sqrt((edge - sum) * (edge + sum) * (square(edge) - own[i].massDifference2)));
      }
      bins.push_back({narrow(edge), static_cast<float>(weights_.size()), static_cast<int>(aliases.size()),
                      firstChannel});
      addAliases(aliases, weights_, stack_);
    }
    return {narrow(threshold), narrow(binsPerRoot)};
  }

private:
  std::vector<double> weights_;
  std::vector<int> stack_;
};

const char* flavourName(int flavour) {
  constexpr const char* names[] = {"d", "u", "s", "c", "b", "dd", "ud", "uu", "sd", "su", "ss", "ud"};
  return names[flavour];
}

}  // namespace

ClusterTables::ClusterTables(const ClusterConfig& config, const ParticleTable& table)
    : parameters_{parametersOf(config)}, partonKinds_{partonKinds(config)} {
  tabulateSpecies(table);
  const HadronsByEnds hadrons = hadronsByEnds(config, table);
  std::vector<EndsRecord> ends;
  std::vector<float> fissionMasses;
  std::vector<int> singleOffsets{0};
  std::vector<SingleHadron> singles;
  ChannelTables decays;
  for (int triplet = 0; triplet < endFlavours; ++triplet) {
    for (int antitriplet = 0; antitriplet < endFlavours; ++antitriplet) {
      const double heaviest = fissionMass(config, triplet, antitriplet);
      ends.push_back(endsRecord(config, parameters_, triplet, antitriplet));
      fissionMasses.push_back(narrow(heaviest));
      for (const bool diquarks : {false, true}) {
        const auto pairs = hadronPairs(config, hadrons, triplet, antitriplet, diquarks, heaviest);
        if (pairs.empty() && !diquarks) {
          throw InputError(
              concat("a cluster of the flavours ", flavourName(triplet), " and ", flavourName(antitriplet),
                     " cannot decay: the particle table lacks its hadrons, or their weights are 0"));
        }
        (diquarks ? ends.back().baryons : ends.back().mesons) = decays.add(pairs, heaviest);
      }
      for (const WeightedHadron& hadron : hadrons[endsOf(triplet, antitriplet)]) {
        singles.push_back({narrow(hadron.mass), narrow(hadron.weight), hadron.species});
      }
      singleOffsets.push_back(static_cast<int>(singles.size()));
    }
  }
  singles.emplace_back();  // what the last list points to if it is empty
  ends_ = ends;
  fissionMass_ = fissionMasses;
  bins_ = decays.bins;
  aliases_ = decays.aliases;
  channels_ = decays.channels;
  singleOffsets_ = singleOffsets;
  singles_ = singles;
}

void ClusterTables::tabulateSpecies(const ParticleTable& table) {
  const auto count = std::ssize(table.all());
  if (count >= 1 << 15) {
    throw InputError(concat("the cluster model takes up to 32767 species, not ", count));
  }
  auto line = lines_.reset(count).begin();
  auto mass = poleMass_.reset(count).begin();
  auto code = pdgId_.reset(count).begin();
  auto charge = charge_.reset(count).begin();
  for (const Species& species : table.all()) {
    // Rounding must not take a mass below the lowest, where no decay may be open.
    const float lowest = std::nextafter(narrow(species.minMass), std::numeric_limits<float>::infinity());
    const float pole = narrow(species.mass);
    *line++ = {pole, narrow(species.width / 2), std::min(lowest, pole), narrow(species.maxMass)};
    *mass++ = species.mass;
    *code++ = species.pdgId;
    *charge++ = narrow(species.threeCharge / 3.0);
  }
}

TableViews ClusterTables::on(Queue& queue) const {
  return {partonKinds_.on(queue), ends_.on(queue),     fissionMass_.on(queue),   bins_.on(queue),
          aliases_.on(queue),     channels_.on(queue), singleOffsets_.on(queue), singles_.on(queue),
          lines_.on(queue),       poleMass_.on(queue), pdgId_.on(queue),         charge_.on(queue)};
}

}  // namespace bt::detail
