#include "Core/Decay/detail/DecayModel.h"

#include <algorithm>
#include <bit>

#include "Core/Decay/detail/ModePlan.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail::cascade {
namespace {

int floatBits(double value) {
  return std::bit_cast<int>(static_cast<float>(value));
}

int kindOf(const ModePlan& plan) {
  if (plan.partonic) {
    return plan.hasSpectator ? DecayKind::partonicWithSpectator : DecayKind::partonic;
  }
  const bool hasLines =
      std::ranges::any_of(plan.products, [](const auto& body) { return body.line.width > 0; });
  switch (plan.products.size()) {
    case 1:
      return DecayKind::oneBody;
    case 2:
      return hasLines ? DecayKind::twoBodyWithLines : DecayKind::twoBody;
    case 3:
      if (plan.element == Element::dalitzPair) {
        return DecayKind::threeBodyPair;
      }
      if (plan.element == Element::threePions) {
        return DecayKind::threePions;
      }
      return plan.element != Element::flat || hasLines ? DecayKind::threeBodyOther : DecayKind::threeBody;
    case 4:
      return DecayKind::fourBody;
    case 5:
      return DecayKind::fiveBody;
    default:
      return DecayKind::manyBody;
  }
}

/// Walker's alias table: column i gives i with the chance keep[i], and else alias[i].
struct AliasTable {
  explicit AliasTable(std::vector<double> shares) : keep(shares.size(), 1), alias(shares.size()) {
    std::vector<int> small;
    std::vector<int> large;
    for (int i = 0; i < std::ssize(shares); ++i) {
      shares[i] *= static_cast<double>(shares.size());
      alias[i] = i;
      (shares[i] < 1 ? small : large).push_back(i);
    }
    while (!small.empty() && !large.empty()) {
      const int taker = small.back();
      const int giver = large.back();
      small.pop_back();
      keep[taker] = static_cast<float>(shares[taker]);
      alias[taker] = giver;
      shares[giver] -= 1 - shares[taker];
      if (shares[giver] < 1) {
        large.pop_back();
        small.push_back(giver);
      }
    }
  }

  std::vector<float> keep;
  std::vector<int> alias;
};

}  // namespace

class DecayModel::Builder {
public:
  Builder(DecayModel& model, const DecayConfig& config, const ParticleTable& table)
      : model_{model}, config_{config}, table_{table} {}

  void build() {
    findUnstable();
    for (const Species& species : table_.all()) {
      addSpecies(species);
    }
    hashCodes();
    model_.tags_ = tags_;
    model_.properties_ = properties_;
    model_.species_ = species_;
    model_.modes_ = modes_;
    model_.threshold_ = threshold_;
    model_.pairs_ = pairs_;
    model_.aliases_ = aliases_;
    model_.cumulative_ = cumulative_;
    model_.products_ = products_;
    model_.lines_ = lines_;
  }

private:
  bool isUnstable(int index) const { return index >= 0 && (tags_[index] & SpeciesTag::unstable) != 0; }

  void findUnstable() {
    for (const Species& species : table_.all()) {
      const int index = static_cast<int>(tags_.size());
      tags_.push_back(index << SpeciesTag::speciesShift |
                      (!species.modes.empty() && species.cTau < config_.maxCTau ? SpeciesTag::unstable : 0));
    }
    for (const int code : config_.stable) {
      for (const int index : {table_.indexOf(code), table_.indexOf(table_.at(code).antiparticle)}) {
        if (index >= 0) {
          tags_[index] &= ~SpeciesTag::unstable;
        }
      }
    }
  }

  void hashCodes() {
    // Mostly empty, so that the first slot nearly always settles a search.
    model_.hashBits_ = static_cast<int>(std::bit_width(tags_.size())) + 3;
    std::vector<int> codes(std::size_t{1} << model_.hashBits_);
    std::vector<int> tags(codes.size(), -1);
    for (const Species& species : table_.all()) {
      std::size_t slot = hashOfCode(static_cast<std::uint32_t>(species.pdgId), model_.hashBits_);
      while (tags[slot] >= 0) {
        slot = (slot + 1) % tags.size();
      }
      codes[slot] = species.pdgId;
      tags[slot] = tags_[table_.indexOf(species.pdgId)];
    }
    model_.hashedCodes_ = codes;
    model_.hashedTags_ = tags;
  }

  void addSpecies(const Species& species) {
    const int firstMode = static_cast<int>(modes_.size());
    if (isUnstable(table_.indexOf(species.pdgId))) {
      addModes(planModes(species));
    }
    const int antiparticle = table_.indexOf(species.antiparticle);
    const bool mixes =
        config_.mixing && (species.mixingX != 0 || species.mixingY != 0) && isUnstable(antiparticle);
    species_.push_back({firstMode, static_cast<int>(modes_.size()) - firstMode, floatBits(species.cTau),
                        mixes ? antiparticle : -1});
    properties_.push_back({species.pdgId, floatBits(species.threeCharge / 3.0), floatBits(species.mixingX),
                           floatBits(species.mixingY)});
  }

  std::vector<ModePlan> planModes(const Species& species) {
    std::vector<ModePlan> plans;
    plans.reserve(species.modes.size());
    for (const DecayMode& mode : species.modes) {
      plans.push_back(planMode(species, mode));
    }
    std::ranges::stable_sort(plans, {}, &ModePlan::threshold);
    return plans;
  }

  ModePlan planMode(const Species& parent, const DecayMode& mode) {
    ModePlan plan;
    plan.fraction = mode.fraction;
    int partons = 0;
    int others = 0;
    for (const int code : mode.products) {
      PlannedProduct product{.pdgId = code, .slot = pdg::isParton(code) ? partons++ : others++};
      if (!pdg::isParton(code)) {
        const Species& own = table_.at(code);
        product.line = own.width > 0 ? LineRecord<double>{own.mass, own.width, own.minMass, own.maxMass}
                                     : LineRecord<double>{own.mass, 0, own.mass, own.mass};
      }
      plan.products.push_back(product);
    }
    plan.partonic = partons > 0;
    if (plan.partonic) {
      if (!model_.hadroniser_) {
        model_.hadroniser_ = std::make_unique<Hadroniser>(config_.clusters, table_);
      }
      planPartons(plan, parent, table_, *model_.hadroniser_);
      model_.mostPartonicProducts_ = std::max(model_.mostPartonicProducts_, partons + others);
    }
    // Phase space is sampled best with the heaviest body last.
    std::ranges::stable_sort(plan.bodies(), {}, [](const PlannedProduct& body) { return body.line.pole; });
    if (config_.matrixElements) {
      chooseElement(plan, parent, table_);
    }
    // A sole product takes its parent's mass.
    for (const PlannedProduct& product : plan.products) {
      plan.threshold += plan.products.size() > 1 ? product.line.lowest : 0;
    }

    return plan;
  }

  int tagOf(const PlannedProduct& product) const {
    return pdg::isParton(product.pdgId)
               ? product.pdgId
               : tags_[table_.indexOf(product.pdgId)] | (product.aligned ? SpeciesTag::aligned : 0);
  }

  Packed<double> pairOf(const ModePlan& plan) const {
    if (kindOf(plan) != DecayKind::twoBody) {
      return {};
    }
    const PlannedProduct& first = plan.products[plan.products[0].slot];
    const PlannedProduct& second = plan.products[plan.products[1].slot];
    return {first.line.pole, second.line.pole, static_cast<double>(tagOf(first)),
            static_cast<double>(tagOf(second))};
  }

  void addModes(const std::vector<ModePlan>& plans) {
    const int firstMode = static_cast<int>(modes_.size());
    std::vector<double> shares;
    double total = 0;
    for (const ModePlan& plan : plans) {
      modes_.push_back({kindOf(plan), static_cast<int>(plan.products.size()),
                        static_cast<int>(products_.size()), plan.element});
      threshold_.push_back(upperBits(plan.threshold));
      pairs_.push_back(pairOf(plan));
      shares.push_back(plan.fraction);
      total += plan.fraction;
      cumulative_.push_back(static_cast<float>(total));
      for (const PlannedProduct& product : plan.products) {
        products_.push_back({tagOf(product), product.slot, product.colour, product.anticolour});
        lines_.push_back({product.line.pole, product.line.width, product.line.lowest, product.line.highest});
      }
    }
    for (double& share : shares) {
      share /= total;
    }
    const AliasTable table{shares};
    for (int column = 0; column < std::ssize(plans); ++column) {
      const int other = firstMode + table.alias[column];
      aliases_.push_back(
          {std::bit_cast<int>(table.keep[column]), other, threshold_[firstMode + column], threshold_[other]});
    }
  }

  DecayModel& model_;
  const DecayConfig& config_;
  const ParticleTable& table_;
  std::vector<int> tags_, threshold_;
  std::vector<float> cumulative_;
  std::vector<Packed<int>> species_, properties_, modes_, aliases_, products_;
  std::vector<Packed<double>> pairs_, lines_;
};

DecayModel::DecayModel(const DecayConfig& config, const ParticleTable& table) {
  Builder{*this, config, table}.build();
}

DecayTables DecayModel::tables(Queue& queue) const {
  return {.hashedCodes = hashedCodes_.on(queue),
          .hashedTags = hashedTags_.on(queue),
          .hashBits = hashBits_,
          .species = species_.on(queue),
          .properties = properties_.on(queue),
          .tags = tags_.on(queue),

          .modes = modes_.on(queue),
          .pairs = pairs_.on(queue),
          .aliases = aliases_.on(queue),
          .threshold = threshold_.on(queue),
          .cumulative = cumulative_.on(queue),
          .products = products_.on(queue),
          .lines = lines_.on(queue)};
}

}  // namespace bt::detail::cascade
