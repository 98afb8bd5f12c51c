#include "Bridge/PdfJson/PdfKeys.h"

#include "Core/Base/Error.h"

namespace bt {

void PdfKeys::describe(Schema& schema) {
  describeName(schema);
  describeChecksum(schema);
  schema.check([this] { read(); });
}

void PdfKeys::describeName(Schema& schema) {
  schema.field("pdf", name_, "An LHAPDF 6 set by name or path; '/N' after it picks a member");
}

void PdfKeys::describeChecksum(Schema& schema) {
  schema.field("pdf_checksum", checksum_, "Internal: a record of the densities");
}

void PdfKeys::read() {
  // A path counts from the file that gives it, like any other; what is not there is taken as a name.
  const std::filesystem::path path = name_.asPath();
  const std::string& text = name_.asString();
  std::error_code missing;
  const bool isPath =
      std::filesystem::exists(path, missing) ||
      (text.find('/') != std::string::npos && std::filesystem::exists(path.parent_path(), missing));
  const std::string name = isPath ? path.string() : text;
  set = std::make_shared<const PdfSet>(name);
  grid = std::make_shared<const PdfGrid>(set->read(set->defaultMember()));
  constexpr int proton = 2212;
  if (grid->particle != proton) {
    throw InputError(
        concat("the set ", set->name(), " is of particle ", grid->particle, ", not of the proton"));
  }
  name_ = name;
  checksum_ = concat(std::hex, fingerprint(*grid));
}

}  // namespace bt
