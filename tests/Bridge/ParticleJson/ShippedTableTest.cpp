#include <gtest/gtest.h>

#include "Bridge/ParticleJson/ParticleFile.h"

TEST(ShippedTable, Loads) {
  EXPECT_EQ(bt::shippedParticleTable().at(-211).name, "pi-");
}
