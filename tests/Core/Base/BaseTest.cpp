#include <gtest/gtest.h>

#include "Core/Base/Catalog.h"
#include "Core/Base/SharedLibrary.h"

namespace bt {
namespace {

struct Colour {
  static constexpr const char* kind = "colour";
  int code;
};

struct Flavour {
  static constexpr const char* kind = "flavour";
  int code;
};

template <class Action>
std::string refusalOf(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Names, HashesAreThePublishedOnesOfFnv1a) {
  EXPECT_EQ(hashName(""), 0xcbf29ce484222325);
  EXPECT_EQ(hashName("a"), 0xaf63dc4c8601ec8c);
  EXPECT_EQ(hashName("foobar"), 0x85944171f73967e8);
}

TEST(Names, TheNearestNameSurvivesSlipsAndLetterCase) {
  const std::vector<std::string> valid{"pt_min", "pt_max", "eta_min", "multiplicity"};
  EXPECT_EQ(nearestName("ptmax", valid), "pt_max");
  EXPECT_EQ(nearestName("ETA_MIN", valid), "eta_min");
  EXPECT_EQ(nearestName("mutliplicityy", valid), "multiplicity");
  EXPECT_EQ(nearestName("anything", {}), "");
}

TEST(Names, AHugeNameGivesAShortMessage) {
  EXPECT_LT(unknownName("key", std::string(1000000, 'x'), {"a"}).size(), 300U);
}

TEST(Catalogs, KeepKindsAndJobsApart) {
  Catalogs catalogs;
  catalogs.add("up", Colour{1});
  catalogs.add("red", Colour{2});
  catalogs.add("up", Flavour{3});
  EXPECT_EQ(catalogs.at<Colour>("up").code, 1);
  EXPECT_EQ(catalogs.at<Flavour>("up").code, 3);
  EXPECT_EQ(catalogs.names<Colour>(), (std::vector<std::string>{"red", "up"}));
  EXPECT_TRUE(Catalogs{}.names<Colour>().empty());
}

TEST(Catalogs, RefuseUnknownAndRepeatedNames) {
  Catalogs catalogs;
  catalogs.add("red", Colour{1});
  EXPECT_EQ(refusalOf([&] { catalogs.at<Colour>("rad"); }), "unknown colour 'rad'; did you mean 'red'?");
  EXPECT_EQ(refusalOf([&] { catalogs.at<Flavour>("up"); }), "unknown flavour 'up'; there are none");
  EXPECT_EQ(refusalOf([&] { catalogs.add("red", Colour{2}); }), "the colour 'red' is registered twice");
  EXPECT_EQ(catalogs.at<Colour>("red").code, 1);
}

TEST(SharedLibrary, LoadsFromTheLibraryFolderOrSaysWhyNot) {
  const SharedLibrary library{libraryFolder() + "/libbt_base.so"};
  EXPECT_EQ(library.function<void()>("no_such_function"), nullptr);
  EXPECT_THROW(SharedLibrary{libraryFolder() + "/missing.so"}, Error);
}

}  // namespace
}  // namespace bt
