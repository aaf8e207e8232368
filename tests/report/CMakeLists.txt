onegpu_add_test(report_test SOURCES output_test.cpp shard_test.cpp LIBS onegpu_page)

onegpu_add_python_test(test_fleet)
onegpu_add_python_test(test_formats)
onegpu_add_python_test(test_terminal)
