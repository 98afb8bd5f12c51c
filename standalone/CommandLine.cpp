#include "CommandLine.h"

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <cctype>
#include <iomanip>

#include "Bridge/Framework/Version.h"
#include "Core/Base/Error.h"
#include "Core/Base/Names.h"

namespace bt {
namespace {

namespace po = boost::program_options;

struct OptionSpec {
  const char* name;
  const char* valueName;  // null for a switch
  const char* help;
};
using OptionSpecs = std::vector<OptionSpec>;

struct CommandSpec {
  std::string name;
  std::string usage;
  std::string help;
  std::size_t fewestOperands, mostOperands;
  std::vector<OptionSpecs> options;
};

OptionSpecs reportOptions() {
  return {
      {"out", "FILE", "the page; by default report.html in the first folder"},
      {"title", "TEXT", "its heading"},
      {"label", "TEXT", "a run's name in the legends; one for each run"},
      {"data", "FILE", "measurements in a YODA file, to draw beside the same paths; may be repeated"},
      {"event", "N", "number of the event to display; by default the first in events.h5"},
  };
}

OptionSpecs tuneOptions() {
  return {
      {"range", "a.b=LOW:HIGH[:log]", "a key to search, in whole numbers if both are; may be repeated"},
      {"vary", "a.b=V1,V2,...", "a key to search among these values; may be repeated"},
      {"minimise", "FIGURE", "a formula of results, such as analysis.chi2_mean"},
      {"maximise", "FIGURE", "likewise, such as 'validation.efficiency - validation.fake_rate'"},
      {"trials", "N", "how many runs; by default 50"},
      {"out", "FILE", "write the best values there, as an overlay"},
  };
}

OptionSpecs distributeOptions() {
  return {
      {"shards", "N", "by default four for each worker"},
      {"workers", "N", "how many to start; by default one for each core, or one batch job"},
      {"cluster", "KIND|ADDRESS|FILE",
       "one to start: local (the default), slurm, htcondor, pbs, lsf, sge, moab or oar; or a running "
       "scheduler's address or file"},
      {"cluster-option", "KEY=VALUE", "an argument of Dask's cluster, such as memory=2GB; may be repeated"},
      {"retries", "N", "how often a failed shard is run again; by default 3"},
  };
}

std::vector<CommandSpec> commandSpecs() {
  const OptionSpecs plugin{{"plugin", "LIB", "load a plugin; may be repeated"}};
  const OptionSpecs job{
      {"overlay", "FILE|JSON", "patch the job; may be repeated"},
      {"set", "a.b=VALUE", "set one key, after all overlays; may be repeated"},
      {"events", "N", "number of events"},
      {"first-event", "N", "number of the first event"},
      {"seed", "S", "key of all random streams"},
      {"threads", "N", "by default the cores that the process may use"},
      {"batch-size", "N", "events per batch"},
      {"backend", "B", "auto, cpu, scalar, cuda or emulated"},
      {"shard", "I/N|auto",
       "run the I-th of N ranges of the events, from 0; auto: by the rank of mpirun or srun"},
      {"device", "N", "which GPU"},
  };
  const OptionSpecs out{{"out", "DIR", "folder for the output"}};
  const OptionSpecs resume{{"resume", nullptr, "go on from what the output folder holds"}};
  const OptionSpecs track{
      {"detector", "NAME|FILE", "a name from 'bunchtrain modules', or a JSON file"},
      {"iteration", "FILE", "patches the detector's default iteration; several run in turn"},
      {"tracks-csv", "FILE", "write the tracks there"},
  };
  const OptionSpecs vary{{"vary", "a.b=V1,V2,...", "one axis of the grid; may be repeated"}};
  const OptionSpecs iteration{{"detector", "NAME|FILE", "its default iteration is the start"},
                              {"set", "a.b=VALUE", "set one key, after all files; may be repeated"}};
  const OptionSpecs matrixElement{
      {"points", "FILE", "a table with E, px, py, pz of each particle in a row"},
      {"overlay", "FILE|JSON", "patch the settings, such as setup.model; may be repeated"},
      {"set", "a.b=VALUE", "set one key, after all overlays; may be repeated"},
      {"backend", "B", "auto, cpu, scalar, cuda or emulated"},
      {"device", "N", "which GPU"},
  };
  const OptionSpecs config{{"origins", nullptr, "say who set each value"},
                           {"graph", nullptr, "build the modules and show their graph"}};
  const OptionSpecs modules{{"json", nullptr, "all types, keys, columns and names, for programs"}};
  const OptionSpecs selfCheck{{"device", "N", "which GPU"},
                              {"require-gpu", nullptr, "fail if no GPU answers"}};
  return {
      {"run", "JOB.json", "run a job", 1, 1, {job, plugin, out, resume}},
      {"track",
       "EVENTS --detector NAME|FILE",
       "find the tracks in an event file, or in TrackML's files with that prefix",
       1,
       1,
       {track, job, plugin, out, resume}},
      {"scan",
       "JOB.json --vary a.b=V1,V2,...",
       "run a grid of settings, and give one row of figures for each",
       1,
       1,
       {vary, job, plugin, out}},
      {"me",
       "PROCESS --points FILE",
       "print a subprocess's squared matrix element at each point",
       1,
       1,
       {matrixElement}},
      {"merge", "DIR... --out DIR", "join the outputs of shards", 1, std::string::npos, {out}},
      {"distribute",
       "JOB.json --out DIR",
       "run a job as shards on a Dask cluster, and merge them",
       1,
       1,
       {distributeOptions(), job, plugin, out, resume}},
      {"report", "DIR|FILE.yoda...", "write one HTML page of plots", 1, std::string::npos, {reportOptions()}},
      {"tune",
       "JOB.json --range a.b=LOW:HIGH",
       "search keys for the best value of a figure",
       1,
       1,
       {tuneOptions(), job, plugin}},
      {"config", "JOB.json", "print a job with all defaults", 1, 1, {config, job, plugin}},
      {"iteration",
       "[FILE|JSON]...",
       "print a tracking iteration, patched, as a whole file",
       0,
       std::string::npos,
       {iteration, plugin}},
      {"modules", "[TYPE]", "list the types, or one's keys or columns", 0, 1, {modules, plugin}},
      {"selfcheck", "", "compare every backend with 'scalar'", 0, 0, {selfCheck}},
  };
}

std::string generalHelp() {
  std::ostringstream text;
  text << "Usage: bunchtrain COMMAND [options]\n\n" << std::left;
  for (const CommandSpec& spec : commandSpecs()) {
    text << "  " << std::setw(37) << spec.name + " " + spec.usage << spec.help << "\n";
  }
  text << "\n'bunchtrain COMMAND --help' lists a command's options; 'bunchtrain --version' gives the "
          "version.\n"
          "Exit status: 0 done, 2 bad input or configuration, 1 anything else.\n";
  return text.str();
}

CommandSpec commandNamed(const std::string& name) {
  std::vector<std::string> names;
  for (const CommandSpec& spec : commandSpecs()) {
    if (spec.name == name) {
      return spec;
    }
    names.push_back(spec.name);
  }
  throw InputError(unknownName("command", name, names));
}

po::options_description describe(const CommandSpec& spec) {
  po::options_description description{"Options", 100};
  for (const OptionSpecs& group : spec.options) {
    for (const OptionSpec& option : group) {
      if (option.valueName != nullptr) {
        description.add_options()(option.name, po::value<std::string>()->value_name(option.valueName),
                                  option.help);
      } else {
        description.add_options()(option.name, option.help);
      }
    }
  }
  description.add_options()("help,h", "show this text");
  return description;
}

std::vector<po::option> parseOptions(const std::vector<std::string>& arguments,
                                     const po::options_description& known) {
  try {
    const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
    return po::command_line_parser{arguments}.options(known).style(style).run().options;
  } catch (const po::unknown_option& error) {
    std::vector<std::string> names;
    for (const auto& option : known.options()) {
      names.push_back("--" + option->long_name());
    }
    const std::string name = error.get_option_name();
    throw InputError(unknownName("option", name.substr(0, name.find('=')), names));
  } catch (const po::error& error) {
    throw InputError(error.what());
  }
}

std::string shellWord(const std::string& word) {
  const auto isPlain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view{"_-+=./:,@%"}.find(static_cast<char>(letter)) != std::string::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, isPlain)) {
    return word;
  }
  // $'...' keeps a word with line breaks on one line.
  const bool escaped =
      std::ranges::any_of(word, [](unsigned char letter) { return std::iscntrl(letter) != 0; });
  std::string text = escaped ? "$'" : "'";
  for (const char letter : word) {
    const auto code = static_cast<unsigned char>(letter);
    if (escaped && (std::iscntrl(code) != 0 || letter == '\\' || letter == '\'')) {
      text += concat("\\", std::oct, std::setfill('0'), std::setw(3), int{code});
    } else {
      text += letter == '\'' ? "'\\''" : std::string{letter};
    }
  }
  return text + "'";
}

}  // namespace

CommandLine CommandLine::parse(const std::vector<std::string>& arguments) {
  if (arguments.size() < 2) {
    throw InputError("no command was given; see 'bunchtrain --help'");
  }
  CommandLine line{arguments[0], arguments[1], {}, {}, {}};
  if (line.command == "--help" || line.command == "-h" || line.command == "help" ||
      line.command == "--version") {
    line.help = line.command == "--version" ? concat("bunchtrain ", version(), "\n") : generalHelp();
    return line;
  }
  const CommandSpec spec = commandNamed(line.command);
  const po::options_description known = describe(spec);
  for (const po::option& option : parseOptions({arguments.begin() + 2, arguments.end()}, known)) {
    const std::string value = option.value.empty() ? "" : option.value.front();
    if (option.position_key >= 0) {
      line.operands.push_back(value);
    } else if (!option.value.empty() && (value.empty() || value.starts_with("--"))) {
      throw InputError(concat("the option '--", option.string_key, "' needs a value"));
    } else {
      line.options.push_back({option.string_key, value});
    }
  }
  const std::string usage =
      concat("bunchtrain ", spec.name, spec.usage.empty() ? "" : " ", spec.usage, " [options]");
  if (line.has("help")) {
    line.help = concat("Usage: ", usage, "\n  ", spec.help, "\n\n", known);
  } else if (line.operands.size() > spec.mostOperands) {
    throw InputError(concat("unexpected argument '", line.operands[spec.mostOperands], "'; usage: ", usage));
  } else if (line.operands.size() < spec.fewestOperands) {
    throw InputError(concat("an argument is missing; usage: ", usage));
  }
  return line;
}

std::vector<std::string> CommandLine::all(const std::string& name) const {
  std::vector<std::string> values;
  for (const Option& option : options) {
    if (option.name == name) {
      values.push_back(option.value);
    }
  }
  return values;
}

std::string CommandLine::text() const {
  std::string words = concat(shellWord(program), " ", command);
  for (const std::string& operand : operands) {
    words += " " + shellWord(operand.starts_with('-') ? "./" + operand : operand);
  }
  for (const Option& option : options) {
    words += concat(" --", option.name, option.value.empty() ? "" : " " + shellWord(option.value));
  }
  return words;
}

}  // namespace bt
