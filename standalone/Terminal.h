#pragma once

#include <ostream>
#include <string>

#include "Bridge/Framework/Job.h"

namespace bt {

/// Progress and messages on the standard error stream: a bar on a terminal, else a line now and then.
class Terminal {
public:
  Terminal();
  ~Terminal() { clearBar(); }

  void show(const Progress& progress);
  /// Always one line, whatever the text holds.
  void say(const std::string& text);
  void clearBar();

private:
  bool interactive_;
  bool barShown_ = false;
  double lastLine_ = 0;
};

/// The closing table.
void printSummary(const Json& summary, std::ostream& out);

}  // namespace bt
