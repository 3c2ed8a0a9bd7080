add_layer(intercept record)
if(WIN32)
  add_subdirectory(windows)
endif()
