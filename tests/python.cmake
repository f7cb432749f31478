find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# Makes the test NAME of the Python tests in tests/FOLDER/MODULE.py, which work the real program.
function(talus_python_test name folder module)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
                       "TALUS_PROGRAM=$<TARGET_FILE:talus_cli>;PYTHONPATH=${PROJECT_SOURCE_DIR}/exporters/maya")
endfunction()

# Makes a program of the manual's C++: the blocks of each page, one after another.
set(examples "#include <iostream>\n#include <talus/tools.hpp>\n#include <talus/world.hpp>\nint main() {\n")
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(page ${pages})
  file(READ ${page} text)
  string(APPEND examples "{\n")
  while(text MATCHES "```cpp\n([^`]*)```(.*)")
    string(APPEND examples "${CMAKE_MATCH_1}")
    set(text "${CMAKE_MATCH_2}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  endwhile()
  string(APPEND examples "}\n")
endforeach()
file(CONFIGURE OUTPUT manual_examples.cpp CONTENT "${examples}}\n" @ONLY)
add_executable(manual_examples ${CMAKE_CURRENT_BINARY_DIR}/manual_examples.cpp)
target_link_libraries(manual_examples PRIVATE talus::talus)

talus_python_test(Manual.HasEveryFlagAndItsExamplesRun manual test_manual)
talus_python_test(Library.ExportsItsPublicInterfaceAlone install test_exports)
talus_python_test(Maya.Exports maya test_export)
# QGIS's modules belong to the system's Python, which need not be the first on the PATH.
find_program(qgis_python python3 PATHS /usr/bin NO_DEFAULT_PATH)
execute_process(COMMAND ${qgis_python} -c "import qgis" RESULT_VARIABLE lacks_qgis OUTPUT_QUIET ERROR_QUIET)
add_test(NAME Qgis.DrawsEveryMapInItsStyle COMMAND ${qgis_python} -B -m unittest test_styles
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/qgis)
set_tests_properties(Qgis.DrawsEveryMapInItsStyle PROPERTIES ENVIRONMENT "TALUS_PROGRAM=$<TARGET_FILE:talus_cli>")
if(NOT lacks_qgis EQUAL 0)
  set_tests_properties(Qgis.DrawsEveryMapInItsStyle PROPERTIES DISABLED TRUE)
endif()
if(TARGET talus_view)
  talus_tests(viewer talus_viewer_model)
  talus_python_test(Viewer.Renders viewer test_render)
  talus_python_test(Viewer.AnswersItsControls viewer test_window)
endif()
