#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "Bridge/Hdf5/detail/Library.h"

namespace bt::hdf5::detail {

/// The storage under a new HDF5 file, on which no write seems to fail.
///
/// After a failed write the library can no longer close the file, and crashes when the process exits. So the
/// first failure is only noted, and later writes go to memory. The owner calls check() after each step and
/// gives up, which bounds that memory.
class Disk {
public:
  /// Creates or empties the file. Throws Error.
  explicit Disk(const std::string& path);
  Disk(const Disk&) = delete;
  Disk& operator=(const Disk&) = delete;
  ~Disk();

  /// Makes a file-access list use this disk, which must outlive the file.
  void attachTo(hid_t access);

  /// Throws Error, with the system's reason, if anything has failed.
  void check() const;
  /// For when the library has closed the file. Throws like check().
  void close();

private:
  friend struct DiskDriver;

  void read(std::uint64_t position, std::span<std::byte> to);
  void write(std::uint64_t position, std::span<const std::byte> from);
  void resize(std::uint64_t size);

  std::string path_;
  int descriptor_;
  int failure_;  // an errno
  std::uint64_t size_ = 0;
  std::vector<std::pair<std::uint64_t, std::vector<std::byte>>> unwritten_;
  hid_t driver_ = H5I_INVALID_HID;
};

}  // namespace bt::hdf5::detail
