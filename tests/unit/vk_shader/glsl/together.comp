#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
layout(local_size_x = 48, local_size_y = 2) in;
layout(binding = 0) buffer Results { uint results[][10]; };
shared uint ids[96];
shared uint sum;

void main() {
  const uint id = gl_LocalInvocationIndex;
  ids[id] = id;
  if (id == 0) sum = 0;
  barrier();
  atomicAdd(sum, id);
  barrier();
  uint peers = 0;
  while (true) {
    if (subgroupBroadcastFirst(id % 3) == id % 3) {
      peers = subgroupAdd(1u);
      break;
    }
  }
  results[id] = uint[](ids[95 - id], sum, subgroupInclusiveAdd(2u), subgroupExclusiveMin(id),
                       subgroupClusteredMax(id, 8), subgroupShuffleXor(id, 5),
                       subgroupQuadSwapVertical(id), gl_SubgroupID * 10 + gl_NumSubgroups,
                       subgroupBallotExclusiveBitCount(subgroupBallot(id % 2 == 0)), peers);
}
