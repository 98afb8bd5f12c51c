#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>

#include "Bridge/HepMC3/EventText.h"

namespace bt::stream {
class EventLines;
}

namespace bt::hepmc3 {

/// Cuts a file or pipe, plain or gzip, into events. This part of reading has to go in order; parseEvents does
/// the rest on any thread.
class EventReader {
public:
  /// Throws InputError. Once `cancelled` says so, the reader stops waiting and gives no more events.
  explicit EventReader(const std::string& path, std::function<bool()> cancelled = {});
  ~EventReader();

  /// Up to `count` events, but no more once they fill `bytes`; none at the end. At a fault in the file, this
  /// returns the whole events before it, and then throws InputError.
  EventText read(int count, std::size_t bytes);

private:
  bool findEvent();
  void passTextBetweenListings(std::string_view line);
  void copyEvent(EventText& to);
  std::vector<std::string> weightsOn(std::string_view line) const;
  void setWeights(const std::vector<std::string>& names);
  std::optional<std::string_view> nextLine();
  [[noreturn]] void failTruncated() const;

  std::unique_ptr<stream::EventLines> lines_;
  std::optional<std::string_view> pending_;  // the line that ended the latest event
  std::optional<WeightNames> weights_;
  bool inListing_ = false, seenListing_ = false;
  std::int64_t events_ = 0;
  std::size_t latestBytes_ = 0;
};

}  // namespace bt::hepmc3
