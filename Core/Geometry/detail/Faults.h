#pragma once

#include "Core/Base/Error.h"

namespace bt::geo::detail {

/// An InputError that already names the part at fault.
class PlacedError : public InputError {
public:
  template <class Part>
  PlacedError(const char* kind, const Part& part, const std::string& cause)
      : InputError{concat(part.where, part.where.empty() ? "" : ": ", kind, " '", part.name, "': ", cause)} {}
};

/// Does the work, and puts the part's place and name before a bare cause that it throws.
template <class Part, class Work>
auto blaming(const char* kind, const Part& part, const Work& work) {
  try {
    return work();
  } catch (const PlacedError&) {
    throw;
  } catch (const InputError& error) {
    throw PlacedError(kind, part, error.what());
  }
}

inline void require(bool condition, const char* cause) {
  if (!condition) {
    throw InputError(cause);
  }
}

}  // namespace bt::geo::detail
