#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

#include "Core/Base/Error.h"
#include "Core/Data/BeamSpot.h"
#include "Core/Data/EventInfo.h"
#include "Core/Data/Hits.h"
#include "Core/Data/Particles.h"
#include "Core/Data/Tracks.h"

namespace bt {
namespace {

std::vector<ProductType> everyType() {
  return {ProductType::of<Particles>(), ProductType::of<Hits>(),   ProductType::of<HitTruth>(),
          ProductType::of<Seeds>(),     ProductType::of<Tracks>(), ProductType::of<HitGroups>(),
          ProductType::of<BeamSpot>()};
}

/// Some events and lists are empty.
void fillAtRandom(Product& product, int events, std::mt19937& engine) {
  for (const Layout::Table& table : product.layout().tables) {
    std::vector<int> offsets{0};
    for (int parent = 0; parent < (table.name.empty() ? events : product.size()); ++parent) {
      offsets.push_back(offsets.back() + static_cast<int>(engine() % 4));
    }
    *table.offsets = offsets;
    for (const Layout::Field& field : table.fields) {
      std::ranges::generate(field.values->resetBytes(offsets.back()),
                            [&] { return static_cast<std::byte>(engine()); });
    }
  }
}

std::vector<std::vector<std::byte>> contentsOf(const Product& product) {
  std::vector<std::vector<std::byte>> contents;
  for (const Layout::Table& table : product.layout().tables) {
    contents.emplace_back(table.offsets->bytes().begin(), table.offsets->bytes().end());
    for (const Layout::Field& field : table.fields) {
      contents.emplace_back(field.values->bytes().begin(), field.values->bytes().end());
    }
  }
  return contents;
}

std::vector<int> onHost(const Column<int>& column) {
  return {column.host().begin(), column.host().end()};
}

HitGroups threeEvents() {
  HitGroups groups;
  groups.offsets = {0, 2, 2, 3};
  groups.hitOffsets = {0, 1, 3, 6};
  groups.hit = {10, 20, 21, 30, 31, 32};
  return groups;
}

TEST(Products, CopiedEventsBringTheirLists) {
  HitGroups copy;
  copyEvents(threeEvents(), std::vector{2, 1, 0, 2}, copy);
  EXPECT_EQ(onHost(copy.offsets), (std::vector{0, 1, 1, 3, 4}));
  EXPECT_EQ(onHost(copy.hitOffsets), (std::vector{0, 3, 4, 6, 9}));
  EXPECT_EQ(onHost(copy.hit), (std::vector{30, 31, 32, 10, 20, 21, 30, 31, 32}));
}

TEST(Products, JoiningTheirPiecesRestoresThem) {
  std::mt19937 engine{1};
  for (const ProductType& type : everyType()) {
    for (int count = 0; count < 10; ++count) {
      const auto whole = type.make();
      fillAtRandom(*whole, count, engine);
      std::vector<int> events(count);
      std::iota(events.begin(), events.end(), 0);
      const std::size_t cut = engine() % (count + 1);
      const auto front = type.make();
      const auto back = type.make();
      const auto joined = type.make();
      copyEvents(*whole, std::span{events}.first(cut), *front);
      copyEvents(*whole, std::span{events}.subspan(cut), *back);
      joinEvents(std::vector<const Product*>{front.get(), back.get()}, *joined);
      EXPECT_NO_THROW(checkShape(*back));
      EXPECT_EQ(contentsOf(*joined), contentsOf(*whole));
    }
  }
}

TEST(Products, LayoutsListEachColumnOnceUnderItsOwnName) {
  for (const ProductType& type : everyType()) {
    const auto product = type.make();
    std::set<std::string> names;
    std::set<const ColumnBase*> columns;
    for (const Layout::Table& table : product->layout().tables) {
      for (const Layout::Field& field : table.fields) {
        EXPECT_TRUE(names.insert(table.name + "/" + field.name).second) << field.name;
        EXPECT_TRUE(columns.insert(field.values).second) << field.name;
      }
    }
    EXPECT_EQ(product->events(), 0);
    EXPECT_NO_THROW(checkShape(*product));
  }
}

TEST(Products, NamesSurviveCopiesAndJoins) {
  EventInfo named;
  named.offsets = {0, 1};
  named.weight = {1};
  named.crossSection = {2};
  named.crossSectionError = {0};
  named.scale = {0};
  named.variationOffsets = {0, 2};
  named.variation = {3, 4};
  named.variationNames = {"up", "down"};
  EventInfo copy;
  for (const std::vector<int>& events : {std::vector<int>{}, {0}}) {
    copy = {};
    copyEvents(named, events, copy);
    EXPECT_EQ(copy.variationNames, named.variationNames);
  }
  const EventInfo empty;
  EventInfo joined;
  joinEvents(std::vector<const Product*>{&empty, &named, &empty, &copy}, joined);
  EXPECT_EQ(joined.variationNames, named.variationNames);
  copy.variationNames = {"down", "up"};
  EXPECT_THROW(joinEvents(std::vector<const Product*>{&named, &copy}, joined), InputError);
}

TEST(Products, BadShapesAreRefused) {
  EXPECT_NO_THROW(checkShape(threeEvents()));
  for (const std::vector<int>& offsets : std::vector<std::vector<int>>{{}, {1, 3}, {0, 4, 3}, {0, 2}}) {
    HitGroups groups = threeEvents();
    groups.offsets = offsets;
    EXPECT_THROW(checkShape(groups), InputError);
  }
  HitGroups groups = threeEvents();
  groups.hit = {1, 2};
  EXPECT_THROW(checkShape(groups), InputError);
}

}  // namespace
}  // namespace bt
