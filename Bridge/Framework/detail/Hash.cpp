#include "Bridge/Framework/detail/Hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <iomanip>

#include "Core/Base/Error.h"

namespace bt::detail {

std::string Digest::hex() const {
  return concat(std::hex, std::setfill('0'), std::setw(16), high, std::setw(16), low);
}

struct Hash::State {
  XXH3_state_t xxh;
};

Hash::Hash() : state_{std::make_unique<State>()} {
  reset();
}

Hash::~Hash() = default;

void Hash::reset() {
  XXH3_128bits_reset(&state_->xxh);
}

void Hash::add(const void* bytes, std::size_t count) {
  if (count > 0) {
    XXH3_128bits_update(&state_->xxh, bytes, count);
  }
}

Digest Hash::value() const {
  const XXH128_hash_t hash = XXH3_128bits_digest(&state_->xxh);
  return {hash.high64, hash.low64};
}

}  // namespace bt::detail
