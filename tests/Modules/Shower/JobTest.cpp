#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "Bridge/Framework/Job.h"
#include "Core/Base/Error.h"

namespace bt {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Json run(const std::string& job, const std::string& hard = "", const std::string& shower = "") {
  const std::string text = R"({"events": 2000, "digest": true, )" + job + R"("modules": {"hard": {)" + hard +
                           R"("type": "Annihilation"}, "shower": {)" + shower +
                           R"("type": "DipoleShower", "input": "hard"}}})";
  return Job{JobConfig{parseJson(text, {"job.json", ""})}}.run();
}

TEST(PartonJob, ReportsItsFigures) {
  const Json modules = run("").at("modules");
  const Json& hard = modules.at("hard").at("results");
  EXPECT_NEAR(hard.at("cross_section_pb").asDouble(), 41e3, 1e3);
  EXPECT_GT(hard.at("negative_weights").asInt(), 0);
  EXPECT_LT(hard.at("negative_weights").asInt(), 60);
  EXPECT_GT(
      run("", "", R"("alpha_s": 0.13, )").at("modules").at("shower").at("results").at("emissions").asInt(),
      modules.at("shower").at("results").at("emissions").asInt());
}

TEST(PartonJob, DigestIsTheSameEverywhere) {
  const auto digest = [](const std::string& job) {
    return run(job, "", R"("variations": [0.5, 2], )").at("digest").asString();
  };
  EXPECT_EQ(digest(R"("backend": "emulated", "batch_size": 700, )"), digest(R"("threads": 2, )"));
}

TEST(PartonJob, ErrorsNameThePlaceAndCause) {
  EXPECT_THAT(
      [] { run("", R"("sqrt_s": 1, )"); },
      ThrowsMessage<InputError>(testing::AllOf(HasSubstr("job.json"), HasSubstr("threshold of 2 GeV"))));
  EXPECT_THAT([] { run("", "", R"("charm_threshold": 10, )"); },
              ThrowsMessage<InputError>(HasSubstr("thresholds")));
}

}  // namespace
}  // namespace bt
