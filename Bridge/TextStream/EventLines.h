#pragma once

#include <exception>

#include "Bridge/TextStream/LineReader.h"

namespace bt::stream {

/// The lines of a file that a reader cuts into events, block by block.
class EventLines : public LineReader {
public:
  using LineReader::LineReader;

  /// Calls `addEvent`, which is false at the end of the file, until the block has `count` events or its text
  /// fills `bytes`. A fault is thrown only once the whole events before it have been given out, and a
  /// cancelled wait counts as the end.
  template <class Block, class AddEvent>
  void fill(Block& block, int count, std::size_t bytes, AddEvent addEvent) {
    block.file = path();
    try {
      while (!fault_ && !cancelled_ && std::ssize(block.events) < count && block.text.size() < bytes &&
             addEvent()) {
      }
    } catch (const InputError&) {
      fault_ = std::current_exception();
    } catch (const Cancelled&) {
      cancelled_ = true;
    }
    if (fault_ && block.events.empty()) {
      std::rethrow_exception(fault_);
    }
  }

private:
  std::exception_ptr fault_;
  bool cancelled_ = false;
};

}  // namespace bt::stream
