# What the wheel holds beside the Python package: python/onegpu/_native.py finds it there.
install(TARGETS onegpu-bench DESTINATION onegpu/native COMPONENT wheel EXCLUDE_FROM_ALL)
# One file without a version in its name, since a wheel has no links.
install(PROGRAMS $<TARGET_FILE:onegpu_c> DESTINATION onegpu/native
        RENAME libonegpu${CMAKE_SHARED_LIBRARY_SUFFIX} COMPONENT wheel EXCLUDE_FROM_ALL)
if(ONEGPU_LICENCES)
  install(DIRECTORY ${ONEGPU_LICENCES}/ DESTINATION onegpu/licences COMPONENT wheel EXCLUDE_FROM_ALL)
endif()
