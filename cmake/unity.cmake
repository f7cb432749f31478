# Most of a file's time to compile goes on templates that its neighbours need too. So each folder is compiled as
# one file, and the names that its files keep to themselves must differ.
option(TALUS_UNITY "Compile each folder as one file: a whole build is much faster, and one after an edit slower" ON)

function(talus_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${TALUS_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    # A file of vector kernels includes itself once for each instruction set, so it stays apart.
    file(STRINGS ${source} kernels REGEX "^#define HWY_TARGET_INCLUDE")
    if(NOT kernels)
      # Clang's analyzer looks into the files that a "UnifiedSource" includes.
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP UnifiedSource_${group})
    endif()
  endforeach()
endfunction()
