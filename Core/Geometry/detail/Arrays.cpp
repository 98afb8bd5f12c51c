#include "Core/Geometry/detail/Arrays.h"

#include "Core/Base/Error.h"
#include "Core/Geometry/detail/Extent.h"

namespace bt::geo::detail {

Pose Arrays::addPose(const Transform& transform) {
  if (!isIdentity(transform.rotation * transform.rotation.inverse(), 1e-9)) {
    throw InputError("only rotations and reflections are supported, not scales other than 1 and -1");
  }
  if (!(length(transform.origin) <= largestLength)) {
    throw InputError(concat("a position lies beyond ", largestLength, " mm"));
  }
  if (isIdentity(transform.rotation)) {
    return {transform.origin};
  }
  // A right angle leaves 6e-17 where 0 is meant, which would lead a ray out of the face that it runs along.
  Rotation rotation = transform.rotation;
  for (Vector* row : {&rotation.x, &rotation.y, &rotation.z}) {
    for (double* element : {&row->x, &row->y, &row->z}) {
      *element = abs(*element) < 1e-15 ? 0 : *element;
    }
  }
  rotations.push_back(rotation);
  return {transform.origin, countOf(rotations) - 1};
}

}  // namespace bt::geo::detail
