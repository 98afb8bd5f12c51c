#include "Core/Species/detail/Validation.h"

#include <algorithm>
#include <cmath>

#include "Core/Species/PdgCode.h"

namespace bt::detail {
namespace {

std::string nameOf(const ParticleTable& table, int code) {
  const bool hasName = table.indexOf(code) >= 0 && !table.at(code).name.empty();
  return hasName ? table.at(code).name : std::to_string(code);
}

template <class... Parts>
[[noreturn]] void fail(const ParticleTable& table, const Species& species, const Parts&... cause) {
  throw TableError(concat(nameOf(table, species.pdgId), ": ", cause...), table.indexOf(species.pdgId), -1);
}

template <class... Parts>
[[noreturn]] void failMode(const ParticleTable& table, const Species& parent, const DecayMode& mode,
                           const Parts&... cause) {
  std::string text = nameOf(table, parent.pdgId) + " ->";
  for (const int product : mode.products) {
    text += " " + nameOf(table, product);
  }
  throw TableError(concat(text, ": ", cause...), table.indexOf(parent.pdgId),
                   static_cast<int>(&mode - parent.modes.data()));
}

void checkLine(const ParticleTable& table, const Species& species) {
  for (const double value : {species.mass, species.width, species.minMass, species.maxMass}) {
    if (!std::isfinite(value) || value < 0) {
      fail(table, species, "its masses and width must be finite and not negative");
    }
  }
  if (species.width == 0 && (species.minMass != species.mass || species.maxMass != species.mass)) {
    fail(table, species, "without a width, its lowest and highest mass must be its mass");
  }
  if (species.width > 0 && species.minMass >= species.maxMass) {
    fail(table, species, "its lowest mass, ", species.minMass, " GeV, is not below its highest, ",
         species.maxMass, " GeV");
  }
}

void checkProperties(const ParticleTable& table, const Species& species) {
  const int code = species.pdgId;
  if (code == 0 || code == std::numeric_limits<int>::min()) {
    fail(table, species, code, " is not a particle's code");
  }
  checkLine(table, species);
  if (!(species.cTau >= 0) || species.spinStates < 1) {
    fail(table, species, "its lifetime cannot be negative, nor its spin");
  }
  const bool codeTellsCharge = pdg::isHadron(code) || pdg::isParton(code) || pdg::isLepton(code);
  if (codeTellsCharge && species.threeCharge != pdg::threeCharge(code)) {
    fail(table, species, "its charge is not that of the code ", code);
  }
  if (species.antiparticle == code) {
    if (species.threeCharge != 0 || pdg::threeBaryonNumber(code) != 0) {
      fail(table, species, "with a charge or baryon number, it needs an antiparticle");
    }
  } else if (species.antiparticle != -code || table.indexOf(-code) < 0) {
    fail(table, species, "its antiparticle must be itself, or an entry with the code ", -code);
  } else if (table.at(-code).threeCharge != -species.threeCharge || table.at(-code).mass != species.mass) {
    fail(table, species, "its antiparticle must have its mass and the opposite charge");
  }
  if (species.mixingX != 0 || species.mixingY != 0) {
    if (!pdg::isMeson(code) || species.threeCharge != 0 || species.antiparticle == code) {
      fail(table, species, "only a neutral meson that is not its own antiparticle can mix");
    }
    if (!std::isfinite(species.mixingX) || !(std::abs(species.mixingY) < 1)) {
      fail(table, species, "its mixing needs a finite x, and a y between -1 and 1");
    }
  }
}

/// Whether the partons, in their order, are strings from one end to an opposite one, or gluons alone.
bool formsSinglets(const std::vector<int>& products) {
  int openEnd = 0;
  int looseGluons = 0;
  bool hasStrings = false;
  for (const int product : products) {
    if (product == pdg::gluon) {
      looseGluons += openEnd == 0 ? 1 : 0;
    } else if (pdg::isParton(product)) {
      if (openEnd != 0 && pdg::isTriplet(openEnd) == pdg::isTriplet(product)) {
        return false;
      }
      openEnd = openEnd == 0 ? product : 0;
      hasStrings = true;
    }
  }
  return openEnd == 0 && (looseGluons == 0 || (looseGluons > 1 && !hasStrings));
}

double threshold(const ParticleTable& table, const DecayMode& mode) {
  double sum = 0;
  for (const int product : mode.products) {
    sum += table.at(product).minMass;
  }
  return sum;
}

void checkMode(const ParticleTable& table, const Species& parent, const DecayMode& mode) {
  if (!(mode.fraction > 0) || !std::isfinite(mode.fraction)) {
    failMode(table, parent, mode, "the fraction must be above 0, not ", mode.fraction);
  }
  if (mode.products.empty() || std::ssize(mode.products) > DecayMode::maxProducts) {
    failMode(table, parent, mode, "a mode has 1 to ", DecayMode::maxProducts, " products");
  }
  int threeCharge = 0;
  int threeBaryonNumber = 0;
  for (const int product : mode.products) {
    if (table.indexOf(product) < 0) {
      failMode(table, parent, mode, "the table lacks the code ", product);
    }
    if (pdg::magnitude(product) == pdg::top) {
      failMode(table, parent, mode, "a top quark does not hadronise");
    }
    threeCharge += table.at(product).threeCharge;
    threeBaryonNumber += pdg::threeBaryonNumber(product);
  }
  if (threeCharge != parent.threeCharge) {
    failMode(table, parent, mode, "charge is not conserved");
  }
  if (threeBaryonNumber != pdg::threeBaryonNumber(parent.pdgId)) {
    failMode(table, parent, mode, "baryon number is not conserved");
  }
  if (!formsSinglets(mode.products)) {
    failMode(table, parent, mode,
             "the partons must form colour singlets in their order: quark, any gluons, antiquark or diquark; "
             "or two or more gluons alone");
  }
  if (mode.products.size() == 1) {
    const Species& product = table.at(mode.products[0]);
    if (product.mass != parent.mass || product.width != 0 || parent.width != 0) {
      failMode(table, parent, mode, "a single product and its parent must have the same fixed mass");
    }
  } else if (threshold(table, mode) >= parent.maxMass) {
    failMode(table, parent, mode, "the mode is closed: it needs more than ", threshold(table, mode),
             " GeV, and the parent has at most ", parent.maxMass, " GeV");
  }
}

void checkModes(const ParticleTable& table, const Species& species) {
  if (species.modes.empty()) {
    return;
  }
  if (pdg::isParton(species.pdgId)) {
    fail(table, species, "a parton hadronises, and cannot have modes");
  }
  double sum = 0;
  bool openAtLowestMass = species.width == 0;
  for (const DecayMode& mode : species.modes) {
    checkMode(table, species, mode);
    sum += mode.fraction;
    openAtLowestMass = openAtLowestMass || threshold(table, mode) < species.minMass;
  }
  if (std::abs(sum - 1) > 1e-6) {
    fail(table, species, "the fractions add up to ", sum, ", not to 1");
  }
  if (!openAtLowestMass) {
    fail(table, species, "no mode is open at its lowest mass, ", species.minMass, " GeV");
  }
}

/// No species may be among its own descendants, so that the table bounds the length of every chain.
void checkChainsEnd(const ParticleTable& table) {
  enum class State : char { unseen, onPath, ends };
  struct Step {
    int species;
    std::size_t mode = 0, product = 0;
  };
  std::vector<State> states(table.all().size(), State::unseen);
  std::vector<Step> path;
  const auto visit = [&](int species) {
    if (states[species] == State::unseen) {
      states[species] = State::onPath;
      path.push_back({species});
    }
  };
  for (int root = 0; root < std::ssize(states); ++root) {
    visit(root);
    while (!path.empty()) {
      Step& step = path.back();
      const Species& parent = table.all()[step.species];
      if (step.mode == parent.modes.size()) {
        states[step.species] = State::ends;
        path.pop_back();
      } else if (step.product == parent.modes[step.mode].products.size()) {
        step = {step.species, step.mode + 1};
      } else {
        const DecayMode& mode = parent.modes[step.mode];
        const int product = mode.products[step.product++];
        if (states[table.indexOf(product)] == State::onPath) {
          failMode(table, parent, mode, "the decays of ", nameOf(table, product),
                   " lead back to it, so a chain might never end");
        }
        visit(table.indexOf(product));
      }
    }
  }
}

}  // namespace

void validate(const ParticleTable& table) {
  for (const Species& species : table.all()) {
    checkProperties(table, species);
  }
  for (const Species& species : table.all()) {
    checkModes(table, species);
  }
  checkChainsEnd(table);
}

}  // namespace bt::detail
