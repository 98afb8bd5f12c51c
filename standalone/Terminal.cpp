#include "Terminal.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <iostream>

namespace bt {
namespace {

constexpr int barWidth = 20;
constexpr double secondsBetweenLines = 5;

std::string duration(double seconds) {
  const auto whole = std::llround(std::min(seconds, 1e9));
  return concat(whole / 3600, ":", std::setfill('0'), std::setw(2), whole / 60 % 60, ":", std::setw(2),
                whole % 60);
}

std::string rate(double perSecond) {
  return concat(std::fixed, std::setprecision(perSecond < 100 ? 2 : 0), perSecond, " events/s");
}

std::string progressText(const Progress& progress) {
  if (!progress.total) {
    return concat(progress.done, " events  ", rate(progress.eventsPerSecond));
  }
  const std::uint64_t total = *progress.total;
  const double share = total > 0 ? static_cast<double>(progress.done) / static_cast<double>(total) : 1;
  const auto filled = static_cast<std::size_t>(share * barWidth);
  const double left = static_cast<double>(total - progress.done) / std::max(progress.eventsPerSecond, 1e-9);
  return concat("[", std::string(filled, '#'), std::string(barWidth - filled, '.'), "] ", progress.done, "/",
                total, "  ", rate(progress.eventsPerSecond), "  ", duration(left), " left");
}

/// Text from files and options must not move the cursor.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' || letter == 0x7f; }, ' ');
  return text;
}

std::string figure(const Json& value) {
  const bool fraction = value.isNumber() && value.asDouble() != std::floor(value.asDouble());
  return fraction ? concat(std::setprecision(5), value.asDouble()) : value.dump();
}

/// Lists and deeper objects are left to summary.json.
void printResults(const std::string& label, const Json& results, std::ostream& out) {
  constexpr std::size_t width = 100;
  std::string line;
  const auto flush = [&] {
    out << (line.empty() ? "" : concat(label, ":", printable(line), "\n"));
    line.clear();
  };
  for (const auto& [name, value] : results.members()) {
    if (!value.isList() && !value.isObject()) {
      const std::string entry = concat("  ", name, " ", figure(value));
      if (label.size() + line.size() + entry.size() > width) {
        flush();
      }
      line += entry;
    }
  }
  flush();
}

void printTimes(const Json& modules, std::ostream& out) {
  int labelWidth = 6;
  int typeWidth = 4;
  double total = 0;
  for (const auto& [label, module] : modules.members()) {
    labelWidth = std::max(labelWidth, static_cast<int>(label.size()));
    typeWidth = std::max(typeWidth, static_cast<int>(module.at("type").asString().size()));
    total += module.at("cpu_s").asDouble();
  }
  const auto row = [&](const auto& label, const auto& type, auto events, auto cpu, auto each,
                       const auto& share) {
    out << concat(std::left, std::setw(labelWidth + 2), label, std::setw(typeWidth), type, std::right,
                  std::fixed, std::setprecision(3), std::setw(12), events, std::setw(11), cpu, std::setw(14),
                  each, std::setw(7), share, "\n");
  };
  row("module", "type", "events", "cpu s", "us/event", "share");
  for (const auto& [label, module] : modules.members()) {
    const double cpu = module.at("cpu_s").asDouble();
    row(label, module.at("type").asString(), module.at("events").asUnsigned(), cpu,
        1e6 * cpu / std::max(1.0, module.at("events").asDouble()),
        concat(std::lround(total > 0 ? 100 * cpu / total : 0), "%"));
  }
}

}  // namespace

Terminal::Terminal() : interactive_{::isatty(STDERR_FILENO) != 0} {}

void Terminal::show(const Progress& progress) {
  if (!interactive_ && progress.seconds - lastLine_ < secondsBetweenLines) {
    return;
  }
  lastLine_ = progress.seconds;
  std::cerr << concat(interactive_ ? "\r" : "", progressText(progress), interactive_ ? "\033[K" : "\n");
  barShown_ = interactive_;
}

void Terminal::say(const std::string& text) {
  clearBar();
  std::cerr << concat("bunchtrain: ", printable(text), "\n");
}

void Terminal::clearBar() {
  if (barShown_) {
    std::cerr << "\r\033[K";
    barShown_ = false;
  }
}

void printSummary(const Json& summary, std::ostream& out) {
  const Json& modules = summary.at("modules");
  printTimes(modules, out);
  out << "\n";
  for (const auto& [label, module] : modules.members()) {
    printResults(label, module.at("results"), out);
    if (const Json* fallbacks = module.find("host_fallbacks")) {
      for (const Json& work : fallbacks->elements()) {
        out << label << ":  ran on the host: " << printable(work.asString()) << "\n";
      }
    }
    if (const Json* warnings = module.find("warnings")) {
      for (const auto& [text, count] : warnings->members()) {
        out << label << ":  warning (" << count.dump() << "x): " << printable(text) << "\n";
      }
    }
  }
  const double wall = summary.at("wall_s").asDouble();
  const std::string& instructionSet = summary.at("instruction_set").asString();
  const std::uint64_t failed = summary.at("failed_events").asUnsigned();
  out << concat(
      summary.at("events").dump(), " events", failed > 0 ? concat(" (", failed, " failed and skipped)") : "",
      " in ", std::fixed, std::setprecision(3), wall, " s, ",
      rate(summary.at("events").asDouble() / std::max(wall, 1e-6)), "; backend ",
      summary.at("backend").asString(), instructionSet.empty() ? "" : " (" + instructionSet + ")",
      ", threads ", summary.at("threads").dump(), ", batch size ", summary.at("batch_size").dump(), "\n");
  if (const Json* digest = summary.find("digest")) {
    out << "digest " << digest->asString() << "\n";
  }
}

}  // namespace bt
