file(READ Page.css STYLE_BYTES HEX)
string(REGEX REPLACE ".." "0x\\0," STYLE_BYTES ${STYLE_BYTES})
file(CONFIGURE OUTPUT Style.c
  CONTENT "const char report_style[] = {@STYLE_BYTES@ 0};\n" @ONLY)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Page.css)

add_executable(polly-report
  Card.c Files.c Groups.c Main.c Page.c Picture.c Records.c Text.c
  ${CMAKE_CURRENT_BINARY_DIR}/Style.c
  ${PROJECT_SOURCE_DIR}/lib/Support/Arena.c
  ${PROJECT_SOURCE_DIR}/lib/Support/Source.c)
target_include_directories(polly-report PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(polly-report PRIVATE
  CONURE_VERSION="${PROJECT_VERSION}")
target_link_libraries(polly-report PRIVATE conure-llvm conure-jansson LLVM)
