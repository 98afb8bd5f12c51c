#include "Bridge/Framework/Plugin.h"

#include "Modules/Reconstruction/Finders.h"
#include "Modules/Reconstruction/Validators.h"

BUNCHTRAIN_PLUGIN(registry) {
  registry.addSetup<bt::DetectorSetup>();
  registry.addProduct<bt::V0s>();
  registry.addProduct<bt::CaloClusters>();
  registry.addModule<bt::V0FinderModule>("V0Finder", "Finds neutral particles that decay into two tracks");
  registry.addModule<bt::CaloClusterer>("CaloClusterer", "Makes clusters of a calorimeter's hits");
  registry.addModule<bt::V0Validator>("V0Validator", "Efficiency, resolution and mass peak of V0s");
  registry.addModule<bt::CaloClusterValidator>(
      "CaloClusterValidator", "Efficiency and resolution of clusters, and the mass peak of their pairs");
}
