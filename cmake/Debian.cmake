# Makes `cpack` pack the tree of Install.cmake as conure-MAJOR.deb.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_INSTALL_CMAKE_PROJECTS
  ${PROJECT_BINARY_DIR} Conure versioned / ${PROJECT_BINARY_DIR} Conure debian /)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_NAME ${CONURE_NAME})
set(CPACK_PACKAGE_CONTACT "Conure maintainers <maintainers@conure.example>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "polyhedral loop optimizer for LLVM ${major}")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
"Conure turns ordinary loop nests into tiled vector code that gives exactly the
results of -O3. It is a plugin for clang, opt and lld, and takes Polly's flags.
The commands polly-cc and polly-c++ run clang with the plugin on.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE
  OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_RELEASE 1)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS clang-${major})
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-${major}, lld-${major}")
if(TARGET polly-flang)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS flang-${major})
endif()

set(debian ${PROJECT_BINARY_DIR}/debian)
list(JOIN CONURE_PROGRAMS " " programs)
string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
foreach(name postinst prerm changelog lintian)
  configure_file(packaging/${name}.in ${debian}/${name} @ONLY)
endforeach()
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${debian}/postinst ${debian}/prerm)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
stage_compressed(${debian}/changelog ${doc}/changelog.Debian)
install(FILES ${debian}/lintian DESTINATION share/lintian/overrides
  RENAME ${CONURE_NAME} COMPONENT debian EXCLUDE_FROM_ALL)

include(CPack)
