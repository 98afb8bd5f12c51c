// Lines and gzip. A file that is gzip already is read as it is; any other also in two members.

#include <algorithm>
#include <vector>

#include "Bridge/TextStream/LineReader.h"
#include "tests/fuzz/Harness.h"

namespace bt::fuzz::stream_input {
namespace {

std::vector<std::string> linesOf(const std::string& path) {
  stream::LineReader reader{path};
  reader.allow(1 << 20, "the text");
  std::vector<std::string> lines;
  while (const auto line = reader.nextWithBlanks()) {
    require(line->find_first_of("\r\n") == std::string_view::npos, "a line holds no line end");
    lines.emplace_back(*line);
  }
  require(reader.number() == std::ssize(lines), "every line is counted");
  return lines;
}

}  // namespace

BT_HARNESS(stream) {
  const test::ScratchFolder folder;
  const std::vector<std::string> lines = linesOf(folder.write("given", std::string{input}));
  if (!stream::isGzip(input) && !input.empty()) {
    const std::size_t cut = static_cast<unsigned char>(input.back()) % input.size();
    const std::string packed = stream::gzipMember(input.substr(0, cut), stream::Packing::stored) +
                               stream::gzipMember(input.substr(cut), stream::Packing::huffman);
    requireAccepted([&] {
      require(linesOf(folder.write("packed", packed)) == lines,
              "the lines are the same wherever a block ends");
    });
  }
}

}  // namespace bt::fuzz::stream_input
