#include "Bridge/Yoda/YodaText.h"

#include <gmock/gmock.h>

#include <limits>

namespace bt {
namespace {

// YODA 2.1 reads the expected texts to the same numbers.

TEST(YodaText, AHistogramHasItsMomentsWithUnderflowAndOverflow) {
  Histogram histogram{"barrel/pt", "pT [GeV]", {0, 1, 2.5}};
  histogram.fill(0.5, -2);
  histogram.fill(3, 0.1);
  histogram.fill(std::numeric_limits<double>::quiet_NaN());
  EXPECT_EQ(yodaText("validation", histogram),
            "BEGIN YODA_HISTO1D_V3 /validation/barrel/pt\n"
            "Path: /validation/barrel/pt\n"
            "Title: 'pT [GeV]'\n"
            "Type: Histo1D\n"
            "NanEntries: 1\n"
            "---\n"
            "Edges(A1): [0, 1, 2.5]\n"
            "# sumW\tsumW2\tsumW(A1)\tsumW2(A1)\tnumEntries\n"
            "0\t0\t0\t0\t0\n"
            "-2\t4\t-1\t-0.5\t1\n"
            "0\t0\t0\t0\t0\n"
            "0.1\t0.010000000000000002\t0.30000000000000004\t0.9000000000000001\t1\n"
            "END YODA_HISTO1D_V3\n\n");
}

TEST(YodaText, AnEstimateMarksBinsWithoutAValue) {
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  EXPECT_EQ(yodaText("v", Estimate{"rate", "Rate", {0, 1}, {none, 0.75, none}, {none, 0.125, none}}),
            "BEGIN YODA_ESTIMATE1D_V3 /v/rate\n"
            "Path: /v/rate\n"
            "Title: 'Rate'\n"
            "Type: Estimate1D\n"
            "---\n"
            "Edges(A1): [0, 1]\n"
            "ErrorLabels: [\"stats\"]\n"
            "# value\terrDn(1)\terrUp(1)\n"
            "nan\t---\t---\n"
            "0.75\t-0.125\t0.125\n"
            "nan\t---\t---\n"
            "END YODA_ESTIMATE1D_V3\n\n");
}

TEST(YodaText, LabelsAndTitlesCannotBreakTheFormat) {
  EXPECT_THAT(yodaText("my run\n#1", Histogram{"h", "it's: a\n---", {0, 1}}),
              testing::HasSubstr("\nPath: /my%20run%0A%231/h\nTitle: 'it''s: a ---'\n"));
}

TEST(YodaText, PredictionsMaskGapsAndNameTheirVariation) {
  const std::vector<MeasuredBin> bins{{1.5, 2.5, 3, 0.5}, {3.5, 4.5, 1, 0.25}};
  const std::string spectrum = yodaText({"/A/d01", "MUR=2 [x]", "", bins});
  EXPECT_THAT(spectrum, testing::StartsWith("BEGIN YODA_ESTIMATE1D_V3 /A/d01[MUR=2%20%5Bx%5D]\n"));
  EXPECT_THAT(spectrum, testing::HasSubstr("Edges(A1): [1.5, 2.5, 3.5, 4.5]\nMaskedBins: [2]\n"));
  EXPECT_THAT(yodaText({"/A/d01", "", "", bins, true}),
              testing::HasSubstr("Type: BinnedEstimate<i>\n---\nEdges(A1): [2, 4]\nErrorLabels"));
}

}  // namespace
}  // namespace bt
