//! A running viewer.

use crate::{common::TestDir, screen::Screen};
use image::RgbImage;
use std::{
    fs::File,
    process::Child,
    time::{Duration, Instant},
};

/// The picture's part of the window. The panel lies to its right, and the status line below.
pub const SIZE: [u32; 2] = [240, 260];
pub const PANEL_WIDTH: u32 = 312;
pub const STATUS_HEIGHT: u32 = 24;
/// What the window and `render` are both given, unless a test says otherwise.
const USUAL: [(&str, &str); 2] = [("--size", "240x260"), ("--samples", "2")];
const DEADLINE: Duration = Duration::from_secs(180);

pub struct Viewer {
    process: Child,
    pub window: String,
    /// Of the picture, at the start.
    size: [u32; 2],
    pub screen: Screen,
    pub dir: TestDir,
}

fn with_usual(line: &str) -> String {
    let missing =
        USUAL.iter().filter(|(flag, _)| !line.contains(flag) && !line.contains(".json") && !line.contains(".gemcube"));
    missing.fold(line.into(), |line, (flag, value)| format!("{line} {flag} {value}"))
}

/// How many pixels differ.
pub fn changed(first: &RgbImage, second: &RgbImage) -> usize {
    first.pixels().zip(second.pixels()).filter(|(a, b)| a != b).count()
}

impl Viewer {
    pub fn start(dir: TestDir, line: &str) -> Self {
        Self::start_at_scale(dir, line, "1")
    }

    pub fn start_at_scale(dir: TestDir, line: &str, scale: &str) -> Self {
        let screen = Screen::start();
        let mut command = dir.command(&with_usual(line));
        command.env("DISPLAY", &screen.display).env("WINIT_X11_SCALE_FACTOR", scale);
        command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        let process = command.stderr(File::create(dir.path("stderr.txt")).unwrap()).spawn().unwrap();
        let (width, height) = with_usual(line)
            .split_once("--size ")
            .and_then(|(_, rest)| {
                let (width, height) = rest.split(' ').next()?.split_once('x')?;
                width.parse().ok().zip(height.parse().ok())
            })
            .unwrap();
        let mut viewer = Self { process, size: [width, height], window: String::new(), screen, dir };
        let search = ["search", "--onlyvisible", "--name", " - gemcube"];
        viewer.window = viewer.until("a window with a scene", |viewer| viewer.screen.try_xdotool(&search));
        viewer.drive("windowfocus --sync WINDOW");
        viewer
    }

    /// Polls until `look` finds something, and fails if the viewer ends first.
    #[track_caller]
    pub fn until<T>(&mut self, what: &str, mut look: impl FnMut(&Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            if let Some(found) = look(self) {
                return found;
            }
            if self.process.try_wait().unwrap().is_some() || start.elapsed() > DEADLINE {
                let last = format!("{}/window-{}.png", env!("CARGO_TARGET_TMPDIR"), self.process.id());
                self.screen.shot([1200, 700]).save(&last).unwrap();
                panic!("never saw {what}. The screen is in {last}, and the viewer said: {}", self.stderr());
            }
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// xdotool's commands, with WINDOW for the viewer's.
    #[track_caller]
    pub fn drive(&self, commands: &str) {
        let commands = commands.replace("WINDOW", &self.window);
        self.screen.try_xdotool(&commands.split(' ').collect::<Vec<_>>()).expect("xdotool failed");
    }

    /// Waits until the window has dealt with its input, so that a gesture's steps fall in frames of their own.
    pub fn step(&mut self, commands: &str) {
        self.drive(commands);
        self.rest();
    }

    /// Presses keys, each in a frame of its own.
    pub fn press(&mut self, keys: &str) {
        keys.split(' ').for_each(|key| self.step(&format!("key {key}")));
    }

    pub fn click(&mut self, x: u32, y: u32) {
        self.step(&format!("mousemove {x} {y}"));
        self.step("click 1");
    }

    /// Replaces the text of a field.
    pub fn type_into(&mut self, x: u32, y: u32, text: &str) {
        self.click(x, y);
        self.step(&format!("key ctrl+a type {text}"));
        self.step("key Return");
    }

    pub fn drag(&mut self, button: u32, from: [u32; 2], to: [u32; 2]) {
        self.step(&format!("mousemove {} {}", from[0], from[1]));
        self.step(&format!("mousedown {button}"));
        self.step(&format!("mousemove {} {}", to[0], to[1]));
        self.step(&format!("mouseup {button}"));
    }

    /// Opens a prompt with these keys, and answers it.
    pub fn answer(&mut self, keys: &str, name: &str) {
        self.step(&format!("key {keys}"));
        self.step(&format!("type {name}"));
        self.step("key Return");
    }

    /// Waits until no thread of the viewer is ready to run and it uses no processor time, which a
    /// viewer that is merely starved of it cannot pass for.
    #[track_caller]
    pub fn rest(&mut self) {
        self.rest_for(3);
    }

    #[track_caller]
    pub fn rest_for(&mut self, polls: usize) {
        let (mut last, mut quiet) = (None, 0);
        self.until("the viewer at rest", |viewer| {
            let now = viewer.ticks_if_asleep();
            quiet = if now.is_some() && std::mem::replace(&mut last, now) == now { quiet + 1 } else { 0 };
            (quiet >= polls).then_some(())
        });
    }

    fn ticks_if_asleep(&self) -> Option<u64> {
        let ticks = |thread: std::io::Result<std::fs::DirEntry>| {
            let stat = std::fs::read_to_string(thread.ok()?.path().join("stat")).ok()?;
            let fields: Vec<&str> = stat.rsplit_once(") ")?.1.split(' ').collect();
            (fields[0] == "S").then(|| fields[11..13].iter().map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>())
        };
        std::fs::read_dir(format!("/proc/{}/task", self.process.id())).ok()?.map(ticks).sum()
    }

    pub fn picture(&self) -> RgbImage {
        self.screen.shot(self.size)
    }

    #[track_caller]
    pub fn rendered(&self, arguments: &str) -> RgbImage {
        self.dir.succeed(&with_usual(&format!("render {arguments} -o expected.png")));
        image::open(self.dir.path("expected.png")).unwrap().into_rgb8()
    }

    /// Waits for exactly the picture that `render` gives with these arguments.
    #[track_caller]
    pub fn expect(&mut self, arguments: &str) -> RgbImage {
        let expected = self.rendered(arguments);
        self.expect_picture(arguments, &expected);
        expected
    }

    #[track_caller]
    pub fn expect_picture(&mut self, what: &str, expected: &RgbImage) {
        self.until(what, |viewer| (viewer.screen.shot(expected.dimensions().into()) == *expected).then_some(()));
    }

    #[track_caller]
    pub fn expect_that(&mut self, what: &str, holds: impl Fn(&RgbImage) -> bool) -> RgbImage {
        self.until(what, |viewer| Some(viewer.picture()).filter(&holds))
    }

    pub fn stderr(&self) -> String {
        String::from_utf8(self.dir.read("stderr.txt")).unwrap()
    }

    #[track_caller]
    pub fn expect_title(&mut self, title: &str) {
        self.until(title, |viewer| {
            viewer.screen.try_xdotool(&["getwindowname", &viewer.window]).filter(|own| own == title)
        });
    }

    /// Quits by key, and gives the exit status.
    pub fn quit(&mut self) -> Option<i32> {
        self.end_with("key ctrl+q")
    }

    /// Gives the input that ends the viewer, and then its exit status.
    pub fn end_with(&mut self, commands: &str) -> Option<i32> {
        self.drive(commands);
        let start = Instant::now();
        while self.process.try_wait().unwrap().is_none() && start.elapsed() < DEADLINE {
            std::thread::sleep(Duration::from_millis(50));
        }
        self.process.try_wait().unwrap()?.code()
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
