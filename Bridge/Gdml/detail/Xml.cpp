#include "Bridge/Gdml/detail/Xml.h"

#define XML_DTD  // or older headers hide the limits on entities
#include <expat.h>

#include <algorithm>
#include <cstring>
#include <exception>
#include <memory>
#include <numeric>
#include <utility>
#include <vector>

#include "Bridge/Gdml/detail/Limits.h"
#include "Bridge/TextStream/ByteReader.h"

namespace bt::gdml {
namespace {

using ExpatParser = std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)>;

/// A file in pieces that grow, since Expat scans an unfinished token anew with each.
class Pieces {
public:
  Pieces(const std::string& path, std::string namedAt) : namedAt_{std::move(namedAt)} {
    try {
      file_ = std::make_unique<stream::ByteReader>(path);
    } catch (const InputError& error) {
      throw InputError(namedAt_ + error.what());
    }
  }

  /// Empty at the end.
  std::span<const char> next() {
    if (filled_ == buffer_.size()) {
      buffer_.resize(std::clamp(2 * filled_, std::size_t{1} << 14, std::size_t{8} << 20));
    }
    filled_ = 0;
    try {
      for (std::size_t count = 1; count > 0 && filled_ < buffer_.size(); filled_ += count) {
        count = file_->read(std::span{buffer_}.subspan(filled_));
      }
    } catch (const stream::BadPacking& error) {
      throw InputError(concat(namedAt_, file_->path(), ": ", error.what()));
    }
    return {buffer_.data(), filled_};
  }

private:
  std::string namedAt_;
  std::unique_ptr<stream::ByteReader> file_;
  std::vector<char> buffer_;
  std::size_t filled_ = 0;
};

}  // namespace

const char* XmlElement::attribute(std::string_view name) const {
  for (std::size_t index = 0; index < attributes.size(); index += 2) {
    if (std::strncmp(attributes[index], name.data(), name.size()) == 0 &&
        attributes[index][name.size()] == '\0') {
      return attributes[index + 1];
    }
  }
  return nullptr;
}

std::string XmlElement::where() const {
  return std::string{file} + ":" + std::to_string(line);
}

std::filesystem::path localFile(std::string_view name, const std::filesystem::path& includer,
                                const std::string& where) {
  if (name.size() > longestName) {
    throw InputError(concat(where, ": this file name is longer than the limit of ", longestName, " bytes"));
  }
  if (name.starts_with("file:///")) {
    name.remove_prefix(std::strlen("file://"));
  }
  if (name.find("://") != std::string_view::npos) {
    throw InputError(concat(where, ": '", name, "' is not a local file; only those can be included"));
  }
  std::filesystem::path file = (includer.parent_path() / name).lexically_normal();
  if (std::error_code ignored; !is_regular_file(file, ignored)) {
    throw InputError(
        concat(where, ": cannot include ", file.string(), ": it is missing or not a plain file"));
  }
  return file;
}

class XmlStore::Parser {
public:
  explicit Parser(XmlStore& store) : store_{store} {
    XML_Parser parser = expat_.get();
    XML_SetUserData(parser, this);
    XML_SetElementHandler(parser, &handle<&Parser::start>, &handle<&Parser::end>);
    XML_SetCharacterDataHandler(parser, &handle<&Parser::addText>);
    XML_SetSkippedEntityHandler(parser, &handle<&Parser::refuseEntity>);
    XML_SetExternalEntityRefHandler(
        parser, [](XML_Parser from, const char* context, const char* base, const char* name, const char*) {
          auto* self = static_cast<Parser*>(XML_GetUserData(from));
          handle<&Parser::include>(self, context, base, name);
          return self->failure_ ? 0 : 1;
        });
    // Files declare "ASCII" or a code page. Their other letters matter only in names, which are just
    // compared.
    XML_SetUnknownEncodingHandler(
        parser,
        [](void*, const char*, XML_Encoding* encoding) {
          std::iota(std::begin(encoding->map), std::end(encoding->map), 0);
          return 1;
        },
        nullptr);
    XML_SetBillionLaughsAttackProtectionMaximumAmplification(parser, 4);
  }

  const XmlElement& read(const std::filesystem::path& file, const std::string& namedAt) {
    parse(expat_.get(), file, namedAt);
    return *root_;
  }

private:
  struct Source {
    XML_Parser parser;
    const char* file;
  };
  struct Open {
    XmlElement* element;
    XmlElement* lastChild = nullptr;
  };

  /// No exception may pass through Expat.
  template <auto Method, class... Arguments>
  static void handle(void* data, Arguments... arguments) {
    auto& self = *static_cast<Parser*>(data);
    XML_Parser parser = self.sources_.back().parser;
    try {
      if (!self.failure_) {
        (self.*Method)(arguments...);
      }
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(parser, XML_FALSE);
    }
  }

  int line() const { return static_cast<int>(XML_GetCurrentLineNumber(sources_.back().parser)); }
  std::string where() const { return concat(sources_.back().file, ":", line()); }

  void parse(XML_Parser parser, const std::filesystem::path& path, const std::string& namedAt) {
    if (++store_.files_ > maxFiles || sources_.size() > maxIncludeDepth) {
      throw InputError(
          concat(namedAt, "more than ", maxFiles, " includes, or more than ", maxIncludeDepth, " deep"));
    }
    Pieces pieces{path, namedAt};
    sources_.push_back({parser, store_.keep(path.string())});
    XML_SetBase(parser, path.c_str());
    XML_Index given = 0, parsed = 0;
    for (int count = 1; count > 0;) {
      const std::span<const char> piece = pieces.next();
      count = static_cast<int>(piece.size());
      store_.bytes_ += count;
      if (store_.bytes_ > maxBytes) {
        throw InputError(concat(path.string(), ": more than the limit of ", maxBytes >> 20, " MiB of XML"));
      }
      // Expat counts an included file as an expansion.
      XML_SetBillionLaughsAttackProtectionActivationThreshold(expat_.get(),
                                                              maxEntityExpansion + store_.bytes_);
      if (XML_Parse(parser, piece.data(), count, count == 0 ? 1 : 0) != XML_STATUS_OK) {
        if (failure_) {
          std::rethrow_exception(std::exchange(failure_, nullptr));
        }
        const XML_Error error = XML_GetErrorCode(parser);
        throw InputError(concat(where(), ": ",
                                error == XML_ERROR_AMPLIFICATION_LIMIT_BREACH
                                    ? "entities expand to too much text"
                                    : concat("not well-formed XML: ", XML_ErrorString(error))));
      }
      given += count;
      parsed = std::max(parsed, XML_GetCurrentByteIndex(parser));
      if (std::cmp_greater(given - parsed, maxTokenBytes)) {
        throw InputError(concat(where(), ": this tag or comment is longer than the limit of ",
                                maxTokenBytes >> 20, " MiB"));
      }
    }
    sources_.pop_back();
  }

  void include(const char* context, const char* base, const char* name) {
    const ExpatParser parser{XML_ExternalEntityParserCreate(sources_.back().parser, context, nullptr),
                             &XML_ParserFree};
    parse(parser.get(), localFile(name, base, where()), where() + ": ");
  }

  void refuseEntity(const char* name, int /*isParameter*/) {
    throw InputError(concat(where(), ": the entity '", name, "' is not defined in this file"));
  }

  void start(const char* tag, const char** attributes) {
    std::size_t count = 0;
    while (attributes[count] != nullptr) {
      ++count;
    }
    store_.keptBytes_ += sizeof(XmlElement) + count * sizeof(char*);
    if (open_.size() >= maxElementDepth || store_.keptBytes_ > maxKeptBytes) {
      throw InputError(concat(where(), ": too many elements, or more than ", maxElementDepth, " deep"));
    }
    std::pmr::polymorphic_allocator<> allocator{&store_.memory_};
    const std::span<const char*> copies{allocator.allocate_object<const char*>(count), count};
    for (std::size_t index = 0; index < count; ++index) {
      copies[index] = store_.keep(attributes[index]);
    }
    auto* element = allocator.new_object<XmlElement>(XmlElement{
        .tag = store_.keep(tag), .attributes = copies, .file = sources_.back().file, .line = line()});
    if (open_.empty()) {
      root_ = element;
    } else {
      Open& parent = open_.back();
      (parent.lastChild != nullptr ? parent.lastChild->next : parent.element->firstChild) = element;
      parent.lastChild = element;
    }
    open_.push_back({element});
  }

  void addText(const char* text, int size) {
    if (!open_.empty() && open_.back().element->tag == "expression") {
      text_.append(text, size);
    }
  }

  void end(const char* /*tag*/) {
    if (!text_.empty()) {
      open_.back().element->text = store_.keep(std::exchange(text_, {}));
    }
    open_.pop_back();
  }

  XmlStore& store_;
  ExpatParser expat_{XML_ParserCreate(nullptr), &XML_ParserFree};
  std::vector<Source> sources_;
  std::vector<Open> open_;
  std::string text_;
  XmlElement* root_ = nullptr;
  std::exception_ptr failure_;
};

const XmlElement& XmlStore::read(const std::filesystem::path& file, const XmlElement* from) {
  return Parser{*this}.read(file, from != nullptr ? from->where() + ": " : "");
}

const char* XmlStore::keep(std::string_view text) {
  keptBytes_ += text.size() + 1;
  auto* copy = static_cast<char*>(memory_.allocate(text.size() + 1, 1));
  copy[text.copy(copy, text.size())] = '\0';
  return copy;
}

}  // namespace bt::gdml
