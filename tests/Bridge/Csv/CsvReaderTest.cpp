#include "Bridge/Csv/CsvReader.h"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <random>

#include "Bridge/Csv/CsvWriter.h"
#include "tests/Bridge/FormatSupport/Files.h"

namespace bt {
namespace {

using testing::HasSubstr;
using Rows = std::vector<std::pair<std::uint64_t, double>>;

class CsvTable : public testing::Test {
protected:
  static Rows rowsIn(const std::string& path) {
    CsvReader table{path};
    const int id = table.column("id");
    const int x = table.column("x");
    Rows rows;
    while (table.next()) {
      rows.emplace_back(table.identifier(id), table.real(x));
    }
    return rows;
  }

  Rows read(const std::string& text) { return rowsIn(folder.write("table.csv", text)); }

  std::string refusal(const std::string& text) {
    return test::refusalOf([&] { read(text); });
  }

  test::ScratchFolder folder;
};

TEST_F(CsvTable, EverySpellingGivesTheSameRows) {
  const Rows expected{{18446744073709551615U, -1.5}, {7, 2e-3}};
  for (const char* text :
       {"id,x\n18446744073709551615,-1.5\n7,0.002\n",
        "\xef\xbb\xbfx,id\r\n-1.5,18446744073709551615\r\n2E-3,7", "id,x\r-1,-1.5\r7.0,+.002\r",
        "# note\n\n,ID , \"X\",name\n0, -1 ,\"-1.5\",\"a,b\"\n \n# more\n1,7,2e-3,\n\n",
        "id;x\n-1;-1.5\n7;0.002\n;\n", "\tid\tx\n0\t-1\t-1.5\n1\t7\t0.002\n"}) {
    EXPECT_EQ(read(text), expected) << text;
  }
}

TEST_F(CsvTable, WhatIsWrittenReadsBackExactly) {
  std::mt19937_64 random{5};
  Rows rows;
  CsvWriter file{folder / "written.csv", "id,x"};
  for (int row = 0; row < 5000; ++row) {
    const double x = std::ldexp(static_cast<double>(std::bit_cast<std::int64_t>(random())), row % 200 - 150);
    rows.emplace_back(random(), x);
    file.row(rows.back().first, x);
  }
  file.close();
  EXPECT_EQ(rowsIn(folder / "written.csv"), rows);
}

TEST_F(CsvTable, LinesAreCountedWhereverABlockEnds) {
  constexpr int rows = 60000;
  std::string body;
  for (int row = 0; row < rows; ++row) {
    body += "1,2\r\n";
  }
  for (std::size_t shift = 0; shift < 5; ++shift) {
    EXPECT_THAT(refusal("id,x" + std::string(shift, ' ') + "\r\n" + body + "1,y"),
                HasSubstr(concat("table.csv:", rows + 2, ": x: expected")));
  }
  EXPECT_THAT(refusal("id,x\n" + std::string(5 << 20, '1')), HasSubstr("table.csv:2: this row has 1 fields"));
}

TEST_F(CsvTable, AHeadingMayBeOptional) {
  for (const char* text : {"1,2\n3,4\n", "a;b\n1;2\n3;4", "# a b\n  1   2\n 3 4 \n", "a b\n1 2\n3 4\n"}) {
    CsvReader table{folder.write("table.csv", text), CsvReader::Heading::optional};
    std::vector<double> values;
    while (table.next()) {
      values.insert(values.end(), {table.real(0), table.real(1)});
    }
    EXPECT_THAT(values, testing::ElementsAre(1, 2, 3, 4)) << text;
  }
}

TEST_F(CsvTable, FaultsNameTheirLine) {
  EXPECT_THAT(refusal(""), HasSubstr("table.csv: is empty"));
  EXPECT_THAT(refusal("1,2\n"), HasSubstr("table.csv:1: there is no column 'id'"));
  EXPECT_THAT(refusal("id,x,X\n"), HasSubstr("two columns are called 'x'"));
  EXPECT_THAT(refusal("id,x\r\n\r\n1\r\n"), HasSubstr("table.csv:3: this row has 1 fields"));
  EXPECT_THAT(refusal(std::string{"\xff\xfei\0d\0", 6}), HasSubstr("UTF-8"));
  for (const char* x : {"", "nan", "inf", "1e39", "1,5", "2mm", "+-1"}) {
    EXPECT_THAT(refusal(concat("id;x\n1;", x, "\n")), HasSubstr("table.csv:2: x: expected a finite number"))
        << x;
  }
  for (const char* id : {"1.5", "2.7028813309280256e+16", "18446744073709551616"}) {
    EXPECT_THAT(refusal(concat("id,x\n", id, ",1\n")), HasSubstr("id: expected a whole number")) << id;
  }
  EXPECT_THAT(test::refusalOf([&] { rowsIn(folder / "none.csv"); }), HasSubstr("No such file"));
  EXPECT_THAT(test::refusalOf([&] { rowsIn(folder / ""); }), HasSubstr("Is a directory"));
}

}  // namespace
}  // namespace bt
