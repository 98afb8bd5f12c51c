#include "Bridge/Framework/Version.h"

namespace bt {

const char* version() {
  return BT_VERSION;
}

}  // namespace bt
