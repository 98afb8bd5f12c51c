cmake_minimum_required(VERSION 3.22)
project(example_plugin LANGUAGES CXX)

find_package(bunchtrain 0.1 REQUIRED)
bunchtrain_add_plugin(example SOURCES Example.cpp)
