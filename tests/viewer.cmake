find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# Makes the test NAME of the Python tests in tests/FOLDER/MODULE.py, which work the real program.
function(talus_python_test name folder module)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
                       "TALUS_PROGRAM=$<TARGET_FILE:talus_cli>;PYTHONPATH=${PROJECT_SOURCE_DIR}/exporters/maya")
endfunction()

talus_python_test(Maya.Exports maya test_export)
if(TARGET talus_view)
  talus_tests(viewer talus_play)
  talus_python_test(Viewer.Renders viewer test_render)
  talus_python_test(Viewer.AnswersItsControls viewer test_window)
endif()
