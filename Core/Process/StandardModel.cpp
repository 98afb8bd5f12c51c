#include "Core/Process/StandardModel.h"

#include <cmath>
#include <numbers>

#include "Core/Base/Error.h"

namespace bt {
namespace {

/// (m_W^2 - m_Z^2 / 2)^2.
double discriminant(const StandardModel& model) {
  const double zMass2 = model.zMass * model.zMass;
  return zMass2 * zMass2 / 4 -
         std::numbers::pi / model.inverseAlpha * zMass2 / (std::numbers::sqrt2 * model.fermiConstant);
}

}  // namespace

double StandardModel::wMass() const {
  return std::sqrt(zMass * zMass / 2 + std::sqrt(discriminant(*this)));
}

double StandardModel::sin2ThetaW() const {
  return 1 - wMass() * wMass() / (zMass * zMass);
}

void check(const StandardModel& model) {
  if (!(discriminant(model) >= 0)) {
    throw InputError{"alpha, the Fermi constant and the Z mass give no real W mass"};
  }
}

}  // namespace bt
