#include "Bridge/TextStream/Gzip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <new>

#include "Core/Base/Error.h"

namespace bt::stream {
namespace {

constexpr int gzipWindow = 16 + MAX_WBITS;
/// zlib counts in 32 bits.
constexpr std::size_t mostBytesPerCall = std::size_t{1} << 30;

/// Calls deflate or inflate, takes what it consumed off `input` and `output`, and returns its status.
int step(int (*code)(z_streamp, int), z_stream& stream, std::string_view& input, std::span<char>& output,
         int flush) {
  const auto offered = static_cast<uInt>(std::min(input.size(), mostBytesPerCall));
  const auto room = static_cast<uInt>(std::min(output.size(), mostBytesPerCall));
  stream.next_in = reinterpret_cast<const Bytef*>(input.data());
  stream.avail_in = offered;
  stream.next_out = reinterpret_cast<Bytef*>(output.data());
  stream.avail_out = room;
  const int status = code(&stream, offered == input.size() ? flush : Z_NO_FLUSH);
  input.remove_prefix(offered - stream.avail_in);
  output = output.subspan(room - stream.avail_out);
  return status;
}

}  // namespace

std::string gzipMember(std::string_view text, Packing packing) {
  const int level = packing == Packing::stored ? Z_NO_COMPRESSION : Z_BEST_SPEED;
  z_stream stream{};
  if (deflateInit2(&stream, level, Z_DEFLATED, gzipWindow, 8, Z_HUFFMAN_ONLY) != Z_OK) {
    throw std::bad_alloc{};
  }
  const std::unique_ptr<z_stream, int (*)(z_streamp)> ending{&stream, deflateEnd};
  std::string member(deflateBound(&stream, text.size()), '\0');
  std::span<char> room{member};
  int status = Z_OK;
  while (status == Z_OK) {
    status = step(deflate, stream, text, room, Z_FINISH);
  }
  if (status != Z_STREAM_END) {
    throw Error(concat("zlib failed to compress, with status ", status));
  }
  member.resize(member.size() - room.size());
  return member;
}

Inflater::Inflater() : stream_{std::make_unique<z_stream>()} {
  if (inflateInit2(stream_.get(), gzipWindow) != Z_OK) {
    throw std::bad_alloc{};
  }
}

Inflater::~Inflater() {
  inflateEnd(stream_.get());
}

std::size_t Inflater::inflate(std::string_view& input, std::span<char> output) {
  if (betweenMembers_) {
    // Tools that write in blocks pad a file with zeros.
    input.remove_prefix(std::min(input.find_first_not_of('\0'), input.size()));
    if (input.empty()) {
      return 0;
    }
    inflateReset(stream_.get());
  }
  std::span<char> room = output;
  const int status = step(::inflate, *stream_, input, room, Z_NO_FLUSH);
  if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
    throw InputError(
        concat("the gzip data are damaged: ", stream_->msg != nullptr ? stream_->msg : zError(status)));
  }
  betweenMembers_ = status == Z_STREAM_END;
  return output.size() - room.size();
}

}  // namespace bt::stream
