//! Colour from a spectrum, for a gem whose colour depends on the lamp and on the length of the path.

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

/// The RGB coefficients that transmit the same colour as `bands` face up.
fn absorption_under(bands: &[Band], kelvin: f32) -> Vec3 {
    transmittance(bands, kelvin, PATH).map(|passed| -passed.clamp(0.002, 1.0).ln() / PATH)
}

/// The linear colour that a path of so many half widths passes, under a black body of this temperature.
pub fn transmittance(bands: &[Band], kelvin: f32, path: f32) -> Vec3 {
    // The eye adapts only in part, so the white point lies between this lamp and daylight.
    let adapted = 2.0 / (1.0 / kelvin + 1.0 / DAYLIGHT_KELVIN);
    let seen = |kelvin: f32, bands: &[Band]| -> Vec3 {
        let power = |nm: f32| (560.0 / nm).powi(5) / ((SECOND_RADIATION / (nm * kelvin)).exp() - 1.0);
        let absorbed =
            |nm: f32| bands.iter().map(|[middle, width, most]| most * bell(nm, *middle, *width)).sum::<f32>();
        let all = || WAVELENGTHS_NM.step_by(5).map(|nm| nm as f32);
        let brightness: f32 = all().map(|nm| observer(nm).y * power(nm)).sum();
        all().map(|nm| response(nm) * power(nm) * (-path * absorbed(nm)).exp()).sum::<Vec3>() / brightness
    };
    (seen(kelvin, bands) / seen(adapted, &[])).clamp(Vec3::ZERO, Vec3::ONE)
}

/// A spectrum's colour against the length of the path, as one curve for each channel: (1 + k ℓ)^(−σ / k).
///
/// A channel spans many wavelengths. Those that a gem absorbs most go first, so what is left fades ever more slowly: a
/// deep ruby stays red, where one coefficient would turn it black. A negative k takes a channel out of the gamut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BandFit {
    /// σ, per half width.
    pub absorption: Vec3,
    /// k, per half width.
    pub spread: Vec3,
}

impl BandFit {
    pub fn of(bands: &[Band], kelvin: f32) -> Self {
        let wanted = [0.25, 0.5, 1.0, 2.0, 4.0].map(|share| (share * PATH, transmittance(bands, kelvin, share * PATH)));
        let spreads = (1..=24).map(|step| step as f32).flat_map(|step| [-0.03 * step, 0.008 * step * step]);
        let curves = spreads.flat_map(|k| (0..120).map(move |step| [0.03 * 1.045f32.powi(step), k]));
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            let gap =
                |curve: [f32; 2], (path, colour): (f32, Vec3)| passed(curve, path).sqrt() - colour[channel].sqrt();
            let error =
                |curve: &[f32; 2]| wanted.iter().map(|&point| gap(*curve, point).powi(2)).sum::<f32>().to_bits();
            curves.clone().min_by_key(error).unwrap_or_default()
        });
        Self { absorption: Vec3::new(red[0], green[0], blue[0]), spread: Vec3::new(red[1], green[1], blue[1]) }
    }

    /// The colour that a path of so many half widths passes, as `effects.wgsl` has it.
    pub fn transmittance(&self, path: f32) -> Vec3 {
        [0, 1, 2].map(|channel| passed([self.absorption[channel], self.spread[channel]], path)).into()
    }
}

fn passed([absorption, spread]: [f32; 2], path: f32) -> f32 {
    (1.0 + spread * path).max(1e-3).powf(-absorption / spread)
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
    fn a_fit_follows_its_spectrum_and_a_deep_ruby_stays_red() {
        let gap = |a: Vec3, b: Vec3| ((a + 0.02).sqrt() - (b + 0.02).sqrt()).abs().max_element();
        for gem in crate::SPECIES.iter().filter(|gem| !gem.bands.is_empty()) {
            for (kelvin, path) in
                [6500.0, 2700.0].into_iter().flat_map(|kelvin| [1.0, 2.4, 5.0, 10.0].map(|path| (kelvin, path)))
            {
                let [fitted, own] =
                    [BandFit::of(gem.bands, kelvin).transmittance(path), transmittance(gem.bands, kelvin, path)];
                assert!(gap(fitted, own) < 0.08, "{} at {path} and {kelvin} K: {fitted} for {own}", gem.name);
            }
            let [own, listed] = [transmittance(gem.bands, 6500.0, PATH), gem.gem().absorption.shown()];
            assert!(own.abs_diff_eq(listed, 0.05), "{}: {own} for {listed}", gem.name);
        }
        let ruby = crate::Species::named("ruby").unwrap();
        let deep = BandFit::of(ruby.bands, 6500.0).transmittance(4.0 * PATH);
        assert!(deep.x > 1.8 * ruby.gem().absorption.shown().x.powi(4) && deep.x > 50.0 * deep.y, "{deep}");
    }

    #[test]
    fn no_band_absorbs_nothing_and_alexandrite_turns_from_green_to_red() {
        assert!(absorption_under(&[], 6500.0).max_element() < 1e-5);
        let bands = crate::Species::named("alexandrite").unwrap().bands;
        let [daylight, lamplight] = [6500.0, 2700.0].map(|kelvin| absorption_under(bands, kelvin));
        assert!(daylight.y < daylight.x && lamplight.min_position() == 0, "{daylight} {lamplight}");
    }
}
