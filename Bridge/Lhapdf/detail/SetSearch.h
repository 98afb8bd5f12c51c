#pragma once

#include <filesystem>
#include <string>

namespace bt::detail::lhapdf {

struct FoundSet {
  std::filesystem::path info;
  int member = 0;
};

/// See PdfSet's constructor.
FoundSet findSet(const std::string& nameOrPath);

}  // namespace bt::detail::lhapdf
