#pragma once

#include <filesystem>
#include <map>

#include "Bridge/Lhapdf/detail/Lines.h"

namespace bt::detail::lhapdf {

/// The keys of a set and of one member, in the part of YAML that sets use: `key: value`, where the value is a
/// plain or quoted scalar or a list in either style, and may go on over further lines. Keys and choices may
/// be in any letter case. A key without a value counts as absent; one without a fallback is required.
class Metadata {
public:
  explicit Metadata(const std::filesystem::path& info);
  /// Reads a member's header with its closing separator.
  void overrideFrom(Lines& member);

  bool has(const std::string& key) const;
  /// One of `valid`, which are in lower case.
  std::string choice(const std::string& key, const std::vector<std::string>& valid,
                     const std::string& fallback) const;
  int integer(const std::string& key, int lowest, int highest, std::optional<int> fallback = {}) const;
  double real(const std::string& key, double lowest, double highest,
              std::optional<double> fallback = {}) const;
  std::vector<double> reals(const std::string& key) const;
  /// In lower case.
  std::string word(const std::string& key, const std::string& fallback) const;

  /// Throws InputError at the key's line, or at the .info file if there is none.
  [[noreturn]] void fail(const std::string& key, const std::string& cause) const;

private:
  struct Entry {
    std::string value, place;
  };

  /// Whether a separator ended the keys.
  bool read(Lines& lines);
  std::string_view valueOf(const std::string& key) const;

  std::string info_;
  std::map<std::string, Entry> entries_;
};

}  // namespace bt::detail::lhapdf
