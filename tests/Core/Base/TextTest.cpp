#include "Core/Base/Text.h"

#include <gtest/gtest.h>

namespace bt {
namespace {

TEST(Text, WordsAreTrimmedLoweredAndQuoted) {
  EXPECT_EQ(trimmed(" \t a b\r\n"), "a b");
  EXPECT_EQ(trimmed("  "), "");
  EXPECT_EQ(lowerCase("GeV \xc3\x84"), "gev \xc3\x84");
  EXPECT_EQ(excerpt("a\nb\xff"), "'a?b?'");
  EXPECT_EQ(excerpt(std::string(41, 'x')), "'" + std::string(40, 'x') + "...'");
}

TEST(Text, ANumberIsTheWholeWord) {
  EXPECT_EQ(numberIn<int>("+7"), 7);
  for (const char* word : {"", "+-7", "7 ", "7.0", "2147483648"}) {
    EXPECT_EQ(numberIn<int>(word), std::nullopt) << word;
  }
}

TEST(Text, FortransExponentsAreRead) {
  for (const char* word : {"-1.5e-103", "-1.5D-103", "-15q-104", "-1.5-103"}) {
    EXPECT_EQ(fortranRealIn(word), -1.5e-103) << word;
  }
  EXPECT_EQ(fortranRealIn("+1.0E-400"), 0);
  for (const char* word : {"", "nan", "inf", "1e400", "1-2", "1d", "x.e-5", "nane-5", "1e-5x"}) {
    EXPECT_EQ(fortranRealIn(word), std::nullopt) << word;
  }
}

}  // namespace
}  // namespace bt
