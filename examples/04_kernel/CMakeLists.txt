cmake_minimum_required(VERSION 3.22)
project(kinematics LANGUAGES CXX)

find_package(bunchtrain 0.1 REQUIRED COMPONENTS kernels)
bunchtrain_add_plugin(kinematics SOURCES Plugin.cpp KERNELS Kernels.cpp)
