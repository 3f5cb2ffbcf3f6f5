use crate::error::{Error, public};
use anyhow::ensure;
use gemcube_model::{
    Camera, ErrorKind,
    options::{Developing, Pass, Sampling},
};
use gemcube_render::Forward;
use glam::Mat4;
use image::{ImageBuffer, Pixel};
use std::fmt;

/// A rendered picture.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picture<Channel> {
    /// The width, in pixels.
    pub width: u32,
    /// The height, in pixels.
    pub height: u32,
    /// Red, green, blue and alpha for each pixel, row by row from the top.
    pub rgba: Vec<Channel>,
}

/// A scene with its settings, ready to be drawn from any camera.
pub struct Shot {
    pub(crate) drawing: gemcube_render::Shot,
    pub(crate) sampling: Sampling,
    pub(crate) developing: Developing,
}

impl Shot {
    /// Renders a picture in sRGB, with straight alpha. `progress` is called with the fraction done, from 0 to 1.
    pub fn picture(&self, camera: &Camera, progress: impl FnMut(f32)) -> Result<Picture<u8>, Error> {
        pollster::block_on(self.picture_async(camera, progress))
    }

    /// Renders a picture of linear radiance before exposure, bloom and tone mapping, with premultiplied alpha.
    pub fn linear_picture(&self, camera: &Camera, progress: impl FnMut(f32)) -> Result<Picture<f32>, Error> {
        pollster::block_on(self.linear_picture_async(camera, progress))
    }

    /// Renders [`Self::linear_picture`], and gives `preview` the picture so far whenever its samples have doubled. A
    /// picture of more than 2048 pixels a side is drawn in tiles, and has no previews.
    pub fn linear_picture_with_previews(
        &self,
        camera: &Camera,
        mut progress: impl FnMut(f32),
        mut preview: impl FnMut(Picture<f32>),
    ) -> Result<Picture<f32>, Error> {
        let [width, height] = self.sampling.size.0.to_array();
        let preview = &mut |rgba| preview(Picture { width, height, rgba });
        let drawing = self.drawing.linear_picture_with(camera, &self.sampling, &mut progress, Some(preview));
        pollster::block_on(self.draw(camera, drawing))
    }

    /// Renders [`Self::picture`] with 16 bits a channel.
    pub fn deep_picture(&self, camera: &Camera, mut progress: impl FnMut(f32)) -> Result<Picture<u16>, Error> {
        let drawing = self.drawing.picture(camera, &self.sampling, &self.developing, &mut progress);
        pollster::block_on(self.draw(camera, drawing))
    }

    /// Renders a mask or a map that lines up with the picture. All but normals fill red, green and blue alike. Alpha is
    /// the share of the pixel that has a value, and the values are premultiplied by it.
    pub fn pass(&self, camera: &Camera, pass: &Pass) -> Result<Picture<f32>, Error> {
        if let Pass::Part(selector) = pass {
            public(ErrorKind::BadValue, || self.drawing.scene().select_parts(selector))?;
        }
        pollster::block_on(self.draw(camera, self.drawing.pass(camera, &self.sampling, pass)))
    }

    /// The async form of [`Self::picture`], for a browser, which cannot block.
    pub async fn picture_async(&self, camera: &Camera, mut progress: impl FnMut(f32)) -> Result<Picture<u8>, Error> {
        self.draw(camera, self.drawing.picture(camera, &self.sampling, &self.developing, &mut progress)).await
    }

    /// The async form of [`Self::linear_picture`], for a browser, which cannot block.
    pub async fn linear_picture_async(
        &self,
        camera: &Camera,
        mut progress: impl FnMut(f32),
    ) -> Result<Picture<f32>, Error> {
        self.draw(camera, self.drawing.linear_picture(camera, &self.sampling, &mut progress)).await
    }

    async fn draw<P: Pixel>(
        &self,
        camera: &Camera,
        drawing: impl Future<Output = anyhow::Result<ImageBuffer<P, Vec<P::Subpixel>>>>,
    ) -> Result<Picture<P::Subpixel>, Error> {
        public(ErrorKind::BadValue, || {
            let is_sound = (camera.eye + camera.target + camera.up).is_finite() && camera.eye != camera.target;
            ensure!(is_sound, "the camera is not finite, or its eye is on its target");
            ensure!(
                camera.fov_degrees > 0.0 && camera.fov_degrees < 180.0,
                "the camera's field of view is not below 180°"
            );
            Ok(())
        })?;
        let [width, height] = self.sampling.size.0.to_array();
        let drawn = self.drawing.gpu().guarded_async(drawing).await;
        public(ErrorKind::Gpu, || Ok(Picture { width, height, rgba: drawn?.into_raw() }))
    }

    /// Notes on how the shot is drawn, such as that a shape takes a slower tracer.
    pub fn notes(&self) -> &[String] {
        self.drawing.notes()
    }
}

/// A scene's stones, baked and ready to draw in your own render pass.
pub struct Stones(pub(crate) Forward);

impl Stones {
    /// Records the stones into a render pass that fits the [`Target`](crate::Target) they were prepared for. This sets
    /// the pipeline, bind groups 0 and 1, and the vertex and index buffers, so set yours again afterwards.
    ///
    /// `clip_from_world` is your projection times your view: perspective or orthographic, of either handedness.
    /// `world_from_scene` may turn, mirror, move and scale evenly. You may draw as often as you like in a pass, with
    /// other matrices each time.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, clip_from_world: Mat4, world_from_scene: Mat4) {
        self.0.draw(pass, clip_from_world.as_dmat4(), world_from_scene.as_dmat4());
    }

    /// Notes on how the stones are drawn, such as that a shape takes a slower tracer.
    pub fn notes(&self) -> &[String] {
        self.0.notes()
    }
}

impl fmt::Debug for Shot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Shot").finish_non_exhaustive()
    }
}

impl fmt::Debug for Stones {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Stones").finish_non_exhaustive()
    }
}
