set(stamp ${CMAKE_CURRENT_BINARY_DIR}/Stamp.c)
add_custom_command(
  OUTPUT ${stamp} ${PROJECT_BINARY_DIR}/lib/polly.cfg
    ${PROJECT_BINARY_DIR}/lib/polly-flang.cfg
  COMMAND ${CMAKE_COMMAND} -DPLUGIN=$<TARGET_FILE:conure> -DSOURCE=${stamp}
    -P ${PROJECT_SOURCE_DIR}/cmake/Stamp.cmake
  DEPENDS conure ${PROJECT_SOURCE_DIR}/cmake/Stamp.cmake
  VERBATIM)

add_library(conure-wrapper OBJECT Request.c Words.c ${stamp})
target_compile_definitions(conure-wrapper PUBLIC
  CONURE_VERSION="${PROJECT_VERSION}"
  POLLY_LLVM_MAJOR="${LLVM_VERSION_MAJOR}"
  POLLY_LLVM_TOOLS="${LLVM_TOOLS_BINARY_DIR}"
  POLLY_LLD_LOADS_PLUGINS=$<VERSION_GREATER:${LLVM_VERSION_MAJOR},14>)

function(add_wrapper name driver)
  add_executable(${name} Main.c)
  target_link_libraries(${name} PRIVATE conure-wrapper)
  target_compile_definitions(${name} PRIVATE POLLY_DRIVER="${driver}")
endfunction()

add_wrapper(polly-cc clang)
add_wrapper(polly-c++ clang++)
if(LLVM_VERSION_MAJOR GREATER_EQUAL 22)
  add_wrapper(polly-flang flang)
endif()

# CMake takes "polly-" for the prefix of a toolchain, and needs these two under
# it to archive bitcode.
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
foreach(tool llvm-ar llvm-ranlib)
  file(CREATE_LINK ${LLVM_TOOLS_BINARY_DIR}/${tool}
    ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/polly-${tool} SYMBOLIC)
endforeach()
