#include <gtest/gtest.h>

#include "Bridge/Framework/Job.h"
#include "Core/Data/Tracks.h"

namespace bt {
namespace {

/// Event n has n rows.
struct Rows final : Module {
  struct Config {
    void describe(Schema& /*schema*/) {}
  };

  Rows(const Config& /*config*/, Ports& ports) : rows{ports.writes<HitGroups>("rows")} {}

  void process(Batch& batch) const override {
    std::vector<int> offsets{0};
    for (const std::uint64_t event : batch.eventNumbers()) {
      offsets.push_back(offsets.back() + static_cast<int>(event));
    }
    HitGroups made;
    made.offsets = offsets;
    made.hitOffsets = std::vector<int>(offsets.back() + 1);
    batch.put(rows, std::move(made));
  }

  Output<HitGroups> rows;
};

/// How many of 20 events get past that filter.
std::int64_t survivorsOf(const std::string& filter) {
  const std::string text = R"({"batch_size": 7, "modules": {"source": {"type": "EmptySource", "events": 20},
      "rows": {"type": "Rows"}, "after": {"type": "Empty", "input": "filter"}, "filter": )" +
                           filter + "}}";
  Job job{JobConfig{parseJson(text, {"job.json", ""}),
                    [](Registry& registry) { registry.addModule<Rows>("Rows", ""); }}};
  return job.run().at("modules").at("after").at("events").asInt();
}

TEST(Prescale, KeepsEventsByTheirNumber) {
  EXPECT_EQ(survivorsOf(R"({"type": "Prescale", "every": 6})"), 4);
  EXPECT_EQ(survivorsOf(R"({"type": "Prescale", "every": 6, "offset": 2})"), 3);
  EXPECT_THROW(survivorsOf(R"({"type": "Prescale", "every": 0})"), InputError);
  EXPECT_THROW(survivorsOf(R"({"type": "Prescale", "every": 2, "offset": 2})"), InputError);
}

TEST(CountFilter, IncludesBothEndsOfItsRange) {
  EXPECT_EQ(survivorsOf(R"({"type": "CountFilter"})"), 19);
  EXPECT_EQ(survivorsOf(R"({"type": "CountFilter", "min": 5, "max": 9})"), 5);
  EXPECT_THROW(survivorsOf(R"({"type": "CountFilter", "min": 5, "max": 4})"), InputError);
}

}  // namespace
}  // namespace bt
