//! Runs the `gemcube` command in a folder of its own.
#![allow(dead_code, reason = "each test binary uses a part of it")]

use image::RgbaImage;
use std::{
    path::{Path, PathBuf},
    process::Command,
};

/// An empty folder to run in.
pub struct TestDir(tempfile::TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl TestDir {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a copy of one of the test files in it.
    pub fn with(self, data: &str, name: &str) -> Self {
        let source = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(data);
        self.write(name, std::fs::read(source).unwrap());
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        let mut names: Vec<String> = self
            .path(folder)
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Arguments are split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gemcube"));
        command.current_dir(&self.0).args(line.split_whitespace()).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command.env("XDG_DATA_HOME", self.path("data"));
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::from(&mut self.command(line))
    }

    #[track_caller]
    pub fn succeed(&self, line: &str) -> Ran {
        let ran = self.run(line);
        assert_eq!(ran.status, 0, "{line}: {}", ran.stderr);
        ran
    }

    /// Runs a script of `engines/tests`, and returns what it printed.
    pub fn node(&self, script: &str, line: &str) -> serde_json::Value {
        let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("engines/tests").join(script);
        let ran = Ran::from(Command::new("node").current_dir(self.path("")).arg(script).args(line.split_whitespace()));
        assert_eq!(ran.status, 0, "`scripts/setup.sh test` installs what this needs: {}", ran.stderr);
        serde_json::from_str(&ran.stdout).unwrap()
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> serde_json::Value {
        serde_json::from_str(&self.succeed(&format!("{line} --json")).stdout).unwrap()
    }
}

impl From<&mut Command> for Ran {
    fn from(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().expect("it did not crash"),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn assert_refused(&self, status: i32, words: &[&str]) {
        assert!(
            self.status == status && words.iter().all(|word| self.stderr.contains(word)),
            "status {}: {}",
            self.status,
            self.stderr
        );
    }
}

/// The mean difference as a share of the mean, in sRGB, over the pixels that `mask` covers wholly.
pub fn error(got: &RgbaImage, want: &RgbaImage, mask: &RgbaImage) -> f64 {
    assert_eq!(got.dimensions(), want.dimensions());
    let covered = got.pixels().zip(want.pixels()).zip(mask.pixels()).filter(|(_, mask)| mask[3] == 255);
    let channels = covered.flat_map(|((got, want), _)| [0, 1, 2].map(|i| (f64::from(got[i]), f64::from(want[i]))));
    let (difference, sum) = channels.fold((0.0, 0.0), |(d, sum), (got, want)| (d + (got - want).abs(), sum + want));
    assert!(sum > 0.0, "there is nothing to compare");
    println!("the pictures differ by {:.2}%", 100.0 * difference / sum);
    difference / sum
}
