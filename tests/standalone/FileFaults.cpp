// Numbers the calls by which a single-threaded program changes files under FAULT_ROOT, and lists them in
// FAULT_LOG. Call number FAULT_AT, from 0, fails with ENOSPC, or kills the program if FAULT is "kill".

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>

// Under names of their own, since the C library's declarations vary.
extern "C" {
int faultyOpen(const char* path, int flags, ...) __asm__("open");
ssize_t faultyWrite(int file, const void* bytes, std::size_t count) __asm__("write");
ssize_t faultyPwrite(int file, const void* bytes, std::size_t count, off_t at) __asm__("pwrite");
int faultyFtruncate(int file, off_t size) __asm__("ftruncate");
int faultyFsync(int file) __asm__("fsync");
int faultyClose(int file) __asm__("close");
int faultyRename(const char* from, const char* to) __asm__("rename");
int faultyLink(const char* from, const char* to) __asm__("link");
int faultyMkdir(const char* path, mode_t mode) __asm__("mkdir");
int faultyRemove(const char* path) __asm__("remove");
}

namespace {

namespace fs = std::filesystem;

template <class Function>
Function* real(Function& /*faulty*/, const char* name) {
  return reinterpret_cast<Function*>(::dlsym(RTLD_NEXT, name));
}

std::string setting(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nobody sets any
  return value != nullptr ? value : "";
}

fs::path pathOf(int file) {
  std::error_code closed;
  return fs::read_symlink("/proc/self/fd/" + std::to_string(file), closed);
}

/// Whether the descriptor has been written to since it was last synced.
bool& isUnsynced(int file) {
  static std::array<bool, 1024> unsynced{};
  return unsynced.at(static_cast<unsigned>(file) % unsynced.size());
}

/// Whether this is the call to go wrong.
bool isDue(const char* call, const fs::path& given, const fs::path& target = {}) {
  static int calls = 0;
  const std::string path = given.empty() ? "" : fs::absolute(given).lexically_normal().string();
  if (!path.starts_with(setting("FAULT_ROOT") + "/") && path != setting("FAULT_ROOT")) {
    return false;
  }
  if (std::FILE* log = std::fopen(setting("FAULT_LOG").c_str(), "a")) {
    std::fprintf(log, "%s\t%s\t%s\n", call, path.c_str(), target.c_str());
    std::fclose(log);
  }
  return std::to_string(calls++) == setting("FAULT_AT");
}

int goWrong() {
  if (setting("FAULT") == "kill") {
    std::raise(SIGKILL);
  }
  errno = ENOSPC;
  return -1;
}

/// A disk that reports its failure late has lost what it seemed to take.
int loseHalf(const fs::path& path) {
  if (setting("FAULT") != "kill" && fs::is_regular_file(path)) {
    fs::resize_file(path, fs::file_size(path) / 2);
  }
  return goWrong();
}

}  // namespace

int faultyOpen(const char* path, int flags, ...) {
  if ((flags & O_CREAT) == 0) {
    return real(faultyOpen, "open")(path, flags);
  }
  std::va_list rest;
  va_start(rest, flags);
  const mode_t mode = va_arg(rest, mode_t);
  va_end(rest);
  return isDue("create", path) ? goWrong() : real(faultyOpen, "open")(path, flags, mode);
}

ssize_t faultyWrite(int file, const void* bytes, std::size_t count) {
  const bool due = isDue("write", pathOf(file));
  isUnsynced(file) = true;
  const ssize_t written = real(faultyWrite, "write")(file, bytes, due ? count / 2 : count);
  return due ? goWrong() : written;
}

ssize_t faultyPwrite(int file, const void* bytes, std::size_t count, off_t at) {
  const bool due = isDue("write", pathOf(file));
  isUnsynced(file) = true;
  const ssize_t written = real(faultyPwrite, "pwrite")(file, bytes, due ? count / 2 : count, at);
  return due ? goWrong() : written;
}

int faultyFtruncate(int file, off_t size) {
  return isDue("write", pathOf(file)) ? goWrong() : real(faultyFtruncate, "ftruncate")(file, size);
}

/// No power fails during a test, so the disk is spared the wait.
int faultyFsync(int file) {
  isUnsynced(file) = false;
  return isDue("sync", pathOf(file)) ? loseHalf(pathOf(file)) : 0;
}

int faultyClose(int file) {
  const fs::path path = isUnsynced(file) ? pathOf(file) : fs::path{};
  isUnsynced(file) = false;
  const int status = real(faultyClose, "close")(file);
  return !path.empty() && isDue("close", path) ? loseHalf(path) : status;
}

int faultyRename(const char* from, const char* to) {
  return isDue("rename", from, to) ? goWrong() : real(faultyRename, "rename")(from, to);
}

int faultyLink(const char* from, const char* to) {
  return isDue("link", to) ? goWrong() : real(faultyLink, "link")(from, to);
}

int faultyMkdir(const char* path, mode_t mode) {
  return isDue("create", path) ? goWrong() : real(faultyMkdir, "mkdir")(path, mode);
}

int faultyRemove(const char* path) {
  std::error_code missing;
  const bool there = fs::exists(fs::symlink_status(path, missing));
  return there && isDue("remove", path) ? goWrong() : real(faultyRemove, "remove")(path);
}
