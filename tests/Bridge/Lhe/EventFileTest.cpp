#include <gmock/gmock.h>

#include <random>

#include "Bridge/Hdf5/Lheh5Reader.h"
#include "Bridge/Hdf5/Lheh5Writer.h"
#include "Bridge/Lhe/EventReader.h"
#include "Bridge/Lhe/EventWriter.h"
#include "Bridge/Lhe/Formatting.h"
#include "Bridge/Lhe/Header.h"
#include "Bridge/Lhe/Parsing.h"
#include "Bridge/Lhe/detail/Digits.h"
#include "Bridge/TextStream/Gzip.h"
#include "tests/Bridge/FormatSupport/Files.h"
#include "tests/Bridge/FormatSupport/RandomEvents.h"

namespace bt::lhe {
namespace {

using test::difference;
using test::refusalOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::string_view opening = R"(<LesHouchesEvents version="3.0">
<header>
<initrwgt>
<weightgroup name="scales" combine="envelope">
<weight id="up" MUR="2">twice</weight>
<weight id="down">half</weight>
</weightgroup>
</initrwgt>
</header>
<init>
2212 2212 6500 6500 0 0 13200 13200 -4 2
30 0.3 50 7
20 0.4 50 8
</init>
)";

constexpr std::string_view zPlusJet = R"(<event>
6 8 5.0e+01 91 0.0078 0.118
2 -1 0 0 501 0 0 0 128 128 0 0 -1
-2 -1 0 0 0 502 0 0 -32 32 0 0 1
23 2 1 2 0 0 -28 0 96 132 86.16263691415 0 0
-11 1 3 3 0 0 0 0 1.0e+00 1 0 0 1
11 1 3 3 0 0 -28 0 95 99.04039579889 0 0.25 -1
21 1 1 2 501 502 28 0 0 28 0 0 0.3
<rwgt>
<wgt id="up">40</wgt>
<wgt id="down">75</wgt>
</rwgt>
</event>
)";

constexpr std::string_view closing = "</LesHouchesEvents>\n";

std::string cleanFile() {
  return concat(opening, zPlusJet, zPlusJet, closing);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  EXPECT_THAT(text, HasSubstr(std::string{from}));
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

template <class T>
std::vector<T> valuesOf(const Column<T>& column) {
  return {column.host().begin(), column.host().end()};
}

std::string differenceOf(const Products& a, const Products& b, double tolerance = 0) {
  return difference(a.particles, b.particles, tolerance) + difference(a.info, b.info, tolerance) +
         difference(a.hard, b.hard, tolerance) + difference(a.details, b.details, tolerance) +
         (a.info.variationNames == b.info.variationNames ? "" : "names");
}

/// Any forest of mothers before daughters, with momenta on their shells.
Event randomEvent(std::mt19937& random, const Run& run) {
  const auto upTo = [&](int most) { return std::uniform_int_distribution{0, most}(random); };
  const auto real = [&] { return std::normal_distribution{0.0, 100.0}(random); };
  Event event;
  event.process = run.processes[upTo(1)].id;
  event.trials = 1 + upTo(2);
  for (double* value :
       {&event.scale, &event.factorisationScale, &event.renormalisationScale, &event.alphaS}) {
    *value = std::abs(real());
  }
  event.weight = real();
  event.weights = {real(), real()};
  event.particles.resize(upTo(12));
  for (int index = 0; Particle & particle : event.particles) {
    particle.pdgId = upTo(60) - 30;
    particle.status = index < 2 ? Particle::incoming : std::array{-2, 1, 2, 3}[upTo(3)];
    if (index >= 2) {
      // Ranges of mothers are disjoint or equal, or lie within the first two.
      particle.mother1 = upTo(index);
      particle.mother2 = particle.mother1 == 1 ? upTo(2) : particle.mother1 * upTo(1);
    }
    particle.colour = upTo(1200);
    particle.anticolour = upTo(1200);
    for (double* value : {&particle.px, &particle.py, &particle.pz}) {
      *value = real();
    }
    particle.mass = std::abs(real());
    particle.energy = std::hypot(std::hypot(particle.px, particle.py, particle.pz), particle.mass);
    particle.lifetime = std::abs(real());
    particle.spin = std::array{-1.0, 0.0, 0.5, 1.0, 9.0}[upTo(4)];
    ++index;
  }
  return event;
}

class LheFile : public testing::Test {
protected:
  Products read(const std::string& bytes) const {
    EventReader reader{scratch.write("in.lhe", bytes)};
    const EventText text = reader.read(1000, 1 << 30);
    Products products = parseEvents(text, 0, static_cast<int>(text.events.size()));
    EXPECT_TRUE(reader.read(1, 1).events.empty());
    return products;
  }

  std::string refusal(const std::string& bytes) const {
    return refusalOf([&] { read(bytes); });
  }

  ProductView viewOf(const Products& products) {
    numbers.resize(products.particles.events());
    return {numbers, products.particles, &products.info, &products.hard, &products.details};
  }

  std::string written(const ProductView& view, const FileOptions& options = {}) const {
    EventWriter part{scratch / "part", options};
    part.start(runOf(view));
    part.append(encodeBlock(formatEvents(view).text, options));
    part.close();
    join({scratch / "part"}, scratch / "out", options);
    return test::contentsOf(scratch / "out");
  }

  Products throughLheh5(const ProductView& view) const {
    hdf5::Lheh5Writer part{scratch / "part.h5", runOf(view), "1", ""};
    forEachEvent(view, [&](const Event& event) { part.append(event); });
    part.close();
    hdf5::joinLheh5({scratch / "part.h5"}, scratch / "out.h5", "1", "{}");
    const hdf5::Lheh5Reader reader{scratch / "out.h5"};
    const Sample sample{reader.run(), reader.firstWeight()};
    ProductMaker maker{sample};
    for (const Event& event : reader.read(0, reader.events())) {
      maker.add(event);
    }
    return maker.finish();
  }

  test::ScratchFolder scratch;
  std::vector<std::uint64_t> numbers;
};

TEST(LheDigits, AgreeWithTheStandardLibrary) {
  std::array<char, 2 * detail::numberRoom> text{};
  const auto expectClose = [&](double value) {
    *detail::putReal(text.data(), value) = '\0';
    char* end = nullptr;
    // Half a unit of the 13th digit, and the rounding of one product.
    ASSERT_NEAR(std::strtod(text.data(), &end), value, 5.01e-13 * std::abs(value)) << text.data();
    ASSERT_EQ(*end, '\0');
  };
  std::mt19937 random{1};
  for (int trial = 0; trial < 50'000; ++trial) {
    expectClose(std::ldexp(std::uniform_real_distribution{-1.0, 1.0}(random), trial % 90 - 45));
  }
  for (int power = -300; power <= 300; ++power) {
    for (const double factor :
         {1 - 1e-13, 1 - 5.1e-14, 1 - 5.01e-14, 1 - 5e-14, 1 - 2e-16, 1.0, 1 + 3e-16, -1.0}) {
      expectClose(factor * std::pow(10.0, power));
      expectClose(factor * std::pow(2.0, power));
    }
  }
  for (int value = -1100; value <= 1100; ++value) {
    ASSERT_EQ((std::string{text.data(), detail::putInteger(text.data(), value)}), concat(" ", value));
  }
  EXPECT_THROW(detail::putReal(text.data(), NAN), InputError);
}

TEST_F(LheFile, HasTheGeneratorsLayout) {
  const Products event = read(concat(opening, zPlusJet, closing));
  EXPECT_THAT(valuesOf(event.particles.pdgId), ElementsAre(2212, 2212, 2, -2, 23, -11, 11, 21));
  EXPECT_THAT(valuesOf(event.particles.status), ElementsAre(4, 4, 11, 11, 11, 1, 1, 1));
  EXPECT_THAT(valuesOf(event.particles.parent), ElementsAre(-1, -1, 0, 1, 2, 4, 4, 2));
  EXPECT_THAT(valuesOf(event.particles.endVertex), ElementsAre(0, 1, 2, 2, 4, -1, -1, -1));
  EXPECT_THAT(valuesOf(event.particles.pz), ElementsAre(6500, -6500, 128, -32, 96, 1, 95, 0));
  EXPECT_THAT(valuesOf(event.hard.spin), ElementsAre(9, 9, -1, 1, 0, 1, -1, 0.3F));
  EXPECT_THAT(valuesOf(event.info.weight), ElementsAre(1));
  EXPECT_THAT(valuesOf(event.hard.weightUnit), ElementsAre(50));
  EXPECT_THAT(valuesOf(event.info.variation), ElementsAre(0.8, 1.5));
  EXPECT_THAT(valuesOf(event.info.crossSection), ElementsAre(50));
  EXPECT_DOUBLE_EQ(event.info.crossSectionError.host()[0], 0.5);
  EXPECT_THAT(valuesOf(event.hard.process), ElementsAre(8));
  EXPECT_THAT(valuesOf(event.hard.pdfId), ElementsAre(13200));
  EXPECT_EQ(event.massesFromEnergy, 0);
}

TEST_F(LheFile, BeamsThatMeetAreTheIncomingLegs) {
  const std::string file = concat(opening, zPlusJet, closing);
  const Products event = read(replaced(file, "2212 2212 6500 6500", "2 -2 128 32"));
  EXPECT_THAT(valuesOf(event.particles.status), ElementsAre(4, 4, 11, 1, 1, 1));
  EXPECT_THAT(valuesOf(event.particles.parent), ElementsAre(-1, -1, 0, 2, 2, 0));
  EXPECT_THAT(valuesOf(event.particles.endVertex), ElementsAre(0, 0, 2, -1, -1, -1));
  EXPECT_EQ(read(replaced(file, "2212 2212 6500 6500", "2 -2 129 32")).particles.size(), 8);
}

TEST_F(LheFile, TheHistoryAloneGivesTheSameParticles) {
  for (const char* beams : {"2212 2212 6500 6500", "2 -2 128 32"}) {
    const Products first = read(replaced(cleanFile(), "2212 2212 6500 6500", beams));
    ProductView view = viewOf(first);
    view.details = nullptr;
    const Products again = read(written(view));
    EXPECT_EQ(difference(first.particles, again.particles) + difference(first.info, again.info, 1e-15), "");
    EXPECT_EQ(valuesOf(first.details.mother2), valuesOf(again.details.mother2));
    EXPECT_EQ(valuesOf(first.hard.spin), valuesOf(again.hard.spin));
  }
}

TEST_F(LheFile, ABosonIsLeftOutBesideAMasslessBottomWithoutAColourPartner) {
  const auto writtenFrom = [&](const std::string& file, bool withDetails) {
    const Products products = read(file);
    ProductView view = viewOf(products);
    view.allBosons = false;
    view.details = withDetails ? view.details : nullptr;
    return read(written(view));
  };
  const std::string file = concat(opening, zPlusJet, closing);
  const std::string lone = replaced(file, "21 1 1 2 501 502", "5 1 1 2 501 0");
  const Products without = writtenFrom(lone, false);
  EXPECT_THAT(valuesOf(without.particles.pdgId), ElementsAre(2212, 2212, 2, -2, -11, 11, 5));
  EXPECT_THAT(valuesOf(without.details.mother1), ElementsAre(0, 0, 0, 0, 1, 1, 1));
  EXPECT_THAT(valuesOf(without.details.mother2), ElementsAre(0, 0, 0, 0, 2, 2, 2));
  EXPECT_EQ(writtenFrom(lone, true).particles.size(), 8);
  EXPECT_EQ(writtenFrom(file, false).particles.size(), 8);
  const std::string paired =
      replaced(replaced(lone, "6 8 5", "7 8 5"), "<rwgt>", "21 1 1 2 502 501 0 1 0 1 0 0 9\n<rwgt>");
  EXPECT_EQ(writtenFrom(paired, false).particles.size(), 9);
}

TEST_F(LheFile, RandomEventsSurviveEveryFormat) {
  std::mt19937 random{2};
  for (const int strategy : {-4, -3, -2, -1, 1, 2, 3, 4}) {
    lhe::Run run = parseRun(opening, "");
    run.strategy = strategy;
    run.slha = "BLOCK MASS # a < b & c\n 6 173";
    run.weights[1].id = "</init> \"a\" & 'b'\n<event> \xc3\xa9";
    std::vector<Event> events(40);
    std::ranges::generate(events, [&] { return randomEvent(random, run); });
    const Sample sample{run, events[0].weight};
    ProductMaker maker{sample};
    std::ranges::for_each(events, [&](const Event& event) { maker.add(event); });
    const Products first = maker.finish();

    const FileOptions options{.gzip = strategy < 0, .version = "1", .job = "</header> <!-- <init> ]]>"};
    for (const Products& again : {read(written(viewOf(first), options)), throughLheh5(viewOf(first))}) {
      EXPECT_EQ(differenceOf(first, again, 2e-12), "") << strategy;
      const lhe::Run kept = runOf(viewOf(again));
      EXPECT_EQ(formatInit(kept, ""), formatInit(run, ""));
      EXPECT_EQ(formatHeader(kept, ""), formatHeader(run, ""));
    }
  }
}

TEST_F(LheFile, ReadsAsOtherGeneratorsWriteIt) {
  const Products clean = read(cleanFile());
  const std::vector<std::pair<std::string, std::string>> changes{
      {"\n", "\r\n"},
      {"\n", "\r"},
      {"\n", "\n\n"},
      {" ", " \t "},
      {"<LesHouchesEvents ", "\xef\xbb\xbf<?xml version=\"1.0\"?>\n<LesHouchesEvents\n"},
      {"e+0", "D+0"},
      {"5.0e+01", "+500.-001"},
      {"21 1 1 2", "21. +1 1.0 2"},
      {"<event>\n", "<event npLO=\" 1 \"\n npNLO='-1'>"},
      {"<event>\n", "<!-- <event>\n1 2 3 4 5 6 </event> --><event>\n# <event> 1 2\n"},
      {"\n</event>\n", "</event>"},
      {"\n</event>", "\n#pdf 1 2 3 </event>"},
      {"\n<rwgt>", " # the jet\n#aMCatNLO 1 2\n0.5 0.25\n<mgrwt>\n<rscale> 1 91</rscale>\n</mgrwt>\n<rwgt>"},
      {"</LesHouchesEvents>\n", "</LesHouchesEvents>\n#Random number state\n1 2 3 4 5 6 7 <done>"},
      {"<header>", "<header>\n\x1b[1;31mWARNING\x1b[0m pt < 20 & it's \xe9 <![CDATA[\n<init></init>]]>"},
      {"<weightgroup name=", "<weightgroup type="},
      {"<weight id=\"down\">", "<weightgroup name='b'><weight id='down'>"},
      {"</initrwgt>", "<weight id='unused'/></weightgroup></initrwgt>"},
      {"<wgt id=\"up\">40", "<wgt id = 'up' >\n+4.0D1 "},
      {"<rwgt>\n<wgt id=\"up\">40</wgt>\n<wgt id=\"down\">75</wgt>\n</rwgt>", "<weights>40\n75</weights>"},
      {"</init>", "#QCD 1\n<generator name='x'>y</generator><xsecinfo neve='2'/></init>"}};
  for (const auto& [from, to] : changes) {
    const std::string text = replaced(cleanFile(), from, to);
    EXPECT_EQ(differenceOf(read(text), clean), "") << to;
    EXPECT_EQ(differenceOf(read(stream::gzipMember(text, stream::Packing::huffman)), clean), "") << to;
  }
  const std::string swapped = replaced(std::string{zPlusJet}, "\"up\">40</wgt>\n<wgt id=\"down\">75",
                                       "\"down\">75</wgt>\n<wgt id=\"up\">40");
  EXPECT_EQ(differenceOf(read(concat(opening, zPlusJet, swapped, closing)), clean), "");
}

TEST_F(LheFile, AGroupOfEventsIsOneTrial) {
  const Products events =
      read(concat(opening, "<eventgroup n='2'>\n", zPlusJet, zPlusJet, "</eventgroup>\n", zPlusJet, closing));
  EXPECT_THAT(valuesOf(events.hard.trials), ElementsAre(1, 0, 1));
}

TEST_F(LheFile, AResonanceTakesItsMassFromItsEnergy) {
  const Products events = read(replaced(cleanFile(), "86.16263691415", "91.188"));
  EXPECT_EQ(events.massesFromEnergy, 2);
  EXPECT_DOUBLE_EQ(events.particles.mass.host()[4], std::sqrt(132 * 132 - 96 * 96 - 28 * 28));
}

TEST_F(LheFile, FaultsNameLineAndCause) {
  const std::vector<std::array<std::string, 3>> faults{
      {"-4 2", "5 2", ":11: in <init>: the weighting strategy is 5"},
      {"-4 2", "-4 3", "in <init>: the line of a process is missing"},
      {"-4 2", "-4 1", ":13: in <init>: there are more than the 1 processes"},
      {"6 8 5", "7 8 5", ":22: the line of a particle is missing"},
      {"6 8 5", "5 8 5", ":22: there are more than the 5 particles"},
      {"6 8 5", "2000000000 8 5", ":16: the number of particles is 2000000000"},
      {"0.118", "0,118", ":16: expected alpha_s, not '0,118'"},
      {"96 132", "NaN 132", ":19: expected pz, not 'NaN'"},
      {"96 132", "1e200 132", ":15: a momentum is too large"},
      {"0.25 -1", "0.25", ":21: the line ends before a spin"},
      {"-11 1 3 3", "-11 1 3 7", ":15: particle 4 has the mother 7"},
      {"23 2 1 2", "23 2 4 4", "lead in a circle"},
      {"23 2 1 2", "23 2 3 3", ":15: the mothers of particle 3 lead in a circle"},
      {">75<", ">****<", ":25: expected a weight, not '****'"},
      {"<event>", "<Event>", ":16: these numbers lie outside of any <event>"},
      {"</event>\n<event>", "<event>", "</event> is missing, in event 0"},
      {"</LesHouchesEvents>\n", std::string{closing} + cleanFile(), "more events follow"},
      {"<LesHouchesEvents", "<html", "this is no LHE file"}};
  for (const auto& [from, to, message] : faults) {
    EXPECT_THAT(refusal(replaced(cleanFile(), from, to)), HasSubstr(message));
  }
  const std::string other = replaced(std::string{zPlusJet}, "down", "sideways");
  EXPECT_THAT(refusal(concat(opening, zPlusJet, other, closing)),
              HasSubstr(":28: this event lacks the weight 'down'"));
  EXPECT_THAT(refusal(""), HasSubstr("the file is empty"));
}

TEST_F(LheFile, EveryTruncationIsAnErrorThatNamesTheEvent) {
  const std::string text = cleanFile();
  const std::size_t second = opening.size() + zPlusJet.size();
  for (std::size_t size = 20; size < text.size() - 2; ++size) {
    const std::string message = refusal(text.substr(0, size));
    ASSERT_THAT(message, HasSubstr("the file is truncated")) << size;
    if (size > second + 7 && size < second + zPlusJet.size() - 2) {
      ASSERT_THAT(message, HasSubstr("in event 1 (1 whole events")) << size;
    }
  }
  const std::string packed = stream::gzipMember(text, stream::Packing::huffman);
  for (std::size_t size = 2; size < packed.size(); size += 3) {
    ASSERT_THAT(refusal(packed.substr(0, size)), testing::ContainsRegex("is truncated.* event")) << size;
  }
}

TEST_F(LheFile, DamageGivesEventsOrAnInputError) {
  std::mt19937 random{3};
  constexpr std::string_view letters = "<>/!-#&;\"'= \n0129.eD[]\xff";
  int refused = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    std::string text = cleanFile();
    for (int change = 0; change <= trial % 3; ++change) {
      const std::size_t at = random() % text.size();
      text[at] = letters[random() % letters.size()];
    }
    refused += refusalOf([&] {
                 const Products products = read(text);
                 for (const Product* product : std::initializer_list<const Product*>{
                          &products.particles, &products.info, &products.hard, &products.details}) {
                   EXPECT_NO_THROW(checkShape(*product));
                 }
                 runOf(viewOf(products));
                 formatEvents(viewOf(products));
               }).empty()
                   ? 0
                   : 1;
  }
  EXPECT_GT(refused, 500);
  EXPECT_LT(refused, 1400);
}

TEST_F(LheFile, WhatIsNoHardProcessIsNotWritten) {
  Products products = read(cleanFile());
  ProductView view = viewOf(products);
  view.details = nullptr;
  numbers[1] = 41;
  std::vector<int> parents = valuesOf(products.particles.parent);
  parents.back() = 0;
  products.particles.parent = parents;
  EXPECT_THAT(refusalOf([&] { formatEvents(view); }), HasSubstr("event 41: it is no hard process"));
}

TEST_F(LheFile, AFullDiskIsAnError) {
  const Products products = read(cleanFile());
  const test::FileSizeLimit limit{600};
  EXPECT_THROW(written(viewOf(products)), Error);
  EXPECT_THROW(throughLheh5(viewOf(products)), Error);
}

}  // namespace
}  // namespace bt::lhe
