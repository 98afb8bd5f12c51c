#include "Bridge/Lhe/Formatting.h"

#include "Bridge/Lhe/detail/Digits.h"
#include "Bridge/Lhe/detail/Markup.h"

namespace bt::lhe {
namespace {

using detail::putInteger;
using detail::putReal;

/// Spins are mostly whole, and have single precision.
char* putSpin(char* to, double spin) {
  if (spin == 0 || std::abs(spin) == 1 || spin == Particle::unknownSpin) {
    return putInteger(to, static_cast<int>(spin));
  }
  return putReal(to, std::round(spin * 1e7) / 1e7);
}

class Formatter {
public:
  explicit Formatter(const ProductView& products) {
    std::size_t bytesPerEvent = 128;
    if (products.info != nullptr) {
      for (const std::string& name : products.info->variationNames) {
        weightTags_.push_back("<wgt id=\"" + detail::escaped(name) + "\">");
        bytesPerEvent += weightTags_.back().size() + detail::numberRoom;
      }
    }
    constexpr std::size_t bytesPerParticle = 120;
    text_.reserve(bytesPerEvent * products.numbers.size() + bytesPerParticle * products.particles.size());
  }

  void add(const Event& event) {
    text_ += "<event";
    if (event.trials != 1) {
      addAttribute(" trials=\"", event.trials);
    }
    text_ += ">\n";
    char* end = putInteger(line_.data(), static_cast<int>(event.particles.size()));
    end = putInteger(end, event.process);
    for (const double value : {event.weight, event.scale, event.alphaEm, event.alphaS}) {
      end = putReal(end, value);
    }
    addLine(end);
    for (const Particle& particle : event.particles) {
      addParticle(particle);
    }
    if (event.factorisationScale != event.scale || event.renormalisationScale != event.scale) {
      addAttribute("<scales muf=\"", event.factorisationScale);
      addAttribute(" mur=\"", event.renormalisationScale);
      text_ += "></scales>\n";
    }
    addWeights(event.weights);
    text_ += "</event>\n";
  }

  std::string finish() { return std::move(text_); }

private:
  void addLine(char* end) {
    *end++ = '\n';
    text_.append(line_.data(), end - line_.data());
  }

  void addNumber(double value) { text_.append(&line_[1], putReal(line_.data(), value) - &line_[1]); }

  void addAttribute(std::string_view opening, double value) {
    text_ += opening;
    addNumber(value);
    text_ += '"';
  }

  void addParticle(const Particle& particle) {
    char* end = line_.data();
    for (const int value : {particle.pdgId, particle.status, particle.mother1, particle.mother2,
                            particle.colour, particle.anticolour}) {
      end = putInteger(end, value);
    }
    for (const double value :
         {particle.px, particle.py, particle.pz, particle.energy, particle.mass, particle.lifetime}) {
      end = putReal(end, value);
    }
    addLine(putSpin(end, particle.spin));
  }

  void addWeights(const std::vector<double>& weights) {
    if (weights.empty()) {
      return;
    }
    text_ += "<rwgt>\n";
    for (std::size_t index = 0; index < weights.size(); ++index) {
      text_ += weightTags_[index];
      addNumber(weights[index]);
      text_ += "</wgt>\n";
    }
    text_ += "</rwgt>\n";
  }

  std::vector<std::string> weightTags_;
  std::array<char, 14 * detail::numberRoom> line_{};
  std::string text_;
};

}  // namespace

FormattedEvents formatEvents(const ProductView& products) {
  Formatter formatter{products};
  const std::int64_t leftOut = forEachEvent(products, [&](const Event& event) { formatter.add(event); });
  return {formatter.finish(), leftOut};
}

}  // namespace bt::lhe
