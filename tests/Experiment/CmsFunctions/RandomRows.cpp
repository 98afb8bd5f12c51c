#include "tests/Experiment/CmsFunctions/RandomRows.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numbers>
#include <numeric>
#include <random>

#include "Experiment/Cms/Cms.h"
#include "Experiment/CmsFunctions/CmsFunctions.h"

namespace bt::test {
namespace {

constexpr std::array<float, events> beamX{0, 0.4F, -0.7F};
constexpr std::array<float, events> beamY{0, -0.2F, 0.5F};

}  // namespace

double Row::eta() const {
  return std::asinh(double{cotTheta});
}

double Row::pt() const {
  return 1 / std::abs(double{qOverPt});
}

double Row::radius() const {
  return pt() / (0.299792458e-3 * 3.8112);
}

double Row::centreFrom(double pointX, double pointY) const {
  const double right = std::copysign(radius(), qOverPt);
  return std::hypot(x + right * std::sin(double{phi}) - pointX, y - right * std::cos(double{phi}) - pointY);
}

double Row::impact() const {
  return centreFrom(beamX[event], beamY[event]) - radius();
}

double Row::perigeePhi() const {
  const double right = std::copysign(radius(), qOverPt);
  const double toCentre = std::atan2(y - right * std::cos(double{phi}) - beamY[event],
                                     x + right * std::sin(double{phi}) - beamX[event]);
  return toCentre + std::copysign(std::numbers::pi / 2, qOverPt);
}

double phiBetween(double one, double other) {
  return std::abs(std::remainder(one - other, 2 * std::numbers::pi));
}

std::vector<Row> clusteredRows(unsigned seed, int clusters, const Detector& detector) {
  std::mt19937 random{seed};
  const auto flat = [&](float width) { return std::uniform_real_distribution{-width, width}(random); };
  const auto below = [&](int end) { return static_cast<int>(random() % end); };
  const auto hitOn = [&](int layer, int event) {
    return layer * hitsPerLayer + events * below(hitsPerLayer / events) + event;
  };
  std::vector<Row> rows;
  for (int cluster = 0; cluster < clusters; ++cluster) {
    Row core;
    core.event = below(events);
    core.phi = cluster % 8 == 0 ? std::numbers::pi_v<float> : flat(3.14F);
    core.cotTheta = std::sinh(flat(3.3F));
    core.qOverPt = std::copysign(std::exp(flat(1.5F)), flat(1));
    for (int layer = 0; layer < std::ssize(detector.layers);
         layer += 1 + (layer < 4 ? below(2) : below(12))) {
      core.hits.push_back(hitOn(layer, core.event));
    }
    const float spread = 0.02F * std::exp(flat(3.5F));
    for (int member = below(7); member >= 0; --member) {
      Row& row = rows.emplace_back(core);
      const float along = 2 * spread * flat(10);
      row.x = along * std::cos(core.phi) + flat(0.5F);
      row.y = along * std::sin(core.phi) + flat(0.5F);
      row.z = along * core.cotTheta + flat(5 * spread);
      row.phi += flat(spread);
      row.cotTheta += flat(spread) * std::hypot(1.0F, core.cotTheta);
      row.qOverPt *= (below(8) == 0 ? -1.0F : 1.0F) * std::exp(flat(below(4) == 0 ? 1.0F : 0.2F));
      row.score = static_cast<float>(below(9) - 3);
      row.kept = below(10) != 0;
      const int changes = below(11);
      for (int& hit : row.hits) {
        hit = below(10) < changes ? hitOn(layerOf(hit), core.event) : hit;
      }
      row.hits.erase(row.hits.begin(), row.hits.begin() + (below(4) == 0 ? 3 : 0));
      row.hits.resize(row.hits.size() - below(3));
    }
  }
  std::ranges::shuffle(rows, random);
  for (int index = 0; Row & row : rows) {
    row.seed = index++;
  }
  return rows;
}

CmsFunctions::CmsFunctions() : detector{cmsPhase1()} {
  addCmsFunctions(catalogs);
}

CmsFunctions::Outcome CmsFunctions::applyOn(const char* backend, const Call& function,
                                            const std::vector<Row>& rows) const {
  Queue queue{Device{{.backend = backend}}};
  std::vector<std::shared_ptr<void>> buffers;
  const auto upload = [&](const auto& values) {
    auto buffer = std::make_shared<decltype(queue.upload(values))>(queue.upload(values));
    buffers.push_back(buffer);
    return buffer->span();
  };
  const auto column = [&](auto valueOf) {
    std::vector<std::decay_t<std::invoke_result_t<decltype(valueOf), const Row&>>> values;
    values.reserve(rows.size());
    for (const Row& row : rows) {
      values.push_back(std::invoke(valueOf, row));
    }
    return upload(values);
  };
  TrackColumns columns;
  columns.size = static_cast<int>(rows.size());
  columns.event = column(&Row::event);
  columns.seed = column(&Row::seed);
  columns.x = column(&Row::x);
  columns.y = column(&Row::y);
  columns.z = column(&Row::z);
  columns.cosPhi = column([](const Row& row) { return std::cos(row.phi); });
  columns.sinPhi = column([](const Row& row) { return std::sin(row.phi); });
  columns.cotTheta = column(&Row::cotTheta);
  columns.qOverPt = column(&Row::qOverPt);
  columns.score = column(&Row::score);
  columns.seedHits = column(&Row::seedHits);
  columns.hitCount = column([](const Row& row) { return static_cast<int>(row.hits.size()); });
  std::vector<int> hits;
  columns.hitBegin = column([&](const Row& row) {
    hits.insert(hits.end(), row.hits.begin(), row.hits.end());
    return static_cast<int>(hits.size() - row.hits.size());
  });
  columns.hits = upload(hits);
  std::vector<LayerTraits> layers;
  std::vector<HitRecord> records;
  for (const Layer& layer : detector.layers) {
    HitRecord record{};
    record.layer = static_cast<std::int16_t>(layers.size());
    records.insert(records.end(), hitsPerLayer, record);
    layers.push_back({layer.kind == LayerKind::barrel, layer.pixel, layer.stereo, layer.subdetector});
  }
  columns.hitsInBatch = static_cast<int>(records.size());
  columns.records = upload(records);
  columns.layers = upload(layers);
  columns.beamX = upload(beamX);
  columns.beamY = upload(beamY);
  columns.detector = &detector;
  columns.afterFit = afterFit;
  columns.heir = column([](const Row&) { return -1; });
  columns.cappedCount = upload(std::array{0});
  const Span<int> answers = column([](const Row& row) { return row.kept ? 1 : 0; });
  function(queue, iteration, columns, answers);
  EXPECT_TRUE(queue.statistics().hostFallbacks.empty());
  Outcome outcome{queue.download(answers), queue.download(columns.heir), queue.read(columns.cappedCount, 0)};
  for (int& heir : outcome.heirs) {
    heir = heir < 0 ? heir : rows[heir].seed;
  }
  return outcome;
}

CmsFunctions::Outcome CmsFunctions::outcomeOf(const Call& function, const std::vector<Row>& rows) const {
  Outcome outcome = applyOn("scalar", function, rows);
  EXPECT_TRUE(applyOn("emulated", function, rows) == outcome);
  Outcome backwards = applyOn("cpu", function, {rows.rbegin(), rows.rend()});
  std::ranges::reverse(backwards.answers);
  std::ranges::reverse(backwards.heirs);
  EXPECT_TRUE(backwards == outcome);
  return outcome;
}

void CmsFunctions::expectSelection(const Call& function, const std::vector<Row>& rows,
                                   const std::function<bool(const Row&)>& keeps) const {
  const auto [answers, heirs, capped] = outcomeOf(function, rows);
  EXPECT_EQ(capped, 0);
  for (std::size_t index = 0; index < rows.size(); ++index) {
    ASSERT_EQ(answers[index], rows[index].kept && keeps(rows[index]) ? 1 : 0) << "row " << index;
  }
  const int kept = std::accumulate(answers.begin(), answers.end(), 0);
  EXPECT_GT(kept, 30);
  EXPECT_GT(std::ranges::count(rows, true, &Row::kept) - kept, 30);
}

}  // namespace bt::test
