# For FetchContent and add_subdirectory. The plugin runs inside the compiler, so
# the enclosing project's flags, build type and target are not for it: it gets a
# build of its own, now, and is then used like an installed one.

function(_conure_find_llvm result)
  foreach(language C CXX Fortran)
    if(CMAKE_${language}_COMPILER_ID MATCHES "^(Clang|LLVMFlang)$")
      execute_process(
        COMMAND "${CMAKE_${language}_COMPILER}" -print-resource-dir
        OUTPUT_VARIABLE resources OUTPUT_STRIP_TRAILING_WHITESPACE
        COMMAND_ERROR_IS_FATAL ANY)
      cmake_path(SET llvm NORMALIZE "${resources}/../../cmake/llvm")
      if(NOT EXISTS "${llvm}/LLVMConfig.cmake")
        string(REGEX MATCH "^[0-9]+" major ${CMAKE_${language}_COMPILER_VERSION})
        message(FATAL_ERROR "Conure needs ${llvm}. Install llvm-${major}-dev.")
      endif()
      set(${result} "${llvm}" PARENT_SCOPE)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "Conure is a plugin for clang. Configure a new build "
    "folder with CC=clang-22 CXX=clang++-22.")
endfunction()

function(_conure_run_cmake)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env --unset=CFLAGS --unset=CXXFLAGS
      --unset=LDFLAGS --unset=DESTDIR --unset=CMAKE_TOOLCHAIN_FILE
      "${CMAKE_COMMAND}" ${ARGN}
    OUTPUT_VARIABLE log ERROR_VARIABLE log RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "Conure could not be built:\n${log}")
  endif()
endfunction()

_conure_find_llvm(llvm)
set(build "${CMAKE_CURRENT_BINARY_DIR}/plugin")
set(prefix "${CMAKE_CURRENT_BINARY_DIR}/installed")
string(REPLACE " Multi-Config" "" generator "${CMAKE_GENERATOR}")
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
if(DEFINED ENV{CMAKE_BUILD_PARALLEL_LEVEL})
  set(cores $ENV{CMAKE_BUILD_PARALLEL_LEVEL})
endif()

message(STATUS "Building Conure against ${llvm}")
_conure_run_cmake(-S "${CMAKE_CURRENT_SOURCE_DIR}" -B "${build}"
  -G "${generator}" "-DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}"
  "-DLLVM_DIR=${llvm}" -DCMAKE_BUILD_TYPE=Release -DCONURE_WERROR=OFF)
_conure_run_cmake(--build "${build}" --parallel ${cores})
_conure_run_cmake(--install "${build}" --prefix "${prefix}")
file(GLOB package "${prefix}/lib/cmake/Conure-*")
include("${package}/ConureConfig.cmake")
