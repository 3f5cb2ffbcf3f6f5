//! One stone, and the figures that a grading report gives for it.

use super::light_return::Shares;
use anyhow::{Context, Result};
use gemcube_core::internal::{SettingsInternals, SubjectInternals};
use gemcube_core::{Renderer, Settings, Subject};
use gemcube_model::{
    Scene, Shape, Species,
    cut::{Design, Proportions, critical_angle},
    options::Materials,
    size::{Scale, SizeMm, carats_at_width},
    stone_optics, wording,
};
use std::sync::Arc;

/// One of a scene's stones, to be measured on its own.
pub struct Loose {
    /// The stone's index in the scene.
    pub number: usize,
    pub shape: Arc<Shape>,
    pub gem: &'static Species,
    pub ior: f32,
}

/// What is known of a stone's size.
#[derive(Clone, Copy, Debug)]
pub enum Measure {
    Carats(f64),
    WidthMm(f64),
    LengthMm(f64),
}

#[derive(serde::Serialize)]
pub struct Appraisal {
    pub name: String,
    pub gem: &'static str,
    pub ior: f32,
    /// The facet count, including the girdle's.
    pub facets: usize,
    pub light_return: Shares,
    pub proportions: Proportions,
    pub carat: f64,
    /// Whether the weight and the size are only an example.
    pub is_assumed: bool,
    pub size_mm: SizeMm,
    /// The volume over the cube of the width, by which a faceter works out a stone's weight.
    pub volume_over_width_cubed: f64,
    /// The angle to a facet's normal, in degrees, beyond which light cannot leave the stone.
    pub critical_angle: f64,
    /// What a faceter should know before cutting the stone.
    #[serde(skip)]
    pub warning: Option<String>,
}

impl Loose {
    /// The scene's largest stone, or the largest in the parts that a selector matches.
    pub fn largest(scene: &Scene, materials: &Materials, selector: Option<&str>) -> Result<Self> {
        let parts = selector.map(|selector| scene.select_parts(selector)).transpose()?;
        let number = (scene
            .largest_clear_stone(materials, |stone| parts.as_ref().is_none_or(|parts| parts.contains(&stone.part))))
        .with_context(|| format!("there is no stone to measure. {}", wording::how_to_get_a_stone()))?;
        let optics = &stone_optics(scene, materials)[number];
        let (shape, ior) = (scene.shapes[scene.stones[number].shape].clone(), optics.ior.y);
        Ok(Self { number, shape, gem: optics.weighed_as, ior })
    }

    /// The stone's design: the subject's own tiers, or tiers recovered from the stone's mesh.
    pub fn design(&self, subject: &Subject, settings: &Settings) -> Result<Design> {
        let of_mesh = || Ok(settings.cut.gear.into_iter().fold(Design::of_mesh(&self.shape)?, Design::on_gear));
        subject.as_read().design(&settings.recipe())?.map_or_else(of_mesh, Ok)
    }

    /// The size that the stone has in its scene.
    pub fn own_measure(&self, scene: &Scene, scale: Scale) -> Measure {
        Measure::WidthMm(self.shape.axes.width * scene.stones[self.number].scale() * scale.mm_per_unit)
    }

    pub fn appraise(&self, renderer: &Renderer, measure: Measure, is_assumed: bool) -> Result<Appraisal> {
        let Self { shape, gem, ior, .. } = self;
        let carat = match measure {
            Measure::Carats(carats) => carats,
            Measure::WidthMm(width) => carats_at_width(shape, gem, width),
            Measure::LengthMm(length) => carats_at_width(shape, gem, length * shape.axes.width / shape.axes.length),
        };
        let (proportions, critical_angle) = (Proportions::of(shape), critical_angle(*ior));
        let warning = proportions.flattest_main.filter(|&main| main < critical_angle).map(|main| {
            format!(
                "a pavilion main at {main:.2}° is below the critical angle of {critical_angle:.2}°, so the stone has a window there"
            )
        });
        Ok(Appraisal {
            name: shape.name.clone(),
            gem: gem.name,
            ior: *ior,
            facets: shape.mesh.planes().len(),
            light_return: Shares::face_up(renderer, shape, *ior)?,
            proportions,
            volume_over_width_cubed: shape.mesh.volume() / shape.axes.width.powi(3),
            critical_angle,
            warning,
            carat,
            is_assumed,
            size_mm: SizeMm::of_weight(shape, gem, carat),
        })
    }
}

impl Appraisal {
    /// The size and proportions as text: a label and a value for each line.
    pub fn figures(&self) -> Vec<(&'static str, String)> {
        let (SizeMm { length, width, depth }, own) = (self.size_mm, &self.proportions);
        let side = |angle: Option<f64>, height: f64, word: &str| {
            angle.map_or_else(|| "none".into(), |angle| format!("{angle:.2}°, {height:.1}% {word}"))
        };
        let flat = |size: f64| if size > 0.0 { format!("{size:.1}%") } else { "none".into() };
        vec![
            ("gem", format!("{}, index {}", self.gem, self.ior)),
            ("critical angle", format!("{:.2}°", self.critical_angle)),
            ("weight", format!("{} ct{}", shown_carats(self.carat), if self.is_assumed { ", assumed" } else { "" })),
            ("size", format!("{length:.2} × {width:.2} × {depth:.2} mm")),
            ("length/width", format!("{:.2}", own.length_to_width)),
            ("vol./width³", format!("{:.3}", self.volume_over_width_cubed)),
            ("facets", format!("{}, girdle included", self.facets)),
            ("table", flat(own.table)),
            ("crown", side(own.crown_angle, own.crown_height, "high")),
            ("girdle", format!("{:.1}%", own.girdle)),
            ("pavilion", side(own.pavilion_angle, own.pavilion_depth, "deep")),
            ("culet", flat(own.culet)),
            ("depth", format!("{:.1}%", own.depth)),
        ]
    }
}

/// A weight as text, with enough decimals for an accent stone.
pub fn shown_carats(carats: f64) -> String {
    format!(
        "{carats:.*}",
        if carats < 0.01 {
            4
        } else if carats < 0.1 {
            3
        } else {
            2
        }
    )
}
