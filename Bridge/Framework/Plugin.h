#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>

#include "Bridge/Framework/Analyser.h"
#include "Bridge/Framework/Module.h"
#include "Bridge/Framework/Streams.h"
#include "Bridge/Framework/Writer.h"
#include "Core/Base/Catalog.h"

namespace bt {

/// Internal: rises whenever plugins have to be compiled again.
inline constexpr int pluginAbiVersion = 2;

enum class ModuleKind { source, producer, filter, analyser, writer };  ///< internal

/// Internal: the catalog's entry for a type of module.
struct ModuleType {
  static constexpr const char* kind = "module type";

  ModuleKind moduleKind;
  std::string help;
  /// Makes a default Config and declares its keys.
  std::function<std::shared_ptr<void>(Schema&)> describe;
  std::function<std::unique_ptr<ModuleBase>(const void* config, Ports&, Setup&)> make;

  template <class M>
  static constexpr ModuleKind kindOf() {
    if constexpr (std::is_base_of_v<Source, M>) {
      return ModuleKind::source;
    } else if constexpr (std::is_base_of_v<Filter, M>) {
      return ModuleKind::filter;
    } else if constexpr (std::is_base_of_v<AnalyserBase, M>) {
      return ModuleKind::analyser;
    } else if constexpr (std::is_base_of_v<Writer, M>) {
      return ModuleKind::writer;
    } else {
      static_assert(std::is_base_of_v<Module, M>);
      return ModuleKind::producer;
    }
  }

  template <class M>
  static ModuleType of(const std::string& help) {
    using Config = typename M::Config;
    const auto describe = [](Schema& schema) {
      auto config = std::make_shared<Config>();
      config->describe(schema);
      return config;
    };
    const auto make = [](const void* config, Ports& ports, Setup& setup) -> std::unique_ptr<ModuleBase> {
      if constexpr (std::is_constructible_v<M, const Config&, Ports&, Setup&>) {
        return std::make_unique<M>(*static_cast<const Config*>(config), ports, setup);
      } else {
        return std::make_unique<M>(*static_cast<const Config*>(config), ports);
      }
    };
    return {kindOf<M>(), help, describe, make};
  }
};

/// What a plugin adds to a job. The products of Core/Data are there from the start.
class Registry {
public:
  explicit Registry(Catalogs& catalogs) : catalogs_{&catalogs} {}

  template <class M>
  void addModule(const std::string& type, const std::string& help) {
    catalogs_->add(type, ModuleType::of<M>(help));
  }

  /// Several plugins may add the same set-up item, or the same product type.
  template <class T>
  void addSetup() {
    addOnce(T::setupName, SetupType::of<T>());
  }
  template <class P>
  void addProduct() {
    addOnce(P::typeName, ProductType::of<P>());
  }

  /// For standard functions, detectors and anything else that is chosen by name.
  Catalogs& catalogs() { return *catalogs_; }

private:
  template <class Entry>
  void addOnce(const std::string& name, Entry entry) {
    if (std::ranges::count(catalogs_->names<Entry>(), name) == 0) {
      catalogs_->add(name, std::move(entry));
    }
  }

  Catalogs* catalogs_;
};

/// Internal: what a plugin's one exported function returns. The version stays first, whatever else changes.
struct PluginEntry {
  int abiVersion;
  void (*addTo)(Registry&);
};

}  // namespace bt

/// Defines a plugin's entry point, outside any namespace:
///   BUNCHTRAIN_PLUGIN(registry) { registry.addModule<TrackSelector>("TrackSelector", "Keeps hard tracks"); }
#define BUNCHTRAIN_PLUGIN(registry)                                                                \
  static void bunchtrainAddTo(::bt::Registry&);                                                    \
  extern "C" __attribute__((visibility("default"))) const ::bt::PluginEntry* bunchtrain_plugin() { \
    static constexpr ::bt::PluginEntry entry{::bt::pluginAbiVersion, bunchtrainAddTo};             \
    return &entry;                                                                                 \
  }                                                                                                \
  static void bunchtrainAddTo(::bt::Registry&(registry))
