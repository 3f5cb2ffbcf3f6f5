//! What a jeweller needs to price a piece: its stones, its metal and its size.

mod stones;
mod volume;

pub use stones::StoneRow;

use gemcube_model::{
    Gem, Metal, Pose, Scene, StoneOptics,
    options::Materials,
    points::corners,
    prop_metals,
    size::{Basis, Bore, RingSize, Scale},
    stone_optics,
};
use glam::DVec3;
use volume::Face;

/// Below this fraction, the uncertainty from holes in the mesh is less than a casting varies.
const MIN_DOUBT: f64 = 0.02;

#[derive(serde::Serialize)]
pub struct Quote {
    pub mm_per_unit: f64,
    /// How `mm_per_unit` is known.
    pub unit_basis: Basis,
    /// Whether the sizes and weights are only an example.
    pub is_assumed: bool,
    /// The piece's width, height and depth, as it stands.
    pub piece_size_mm: DVec3,
    pub stone_list: Vec<StoneRow>,
    pub total_carats: f64,
    pub metal_volume_mm3: f64,
    pub metal_is_unsure: bool,
    /// The metals that were chosen for the piece, or for a part of it.
    pub chosen_metals: Vec<MetalRow>,
    /// The weight of all the piece's metal, in each alloy.
    pub metal_grams: Vec<MetalRow>,
    pub ring_inner_diameter_mm: Option<f64>,
    pub ring_size: Option<RingSize>,
    /// What is guessed or unsure in these figures.
    pub caveats: Vec<String>,
}

#[derive(serde::Serialize)]
pub struct MetalRow {
    pub metal: String,
    pub volume_mm3: f64,
    /// `None` for a metal of the user's own, which has no density.
    pub grams: Option<f64>,
}

impl MetalRow {
    fn new(name: &str, metal: &Metal, volume_mm3: f64) -> Self {
        Self {
            metal: name.into(),
            volume_mm3,
            grams: metal.density().map(|density| f64::from(density) * volume_mm3 / 1e3),
        }
    }
}

impl Quote {
    pub fn of(scene: &Scene, materials: &Materials) -> Self {
        let (scale, pose) = (Scale::of(scene, materials), Pose::of(scene));
        let mm = scale.mm_per_unit;
        let stone_list = stones::rows(scene, materials, mm);
        let (metals, volumes) = metal(scene, materials, mm);
        let metal_volume_mm3: f64 = volumes.of_groups.iter().fold(0.0, |sum, volume| sum + volume);
        let chosen = metals.iter().zip(&volumes.of_groups).filter_map(|(metal, &volume)| {
            metal.as_ref().map(|metal| MetalRow::new(materials.metal_name(metal), metal, volume))
        });
        let alloys = Metal::alloys().filter(|_| metal_volume_mm3 > 0.0);
        let diameter = Bore::of(scene, &pose).map(|bore| 2.0 * bore.radius * mm);
        let axes = [pose.up.cross(pose.front), pose.up, pose.front];
        let (low, high) = corners(scene.points().map(|point| axes.map(|axis| axis.dot(point)).into()));

        let metal_is_unsure = volumes.doubt > MIN_DOUBT;
        let open = "the metal's mesh is open, so its volume and weight are unsure. Close its holes, and save it again";
        let is_in_doubt = |optics: &StoneOptics| {
            gemcube_model::Species::of(&optics.gem) != Some(optics.weighed_as)
                && (optics.ior.y - Gem::diamond().ior).abs() > 0.01
        };
        let unnamed = stone_optics(scene, materials).iter().any(is_in_doubt);
        let ring_size = diameter.and_then(RingSize::of_diameter);
        let no_finger = (diameter.is_some() && ring_size.is_none())
            .then(|| "its bore fits no finger, so it has no ring size".into());
        let by_index = "a stone whose gem has no name is weighed as the gem that is nearest in index";
        let caveats = [scale.note(), no_finger, metal_is_unsure.then(|| open.into()), unnamed.then(|| by_index.into())];
        Self {
            mm_per_unit: mm,
            unit_basis: scale.basis,
            is_assumed: scale.is_assumed(),
            piece_size_mm: (high - low).max(DVec3::ZERO) * mm,
            total_carats: stone_list.iter().fold(0.0, |sum, row| sum + row.total_carats()),
            stone_list,
            metal_volume_mm3,
            metal_is_unsure,
            chosen_metals: chosen.collect(),
            metal_grams: alloys.map(|metal| MetalRow::new(metal.name(), &metal, metal_volume_mm3)).collect(),
            ring_inner_diameter_mm: diameter,
            ring_size,
            caveats: caveats.into_iter().flatten().collect(),
        }
    }
}

/// Each chosen metal, or `None` for the file's own, and their volumes.
fn metal(scene: &Scene, materials: &Materials, mm_per_unit: f64) -> (Vec<Option<Metal>>, volume::Volumes) {
    let (is_metal, mut metals, mut faces) = (scene.metal_test(), Vec::new(), Vec::new());
    let mut shells = std::collections::HashMap::new();
    for (solid, (prop, chosen)) in scene.props.iter().zip(prop_metals(scene, materials)).enumerate() {
        if chosen.is_none() && !is_metal(prop) {
            continue;
        }
        let group = metals.iter().position(|known| *known == chosen).unwrap_or_else(|| {
            metals.push(chosen);
            metals.len() - 1
        });
        // Rewind a mirrored half: it closes its other half only if both are wound alike.
        let is_mirrored = prop.world_from_mesh.matrix3.determinant() < 0.0;
        let triangles =
            scene.triangles_of(std::iter::once(prop)).map(|[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
        let (mesh, first) = (&scene.meshes[prop.mesh], faces.len());
        let (shell_of, _) = shells.entry(prop.mesh).or_insert_with(|| gemcube_read::shells(mesh));
        faces.extend(triangles.zip(&mesh.triangles).map(|(corners, &[vertex, ..])| Face {
            corners: corners.map(|corner| corner * mm_per_unit),
            shell: 3 * first + shell_of[vertex as usize] as usize,
            solid,
            group,
        }));
    }
    let volumes = volume::union(&faces, metals.len());
    (metals, volumes)
}
