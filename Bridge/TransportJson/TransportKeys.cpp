#include "Bridge/TransportJson/TransportKeys.h"

#include "Core/Geometry/GeometryView.h"

namespace bt {
namespace {

constexpr double shortestLength = 1e-6;
constexpr double longestLength = 1e9;

Schema::Field& asLength(Schema::Field& field) {
  return field.unit("mm").range(shortestLength, longestLength);
}

void describeCuts(Schema& schema, RegionCuts& cuts) {
  schema.field("name", cuts.region, "A region of the geometry").required();
  asLength(schema.field("photon", cuts.photon, "Its production cut for photons, as a range"));
  asLength(schema.field("electron", cuts.electron, "Its production cut for electrons, as a range"));
}

void describeGrid(Schema& schema, CellGrid& grid) {
  schema.field("name", grid.name, "A sensitive detector, or a volume").required();
  schema.choice("axes", grid.cylindrical, {{"xyz", false}, {"rphiz", true}},
                "Cartesian or cylindrical, in the volume's own frame");
  schema
      .field("pitch", grid.pitch, "Along each axis; 0 leaves it whole, and phi's is a bare number of radians")
      .unit("mm")
      .range(0, longestLength)
      .required();
}

void describeProfile(Schema& schema, ProfileConfig& profile) {
  schema.field("bins", profile.bins, "Of each profile; 0 for none. The end bins take the overflow")
      .range(0, 10'000);
  schema.field("depth_origin", profile.depthOrigin, "How far from a primary's start the depth counts")
      .unit("mm")
      .range(-longestLength, longestLength);
  asLength(schema.field("depth_pitch", profile.depthPitch, "Width of a bin in depth"));
  asLength(schema.field("radius_pitch", profile.radiusPitch, "Width of a bin in radius"));
}

}  // namespace

void describeStepping(Schema& schema, TransportConfig& config) {
  schema
      .field("slots", config.slots,
             "The most tracks of a batch that step at once; 0 for what suits the backend")
      .range(0, 1e8);
  schema.field("woodcock", config.woodcock, "Photons skip the boundaries inside a calorimeter");
  schema.field("looper_turns", config.looperTurns, "Turns in the field after which a looper is ended")
      .above(0)
      .atMost(1e6);
  schema.field("max_steps", config.maxSteps, "Steps after which a track counts as stuck").range(1, 1e9);
}

void describeTransport(Schema& schema, TransportConfig& config) {
  describeStepping(schema, config);
  asLength(schema.field("cut", config.cut, "Production cut, as a range, where the geometry gives none"));
  schema.list("region_cuts", config.regionCuts, "Cuts that stand in for the geometry's", describeCuts);
  schema.field("refuse_outside", config.refuseOutside,
               "Whether a primary that starts outside the world is an error; if not, it escapes");
  schema.field("sensitive", config.sensitive, "Volumes that make hits, besides those that the geometry tags");
  schema.list("grids", config.grids, "Divide sensitive volumes into cells", describeGrid);
  schema.field("layer_level", config.layerLevel, "A volume's layer is the copy number so many levels up")
      .range(0, geo::maxDepth - 1);
  schema.object("profile", "Deposits along and around each primary's first line of flight",
                [&config](Schema& nested) { describeProfile(nested, config.profile); });
}

}  // namespace bt
