add_layer(base)
set_source_files_properties(version.cpp PROPERTIES
                            COMPILE_DEFINITIONS FRAMEPROOF_VERSION="${PROJECT_VERSION}")
