#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <random>

#include "Bridge/HepMC3/EventReader.h"
#include "Bridge/HepMC3/EventWriter.h"
#include "Bridge/HepMC3/Formatting.h"
#include "Bridge/HepMC3/Parsing.h"
#include "Core/Base/Error.h"
#include "tests/Bridge/FormatSupport/Files.h"
#include "tests/Bridge/FormatSupport/RandomEvents.h"

namespace bt::hepmc3 {
namespace {

using test::contentsOf;
using test::difference;
using test::refusalOf;
using testing::AllOf;
using testing::DoubleEq;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* header = "HepMC::Version 3.02.06\nHepMC::Asciiv3-START_EVENT_LISTING\n";
constexpr const char* footer = "HepMC::Asciiv3-END_EVENT_LISTING\n";

/// Z -> K0S + photon, and the kaon's decay in flight. With the header, its lines are 3 to 14.
constexpr const char* kaonEvent = R"(E 7 2 6
U GEV MM
W -0.5
A 0 GenCrossSection 4.1e+04 2.5 -1 -1
P 1 0 11 0 0 45 45 0 4
P 2 0 -11 0 0 -45 45 0 4
V -1 0 [1,2]
P 3 -1 310 3 0 0 5 4 2
P 4 -1 22 -3 0 0 3 0 1
V -2 0 [3] @ 30 0 0 299.792458
P 5 -2 211 1.5 0 0 2.5 2 1
P 6 -2 -211 1.5 0 0 2.5 2 1
)";

std::string listing(const std::string& events) {
  return header + events + footer;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

template <class T>
std::vector<T> valuesOf(const Column<T>& column) {
  return {column.host().begin(), column.host().end()};
}

Events readFile(const std::string& path) {
  EventReader reader{path};
  const EventText text = reader.read(1 << 20, std::size_t{1} << 30);
  EXPECT_TRUE(reader.read(1, 1).events.empty());
  return parseEvents(text, 0, static_cast<int>(text.events.size()));
}

/// Any vertex graph in any order, with cycles, orphans away from the origin, and vertices back at it.
Events randomEvents(unsigned seed, int count) {
  std::mt19937_64 random{seed};
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  const auto real = [&] { return std::ldexp(std::normal_distribution{}(random), below(40) - 20); };
  std::vector<int> offsets{0}, parent, endVertex, colour;
  std::vector<double> place;
  for (int event = 0; event < count; ++event) {
    const int rows = below(4) == 0 ? below(2) : below(60);
    std::vector<int> starts(rows), ends(rows), names(rows, -1);
    std::vector<double> places(rows);
    std::ranges::generate(starts, [&] { return below(rows + 1) / 2 - 1; });
    std::ranges::generate(ends, [&] { return below(2) == 0 ? -1 : starts[below(rows)]; });
    std::ranges::generate(places, [&] { return below(2) == 0 ? 0 : real(); });
    for (int row = rows - 1; row >= 0; --row) {
      if (ends[row] >= 0) {
        names[ends[row]] = row;
      }
    }
    for (int row = 0; row < rows; ++row) {
      parent.push_back(starts[row] < 0 ? -1 : names[starts[row]]);
      endVertex.push_back(ends[row] < 0 ? -1 : names[ends[row]]);
      place.push_back(starts[row] < 0 ? 0 : places[starts[row]]);
      colour.push_back(below(2) * (500 + below(9)));
    }
    offsets.push_back(offsets.back() + rows);
  }
  Events events;
  Particles& particles = events.particles;
  const int size = offsets.back();
  particles.offsets = offsets;
  particles.parent = parent;
  particles.endVertex = endVertex;
  particles.colour = colour;
  particles.anticolour = std::vector<int>(colour.rbegin(), colour.rend());
  particles.pdgId = std::vector<int>(size, -211);
  particles.charge = std::vector<float>(size, -1);
  std::ranges::generate(particles.status.reset(size), [&] { return 1 + below(90); });
  for (Column<double>* column : {&particles.px, &particles.py, &particles.pz}) {
    std::ranges::generate(column->reset(size), real);
  }
  std::ranges::generate(particles.mass.reset(size), [&] { return below(2) * std::abs(real()); });
  particles.x = place;
  particles.y = place;
  particles.z = place;
  particles.time = std::vector<double>(size);

  EventInfo& info = events.info;
  std::ranges::generate(info.offsets.reset(count + 1), [row = 0]() mutable { return row++; });
  std::ranges::generate(info.variationOffsets.reset(count + 1), [row = 0]() mutable { return 2 * row++; });
  for (Column<double>* column : {&info.weight, &info.crossSection, &info.crossSectionError}) {
    std::ranges::generate(column->reset(count), real);
  }
  std::ranges::generate(info.scale.reset(count), [&] { return std::abs(real()); });
  std::ranges::generate(info.variation.reset(2L * count), real);
  info.variationNames = {"MUR=2", "back\\slash"};
  for (int event = 0; event < count; ++event) {
    events.numbers.push_back(random() >> below(64));
  }
  return events;
}

class HepMC3File : public testing::Test {
protected:
  Events read(const std::string& text) const { return readFile(folder.write("in.hepmc3", text)); }

  std::string refusal(const std::string& text) const {
    return refusalOf([&] { read(text); });
  }

  std::string write(const std::string& name, const Events& events, bool gzip) const {
    const FileOptions options{gzip, "1.0", "{\"job\": \"a\\nb\"}"};
    EventWriter writer{folder / name, options};
    const std::string text = formatEvents(events.numbers, events.particles, &events.info);
    writer.append(text.empty() ? "" : encodeBlock(text, options), events.info.variationNames);
    writer.close();
    return folder / name;
  }

  test::ScratchFolder folder;
};

TEST_F(HepMC3File, AnEventReadsAsItsLinesSay) {
  const auto [numbers, particles, info, massesFromEnergy] = read(listing(kaonEvent));
  EXPECT_THAT(numbers, ElementsAre(7));
  EXPECT_THAT(valuesOf(particles.status), ElementsAre(4, 4, 2, 1, 1, 1));
  EXPECT_THAT(valuesOf(particles.charge), ElementsAre(-1, 1, 0, 0, 1, -1));
  EXPECT_THAT(valuesOf(particles.parent), ElementsAre(-1, -1, 0, 0, 2, 2));
  EXPECT_THAT(valuesOf(particles.endVertex), ElementsAre(0, 0, 2, -1, -1, -1));
  EXPECT_THAT(valuesOf(particles.x), ElementsAre(0, 0, 0, 0, 30, 30));
  EXPECT_THAT(valuesOf(particles.time), ElementsAre(0, 0, 0, 0, 1, 1));
  EXPECT_THAT(valuesOf(info.weight), ElementsAre(-0.5));
  EXPECT_THAT(valuesOf(info.crossSection), ElementsAre(41000));
  EXPECT_THAT(valuesOf(info.crossSectionError), ElementsAre(2.5));
  EXPECT_EQ(massesFromEnergy, 0);
}

TEST_F(HepMC3File, UnitsHoldForTheirOwnEventAndAllItsVertices) {
  const Events events =
      read(listing(replaced(kaonEvent, "GEV MM", "MEV CM") + replaced(kaonEvent, "U GEV MM\n", "")));
  EXPECT_THAT(valuesOf(events.particles.mass), ElementsAre(0, 0, 0.004, 0, 0.002, 0.002, 0, 0, 4, 0, 2, 2));
  EXPECT_EQ(events.particles.pz.host()[0], 0.045);
  EXPECT_THAT(valuesOf(events.particles.x), ElementsAre(0, 0, 0, 0, 300, 300, 0, 0, 0, 0, 30, 30));
  EXPECT_THAT(events.particles.time.host()[5], DoubleEq(10));
  EXPECT_THAT(valuesOf(events.info.crossSection), Each(41000));
}

TEST_F(HepMC3File, AVertexWithoutAPositionTakesItsMothersOrTheEvents) {
  const std::string chain = R"(
P 1 0 23 0 0 0 1 1 2
P 2 1 23 0 0 0 1 1 2
V -2 0 [2] @ 5 0 0 0
P 3 -2 23 0 0 0 1 1 2
P 4 5 23 0 0 0 1 1 1
P 5 3 23 0 0 0 1 1 2
)";
  EXPECT_THAT(valuesOf(read(listing("E 0 4 5" + chain)).particles.x), ElementsAre(0, 0, 5, 5, 5));
  EXPECT_THAT(valuesOf(read(listing("E 0 4 5 @ 2 0 0 0" + chain)).particles.x), ElementsAre(2, 2, 5, 5, 5));
  EXPECT_THAT(valuesOf(read(listing("E 0 4 5\nA 0 cycles 1" + chain)).particles.x),
              ElementsAre(0, 0, 5, 0, 0));
}

TEST_F(HepMC3File, TheNominalWeightIsFoundByNameOrElseComesFirst) {
  const std::string event = replaced(kaonEvent, "W -0.5", "W 1 -2 +3e0");
  Events events = read(listing("W up 2\\|Nominal\\|down\n" + event + replaced(event, "W 1 -2 +3e0\n", "")));
  EXPECT_THAT(valuesOf(events.info.weight), ElementsAre(-2, 1));
  EXPECT_THAT(valuesOf(events.info.variation), ElementsAre(1, 3, 1, 1));
  EXPECT_THAT(events.info.variationNames, ElementsAre("up 2", "down"));
  EXPECT_THAT(read(listing("W a b c\n" + event)).info.variationNames, ElementsAre("b", "c"));
  events = read(listing(event));
  EXPECT_THAT(valuesOf(events.info.variation), ElementsAre(-2, 3));
  EXPECT_THAT(events.info.variationNames, ElementsAre("1", "2"));
  EXPECT_THAT(refusal(listing(event + kaonEvent)), HasSubstr(":17: this event has 1 weights"));
  EXPECT_THAT(refusal(listing("W a b c\n" + event) + listing("W a c b\n" + event)),
              HasSubstr(":19: these names"));
}

TEST_F(HepMC3File, ColourComesInEitherConvention) {
  const Events events = read(listing(R"(E 0 0 4
A 1 flows 501
A 2 flows 502 501
A 3 flows 502
A 4 flow1 7
A 4 flow2 8
P 1 0 2 0 0 1 1 0 1
P 2 0 21 0 0 1 1 0 1
P 3 0 -2 0 0 1 1 0 1
P 4 0 21 0 0 1 1 0 1
)"));
  EXPECT_THAT(valuesOf(events.particles.colour), ElementsAre(501, 502, 0, 7));
  EXPECT_THAT(valuesOf(events.particles.anticolour), ElementsAre(0, 501, 502, 8));
}

TEST_F(HepMC3File, TheStatedMassHoldsUnlessTheEnergyContradictsIt) {
  const Events events = read(listing(R"(E 0 0 4
P 1 0 11 0 0 1000.01 1000.00 0.000511 1
P 2 0 23 0 0 3 5 91 2
P 3 0 22 0 0 5 3 -4 21
P 4 0 22 0 0 5 5 -1e-7 1
)"));
  EXPECT_THAT(valuesOf(events.particles.mass), ElementsAre(0.000511, 4, -4, 0));
  EXPECT_EQ(events.massesFromEnergy, 1);
}

TEST_F(HepMC3File, HarmlessVariantsReadTheSame) {
  const std::string plain = listing(concat(kaonEvent, kaonEvent));
  const Events expected = read(plain);
  const FileOptions gzip{true, "", ""};
  for (const std::string& variant :
       {replaced(plain, "\n", "\r\n"), "\xef\xbb\xbf" + plain, replaced(plain, "\n", " \n\n# note\n"),
        replaced(replaced(plain, " ", " \t"), ",", " , "), plain.substr(0, plain.size() - 1),
        "Event generator 1.0\n\n" + plain + "Total: 2 events\n",
        listing(kaonEvent) + listing("") + listing(kaonEvent),
        replaced(plain, "P 1 ", "A -1 odd x\nA 0 GenHeavyIon v0 1\nA 2 theta 0.1\nA 0 empty\nP 1 "),
        replaced(plain, "E 7", "T tool\\|1\\|text\nW Default\nA run " + std::string(600'000, 'x') + "\nE 7"),
        encodeBlock(plain.substr(0, 99), gzip) + encodeBlock(plain.substr(99), gzip) +
            std::string(9, '\0')}) {
    const Events events = read(variant);
    EXPECT_EQ(difference(events.particles, expected.particles), "") << variant.substr(0, 200);
    EXPECT_EQ(difference(events.info, expected.info), "") << variant.substr(0, 200);
  }
}

TEST_F(HepMC3File, FaultsAreNamedWithFileAndLine) {
  const std::string good = listing(kaonEvent);
  for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
           {"E 7 2 6", "E 7 2 7", ":3: the event has 6 of the 7 particles"},
           {"E 7 2 6", "E 7 2 2000000000", ":3: the event does not hold"},
           {"E 7 2 6", "E 7 2 5", ":14: there is no particle 6"},
           {"GEV", "KEV", ":4: the units"},
           {"W -0.5", "W nan", ":5: expected a weight, not 'nan'"},
           {"P 2 0", "P 1 0", ":8: the particle 1 comes twice"},
           {"[1,2]", "[1,9]", ":9: there is no particle 9"},
           {"[1,2]", "[1,2", ":9: the line ends before"},
           {"P 3 -1", "P 3 -3", ":10: there is no vertex -3"},
           {"22 -3 0", "22 -3x 0", ":11: expected the momentum px, not '-3x'"},
           {"V -2 0 [3]", "V -2 0 [2]", ":12: the particle 2 ends in two vertices"},
           {"V -2", "V -1", ":12: the vertex -1 comes twice"},
           {"P 5", "Q 5", ":13: expected a line that starts with"},
           {"Asciiv3-START", "IO_GenEvent-START", ":2: this is the format of HepMC2"},
           {"START", "BEGIN", ":3: this is no HepMC3 ASCII file"},
           {footer, good, ":15: the file is truncated"}}) {
    EXPECT_THAT(refusal(replaced(good, from, to)), HasSubstr(folder / "in.hepmc3" + message));
  }
  EXPECT_THAT(refusal(""), HasSubstr("the file is empty"));
  EXPECT_THAT(refusal("BZh91AY"), HasSubstr("bzip2 -dc"));
  EXPECT_THAT(refusalOf([&] { readFile(folder / "none"); }), HasSubstr("none: cannot read it"));
  EXPECT_THAT(refusalOf([&] { readFile(folder / ""); }), HasSubstr("cannot read it"));
}

TEST_F(HepMC3File, AFileCutAnywhereIsRefused) {
  std::string whole = listing(concat(kaonEvent, kaonEvent));
  whole.pop_back();
  for (const std::string& file : {whole, encodeBlock(whole, {true, "", ""})}) {
    for (std::size_t size = 0; size < file.size(); ++size) {
      EXPECT_THAT(refusal(file.substr(0, size)), HasSubstr("in.hepmc3:")) << size;
    }
    EXPECT_THAT(refusal(file.substr(0, file.size() - 40)), HasSubstr("truncated"));
  }
}

TEST_F(HepMC3File, TheEventsBeforeAFaultCanBeHad) {
  EventReader reader{folder.write("cut", concat(header, kaonEvent, kaonEvent, kaonEvent))};
  EXPECT_EQ(reader.read(9, 1).events.size(), 1);
  EXPECT_EQ(reader.read(9, 1 << 20).events.size(), 1);
  EXPECT_THAT(refusalOf([&] { reader.read(9, 1 << 20); }), HasSubstr("2 whole events"));
}

TEST_F(HepMC3File, DamageGivesAnInputErrorOrSoundEvents) {
  const std::string good = contentsOf(write("good", randomEvents(1, 3), false));
  const std::string letters = "0123456789-+.e[],@ \nEPVWAU";
  std::mt19937 random{2};
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text = good;
    text[random() % text.size()] = letters[random() % letters.size()];
    Events events;
    if (!refusalOf([&] { events = read(text); }).empty()) {
      ++refused;
      continue;
    }
    checkShape(events.particles);
    checkShape(events.info);
    // An overflow in the energy is the only reason to refuse what has been read.
    EXPECT_THAT(refusalOf([&] { formatEvents(events.numbers, events.particles, &events.info); }),
                testing::AnyOf("", HasSubstr("not finite")));
  }
  EXPECT_GT(refused, 200);
  EXPECT_LT(refused, 1800);
}

TEST_F(HepMC3File, AnyGraphComesBackBitForBit) {
  for (const bool gzip : {false, true}) {
    const Events written = randomEvents(gzip ? 3 : 4, 400);
    const Events events = readFile(write("events", written, gzip));
    EXPECT_EQ(events.numbers, written.numbers);
    EXPECT_EQ(difference(events.particles, written.particles), "");
    EXPECT_EQ(difference(events.info, written.info), "");
    EXPECT_EQ(events.info.variationNames, written.info.variationNames);
  }
}

TEST_F(HepMC3File, JoinedPartsHaveOneHeaderAndAllEvents) {
  const Events events = randomEvents(5, 20);
  for (const bool gzip : {false, true}) {
    EventWriter joined{folder / "joined", {gzip, "1.0", ""}};
    for (const std::string& part : {write("none", {}, gzip), write("some", events, gzip), folder / "some"}) {
      joined.appendFile(part);
    }
    EXPECT_THAT(refusalOf([&] { joined.appendFile(write("other", events, !gzip)); }), HasSubstr("no whole"));
    EXPECT_THAT(refusalOf([&] { joined.appendFile(write("other", read(listing(kaonEvent)), gzip)); }),
                HasSubstr("names of the weights differ"));
    joined.close();
    Particles twice;
    joinEvents(std::vector<const Product*>{&events.particles, &events.particles}, twice);
    const Events found = readFile(folder / "joined");
    EXPECT_EQ(difference(found.particles, twice), "");
    EXPECT_EQ(found.info.variationNames, events.info.variationNames);
  }
}

TEST_F(HepMC3File, WhatNoReaderCouldUseIsNotWritten) {
  Events events = read(listing(kaonEvent));
  events.particles.parent = {-1, -1, 0, 0, 3, 3};
  EXPECT_THAT(refusalOf([&] { write("out", events, false); }),
              AllOf(HasSubstr("event 7"), HasSubstr("particle 4")));
  events = read(listing(kaonEvent));
  events.info.weight = {std::numeric_limits<double>::infinity()};
  EXPECT_THAT(refusalOf([&] { write("out", events, false); }), HasSubstr("not finite"));
}

}  // namespace
}  // namespace bt::hepmc3
