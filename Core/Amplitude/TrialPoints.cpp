#include "Core/Amplitude/TrialPoints.h"

#include <random>

#include "Core/Compute/FourVector.h"

namespace bt {

std::vector<double> trialPoints(const StandardModel& model, std::span<const int> pdgIds, int count,
                                std::uint64_t seed) {
  std::mt19937_64 engine{seed};
  const auto component = [&] { return 300 * (static_cast<double>(engine() >> 11) * 0x1p-52 - 1); };
  const int legs = static_cast<int>(pdgIds.size());
  const double firstMass = model.mass(pdgIds[0]);
  const double secondMass = model.mass(pdgIds[1]);
  std::vector<double> values(std::size_t{4} * legs * count);
  std::vector<FourVector<double>> momenta(legs);
  for (int point = 0; point < count; ++point) {
    double energy = 0;
    for (double scale = 1; energy <= firstMass + secondMass; scale *= 2) {
      ThreeVector<double> total{};
      energy = 0;
      for (int leg = 2; leg < legs; ++leg) {
        const auto p =
            leg + 1 < legs ? scale * ThreeVector<double>{component(), component(), component()} : -total;
        momenta[leg] = onShell(p, model.mass(pdgIds[leg]));
        total = total + p;
        energy += momenta[leg].e;
      }
    }
    const double along = twoBodyMomentum(energy, firstMass, secondMass);
    momenta[0] = onShell<double>({0, 0, along}, firstMass);
    momenta[1] = onShell<double>({0, 0, -along}, secondMass);
    int row = 0;
    for (const FourVector<double>& momentum : momenta) {
      for (const double value : {momentum.e, momentum.p.x, momentum.p.y, momentum.p.z}) {
        values[row++ * count + point] = value;
      }
    }
  }
  return values;
}

}  // namespace bt
