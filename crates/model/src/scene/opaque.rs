//! Gems that are not clear. Most are cut as domes or are balls, and those that no light enters are drawn as props.

use super::cabochon::{cut_as, rounded};
use super::{Mesh, Prop, Scene, Stone};
use crate::material::{Gem, OpaqueForm, Surface};
use crate::options::Materials;
use crate::shape::Shape;
use crate::{stone_gems, stone_optics};
use glam::Vec3;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

impl Scene {
    /// A copy of the scene in which each stone has its gem's form, and is a prop if no light enters it. `None` if
    /// nothing changes.
    pub fn with_opaque_gems(&self, materials: &Materials) -> Option<Self> {
        let reshaped = self.reshaped(materials);
        let lets_no_light_in = |gem: &Gem| gem.is_opaque() && gem.scattering == 0.0;
        reshaped.as_ref().unwrap_or(self).with_props_for(materials, lets_no_light_in).or(reshaped)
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
        // A prop has no table to be posed by.
        let framed_as = self.framed_as.clone().or_else(|| Some(self.clone().into()));
        let (mut scene, mut meshes) = (Self { stones: Vec::new(), framed_as, ..self.clone() }, HashMap::new());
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
            scene.props.push(Prop {
                part: stone.part,
                piece: stone.piece,
                mesh,
                world_from_mesh,
                surface,
                is_backdrop: false,
            });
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

    /// The stone's length in this gem. A ball is only as long as the faceted stone is wide.
    pub fn length_in(&self, gem: &Gem) -> f64 {
        if self.form_in(gem) == Some(OpaqueForm::Ball) {
            self.axes.width
        } else {
            self.axes.length.max(self.axes.width)
        }
    }

    /// The form that a gem gives this shape, or `None` if the shape stays. A curved shape always does.
    fn form_in(&self, gem: &Gem) -> Option<OpaqueForm> {
        gem.species?.opaque.filter(|&form| form != OpaqueForm::Any && self.corner_normals.is_none())
    }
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
