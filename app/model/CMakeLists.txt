add_library(onegpu_model STATIC
  case_options.cpp
  conv_fields.cpp
  describe.cpp
  field.cpp
  filter_fields.cpp
  gemm_fields.cpp
  guest.cpp
  operation.cpp
  text.cpp
  values.cpp)
target_link_libraries(onegpu_model PUBLIC onegpu::kernels onegpu::fmt)
