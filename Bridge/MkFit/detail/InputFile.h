#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace bt::mkfit::detail {

/// A regular file that threads read at once, each at its own position. Failures throw InputError.
class InputFile {
public:
  explicit InputFile(const std::string& path);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile();

  const std::string& path() const { return path_; }
  std::int64_t size() const { return size_; }

  void read(std::int64_t position, std::span<std::byte> to) const;

  template <class Record>
  Record read(std::int64_t position) const {
    Record record{};
    read(position, std::as_writable_bytes(std::span{&record, 1}));
    return record;
  }

private:
  std::string path_;
  int descriptor_;
  std::int64_t size_ = 0;
};

}  // namespace bt::mkfit::detail
