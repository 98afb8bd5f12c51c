#pragma once

namespace bt {

struct ClusterConfig {};

}  // namespace bt
