# Lays out the installed tree. Each LLVM version has a folder of its own, shaped
# like the build folder; bin/ holds relative links into it, so the tree can move.
include(CMakePackageConfigHelpers)

set(major ${LLVM_VERSION_MAJOR})
set(CONURE_NAME conure-${major})
set(CONURE_HOME lib/${CONURE_NAME})
set(staged ${PROJECT_BINARY_DIR}/staged)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME versioned)
foreach(program polly-cc polly-c++ polly-flang polly-report)
  if(TARGET ${program})
    list(APPEND CONURE_PROGRAMS ${program})
  endif()
endforeach()

install(TARGETS conure DESTINATION ${CONURE_HOME}/lib)
install(TARGETS ${CONURE_PROGRAMS} DESTINATION ${CONURE_HOME}/bin)
install(FILES ${PROJECT_BINARY_DIR}/lib/polly.cfg DESTINATION ${CONURE_HOME}/lib)
if(TARGET polly-flang)
  install(FILES ${PROJECT_BINARY_DIR}/lib/polly-flang.cfg
    DESTINATION ${CONURE_HOME}/lib)
endif()
install(FILES ${PROJECT_BINARY_DIR}/bin/polly-llvm-ar
  ${PROJECT_BINARY_DIR}/bin/polly-llvm-ranlib DESTINATION ${CONURE_HOME}/bin)

# Whatever is put in staged/COMPONENT is installed at the same place. The names
# without a version are apart, since a .deb leaves them to update-alternatives.
file(REMOVE_RECURSE ${staged})
foreach(component versioned unversioned)
  file(MAKE_DIRECTORY
    ${staged}/${component}/bin ${staged}/${component}/share/man/man1)
  install(DIRECTORY ${staged}/${component}/ DESTINATION . COMPONENT ${component})
endforeach()

file(GLOB pages ${packaging}/*.1)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  ${pages} CHANGELOG.md)

function(stage_compressed source destination)
  execute_process(COMMAND gzip -9n INPUT_FILE ${source}
    OUTPUT_FILE ${staged}/versioned/${destination}.gz COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(stage_link target link)
  file(CREATE_LINK ${target} ${staged}/${link} SYMBOLIC)
endfunction()

foreach(program ${CONURE_PROGRAMS})
  set(page ${program}-${major}.1)
  stage_link(../${CONURE_HOME}/bin/${program} versioned/bin/${program}-${major})
  stage_link(${program}-${major} unversioned/bin/${program})
  stage_link(${page}.gz unversioned/share/man/man1/${program}.1.gz)
  if(EXISTS ${packaging}/${program}.1)
    stage_compressed(${packaging}/${program}.1 share/man/man1/${page})
  else()
    stage_link(polly-cc-${major}.1.gz versioned/share/man/man1/${page}.gz)
  endif()
endforeach()

set(doc share/doc/${CONURE_NAME})
install(FILES README.md packaging/copyright DESTINATION ${doc})
install(DIRECTORY docs DESTINATION ${doc})
install(FILES examples/layer.c examples/Makefile examples/CMakeLists.txt
  examples/meson.build DESTINATION ${doc}/examples)
file(MAKE_DIRECTORY ${staged}/versioned/${doc})
stage_compressed(${PROJECT_SOURCE_DIR}/CHANGELOG.md ${doc}/changelog)

set(package ${staged}/versioned/lib/cmake/Conure-${major})
configure_file(packaging/ConureConfig.cmake.in
  ${package}/ConureConfig.cmake @ONLY)
configure_file(packaging/ConureConfigVersion.cmake.in
  ${package}/ConureConfigVersion.cmake @ONLY)
write_basic_package_version_file(${package}/ConureRelease.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
