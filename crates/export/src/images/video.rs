//! Frames as an MP4 or a WebM, which an installed `ffmpeg` encodes while they are drawn.

use crate::output::Program;
use anyhow::{Context, Result, bail, ensure};
use gemcube_core::Settings;
use gemcube_model::{options::Background, wording::setting};
use image::RgbaImage;
use std::{
    io::{Read, Write},
    path::Path,
    process::{Command, Stdio},
};

/// Without these tags a player guesses the colour space from the video's size. From ffmpeg 7 on, the encoder takes them
/// from the frames, and not from its own options.
const COLOURS: &str = "-vf scale=out_color_matrix=bt709:out_range=tv,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv";

#[derive(Clone, Copy)]
pub struct Video {
    /// ffmpeg's arguments for what marketplaces accept: 8 bits at 4:2:0, with an MP4's index first.
    encoding: &'static str,
    size: [u32; 2],
}

impl Video {
    /// The video format for an extension, or `None` if the extension is not a video's.
    pub fn of(extension: &str, settings: &Settings) -> Result<Option<Self>> {
        let encoding = match (extension, settings.backdrop.background == Background::Transparent) {
            ("mp4", false) => "-c:v libx264 -crf 17 -pix_fmt yuv420p -movflags +faststart -f mp4",
            ("mp4", true) => {
                bail!("MP4 cannot be transparent: write .webm, or choose a {} colour", setting("background"))
            }
            ("webm", false) => "-c:v libvpx-vp9 -crf 22 -b:v 0 -row-mt 1 -pix_fmt yuv420p -f webm",
            ("webm", true) => "-c:v libvpx-vp9 -crf 22 -b:v 0 -row-mt 1 -pix_fmt yuva420p -f webm",
            _ => return Ok(None),
        };
        let size = settings.sampling.size.0.to_array();
        ensure!(
            size.iter().all(|side| side % 2 == 0),
            "a film needs an even width and height: change {}",
            setting("size")
        );
        Ok(Some(Self { encoding, size }))
    }

    /// Writes the video over a file that exists, and then checks that every frame is there.
    pub fn write(
        self,
        path: &Path,
        mut frames: impl ExactSizeIterator<Item = Result<RgbaImage>>,
        frames_a_second: u16,
    ) -> Result<()> {
        let (count, [width, height]) = (frames.len(), self.size);
        let input = format!("-y -v error -f rawvideo -pix_fmt rgba -s {width}x{height} -r {frames_a_second} -i -");
        let mut command = Command::new("ffmpeg");
        command.args([&input, COLOURS, self.encoding].into_iter().flat_map(|words| words.split(' '))).arg(path);
        let mut ffmpeg = Program::start(command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()))
            .context("a film needs `ffmpeg` on the PATH: install it, or write a .gif or numbered frames")?;
        let (mut pipe, mut log) = ffmpeg.stdin.take().zip(ffmpeg.stderr.take()).context("ffmpeg takes no input")?;
        let mut said = Vec::new();
        let sent = std::thread::scope(|scope| {
            scope.spawn(|| log.read_to_end(&mut said));
            // The closure owns the pipe, so dropping it closes ffmpeg's input and ends the video.
            frames.try_for_each(move |frame| anyhow::Ok(pipe.write_all(&frame?)?))
        });
        let said = gemcube_read::file::text(&said);
        let reason = said.lines().next().unwrap_or("it gave no reason");
        ensure!(ffmpeg.wait()?.success(), "ffmpeg failed: {reason}");
        sent?;
        // On a full disk, ffmpeg 5.1 leaves a broken video and reports success.
        ensure!(frames_in(path)? == Some(count), "ffmpeg left it incomplete, as on a full disk: {reason}");
        Ok(())
    }
}

/// A video's frame count, or `None` if it cannot be read to its end.
fn frames_in(path: &Path) -> Result<Option<usize>> {
    let mut command = Command::new("ffmpeg");
    command.args(["-v", "error", "-i"]).arg(path).args(["-map", "0:v:0", "-c", "copy", "-f", "framecrc", "-"]);
    let listing = command.output().context("ffmpeg cannot check it")?;
    let packets = gemcube_read::file::text(&listing.stdout).lines().filter(|line| line.starts_with("0,")).count();
    Ok((listing.status.success() && listing.stderr.is_empty()).then_some(packets))
}
