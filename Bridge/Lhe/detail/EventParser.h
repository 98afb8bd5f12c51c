#pragma once

#include <string_view>

#include "Bridge/Lhe/EventText.h"

namespace bt::lhe::detail {

struct Tag;
class NumberLines;

/// Reads one event after another. Its calls throw InputError, which names no place.
class EventParser {
public:
  void parse(const EventText& text, const EventText::Place& place);
  /// Where a fault lies, or else the event's first line.
  std::int64_t line() const { return line_; }

  double weight() const { return event_.weight; }
  /// Of the event's further weights. A bare list takes them from the header, or counts from 1.
  std::vector<std::string> weightIds(const std::vector<Weight>& declared) const;
  /// With just these further weights, in this order.
  const Event& eventWith(const std::vector<Weight>& weights);

private:
  void parseNumbers(NumberLines& lines);
  void parseTag(const Tag& tag);

  Event event_;
  std::vector<std::pair<std::string, double>> named_;
  std::vector<double> listed_;
  std::int64_t line_ = 0;
};

}  // namespace bt::lhe::detail
