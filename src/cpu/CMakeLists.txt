add_layer(cpu ir model)
# Loops over lanes become vector instructions. A row of lanes is read as whichever type is wanted.
target_compile_options(cpu PRIVATE $<$<CONFIG:Release>:-O3> -fno-strict-aliasing -fno-math-errno
                                   -fno-trapping-math -ffp-contract=off)
