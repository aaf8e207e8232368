onegpu_add_test(gate_test SOURCES gate_test.cpp LIBS onegpu_gate)

onegpu_add_python_test(test_ci_examples)
onegpu_add_python_test(test_compare)
