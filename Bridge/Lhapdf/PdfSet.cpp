#include "Bridge/Lhapdf/PdfSet.h"

#include <algorithm>
#include <cmath>

#include "Bridge/Lhapdf/detail/AlphaSKeys.h"
#include "Bridge/Lhapdf/detail/GridBlocks.h"
#include "Bridge/Lhapdf/detail/Metadata.h"
#include "Bridge/Lhapdf/detail/SetSearch.h"

namespace bt {
namespace {

using namespace detail::lhapdf;

constexpr int mostMembers = 10000;  // a member's file has four digits

void readRules(const Metadata& keys, PdfGrid& grid) {
  keys.choice("Format", {"lhagrid1"}, "lhagrid1");
  grid.particle = keys.integer("Particle", -2'000'000'000, 2'000'000'000, grid.particle);

  const std::string method = keys.choice("Interpolator", {"logcubic", "log", "cubic", "linear"}, "logcubic");
  grid.cubic = method.ends_with("cubic");
  grid.logarithmic = method.starts_with("log");
  // LHAPDF's third choice, "error", would need a kernel to throw.
  if (keys.choice("Extrapolator", {"continuation", "nearest"}, "continuation") == "nearest") {
    grid.extrapolation = PdfGrid::Extrapolation::nearest;
  }
  const std::array lowestValues{grid.lowestValue, 0.0, 1e-10};
  grid.lowestValue = lowestValues[keys.integer("ForcePositive", 0, 2, 0)];
}

void checkFlavours(const Metadata& keys, std::vector<int> columns) {
  if (!keys.has("Flavors")) {
    return;
  }
  std::vector<double> declared = keys.reals("Flavors");
  std::ranges::replace(declared, 0.0, 21.0);
  std::ranges::sort(declared);
  std::ranges::sort(columns);
  if (!std::ranges::equal(declared, columns)) {
    keys.fail("Flavors", "does not list the flavours that the member's grid has");
  }
}

/// A file that is cut between two blocks looks whole, but then ends at a quark's mass. Sets that merely
/// overstate their QMax are let through.
void checkLastScale(const Metadata& keys, const Lines& lines, const PdfGrid& grid) {
  constexpr double aboveTopMass = 200;
  const double last = std::sqrt(grid.q2.back());
  const double declared = keys.real("QMax", -1, std::numeric_limits<double>::max(), last);
  if (last < aboveTopMass && last < declared / 2) {
    lines.fail("the grid ends at Q = ", last, " GeV, but QMax is ", declared, "; the file may be truncated");
  }
}

}  // namespace

PdfSet::PdfSet(const std::string& nameOrPath) {
  const FoundSet found = findSet(nameOrPath);
  info_ = found.info;
  name_ = info_.stem();
  defaultMember_ = found.member;
  const Metadata keys{info_};
  members_ = keys.integer("NumMembers", 1, mostMembers);
  firstId_ = keys.integer("SetIndex", -1, 2'000'000'000, 0);
  files(defaultMember_);
}

std::vector<std::filesystem::path> PdfSet::files(int member) const {
  if (member < 0 || member >= members_) {
    throw InputError(
        concat(info_.string(), ": the set has no member ", member, "; its members are 0 to ", members_ - 1));
  }
  const std::string digits = std::to_string(mostMembers + member).substr(1);
  return {info_, info_.parent_path() / (name_ + "_" + digits + ".dat")};
}

PdfGrid PdfSet::read(int member) const {
  Lines lines{files(member).back()};
  Metadata keys{info_};
  keys.overrideFrom(lines);
  PdfGrid grid;
  readRules(keys, grid);
  grid.alphaS = readAlphaS(keys);
  checkFlavours(keys, readBlocks(lines, grid));
  checkLastScale(keys, lines, grid);
  return grid;
}

}  // namespace bt
