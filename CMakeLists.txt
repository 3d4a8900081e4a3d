cmake_minimum_required(VERSION 3.20)
project(Conure VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra)

find_package(LLVM REQUIRED CONFIG)
set(ISL_PREFIX /usr/lib/llvm-22)

file(GLOB_RECURSE SOURCES CONFIGURE_DEPENDS lib/*.c lib/*.cpp)
add_library(conure MODULE ${SOURCES})
target_include_directories(conure PRIVATE include)
target_include_directories(conure SYSTEM PRIVATE
  ${ISL_PREFIX}/include/polly ${LLVM_INCLUDE_DIRS})
target_link_libraries(conure PRIVATE ${ISL_PREFIX}/lib/libPollyISL.a m)
target_link_options(conure PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(conure PROPERTIES
  OUTPUT_NAME LLVMPolly PREFIX "" LIBRARY_OUTPUT_DIRECTORY lib)
