#include "Bridge/Hdf5/detail/Disk.h"

#include <fcntl.h>
#include <unistd.h>
#if __has_include(<H5FDdevelop.h>)
#include <H5FDdevelop.h>
#endif

#include <algorithm>
#include <cerrno>
#include <limits>
#include <new>
#include <system_error>

#include "Core/Base/Error.h"

namespace bt::hdf5::detail {

/// The callbacks of an HDF5 file driver. Its files are ordinary ones, which need no driver to be read.
struct DiskDriver {
  struct Settings {
    Disk* disk;
  };

  struct File {
    H5FD_t common;  // the library's part, which comes first
    Disk* disk;
    haddr_t allocated;
  };

  static File& of(H5FD_t* file) { return *reinterpret_cast<File*>(file); }
  static const File& of(const H5FD_t* file) { return *reinterpret_cast<const File*>(file); }

  static H5FD_t* open(const char* /*name*/, unsigned /*flags*/, hid_t access, haddr_t /*largest*/) {
    const auto* settings = static_cast<const Settings*>(H5Pget_driver_info(access));
    return reinterpret_cast<H5FD_t*>(new (std::nothrow) File{{}, settings->disk, 0});
  }

  static herr_t write(H5FD_t* file, H5FD_mem_t /*kind*/, hid_t /*transfer*/, haddr_t at, std::size_t size,
                      const void* from) {
    try {
      of(file).disk->write(at, {static_cast<const std::byte*>(from), size});
      return 0;
    } catch (const std::bad_alloc&) {
      return -1;
    }
  }

  static H5FD_class_t description() {
    H5FD_class_t driver{};
#ifdef H5FD_CLASS_VERSION
    driver.version = H5FD_CLASS_VERSION;
    driver.value = 510;  // of the range for drivers that are not published
#endif
    driver.name = "bunchtrain";
    driver.maxaddr = std::numeric_limits<off_t>::max();
    driver.fc_degree = H5F_CLOSE_WEAK;
    driver.fapl_size = sizeof(Settings);
    driver.open = open;
    driver.close = [](H5FD_t* file) {
      delete &of(file);
      return 0;
    };
    driver.query = [](const H5FD_t*, unsigned long* features) {
      *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_AGGREGATE_SMALLDATA;
      return 0;
    };
    driver.get_eoa = [](const H5FD_t* file, H5FD_mem_t) { return of(file).allocated; };
    driver.set_eoa = [](H5FD_t* file, H5FD_mem_t, haddr_t end) {
      of(file).allocated = end;
      return 0;
    };
    driver.get_eof = [](const H5FD_t* file, H5FD_mem_t) -> haddr_t { return of(file).disk->size_; };
    driver.read = [](H5FD_t* file, H5FD_mem_t, hid_t, haddr_t at, std::size_t size, void* to) {
      of(file).disk->read(at, {static_cast<std::byte*>(to), size});
      return 0;
    };
    driver.write = write;
    driver.truncate = [](H5FD_t* file, hid_t, hbool_t) {
      of(file).disk->resize(of(file).allocated);
      return 0;
    };
    return driver;
  }
};

Disk::Disk(const std::string& path)
    : path_{path},
      descriptor_{::open(path.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)},
      failure_{descriptor_ < 0 ? errno : 0} {
  check();
}

Disk::~Disk() {
  if (descriptor_ >= 0) {
    ::close(descriptor_);
  }
  if (driver_ >= 0) {
    const Lock lock;
    H5FDunregister(driver_);
  }
}

void Disk::attachTo(hid_t access) {
  const H5FD_class_t description = DiskDriver::description();
  driver_ = checked(H5FDregister(&description));
  const DiskDriver::Settings settings{this};
  checked(H5Pset_driver(access, driver_, &settings));
}

void Disk::check() const {
  if (failure_ != 0) {
    throw Error(concat(path_, ": cannot be written: ", std::generic_category().message(failure_)));
  }
}

void Disk::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0 && failure_ == 0) {
    failure_ = errno;
  }
  check();
}

void Disk::read(std::uint64_t position, std::span<std::byte> to) {
  std::size_t done = 0;
  while (done < to.size()) {
    const ssize_t got =
        ::pread(descriptor_, &to[done], to.size() - done, static_cast<off_t>(position + done));
    if (got > 0) {
      done += got;
    } else if (got == 0 || errno != EINTR) {
      failure_ = got < 0 && failure_ == 0 ? errno : failure_;
      break;
    }
  }
  std::ranges::fill(to.subspan(done), std::byte{0});
  for (const auto& [start, bytes] : unwritten_) {
    const std::uint64_t begin = std::max(start, position);
    const std::uint64_t end = std::min<std::uint64_t>(start + bytes.size(), position + to.size());
    if (begin < end) {
      std::copy_n(&bytes[begin - start], end - begin, &to[begin - position]);
    }
  }
}

void Disk::write(std::uint64_t position, std::span<const std::byte> from) {
  size_ = std::max<std::uint64_t>(size_, position + from.size());
  while (failure_ == 0 && !from.empty()) {
    const ssize_t put = ::pwrite(descriptor_, from.data(), from.size(), static_cast<off_t>(position));
    if (put > 0) {
      from = from.subspan(put);
      position += put;
    } else if (put == 0 || errno != EINTR) {
      failure_ = put == 0 ? ENOSPC : errno;
    }
  }
  if (!from.empty()) {
    unwritten_.emplace_back(position, std::vector<std::byte>{from.begin(), from.end()});
  }
}

void Disk::resize(std::uint64_t size) {
  if (failure_ == 0 && size != size_ && ::ftruncate(descriptor_, static_cast<off_t>(size)) != 0) {
    failure_ = errno;
  }
  size_ = size;
}

}  // namespace bt::hdf5::detail
