use super::{
    choices::Finish,
    field::options,
    grades::{Clarity, ColourGrade, Fluorescence, Grade},
    own_names::Named,
    values::{Ior, PartChoice, Srgb},
};
use crate::material::{Gem, METALS, Metal, SPECIES};
use glam::DVec3;

options! {
    /// Material overrides: what the parts are made of, in place of what the scene says.
    pub struct Materials {
        /// Names a gem of your own, for the settings that take a gem: padparadscha=sapphire:#ff9070
        own_gem: Vec<Named<Gem>> = Vec::new() => Stones.takes("NAME=GEM");
        /// Names a metal of your own, for the settings that take a metal: titanium=#9a948e
        own_metal: Vec<Named<Metal>> = Vec::new() => Stones.takes("NAME=#RRGGBB");
        /// Replaces every stone's material with a named gem, or with one that is changed: sapphire:#ff88aa:n1.77:d0.02
        gem: Option<Gem> = None => Stones.takes("NAME").suggests(gems);
        /// Overrides the refractive index. R,G,B sets each channel's
        ior: Option<Ior> = None => Stones.takes("N").label("Index").within(1.0, 5.0).slider(1.0, 3.0, 3);
        /// Overrides the dispersion: the gemmologist's B to G interval, 0.044 for diamond
        dispersion: Option<f32> = None => Stones.takes("D").within(0.0, 1.0).slider(0.0, 0.3, 3);
        /// Overrides the body colour: Beer–Lambert coefficients per unit of the file's length
        absorption: Option<DVec3> = None => Stones.takes("R,G,B").within(0.0, 1e9);
        /// Overrides the body colour, so that the stone shows about this colour face up
        colour: Option<Srgb> = None => Stones.takes("#RRGGBB").alias("color");
        /// Turns a pleochroic or doubling crystal: degrees about its stone's length, table normal, then width
        crystal_axes: DVec3 = DVec3::ZERO => Stones.takes("X,Y,Z");
        /// From D, which is colourless, to Z, which is light yellow
        colour_grade: ColourGrade = ColourGrade::D => Grades.takes("D..Z");
        /// From flawless to heavily included
        clarity: Clarity = Clarity::Fl => Grades;
        /// How strongly the stone glows in the `uv` room
        fluorescence: Fluorescence = Fluorescence::Medium => Grades;
        /// A poorer polish has less contrast and saturation
        polish: Grade = Grade::Excellent => Grades;
        /// Replaces every metal: yellow-gold, white-gold, rose-gold, platinum, another that `gems` lists, or '#rrggbb'
        metal: Option<Metal> = None => Parts.takes("NAME").suggests(metals);
        /// Gives every metal this surface finish
        finish: Option<Finish> = None => Parts;
        /// Gives a part its own gem, and so makes it a stone
        part_gem: Vec<PartChoice<Gem>> = Vec::new() => Parts.takes("PART=GEM");
        /// Gives a part its own metal, so that it is not treated as a stone
        part_metal: Vec<PartChoice<Metal>> = Vec::new() => Parts.takes("PART=METAL");
        /// Gives a stone, a metal or any other part its own colour
        part_colour: Vec<PartChoice<Srgb>> = Vec::new() => Parts.takes("PART=#RRGGBB").alias("part-color");
        /// Gives a part its own finish: polished, satin, brushed, hammered or sandblasted
        part_finish: Vec<PartChoice<Finish>> = Vec::new() => Parts.takes("PART=FINISH");
    }
}

impl Materials {
    /// The part selectors in all per-part overrides.
    pub(crate) fn selectors(&self) -> impl Iterator<Item = &String> {
        let [gems, metals] = [parts(&self.part_gem), parts(&self.part_metal)];
        [gems, metals, parts(&self.part_colour), parts(&self.part_finish)].into_iter().flatten()
    }
}

fn parts<T>(choices: &[PartChoice<T>]) -> Vec<&String> {
    choices.iter().map(|choice| &choice.part).collect()
}

fn gems() -> Vec<(String, String)> {
    SPECIES.iter().map(|gem| (gem.name.into(), format!("n = {}, dispersion {}", gem.ior, gem.dispersion))).collect()
}

fn metals() -> Vec<(String, String)> {
    METALS.iter().map(|metal| (metal.name().into(), String::new())).collect()
}
