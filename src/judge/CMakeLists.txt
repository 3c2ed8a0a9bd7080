add_layer(judge watch)
target_compile_options(judge PRIVATE -fno-strict-aliasing -fno-math-errno)
