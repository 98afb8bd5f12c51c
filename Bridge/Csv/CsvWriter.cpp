#include "Bridge/Csv/CsvWriter.h"

#include <fstream>

#include "Core/Base/Error.h"

namespace bt {
namespace {

constexpr std::size_t blockBytes = 1 << 16;

}  // namespace

CsvWriter::CsvWriter(const std::string& path, const std::string& heading)
    : heading_{heading}, waiting_{heading + '\n'}, file_{path, stream::Descriptor::Mode::write} {}

void CsvWriter::appendFile(const std::string& path) {
  std::ifstream part{path, std::ios::binary};
  std::string block(heading_.size() + 1, '\0');
  if (!part.read(block.data(), std::ssize(block)) || block != heading_ + '\n') {
    throw InputError(concat(path, ": is missing, or does not start with the line ", heading_));
  }
  block.resize(blockBytes);
  while (part.read(block.data(), std::ssize(block)).gcount() > 0) {
    waiting_.append(block.data(), part.gcount());
    flush();
  }
  if (part.bad()) {
    throw InputError(concat(path, ": cannot be read to its end"));
  }
}

void CsvWriter::close() {
  flush();
  file_.close();
}

void CsvWriter::append(std::string_view text) {
  const bool needsQuotes = text.find_first_of(",\"\r\n") != std::string_view::npos;
  waiting_ += needsQuotes ? "\"" : "";
  waiting_ += text.find_first_of("=+-@") == 0 ? "'" : "";
  for (const char letter : text) {
    waiting_.append(letter == '"' ? 2 : 1, letter);
  }
  waiting_ += needsQuotes ? "\"," : ",";
}

void CsvWriter::endRow() {
  waiting_.back() = '\n';
  if (waiting_.size() >= blockBytes) {
    flush();
  }
}

void CsvWriter::flush() {
  file_.write(waiting_);
  waiting_.clear();
}

}  // namespace bt
