onegpu_add_test(measure_test SOURCES measure_test.cpp rotation_test.cpp LIBS onegpu_measure)
