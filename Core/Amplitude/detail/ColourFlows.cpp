#include "Core/Amplitude/detail/ColourFlows.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace bt::amplitude {
namespace {

constexpr double colourCount = 3;

FlowSum merged(FlowSum terms) {
  std::ranges::stable_sort(terms, {}, &WeightedFlow::flow);
  FlowSum sum;
  for (const WeightedFlow& term : terms) {
    if (!sum.empty() && sum.back().flow == term.flow) {
      sum.back().coefficient += term.coefficient;
    } else {
      sum.push_back(term);
    }
  }
  std::erase_if(sum, [](const WeightedFlow& term) { return std::abs(term.coefficient) < 1e-12; });
  return sum;
}

Flow emptyFlow() {
  Flow flow;
  flow.fill(noParton);
  return flow;
}

/// tr(t_1 [t_2, [t_3, ... t_n]]): each gluon between the ends stands before or after those that follow it.
FlowSum gluonFactor(const Ordering& ordering, int count) {
  FlowSum sum;
  for (unsigned after = 0; after < 1U << (count - 2); ++after) {
    Flow flow = emptyFlow();
    std::uint8_t front = ordering[0];
    std::uint8_t back = ordering[0];
    for (int place = 1; place < count - 1; ++place) {
      const std::uint8_t gluon = ordering[place];
      if ((after >> (place - 1) & 1) != 0) {
        flow[gluon] = back;
        back = gluon;
      } else {
        flow[front] = gluon;
        front = gluon;
      }
    }
    flow[front] = ordering[count - 1];
    flow[ordering[count - 1]] = back;
    sum.push_back({flow, std::popcount(after) % 2 == 0 ? 1.0 : -1.0});
  }
  return sum;
}

/// A term of a colour factor, read up to some place in the ordering.
struct PartialTerm {
  WeightedFlow term;
  std::array<std::uint8_t, mostPartons / 2> tails{};  ///< the last colour on each line that is still open
};

/// The ordering is a word of nested brackets. A gluon attaches to each line that encloses it. So does a line
/// when it opens, through a gluon of its own and with a minus sign.
FlowSum quarkFactor(const Legs& legs, const Primitive& primitive, Colours colours) {
  const Ordering& ordering = primitive.ordering;
  std::vector<PartialTerm> terms{{{emptyFlow(), 1.0 * legs.pairings[primitive.pairing].sign}, {ordering[0]}}};
  int depth = 1;
  for (int place = 1; place < legs.partonCount(); ++place) {
    const std::uint8_t parton = ordering[place];
    const Leg& leg = legs.partons[parton];
    std::vector<PartialTerm> next;
    for (const PartialTerm& before : terms) {
      if (leg.isGluon()) {
        for (int line = 0; line < depth; ++line) {
          PartialTerm& after = next.emplace_back(before);
          after.term.flow[after.tails[line]] = parton;
          after.tails[line] = parton;
        }
      } else if (leg.opensLine()) {
        for (int line = 0; line < depth; ++line) {
          PartialTerm& after = next.emplace_back(before);
          after.tails[depth] = before.tails[line];
          after.tails[line] = parton;
          after.term.coefficient *= -1;
        }
        if (colours == Colours::exact) {
          PartialTerm& after = next.emplace_back(before);
          after.tails[depth] = parton;
          after.term.coefficient *= depth / colourCount;
        }
      } else {
        next.emplace_back(before).term.flow[before.tails[depth - 1]] = parton;
      }
    }
    terms = std::move(next);
    depth += leg.isGluon() ? 0 : leg.opensLine() ? 1 : -1;
  }
  FlowSum sum;
  for (const PartialTerm& partial : terms) {
    sum.push_back(partial.term);
  }
  return sum;
}

}  // namespace

FlowSum colourFactor(const Legs& legs, const Primitive& primitive, Colours colours) {
  return merged(legs.quarkLines() == 0 ? gluonFactor(primitive.ordering, legs.gluons)
                                       : quarkFactor(legs, primitive, colours));
}

FlowSum projectGluons(const Legs& legs, FlowSum sum) {
  if (legs.quarkLines() == 0) {
    return sum;  // commutators have no U(1) part
  }
  for (int gluon = 0; gluon < legs.gluons; ++gluon) {
    for (WeightedFlow singlet : FlowSum{sum}) {
      std::swap(*std::ranges::find(singlet.flow, gluon), singlet.flow[gluon]);
      singlet.coefficient /= -colourCount;
      sum.push_back(singlet);
    }
    sum = merged(std::move(sum));
  }
  return sum;
}

double overlap(const FlowSum& sum, const Flow& flow) {
  Flow back{};
  unsigned coloured = 0;
  for (int parton = 0; parton < mostPartons; ++parton) {
    if (flow[parton] != noParton) {
      back[flow[parton]] = parton;
      coloured |= 1U << parton;
    }
  }
  double total = 0;
  for (const WeightedFlow& term : sum) {
    double product = term.coefficient;
    for (unsigned unseen = coloured; unseen != 0; product *= colourCount) {
      for (int parton = std::countr_zero(unseen); (unseen >> parton & 1) != 0;
           parton = back[term.flow[parton]]) {
        unseen ^= 1U << parton;
      }
    }
    total += product;
  }
  return total;
}

}  // namespace bt::amplitude
