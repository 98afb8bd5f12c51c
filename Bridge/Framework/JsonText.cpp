// JSON to and from text. nlohmann/json does the parsing; a pre-scan supplies lines and trailing commas.

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "Bridge/Framework/Json.h"
#include "Bridge/Framework/detail/Files.h"
#include "Bridge/Framework/detail/JsonInternals.h"
#include "Core/Base/Error.h"

namespace bt {
namespace {

constexpr std::size_t deepestNesting = 64;

void appendUtf8(std::string& text, std::uint32_t code) {
  const int trailing = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  const std::uint32_t lead = trailing == 0 ? 0 : 0xff80 >> trailing;
  text += static_cast<char>(lead | code >> (6 * trailing));
  for (int byte = trailing - 1; byte >= 0; --byte) {
    text += static_cast<char>(0x80 | (code >> (6 * byte) & 0x3f));
  }
}

/// JSON starts with an ASCII character, so a zero byte gives UTF-16 away even without a byte-order mark.
std::string toUtf8(std::string_view bytes) {
  const bool big = bytes.starts_with("\xfe\xff") || (bytes.size() > 1 && bytes[0] == 0);
  const bool little = bytes.starts_with("\xff\xfe") || (bytes.size() > 1 && bytes[1] == 0);
  std::string text;
  if (big || little) {
    const auto unitAt = [&](std::size_t at) -> std::uint32_t {
      return static_cast<unsigned char>(bytes[at + (big ? 0 : 1)]) << 8 |
             static_cast<unsigned char>(bytes[at + (big ? 1 : 0)]);
    };
    for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
      std::uint32_t code = unitAt(at);
      if (code >> 10 == 0xd800 >> 10 && at + 3 < bytes.size()) {
        at += 2;
        code = 0x10000 + ((code & 0x3ff) << 10) + (unitAt(at) & 0x3ff);
      }
      appendUtf8(text, code);
    }
  } else {
    text = bytes;
  }
  return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

/// Blanks comments and trailing commas, and returns the line of each key and value, in order.
std::vector<int> prescan(std::string& text, const std::string& name) {
  std::vector<int> lines;
  int line = 1;
  std::size_t at = 0;
  std::size_t openComma = std::string::npos;
  bool afterValue = false;
  const auto endOf = [&](std::size_t found) { return std::min(found, text.size()); };
  const auto blankUpTo = [&](std::size_t end) {
    for (; at < end; ++at) {
      const bool endsLine = text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n');
      line += endsLine ? 1 : 0;
      text[at] = endsLine ? '\n' : ' ';
    }
  };
  while (at < text.size()) {
    const char letter = text[at];
    if (letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n') {
      blankUpTo(at + 1);
    } else if (letter == '\0') {
      throw InputError(concat(name, ":", line, ": this is not JSON: it holds a zero byte"));
    } else if (letter == '#' || text.compare(at, 2, "//") == 0) {
      blankUpTo(endOf(text.find_first_of("\r\n", at)));
    } else if (text.compare(at, 2, "/*") == 0) {
      const std::size_t end = text.find("*/", at + 2);
      if (end == std::string::npos) {
        throw InputError(concat(name, ":", line, ": this comment never ends"));
      }
      blankUpTo(end + 2);
    } else if (letter == ',' || letter == ':') {
      openComma = letter == ',' && afterValue ? at : std::string::npos;
      afterValue = false;
      ++at;
    } else if (letter == ']' || letter == '}') {
      if (openComma != std::string::npos) {
        text[std::exchange(openComma, std::string::npos)] = ' ';
      }
      afterValue = true;
      ++at;
    } else {
      if (lines.size() == JsonInternals::mostTokens) {
        throw InputError(concat(name, ":", line, ": more than the limit of ", JsonInternals::mostTokens,
                                " keys and values"));
      }
      lines.push_back(line);
      openComma = std::string::npos;
      afterValue = letter != '[' && letter != '{';
      ++at;
      if (letter == '"') {
        while (at < text.size() && text[at] != '"' && text[at] != '\n') {
          at += text[at] == '\\' ? 2 : 1;
        }
        ++at;
      } else if (afterValue) {
        at = endOf(text.find_first_of(" \t\r\n,:]}[{/#\"", at));
      }
    }
  }
  return lines;
}

/// Builds a Json from the parser's events.
class Builder final : public nlohmann::json_sax<nlohmann::json> {
public:
  Builder(const std::string& text, std::vector<int> lines, const JsonSource& source, bool numbered)
      : text_{text},
        lines_{std::move(lines)},
        source_{std::make_shared<JsonSource>(source)},
        numbered_{numbered} {}

  Json result() && { return std::move(root_); }

  bool null() override { return add({}); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return add(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return add(Json::list()); }
  bool end_object() override { return end_array(); }
  bool end_array() override {
    open_.pop_back();
    return true;
  }

  bool key(string_t& name) override {
    keyLine_ = nextLine();
    if (!open_.back().keys.insert(name).second) {
      fail(keyLine_, concat("the key ", JsonInternals::inWords(name), " appears twice in this object"));
    }
    if (open_.back().keys.size() > JsonInternals::mostKeys) {
      fail(keyLine_, concat("more than the limit of ", JsonInternals::mostKeys, " keys in one object"));
    }
    JsonInternals::members(*open_.back().json).push_back({name, {}});
    return true;
  }

  bool parse_error(std::size_t position, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    const auto read = std::string_view{text_}.substr(0, std::max<std::size_t>(position, 1) - 1);
    std::string cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.erase(0, dash != std::string::npos ? dash + 3 : cause.find("] ") + 2);
    // What the parser last read can be long, or binary.
    cause = cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 200));
    fail(1 + static_cast<int>(std::ranges::count(read, '\n')), "this is not valid JSON: " + cause);
  }

private:
  struct Container {
    Json* json;
    std::set<std::string> keys;
  };

  int nextLine() { return next_ < lines_.size() ? lines_[next_++] : 0; }

  [[noreturn]] void fail(int line, const std::string& cause) const {
    throw InputError(concat(source_->name, numbered_ ? concat(":", line) : "", ": ", cause));
  }

  bool add(Json value) {
    int line = nextLine();
    Json* slot = &root_;
    if (!open_.empty() && open_.back().json->isList()) {
      slot = &open_.back().json->elements().emplace_back();
    } else if (!open_.empty()) {
      slot = &JsonInternals::members(*open_.back().json).back().value;
      line = keyLine_;
    }
    *slot = std::move(value);
    JsonInternals::place(*slot, source_, numbered_ ? line : 0);
    if (slot->isList() || slot->isObject()) {
      if (open_.size() == deepestNesting) {
        fail(line, concat("nested deeper than the limit of ", deepestNesting));
      }
      open_.push_back({slot, {}});
    }
    return true;
  }

  const std::string& text_;
  std::vector<int> lines_;
  std::shared_ptr<const JsonSource> source_;
  bool numbered_;
  std::size_t next_ = 0;
  int keyLine_ = 0;
  Json root_;
  std::vector<Container> open_;
};

std::string scalarText(const Json& json) {
  if (json.isString()) {
    return nlohmann::json(json.asString()).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
  if (JsonInternals::isWhole(json)) {
    return json.asDouble() < 0 ? std::to_string(json.asInt()) : std::to_string(json.asUnsigned());
  }
  if (json.isNumber()) {
    return nlohmann::json(json.asDouble()).dump();
  }
  if (json.isBool()) {
    return json.asBool() ? "true" : "false";
  }
  return "null";
}

/// A negative depth means one line. A list of scalars always takes one line.
void print(const Json& json, int depth, std::string& text) {
  const auto isScalar = [](const Json& value) { return !value.isList() && !value.isObject(); };
  if (isScalar(json)) {
    text += scalarText(json);
    return;
  }
  const std::size_t size = json.isList() ? json.elements().size() : json.members().size();
  const bool flat =
      depth < 0 || size == 0 || (json.isList() && std::ranges::all_of(json.elements(), isScalar));
  const auto newLine = [&](int level) {
    return "\n" + std::string(2 * static_cast<std::size_t>(level), ' ');
  };
  text += json.isList() ? '[' : '{';
  for (std::size_t index = 0; index < size; ++index) {
    if (index > 0) {
      text += flat ? ", " : ",";
    }
    text += flat ? "" : newLine(depth + 1);
    text += json.isList() ? "" : scalarText(json.members()[index].key) + ": ";
    print(json.isList() ? json.elements()[index] : json.members()[index].value, flat ? -1 : depth + 1, text);
  }
  text += flat ? "" : newLine(depth);
  text += json.isList() ? ']' : '}';
}

}  // namespace

std::string Json::dump() const {
  std::string text;
  print(*this, -1, text);
  return text;
}

std::string Json::dumpIndented() const {
  std::string text;
  print(*this, 0, text);
  return text;
}

Json parseJson(std::string_view text, const JsonSource& source) {
  std::string clean = toUtf8(text);
  std::vector<int> lines = prescan(clean, source.name);
  const bool isOption = source.name.starts_with("--");  // a line number would say nothing there
  Builder builder{clean, std::move(lines), source, !isOption};
  nlohmann::json::sax_parse(clean, &builder);
  return std::move(builder).result();
}

Json readJsonFile(const std::string& path) {
  const std::string text = detail::readFile(path, JsonInternals::mostBytes);
  return parseJson(text, {path, std::filesystem::absolute(path).parent_path()});
}

}  // namespace bt
