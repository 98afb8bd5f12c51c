#include "Bridge/Embedding/Channel.h"

#include <gmock/gmock.h>

#include <thread>

namespace bt {
namespace {

using Kind = Message::Kind;

constexpr std::chrono::minutes patience{5};  // it only ends a hang

/// Receives until a message has had to be waited for, which the system's scheduler decides.
bool everWantsEviction(Kind kind, int tries) {
  Channel channel;
  channel.tell({Kind::progress});
  channel.receive(patience);
  for (int attempt = 0; attempt < tries; ++attempt) {
    const std::jthread secondSender{[&] {
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
      channel.tell({kind});
    }};
    if (channel.receive(patience).value_or(Message{}).wantsEviction) {
      return true;
    }
  }
  return false;
}

TEST(Channel, AReceiverWithTimeToSpareEvictsForAJobOfSeveralThreads) {
  EXPECT_TRUE(everWantsEviction(Kind::batch, 10'000));
}

TEST(Channel, WhatAFilterReadsStaysInTheCaches) {
  EXPECT_FALSE(everWantsEviction(Kind::select, 20));
}

TEST(Channel, AReceiverThatLagsEvictsNothing) {
  Channel channel;
  channel.tell({Kind::batch});
  std::jthread{[&] { channel.tell({Kind::batch}); }}.join();
  for (int count = 0; count < 2; ++count) {
    const Message message = channel.receive(patience).value_or(Message{});
    EXPECT_EQ(message.kind, Kind::batch);
    EXPECT_FALSE(message.wantsEviction);
  }
}

}  // namespace
}  // namespace bt
