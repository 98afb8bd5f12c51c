#include "Core/Base/SharedLibrary.h"

#include <dlfcn.h>

#include <filesystem>

#include "Core/Base/Error.h"

namespace bt {

std::string libraryFolder() {
  static constexpr char insideThisLibrary = 0;
  Dl_info library{};
  if (dladdr(&insideThisLibrary, &library) == 0) {
    throw Error("cannot tell where the bunchtrain libraries are");
  }
  return std::filesystem::canonical(library.dli_fname).parent_path();
}

std::string shippedDataFile(const std::string& name) {
  return (std::filesystem::path{libraryFolder()} / "../share/bunchtrain/data" / name).lexically_normal();
}

SharedLibrary::SharedLibrary(const std::string& path) : handle_{dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)} {
  if (handle_ == nullptr) {
    throw Error(dlerror());  // NOLINT(concurrency-mt-unsafe): glibc keeps this text per thread
  }
}

void* SharedLibrary::address(const char* name) const {
  return dlsym(handle_, name);
}

}  // namespace bt
