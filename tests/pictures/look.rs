//! The catalogue's look, held to the tones of shops' pictures.

use crate::fixtures::*;
use gemcube::{Gem, Metal, Scene, Settings};
use gemcube_core::internal::PictureInternals;
use gemcube_model::{Species, spectrum};
use glam::{DVec3, Vec3};

const LUMA: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

fn catalogue(flags: &[(&str, &str)]) -> Settings {
    let settings = Settings::preset("catalogue").unwrap().with("size", 128).unwrap().with("samples", 4).unwrap();
    flags.iter().fold(settings, |settings, (key, value)| settings.with(key, value).unwrap())
}

/// The pixels of the sample ring that a pass covers wholly, in sRGB from 0 to 255.
fn pixels_of(pass: &str, settings: &Settings) -> Vec<Vec3> {
    let ring = Scene::open("ring", settings).unwrap();
    let (shot, camera) = (renderer().prepare(&ring, settings).unwrap(), ring.camera(settings));
    let (picture, mask) = (shot.picture(&camera, drop).unwrap(), shot.pass(&camera, &pass.parse().unwrap()).unwrap());
    let covered = picture.rgba.chunks(4).zip(mask.rgba.chunks(4)).filter(|(_, mask)| mask[0] == 1.0);
    covered.map(|(pixel, _)| glam::U8Vec3::from_slice(pixel).as_vec3()).collect()
}

fn share(pixels: &[Vec3], is_so: impl Fn(Vec3) -> bool) -> f32 {
    pixels.iter().filter(|&&pixel| is_so(pixel)).count() as f32 / pixels.len() as f32
}

#[test]
fn a_diamond_reaches_white_and_has_dark_facets_and_a_sapphire_runs_from_dark_to_vivid() {
    let close_up = |gem| pixels_of("part=centre", &catalogue(&[("view", "head"), ("elevation", "80"), ("gem", gem)]));
    let diamond = close_up("diamond");
    let [dark, white] =
        [share(&diamond, |pixel| pixel.dot(LUMA) < 100.0), share(&diamond, |pixel| pixel.dot(LUMA) >= 250.0)];
    assert!((0.025..0.16).contains(&dark) && (0.08..0.35).contains(&white), "{dark} {white}");
    let sapphire = close_up("sapphire");
    let [dark, vivid] = [share(&sapphire, |pixel| pixel.z < 70.0), share(&sapphire, |pixel| pixel.z > 210.0)];
    assert!(dark > 0.03 && vivid > 0.05, "{dark} {vivid}");
}

#[test]
fn a_coloured_stone_has_a_few_white_reflections_in_each_usual_view() {
    for view in ["hero", "head", "bridal", "top"] {
        let flags = [("view", view), ("gem", "ruby"), ("size", "256"), ("surroundings", "none"), ("samples", "1")];
        let white = share(&pixels_of("part=centre", &catalogue(&flags)), |pixel| pixel.min_element() > 215.0);
        assert!((0.002..0.12).contains(&white), "{view}: {white}");
    }
}

#[test]
fn metal_is_mostly_bright_with_a_few_dark_lines() {
    for metal in ["yellow-gold", "white-gold", "rose-gold"] {
        let pixels = pixels_of("metal", &catalogue(&[("metal", metal), ("size", "256"), ("samples", "1")]));
        let [dark, bright] =
            [share(&pixels, |pixel| pixel.dot(LUMA) < 80.0), share(&pixels, |pixel| pixel.dot(LUMA) > 185.0)];
        assert!((0.02..0.15).contains(&dark) && bright > 0.55, "{metal}: {dark} {bright}");
    }
}

#[test]
fn the_carat_golds_have_their_published_colours() {
    for (name, published) in [("18k-yellow-gold", [0.968, 0.711, 0.468]), ("18k-rose-gold", [0.948, 0.668, 0.486])] {
        assert_near(Metal::named(name).unwrap().colour(), published.into(), 0.005);
    }
}

#[test]
fn neutral_stones_keep_pave_white_in_gold_and_leave_linear_light_alone() {
    for surroundings in ["traced", "baked"] {
        let [neutral, true_light] =
            ["1", "0"].map(|amount| catalogue(&[("neutral-stones", amount), ("surroundings", surroundings)]));
        let warmth = |settings| {
            let pixels = pixels_of("part=sides", settings);
            pixels.iter().map(|pixel| pixel.x - pixel.z).sum::<f32>() / pixels.len() as f32
        };
        assert!(warmth(&neutral) < 0.0 && warmth(&true_light) > 3.0, "{} {}", warmth(&neutral), warmth(&true_light));
        let linear =
            |settings| pixels(renderer().render_linear(&Scene::open("ring", settings).unwrap(), settings).unwrap());
        assert!(error(&linear(&neutral), &linear(&true_light)) < 1e-3);
    }
}

#[test]
fn the_shadow_is_dark_at_the_contact_and_short_and_the_border_is_white() {
    let settings = catalogue(&[("samples", "1"), ("surroundings", "none")]);
    let ring = Scene::open("ring", &settings).unwrap();
    let (shot, camera) = (renderer().prepare(&ring, &settings).unwrap(), ring.camera(&settings));
    let shadow = pixels(shot.pass(&camera, &"shadow".parse().unwrap()).unwrap());
    let above = |opacity: f32| shadow.iter().filter(|pixel| pixel.w > opacity).count();
    assert!(above(0.5) > 20 && above(0.05) < shadow.len() / 8, "{} {}", above(0.5), above(0.05));
    let picture: image::RgbaImage = shot.picture(&camera, drop).unwrap().into_image();
    assert!(
        (0..128)
            .all(|step| [(step, 0), (step, 127), (0, step), (127, step)].iter().all(|&at| picture[at].0 == [255; 4]))
    );
}

fn a_thick_ruby_passes_what_its_spectrum_does() {
    let lit_from_below = lit_by(|direction| Vec3::splat(f32::from(direction.y < 0.0)));
    let ruby = Species::of(&Gem::named("ruby").unwrap()).unwrap();
    for half_widths in [4.8, 9.6] {
        // Along a diagonal of the crystal, every axis has the same weight.
        let mut settings =
            one_ray(DVec3::Y * 50.0, 1.0).with("gem", "ruby").unwrap().with("crystal-axes", "45,0,35.26").unwrap();
        settings.framing.fov = 0.1;
        let mut column = slab(DVec3::new(1.0, half_widths / 2.0, 1.0));
        std::sync::Arc::make_mut(&mut column.shapes[0]).axes.width = 2.0;
        let want = spectrum::transmittance(ruby.bands, 6500.0, half_widths as f32);
        assert_near(mean(&draw(&lit_from_below, &column, &settings)), want, 0.03);
    }
}

in_every_form!(a_thick_ruby_passes_what_its_spectrum_does);
