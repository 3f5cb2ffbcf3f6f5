//! Gems that are not clear. Most are cut as domes or are balls, and those that no light enters are drawn as props.

use super::{Mesh, Prop, Scene, Stone};
use crate::material::{Gem, OpaqueForm, Surface};
use crate::options::Materials;
use crate::shape::{Axes, Shape, upright};
use crate::{stone_gems, stone_optics};
use gemcube_bake::GemMesh;
use glam::{DAffine3, DMat3, DVec3, Vec3};
use std::collections::{HashMap, HashSet};
use std::f64::consts::{PI, TAU};
use std::sync::Arc;

const STEPS_AROUND: u32 = 96;
const STEPS_DOWN: u32 = 48;
/// A cabochon's heights above and below its girdle, as fractions of its width.
const DOME: [f64; 2] = [0.33, 0.08];
/// How high a pearl's centre stands above the girdle of the stone that it replaces, as a fraction of its width.
const PEARL_LIFT: f64 = 0.22;

impl Scene {
    /// A copy of the scene in which each stone has its gem's form, and is a prop if no light enters it. `None` if
    /// nothing changes.
    pub fn with_opaque_gems(&self, materials: &Materials) -> Option<Self> {
        let reshaped = self.reshaped(materials);
        let is_dark = |gem: &Gem| gem.is_opaque() && gem.scattering == 0.0;
        reshaped.as_ref().unwrap_or(self).with_props_for(materials, is_dark).or(reshaped)
    }

    /// A copy of the scene whose stones are only the clear ones, for a job that is about facets. `None` if all are clear.
    pub fn with_clear_stones(&self, materials: &Materials) -> Option<Self> {
        self.with_props_for(materials, Gem::is_opaque)
    }

    /// The largest of the clear stones that are `wanted`.
    pub fn largest_clear_stone(&self, materials: &Materials, wanted: impl Fn(&Stone) -> bool) -> Option<usize> {
        let gems = self.stones.iter().zip(stone_gems(self, materials));
        let opaque: HashSet<usize> = gems.filter(|(_, gem)| gem.is_opaque()).map(|(stone, _)| stone.part).collect();
        self.largest_stone(|stone| !opaque.contains(&stone.part) && wanted(stone))
    }

    /// Whether a stone is a pearl or a cabochon by the model's own word.
    pub fn is_opaque_as_modelled(&self, stone: &Stone) -> bool {
        stone.material.is_opaque() && self.shapes[stone.shape].corner_normals.is_some()
    }

    fn reshaped(&self, materials: &Materials) -> Option<Self> {
        let (mut scene, mut made) = (None, HashMap::new());
        for (number, gem) in stone_gems(self, materials).iter().enumerate() {
            let own = self.stones[number].shape;
            let Some(form) = self.shapes[own].form_in(gem) else { continue };
            let scene: &mut Self = scene.get_or_insert_with(|| self.clone());
            scene.stones[number].shape = *made.entry((own, form)).or_insert_with(|| {
                scene.shapes.extend(cut_as(&self.shapes[own], form).map(Arc::new).or(Some(self.shapes[own].clone())));
                scene.shapes.len() - 1
            });
        }
        let mut scene = scene?;
        scene.drop_unused_shapes();
        // A loose pearl has nothing to line up with, and is framed by itself.
        let faceted = || self.framed_as.clone().unwrap_or_else(|| self.clone().into());
        scene.framed_as = (!self.props.is_empty()).then(faceted);
        Some(scene)
    }

    fn with_props_for(&self, materials: &Materials, is_prop: impl Fn(&Gem) -> bool) -> Option<Self> {
        stone_gems(self, materials).iter().find(|gem| is_prop(gem))?;
        let (mut scene, mut meshes) = (Self { stones: Vec::new(), ..self.clone() }, HashMap::new());
        for (stone, optics) in self.stones.iter().zip(stone_optics(self, materials)) {
            if !is_prop(&optics.gem) {
                scene.stones.push(stone.clone());
                continue;
            }
            let mesh = *meshes.entry(stone.shape).or_insert_with(|| {
                scene.meshes.push(Arc::new(mesh_of(&self.shapes[stone.shape])));
                scene.meshes.len() - 1
            });
            let name = optics.gem.name().unwrap_or("milky");
            scene.parts[stone.part].reason = format!("it is {name}, which light does not pass through");
            let (world_from_mesh, surface) = (self.world_from_unit(stone), Surface::of_gem(&optics.gem));
            scene.props.push(Prop { part: stone.part, mesh, world_from_mesh, surface, is_backdrop: false });
        }
        scene.drop_unused_shapes();
        Some(scene)
    }
}

impl Shape {
    /// The stone's volume in this gem, which may give it another form: a pearl is a ball.
    pub fn volume_in(&self, gem: &Gem) -> f64 {
        self.form_in(gem).map_or(self.mesh.volume(), |form| rounded(self, form).volume() * self.mesh.radius().powi(3))
    }

    /// The form that a gem gives this shape, or `None` if the shape stays. A curved shape always does.
    fn form_in(&self, gem: &Gem) -> Option<OpaqueForm> {
        gem.species?.opaque.filter(|&form| form != OpaqueForm::Any && self.corner_normals.is_none())
    }
}

/// A ball or a dome in a faceted shape's place, and in its space.
fn cut_as(faceted: &Shape, form: OpaqueForm) -> Option<Shape> {
    let (Mesh { positions, triangles, .. }, own) = (rounded(faceted, form), &faceted.mesh);
    let positions: Vec<DVec3> = positions.iter().map(|point| own.centre() + own.radius() * point.as_dvec3()).collect();
    let mesh = GemMesh::new(&positions, &triangles).ok()?;
    let mut normals = vec![Vec3::ZERO; mesh.positions().len()];
    for (triangle, (corners, plane)) in mesh.triangles().iter().zip(mesh.faces()) {
        for corner in 0..3 {
            let [next, last] = [1, 2].map(|step| corners[(corner + step) % 3] - corners[corner]);
            normals[triangle[corner] as usize] += next.angle_between(last) * plane.truncate();
        }
    }
    let at_corners = |triangle: &[u32; 3]| triangle.map(|vertex| normals[vertex as usize].normalize());
    Some(Shape {
        name: faceted.name.clone(),
        axes: Axes { front: faceted.axes.front, ..Axes::new(&mesh, faceted.axes.up, faceted.axes.along) },
        corner_normals: Some(mesh.triangles().iter().map(at_corners).collect()),
        half_spaces: None,
        mesh,
    })
}

/// The mesh of a ball or a dome, in the faceted shape's unit space. It has no normals.
fn rounded(shape: &Shape, form: OpaqueForm) -> Mesh {
    let (Axes { up, along, length, width, .. }, points) = (shape.axes, shape.mesh.positions());
    let [length, width] = [length, width].map(|size| size / shape.mesh.radius());
    let heights = upright::rim_heights(points, up.as_vec3());
    let girdle = f64::from(heights.iter().sum::<f32>()) / heights.len() as f64;
    let middle = |axis: DVec3| {
        axis * f64::from(upright::span(points.iter().map(|point| point.dot(axis.as_vec3()))).element_sum()) / 2.0
    };
    let (length, heights, lift) = match form {
        OpaqueForm::Ball => (width, [0.5; 2], PEARL_LIFT),
        _ => (length, DOME, 0.0),
    };
    let centre = middle(along) + middle(along.cross(up)) + up * (girdle + lift * width);
    let half = |height: f64| {
        DAffine3::from_mat3_translation(
            DMat3::from_cols(along * length / 2.0, up * height * width, along.cross(up) * width / 2.0),
            centre,
        )
    };
    ellipsoid(heights.map(half))
}

/// The unit ball, with its upper and lower halves each placed in its own way.
fn ellipsoid(halves: [DAffine3; 2]) -> Mesh {
    let mut mesh = Mesh::default();
    for (row, column) in (0..=STEPS_DOWN).flat_map(|row| (0..STEPS_AROUND).map(move |column| (row, column))) {
        let on_ball = DVec3::Y.rotate_x(PI * f64::from(row) / f64::from(STEPS_DOWN));
        let on_ball = on_ball.rotate_y(TAU * f64::from(column) / f64::from(STEPS_AROUND));
        let placed = halves[usize::from(on_ball.y < 0.0)];
        mesh.positions.push(placed.transform_point3(on_ball).as_vec3());
        let [a, b] = [column, (column + 1) % STEPS_AROUND].map(|column| row * STEPS_AROUND + column);
        if row < STEPS_DOWN {
            mesh.triangles.extend([[a, a + STEPS_AROUND, b], [b, a + STEPS_AROUND, b + STEPS_AROUND]]);
        }
    }
    mesh
}

fn mesh_of(shape: &Shape) -> Mesh {
    let mut mesh = Mesh::default();
    for (triangle, (corners, plane)) in shape.mesh.faces().enumerate() {
        let normals: [Vec3; 3] = shape.corner_normals.as_ref().map_or([plane.truncate(); 3], |all| all[triangle]);
        mesh.triangles.push([0, 1, 2].map(|corner| mesh.positions.len() as u32 + corner));
        mesh.positions.extend(corners);
        mesh.normals.extend(normals);
    }
    mesh
}
