//! Bakes an octahedron, and follows a ray through it: `cargo run --release -p gemcube-bake --example bake`.
//!
//! Beside gemcube-bake it uses the crate `pollster`.

use gemcube_bake::{
    Baker, DEFAULT_RESOLUTION, GemMesh,
    glam::{DVec3, Vec3},
    wgpu,
};
use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let corners = [DVec3::X, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Z, DVec3::Y, DVec3::NEG_Y];
    // The winding need not agree: the mesh is mended on the way in.
    let triangles: Vec<[u32; 3]> = (0..4).flat_map(|i| [4, 5].map(|tip| [i, (i + 1) % 4, tip])).collect();
    let mesh = GemMesh::new(&corners, &triangles)?;

    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let bake = Baker::new(&device, &queue).bake(&mesh, DEFAULT_RESOLUTION)?;
    std::fs::write("octahedron.ktx2", bake.to_ktx2())?;

    let (distance, plane) = bake.facets().exit(Vec3::new(0.1, 0.2, 0.1), Vec3::X);
    println!("wrote octahedron.ktx2; a ray along +X goes {distance:.3} radii to the facet {:.3}", plane.truncate());
    Ok(())
}
