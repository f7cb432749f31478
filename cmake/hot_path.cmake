# Compiles each folder of a layer as one file, with Eigen's small products inlined, which GCC otherwise leaves as
# calls. The remaining arguments are sources that stay apart.
function(talus_hot_path name)
  if(TALUS_LINT OR TALUS_SANITIZE)
    return()
  endif()
  set_target_properties(talus_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
                                                 DISABLE_PRECOMPILE_HEADERS ON)
  get_target_property(sources talus_${name} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_compile_options(talus_${name} PRIVATE "-DEIGEN_STRONG_INLINE=inline __attribute__((always_inline))")
endfunction()
