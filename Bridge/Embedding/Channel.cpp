#include "Bridge/Embedding/Channel.h"

#include <sched.h>

#include <utility>

#include "Core/Base/Error.h"

namespace bt {
namespace {

/// Enough that a job need not wait for the other thread to wake up. Each may hold a batch.
constexpr std::size_t mostWaiting = 4;
constexpr const char* abandonedText = "the job was abandoned";

}  // namespace

void Channel::send(Message message, AnswerSlot slot) {
  {
    std::unique_lock lock{mutex_};
    forJob_.wait(lock, [this] { return abandoned_ || waiting_.size() < mostWaiting; });
    if (abandoned_) {
      throw Error(abandonedText);
    }
    firstSender_ = firstSender_.value_or(std::this_thread::get_id());
    hasSeveralSenders_ |= firstSender_ != std::this_thread::get_id();
    senderCore_ = sched_getcpu();
    waiting_.emplace_back(std::move(message), std::move(slot));
  }
  forProgram_.notify_one();
}

void Channel::tell(Message message) {
  send(std::move(message), nullptr);
}

Answer Channel::ask(Message message) {
  const auto slot = std::make_shared<std::optional<Answer>>();
  send(std::move(message), slot);
  std::unique_lock lock{mutex_};
  forJob_.wait(lock, [&] { return abandoned_ || slot->has_value(); });
  if (abandoned_) {
    throw Error(abandonedText);
  }
  if ((*slot)->failure) {
    throw Error(*(*slot)->failure);
  }
  return std::move(**slot);
}

void Channel::end() {
  const std::lock_guard lock{mutex_};
  ended_ = true;
  forProgram_.notify_all();
}

std::optional<Message> Channel::receive(std::chrono::milliseconds patience) {
  std::unique_lock lock{mutex_};
  const bool keepsUp = waiting_.empty();
  if (!forProgram_.wait_for(lock, patience, [this] { return ended_ || !waiting_.empty(); })) {
    return std::nullopt;
  }
  if (waiting_.empty()) {
    return Message{Message::Kind::end};
  }
  auto [message, slot] = std::move(waiting_.front());
  waiting_.pop_front();
  const bool isReadAgain = message.kind == Message::Kind::select;  // by the modules after the filter
  message.wantsEviction = keepsUp && !isReadAgain && (hasSeveralSenders_ || senderCore_ != sched_getcpu());
  unanswered_ = std::move(slot);
  forJob_.notify_all();
  return std::move(message);
}

void Channel::answer(Answer answer) {
  const std::lock_guard lock{mutex_};
  if (!unanswered_) {
    throw Error("no message waits for an answer");
  }
  *std::exchange(unanswered_, nullptr) = std::move(answer);
  forJob_.notify_all();
}

void Channel::abandon() {
  const std::lock_guard lock{mutex_};
  abandoned_ = true;
  waiting_.clear();
  forJob_.notify_all();
}

}  // namespace bt
