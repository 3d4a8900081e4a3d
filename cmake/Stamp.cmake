# Run as a script, with PLUGIN and SOURCE set: writes the files that must change
# whenever the plugin does. ccache looks at the compiler and at a --config file,
# but not at what they load.
file(SHA256 "${PLUGIN}" hash)
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE "${SOURCE}" "const char polly_plugin_hash[] = \"${hash}\";\n")

get_filename_component(folder "${PLUGIN}" DIRECTORY)
set(common "# Turns Conure on (plugin ${hash}).
-fpass-plugin=<CFGDIR>/LLVMPolly.so")
file(WRITE "${folder}/polly.cfg" "${common}
-fplugin=<CFGDIR>/LLVMPolly.so
-Xclang -mllvm -Xclang -polly
")
file(WRITE "${folder}/polly-flang.cfg" "${common}
-mllvm -polly
")
