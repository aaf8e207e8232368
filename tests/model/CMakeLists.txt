onegpu_add_test(model_test SOURCES model_test.cpp LIBS onegpu_model)
