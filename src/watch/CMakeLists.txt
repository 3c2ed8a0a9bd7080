add_layer(watch cpu)
target_compile_options(watch PRIVATE -fno-strict-aliasing)
