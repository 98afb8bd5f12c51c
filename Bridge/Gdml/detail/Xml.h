#pragma once

#include <filesystem>
#include <memory_resource>
#include <span>
#include <string>
#include <string_view>

namespace bt::gdml {

/// Its text lives as long as the XmlStore.
struct XmlElement {
  std::string_view tag;
  std::span<const char*> attributes;  ///< names and values in turn
  const char* text = "";              ///< kept only for <expression>
  const char* file;
  int line;
  XmlElement* firstChild = nullptr;
  XmlElement* next = nullptr;

  /// Null if it is absent.
  const char* attribute(std::string_view name) const;
  std::string where() const;
};

/// Holds the trees of a file and of all that it includes, and keeps them within the limits together.
class XmlStore {
public:
  /// Returns the root. `from` is the element that names the file, if any does.
  const XmlElement& read(const std::filesystem::path& file, const XmlElement* from = nullptr);
  /// Of all files, unpacked.
  std::size_t bytes() const { return bytes_; }

private:
  class Parser;

  const char* keep(std::string_view text);

  std::pmr::monotonic_buffer_resource memory_;
  std::size_t bytes_ = 0;
  std::size_t keptBytes_ = 0;
  std::size_t files_ = 0;
};

/// The file that `name` means when it stands in `includer`. Throws InputError unless that is a local one.
std::filesystem::path localFile(std::string_view name, const std::filesystem::path& includer,
                                const std::string& where);

}  // namespace bt::gdml
