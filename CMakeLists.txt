cmake_minimum_required(VERSION 3.21)
if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  include(cmake/Subproject.cmake)
  return()
endif()
project(Conure VERSION 0.1.0 LANGUAGES C CXX)

option(CONURE_WERROR "Treat compiler warnings as errors" ON)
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

include(cmake/Dependencies.cmake)

# The middle of the optimizer is compiled without LLVM's include path, so it
# cannot come to depend on LLVM.
file(GLOB_RECURSE MIDDLE_SOURCES CONFIGURE_DEPENDS
  lib/Exchange/*.c lib/Plan/*.c lib/Support/*.c lib/Transform/*.c)
file(GLOB DEPENDENCE_SOURCES CONFIGURE_DEPENDS lib/Analysis/Dependence*.c)
add_library(conure-middle OBJECT ${MIDDLE_SOURCES} ${DEPENDENCE_SOURCES})
target_include_directories(conure-middle PUBLIC include)
target_link_libraries(conure-middle PUBLIC conure-isl conure-jansson m)

file(GLOB_RECURSE BRIDGE_SOURCES CONFIGURE_DEPENDS lib/*.cpp)
add_library(conure-bridge OBJECT ${BRIDGE_SOURCES})
target_include_directories(conure-bridge PRIVATE include)
target_link_libraries(conure-bridge PRIVATE conure-llvm conure-isl)
target_compile_definitions(conure-bridge PRIVATE
  CONURE_VERSION="${PROJECT_VERSION}")

# Another version of LLVM lacks some of the C++ symbols. Were they not weak, the
# loader would give up before Version.c could say what is wrong.
add_custom_command(OUTPUT bridge.o
  COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:conure-bridge> -o bridge.o
  COMMAND objcopy --wildcard --weaken-symbol=_Z*4llvm* bridge.o
  DEPENDS conure-bridge $<TARGET_OBJECTS:conure-bridge>
  COMMAND_EXPAND_LISTS VERBATIM)

file(GLOB_RECURSE EDGE_SOURCES CONFIGURE_DEPENDS lib/*.c)
list(REMOVE_ITEM EDGE_SOURCES ${MIDDLE_SOURCES} ${DEPENDENCE_SOURCES})
# LLVM's own CMake package already has a target called LLVMPolly.
add_library(conure MODULE ${EDGE_SOURCES} bridge.o)
target_link_libraries(conure PRIVATE conure-middle conure-llvm ${CMAKE_DL_LIBS})
# The host may export another version of isl: ours must not bind to it.
target_link_options(conure PRIVATE LINKER:--exclude-libs,ALL)
# The host keeps pointers to our options and callbacks until it exits.
target_link_options(conure PRIVATE LINKER:-z,nodelete)
set_target_properties(conure PROPERTIES LINKER_LANGUAGE CXX
  OUTPUT_NAME LLVMPolly PREFIX "" LIBRARY_OUTPUT_DIRECTORY lib)

add_subdirectory(tools/polly-cc)
add_subdirectory(tools/polly-report)

include(cmake/Install.cmake)
include(cmake/Debian.cmake)

configure_file(test/lit.site.cfg.py.in test/lit.site.cfg.py @ONLY)
