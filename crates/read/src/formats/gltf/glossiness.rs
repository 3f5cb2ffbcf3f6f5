//! Turns glTF's older specular-glossiness materials into metallic-roughness ones.

use gemcube_model::options::Srgb;
use glam::Vec3;
use image::{Rgba, RgbaImage};

/// What a dielectric reflects head on.
const DIELECTRIC: f32 = 0.04;

/// The base colour and metalness that give about these diffuse and specular colours.
pub(super) fn base_and_metallic(diffuse: Vec3, specular: Vec3) -> (Vec3, f32) {
    // The diffuse colour is base × (1 − m), and the specular one is a mix of `DIELECTRIC` and base, by m.
    let (scattered, mirrored) = (diffuse.max_element() * (1.0 - specular.max_element()), specular.max_element());
    let excess = (mirrored - DIELECTRIC).max(0.0);
    let metallic = if excess > 0.0 { excess / (excess + scattered) } else { 0.0 };
    let base = diffuse.lerp((specular - DIELECTRIC * (1.0 - metallic)) / metallic.max(1e-3), metallic * metallic);
    (base.clamp(Vec3::ZERO, Vec3::ONE), metallic)
}

/// The base colour texture and the metallic-roughness map, with the factors in them.
pub(super) fn textures(
    (diffuse, diffuse_factor): (Option<&RgbaImage>, Vec3),
    (specular, specular_factor): (&RgbaImage, Vec3),
    glossiness: f32,
) -> [RgbaImage; 2] {
    let (width, height) = diffuse.map_or((0, 0), RgbaImage::dimensions).max(specular.dimensions());
    let linear: Vec<f32> = (0..=255).map(|byte| Srgb([byte; 3]).linear().x).collect();
    let [mut base, mut finish] = [(); 2].map(|()| RgbaImage::new(width, height));
    for ((x, y, base), finish) in base.enumerate_pixels_mut().zip(finish.pixels_mut()) {
        let texel = |image: &RgbaImage| {
            let [red, green, blue, alpha] = image[(x * image.width() / width, y * image.height() / height)].0;
            (Vec3::from([red, green, blue].map(|byte| linear[usize::from(byte)])), alpha)
        };
        let ((diffuse, alpha), (specular, gloss)) = (diffuse.map_or((Vec3::ONE, 255), texel), texel(specular));
        let (colour, metallic) = base_and_metallic(diffuse * diffuse_factor, specular * specular_factor);
        let Srgb([red, green, blue]) = Srgb::from_linear(colour);
        *base = Rgba([red, green, blue, alpha]);
        *finish = Rgba([255, (255.0 - glossiness * f32::from(gloss)) as u8, (255.0 * metallic) as u8, 255]);
    }
    [base, finish]
}
