//! The shapes and parts that `inspect` lists.

use crate::Settings;
use gemcube_bake::Repairs;
use gemcube_core::internal::SceneInternals;
use gemcube_model::{Scene, Stone, StoneOptics, Surface, prop_surfaces, stone_optics};
use serde::Serialize;
use std::fmt;

/// A scene's shapes and parts. Its `Display` lists them for people.
#[derive(Serialize)]
pub struct Contents {
    stones: usize,
    props: usize,
    unit_mm: Option<f64>,
    /// The names of the file's sets of materials.
    pub variants: Vec<String>,
    shapes: Vec<ShapeReport>,
    parts: Vec<PartReport>,
}

/// One shape's figures. Sizes are those of the shape's first stone, in the file's world units.
#[derive(Serialize)]
struct ShapeReport {
    name: String,
    stones: usize,
    facets: usize,
    triangles: usize,
    curved: bool,
    length: f64,
    width: f64,
    depth: f64,
    volume: f64,
    repairs: Repairs,
}

#[derive(Serialize)]
struct PartReport {
    number: usize,
    name: String,
    rule: &'static str,
    reason: String,
    stone: bool,
    shapes: Vec<usize>,
    material: Option<MaterialReport>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum MaterialReport {
    Gem { gem: Option<&'static str>, ior: f32, dispersion: f32, absorption_per_width: [f32; 3] },
    Surface { base_colour: [f32; 3], metallic: f32, roughness: f32, textured: bool },
}

impl Contents {
    /// How many stones, shapes, props and parts there are, as a sentence.
    pub fn counts(&self) -> String {
        let [stones, shapes] = [counted(self.stones, "stone"), counted(self.shapes.len(), "shape")];
        format!("{stones} of {shapes} and {}, in {}.", counted(self.props, "prop"), counted(self.parts.len(), "part"))
    }

    pub(super) fn new(scene: &crate::Scene, settings: &Settings) -> Self {
        let report = |part: crate::Part| PartReport {
            number: part.number(),
            name: part.name().into(),
            rule: part.rule(),
            reason: part.reason().into(),
            stone: part.is_stone(),
            shapes: Vec::new(),
            material: None,
        };
        let (mut parts, scene): (Vec<_>, _) = (scene.parts().into_iter().map(report).collect(), scene.model());
        let mut of_shape = vec![Vec::new(); scene.shapes.len()];
        for (stone, optics) in scene.stones.iter().zip(stone_optics(scene, &settings.materials)) {
            of_shape[stone.shape].push(stone);
            let part = &mut parts[stone.part];
            part.shapes.push(stone.shape);
            part.material.get_or_insert_with(|| MaterialReport::of_stone(scene, stone, optics));
        }
        for (prop, surface) in scene.props.iter().zip(prop_surfaces(scene, &settings.materials)) {
            parts[prop.part].material.get_or_insert_with(|| MaterialReport::of_prop(&surface));
        }
        let shapes = of_shape.iter().map(|stones| ShapeReport::new(scene, stones)).collect();
        Self {
            stones: scene.stones.len(),
            props: scene.props.len(),
            unit_mm: scene.unit_mm,
            variants: scene.variants.clone(),
            shapes,
            parts,
        }
    }
}

impl ShapeReport {
    fn new(scene: &Scene, stones: &[&Stone]) -> Self {
        let (shape, scale) = (&scene.shapes[stones[0].shape], stones[0].scale());
        Self {
            name: shape.name.clone(),
            stones: stones.len(),
            facets: shape.mesh.planes().len(),
            triangles: shape.mesh.triangles().len(),
            curved: shape.corner_normals.is_some(),
            length: shape.axes.length * scale,
            width: shape.axes.width * scale,
            depth: shape.axes.depth * scale,
            volume: shape.mesh.volume() * scale.powi(3),
            repairs: shape.mesh.repairs(),
        }
    }
}

impl MaterialReport {
    fn of_stone(scene: &Scene, stone: &Stone, optics: StoneOptics) -> Self {
        let shape = &scene.shapes[stone.shape];
        let per_width = optics.absorption.abs() * (shape.axes.width / shape.mesh.radius()) as f32;
        let (gem, dispersion) = (optics.gem.name(), optics.gem.dispersion);
        Self::Gem { gem, ior: optics.ior.y, dispersion, absorption_per_width: per_width.into() }
    }

    fn of_prop(surface: &Surface) -> Self {
        let &Surface { base_colour, metallic, roughness, ref texture, .. } = surface;
        Self::Surface { base_colour: base_colour.into(), metallic, roughness, textured: texture.is_some() }
    }
}

impl fmt::Display for Contents {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.unit_mm.iter().try_for_each(|unit| writeln!(out, "The file's unit is {} mm.", four_figures(*unit)))?;
        writeln!(out)?;
        self.shapes.iter().zip(0..).try_for_each(|(shape, number)| writeln!(out, "shape {number}  {shape}"))?;
        writeln!(out)?;
        let alike = |a: &PartReport, b: &PartReport| {
            (&a.name, &a.reason, &a.shapes) == (&b.name, &b.reason, &b.shapes) && a.made_of() == b.made_of()
        };
        for run in self.parts.chunk_by(alike) {
            let (part, last) = (&run[0], run[run.len() - 1].number);
            let numbers = if run.len() == 1 { format!("part {last}") } else { format!("parts {}-{last}", part.number) };
            let role = match part.shapes[..] {
                [] => "no stone".into(),
                [shape] => format!("a stone of shape {shape}"),
                _ => counted(part.shapes.len(), "stone"),
            };
            writeln!(
                out,
                "{numbers}  \"{}\": {role}, since {} (rule `{}`)\n    {}",
                part.name,
                part.reason,
                part.rule,
                part.made_of()
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for ShapeReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let faces = if self.curved { "curved".into() } else { counted(self.facets, "facet") };
        let [length, width, depth, volume] = [self.length, self.width, self.depth, self.volume].map(four_figures);
        let (stones, triangles) = (counted(self.stones, "stone"), self.triangles);
        write!(out, "\"{}\": {stones}, {faces}, {triangles} triangles, ", self.name)?;
        write!(out, "{length} × {width} × {depth}, volume {volume}")?;
        let repairs = [
            (self.repairs.welded_vertices, "vertices welded"),
            (self.repairs.dropped_triangles, "triangles dropped"),
            (self.repairs.flipped_triangles, "triangles flipped"),
            (self.repairs.filled_holes, "holes filled"),
        ];
        let made: Vec<_> =
            repairs.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{what}: {count}")).collect();
        if made.is_empty() { Ok(()) } else { write!(out, "\n    {}", made.join(", ")) }
    }
}

impl PartReport {
    fn made_of(&self) -> String {
        let triple = |[red, green, blue]: [f32; 3]| format!("{red:.2},{green:.2},{blue:.2}");
        match self.material {
            Some(MaterialReport::Gem { gem, ior, dispersion, absorption_per_width }) => {
                let colour = match absorption_per_width {
                    [0.0, 0.0, 0.0] => "colourless".into(),
                    absorption => format!("absorption {} per width", triple(absorption)),
                };
                format!("{}, index {ior:.3}, dispersion {dispersion:.3}, {colour}", gem.unwrap_or("unnamed gem"))
            }
            Some(MaterialReport::Surface { base_colour, metallic, roughness, textured }) => {
                let texture = if textured { ", textured" } else { "" };
                format!("colour {}, metallic {metallic:.2}, roughness {roughness:.2}{texture}", triple(base_colour))
            }
            None => String::new(),
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Rounds to four significant figures. Files come in any unit, so a fixed number of decimals would not do.
fn four_figures(value: f64) -> f64 {
    format!("{value:.3e}").parse().unwrap_or(value)
}
