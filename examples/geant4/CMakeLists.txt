cmake_minimum_required(VERSION 3.22)
project(crystal CXX)

find_package(bunchtrain REQUIRED)
find_program(GEANT4_CONFIG geant4-config REQUIRED)
execute_process(COMMAND "${GEANT4_CONFIG}" --prefix OUTPUT_VARIABLE geant4 OUTPUT_STRIP_TRAILING_WHITESPACE)
file(GLOB geant4_libraries "${geant4}/lib*/libG4processes*.so" "${geant4}/lib*/libG4clhep.so" "${geant4}/lib*/libCLHEP.so")

add_executable(crystal Crystal.cpp)
target_link_libraries(crystal PRIVATE bunchtrain::geant4)

# Most applications use find_package(Geant4) instead, which needs the development files of its graphics too.
target_include_directories(crystal SYSTEM PRIVATE "${geant4}/include/Geant4" "${geant4}/include")
target_link_directories(crystal PRIVATE "${geant4}/lib" "${geant4}/lib64")
target_link_libraries(crystal PRIVATE G4physicslists G4run G4event G4digits_hits G4track G4particles G4geometry
                                      G4materials G4intercoms G4global G4ptl ${geant4_libraries})
