add_layer(store format dep::sqlite dep::zstd)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS schema.sql draw_schema.sql)
file(READ schema.sql schema)
file(READ draw_schema.sql draw_schema)
configure_file(schema_text.h.in ${CMAKE_BINARY_DIR}/generated/store/schema_text.h @ONLY)
