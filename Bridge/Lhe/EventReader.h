#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "Bridge/Lhe/EventText.h"
#include "Bridge/Lhe/detail/Markup.h"

namespace bt::stream {
class EventLines;
}

namespace bt::lhe {

/// Cuts an LHE file or pipe, plain or gzip, into events. This part of reading has to go in order; parseEvents
/// does the rest on any thread.
class EventReader {
public:
  /// Throws InputError. Once `cancelled` says so, the reader stops waiting and gives no more events.
  explicit EventReader(const std::string& path, std::function<bool()> cancelled = {});
  ~EventReader();

  /// Up to `count` events, but no more once they fill `bytes`; none at the end. At a fault in the file, this
  /// returns the whole events before it, and then throws InputError.
  EventText read(int count, std::size_t bytes);

private:
  enum class Stage { header, betweenEvents, inEvent, ended };

  bool nextLine();
  void copyUpTo(std::string_view closingTag, std::string& to);
  void readHeader();
  bool findEvent();
  void copyEvent(EventText& to);
  void learnFrom(const EventText& text);
  void passTrailer();
  std::string place() const;
  [[noreturn]] void failTruncated() const;

  std::unique_ptr<stream::EventLines> lines_;
  detail::CommentFilter comments_;
  std::string_view rest_;  // of the latest line
  Stage stage_ = Stage::header;
  std::shared_ptr<const Sample> sample_;
  bool knowsWeights_ = false;
  int eventsInGroup_ = -1;  // negative outside of groups
  std::int64_t events_ = 0;
};

}  // namespace bt::lhe
