#include "Bridge/Lhe/detail/Markup.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "Core/Base/Error.h"
#include "Core/Base/Text.h"

namespace bt::lhe::detail {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t mostAttributes = 200;
constexpr std::array<std::pair<char, std::string_view>, 5> entities{
    {{'<', "&lt;"}, {'>', "&gt;"}, {'&', "&amp;"}, {'"', "&quot;"}, {'\'', "&apos;"}}};

bool isLetter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

bool isPlainName(std::string_view name) {
  return !name.empty() && isLetter(name.front()) && std::ranges::all_of(name, [](char letter) {
    return isLetter(letter) || (letter >= '0' && letter <= '9') || letter == '-' || letter == '.';
  });
}

/// The length of the first character, in UTF-8; 0 if it is none that XML allows.
std::size_t characterLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) {
    return lead >= ' ' || blanks.find(text.front()) != npos ? 1 : 0;
  }
  const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < length) {
    return 0;
  }
  unsigned code = lead & (0x7fU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) {
      return 0;
    }
    code = code << 6 | (next & 0x3f);
  }
  const bool allowed = length == 4   ? code >= 0x10000 && code <= 0x10ffff
                       : length == 3 ? code >= 0x800 && code < 0xfffe && (code < 0xd800 || code > 0xdfff)
                                     : true;
  return allowed ? length : 0;
}

std::string escapedOnly(std::string_view text, std::string_view special) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = characterLength(text);
    if (special.find(text.front()) == npos) {
      result += length == 0 ? "?" : text.substr(0, length);
    } else if (const auto* entity =
                   std::ranges::find(entities, text.front(), [](auto& e) { return e.first; });
               entity != entities.end()) {
      result += entity->second;
    } else {
      result += "&#" + std::to_string(text.front()) + ";";
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

/// Takes the reference at the start of `text`. One that is unknown, or beyond ASCII, stays as it is.
char takeReference(std::string_view& text) {
  for (const auto& [letter, entity] : entities) {
    if (text.starts_with(entity)) {
      text.remove_prefix(entity.size());
      return letter;
    }
  }
  if (text.starts_with("&#")) {
    const bool hex = text.starts_with("&#x");
    const char* end = text.data() + text.size();
    int code = 0;
    const char* stop = std::from_chars(text.data() + (hex ? 3 : 2), end, code, hex ? 16 : 10).ptr;
    if (code > 0 && code < 0x80 && stop != end && *stop == ';') {
      text = {stop + 1, end};
      return static_cast<char>(code);
    }
  }
  text.remove_prefix(1);
  return '&';
}

/// The place of the '>' that ends the tag at the start of `text`, or of a '<' that shows it to be none.
std::size_t tagEnd(std::string_view text) {
  std::size_t at = text.find_first_of("<>\"'", 1);
  while (at != npos && text[at] != '<' && text[at] != '>') {
    at = text.find_first_of(text[at] == '"' ? "\"<" : "'<", at + 1);
    if (at != npos && text[at] != '<') {
      at = text.find_first_of("<>\"'", at + 1);
    }
  }
  return at;
}

}  // namespace

std::ptrdiff_t linesBefore(std::string_view part, std::string_view whole) {
  return std::count(whole.begin(), part.begin(), '\n');
}

std::string escaped(std::string_view text) {
  return escapedOnly(text, "<>&\"'\t\r\n");
}

std::string escapedText(std::string_view text) {
  return escapedOnly(text, "<>&");
}

std::string unescaped(std::string_view text) {
  std::string result;
  for (std::size_t at = 0; (at = text.find('&')) != npos;) {
    result += text.substr(0, at);
    text.remove_prefix(at);
    result += takeReference(text);
  }
  return result += text;
}

Attributes Tag::attributes() const {
  Attributes all;
  std::string_view rest = inside;
  for (std::size_t equals = 0; (equals = rest.find('=')) != npos;) {
    if (all.size() == mostAttributes) {
      throw InputError(concat("a tag has more than the limit of ", mostAttributes, " attributes"));
    }
    std::string_view key = trimmed(rest.substr(0, equals));
    key.remove_prefix(key.find_last_of(blanks) + 1);
    rest = trimmed(rest.substr(equals + 1));
    const bool quoted = rest.starts_with('"') || rest.starts_with('\'');
    const std::size_t end =
        std::min(quoted ? rest.find(rest[0], 1) : rest.find_first_of(blanks), rest.size());
    if (isPlainName(key) && std::ranges::count(all, key, &Attributes::value_type::first) == 0) {
      all.emplace_back(key, unescaped(rest.substr(0, end).substr(quoted ? 1 : 0)));
    }
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return all;
}

std::optional<Tag> takeTag(std::string_view& text) {
  for (std::size_t start = 0; (start = text.find('<')) != npos;) {
    text.remove_prefix(start);
    const std::size_t end = tagEnd(text);
    if (end == npos) {
      break;
    }
    if (text[end] == '<' || (!isLetter(text[1]) && text[1] != '/')) {
      text.remove_prefix(end);
      continue;
    }
    std::string_view whole = text.substr(1, end - 1);
    text.remove_prefix(end + 1);
    const bool isEmpty = whole.ends_with('/');
    whole.remove_suffix(isEmpty ? 1 : 0);
    const std::string_view name = whole.substr(0, whole.find_first_of(blanks));
    return Tag{name, whole.substr(name.size()), text.substr(0, isEmpty ? 0 : text.find('<'))};
  }
  text.remove_prefix(text.size());
  return std::nullopt;
}

std::size_t findTag(std::string_view text, std::string_view name) {
  for (std::size_t at = text.find('<'); at != npos; at = text.find('<', at + 1)) {
    const std::size_t after = at + 1 + name.size();
    // Attributes may follow on the next line, but a closing tag that ends its line is cut short.
    if (text.substr(at + 1).starts_with(name) &&
        (after == text.size() ? !name.starts_with('/')
                              : text[after] == '>' || blanks.find(text[after]) != npos)) {
      return at;
    }
  }
  return npos;
}

std::string valueOf(const Attributes& attributes, std::string_view name) {
  const auto found = std::ranges::find(attributes, name, &Attributes::value_type::first);
  return found == attributes.end() ? "" : found->second;
}

std::string_view CommentFilter::filter(std::string_view line) {
  constexpr std::string_view commentStart = "<!--", dataStart = "<![CDATA[", dataEnd = "]]>";
  if (closer_.empty()) {
    if (line.find('<') == npos) {
      return line;
    }
    if (line.starts_with('#')) {
      constexpr std::string_view eventEnd = "</event>";
      return line.ends_with(eventEnd) ? eventEnd : kept_ = escapedText(unescaped(line));
    }
  }
  kept_.clear();
  while (!line.empty()) {
    const std::size_t at = line.find(closer_.empty() ? "<!" : closer_);
    const std::string_view before = line.substr(0, at);
    line.remove_prefix(before.size());
    if (!closer_.empty()) {
      kept_ += closer_ == dataEnd ? escapedText(before) : " ";
      if (at != npos) {
        line.remove_prefix(std::exchange(closer_, {}).size());
      }
      continue;
    }
    kept_ += before;
    closer_ = line.starts_with(commentStart) ? "-->" : line.starts_with(dataStart) ? dataEnd : "";
    line.remove_prefix(std::min(line.size(), closer_ == dataEnd ? dataStart.size() : 2));
  }
  return kept_;
}

}  // namespace bt::lhe::detail
