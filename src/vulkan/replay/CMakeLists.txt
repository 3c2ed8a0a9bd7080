add_layer(vk_replay vk_player vk_stored seal)
# Windows' header has macros for common words.
set_source_files_properties(loader_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
