#include "Bridge/Lhe/detail/EventParser.h"

#include <algorithm>
#include <map>

#include "Bridge/Lhe/detail/Fields.h"
#include "Bridge/Lhe/detail/Markup.h"
#include "Core/Base/Error.h"
#include "Core/Base/Text.h"

namespace bt::lhe::detail {
namespace {

void parseParticle(Fields fields, Particle& particle) {
  particle.pdgId = fields.integer("a PDG code");
  particle.status = fields.integer("a status");
  particle.mother1 = fields.integer("the first mother");
  particle.mother2 = fields.integer("the last mother");
  particle.colour = fields.integer("a colour");
  particle.anticolour = fields.integer("an anticolour");
  particle.px = fields.real("px");
  particle.py = fields.real("py");
  particle.pz = fields.real("pz");
  particle.energy = fields.real("an energy");
  particle.mass = fields.real("a mass");
  particle.lifetime = fields.real("a lifetime");
  particle.spin = fields.real("a spin");
  fields.expectEnd();
}

double soleNumber(std::string_view text, const char* what) {
  Fields fields{text};
  const double value = fields.real(what);
  fields.expectEnd();
  return value;
}

}  // namespace

void EventParser::parse(const EventText& text, const EventText::Place& place) {
  const std::string_view whole = std::string_view{text.text}.substr(place.begin, place.end - place.begin);
  const auto lineOf = [&](std::string_view part) { return place.line + linesBefore(part, whole); };
  line_ = place.line;
  named_.clear();
  listed_.clear();
  std::string_view rest = whole;
  const std::optional<Tag> opening = takeTag(rest);
  if (!opening || opening->name != "event") {
    throw InputError("the tag <event> is not closed");
  }
  const std::string trials = valueOf(opening->attributes(), "trials");
  event_.trials = !trials.empty() ? soleNumber(trials, "a number of trials") : place.sharesTrial ? 0 : 1;

  NumberLines lines{rest, lineOf(rest)};
  try {
    parseNumbers(lines);
  } catch (const InputError&) {
    line_ = std::max(lines.number(), line_);
    throw;
  }
  while (const auto tag = takeTag(rest)) {
    try {
      parseTag(*tag);
    } catch (const InputError&) {
      line_ = lineOf(tag->name);
      throw;
    }
  }
}

void EventParser::parseNumbers(NumberLines& lines) {
  Fields fields = lines.next("the event's first line");
  const int count = fields.integer("the number of particles");
  if (count < 0 || count > mostParticles) {
    throw InputError(concat("the number of particles is ", count, ", not 0 to ", mostParticles));
  }
  event_.process = fields.integer("the number of a process");
  event_.weight = fields.real("a weight");
  event_.scale = event_.factorisationScale = event_.renormalisationScale = fields.real("a scale");
  event_.alphaEm = fields.real("alpha_em");
  event_.alphaS = fields.real("alpha_s");
  fields.expectEnd();
  event_.particles.resize(count);
  for (Particle& particle : event_.particles) {
    parseParticle(lines.next("the line of a particle"), particle);
  }
  if (lines.numbersFollow(13)) {
    throw InputError(concat("there are more than the ", count, " particles that were announced"));
  }
}

void EventParser::parseTag(const Tag& tag) {
  if (tag.name == "wgt") {
    named_.emplace_back(valueOf(tag.attributes(), "id"), soleNumber(tag.textAfter, "a weight"));
  } else if (tag.name == "weights") {
    for (Fields fields{tag.textAfter}; !fields.atEnd();) {
      listed_.push_back(fields.real("a weight"));
    }
  } else if (tag.name == "scales") {
    for (const auto& [name, value] : tag.attributes()) {
      if (name == "muf" || name == "fscale") {
        event_.factorisationScale = soleNumber(value, "a scale");
      } else if (name == "mur" || name == "rscale") {
        event_.renormalisationScale = soleNumber(value, "a scale");
      }
    }
  }
  if (std::max(named_.size(), listed_.size()) > mostWeights) {
    throw InputError(concat("this event has more than the limit of ", mostWeights, " weights"));
  }
}

std::vector<std::string> EventParser::weightIds(const std::vector<Weight>& declared) const {
  std::vector<std::string> ids(named_.empty() ? listed_.size() : named_.size());
  for (std::size_t index = 0; index < ids.size(); ++index) {
    ids[index] = !named_.empty() ? named_[index].first : index < declared.size() ? declared[index].id : "";
    if (ids[index].empty()) {
      ids[index] = std::to_string(index + 1);
    }
  }
  return ids;
}

const Event& EventParser::eventWith(const std::vector<Weight>& weights) {
  const std::size_t count = named_.empty() ? listed_.size() : named_.size();
  if (count != weights.size()) {
    throw InputError(
        concat("this event has ", count, " further weights, where the file began with ", weights.size()));
  }
  event_.weights = listed_;
  event_.weights.resize(count);
  std::map<std::string_view, double> byName;  // made only for an event whose weights are in another order
  for (std::size_t index = 0; index < named_.size(); ++index) {
    const std::string& id = weights[index].id;
    if (named_[index].first == id || named_[index].first.empty()) {
      event_.weights[index] = named_[index].second;
      continue;
    }
    if (byName.empty()) {
      for (const auto& [name, value] : named_) {
        byName.emplace(name, value);
      }
    }
    const auto found = byName.find(id);
    if (found == byName.end()) {
      throw InputError(concat("this event lacks the weight ", excerpt(id)));
    }
    event_.weights[index] = found->second;
  }
  return event_;
}

}  // namespace bt::lhe::detail
