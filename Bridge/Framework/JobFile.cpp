#include "Bridge/Framework/JobFile.h"

#include <algorithm>
#include <filesystem>
#include <vector>

#include "Bridge/Framework/FormatVersion.h"
#include "Bridge/Framework/JobSettings.h"
#include "Bridge/Framework/detail/JsonInternals.h"
#include "Core/Base/Error.h"
#include "Core/Base/Names.h"
#include "Core/Base/SharedLibrary.h"

namespace bt {
namespace {

namespace fs = std::filesystem;

constexpr int mostIncludes = 1000;
constexpr std::size_t mostKeysInPath = 64;

bool isFile(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable) && !fs::is_directory(path, unreadable);
}

fs::path shippedFolder() {
  return (fs::path{libraryFolder()} / "../share/bunchtrain").lexically_normal();
}

std::vector<std::string> shippedJobNames() {
  std::vector<std::string> names;
  for (const char* folder : {"configs", "configs/overlays"}) {
    std::error_code missing;
    for (const fs::directory_entry& file : fs::directory_iterator{shippedFolder() / folder, missing}) {
      if (file.path().extension() == ".json") {
        names.push_back(file.path().filename());
      }
    }
  }
  std::ranges::sort(names);
  return names;
}

/// `path` if it exists, else the shipped file called `name`, else `path` again.
fs::path locate(const fs::path& path, const std::string& name) {
  const fs::path shipped = shippedFolder();
  for (const fs::path& candidate :
       {path, shipped / "configs" / name, shipped / name, shipped / "configs" / (name + ".json"),
        shipped / "configs/overlays" / name, shipped / "configs/overlays" / (name + ".json")}) {
    if (isFile(candidate)) {
      return candidate;
    }
  }
  return path;
}

std::size_t tokensIn(const Json& json) {
  std::size_t tokens = 1;
  if (json.isList()) {
    for (const Json& element : json.elements()) {
      tokens += tokensIn(element);
    }
  } else if (json.isObject()) {
    for (const Json::Member& member : json.members()) {
      tokens += 1 + tokensIn(member.value);
    }
  }
  return tokens;
}

class Includer {
public:
  explicit Includer(Json& job) : job_{job} {}

  void applyFile(const fs::path& path) {
    open_.push_back(path);
    apply(readJsonFile(path));
    open_.pop_back();
  }

  void apply(Json layer) {
    if (!layer.isObject()) {
      layer.fail("a job or overlay is a JSON object, not " + JsonInternals::inWords(layer));
    }
    checkFormatVersionIfGiven(layer, "job", JobSettings::currentFormat);
    tokens_ += tokensIn(layer);
    if (tokens_ > JsonInternals::mostTokens) {
      layer.fail(concat("with its includes, the job has more than the limit of ", JsonInternals::mostTokens,
                        " keys and values"));
    }
    if (const Json* names = layer.find("include"); names != nullptr && !names->isNull()) {
      for (const Json& name : names->isList() ? names->elements() : Json::List{*names}) {
        include(name);
      }
    }
    layer.erase("include");
    job_.patch(layer);
  }

private:
  void include(const Json& name) {
    if (!name.isString()) {
      name.fail("include: expected a file name, not " + JsonInternals::inWords(name));
    }
    const fs::path path = locate(name.asPath(), name.asString());
    if (!isFile(path)) {
      name.fail(concat("include: there is no file '", path.string(), "', and no shipped one of that name"));
    }
    std::error_code gone;
    auto again =
        std::ranges::find_if(open_, [&](const fs::path& open) { return fs::equivalent(open, path, gone); });
    if (again != open_.end()) {
      std::string loop;
      for (; again != open_.end(); ++again) {
        loop += again->filename().string() + " -> ";
      }
      name.fail(concat("include loop: ", loop, path.filename().string()));
    }
    if (++included_ > mostIncludes) {
      name.fail(concat("more than the limit of ", mostIncludes, " includes"));
    }
    const std::uintmax_t size = fs::file_size(path, gone);
    includedBytes_ += gone ? 0 : size;
    if (includedBytes_ > JsonInternals::mostBytes) {
      name.fail(concat("the includes are larger than the limit of ", JsonInternals::mostBytes >> 20, " MiB"));
    }
    applyFile(path);
  }

  Json& job_;
  std::vector<fs::path> open_;
  int included_ = 0;
  std::uintmax_t includedBytes_ = 0, tokens_ = 0;
};

Json valueOf(const std::string& text, const JsonSource& source) {
  if (text.find_first_of("{[\"") == 0) {
    return parseJson(text, source);
  }
  try {
    // The parser would take the rest of "1#2" or "2//x" for a comment.
    return text.find_first_of("#/") == std::string::npos ? parseJson(text, source) : Json{text};
  } catch (const InputError&) {
    return text;
  }
}

}  // namespace

void applyFile(Json& job, const std::string& name) {
  const fs::path path = locate(name, name);
  if (std::error_code unreadable; !path.has_parent_path() && !fs::exists(path, unreadable)) {
    throw InputError(concat(name, ": cannot read it: there is no such file; the nearest shipped one is '",
                            nearestName(name.ends_with(".json") ? name : name + ".json", shippedJobNames()),
                            "'"));
  }
  Includer{job}.applyFile(path);
}

void applyOverlay(Json& job, const std::string& fileOrText) {
  const std::size_t start = fileOrText.find_first_not_of(" \t\r\n");
  if (start != std::string::npos && fileOrText[start] == '{' && !isFile(fileOrText)) {
    Includer{job}.apply(parseJson(fileOrText, {"--overlay", ""}));
  } else {
    applyFile(job, fileOrText);
  }
}

void applySetting(Json& job, const std::string& setting, const std::string& option) {
  const std::size_t equals = setting.find('=');
  std::vector<std::string> keys{""};
  for (const char letter : setting.substr(0, equals)) {
    if (letter == '.') {
      keys.emplace_back();
    } else {
      keys.back() += letter;
    }
  }
  if (equals == std::string::npos || std::ranges::count(keys, "") > 0 || keys.size() > mostKeysInPath) {
    throw InputError(concat(option, ": expected a.b=VALUE, not ", JsonInternals::inWords(setting)));
  }
  const auto source = std::make_shared<const JsonSource>(JsonSource{option, ""});
  Json layer = valueOf(setting.substr(equals + 1), *source);
  JsonInternals::place(layer, source, 0);
  for (; !keys.empty(); keys.pop_back()) {
    layer = Json::object({{keys.back(), layer}});
    JsonInternals::place(layer, source, 0);
  }
  Includer{job}.apply(layer);
}

}  // namespace bt
