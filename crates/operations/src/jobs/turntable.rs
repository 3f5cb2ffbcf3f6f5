//! Turntables: a loop written as one animation or video, or as numbered frames.

use super::{Render, still::Still};
use crate::{Camera, Scene, Settings, Shot, batch::filled, task::Task};
use anyhow::{Result, ensure};
use gemcube_core::internal::PictureInternals;
use gemcube_export::{
    images::{animation, video::Video},
    output::{self, Together},
};
use gemcube_model::{options::within, wording::setting};
use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

/// An animation is put together in memory: 2 GB of frames at most.
const MAX_ANIMATION_PIXELS: u64 = 1 << 29;
const FRAME: &str = "{frame}";
const DEFAULT_FPS: u16 = 25;

/// A seamless loop round the subject. Its output is a .gif, .apng, .mp4 or .webm, or pictures with `{frame}` in their
/// name.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Turntable {
    /// How many frames the whole loop has.
    pub frames: u32,
    /// How many degrees to sway to each side. `None` makes one full turn.
    pub rock: Option<u8>,
    /// The only numbered frames to draw, counted from 0, so that machines can share a loop. `None` draws them all.
    pub only: Option<RangeInclusive<u32>>,
}

impl Turntable {
    /// A turntable that goes once round in this many frames.
    pub fn of(frames: u32) -> Self {
        Self { frames, rock: None, only: None }
    }

    pub(super) fn is_numbered(pattern: &Path) -> bool {
        pattern.to_string_lossy().contains(FRAME)
    }

    fn range(&self) -> RangeInclusive<u32> {
        self.only.clone().unwrap_or(0..=self.frames - 1)
    }

    /// The names of the files that one loop gives.
    pub(super) fn patterns(&self, render: &Render, pattern: &Path, settings: &Settings) -> Result<Vec<PathBuf>> {
        within("turntable", [self.frames], 2..=9999)?;
        within("rock", self.rock, 1..=60)?;
        if Self::is_numbered(pattern) {
            let (still, range, last) = (Still::new(render, settings)?, self.range(), self.frames - 1);
            ensure!(!range.is_empty(), "the first frame comes after the last");
            ensure!(*range.end() <= last, "{} goes past frame {last}, the last of this loop", setting("frames"));
            return Ok(range
                .flat_map(|frame| still.patterns(&filled(pattern, FRAME, &format!("{frame:04}"))))
                .collect());
        }
        let [passes, bit_depth] = ["passes", "bit-depth"].map(setting);
        ensure!(
            render.passes.is_empty() && render.bit_depth.is_none_or(|bits| bits == 8),
            "{passes} and {bit_depth} are for pictures: put {FRAME} in the output's name"
        );
        let is_film = Video::of(&output::extension(pattern), settings)?.is_some();
        let is_animation = is_film || ["gif", "apng", "png"].contains(&output::extension(pattern).as_str());
        ensure!(
            is_animation && self.only.is_none(),
            "put {FRAME} in the output's name or, for a whole loop, end it in .gif, .apng, .mp4 or .webm"
        );
        let pixels = settings.sampling.size.0.as_u64vec2().element_product() * u64::from(self.frames);
        ensure!(
            is_film || pixels <= MAX_ANIMATION_PIXELS,
            "an animation holds at most {MAX_ANIMATION_PIXELS} pixels: put {FRAME} in the output's name"
        );
        Ok(vec![pattern.into()])
    }

    /// One camera for each frame of the whole loop.
    pub(crate) fn cameras(&self, scene: &Scene, settings: &Settings) -> Vec<Camera> {
        match self.rock {
            Some(degrees) => scene.rocking(settings, self.frames, degrees.into()),
            None => scene.turntable(settings, self.frames),
        }
    }

    /// Renders and writes the loop, and returns its first camera. `outputs` are what [`Self::patterns`] made.
    pub(super) fn render(
        &self,
        task: &Task,
        (shot, settings): (&Shot, &Settings),
        (render @ Render { output: pattern, fps, .. }, outputs): (&Render, &[PathBuf]),
    ) -> Result<Camera> {
        let all = self.cameras(&task.scene, settings);
        let (own, name) =
            (&all[*self.range().start() as usize..=*self.range().end() as usize], outputs[0].display().to_string());
        let cameras = own.iter().enumerate().map(|(done, camera)| {
            task.session.progress(&name, done as f32 / own.len() as f32);
            camera
        });
        let (_turn, fps) = (task.session.film_turn(), fps.unwrap_or(DEFAULT_FPS));
        if Self::is_numbered(pattern) {
            let still = Still::new(render, settings)?;
            for (camera, outputs) in cameras.zip(outputs.chunks(outputs.len() / own.len())) {
                still.draw((task, shot), camera, outputs, &mut drop)?()?;
            }
        } else {
            let frames = cameras.map(|camera| Ok(shot.picture(camera, drop)?.into_image()));
            let mut file = Together::default();
            if let Some(video) = Video::of(&output::extension(pattern), settings)? {
                file.add_with(&outputs[0], |path| video.write(path, frames, fps))?;
            } else {
                let encode = if output::extension(pattern) == "gif" { animation::gif } else { animation::apng };
                file.add(&outputs[0], &encode(&frames.collect::<Result<Vec<_>>>()?, fps)?)?;
            }
            task.commit(file)?;
        }
        task.session.progress(&name, 1.0);
        Ok(all[0])
    }
}
