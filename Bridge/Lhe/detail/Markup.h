#pragma once

// As much of XML as LHE files need. Many of them are not well-formed, so a strict parser would not do.

#include <optional>
#include <string>
#include <string_view>

#include "Bridge/Lhe/Records.h"

namespace bt::lhe::detail {

inline constexpr std::string_view blanks = " \t\r\n";

/// `part` must lie within `whole`.
std::ptrdiff_t linesBefore(std::string_view part, std::string_view whole);

/// For any place. Bytes that XML cannot hold become '?'.
std::string escaped(std::string_view text);
/// For the text between tags, where quotes and line breaks may stay.
std::string escapedText(std::string_view text);
std::string unescaped(std::string_view text);

struct Tag {
  std::string_view name;  ///< with the '/' of a closing tag
  std::string_view inside;
  std::string_view textAfter;  ///< up to the next '<'

  /// Those with plain names, each once. Throws InputError if there are too many.
  Attributes attributes() const;
};

/// Takes everything up to the end of the next tag off `text`. A '<' that starts no tag is passed over.
std::optional<Tag> takeTag(std::string_view& text);

/// Where `<name` starts a tag of just that name; npos if nowhere.
std::size_t findTag(std::string_view text, std::string_view name);

/// Empty if it is absent.
std::string valueOf(const Attributes& attributes, std::string_view name);

/// Takes comments out of a file's lines, and escapes CDATA and `#` lines, so that only real tags are left.
class CommentFilter {
public:
  /// The result lasts until the next call, and no longer than `line`.
  std::string_view filter(std::string_view line);

private:
  std::string_view closer_;  // of the comment or CDATA section that is open
  std::string kept_;
};

}  // namespace bt::lhe::detail
