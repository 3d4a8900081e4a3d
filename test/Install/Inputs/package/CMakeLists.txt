# Uses an installed Conure, or with -DURL=..., one from a git repository.
cmake_minimum_required(VERSION 3.21)
project(User C)

if(URL)
  include(${EXAMPLES}/fetch.cmake)
else()
  find_package(Conure 0.1 REQUIRED)
endif()

add_executable(layer ${EXAMPLES}/layer.c)
conure_optimize(layer -polly-codegen-emit-rtc-print)
add_executable(untouched ${EXAMPLES}/layer.c)
