//! The options that a prepared scene does not depend on, and that can therefore change in every frame.

use super::{
    choices::{Mode, Stance, ToneMap, View},
    field::options,
    values::Size,
};
use glam::{DVec2, DVec3};

options! {
    /// Where the camera stands.
    pub struct Framing {
        /// A standard camera position, worked out from the subject's shape. `render` takes several
        view: Vec<View> = vec![View::Hero] => Camera.with_commas();
        /// Turns the view about the subject, from its front toward its right
        azimuth: Option<f64> = None => Camera.takes("DEG").within(-360.0, 360.0).slider(-180.0, 180.0, 0);
        /// Raises the view above the ground
        elevation: Option<f64> = None => Camera.takes("DEG").within(-90.0, 90.0).whole_slider(0);
        /// Whether a ring stands, leans or lies
        pose: Stance = Stance::Stand => Camera;
        /// The share of the frame that is left clear on each side
        margin: f64 = 0.1 => Camera.takes("SHARE").within(0.0, 0.45).whole_slider(2);
        /// Moves the subject right and up, by these shares of the frame, to leave room on a banner
        shift: DVec2 = DVec2::ZERO => Camera.takes("X,Y").within(-10.0, 10.0);
        /// How many millimetres the frame is high at the subject, so that all pieces of a batch have one scale
        frame_height: Option<f64> = None => Camera.takes("MM").within(0.1, 1e5).slider(5.0, 100.0, 0);
        /// The camera's place in the file's world, in place of a view
        eye: Option<DVec3> = None => Camera.takes("X,Y,Z");
        /// The point that the camera looks at; by default the middle of the scene
        target: Option<DVec3> = None => Camera.takes("X,Y,Z");
        /// The direction that is up in the picture
        up: Option<DVec3> = None => Camera.takes("X,Y,Z");
        /// One of a glTF's own cameras, by its name or its number from 0
        camera: Option<String> = None => Camera.takes("NAME");
        /// The vertical field of view
        fov: f64 = 14.0 => Camera.takes("DEG").label("Field of view").within(0.01, 170.0).slider(2.0, 70.0, 1);
        /// Leaves out perspective. The frame keeps the size that it has at the target
        orthographic: bool = false => Camera;
        /// Blurs what is out of focus, as a wider aperture does; try 0.5, with 128 samples
        depth_of_field: f64 = 0.0 => Camera.takes("AMOUNT").within(0.0, 5.0).slider(0.0, 2.0, 2);
        /// The point that is sharp; by default the centre stone's table
        focus: Option<DVec3> = None => Camera.takes("X,Y,Z");
    }
}

options! {
    /// The picture's size and sample count.
    pub struct Sampling {
        /// The picture's size in pixels. One number gives a square
        size: Size = Size::new(1024, 1024) => Picture.takes("WxH").within(1.0, 32_768.0);
        /// Samples per pixel. With 0, each part of the picture is sampled until it is clean
        samples: u32 = Sampling::UNTIL_CLEAN => Picture.takes("N").within(0.0, 65_536.0).slider(0.0, 256.0, 0);
    }
}

options! {
    /// Post-processing: how linear light becomes a picture for a display.
    pub struct Developing {
        /// Brightens or darkens, in stops
        exposure: f32 = 0.0 => Picture.takes("STOPS").within(-20.0, 20.0).slider(-4.0, 4.0, 2);
        /// The strength of the glow around highlights; 0 for none
        bloom: f32 = 0.25 => Picture.takes("AMOUNT").within(0.0, 10.0).slider(0.0, 2.0, 2);
        /// The strength of the stars on the brightest flashes; 1 is plain to see
        glints: f32 = 0.0 => Picture.takes("AMOUNT").within(0.0, 10.0).slider(0.0, 3.0, 2);
        /// How linear light is fitted to a display
        tone_map: ToneMap = ToneMap::Studio => Picture;
    }
}

impl Sampling {
    /// As the number of samples: as many as each part of the picture needs.
    pub const UNTIL_CLEAN: u32 = 0;

    /// A fixed number of samples: the chosen one, up to `limit`.
    pub fn at_most(&self, limit: u32) -> u32 {
        if self.samples == Self::UNTIL_CLEAN { limit } else { self.samples.min(limit) }
    }
}

impl Framing {
    /// The view that places the camera, which is the first.
    pub fn first_view(&self) -> View {
        self.view.first().copied().unwrap_or_default()
    }

    /// Whether the `dimensions` view places the camera.
    pub fn is_dimensioned(&self) -> bool {
        self.first_view() == View::Dimensions && self.eye.is_none() && self.camera.is_none()
    }

    /// How a ring rests: as its view says, or else as `pose` does.
    pub fn stance(&self) -> Stance {
        match self.first_view() {
            View::Bridal | View::Dimensions => Stance::Stand,
            View::Leaning => Stance::Lean,
            View::Lying => Stance::Lie,
            _ => self.pose,
        }
    }

    /// Clears any explicit camera, so that the view places the camera again.
    pub fn forget_place(&mut self) {
        (self.eye, self.target, self.up, self.focus) = (None, None, None, None);
        self.camera = None;
    }
}

impl Developing {
    /// These options, or neutral ones in a measuring mode, whose colours must not be exposed, bloomed or tone mapped.
    pub fn for_mode(&self, mode: Mode) -> Self {
        if mode.measures() {
            Self { exposure: 0.0, bloom: 0.0, glints: 0.0, tone_map: ToneMap::Clip }
        } else {
            self.clone()
        }
    }
}
