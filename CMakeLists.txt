cmake_minimum_required(VERSION 3.21)
project(Conure VERSION 0.1.0 LANGUAGES C CXX)

option(CONURE_WERROR "Treat compiler warnings as errors" ${PROJECT_IS_TOP_LEVEL})
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra $<$<BOOL:${CONURE_WERROR}>:-Werror>)
# GCC's guesses at this one come and go with its version and level.
# clang and clang-tidy do not know it.
add_compile_options(-Wno-maybe-uninitialized -Wno-unknown-warning-option)

include(cmake/Dependencies.cmake)

# The middle of the optimizer is compiled without LLVM's include path, so it
# cannot come to depend on LLVM.
file(GLOB_RECURSE MIDDLE_SOURCES CONFIGURE_DEPENDS
  lib/Exchange/*.c lib/Plan/*.c lib/Support/*.c lib/Transform/*.c)
file(GLOB DEPENDENCE_SOURCES CONFIGURE_DEPENDS lib/Analysis/Dependence*.c)
add_library(conure-middle OBJECT ${MIDDLE_SOURCES} ${DEPENDENCE_SOURCES})
target_include_directories(conure-middle PUBLIC include)
target_link_libraries(conure-middle PUBLIC conure-isl conure-jansson m)

file(GLOB_RECURSE EDGE_SOURCES CONFIGURE_DEPENDS lib/*.c lib/*.cpp)
list(REMOVE_ITEM EDGE_SOURCES ${MIDDLE_SOURCES} ${DEPENDENCE_SOURCES})
# LLVM's own CMake package already has a target called LLVMPolly.
add_library(conure MODULE ${EDGE_SOURCES})
target_link_libraries(conure PRIVATE conure-middle conure-llvm ${CMAKE_DL_LIBS})
target_compile_definitions(conure PRIVATE CONURE_VERSION="${PROJECT_VERSION}")
# The host may export another version of isl: ours must not bind to it.
target_link_options(conure PRIVATE LINKER:--exclude-libs,ALL)
# The host keeps pointers to our options and callbacks until it exits.
target_link_options(conure PRIVATE LINKER:-z,nodelete)
set_target_properties(conure PROPERTIES
  OUTPUT_NAME LLVMPolly PREFIX "" LIBRARY_OUTPUT_DIRECTORY lib)

add_subdirectory(tools/polly-cc)

configure_file(test/lit.site.cfg.py.in test/lit.site.cfg.py @ONLY)
