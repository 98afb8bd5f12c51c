#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "Bridge/Framework/detail/OutputFolder.h"
#include "Bridge/Framework/detail/Summary.h"

namespace bt::detail {

/// A job's writers and their files. Its calls must not overlap, and run inside the job's threads.
class Output {
public:
  enum class UserPaths { kept, movedIntoFolder };

  /// With no folder, only writers with a path of their own write. Throws InputError for a file that cannot
  /// be written, is written twice, or is an input.
  Output(BuiltJob& job, const std::string& folder, UserPaths userPaths = UserPaths::kept);

  bool writesAnything() const { return folder_.exists() || !streams_.empty(); }
  /// The names of the files that are not written for want of a folder.
  const std::vector<std::string>& droppedFiles() const { return droppedFiles_; }

  /// A pipe that the stream source reads or a stream writer writes; empty if there is none.
  std::string pipeOfEvents() const;

  /// Says what is about to be written, or what has been so far.
  void start(Manifest manifest);
  /// Goes on from what the folder holds of the same job, if anything, and returns its totals.
  Totals resume();

  /// Opens the pipes of stream writers, so that their readers see an end whatever becomes of the job.
  void openPipes(const IsCancelled& cancelled);
  /// The end of the planned events was open, and has been found.
  void setPlanned(EventRange planned) { manifest_.planned = planned; }

  /// What stream writers can do before a batch's turn. This call may overlap with any.
  void encode(BatchRun& batch) const;
  void write(BatchRun& batch);
  /// Makes all that has been written last. `totals` must cover just that.
  void commit(const Totals& totals);
  /// Joins the parts, writes the other files, and returns the summary.
  Json finish(const Totals& totals);

private:
  struct Stream {
    int node;
    std::filesystem::path target;
    std::filesystem::path openPath;
    std::unique_ptr<PartFile> open;
    bool piped;  ///< it has no parts: `open` is the target itself
  };

  void claim(const std::filesystem::path& target, bool piped = false);
  void refuseForeignFiles() const;
  template <class Work>
  void asWriter(const Stream& stream, Work work);
  void write(Stream& stream, BatchRun& batch);
  void closePart(Stream& stream);
  void join(Stream& stream);
  void stageReports(const Summary& summary, const Totals& totals);
  template <class Work>
  void sayingWhatLasts(Work work) const;

  BuiltJob& job_;
  OutputFolder folder_;
  Manifest manifest_;
  std::vector<std::filesystem::path> targets_;
  std::vector<Stream> streams_;
  std::vector<std::string> droppedFiles_;
  std::uint64_t committedEvents_ = 0;
};

}  // namespace bt::detail
