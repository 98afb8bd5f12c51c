#include "Bridge/Lhe/Header.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <sstream>

#include "Bridge/Lhe/detail/Fields.h"
#include "Bridge/Lhe/detail/Markup.h"
#include "Core/Base/Error.h"
#include "Core/Base/Text.h"

namespace bt::lhe {
namespace {

using detail::escaped;
using detail::Fields;
using detail::Tag;

/// Every batch carries this part of the header.
constexpr std::size_t mostKeptBytes = std::size_t{8} << 20;

/// With the fewest digits that read back exactly.
std::string exact(double value) {
  if (!std::isfinite(value)) {
    throw InputError("a beam's energy or a cross section is not finite");
  }
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
}

std::string formatAttributes(const Attributes& attributes) {
  std::string text;
  for (const auto& [name, value] : attributes) {
    text += concat(" ", name, "=\"", escaped(value), "\"");
  }
  return text;
}

std::string formatWeights(const std::vector<Weight>& weights) {
  std::string text = "<initrwgt>\n";
  for (auto weight = weights.begin(); weight != weights.end();) {
    const Attributes& group = weight->group;
    text += group.empty() ? "" : concat("<weightgroup", formatAttributes(group), ">\n");
    for (; weight != weights.end() && weight->group == group; ++weight) {
      text += concat("<weight id=\"", escaped(weight->id), "\"", formatAttributes(weight->attributes), ">",
                     escaped(weight->description.empty() ? weight->id : weight->description), "</weight>\n");
    }
    text += group.empty() ? "" : "</weightgroup>\n";
  }
  return text + "</initrwgt>\n";
}

std::size_t bytesOf(const Attributes& attributes) {
  std::size_t bytes = 0;
  for (const auto& [name, value] : attributes) {
    bytes += sizeof attributes[0] + name.size() + value.size();
  }
  return bytes;
}

Weight weightOf(const Tag& tag, const Attributes& group) {
  Weight weight{.description = detail::unescaped(trimmed(tag.textAfter)),
                .attributes = tag.attributes(),
                .group = group};
  const std::string key = tag.name == "weight" ? "id" : "name";
  weight.id = detail::valueOf(weight.attributes, key);
  std::erase_if(weight.attributes, [&](const auto& pair) { return pair.first == key || pair.first == "id"; });
  return weight;
}

/// Readers insist on a name or a type.
Attributes groupOf(const Tag& tag) {
  Attributes group = tag.attributes();
  const auto names = [](const auto& pair) { return pair.first == "name" || pair.first == "type"; };
  return std::ranges::any_of(group, names) ? group : Attributes{};
}

/// SLHA wants a blank before each line of numbers, which reading by lines has taken off.
std::string slhaOf(std::string_view text) {
  std::istringstream lines{detail::unescaped(text)};
  std::string slha;
  for (std::string line; std::getline(lines, line);) {
    if (const std::string_view kept = trimmed(line); !kept.empty()) {
      slha.append(slha.empty() ? "" : "\n")
          .append(kept.find_first_of("+-0123456789") == 0 ? " " : "")
          .append(kept);
    }
  }
  return slha;
}

void parseInit(detail::NumberLines& lines, Run& run) {
  Fields fields = lines.next("the line of the beams");
  for (Beam& beam : run.beams) {
    beam.pdgId = fields.integer("a beam's PDG code");
  }
  for (Beam& beam : run.beams) {
    beam.energy = fields.real("a beam's energy");
  }
  for (Beam& beam : run.beams) {
    beam.pdfGroup = fields.integer("a PDF group");
  }
  for (Beam& beam : run.beams) {
    beam.pdfSet = fields.integer("a PDF set");
  }
  run.strategy = fields.integer("the weighting strategy");
  const int count = fields.integer("the number of processes");
  fields.expectEnd();
  if (run.strategy == 0 || std::abs(run.strategy) > 4) {
    throw InputError(concat("the weighting strategy is ", run.strategy, ", not 1 to 4 or -1 to -4"));
  }
  if (count < 0 || count > mostProcesses) {
    throw InputError(concat("the number of processes is ", count, ", not 0 to ", mostProcesses));
  }
  run.processes.resize(count);
  for (Process& process : run.processes) {
    fields = lines.next("the line of a process");
    process.crossSection = fields.real("a cross section");
    process.error = fields.real("the cross section's error");
    process.maxWeight = fields.real("the largest weight");
    process.id = fields.integer("the number of a process");
    fields.expectEnd();
  }
  if (lines.numbersFollow(4)) {
    throw InputError(concat("there are more than the ", count, " processes that were announced"));
  }
}

}  // namespace

std::string formatHeader(const Run& run, std::string_view job) {
  return concat(
      "<header>\n",
      job.empty() ? "" : concat("<bunchtrain_job>\n", detail::escapedText(job), "\n</bunchtrain_job>\n"),
      run.slha.empty() ? "" : concat("<slha>\n", detail::escapedText(run.slha), "\n</slha>\n"),
      run.weights.empty() ? "" : formatWeights(run.weights), "</header>\n");
}

std::string formatInit(const Run& run, std::string_view version) {
  const auto& [a, b] = run.beams;
  std::string text = concat("<init>\n", a.pdgId, " ", b.pdgId, " ", exact(a.energy), " ", exact(b.energy),
                            " ", a.pdfGroup, " ", b.pdfGroup, " ", a.pdfSet, " ", b.pdfSet, " ", run.strategy,
                            " ", run.processes.size(), "\n");
  for (const Process& process : run.processes) {
    text += concat(exact(process.crossSection), " ", exact(process.error), " ", exact(process.maxWeight), " ",
                   process.id, "\n");
  }
  if (!version.empty()) {
    text += concat("<generator name=\"bunchtrain\" version=\"", escaped(version), "\"></generator>\n");
  }
  return text + "</init>\n";
}

void parseHeader(std::string_view text, Run& run) {
  std::size_t kept = 0;
  const auto keep = [&kept](std::size_t bytes) {
    kept += bytes;
    if (kept > mostKeptBytes) {
      throw InputError(
          concat("its weights and model take more than the limit of ", mostKeptBytes >> 20, " MiB"));
    }
  };
  Attributes group;  // the latest that was opened, since some files close them in the wrong order
  std::string_view model;
  while (const auto tag = detail::takeTag(text)) {
    if (tag->name == "weightgroup") {
      group = groupOf(*tag);
    } else if (tag->name == "/weightgroup") {
      group.clear();
    } else if ((tag->name == "weight" || tag->name == "weightinfo") && run.weights.size() <= mostWeights) {
      const Weight& weight = run.weights.emplace_back(weightOf(*tag, group));
      keep(weight.id.size() + weight.description.size() + bytesOf(weight.attributes) + bytesOf(group));
    } else if (tag->name == "slha") {
      model = text;
    }
  }
  if (!model.empty()) {
    model = model.substr(0, model.find("</slha"));
    keep(model.size());
    run.slha = slhaOf(model);
  }
}

Run parseRun(std::string_view text, const std::string& file) {
  Run run;
  try {
    parseHeader(text, run);
  } catch (const InputError& error) {
    throw InputError(concat(file, ": in the header: ", error.what()));
  }
  std::string_view block = text.substr(text.size());
  std::string_view rest = text;
  while (const auto tag = detail::takeTag(rest)) {
    block = tag->name == "init" ? rest : block;
  }
  detail::NumberLines lines{block, 1 + detail::linesBefore(block, text)};
  try {
    parseInit(lines, run);
  } catch (const InputError& error) {
    throw InputError(concat(file, ":", lines.number(), ": in <init>: ", error.what()));
  }
  return run;
}

}  // namespace bt::lhe
