//! Chooses between compute shaders and the graphics pipeline for each step of a frame.

use gemcube_model::options::ShadingPath;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Route {
    /// Every step in compute shaders, but for the G-buffers that only the hardware rasteriser can fill.
    Compute,
    /// The graphics pipeline, with shading in one dispatch for each kind of pixel. A software adapter runs both sides
    /// of every branch, and rasterises faster than our shaders can.
    Sorted,
    Fragment,
}

impl Route {
    pub fn new(path: ShadingPath, is_software: bool) -> Self {
        match path {
            ShadingPath::Fragment => Self::Fragment,
            ShadingPath::Auto if is_software => Self::Sorted,
            _ => Self::Compute,
        }
    }
}
