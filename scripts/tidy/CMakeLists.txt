find_path(CLANG_INCLUDE_DIR clang/AST/ASTContext.h PATHS /usr/lib/llvm-19/include NO_DEFAULT_PATH REQUIRED)
add_library(talus_tidy MODULE skip_system_headers.cpp)
target_include_directories(talus_tidy SYSTEM PRIVATE ${CLANG_INCLUDE_DIR})
set_target_properties(talus_tidy PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
