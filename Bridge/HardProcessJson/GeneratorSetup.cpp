#include "Bridge/HardProcessJson/GeneratorSetup.h"

#include <numeric>
#include <set>

#include "Bridge/HardProcessJson/StateFile.h"
#include "Bridge/ModelJson/ModelSetup.h"
#include "Core/Base/Error.h"

namespace bt {
namespace {

/// Weights are named as in arXiv:2203.08230.
PartonEventConfig eventConfigOf(const HardProcessKeys& keys) {
  const PdfSet* set = keys.pdf.set.get();
  PartonEventConfig config{keys.unweighted, set != nullptr ? set->lhapdfId(set->defaultMember()) : 0, {}};
  std::set<std::string> names;
  const auto add = [&](Variation variation, int member) {
    variation.name = concat("MUR=", variation.renormalisationFactor, "_MUF=", variation.factorisationFactor);
    if (set != nullptr) {
      variation.name += concat("_PDF=", set->lhapdfId(member) > 0 ? set->lhapdfId(member) : member);
    }
    if (names.insert(variation.name).second) {
      config.variations.push_back(std::move(variation));
    }
  };
  for (const auto& [renormalisation, factorisation] : keys.scaleVariations) {
    add({"", renormalisation, factorisation, nullptr}, set != nullptr ? set->defaultMember() : 0);
  }
  std::vector<int> members = keys.pdfVariations;
  if (keys.allPdfVariations) {
    members.resize(set->members());
    std::iota(members.begin(), members.end(), 0);
  }
  for (const int member : members) {
    add({"", 1, 1, std::make_shared<const Pdf>(set->read(member))}, member);
  }
  return config;
}

Json settingsOf(const HardProcessKeys& keys, const ModelSetup& model) {
  ModelSetup::Config config{model.model, model.alphaS};
  Schema schema;
  config.describe(schema);
  Json settings = keys.settings();
  settings["model"] = schema.write();
  return settings;
}

}  // namespace

Integrand makeIntegrand(const HardProcessKeys& keys, Setup& setup) {
  const auto& model = setup.get<ModelSetup>();
  IntegrandConfig config = keys.integrand;
  config.model = model.model;
  config.alphaS = model.alphaS;
  return {config, keys.pdf.grid ? std::make_shared<const Pdf>(*keys.pdf.grid) : nullptr};
}

PartonGenerator makePartonGenerator(const HardProcessKeys& keys, Setup& setup) {
  Integrand integrand = makeIntegrand(keys, setup);
  PartonEventConfig events = eventConfigOf(keys);

  if (!keys.saveState.path.empty()) {
    checkStateCanBeSaved(keys.saveState.path);
  }
  const Json settings = settingsOf(keys, setup.get<ModelSetup>());
  AdaptedState state;
  if (const std::string& path = keys.loadState.path; !path.empty()) {
    state = loadAdaptedState(path, settings);
    try {
      check(state, integrand);
    } catch (const InputError& error) {
      throw InputError(concat(path, ": ", error.what()));
    }
  } else {
    Queue queue{setup.device(), setup.executor()};
    state = adapt(queue, integrand, keys.adaptation, moduleKey(setup.seed(), "adaptation of a hard process"));
  }
  if (!keys.saveState.path.empty()) {
    saveAdaptedState(keys.saveState.path, state, settings);
  }
  return {std::move(integrand), std::move(state), std::move(events)};
}

}  // namespace bt
