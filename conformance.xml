<?xml version='1.0' encoding='utf-8'?>
<testsuites>
  <testsuite name="vkd3d/d3d12" tests="157" failures="2" skipped="12">
    <testcase classname="vkd3d/d3d12" name="test_create_device">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_node_count">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_check_feature_support">
      <skipped message="fails bare: 6 failures, 0 skipped" />
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_format_support">
      <skipped message="fails bare: 1 failures, 0 skipped" />
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_multisample_quality_levels">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_command_allocator">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_command_list">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_command_queue">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_command_signature">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_committed_resource">
      <skipped message="fails bare: 6 failures, 0 skipped (d3d12:1905: Test failed: Got unexpected hr 0.)" />
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_heap">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_placed_resource">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_reserved_resource">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_descriptor_heap">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_sampler">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_unordered_access_view">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_root_signature">
      <skipped message="fails bare: 2 failures, 0 skipped" />
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_root_signature_limits">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_compute_pipeline_state">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_graphics_pipeline_state">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_fence">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_object_interface">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_multithread_private_data">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_reset_command_allocator">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_cpu_signal_fence">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_gpu_signal_fence">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_multithread_fence_wait">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_fence_values">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_clear_depth_stencil_view">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_clear_render_target_view">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_clear_unordered_access_view_buffer">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_clear_unordered_access_view_image">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_set_render_targets">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_draw_instanced">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_draw_indexed_instanced">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_draw_no_descriptor_bindings">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_multiple_render_targets">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_unknown_rtv_format">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_unknown_dsv_format">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_append_aligned_element">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_gpu_virtual_address">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_fragment_coords">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_fractional_viewports">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_scissor">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_draw_depth_no_ps">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_draw_depth_only">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_draw_uav_only">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_texture_resource_barriers">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_device_removed_reason">
      <system-out>compared nothing: gap foreign_list: a submission held a list that was not recorded, or not closed</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_map_resource">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_map_placed_resources">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_bundle_state_inheritance">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_shader_instructions">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_compute_shader_instructions">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_discard_instruction">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_shader_interstage_interface">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_shader_input_output_components">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_root_signature_byte_code">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_cs_constant_buffer">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_constant_buffer_relative_addressing">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_immediate_constant_buffer">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_root_constants">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_sample_instructions">
      <skipped message="fails bare: 1 failures, 0 skipped (d3d12:13130:Test 23: Test failed: Got color 0xff7f7f7f, expected 0xff0000ff at (3, 1).)" />
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_texture_ld">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_gather">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_gather_c">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_sample_c_lz">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_cube_maps">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_multisample_array_texture">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_resinfo">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_srv_component_mapping">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_descriptor_tables">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_descriptor_tables_overlapping_bindings">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_update_root_descriptors">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_update_descriptor_tables">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_update_descriptor_heap_after_closing_command_list">
      <skipped message="fails bare: 1 failures, 0 skipped" />
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_update_compute_descriptor_tables">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_update_descriptor_tables_after_root_signature_change">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_copy_descriptors">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_copy_descriptors_range_sizes">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_descriptors_visibility">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_null_descriptors">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_null_cbv">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_null_srv">
      <skipped message="fails bare: ended with code -11: d3d12:324: Adapter: NVIDIA GeForce GTX 470, 10de:06cd." />
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_null_uav">
      <skipped message="fails bare: ended with code -11: d3d12:324: Adapter: NVIDIA GeForce GTX 470, 10de:06cd." />
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_null_vbv">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_get_copyable_footprints">
      <skipped message="fails bare: 52 failures, 0 skipped (d3d12:19019: Test failed: Got offset 0.)" />
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_depth_clip">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_depth_stencil_sampling">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_depth_load">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_depth_read_only_view">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_stencil_load">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_typed_buffer_uav">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_typed_uav_store">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_compute_shader_registers">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_tgsm">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_uav_load">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_cs_uav_store">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_uav_counters">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_decrement_uav_counter">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_atomic_instructions">
      <skipped message="fails bare: 4 failures, 0 skipped" />
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_buffer_srv">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_create_query_heap">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_query_timestamp">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_query_pipeline_statistics">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_query_occlusion">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_resolve_non_issued_query_data">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_resolve_query_data_in_different_command_list">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_resolve_query_data_in_reordered_command_list">
      <failure message="did not verify: 1 of 2 identical; 1 of 8 bytes differ after ResolveQueryData, first 00 and 04" />
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_execute_indirect">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_dispatch_zero_thread_groups">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_zero_vertex_stride">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_instance_id">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_vertex_id">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_copy_texture">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_copy_texture_buffer">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_copy_buffer_texture">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_copy_block_compressed_texture">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_separate_bindings">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_face_culling">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_multithread_command_queue_exec">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_geometry_shader">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_layered_rendering">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_ps_layer">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_nop_tessellation_shaders">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_quad_tessellation">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_tessellation_dcl_index_range">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_hull_shader_control_point_phase">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_hull_shader_fork_phase">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_line_tessellation">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_tessellation_primitive_id">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_render_a8">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_cpu_descriptors_lifetime">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_clip_distance">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_combined_clip_and_cull_distances">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_resource_allocation_info">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_suballocate_small_textures">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_command_list_initial_pipeline_state">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_blend_factor">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_dual_source_blending">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_multisample_rendering">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_sample_mask">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_coverage">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_shader_get_render_target_sample_count">
      <skipped message="fails bare: 1 failures, 0 skipped (d3d12:30442: Test failed: Got {0.00000000e+00, 0.00000000e+00, 0.00000000e+00, 0.00000000e+00}, expected {8.00000000e+00, 8.00000000e+00, 8.00000000e+00, 8.00000000e+00} at (0, 0).)" />
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_shader_sample_position">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_shader_eval_attribute">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_primitive_restart">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_vertex_shader_stream_output">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_read_write_subresource">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_queue_wait">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_graphics_compute_queue_synchronization">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_early_depth_stencil_tests">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_conditional_rendering">
      <skipped message="fails bare: 1 failures, 0 skipped (d3d12:32167: Test failed: Got 0xffffffff, expected 0xff00ff00 at (0, 0, 0).)" />
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_bufinfo_instruction">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_write_buffer_immediate">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_register_space">
      <failure message="did not verify: `verify` ended with code 4: ocess ended with code 139, before the replay did Captured on system (Wine 10.0), adapter llvmpipe (LLVM 19.1.7, 256 bits), driver llvmpipe Mesa 25.0.7-2+deb13u1 (LLVM 19.1.7) Replayed on system (Wine 10.0), adapter llvmpipe (LLVM 19.1.7, 256 bits), driver llvmpipe Mesa 25.0.7-2+deb13u1 (LLVM 19.1.7)" />
    </testcase>
    <testcase classname="vkd3d/d3d12" name="test_sampler_register_space">
      <system-out>verified</system-out>
    </testcase>
  </testsuite>
  <testsuite name="wine/d3d12_test" tests="10" failures="0" skipped="0">
    <testcase classname="wine/d3d12_test" name="test_ordinals">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/d3d12_test" name="test_interfaces">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/d3d12_test" name="test_create_device">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/d3d12_test" name="test_draw">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="wine/d3d12_test" name="test_swapchain_draw">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="wine/d3d12_test" name="test_swapchain_refcount">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/d3d12_test" name="test_swapchain_size_mismatch">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="wine/d3d12_test" name="test_swapchain_backbuffer_index">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="wine/d3d12_test" name="test_desktop_window">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/d3d12_test" name="test_invalid_command_queue_types">
      <system-out>compared nothing</system-out>
    </testcase>
  </testsuite>
  <testsuite name="wine/dxgi_test" tests="55" failures="0" skipped="6">
    <testcase classname="wine/dxgi_test" name="test_adapter_desc">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_adapter_luid">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_query_video_memory_info">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_check_interface_support">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_create_surface">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_parents">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_output">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_find_closest_matching_mode">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_create_factory">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_private_data">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_maximum_frame_latency">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_output_desc">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_object_wrapping">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_factory_check_feature_support">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_video_memory_budget_notification">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_create_swapchain">
      <skipped message="fails bare: ended with code 5: 0,0)-(320,200). dxgi.c:2191: Test failed: Got client rect (0,0)-(117,2), expected (0,0)-(320,200). dxgi.c:2191: Test failed: Got monitor rect (0,0)-(1920,1080), expected (0,0)-(320,200). dxgi.c:2191: Test failed: Got windowed 0x1, expected 0. dxgi.c:2191: Test failed: Got fullscreen 0, expected 0x1." />
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_inexact_modes">
      <skipped message="fails bare: ended with code 5: dxgi.c:3597: Test failed: Got unexpected hr 0x8876086c." />
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_gamma_control">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_multi_adapter">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_swapchain_parameters">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_swapchain_window_styles">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_set_fullscreen.d3d10">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_resize_target.d3d10">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_swapchain_resize.d3d10">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_swapchain_present.d3d10">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_swapchain_backbuffer_index.d3d10">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_swapchain_formats.d3d10">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_output_ownership.d3d10">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_cursor_clipping.d3d10">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_get_containing_output.d3d10">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_window_association.d3d10">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_default_fullscreen_target_output.d3d10">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_mode_change.d3d10">
      <skipped message="fails bare: 3 failures, 1 skipped (dxgi.c:7470: Test failed: Got unexpected hr 0x887a0022.)" />
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_swapchain_present_count.d3d10">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_resize_target_wndproc.d3d10">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_swapchain_window_messages.d3d10">
      <skipped message="fails bare: ended with code 5: dxgi.c:6134: Test marked todo: Expected message 0x24 or 0x7c. dxgi.c:6162: Test failed: Got unexpected hr 0x8876086c. dxgi.c:6165: Test marked todo: Expected message 0x7c or 0x7c. dxgi.c:6177: Test failed: Expected message 0x7c." />
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_zero_size.d3d10">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_set_fullscreen.d3d12">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_resize_target.d3d12">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_swapchain_resize.d3d12">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_swapchain_present.d3d12">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_swapchain_backbuffer_index.d3d12">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_swapchain_formats.d3d12">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_output_ownership.d3d12">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_cursor_clipping.d3d12">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_frame_latency_event.d3d12">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_colour_space_support.d3d12">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_get_containing_output.d3d12">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_window_association.d3d12">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_default_fullscreen_target_output.d3d12">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_mode_change.d3d12">
      <skipped message="fails bare: 3 failures, 1 skipped (dxgi.c:7470: Test failed: Got unexpected hr 0x887a0022.)" />
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_swapchain_present_count.d3d12">
      <system-out>verified</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_resize_target_wndproc.d3d12">
      <system-out>compared nothing</system-out>
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_swapchain_window_messages.d3d12">
      <skipped message="fails bare: ended with code 5: dxgi.c:6134: Test marked todo: Expected message 0x24 or 0x7c. dxgi.c:6162: Test failed: Got unexpected hr 0x8876086c. dxgi.c:6165: Test marked todo: Expected message 0x7c or 0x7c." />
    </testcase>
    <testcase classname="wine/dxgi_test" name="test_zero_size.d3d12">
      <system-out>compared nothing</system-out>
    </testcase>
  </testsuite>
</testsuites>