# What links this starts on glibc 2.35, as Ubuntu 22.04 has it.
add_library(older_glibc OBJECT older_glibc.c)
set_target_properties(older_glibc PROPERTIES C_STANDARD 17 C_VISIBILITY_PRESET hidden)
target_compile_options(older_glibc PRIVATE -Wall -Wextra)
foreach(name __isoc23_strtol __isoc23_strtoll __isoc23_strtoul __isoc23_strtoull arc4random fmod)
  target_link_options(older_glibc INTERFACE LINKER:--wrap=${name})
endforeach()
