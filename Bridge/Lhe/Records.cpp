#include "Bridge/Lhe/Records.h"

#include <algorithm>
#include <map>

namespace bt::lhe {

std::vector<std::string> Run::weightIds() const {
  std::vector<std::string> ids(weights.size());
  std::ranges::transform(weights, ids.begin(), &Weight::id);
  return ids;
}

void Run::selectWeights(const std::vector<std::string>& ids) {
  std::map<std::string, Weight> known;
  for (const Weight& weight : weights) {
    known.emplace(weight.id, weight);
  }
  weights.clear();
  for (const std::string& id : ids) {
    weights.emplace_back(std::exchange(known[id], {})).id = id;  // an id that comes again gets no copy
  }
}

}  // namespace bt::lhe
