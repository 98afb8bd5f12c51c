#pragma once

#include <string>

namespace bt {

/// The folder that holds the bunchtrain libraries: `lib` of the build tree or of the installed one.
std::string libraryFolder();

/// The path of a shipped table, given by its name under `external/data`.
std::string shippedDataFile(const std::string& name);

/// A library loaded at run time. Its code stays mapped for good, since objects that it made may outlive
/// this handle.
class SharedLibrary {
public:
  /// Throws Error, with the loader's reason, if the file cannot be loaded.
  explicit SharedLibrary(const std::string& path);

  /// The exported function of that name, or null.
  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(address(name));
  }

private:
  void* address(const char* name) const;

  void* handle_;
};

}  // namespace bt
