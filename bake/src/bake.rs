use crate::{FacetMap, GemMesh};
use glam::DVec3;
use half::f16;

/// The baked data that a shader needs to bounce light inside one stone shape: a cubemap of normals and
/// distances, and a [`FacetMap`].
#[derive(Clone, Debug, PartialEq)]
pub struct Bake {
    pub(crate) centre: DVec3,
    pub(crate) radius: f64,
    pub(crate) resolution: u32,
    pub(crate) texels: Vec<[f16; 4]>,
    pub(crate) facets: FacetMap,
}

impl Bake {
    /// The format of the cubemap of normals and distances.
    #[cfg(feature = "gpu")]
    pub const TEXEL_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

    /// The cubemap's viewpoint (the stone's centre of mass), in the mesh's own space.
    pub fn centre(&self) -> DVec3 {
        self.centre
    }

    /// The stone's bounding radius in the mesh's own units. Every baked distance is a multiple of this radius.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The width of a cubemap face, in texels.
    pub fn resolution(&self) -> u32 {
        self.resolution
    }

    /// The cubemap's texels, in the order of [`crate::cube`]: the inward normal in xyz, and the distance from the
    /// centre, in radii, in w. Sample them unfiltered: a blend of two normals is a facet that does not exist.
    pub fn texels(&self) -> &[[f16; 4]] {
        &self.texels
    }

    /// The facet map, which finds exact ray hits where the texels only approximate them.
    pub fn facets(&self) -> &FacetMap {
        &self.facets
    }

    /// Whether this bake was made from `mesh`. Surfaces are compared, not bytes, so a mesh that was saved again in
    /// another order or format still fits.
    pub fn fits(&self, mesh: &GemMesh) -> bool {
        let tolerance = 1e-3 * self.radius;
        if self.centre.distance(mesh.centre()) > tolerance || (self.radius - mesh.radius()).abs() > tolerance {
            return false;
        }
        let own = FacetMap::new(mesh);
        let (mut area, mut differing) = (0.0, 0.0);
        for ([a, b, c], _) in mesh.faces() {
            let (middle, weight) = ((a + b + c) / 3.0, (b - a).cross(c - a).length());
            area += weight;
            if own.facet_toward(middle).distance(self.facets.facet_toward(middle)) > 2e-3 {
                differing += weight;
            }
        }
        differing < 1e-4 * area
    }
}
