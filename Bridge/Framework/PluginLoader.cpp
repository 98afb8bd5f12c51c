#include "Bridge/Framework/PluginLoader.h"

#include <filesystem>
#include <set>

#include "Bridge/Framework/Plugin.h"
#include "Core/Base/SharedLibrary.h"
#include "Core/Data/BeamSpot.h"
#include "Core/Data/EventInfo.h"
#include "Core/Data/HardInfo.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Particles.h"
#include "Core/Data/Tracks.h"

namespace bt {

namespace fs = std::filesystem;

Catalogs shippedCatalogs() {
  Catalogs catalogs;
  Registry registry{catalogs};
  registry.addProduct<Particles>();
  registry.addProduct<EventInfo>();
  registry.addProduct<HardInfo>();
  registry.addProduct<Hits>();
  registry.addProduct<HitMask>();
  registry.addProduct<HitTruth>();
  registry.addProduct<Seeds>();
  registry.addProduct<Tracks>();
  registry.addProduct<HitGroups>();
  registry.addProduct<BeamSpot>();

  std::set<fs::path> files;
  std::error_code noSuchFolder;
  for (const auto& file :
       fs::directory_iterator{fs::path{libraryFolder()} / "bunchtrain/plugins", noSuchFolder}) {
    if (file.path().extension() == ".so") {
      files.insert(file.path());
    }
  }
  for (const fs::path& file : files) {
    loadPlugin(file, catalogs);
  }
  return catalogs;
}

void loadPlugin(const std::string& path, Catalogs& catalogs) {
  try {
    auto* entryPoint = SharedLibrary{fs::absolute(path)}.function<const PluginEntry*()>("bunchtrain_plugin");
    if (entryPoint == nullptr) {
      throw InputError("this is no bunchtrain plugin: it lacks BUNCHTRAIN_PLUGIN");
    }
    const PluginEntry& entry = *entryPoint();
    if (entry.abiVersion != pluginAbiVersion) {
      throw InputError(concat("the plugin has ABI version ", entry.abiVersion, " and this program ",
                              pluginAbiVersion, "; compile it again"));
    }
    Registry registry{catalogs};
    entry.addTo(registry);
  } catch (const std::exception& error) {
    const std::string cause = error.what();
    throw InputError(cause.find(path) == std::string::npos ? concat(path, ": ", cause) : cause);
  }
}

}  // namespace bt
