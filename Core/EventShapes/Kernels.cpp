#include "Core/Compute/ExportKernels.h"
#include "Core/EventShapes/detail/AntiKtKernels.h"
#include "Core/EventShapes/detail/DurhamKernel.h"
#include "Core/EventShapes/detail/ShapeKernels.h"
#include "Core/EventShapes/detail/TileKernels.h"

using namespace bt::detail;

BT_EXPORT_KERNELS(KeyByMultiplicity, SizeTiles, FillTiles, FindShapes, FindThrustAxes, FindSphericityAxes,
                  ClusterDurham, ClusterAntiKt, SortJets)
