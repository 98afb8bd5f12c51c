#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "Bridge/Framework/Schema.h"
#include "Core/Base/Catalog.h"
#include "Core/Compute/Device.h"
#include "Core/Compute/Executor.h"

namespace bt {

class Setup;

/// Internal: the catalog's entry for a set-up item.
struct SetupType {
  static constexpr const char* kind = "set-up";

  /// Makes a default Config and declares its keys.
  std::function<std::shared_ptr<void>(Schema&)> describe;
  std::function<std::shared_ptr<const void>(const void* config, Setup&)> make;

  template <class T>
  static SetupType of() {
    using Config = typename T::Config;
    return {[](Schema& schema) {
              auto config = std::make_shared<Config>();
              config->describe(schema);
              return config;
            },
            [](const void* config, Setup& setup) {
              return std::make_shared<const T>(*static_cast<const Config*>(config), setup);
            }};
  }
};

/// What the constructors of modules and of set-up items can ask of their job. Whatever it returns outlives
/// the modules.
class Setup {
public:
  virtual ~Setup() = default;

  /// Builds the item on the first call. It is something constant that modules share, configured by
  /// `setup.<name>` in the job. Its class has `static constexpr const char* setupName`, a `Config` with
  /// `describe(Schema&)`, and a constructor from `(const Config&, Setup&)`.
  template <class T>
  const T& get() {
    return *static_cast<const T*>(item(T::setupName, SetupType::of<T>()));
  }

  virtual const Catalogs& catalogs() const = 0;
  virtual const Device& device() const = 0;
  /// The job's threads.
  virtual const Executor& executor() const = 0;
  virtual std::uint64_t seed() const = 0;

protected:
  virtual const void* item(const std::string& name, const SetupType& type) = 0;  ///< internal
};

}  // namespace bt
