onegpu_add_test(cli_test SOURCES cli_test.cpp LIBS onegpu_cli)
onegpu_add_python_test(test_usage)
onegpu_add_python_test(test_running)
