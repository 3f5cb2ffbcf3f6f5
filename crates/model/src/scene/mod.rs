//! What there is to draw.

mod cabochon;
mod opaque;
mod part;
mod piece;

pub use part::{
    BAND, CENTER, CENTRE, ENGRAVED, HEAD, HeadAndBand, NEARLY_AS_LARGE, Part, SIDES, is_head_or_band, part_numbers,
};
pub use piece::{Piece, piece_number};

use crate::{
    material::{Gem, Surface},
    points::corners,
    shape::Shape,
};
use glam::{DAffine3, DVec3, Vec2, Vec3};
use std::borrow::Cow;
use std::sync::Arc;

/// Stones, and the props (metal and everything else) around them, in the file's world space.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// What the user can select. Each stone and each prop belongs to one part.
    pub parts: Vec<Part>,
    /// A model's separate pieces, the one with the largest stone first. A scene that was built by hand lists none.
    pub pieces: Vec<Piece>,
    /// The distinct stone shapes. Each is baked once.
    pub shapes: Vec<Arc<Shape>>,
    pub stones: Vec<Stone>,
    /// The distinct meshes of the props.
    pub meshes: Vec<Arc<Mesh>>,
    pub props: Vec<Prop>,
    /// The buffers, materials and textures that the model's file names.
    pub side_files: Vec<std::path::PathBuf>,
    /// The length of the file's unit in millimetres, if the file states a plausible one.
    pub unit_mm: Option<f64>,
    /// The unit that the user gives, or the one that held before the stones were changed.
    pub scale: Option<crate::size::Scale>,
    /// Whether the unit of a file that was added is only a guess.
    pub has_guessed_additions: bool,
    /// Whether the file has metal that could not be read.
    pub lacks_metal: bool,
    /// Whether the file had Z up, and so was turned.
    pub was_z_up: bool,
    /// A ring's head and band. They are found only when an override names one, since finding them may split a mesh.
    pub head_and_band: Option<HeadAndBand>,
    /// The names of the file's sets of materials.
    pub variants: Vec<String>,
    pub cameras: Vec<crate::FileCamera>,
    /// What was skipped or guessed while reading.
    pub notes: Vec<String>,
    /// The entry of `notes`, if any, that says what a setting cannot do for its new stone.
    pub misfit: Option<String>,
    /// The scene before a gem changed its stones' shapes. The camera frames that one, so that variants share a camera.
    pub framed_as: Option<Arc<Scene>>,
    /// Each mesh that has been engraved, and then that mesh as it was cast.
    pub engraved: Vec<[Arc<Mesh>; 2]>,
}

#[derive(Clone, Debug)]
pub struct Stone {
    pub part: usize,
    pub piece: usize,
    pub shape: usize,
    /// Rotation, reflection, translation and uniform scale only. Non-uniform scale is baked into the shape.
    pub world_from_shape: DAffine3,
    /// From the space of the file's mesh to the shape's space, which the bake uses. Mostly the identity.
    pub shape_from_mesh: DAffine3,
    pub material: Gem,
}

impl Stone {
    /// The scale factor from the shape's lengths to the world's.
    pub fn scale(&self) -> f64 {
        self.world_from_shape.x_axis.length()
    }
}

#[derive(Clone, Debug)]
pub struct Prop {
    pub part: usize,
    pub piece: usize,
    pub mesh: usize,
    pub world_from_mesh: DAffine3,
    pub surface: Surface,
    /// Whether the prop is a floor or the like, which is drawn but is not part of the subject.
    pub is_backdrop: bool,
}

impl Prop {
    pub fn is_solid(&self) -> bool {
        !self.is_backdrop && self.surface.opacity.is_none()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    /// One for each position.
    pub normals: Vec<Vec3>,
    /// One for each position, or none.
    pub uvs: Vec<Vec2>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// The enclosed volume, which is meaningful only if the mesh is closed.
    pub fn volume(&self) -> f64 {
        let corner = |vertex: u32| (self.positions[vertex as usize] - self.positions[0]).as_dvec3();
        let cones = self.triangles.iter().map(|triangle| triangle.map(corner)).map(|[a, b, c]| a.dot(b.cross(c)));
        cones.sum::<f64>().abs() / 6.0
    }
}

impl Scene {
    /// A scene of one stone, left where its mesh lies.
    pub fn of_stone(shape: impl Into<Arc<Shape>>, material: Gem) -> Self {
        let shape = shape.into();
        let identity = DAffine3::IDENTITY;
        Self {
            parts: vec![Part {
                name: shape.name.clone(),
                reason: "a cut stone".into(),
                rule: "given",
                stone_area: Some(1.0),
            }],
            shapes: vec![shape],
            stones: vec![Stone {
                part: 0,
                piece: 0,
                shape: 0,
                world_from_shape: identity,
                shape_from_mesh: identity,
                material,
            }],
            ..Self::default()
        }
    }

    /// The largest of the stones that are `wanted`.
    pub fn largest_stone(&self, wanted: impl Fn(&Stone) -> bool) -> Option<usize> {
        let volume =
            |stone: &Stone| self.shapes[stone.shape].mesh.volume() * stone.world_from_shape.matrix3.determinant().abs();
        let chosen = self.stones.iter().enumerate().filter(|(_, stone)| wanted(stone));
        chosen.max_by(|a, b| volume(a.1).total_cmp(&volume(b.1))).map(|(number, _)| number)
    }

    /// The largest stone's length, in the world.
    pub fn centre_stone_length(&self) -> Option<f64> {
        let stone = &self.stones[self.largest_stone(|_| true)?];
        let axes = self.shapes[stone.shape].axes;
        Some(axes.length.max(axes.width) * stone.scale())
    }

    /// The parts that a selector matches: a number, a range such as `3-8`, a name, a prefix and `*`, or `centre` or
    /// `sides` where no part has that name. Letter case is ignored.
    pub fn parts_matching(&self, selector: &str) -> Vec<usize> {
        part::matching(self, selector)
    }

    /// Like [`Self::parts_matching`], but a selector that matches nothing is an error, which
    /// lists some valid selectors.
    pub fn select_parts(&self, selector: &str) -> anyhow::Result<Vec<usize>> {
        part::select(self, selector)
    }

    /// From a stone's unit space (centred, radius 1) to the world.
    pub fn world_from_unit(&self, stone: &Stone) -> DAffine3 {
        let mesh = &self.shapes[stone.shape].mesh;
        stone.world_from_shape
            * DAffine3::from_translation(mesh.centre())
            * DAffine3::from_scale(DVec3::splat(mesh.radius()))
    }

    /// The centre and radius of a sphere around everything.
    pub fn bounds(&self) -> (DVec3, f64) {
        let (low, high) = corners(self.points_with(self.props.iter()));
        (low.midpoint(high), (low.distance(high) / 2.0).max(1e-30))
    }

    /// Every triangle of every stone, in the world.
    pub fn stone_triangles(&self) -> impl Iterator<Item = [DVec3; 3]> + '_ {
        self.stones.iter().flat_map(|stone| self.triangles_of_stone(stone))
    }

    pub fn triangles_of_stone(&self, stone: &Stone) -> impl Iterator<Item = [DVec3; 3]> {
        let (placed, faces) = (self.world_from_unit(stone), self.shapes[stone.shape].mesh.faces());
        faces.map(move |(corners, _)| corners.map(|corner| placed.transform_point3(corner.as_dvec3())))
    }

    /// Points spread evenly over the whole subject.
    pub fn samples(&self) -> Vec<DVec3> {
        crate::points::surface_samples(|| self.prop_triangles().chain(self.stone_triangles()))
    }

    /// Every triangle of the subject's props, in the world.
    pub fn prop_triangles(&self) -> impl Iterator<Item = [DVec3; 3]> + '_ {
        self.triangles_of(self.subject_props())
    }

    /// Every triangle of these props, in the world.
    pub fn triangles_of<'a>(&'a self, props: impl Iterator<Item = &'a Prop>) -> impl Iterator<Item = [DVec3; 3]> {
        props.flat_map(|prop| {
            let mesh = &self.meshes[prop.mesh];
            let corner = |index: u32| prop.world_from_mesh.transform_point3(mesh.positions[index as usize].as_dvec3());
            // `array::map` is not inlined here, which is slow.
            mesh.triangles.iter().map(move |&[a, b, c]| [corner(a), corner(b), corner(c)])
        })
    }

    /// Every vertex of the subject, in the world.
    pub fn points(&self) -> impl Iterator<Item = DVec3> + '_ {
        self.points_with(self.subject_props())
    }

    /// The props without a floor or a backdrop.
    pub fn subject_props(&self) -> impl Iterator<Item = &Prop> {
        self.props.iter().filter(|prop| !prop.is_backdrop)
    }

    /// The subject's props that light cannot pass.
    pub fn solid_props(&self) -> impl Iterator<Item = &Prop> {
        self.props.iter().filter(|prop| prop.is_solid())
    }

    /// A test of whether a prop is metal. If no prop is metallic, every solid prop that is not a gem counts as metal.
    pub fn metal_test(&self) -> impl Fn(&Prop) -> bool + use<> {
        let has_metal = self.solid_props().any(|prop| prop.surface.metallic >= 0.5);
        let blackening = self.parts.iter().rposition(|part| part.rule == ENGRAVED);
        move |prop| {
            let is_plain = prop.is_solid() && !prop.surface.is_gem() && Some(prop.part) != blackening;
            is_plain && (prop.surface.metallic >= 0.5 || !has_metal)
        }
    }

    pub fn metal_props(&self) -> impl Iterator<Item = &Prop> {
        let is_metal = self.metal_test();
        self.props.iter().filter(move |prop| is_metal(prop))
    }

    /// The scene before the graver took any of its metal.
    pub fn as_cast(&self) -> Cow<'_, Self> {
        let mut scene = Cow::Borrowed(self);
        for [cut, cast] in &self.engraved {
            scene
                .to_mut()
                .meshes
                .iter_mut()
                .filter(|mesh| Arc::ptr_eq(mesh, cut))
                .for_each(|mesh| *mesh = cast.clone());
        }
        scene
    }

    /// Whether a prop is the blackening of an engraving, which is drawn but has no volume.
    pub fn is_blackening(&self, prop: &Prop) -> bool {
        self.parts[prop.part].rule == ENGRAVED
    }

    pub fn drop_unused_shapes(&mut self) {
        keep_used(&mut self.shapes, self.stones.iter_mut().map(|stone| &mut stone.shape));
    }

    pub fn drop_unused_meshes(&mut self) {
        keep_used(&mut self.meshes, self.props.iter_mut().map(|prop| &mut prop.mesh));
    }

    fn points_with<'a>(&'a self, props: impl Iterator<Item = &'a Prop>) -> impl Iterator<Item = DVec3> {
        let stones =
            (self.stones.iter()).map(|stone| (self.world_from_unit(stone), self.shapes[stone.shape].mesh.positions()));
        let props = props.map(|prop| (prop.world_from_mesh, &self.meshes[prop.mesh].positions[..]));
        stones
            .chain(props)
            .flat_map(|(to_world, points)| points.iter().map(move |p| to_world.transform_point3(p.as_dvec3())))
    }
}

/// Keeps only the items that `uses` index, in the order of first use, and renumbers `uses` to match.
fn keep_used<'a, T>(items: &mut Vec<Arc<T>>, uses: impl Iterator<Item = &'a mut usize>) {
    let all = std::mem::take(items);
    let mut places = vec![None; all.len()];
    for number in uses {
        *number = *places[*number].get_or_insert_with(|| {
            items.push(all[*number].clone());
            items.len() - 1
        });
    }
}
