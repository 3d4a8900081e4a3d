# Finds what the plugin needs and wraps it in the interface targets conure-llvm,
# conure-isl and conure-jansson. A missing part stops with its package's name.
include(CheckLibraryExists)

find_package(LLVM CONFIG)
if(NOT LLVM_FOUND)
  message(FATAL_ERROR "LLVM was not found. Install llvm-22-dev and pass "
    "-DLLVM_DIR=\"$(llvm-config-22 --cmakedir)\".")
endif()
if(NOT LLVM_VERSION_MAJOR MATCHES "^(14|19|22)$")
  message(FATAL_ERROR "Found LLVM ${LLVM_PACKAGE_VERSION}, but Conure needs "
    "LLVM 22, 19 or 14. Install llvm-22-dev and set LLVM_DIR.")
endif()

# The loader finds Debian's libraries by itself, but not those beside another LLVM.
if(LLVM_INSTALL_PREFIX MATCHES "^(/usr)?/lib/llvm-[0-9]+$")
  set(CMAKE_SKIP_RPATH ON)
else()
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()

# The plugin links no LLVM library: it uses the one in the tool that loads it.
add_library(conure-llvm INTERFACE)
target_include_directories(conure-llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_compile_options(conure-llvm INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions -fno-rtti>)

# LLVM's packaged isl is plain isl, position-independent and built with small
# integers. The newest one serves every host.
set(LLVM_PREFIXES /usr/lib/llvm-22 ${LLVM_INSTALL_PREFIX})
check_library_exists(LLVM isl_ctx_alloc ${LLVM_LIBRARY_DIR} LLVM_EXPORTS_ISL)
if(LLVM_EXPORTS_ISL)
  find_library(ISL_LIBRARY libPollyISL.a
    HINTS ${LLVM_PREFIXES} PATH_SUFFIXES lib)
  find_path(ISL_INCLUDE_DIR isl/ctx.h NO_DEFAULT_PATH
    HINTS ${LLVM_PREFIXES} PATH_SUFFIXES include/polly)
  set(ISL_PACKAGE libpolly-22-dev)
else()
  # A shared isl is safe only where the host exports none.
  find_library(ISL_LIBRARY isl HINTS ${LLVM_LIBRARY_DIR})
  find_path(ISL_INCLUDE_DIR isl/ctx.h HINTS ${LLVM_INCLUDE_DIRS})
  set(ISL_PACKAGE "libisl-dev (conda-forge: isl)")
endif()
if(NOT ISL_LIBRARY OR NOT ISL_INCLUDE_DIR)
  message(FATAL_ERROR "isl was not found. Install ${ISL_PACKAGE}.")
endif()
add_library(conure-isl INTERFACE)
target_include_directories(conure-isl SYSTEM INTERFACE ${ISL_INCLUDE_DIR})
target_link_libraries(conure-isl INTERFACE ${ISL_LIBRARY})
if(LLVM_EXPORTS_ISL)
  # lib/Support/Quota.c counts the work of these functions.
  target_compile_definitions(conure-isl INTERFACE CONURE_WRAPS_ISL)
  target_link_options(conure-isl INTERFACE
    LINKER:--wrap=isl_seq_normalize,--wrap=mp_int_gcd)
endif()

find_library(JANSSON_LIBRARY jansson HINTS ${LLVM_LIBRARY_DIR})
find_path(JANSSON_INCLUDE_DIR jansson.h HINTS ${LLVM_INCLUDE_DIRS})
if(NOT JANSSON_LIBRARY OR NOT JANSSON_INCLUDE_DIR)
  message(FATAL_ERROR "jansson was not found. Install libjansson-dev.")
endif()
add_library(conure-jansson INTERFACE)
target_include_directories(conure-jansson SYSTEM INTERFACE ${JANSSON_INCLUDE_DIR})
target_link_libraries(conure-jansson INTERFACE ${JANSSON_LIBRARY})
