#include "Core/Hadronisation/detail/Tables.h"

#include <algorithm>
#include <cmath>
#include <limits>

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

EndsRecord endsRecord(const ClusterConfig& config, const ClusterParameters& parameters, int triplet,
                      int antitriplet) {
  const ClusterConfig::Family& family = familyOf(config, triplet, antitriplet);
  const bool baryonic = isDiquarkFlavour(triplet) || isDiquarkFlavour(antitriplet);
  const bool fourQuarks = isDiquarkFlavour(triplet) && isDiquarkFlavour(antitriplet);
  const auto chance = [](double weight) { return narrow(weight / (1 + weight)); };
  return {.tripletMass = narrow(constituentMass(config, triplet)),
          .antitripletMass = narrow(constituentMass(config, antitriplet)),
          .inverseSplitPower = narrow(1 / family.splitPower),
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

struct ChannelTables {
  std::vector<ChannelList> lists;
  std::vector<MassBin> bins;
  std::vector<int> slots{0};  // what a closed list points to
  std::vector<Channel> channels{Channel{}};

  void add(const std::vector<HadronPair>& pairs, double heaviest) {
    if (pairs.empty()) {
      lists.push_back({std::numeric_limits<float>::infinity()});
      bins.resize(bins.size() + massBins);
      return;
    }
    const double threshold = pairs.front().threshold();
    const double binsPerRoot = massBins / sqrt(std::max(heaviest - threshold, 0.01));
    lists.push_back({narrow(threshold), narrow(binsPerRoot), static_cast<float>(slots.size())});
    const std::vector<int> slotsBefore = addSlots(pairs);

    for (int bin = 0; bin < massBins; ++bin) {
      const double mass = threshold + square((bin + 1.01) / binsPerRoot);
      // p^2 / (mass - m1 - m2) rises with the mass, so the bin's upper edge bounds it.
      double envelope = 0;
      std::size_t open = 0;
      for (; open < pairs.size() && pairs[open].threshold() < mass; ++open) {
        const double difference = pairs[open].first->mass - pairs[open].second->mass;
        envelope = std::max(envelope, (mass + pairs[open].threshold()) * (square(mass) - square(difference)));
      }
      bins.push_back({static_cast<float>(slotsBefore[open]), narrow(envelope / square(2 * mass))});
    }
  }

  /// Returns where each pair's slots start among those of the list, and their total.
  std::vector<int> addSlots(const std::vector<HadronPair>& pairs) {
    constexpr int slotsPerPair = 3;
    double total = 0;
    for (const HadronPair& pair : pairs) {
      total += pair.weight;
    }
    const double slotWeight = total / static_cast<double>(slotsPerPair * pairs.size());
    std::vector<int> before{0};
    for (const HadronPair& pair : pairs) {
      const int count = static_cast<int>(std::ceil(pair.weight / slotWeight));
      slots.insert(slots.end(), count, static_cast<int>(channels.size()));
      channels.push_back({narrow(pair.first->mass), narrow(pair.second->mass),
                          narrow(square(pair.weight / (count * slotWeight))),
                          pair.first->species << 16 | pair.second->species});
      before.push_back(before.back() + count);
    }
    return before;
  }
};

const char* flavourName(int flavour) {
  constexpr const char* names[] = {"d", "u", "s", "c", "b", "dd", "ud", "uu", "sd", "su", "ss", "ud"};
  return names[flavour];
}

}  // namespace

ClusterTables::ClusterTables(const ClusterConfig& config, const ParticleTable& table)
    : parameters_{parametersOf(config)} {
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
        decays.add(pairs, heaviest);
      }
      for (const WeightedHadron& hadron : hadrons[endsOf(triplet, antitriplet)]) {
        singles.push_back({hadron.species, narrow(hadron.weight)});
      }
      singleOffsets.push_back(static_cast<int>(singles.size()));
    }
  }
  if (decays.slots.size() >= 1U << 24U) {
    throw InputError("the particle table has too many hadrons for the cluster model");
  }
  ends_ = ends;
  fissionMass_ = fissionMasses;
  lists_ = decays.lists;
  bins_ = decays.bins;
  slots_ = decays.slots;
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
    *line++ = {pole, narrow(species.width), std::min(lowest, pole), narrow(species.maxMass)};
    *mass++ = species.mass;
    *code++ = species.pdgId;
    *charge++ = narrow(species.threeCharge / 3.0);
  }
}

TableViews ClusterTables::on(Queue& queue) const {
  return {ends_.on(queue),  fissionMass_.on(queue), lists_.on(queue),         bins_.on(queue),
          slots_.on(queue), channels_.on(queue),    singleOffsets_.on(queue), singles_.on(queue),
          lines_.on(queue), poleMass_.on(queue),    pdgId_.on(queue),         charge_.on(queue)};
}

}  // namespace bt::detail
