//! Spectral dispersion ("fire"). In each sample, each channel importance-samples a wavelength from its response curve.
//!
//! The curves are the CIE 1931 observer in sRGB, without the negative lobes that no display can show.
//! Every wavelength sample has weight 1, so white is exactly white after any number of samples.

use gemcube_model::spectrum::{WAVELENGTHS_NM, response};
use glam::Vec3;
use std::sync::LazyLock;

/// The Fraunhofer lines: dispersion is quoted from B to G, and the index at D.
const B_NM: f32 = 686.7;
const D_NM: f32 = 589.3;
const G_NM: f32 = 430.8;

/// For each channel, the sampled refractive index minus the quoted one, as a fraction of the dispersion.
pub fn index_shifts(sample: u32) -> Vec3 {
    const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
    let quantile = (0.5 + f64::from(sample) * GOLDEN_RATIO).fract() as f32;
    let wavelength = |channel: usize| {
        let wanted = quantile * RUNNING_SUMS[RUNNING_SUMS.len() - 1][channel];
        (WAVELENGTHS_NM.start() + RUNNING_SUMS.partition_point(|sum| sum[channel] < wanted)) as f32
    };
    // Cauchy's equation: the index is linear in 1 / λ².
    Vec3::from([0, 1, 2].map(wavelength)).map(|nm| (nm.powi(-2) - D_NM.powi(-2)) / (G_NM.powi(-2) - B_NM.powi(-2)))
}

static RUNNING_SUMS: LazyLock<Vec<Vec3>> = LazyLock::new(|| {
    let add = |sum: &mut Vec3, nm: usize| {
        *sum += response(nm as f32).max(Vec3::ZERO);
        Some(*sum)
    };
    WAVELENGTHS_NM.scan(Vec3::ZERO, add).collect()
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spectral_fire_spreads_each_channel_and_the_channels_overlap() {
        let shifts: Vec<Vec3> = (0..512).map(index_shifts).collect();
        let sorted = |channel: usize| {
            let mut values: Vec<f32> = shifts.iter().map(|shift| shift[channel]).collect();
            values.sort_by(f32::total_cmp);
            values
        };
        let [red, green, blue] = [0, 1, 2].map(sorted);
        assert!(red[256] < green[256] && green[256] < blue[256] && red[440] > green[20] && green[505] > blue[10]);
        // A display's red and blue lie about 0.6 of the dispersion apart.
        assert!((blue[256] - red[256] - 0.6).abs() < 0.1);
    }
}
