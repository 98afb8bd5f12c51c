#include "Core/Decay/detail/DecayModel.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "Core/Decay/detail/ModePlan.h"
#include "Core/Species/PdgCode.h"

namespace bt::detail::cascade {
namespace {

int floatBits(double value) {
  return std::bit_cast<int>(static_cast<float>(value));
}

int kindOf(const ModePlan& plan) {
  if (plan.partonic) {
    return DecayKind::partonic;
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
      keep[taker] = shares[taker];
      alias[taker] = giver;
      shares[giver] -= 1 - shares[taker];
      if (shares[giver] < 1) {
        large.pop_back();
        small.push_back(giver);
      }
    }
  }

  std::vector<double> keep;
  std::vector<int> alias;
};

}  // namespace

class DecayModel::Builder {
public:
  Builder(DecayModel& model, const DecayConfig& config, const ParticleTable& table)
      : model_{model}, config_{config}, table_{table} {}

  void build() {
    findUnstable();
    hashCodes();
    for (const Species& species : table_.all()) {
      addAsSoleProduct(species);
    }
    for (int index = 0; index < std::ssize(tags_); ++index) {
      if (isUnstable(index)) {
        addModes(index, planModes(table_.all()[index]));
      }
    }
    // Only now does every species have its alias table.
    for (Packed<int>& product : offspring_) {
      const Packed<int> sole = offspring_[ProductTag::species(product.d)];
      product = {sole.a, sole.b, sole.c, product.d};
    }
    model_.tags_ = tags_;
    model_.mixing_ = mixing_;
    model_.aliases_ = aliases_;
    model_.outcomes_ = outcomes_;
    model_.modes_ = modes_;
    model_.pairs_ = pairs_;
    model_.cumulative_ = cumulative_;
    model_.products_ = products_;
    model_.lines_ = lines_;
    model_.labels_ = labels_;
    model_.offspring_ = offspring_;
  }

private:
  bool isUnstable(int index) const { return index >= 0 && (tags_[index] & ProductTag::unstable) != 0; }

  void findUnstable() {
    for (const Species& species : table_.all()) {
      const int index = static_cast<int>(tags_.size());
      tags_.push_back(index << ProductTag::speciesShift |
                      (!species.modes.empty() && species.cTau < config_.maxCTau ? ProductTag::unstable : 0));
    }
    for (const int code : config_.stable) {
      for (const int index : {table_.indexOf(code), table_.indexOf(table_.at(code).antiparticle)}) {
        if (index >= 0) {
          tags_[index] &= ~ProductTag::unstable;
        }
      }
    }
    for (const Species& species : table_.all()) {
      if (config_.mixing && (species.mixingX != 0 || species.mixingY != 0) &&
          isUnstable(table_.indexOf(species.antiparticle))) {
        tags_[table_.indexOf(species.pdgId)] |= ProductTag::mixes;
      }
    }
  }

  void hashCodes() {
    // Mostly empty, and the light species first, so that the first slot nearly always settles a search.
    model_.hashBits_ = static_cast<int>(std::bit_width(tags_.size())) + 2;
    std::vector<int> byMass(tags_.size());
    std::iota(byMass.begin(), byMass.end(), 0);
    std::ranges::stable_sort(byMass, {}, [&](int index) { return table_.all()[index].mass; });
    std::vector<Packed<int>> hashed(std::size_t{1} << model_.hashBits_, {0, -1, 0, 0});
    for (const int index : byMass) {
      const int code = table_.all()[index].pdgId;
      std::size_t slot = hashOfCode(static_cast<std::uint32_t>(code), model_.hashBits_);
      while (hashed[slot].b >= 0) {
        slot = (slot + 1) % hashed.size();
      }
      hashed[slot] = {code, tags_[index], 0, 0};
    }
    model_.hashed_ = hashed;
  }

  void addAsSoleProduct(const Species& species) {
    const int tag = tags_[table_.indexOf(species.pdgId)];
    mixing_.push_back(
        {table_.indexOf(species.antiparticle), floatBits(species.mixingX), floatBits(species.mixingY), 0});
    products_.push_back({tag, 0, 0, 0});
    lines_.emplace_back();
    labels_.push_back({species.pdgId, floatBits(species.threeCharge / 3.0), tag & ProductTag::unstable, 0});
    offspring_.push_back({0, 0, floatBits(species.cTau), tag});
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
    } else {
      model_.mostDaughters_ = std::max(model_.mostDaughters_, others);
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
               : tags_[table_.indexOf(product.pdgId)] | product.slot << ProductTag::slotShift |
                     (product.aligned ? ProductTag::aligned : 0);
  }

  void addModes(int species, const std::vector<ModePlan>& plans) {
    const int firstMode = static_cast<int>(modes_.size());
    std::vector<double> shares;
    double total = 0;
    for (const ModePlan& plan : plans) {
      addMode(plan);
      shares.push_back(plan.fraction);
      total += plan.fraction;
      cumulative_.push_back(static_cast<float>(total));
    }
    for (double& share : shares) {
      share /= total;
    }
    shares.resize(std::bit_ceil(shares.size()));
    const AliasTable table{shares};
    offspring_[species].a = static_cast<int>(aliases_.size());
    offspring_[species].b = static_cast<int>(shares.size()) - 1;
    const auto modeOf = [&](int column) { return firstMode + (column < std::ssize(plans) ? column : 0); };
    for (int column = 0; column < std::ssize(shares); ++column) {
      aliases_.push_back({static_cast<int>(std::lround(std::ldexp(table.keep[column], 30))), modeOf(column),
                          modeOf(table.alias[column]), firstMode});
    }
  }

  void addMode(const ModePlan& plan) {
    const int first = static_cast<int>(products_.size());
    const int size = static_cast<int>(plan.products.size());
    for (const PlannedProduct& product : plan.products) {
      products_.push_back({tagOf(product), product.slot, product.colour, product.anticolour});
      lines_.push_back({product.line.pole, product.line.width, product.line.lowest, product.line.highest});
    }

    std::vector<PlannedProduct> daughters = plan.partonic ? std::vector<PlannedProduct>{} : plan.products;
    std::ranges::sort(daughters, {}, &PlannedProduct::slot);
    for (const PlannedProduct& daughter : daughters) {
      const int tag = tagOf(daughter);
      const Packed<int> label = labels_[ProductTag::species(tag)];
      labels_.push_back(label);
      if ((tag & ProductTag::unstable) != 0) {
        offspring_.push_back({0, 0, 0, tag});
      }
    }
    const int unstable = static_cast<int>(offspring_.size()) - first;
    labels_.resize(products_.size());
    offspring_.resize(products_.size());

    const int kind = kindOf(plan);
    const bool showsHelicity = plan.element == Element::longitudinal || plan.element == Element::transverse;
    outcomes_.push_back({upperBits(plan.threshold), first,
                         kind | (showsHelicity ? DecayKind::twoBodyAligned : kind) << 8,
                         static_cast<int>(daughters.size()) | unstable << 8});
    modes_.push_back({plan.hasSpectator ? 1 : 0, size, first, plan.element});
    pairs_.push_back(kind == DecayKind::twoBody
                         ? Packed<double>{daughters[0].line.pole, daughters[1].line.pole, 0, 0}
                         : Packed<double>{});
  }

  DecayModel& model_;
  const DecayConfig& config_;
  const ParticleTable& table_;
  std::vector<int> tags_;
  std::vector<float> cumulative_;
  std::vector<Packed<int>> mixing_, aliases_, outcomes_, modes_, products_, labels_, offspring_;
  std::vector<Packed<double>> pairs_, lines_;
};

DecayModel::DecayModel(const DecayConfig& config, const ParticleTable& table) {
  Builder{*this, config, table}.build();
}

DecayTables DecayModel::tables(Queue& queue) const {
  return {.hashed = hashed_.on(queue),
          .hashBits = hashBits_,
          .tags = tags_.on(queue),
          .mixing = mixing_.on(queue),
          .aliases = aliases_.on(queue),
          .outcomes = outcomes_.on(queue),
          .modes = modes_.on(queue),
          .pairs = pairs_.on(queue),
          .cumulative = cumulative_.on(queue),
          .products = products_.on(queue),
          .lines = lines_.on(queue),
          .labels = labels_.on(queue),
          .offspring = offspring_.on(queue)};
}

}  // namespace bt::detail::cascade
