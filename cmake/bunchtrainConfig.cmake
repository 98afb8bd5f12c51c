# Read by find_package(bunchtrain). Gives a target bunchtrain::<package> for each library, and
# bunchtrain_add_plugin().
include(CMakeFindDependencyMacro)
find_dependency(nlohmann_json 3.10)

include("${CMAKE_CURRENT_LIST_DIR}/bunchtrainTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/BunchtrainPlugin.cmake")
