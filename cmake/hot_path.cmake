# Compiles each folder of a layer as one file in any case, with Eigen's small products inlined, which GCC otherwise leaves as
# calls. The remaining arguments are sources that need not be part of it.
function(talus_hot_path name)
  if(TALUS_LINT OR TALUS_SANITIZE)
    return()
  endif()
  set_target_properties(talus_${name} PROPERTIES UNITY_BUILD ON DISABLE_PRECOMPILE_HEADERS ON)
  if(ARGN AND NOT TALUS_UNITY)
    set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
  target_compile_options(talus_${name} PRIVATE "-DEIGEN_STRONG_INLINE=inline __attribute__((always_inline))")
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # Small vectors should stay in registers. Written singly and read back in pairs, they stall the processor.
    set(in_registers -O3 -fno-tree-vectorize --param=sra-max-scalarization-size-Ospeed=512
                     --param=max-inline-insns-auto=100 --param=early-inlining-insns=60 --param=inline-unit-growth=200)
    target_compile_options(talus_${name} PRIVATE "$<$<CONFIG:Release>:${in_registers}>")
  endif()
endfunction()
