#include "Core/Process/detail/Grouping.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>

#include "Core/Process/detail/Flavours.h"

namespace bt::detail {
namespace {

using namespace flavour;
using namespace pdg;
using Ids = std::vector<int>;

/// How one light flavour takes part. Two flavours with the same use are interchangeable.
struct Use {
  int firstBeam = 0, secondBeam = 0;  // 2 for the quark, 1 for the antiquark
  int quarksOut = 0, antiquarksOut = 0;
  int net = 0;  // incoming less outgoing

  std::array<int, 4> rank() const { return {firstBeam, secondBeam, quarksOut, antiquarksOut}; }
};
using Uses = std::array<Use, top>;

Uses usesOf(const Ids& ids) {
  Uses uses{};
  for (std::size_t leg = 0; leg < ids.size(); ++leg) {
    if (const int id = ids[leg]; isLightQuark(id)) {
      Use& use = uses[std::abs(id)];
      if (leg < 2) {
        (leg == 0 ? use.firstBeam : use.secondBeam) = id > 0 ? 2 : 1;
      } else {
        ++(id > 0 ? use.quarksOut : use.antiquarksOut);
      }
      use.net += leg < 2 ? sign(id) : -sign(id);
    }
  }
  return uses;
}

/// A new name for each light flavour, which follows from its couplings and its use alone.
std::array<int, top> standardNames(const Ids& ids) {
  const Uses uses = usesOf(ids);
  std::array<int, top> names{};
  const auto nameByUse = [&](Ids alike, const Ids& newNames) {
    std::ranges::sort(alike, std::greater{}, [&](int quark) { return uses[quark].rank(); });
    for (std::size_t place = 0; place < alike.size(); ++place) {
      names[alike[place]] = newNames[place];
    }
  };
  if (uses[up].net != 0 || uses[charm].net != 0) {
    // The W's doublet is the one whose flavours change. The others meet only gluons.
    const bool first = uses[up].net != 0;
    names[first ? up : charm] = up;
    names[first ? down : strange] = down;
    nameByUse({first ? charm : up, first ? strange : down, bottom}, {strange, charm, bottom});
  } else if (std::ranges::any_of(ids, isLepton)) {
    nameByUse({up, charm}, {up, charm});
    nameByUse({down, strange, bottom}, {down, strange, bottom});
  } else {
    nameByUse({up, down, strange, charm, bottom}, {up, down, strange, charm, bottom});
  }
  return names;
}

struct StandardForm {
  Ids key;   ///< the legs, renamed: equal keys mean equal matrix elements
  Ids legs;  ///< in the key's order, under their own names
};

StandardForm standardForm(Ids ids) {
  const std::array<int, top> names = standardNames(ids);
  const auto renamed = [&](int id) {
    if (isLepton(id)) {
      return id - sign(id) * 2 * leptonGeneration(id);
    }
    return isLightQuark(id) ? sign(id) * names[std::abs(id)] : id;
  };
  static constexpr std::array finalOrder{-11, 11, 12, -12, 6, -6, 2, -2, 1, -1, 3, -3, 4, -4, 5, -5, gluon};
  std::ranges::sort(ids.begin() + 2, ids.end(), {},
                    [&](int id) { return std::ranges::find(finalOrder, renamed(id)); });
  Ids key = ids;
  std::ranges::transform(key, key.begin(), renamed);
  return {std::move(key), std::move(ids)};
}

Ids conjugated(Ids ids) {
  std::ranges::transform(ids, ids.begin(), anti);
  return ids;
}

class Groups {
public:
  void add(const Ids& ids) {
    if (join(ids, false, false) || join(ids, true, false) || join(ids, false, true) ||
        join(ids, true, true)) {
      return;
    }
    const StandardForm form = standardForm(ids);
    places_.emplace(form.key, all.size());
    all.push_back({form.legs, {{form.legs, false, false}}});
  }

  std::vector<SubprocessGroup> all;

private:
  bool join(Ids ids, bool swapsBeams, bool conjugate) {
    if (swapsBeams) {
      std::swap(ids[0], ids[1]);
    }
    const StandardForm form = standardForm(conjugate ? conjugated(ids) : ids);
    const auto place = places_.find(form.key);
    if (place == places_.end()) {
      return false;
    }
    all[place->second].members.push_back(
        {conjugate ? conjugated(form.legs) : form.legs, swapsBeams, conjugate});
    return true;
  }

  std::map<Ids, std::size_t> places_;
};

}  // namespace

std::vector<SubprocessGroup> groupSubprocesses(const std::vector<std::vector<int>>& subprocesses) {
  Groups groups;
  for (const Ids& ids : subprocesses) {
    groups.add(ids);
  }
  return std::move(groups.all);
}

}  // namespace bt::detail
