#include "Bridge/Yoda/YodaText.h"

#include <array>
#include <charconv>
#include <cmath>

#include "Core/Base/Error.h"

namespace bt {
namespace {

constexpr const char* estimateHeading = "ErrorLabels: [\"stats\"]\n# value\terrDn(1)\terrUp(1)\n";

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

std::string escaped(std::string_view name, std::string_view allowed) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
  constexpr std::string_view hexDigits = "0123456789ABCDEF";
  std::string text;
  for (const char letter : name) {
    const auto code = static_cast<unsigned char>(letter);
    if (plain.find(letter) != std::string_view::npos || allowed.find(letter) != std::string_view::npos) {
      text += letter;
    } else {
      text += {'%', hexDigits[code / 16], hexDigits[code % 16]};
    }
  }
  return text;
}

std::string pathOf(std::string_view folder, std::string_view name) {
  return escaped(concat("/", folder, "/", name), "/");
}

/// A row of an estimate; NaN stands for no value.
std::string estimateRow(double value, double error) {
  return (std::isnan(value) ? "nan\t---\t---" : joined({value, -error, error}, "\t")) + "\n";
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
  text += estimateHeading;
  for (std::size_t bin = 0; bin < estimate.values.size(); ++bin) {
    text += estimateRow(estimate.values[bin], estimate.errors[bin]);
  }
  return text + "END YODA_ESTIMATE1D_V3\n\n";
}

std::string yodaText(const RivetPrediction& prediction) {
  const std::string noValue = estimateRow(std::nan(""), 0);
  std::string edges;
  std::string masked;
  std::string rows = noValue;  // the underflow, or all other integers
  const auto extend = [](std::string& list, const std::string& entry) {
    list += (list.empty() ? "" : ", ") + entry;
  };
  int index = 1;
  for (const MeasuredBin& bin : prediction.bins) {
    if (prediction.discrete) {
      extend(edges, std::to_string(std::lround((bin.low + bin.high) / 2)));
    } else {
      const bool isFirst = &bin == prediction.bins.data();
      const bool afterGap = !isFirst && (&bin - 1)->high != bin.low;
      if (afterGap) {
        extend(masked, std::to_string(index++));
        rows += estimateRow(0, 0);
      }
      if (isFirst || afterGap) {
        extend(edges, numberText(bin.low));
      }
      extend(edges, numberText(bin.high));
    }
    rows += estimateRow(bin.value, bin.error);
    ++index;
  }

  std::string path = escaped(prediction.path, "/");
  if (!prediction.variation.empty()) {
    path += "[" + escaped(prediction.variation, "=:,+") + "]";
  }
  const char* tag = prediction.discrete ? "YODA_BINNEDESTIMATE<I>_V3" : "YODA_ESTIMATE1D_V3";
  return concat("BEGIN ", tag, " ", path, "\nPath: ", path, "\nTitle: ", yamlString(prediction.title),
                "\nType: ", prediction.discrete ? "BinnedEstimate<i>" : "Estimate1D", "\n---\nEdges(A1): [",
                edges, "]\n", masked.empty() ? "" : "MaskedBins: [" + masked + "]\n", estimateHeading, rows,
                prediction.discrete ? "" : noValue, "END ", tag, "\n\n");
}

}  // namespace bt
