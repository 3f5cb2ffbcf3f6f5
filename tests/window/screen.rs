//! An Xvfb, whose framebuffer is a file.

use image::RgbImage;
use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

pub struct Screen {
    pub display: String,
    server: Child,
    folder: tempfile::TempDir,
}

impl Screen {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb")
            .args(["-displayfd", "1", "-screen", "0", "1200x700x24", "-nolisten", "tcp", "-noreset", "-nocursor"])
            // Without key repeat, a slow machine cannot turn one press into several.
            .args(["-r", "-fbdir"])
            .arg(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("the window tests need Xvfb: scripts/setup.sh test installs it");
        let mut number = String::new();
        BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        assert!(!number.is_empty(), "Xvfb did not start");
        Self { display: format!(":{}", number.trim()), server, folder }
    }

    /// `None` if it fails, as a search does that finds nothing.
    pub fn try_xdotool(&self, words: &[&str]) -> Option<String> {
        let output = Command::new("xdotool").env("DISPLAY", &self.display).args(words).output();
        let output = output.expect("the window tests need xdotool: scripts/setup.sh test installs it");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    }

    /// The top left of the screen, where a window opens when there is no window manager.
    pub fn shot(&self, [width, height]: [u32; 2]) -> RgbImage {
        // The XWD format: a header of big-endian words, a colour map, and rows of BGRX.
        let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let word = |number: usize| u32::from_be_bytes(file.as_chunks().0[number]);
        let (first, row_bytes) = (word(0) + 12 * word(19), word(12));
        RgbImage::from_fn(width, height, |x, y| {
            [2, 1, 0].map(|byte| file[(first + y * row_bytes + 4 * x + byte) as usize]).into()
        })
    }
}

impl Drop for Screen {
    /// Asked to end, and not killed, it removes its socket.
    fn drop(&mut self) {
        _ = Command::new("sh").args(["-c", &format!("kill {}", self.server.id())]).status();
        _ = self.server.wait();
    }
}
