// The only C++: hands voxels to OpenVDB.
#include "formats/voxel_blocks.h"

#include <openvdb/io/Archive.h>
#include <openvdb/openvdb.h>
#include <sstream>

namespace {

// Writes to memory, as OpenVDB's own files do not report a full disk.
struct MemoryArchive : openvdb::io::Archive {
  std::string bytes(const openvdb::GridCPtrVec &grids, const openvdb::MetaMap &metadata) {
    std::ostringstream stream(std::ios::binary);
    write(stream, grids, true, metadata);
    return stream.str();
  }
};

template <typename Grid, typename Read>
typename Grid::Ptr make_grid(const Voxels &voxels, const char *name, Read read) {
  auto grid = Grid::create();
  grid->setName(name);
  grid->transform().preScale(voxels.voxel_m);
  if (voxels.origin_m[0] || voxels.origin_m[1] || voxels.origin_m[2])
    grid->transform().postTranslate(openvdb::Vec3d(voxels.origin_m));
  for (const VoxelBlock *block = voxels.blocks; block < voxels.blocks + voxels.block_count;
       block++) {
    typename Grid::TreeType::LeafNodeType *leaf = nullptr;
    for (unsigned voxel = 0; voxel < BLOCK_VOXELS; voxel++) {
      if (block->planes[GRID_DENSITY][voxel] == 0) continue;
      if (!leaf) leaf = grid->tree().touchLeaf(openvdb::Coord(block->corner));
      leaf->setValueOn(voxel, read(*block, voxel));
    }
  }
  return grid;
}

std::string serialise(const Voxels &voxels, const char *creator, const char *stamp) {
  openvdb::initialize();
  openvdb::GridCPtrVec grids;
  const char *const names[] = {"density", "temperature", "flame"};
  for (int plane = 0; plane < GRID_VELOCITY; plane++) {
    auto grid = make_grid<openvdb::FloatGrid>(
        voxels, names[plane],
        [plane](const VoxelBlock &block, unsigned at) { return block.planes[plane][at]; });
    grid->setGridClass(openvdb::GRID_FOG_VOLUME);
    grids.push_back(grid);
  }
  auto velocity =
      make_grid<openvdb::Vec3SGrid>(voxels, "velocity", [](const VoxelBlock &block, unsigned at) {
        const auto *planes = block.planes + GRID_VELOCITY;
        return openvdb::Vec3s(planes[0][at], planes[1][at], planes[2][at]);
      });
  velocity->setVectorType(openvdb::VEC_CONTRAVARIANT_RELATIVE);
  grids.push_back(velocity);

  openvdb::MetaMap metadata;
  metadata.insertMeta("creator", openvdb::StringMetadata(creator));
  if (stamp) metadata.insertMeta("fingerprint", openvdb::StringMetadata(stamp));
  MemoryArchive archive;
  std::string bytes = archive.bytes(grids, metadata);
  // OpenVDB names each file at random; this name follows from the contents, so that runs repeat.
  const std::string random_name = archive.getUniqueTag();
  const size_t place = bytes.find(random_name),
               hash = std::hash<std::string>()(bytes.substr(place + random_name.size()));
  char name[40];
  snprintf(name, sizeof name, "%08zx-0000-8000-8000-%012zx", hash >> 32, hash & 0xffffffff);
  return bytes.replace(place, random_name.size(), name);
}

} // namespace

extern "C" bool brazier_write_vdb(const Voxels *voxels, const char *creator, const char *stamp,
                                  FILE *stream) try {
  const std::string bytes = serialise(*voxels, creator, stamp);
  fwrite(bytes.data(), 1, bytes.size(), stream);
  return true;
} catch (const std::exception &) {
  return false;
}
