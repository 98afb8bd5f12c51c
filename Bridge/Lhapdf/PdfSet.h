#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "Core/Pdf/PdfGrid.h"

namespace bt {

/// The set among the shipped data.
inline constexpr const char* defaultPdfSet = "NNPDF23_lo_as_0130_qed";

/// A set of parton densities in LHAPDF 6's format `lhagrid1`. Every fault is an InputError.
class PdfSet {
public:
  /// Takes a set's folder, its .info file, a member's .dat file, or a name that is looked up in the folders
  /// of LHAPDF_DATA_PATH and then among the shipped sets. "/N" after a name or folder picks a member.
  explicit PdfSet(const std::string& nameOrPath);

  const std::string& name() const { return name_; }
  /// As many as the .info file declares. Their files need not all be there.
  int members() const { return members_; }
  /// The member that the constructor's argument named, or 0.
  int defaultMember() const { return defaultMember_; }
  /// The number by which event files name the member; 0 if the set has none.
  int lhapdfId(int member) const { return firstId_ > 0 ? firstId_ + member : 0; }

  /// The .info file and the member's.
  std::vector<std::filesystem::path> files(int member) const;
  PdfGrid read(int member) const;

private:
  std::filesystem::path info_;
  std::string name_;
  int members_ = 0, defaultMember_ = 0, firstId_ = 0;
};

}  // namespace bt
