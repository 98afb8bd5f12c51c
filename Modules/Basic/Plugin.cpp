#include "Bridge/Framework/Plugin.h"

#include "Modules/Basic/CountFilter.h"
#include "Modules/Basic/Empty.h"
#include "Modules/Basic/Prescale.h"
#include "Modules/Basic/WeightSum.h"

BUNCHTRAIN_PLUGIN(registry) {
  registry.addModule<bt::EmptySource>("EmptySource", "Events with no products");
  registry.addModule<bt::Empty>("Empty", "Does nothing; measures the framework's own cost");
  registry.addModule<bt::Prescale>("Prescale", "Keeps every n-th event, by its number");
  registry.addModule<bt::CountFilter>("CountFilter", "Keeps events by the number of rows in a product");
  registry.addModule<bt::WeightSum>("WeightSum", "Sums the weights of the events that reach it");
}
