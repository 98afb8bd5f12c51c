#include "Core/Process/detail/Subprocesses.h"

#include <algorithm>
#include <array>
#include <set>

#include "Core/Base/Error.h"
#include "Core/Process/detail/Flavours.h"

namespace bt::detail {
namespace {

using namespace flavour;
using namespace pdg;
using Ids = std::vector<int>;
using Legs = std::vector<NamedLeg>;
/// Incoming less outgoing quarks, by PDG code.
using NetQuarks = std::array<int, top + 1>;

int direction(std::size_t leg) {
  return leg < 2 ? 1 : -1;
}

/// Whether some choice of particles conserves an additive quantum number.
template <class Number>
bool canConserve(const Legs& legs, Number numberOf) {
  std::set<int> totals{0};
  for (std::size_t leg = 0; leg < legs.size(); ++leg) {
    std::set<int> next;
    for (const int total : totals) {
      for (const int id : legs[leg].choices) {
        next.insert(total + direction(leg) * numberOf(id));
      }
    }
    totals = std::move(next);
  }
  return totals.contains(0);
}

/// The three lepton numbers, as digits of one number.
int leptonNumbers(int id) {
  return isLepton(id) ? sign(id) * (1 << (5 * leptonGeneration(id))) : 0;
}

void checkQuantumNumbers(const Legs& legs) {
  if (!canConserve(legs, threeCharge)) {
    throw InputError{"electric charge is not conserved"};
  }
  if (!canConserve(legs, leptonNumbers)) {
    throw InputError{"the lepton number of each generation is not conserved"};
  }
  if (!canConserve(legs, [](int id) { return isQuark(id) ? sign(id) : 0; })) {
    throw InputError{"baryon number is not conserved"};
  }
  if (std::ranges::count_if(legs, [](const NamedLeg& leg) { return isLepton(leg.choices.front()); }) > 2) {
    throw InputError{"four or more leptons are not supported; the limit is one pair"};
  }
}

/// Goes through the choices for all legs but the jets. Flavour conservation then fixes the jets, up to gluons
/// and pairs of a quark and its antiquark.
class Search {
public:
  explicit Search(const Legs& legs) {
    for (std::size_t leg = 0; leg < legs.size(); ++leg) {
      if (leg >= 2 && legs[leg].choices.size() > 1 && legs[leg].choices.back() == gluon) {
        jetChoices_ = legs[leg].choices;
      } else {
        others_.push_back(legs[leg]);
      }
    }
    legCount_ = legs.size();
    choose({});
  }

  std::vector<Ids> found;
  bool needsLoop = false;

private:
  void choose(Ids ids) {
    if (ids.size() == others_.size()) {
      coupleLeptons(ids);
      return;
    }
    const Ids& choices = others_[ids.size()].choices;
    ids.emplace_back();
    for (const int id : choices) {
      ids.back() = id;
      choose(ids);
    }
  }

  void coupleLeptons(const Ids& ids) {
    NetQuarks net{};
    int leptons = 0;
    int bosonCharge = 0;  // that the quarks give up
    for (std::size_t leg = 0; leg < ids.size(); ++leg) {
      if (const int id = ids[leg]; isQuark(id)) {
        net[std::abs(id)] += direction(leg) * sign(id);
      } else {
        leptons += direction(leg) * leptonNumbers(id);
        bosonCharge -= direction(leg) * threeCharge(id) / 3;
      }
    }
    if (leptons != 0) {
      return;
    }
    if (bosonCharge == 0) {
      balanceWithJets(ids, net);
      return;
    }
    for (const int upType : {up, charm}) {
      NetQuarks afterW = net;
      afterW[upType] -= bosonCharge;
      afterW[upType - 1] += bosonCharge;
      balanceWithJets(ids, afterW);
    }
  }

  void balanceWithJets(Ids ids, const NetQuarks& net) {
    for (int quark = down; quark <= top; ++quark) {
      if (net[quark] != 0 && std::ranges::count(jetChoices_, quark) == 0) {
        return;
      }
      ids.insert(ids.end(), std::abs(net[quark]), sign(net[quark]) * quark);
    }
    if (ids.size() <= legCount_) {
      addPairs(ids, 0);
    }
  }

  void addPairs(const Ids& ids, std::size_t firstChoice) {
    if (std::ranges::any_of(ids, isLepton) && std::ranges::none_of(ids, isQuark)) {
      needsLoop = true;
    } else {
      found.emplace_back(ids).resize(legCount_, gluon);
    }
    if (ids.size() + 2 > legCount_) {
      return;
    }
    for (std::size_t choice = firstChoice; choice < jetChoices_.size(); ++choice) {
      if (const int quark = jetChoices_[choice]; quark > 0 && quark != gluon) {
        Ids longer = ids;
        longer.insert(longer.end(), {quark, -quark});
        addPairs(longer, choice);
      }
    }
  }

  Legs others_;
  Ids jetChoices_;
  std::size_t legCount_ = 0;
};

}  // namespace

std::vector<std::vector<int>> findSubprocesses(const std::vector<NamedLeg>& legs) {
  checkQuantumNumbers(legs);
  Search search{legs};
  if (search.found.empty()) {
    throw InputError{search.needsLoop
                         ? "there is no tree diagram, since leptons couple to gluons only through quarks"
                         : "this change of quark flavour is not supported: only a W that is tied to a lepton "
                           "pair changes flavour, between u and d or between c and s"};
  }
  return std::move(search.found);
}

}  // namespace bt::detail
