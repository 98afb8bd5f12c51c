#pragma once

namespace bt {

struct TrackerSimulationConfig {
  double inefficiency = 0;       ///< chance that a crossing leaves no hit
  int noiseHits = 0;             ///< on each layer in each event, uniform in area
  double stripInefficiency = 0;  ///< a further chance, on layers that are not of pixels
  double noiseFraction = 0;      ///< further noise hits for each true hit of a layer, on average
  double interactionsPerX0 = 0;  ///< X0 / lambda of the material: how readily it absorbs hadrons
  double looperTurns = 0;        ///< how long modules still see a particle that has turned back to the beam
};

}  // namespace bt
