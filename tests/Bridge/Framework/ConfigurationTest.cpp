#include <bit>
#include <cmath>
#include <random>

#include "Bridge/Framework/JobFile.h"
#include "Bridge/Framework/Manual.h"
#include "Bridge/Framework/PluginLoader.h"
#include "Core/Base/SharedLibrary.h"
#include "tests/Bridge/Framework/TestJobs.h"

namespace bt::test {
namespace {

using testing::HasSubstr;

Json parse(const std::string& text) {
  return parseJson(text, {"f.json", "/data"});
}

std::string parseRefusal(const std::string& text) {
  return refusalOf([&] { parse(text); });
}

Json randomJson(std::mt19937_64& random, int depth) {
  const auto randomText = [&] {
    const std::array<std::string, 10> pieces{"a",  "\"", "\\", "//",     "/*",
                                             ",]", "\n", "#",  "\u00e9", "\U0001f682"};
    return pieces[random() % 10] + pieces[random() % 10];
  };
  Json json;
  switch (random() % (depth > 0 ? 8 : 6)) {
    case 0:
      return json;
    case 1:
      return random() % 2 == 0;
    case 2:
      return random();
    case 3:
      return static_cast<std::int64_t>(random());
    case 4:
      return std::bit_cast<double>(random() & ~(std::uint64_t{1} << 52));  // never infinite
    case 5:
      return randomText();
    case 6:
      json = Json::list();
      while (random() % 4 != 0) {
        json.elements().push_back(randomJson(random, depth - 1));
      }
      return json;
    default:
      json = Json::object();
      while (random() % 4 != 0) {
        const std::string key = randomText();
        json[key] = randomJson(random, depth - 1);
      }
      return json;
  }
}

TEST(Json, AnyValueReadsBackFromItsText) {
  std::mt19937_64 random{1};
  for (int trial = 0; trial < 500; ++trial) {
    const Json json = randomJson(random, 4);
    ASSERT_TRUE(parse(json.dump()) == json) << json.dump();
    ASSERT_EQ(parse(json.dumpIndented()).dump(), json.dump());
  }
}

TEST(Json, DamagedTextIsReadOrRefusedInOneLine) {
  std::mt19937_64 random{2};
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text = Json::list({randomJson(random, 3), "x"}).dumpIndented();
    const std::size_t place = random() % text.size();
    text[place] = static_cast<char>(random());
    text.resize(trial % 2 == 0 ? text.size() : place + 1);
    EXPECT_THAT(parseRefusal(text), testing::MatchesRegex("(f.json:[0-9]+: |.nothing was refused).*"))
        << text;
    EXPECT_EQ(parseRefusal(text).find('\n'), std::string::npos);
  }
}

TEST(Json, FilesAsPeopleSaveThemReadAlikeAndKeepTheirLines) {
  const std::u16string wide = u"\ufeff{\n\"a\": [1, 2],\n\"b\": \"\u00e9\U0001f682//\"}";
  std::string little, big;
  for (const char16_t unit : wide) {
    little += {static_cast<char>(unit & 255), static_cast<char>(unit >> 8)};
    big += {static_cast<char>(unit >> 8), static_cast<char>(unit & 255)};
  }
  const std::vector<std::string> texts{
      "\xef\xbb\xbf{\r\n\"a\": [1, 2,],\r\n\"b\": \"\u00e9\U0001f682//\",}",
      "/* \"{\n*/ {\"a\": [1, 2, /**/ ], // ]\n\"b\": \"\u00e9\U0001f682//\"} # end",
      "{\r\"a\": [1, 2],\r\"b\": \"\u00e9\U0001f682//\"}",
      little,
      big,
      little.substr(2)};
  for (const std::string& text : texts) {
    EXPECT_EQ(parse(text).dump(), "{\"a\": [1, 2], \"b\": \"\u00e9\U0001f682//\"}");
    EXPECT_EQ(parse(text).at("b").position(), "f.json:3");
  }
}

TEST(Json, MistakesAndLimitsAreNamedWithTheirLine) {
  EXPECT_THAT(parseRefusal("{\"a\": 1\n\"b\": 2}"), HasSubstr("f.json:2: this is not valid JSON"));
  EXPECT_THAT(parseRefusal("{\"a\": 1,\n\n\"a\": 2}"), HasSubstr("f.json:3: the key \"a\" appears twice"));
  EXPECT_THAT(parseRefusal("[,]"), HasSubstr("not valid JSON"));
  EXPECT_THAT(parseRefusal(""), HasSubstr("f.json:1: this is not valid JSON"));
  EXPECT_THAT(parseRefusal("[1e999]"), HasSubstr("overflow"));
  EXPECT_THAT(parseRefusal("{}\n/* "), HasSubstr("f.json:2: this comment never ends"));
  EXPECT_THAT(parseRefusal(std::string(100000, '[')), HasSubstr("limit of 64"));
  EXPECT_THAT(refusalOf([] { readJsonFile("/dev/zero"); }), HasSubstr("limit of 64 MiB"));
}

TEST(Json, PatchesMergeObjectsAndReachIntoLists) {
  const auto patched = [](const std::string& base, const std::string& overlay) {
    Json json = parse(base);
    json.patch(parse(overlay));
    return json.dump();
  };
  EXPECT_EQ(patched(R"({"a": {"b": 1, "c": 2}})", R"({"a": {"b": null, "d": {"e": null}}})"),
            R"({"a": {"c": 2, "d": {}}})");
  EXPECT_EQ(patched(R"({"a": [1, 2]})", R"({"a": [3]})"), R"({"a": [3]})");
  EXPECT_EQ(patched("[1, 2, 3]", R"({"0": null, "2": 9})"), "[2, 9]");
  EXPECT_EQ(patched(R"([{"name": "x"}, {"name": "y"}])", R"({"y": {"v": 1}})"),
            R"([{"name": "x"}, {"name": "y", "v": 1}])");
  EXPECT_THAT(refusalOf([&] { patched("[1]", R"({"1": 0})"); }), HasSubstr("no index into this list of 1"));
  EXPECT_THAT(refusalOf([&] { patched(R"([{"name": "pixel"}])", R"({"pixl": 0})"); }),
              HasSubstr("mean 'pixel'"));
}

struct Keys {
  enum class Mode { fast, exact };
  struct Layer {
    std::string name;
    float radius = 1;

    void describe(Schema& keys) {
      keys.field("name", name, "Name").required();
      keys.field("radius", radius, "Radius").unit("mm").above(0);
    }
  };

  double length = 1;
  int count = 3;
  std::uint64_t seed = 0;
  bool on = false;
  Mode mode = Mode::fast;
  std::vector<Layer> layers{{"inner", 0.1F}, {"outer", 5}};
  std::array<double, 2> window{0, 1};
  InputFile file;
  JsonDocument document;
  Schema schema;

  Keys() {
    schema.field("length", length, "Length").unit("mm").range(0, 100);
    schema.field("count", count, "Count");
    schema.field("seed", seed, "Seed");
    schema.field("on", on, "Switch");
    schema.choice("mode", mode, {{"fast", Mode::fast}, {"exact", Mode::exact}}, "Mode");
    schema.field("layers", layers, "Layers");
    schema.field("window", window, "Window").unit("rad");
    schema.field("file", file, "File");
    schema.field("document", document, "Document");
    schema.check([this] {
      if (window[0] > window[1]) {
        throw InputError("the window is upside down");
      }
    });
  }
};

TEST(Schema, ReadsEveryKindOfValueAndWritesWhatReadsBackTheSame) {
  Keys keys;
  const auto inputs =
      keys.schema.read(parse(R"({"length": "0.07 cm", "count": 1e3, "seed": 18446744073709551615,
      "on": true, "mode": "EXACT", "layers": {"outer": {"radius": "1 m"}}, "window": [0, "180 deg"], "file": "x.bin"})"));
  EXPECT_EQ(keys.length, 0.7);
  EXPECT_EQ(keys.count, 1000);
  EXPECT_EQ(keys.seed, ~std::uint64_t{0});
  EXPECT_TRUE(keys.on);
  EXPECT_EQ(keys.mode, Keys::Mode::exact);
  EXPECT_EQ(keys.layers[1].radius, 1000);
  EXPECT_DOUBLE_EQ(keys.window[1], M_PI);
  EXPECT_THAT(inputs, testing::ElementsAre("/data/x.bin"));
  EXPECT_THAT(keys.schema.write().dump(), HasSubstr(R"({"name": "inner", "radius": 0.1})"));

  Keys again;
  again.schema.read(parse(keys.schema.write().dump()));
  EXPECT_EQ(again.schema.write().dump(), keys.schema.write().dump());
}

TEST(Schema, RefusalsGiveFileLineKeyAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"("lenght": 1)", "m: unknown key 'lenght'; did you mean 'length'?"},
      {R"("length": [1])", "m.length: expected a number, not a list"},
      {R"("length": "nan")", "m.length: expected a number, not \"nan\""},
      {R"("length": "1 GeV")", "m.length: cannot convert 'GeV' to mm"},
      {R"("length": "1 cn")", "m.length: unknown unit 'cn'; did you mean 'cm'?"},
      {R"("length": "1 m")", "m.length: must be at least 0 and at most 100 mm, not \"1 m\""},
      {R"("count": 1.5)", "m.count: expected a whole number, not 1.5"},
      {R"("count": 3000000000)",
       "m.count: expected a whole number from -2147483648 to 2147483647, not 3000000000"},
      {R"("seed": -1)", "m.seed: expected a whole number from 0 to 2^64 - 1, not -1"},
      {R"("on": 1)", "m.on: expected true or false, not 1"},
      {R"("mode": "exakt")", "m.mode: unknown value 'exakt'; did you mean 'exact'?"},
      {R"("layers": [{}])", "m.layers.0: the key 'name' is missing (Name)"},
      {R"("layers": {"0": {"radius": 0}})", "m.layers.0.radius: must be above 0 mm, not 0"},
      {R"("window": [1])", "m.window: expected a list of 2 elements, not of 1"},
  };
  for (const auto& [member, message] : cases) {
    const Json json = parse("{\n" + member + "}");
    EXPECT_EQ(refusalOf([&] { Keys{}.schema.read(json, "m"); }), "f.json:2: " + message);
  }
  EXPECT_EQ(refusalOf([] { Keys{}.schema.read(parse(R"({"window": [2, 1]})")); }),
            "f.json:1: the window is upside down");
}

TEST(Schema, AnOverlayPatchesTheContentsOfANamedDocument) {
  const TemporaryFolder folder;
  folder.write("sub/doc.json", R"({"a": 1, "b": [1, 2]})");
  Json job;
  applyFile(job, folder.write("sub/job.json", R"({"document": "doc.json"})"));
  applySetting(job, "document.b.1=7");
  Keys keys;
  keys.schema.read(job);
  EXPECT_EQ(keys.document.json.dump(), R"({"a": 1, "b": [1, 7]})");
}

TEST(JobFile, IncludesThenTheFileThenOverlaysThenSettings) {
  const TemporaryFolder folder;
  folder.write("base/base.json", R"({"events": 1, "seed": 1, "threads": 1, "first_event": 1, "batch_size": 1,
      "modules": {"numbers": {"type": "Numbers", "file": "in.bin"}}})");
  Json job;
  applyFile(job, folder.write("job.json", R"({"include": ["base/base.json"], "batch_size": null,
      "seed": 2, "threads": 2, "first_event": 2})"));
  applyOverlay(job, R"({"threads": 3, "first_event": 3})");
  applySetting(job, "first_event=4");
  const JobConfig config{job, testModules()};
  EXPECT_FALSE(config.settings().batchSize);
  for (const std::string& line :
       {"events = 1  # " + folder / "base/base.json:1", "seed = 2  # " + folder / "job.json:2",
        std::string{"threads = 3  # --overlay"}, std::string{"first_event = 4  # --set"},
        std::string{"digest = false  # default"}}) {
    EXPECT_THAT(config.origins(), HasSubstr(line + "\n"));
  }
  EXPECT_THAT(config.inputFiles(), testing::ElementsAre(folder / "base/in.bin"));
  EXPECT_EQ(JobConfig(config.resolved(), testModules()).resolved().dump(), config.resolved().dump());
}

TEST(JobFile, LoopsAndMissingFilesAreRefused) {
  const TemporaryFolder folder;
  folder.write("b.json", "{\n\"include\": \"./a.json\"}");
  Json job;
  EXPECT_THAT(refusalOf([&] { applyFile(job, folder.write("a.json", R"({"include": ["b.json"]})")); }),
              HasSubstr("b.json:2: include loop: a.json -> b.json -> a.json"));
  EXPECT_THAT(refusalOf([&] { applyFile(job, folder.write("c.json", R"({"include": ["x.json"]})")); }),
              HasSubstr("c.json:1: include: there is no file"));
  EXPECT_THAT(refusalOf([&] { applyFile(job, folder / "none.json"); }),
              HasSubstr("none.json: cannot read it"));
  EXPECT_THAT(refusalOf([&] { applySetting(job, "a..b=1"); }), HasSubstr("expected a.b=VALUE"));
}

TEST(JobFile, ASettingThatIsNotJsonIsText) {
  Json job;
  for (const char* setting : {"a=1//x.bin", "b=0.7 mm", "c=[1]", "d=x=y", "e=\"1\"", "f=1"}) {
    applySetting(job, setting);
  }
  EXPECT_EQ(job.dump(), R"({"a": "1//x.bin", "b": "0.7 mm", "c": [1], "d": "x=y", "e": "1", "f": 1})");
}

TEST(JobConfig, MisspeltNamesGetTheNearestValidOne) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"evnts=1", "--set: unknown key 'evnts'; did you mean 'events'?"},
      {"modules.sum.type=Summ", "modules.sum: unknown module type 'Summ'; did you mean 'Sum'?"},
      {"modules.thirds.off=2", "modules.thirds: unknown key 'off'; did you mean 'of'?"},
      {"modules.third.of=2", "did you mean the module 'thirds'?"},
      {"setup.scal.factor=2", "unknown set-up 'scal'; did you mean 'scale'?"},
      {"backend=cpuu", "did you mean 'cpu'?"},
      {"shard=3/3", "expected I/N"},
      {"threads=0", "threads: must be at least 1"},
      {"modules.a/b.type=Sum", "is no label"},
      {"modules=null", "a job needs from 1 to 1000 modules"},
  };
  for (const auto& [setting, message] : cases) {
    const Json job = usualJob({setting});
    EXPECT_THAT(refusalOf([&] { JobConfig(job, testModules()); }), HasSubstr(message));
  }
}

TEST(JobConfig, ForgivesTheLetterCaseOfTypesAndChoices) {
  EXPECT_EQ(JobConfig(usualJob({"modules.sum.type=SUM", "backend=CPU"}), testModules()).resolved().dump(),
            JobConfig(usualJob(), testModules()).resolved().dump());
}

TEST(Plugins, OnlyOurAbiVersionLoads) {
  const TemporaryFolder folder;
  Catalogs catalogs;
  EXPECT_THAT(refusalOf([&] { loadPlugin(BT_OLD_PLUGIN, catalogs); }), HasSubstr("has ABI version 0"));
  EXPECT_THAT(refusalOf([&] { loadPlugin(libraryFolder() + "/libbt_base.so", catalogs); }),
              HasSubstr("no bunchtrain plugin"));
  EXPECT_THAT(refusalOf([&] { loadPlugin(folder.write("text.so", "text"), catalogs); }),
              HasSubstr("text.so"));
}

TEST(Manual, DerivesFromTheSchema) {
  const JobConfig config{usualJob(), testModules()};
  EXPECT_THAT(keysText(config.catalogs(), "Multiples"), HasSubstr("of: integer; default 3"));
  EXPECT_THAT(keysText(config.catalogs(), "job"),
              HasSubstr("commit_interval: number in s, at least 0; default 10"));
  EXPECT_THAT(catalogsText(config.catalogs()), testing::ContainsRegex("Sum +analyser"));
}

}  // namespace
}  // namespace bt::test
