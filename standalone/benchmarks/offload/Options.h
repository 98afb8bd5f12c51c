#pragma once

#include "Bridge/Framework/Schema.h"

namespace bt::bench {

/// What g4_offload is to do, in Geant4's units.
struct Options {
  struct RunOptions {
    int events = 1;
    std::array<double, 3> tesla{};
    std::string gdml;
    std::vector<std::string> commands;

    void describe(Schema& schema) {
      schema.field("events", events, "Of this run");
      schema.field("tesla", tesla, "The field, or its scale");
      schema.field("gdml", gdml, "A geometry that takes the last one's place");
      schema.field("commands", commands, "For Geant4, before this run");
    }
  };

  std::string gdml;
  std::map<std::string, std::vector<std::string>> regions;
  std::string physics = "FTFP_BERT";
  std::string manager = "serial";
  int threads = 1;
  std::string fieldShape = "none";
  std::vector<RunOptions> runs{{}};
  std::string particle = "e-";
  double energy = 1000;
  std::array<double, 3> position{}, direction{1, 0, 0};
  int multiplicity = 1;
  double weight = 1, time = 0;
  int seed = 1;
  double electronuclearBias = 1;
  bool check = false;
  int deferReturned = 0;
  int abortEvery = 0;
  bool abortRun = false;
  std::string modelRegion;
  Json offload;

  void describe(Schema& schema) {
    schema.field("gdml", gdml, "Volumes whose Score tag is `active` are sensitive").required();
    schema.field("regions", regions, "The volumes at which each starts");
    schema.field("physics", physics, "A reference list, or `em` for option 0 alone");
    schema.field("manager", manager, "Geant4's run manager").choices({"serial", "mt", "task"});
    schema.field("threads", threads, "Of its workers");
    schema.field("field_shape", fieldShape, "Fills the world")
        .choices({"none", "uniform", "solenoid", "edged", "quadrupole", "electric"});
    schema.field("runs", runs, "One after the other");
    schema.field("particle", particle, "Of the gun");
    schema.field("energy", energy, "Kinetic");
    schema.field("position", position, "Of the gun");
    schema.field("direction", direction, "Of the gun; (0, 0, 0) for isotropic");
    schema.field("multiplicity", multiplicity, "Primaries in an event");
    schema.field("weight", weight, "Of each");
    schema.field("time", time, "Of each");
    schema.field("seed", seed, "Each event is seeded from this and its number");
    schema.field("electronuclear_bias", electronuclearBias, "Scales that cross section");
    schema.field("check", check, "Examine every step and track, which takes time");
    schema.field("defer_returned", deferReturned, "Returned tracks wait for so many stages").range(0, 2);
    schema.field("abort_every", abortEvery, "Abort every so many events, at their second primary");
    schema.field("abort_run", abortRun, "And their run with them");
    schema.field("model_region", modelRegion, "Where a fast-simulation model absorbs electrons");
    schema.field("offload", offload, "Its configuration; null for Geant4 alone");
  }
};

}  // namespace bt::bench
