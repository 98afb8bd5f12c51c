#pragma once

#include <optional>
#include <vector>

#include "Bridge/TextStream/Descriptor.h"
#include "Bridge/TextStream/Gzip.h"
#include "Core/Base/Error.h"

namespace bt::stream {

/// The bytes cannot be unpacked. The message names no file, since the caller knows the place better.
class BadPacking : public InputError {
public:
  using InputError::InputError;
};

/// The contents of a file or pipe, which may be compressed by gzip whatever its name.
class ByteReader {
public:
  explicit ByteReader(const std::string& path, std::function<bool()> cancelled = {});

  const std::string& path() const { return file_.path(); }

  /// Returns the number of bytes, which is 0 only at the end. Throws BadPacking, or what Descriptor throws.
  std::size_t read(std::span<char> into);

private:
  bool readRaw();
  void detectCompression();

  Descriptor file_;
  std::vector<char> buffer_;
  std::string_view raw_;  // what is left in the buffer
  std::optional<Inflater> inflater_;
  bool started_ = false, ended_ = false;
};

}  // namespace bt::stream
