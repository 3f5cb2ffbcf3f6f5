//! Chooses between compute shaders and the graphics pipeline for each step of a frame.

use gemcube_model::options::ShadingPath;

/// Data-centre GPUs, on which only a few units run vertex and fragment shaders.
const COMPUTE_CARDS: [&str; 5] = ["H100", "H200", "H800", "H20", "GH200"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Route {
    /// Whether rasterising and post-processing run in compute shaders.
    pub draws_in_compute: bool,
    pub shades_in_compute: bool,
    pub sorts_pixels: bool,
    /// Whether one sample of the largest film is still a short submission, so that the picture needs no tiles.
    pub takes_large_films: bool,
}

impl Route {
    pub fn new(path: ShadingPath, adapter: &str, is_software: bool) -> Self {
        let is_auto = path == ShadingPath::Auto;
        let is_compute_card = adapter.split([' ', '-']).any(|word| COMPUTE_CARDS.contains(&word));
        Self {
            draws_in_compute: path == ShadingPath::Compute || is_auto && is_compute_card,
            shades_in_compute: path != ShadingPath::Fragment,
            sorts_pixels: is_auto && is_software,
            takes_large_films: is_compute_card && path != ShadingPath::Fragment,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn auto_goes_by_the_kind_of_adapter() {
        let auto = |adapter, is_software| {
            let route = Route::new(ShadingPath::Auto, adapter, is_software);
            (route.draws_in_compute, route.sorts_pixels)
        };
        assert_eq!(auto("NVIDIA H100 80GB HBM3", false), (true, false));
        assert_eq!(auto("NVIDIA GeForce RTX 4060 Laptop GPU", false), (false, false));
        assert_eq!(auto("llvmpipe (LLVM 15.0.6, 256 bits)", true), (false, true));
    }
}
