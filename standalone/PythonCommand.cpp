#include "PythonCommand.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "AssembleJob.h"
#include "Bridge/Framework/JobConfig.h"
#include "Core/Base/Error.h"
#include "Core/Base/SharedLibrary.h"

namespace bt {
namespace {

namespace fs = std::filesystem;

constexpr int requestFormat = 1;

// The first argument is a folder to search first, if there is one. Without the package, one line says so.
constexpr const char* startScript = R"(import importlib.util, os, sys
sys.path[:] = filter(None, [sys.argv[1], *sys.path])
if sys.argv[1]:  # for Dask's workers
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [sys.argv[1], os.environ.get("PYTHONPATH")]))
if importlib.util.find_spec("_bunchtrain") is None:
    sys.exit(f"bunchtrain: this command needs the Python package, which {sys.executable} lacks; "
             "install it with pip, or name another interpreter in BUNCHTRAIN_PYTHON")
from bunchtrain._commands import main
sys.exit(main(int(sys.argv[2])))
)";

Json requestOf(const CommandLine& line) {
  Json request = Json::object({{"format", requestFormat},
                               {"command", line.command},
                               {"operands", Json::list({line.operands.begin(), line.operands.end()})},
                               {"options", Json::object()}});
  for (const Option& option : line.options) {
    const std::vector<std::string> values = line.all(option.name);
    request["options"][option.name] = Json::list({values.begin(), values.end()});
  }
  if (line.command != "report") {
    request["job"] = JobConfig{assembleJob(line)}.resolved();
  }
  return request;
}

/// A job can be longer than the system lets an argument be.
int descriptorHolding(std::string_view text) {
  const int descriptor = ::memfd_create("bunchtrain-request", 0);
  if (descriptor < 0 || ::pwrite(descriptor, text.data(), text.size(), 0) != std::ssize(text)) {
    throw Error("cannot hand the command to Python: " + std::generic_category().message(errno));
  }
  return descriptor;
}

std::string interpreterFor(const fs::path& builtPackage) {
  const char* chosen = std::getenv("BUNCHTRAIN_PYTHON");  // NOLINT(concurrency-mt-unsafe): no thread runs yet
  if (chosen != nullptr && *chosen != '\0') {
    return chosen;
  }
  std::ifstream record{builtPackage / "interpreter.txt"};
  std::string built;
  return std::getline(record, built) ? built : "python3";
}

}  // namespace

bool isPythonCommand(const CommandLine& line) {
  return line.command == "report" || line.command == "tune" || line.command == "distribute";
}

void handToPython(const CommandLine& line) {
  const fs::path builtPackage = fs::path{libraryFolder()}.parent_path() / "python";
  std::error_code missing;
  std::vector<std::string> words{interpreterFor(builtPackage), "-c", startScript,
                                 fs::is_directory(builtPackage, missing) ? builtPackage.string() : "",
                                 std::to_string(descriptorHolding(requestOf(line).dump()))};
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) {
    arguments.push_back(word.data());
  }
  arguments.push_back(nullptr);
  ::execvp(arguments.front(), arguments.data());
  const std::string cause = std::generic_category().message(errno);
  throw Error(concat("'", line.command, "' needs Python, and ", words.front(), " does not start: ", cause,
                     "; name an interpreter in BUNCHTRAIN_PYTHON"));
}

}  // namespace bt
