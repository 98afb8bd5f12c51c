#include "Bridge/Lhapdf/detail/GridBlocks.h"

#include <cmath>

#include "Bridge/Lhapdf/detail/Knots.h"

namespace bt::detail::lhapdf {
namespace {

constexpr std::size_t mostBytes = std::size_t{64} << 20;  // thirty times a usual member
constexpr std::size_t mostPoints = 1'000'000;
constexpr std::size_t mostFlavours = 100;

/// A block is a line each of x knots, Q knots and flavours, a line for each pair of knots with Q running
/// fastest, and the separator.
struct Block {
  std::vector<double> x, q;
  std::vector<int> flavours;
  std::vector<double> values;
};

std::string_view nextInBlock(Lines& lines) {
  const auto line = lines.nextFilled();
  if (!line) {
    lines.fail("the file ends inside a block, before its ", separator, "; it may be truncated");
  }
  return *line;
}

void appendLine(const Lines& lines, std::string_view line, std::vector<double>& numbers) {
  if (const std::string_view bad = appendNumbers(line, numbers); !bad.empty()) {
    lines.fail(excerpt(bad), " is not a finite number");
  }
}

std::vector<double> numbersOf(const Lines& lines, std::string_view line) {
  std::vector<double> numbers;
  appendLine(lines, line, numbers);
  return numbers;
}

std::vector<double> xKnotsOf(const Lines& lines, std::string_view line, const Block* previous) {
  std::vector<double> x = numbersOf(lines, line);
  if (!areKnots(x)) {
    lines.fail("the knots of x ", knotsRule);
  }
  if (previous != nullptr && x != previous->x) {
    lines.fail("the knots of x differ from those of the block before");
  }
  return x;
}

std::vector<double> readScaleKnots(Lines& lines, const Block* previous) {
  std::vector<double> q = numbersOf(lines, nextInBlock(lines));
  if (!areKnots(q)) {
    lines.fail("the knots of Q ", knotsRule);
  }
  if (previous != nullptr && q.front() < previous->q.back()) {
    lines.fail("the knots of Q start below the end of the block before");
  }
  return q;
}

std::vector<int> readFlavours(Lines& lines, const Block* previous) {
  std::vector<int> flavours;
  for (const double code : numbersOf(lines, nextInBlock(lines))) {
    if (code != std::floor(code) || std::abs(code) > 2e9 || flavours.size() == mostFlavours) {
      lines.fail("expected the flavours' PDG codes, up to the limit of ", mostFlavours);
    }
    const int flavour = code == 0 ? 21 : static_cast<int>(code);
    if (std::ranges::find(flavours, flavour) != flavours.end()) {
      lines.fail("the flavour ", flavour, " comes twice");
    }
    flavours.push_back(flavour);
  }
  if (std::ranges::none_of(flavours, hasPartonRow)) {
    lines.fail("the flavours include no gluon and no quark from d to b");
  }
  if (previous != nullptr && !std::ranges::is_permutation(flavours, previous->flavours)) {
    lines.fail("the flavours differ from those of the block before");
  }
  return flavours;
}

Block readBlock(Lines& lines, std::string_view firstLine, const Block* previous, std::size_t earlierScales) {
  Block block;
  block.x = xKnotsOf(lines, firstLine, previous);
  block.q = readScaleKnots(lines, previous);
  if (block.x.size() * (earlierScales + block.q.size()) > mostPoints) {
    lines.fail("the knots of x and Q make more than the limit of ", mostPoints, " points");
  }
  block.flavours = readFlavours(lines, previous);
  const std::size_t rows = block.x.size() * block.q.size();
  const std::size_t columns = block.flavours.size();
  constexpr std::size_t usualValues = 1 << 20;  // a damaged file must not claim memory that it cannot fill
  block.values.reserve(std::min(rows * columns, usualValues));
  for (std::size_t row = 0; row < rows; ++row) {
    const std::string_view line = nextInBlock(lines);
    if (isSeparator(line)) {
      lines.fail("the block ends after ", row, " rows, but its knots call for ", rows);
    }
    appendLine(lines, line, block.values);
    if (block.values.size() != (row + 1) * columns) {
      lines.fail("the row has ", block.values.size() - row * columns, " values for ", columns, " flavours");
    }
  }
  if (!isSeparator(nextInBlock(lines))) {
    lines.fail("expected ", separator, " after the ", rows, " rows that the block's knots call for");
  }
  return block;
}

void copyValues(const Block& block, std::size_t firstScale, PdfGrid& grid) {
  const std::size_t columns = block.flavours.size();
  for (std::size_t column = 0; column < columns; ++column) {
    if (!hasPartonRow(block.flavours[column])) {
      continue;
    }
    std::vector<double>& xf = grid.xf[partonRow(block.flavours[column])];
    xf.resize(grid.x.size() * grid.q2.size());
    for (std::size_t x = 0; x < block.x.size(); ++x) {
      for (std::size_t q = 0; q < block.q.size(); ++q) {
        xf[x * grid.q2.size() + firstScale + q] = block.values[(x * block.q.size() + q) * columns + column];
      }
    }
  }
}

}  // namespace

std::vector<int> readBlocks(Lines& lines, PdfGrid& grid) {
  lines.allow(mostBytes, "the grid");
  std::vector<Block> blocks;
  while (const auto line = lines.nextFilled()) {
    blocks.push_back(readBlock(lines, *line, blocks.empty() ? nullptr : &blocks.back(), grid.q2.size()));
    const std::vector<double> q2 = squared(blocks.back().q);
    grid.q2.insert(grid.q2.end(), q2.begin(), q2.end());
  }
  if (blocks.empty()) {
    lines.fail("no grid follows the header; the file may be truncated");
  }
  grid.x = blocks[0].x;
  std::size_t firstScale = 0;
  for (const Block& block : blocks) {
    copyValues(block, firstScale, grid);
    firstScale += block.q.size();
  }
  return blocks[0].flavours;
}

}  // namespace bt::detail::lhapdf
