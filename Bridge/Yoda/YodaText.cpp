#include "Bridge/Yoda/YodaText.h"

#include <array>
#include <charconv>
#include <cmath>

#include "Core/Base/Error.h"

namespace bt {
namespace {

std::string numberText(double value) {
  if (std::isnan(value)) {
    return "nan";
  }
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

std::string joined(const std::vector<double>& values, const char* separator) {
  std::string text;
  for (const double value : values) {
    text += (text.empty() ? "" : separator) + numberText(value);
  }
  return text;
}

std::string pathOf(std::string_view folder, std::string_view name) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/_-.";
  constexpr std::string_view hexDigits = "0123456789ABCDEF";
  std::string path;
  for (const char letter : concat("/", folder, "/", name)) {
    const auto code = static_cast<unsigned char>(letter);
    if (plain.find(letter) != std::string_view::npos) {
      path += letter;
    } else {
      path += {'%', hexDigits[code / 16], hexDigits[code % 16]};
    }
  }
  return path;
}

/// Annotations are YAML.
std::string yamlString(std::string_view title) {
  std::string text = "'";
  for (const char letter : title) {
    text.append(letter == '\'' ? 2 : 1, static_cast<unsigned char>(letter) < ' ' ? ' ' : letter);
  }
  return text + "'";
}

}  // namespace

std::string yodaText(std::string_view folder, const Histogram& histogram) {
  const std::string path = pathOf(folder, histogram.name());
  std::string text = concat("BEGIN YODA_HISTO1D_V3 ", path, "\nPath: ", path,
                            "\nTitle: ", yamlString(histogram.title()), "\nType: Histo1D\n");
  if (histogram.unplaced().entries > 0) {
    text += "NanEntries: " + std::to_string(histogram.unplaced().entries) + "\n";
  }
  text += "---\nEdges(A1): [" + joined(histogram.edges(), ", ") + "]\n";
  text += "# sumW\tsumW2\tsumW(A1)\tsumW2(A1)\tnumEntries\n";
  for (const Moments& bin : histogram.bins()) {
    text += joined({bin.sumW.value(), bin.sumW2.value(), bin.sumWX.value(), bin.sumWX2.value(),
                    static_cast<double>(bin.entries)},
                   "\t") +
            "\n";
  }
  return text + "END YODA_HISTO1D_V3\n\n";
}

std::string yodaText(std::string_view folder, const Estimate& estimate) {
  const std::string path = pathOf(folder, estimate.name);
  std::string text = concat("BEGIN YODA_ESTIMATE1D_V3 ", path, "\nPath: ", path,
                            "\nTitle: ", yamlString(estimate.title), "\nType: Estimate1D\n");
  text += "---\nEdges(A1): [" + joined(estimate.edges, ", ") + "]\n";
  text += "ErrorLabels: [\"stats\"]\n# value\terrDn(1)\terrUp(1)\n";
  for (std::size_t bin = 0; bin < estimate.values.size(); ++bin) {
    const double value = estimate.values[bin];
    text += std::isnan(value) ? "nan\t---\t---"
                              : joined({value, -estimate.errors[bin], estimate.errors[bin]}, "\t");
    text += "\n";
  }
  return text + "END YODA_ESTIMATE1D_V3\n\n";
}

}  // namespace bt
