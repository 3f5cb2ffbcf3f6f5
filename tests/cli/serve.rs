//! `gemcube serve`, as a back end drives it.

use crate::TestDir;
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Stdio},
};

const QUICK: &str = "--size 24 --samples 1 --surroundings none --occlusion=false";

struct Served(Child, BufReader<ChildStdout>);

impl Served {
    fn start(dir: &TestDir, line: &str) -> Self {
        let mut child = dir.command(line).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        Self(child, answers)
    }

    fn send(&mut self, line: impl AsRef<[u8]>) {
        self.0.stdin.as_ref().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    fn next(&mut self) -> Value {
        let mut line = String::new();
        self.1.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    #[cfg(target_os = "linux")]
    fn megabytes(&self) -> usize {
        let pages = std::fs::read_to_string(format!("/proc/{}/statm", self.0.id())).unwrap();
        pages.split(' ').nth(1).unwrap().parse::<usize>().unwrap() / 256
    }

    #[track_caller]
    fn done(&mut self, job: &Value) -> Value {
        self.send(job.to_string());
        let answer = self.next();
        assert!(answer["error"].is_null(), "{answer}");
        answer
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        drop(self.0.stdin.take());
        assert!(self.0.wait().unwrap().success() || std::thread::panicking());
    }
}

fn picture_of(input: &str, output: &str, mut settings: Value) -> Value {
    let quick = json!({ "size": 24, "samples": 1, "surroundings": "none", "occlusion": false });
    settings.as_object_mut().unwrap().extend(quick.as_object().unwrap().clone());
    json!({ "job": "render", "input": input, "output": output, "settings": settings })
}

/// An octahedron of a named material.
fn stone(height: f64) -> String {
    let corners = format!("v 1 0 0\nv 0 0 1\nv -1 0 0\nv 0 0 -1\nv 0 {height} 0\nv 0 -1 0\n");
    format!(
        "mtllib a.mtl\nusemtl own\n{corners}f 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\nf 1 2 6\nf 2 3 6\nf 3 4 6\nf 4 1 6\n"
    )
}

#[test]
fn each_job_gives_what_its_command_gives() {
    let dir = TestDir::new().with("../../examples/prices.toml", "prices.toml");
    let mut served = Served::start(&dir, "serve");
    let answer =
        served.done(&picture_of("ring", "{name}.png", json!({ "part-gem": ["centre=ruby"], "metal": "platinum" })));
    assert_eq!([&answer["version"], &answer["id"], &answer["files"]], [&json!(1), &json!(1), &json!(["ring.png"])]);
    dir.succeed(&format!("render ring {QUICK} --part-gem centre=ruby --metal platinum -o want.png"));
    assert_eq!(dir.read("ring.png"), dir.read("want.png"));

    let quote = json!({ "id": "Zoë", "job": "quote", "input": "ring", "settings": { "prices": "prices.toml" } });
    let answer = served.done(&quote);
    assert_eq!([&answer["id"], &answer["result"]], [&json!("Zoë"), &dir.json("inspect ring --prices prices.toml")]);
    let answer = served.done(&json!({ "job": "analyse", "input": "oval", "carat": 2 }));
    assert_eq!(answer["result"], dir.json("analyze oval --carat 2"));
    served.done(&json!({ "job": "bake", "input": "oval", "output": "a.ktx2", "resolution": 16 }));
    dir.succeed("bake oval -o want.ktx2 --resolution 16");
    assert_eq!(dir.read("a.ktx2"), dir.read("want.ktx2"));
}

#[test]
fn a_bad_job_gets_one_line_and_ends_nothing() {
    let dir = TestDir::new();
    dir.write("cut.glb", "glTF");
    image::RgbImage::new(4, 4).save(dir.path("print.png")).unwrap();
    let mut served = Served::start(&dir, "serve --jobs 1");
    let long = format!(r#"{{"input": "{}"}}"#, "a".repeat(3 << 20));
    let onto_its_input = picture_of("round", "print.png", json!({ "backdrop": "print.png" })).to_string();
    let jobs = [
        ("render round", "bad-value", "one JSON object"),
        (&long, "bad-value", "bytes"),
        (r#"{"job": "polish", "input": "round"}"#, "bad-value", "polish"),
        (r#"{"job": "render", "input": "round"}"#, "bad-value", "output"),
        (r#"{"job": "quote", "input": "round", "gem": "ruby"}"#, "bad-value", "gem"),
        (r#"{"job": "quote", "input": "round", "settings": {"gem": "rubby"}}"#, "bad-value", "rubby"),
        (r#"{"job": "render", "input": "round", "output": "a.gif", "turntable": 0}"#, "bad-value", "turntable"),
        (
            r#"{"job": "render", "input": "round", "output": "{frame}.png", "turntable": 4, "frames": [3, 1]}"#,
            "bad-value",
            "frame",
        ),
        (r#"{"job": "render", "input": "round", "output": "a.png", "bit-depth": 3}"#, "bad-value", "bit"),
        (r#"{"job": "bake", "input": "round", "output": "a.ktx2", "resolution": 0}"#, "bad-value", "resolution"),
        (r#"{"job": "quote", "input": "lost.glb"}"#, "not-found", "lost.glb"),
        (r#"{"job": "quote", "input": "cut.glb"}"#, "bad-file", "cut.glb"),
        (&onto_its_input, "io", "is an input"),
    ];
    for (number, (job, kind, cause)) in jobs.into_iter().enumerate() {
        served.send(job);
        let answer = served.next();
        let is_told = answer["error"]["message"].as_str().is_some_and(|message| message.contains(cause));
        assert!(answer["id"] == number + 1 && answer["error"]["kind"] == kind && is_told, "{answer}");
    }
    served.send("\r\n\u{feff}{\"job\": \"quote\", \"input\": \"round\"}\r");
    assert_eq!(served.next()["result"]["stones"], 1);
}

#[test]
fn a_file_that_is_saved_again_is_read_again() {
    let dir = TestDir::new();
    let print =
        |side: u32| image::RgbImage::from_pixel(side, side, [side as u8, 0, 0].into()).save(dir.path("print.png"));
    let sky = |side: u32| {
        image::Rgb32FImage::from_pixel(2 * side, side, [side as f32 / 16.0; 3].into()).save(dir.path("sky.exr"))
    };
    dir.write("a.obj", stone(1.0));
    print(20).and(sky(8)).unwrap();
    let changes: [&dyn Fn(); 6] = [
        &|| {},
        &|| dir.write("a.mtl", "newmtl own\nKd 0.9 0.1 0.1\nd 0.5\n"),
        &|| dir.write("a.mtl", "newmtl own\nKd 0.1 0.1 0.95\nd 0.5\n"),
        &|| dir.write("a.obj", stone(0.25)),
        &|| print(200).unwrap(),
        &|| sky(16).unwrap(),
    ];
    let (mut served, mut before) = (Served::start(&dir, "serve"), Vec::new());
    for (number, change) in changes.iter().enumerate() {
        change();
        served.done(&picture_of("a.obj", "got.png", json!({ "backdrop": "print.png", "env": "sky.exr" })));
        dir.succeed(&format!("render a.obj {QUICK} --backdrop print.png --env sky.exr -o want.png"));
        assert!(dir.read("got.png") == dir.read("want.png") && dir.read("got.png") != before, "change {number}");
        before = dir.read("got.png");
    }
}

#[test]
fn jobs_that_are_sent_together_are_all_answered() {
    let dir = TestDir::new();
    let mut served = Served::start(&dir, "serve --jobs 3");
    let gems = ["ruby", "diamond", "ruby", "emerald", "diamond", "ruby"];
    for (number, gem) in gems.iter().enumerate() {
        served.send(picture_of("oval", &format!("{number}.png"), json!({ "gem": gem })).to_string());
    }
    let mut ids = gems.map(|_| served.next()["id"].as_u64().unwrap());
    ids.sort_unstable();
    assert_eq!(ids, [1, 2, 3, 4, 5, 6]);
    let [a, b, c, _, e, f] = std::array::from_fn(|number| dir.read(&format!("{number}.png")));
    assert!(a == c && a == f && b == e && a != b);
}

#[test]
#[cfg(target_os = "linux")]
fn a_rings_caustics_leak_no_memory() {
    let dir = TestDir::new().with("../../meshes/ring.glb", "ring.glb");
    let (mut served, settings) = (Served::start(&dir, "serve"), json!({ "size": 32, "samples": 16, "shadow": 0.8 }));
    let job = json!({ "job": "render", "input": "ring.glb", "output": "a.png", "settings": settings });
    let megabytes = [(); 6].map(|()| (served.done(&job), served.megabytes()).1);
    assert!(megabytes[5] < megabytes[1] + 40, "{megabytes:?}");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "it takes minutes"]
fn memory_stays_flat_over_a_thousand_jobs_on_changing_models() {
    let dir = TestDir::new();
    let mut served = Served::start(&dir, "serve");
    let mut megabytes = Vec::new();
    for number in 0..1000 {
        let (input, gem) = (format!("{number}.obj"), ["ruby", "diamond", "emerald"][number % 3]);
        let metal =
            "o band\nusemtl gold\nv -2 -1 -2\nv 2 -1 -2\nv 0 -1 2\nv 0 -2 0\nf 7 9 8\nf 7 8 10\nf 8 9 10\nf 9 7 10\n";
        dir.write(&input, format!("o diamond\n{}{metal}", stone(0.3 + number as f64 / 1000.0)));
        served.done(&match number % 5 {
            0 => json!({ "job": "quote", "input": input }),
            1 => json!({ "job": "bake", "input": input, "output": "a.ktx2", "resolution": 32 }),
            _ => json!({ "job": "render", "input": input, "output": "a.png", "settings": { "gem": gem, "size": 32, "samples": 2 } }),
        });
        megabytes.push(served.megabytes());
    }
    println!("{:?}", Vec::from_iter(megabytes.iter().skip(99).step_by(100)));
    let most = |jobs: std::ops::Range<usize>| *megabytes[jobs].iter().max().unwrap();
    assert!(most(900..1000) <= most(100..200) * 11 / 10);
}
