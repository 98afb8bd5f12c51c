#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "Bridge/Framework/SharedBatch.h"

namespace bt {

/// From a job to the program that embeds it.
struct Message {
  enum class Kind { batch, select, analyse, warning, progress, end };

  Kind kind = Kind::end;
  std::string text;  ///< a module's label, or the warning
  SharedBatch batch;
  std::uint64_t done = 0;
  std::optional<std::uint64_t> total;
  /// Whether the receiver should take what it has read of the batch out of the caches. That helps a job which
  /// refills the memory on another core, and is for a receiver with time to spare.
  bool wantsEviction = false;
};

struct Answer {
  std::vector<bool> keep;                            ///< to `select`
  std::map<std::string, std::vector<double>> terms;  ///< to `analyse`: what to add to each sum
  std::optional<std::string> failure;
};

/// Carries messages from any of a job's threads to one thread of the embedding program. So the job's threads
/// never run that program's code, and need none of its locks.
class Channel {
public:
  /// Waits while the other side is a few messages behind. This and ask() throw Error once it has given up.
  void tell(Message message);
  /// Throws Error for an answer that is a failure.
  Answer ask(Message message);
  /// The last message. It never waits.
  void end();

  std::optional<Message> receive(std::chrono::milliseconds patience);
  /// To the message that was received last.
  void answer(Answer answer);
  void abandon();

private:
  using AnswerSlot = std::shared_ptr<std::optional<Answer>>;

  void send(Message message, AnswerSlot slot);

  std::mutex mutex_;
  std::condition_variable forJob_, forProgram_;
  std::deque<std::pair<Message, AnswerSlot>> waiting_;
  AnswerSlot unanswered_;
  bool abandoned_ = false, ended_ = false;
  std::optional<std::thread::id> firstSender_;
  bool hasSeveralSenders_ = false;
  int senderCore_ = -1;
};

/// Catalog entry, under `name`: how modules find the embedding program. Other jobs do not have it.
struct Embedder {
  static constexpr const char* kind = "embedder";
  static constexpr const char* name = "python";

  Channel* channel = nullptr;
  /// All events of the products that sources give, by "label.product".
  std::map<std::string, std::shared_ptr<const Product>> products;
};

}  // namespace bt
