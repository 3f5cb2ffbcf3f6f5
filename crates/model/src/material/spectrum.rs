//! Colour from a spectrum, for a gem whose colour depends on the lamp.

use glam::{Mat3, Vec3};

pub const WAVELENGTHS_NM: std::ops::RangeInclusive<usize> = 380..=730;
pub const DAYLIGHT_KELVIN: f32 = 6500.0;
/// The path length, in half widths, at which the RGB coefficients give the same colour as the spectrum.
const PATH: f32 = 2.4;
/// The second radiation constant of Planck's law, in nanometres times kelvin.
const SECOND_RADIATION: f32 = 1.4388e7;

const SRGB_FROM_XYZ: Mat3 =
    Mat3::from_cols_array(&[3.2406, -0.9689, 0.0557, -1.5372, 1.8758, -0.2040, -0.4986, 0.0415, 1.0570]);

/// A Gaussian absorption band: its middle and its standard deviation in nanometres, and its coefficient per half width.
pub type Band = [f32; 3];

/// How much more each channel absorbs under a black body of this temperature than in daylight.
pub fn shift_under(bands: &[Band], kelvin: f32) -> Vec3 {
    absorption_under(bands, kelvin) - absorption_under(bands, DAYLIGHT_KELVIN)
}

/// The RGB coefficients that transmit the same colour as `bands`, under a black body of this temperature.
fn absorption_under(bands: &[Band], kelvin: f32) -> Vec3 {
    // The eye adapts only in part, so the white point lies between this lamp and daylight.
    let adapted = 2.0 / (1.0 / kelvin + 1.0 / DAYLIGHT_KELVIN);
    let seen = |kelvin: f32, bands: &[Band]| -> Vec3 {
        let power = |nm: f32| (560.0 / nm).powi(5) / ((SECOND_RADIATION / (nm * kelvin)).exp() - 1.0);
        let absorbed =
            |nm: f32| bands.iter().map(|[middle, width, most]| most * bell(nm, *middle, *width)).sum::<f32>();
        let all = || WAVELENGTHS_NM.step_by(5).map(|nm| nm as f32);
        let brightness: f32 = all().map(|nm| observer(nm).y * power(nm)).sum();
        all().map(|nm| response(nm) * power(nm) * (-PATH * absorbed(nm)).exp()).sum::<Vec3>() / brightness
    };
    (seen(kelvin, bands) / seen(adapted, &[])).map(|passed| -passed.clamp(0.002, 1.0).ln() / PATH)
}

/// The linear sRGB response to one wavelength, negative lobes included.
pub fn response(nm: f32) -> Vec3 {
    SRGB_FROM_XYZ * observer(nm)
}

fn bell(nm: f32, middle: f32, width: f32) -> f32 {
    (-0.5 * ((nm - middle) / width).powi(2)).exp()
}

/// The CIE standard observer, by the fit of Wyman, Sloan and Shirley, "Simple Analytic Approximations to the CIE XYZ
/// Color Matching Functions".
fn observer(nm: f32) -> Vec3 {
    let lobe = |peak: f32, below: f32, above: f32| bell(nm, peak, if nm < peak { below } else { above });
    Vec3::new(
        1.056 * lobe(599.8, 37.9, 31.0) + 0.362 * lobe(442.0, 16.0, 26.7) - 0.065 * lobe(501.1, 20.4, 26.2),
        0.821 * lobe(568.8, 46.9, 40.5) + 0.286 * lobe(530.9, 16.3, 31.1),
        1.217 * lobe(437.0, 11.8, 36.0) + 0.681 * lobe(459.0, 26.0, 13.8),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_band_absorbs_nothing_and_alexandrite_turns_from_green_to_red() {
        assert!(absorption_under(&[], 6500.0).max_element() < 1e-5);
        let bands = crate::Species::named("alexandrite").unwrap().bands;
        let [daylight, lamplight] = [6500.0, 2700.0].map(|kelvin| absorption_under(bands, kelvin));
        assert!(daylight.y < daylight.x && lamplight.min_position() == 0, "{daylight} {lamplight}");
    }
}
