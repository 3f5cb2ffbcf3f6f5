//! The studio in a browser. Each script in `engines/tests` is a visitor, and what it saves is checked here.

use crate::{TestDir, built, common::error, in_checkout, succeed};
use gemcube::{Subject, bake::Bake, glam::DVec3};
use serde_json::{Value, json};
use std::{fmt::Write, process::Command};

const FIRST_DOWNLOAD_BYTES: u64 = 4_000_000;

/// A tetrahedron with edges of 4 mm along the axes.
const STONE_FBX: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: { FBXVersion: 7400 }
Objects: {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *12 { a: 0,0,0, 0.4,0,0, 0,0.4,0, 0,0,0.4 }
    PolygonVertexIndex: *12 { a: 0,2,-2, 0,1,-4, 1,2,-4, 2,0,-4 }
  }
  Model: 2, "Model::Diamond", "Mesh" { }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
}
"#;

/// A band of 400,000 triangles, with a stone on it.
fn fine_ring() -> String {
    let ([around, across], mut obj) = ([1000, 200], String::from("usemtl Gold\n"));
    for vertex in 0..around * across {
        let [u, v] = [(vertex / across, around), (vertex % across, across)]
            .map(|(step, of)| std::f64::consts::TAU * f64::from(step) / f64::from(of));
        writeln!(obj, "v {:.5} {:.5} {:.5}", (9.0 + v.cos()) * u.cos(), (9.0 + v.cos()) * u.sin(), 1.5 * v.sin())
            .unwrap();
    }
    for vertex in 0..around * across {
        let [a, b, c, d] = [(0, 0), (1, 0), (1, 1), (0, 1)]
            .map(|(u, v)| 1 + (vertex / across + u) % around * across + (vertex + v) % across);
        writeln!(obj, "f {a} {b} {c} {d}").unwrap();
    }
    obj + "usemtl Ruby\nv 0 10 0\nv 3 13 0\nv -2 13 2\nv -2 13 -2\nf -4 -3 -2\nf -4 -2 -1\nf -4 -1 -3\nf -3 -1 -2\n"
}

/// A preset that is quick to draw in software, with this environment.
fn look(env: &str) -> String {
    let settings = json!({"quality": "draft", "picture": {"samples": 2}, "camera": {"eye": "0.04,0.08,0.07"}, "light": {"env": env}});
    json!({"version": 1, "settings": settings}).to_string()
}

fn shop() -> TestDir {
    let dir = TestDir::new().with("../../meshes/ring.glb", "a ring.glb").with("pieces/casting.glb", "late.glb");
    let dir = dir.with("../../meshes/sunflower.asc", "sunflower.asc").with("lobes.exr", "lobes.exr");
    dir.write("look.json", look("studio"));
    dir.write("bad.glb", "glTF");
    dir.with("../../examples/prices.toml", "prices.toml")
}

fn visit(dir: &TestDir, script: &str) -> Value {
    let report = dir.node(script, &built("studio").to_string_lossy());
    println!("{script}: {report}");
    report
}

fn run(dir: &TestDir, line: &str) -> String {
    let (program, words) = line.split_once(' ').unwrap();
    succeed(Command::new(program).current_dir(dir.path("")).args(words.split(' ')))
}

fn saved(dir: &TestDir, order: &str) -> Value {
    serde_json::from_slice::<Value>(&dir.read(order)).unwrap()["settings"].take()
}

/// A quote's rows, less its notes, in which only the command spells a setting as a flag.
fn figures(dir: &TestDir, csv: &str) -> Vec<String> {
    String::from_utf8(dir.read(csv))
        .unwrap()
        .lines()
        .filter(|row| !row.starts_with("note,"))
        .map(String::from)
        .collect()
}

#[track_caller]
fn assert_alike(dir: &TestDir, picture: &str, line: &str, bound: f64) {
    dir.succeed(&format!("render {line} -o want.png"));
    let want = dir.picture("want.png");
    let error = error(&dir.picture(picture), &want, &want);
    assert!(error < bound, "{picture} is {error} from `render {line}`");
}

#[test]
#[ignore = "it needs scripts/studio.sh"]
fn the_studio_does_the_whole_job_as_the_command_does_and_never_holds_up_its_page() {
    let dir = shop().with("pieces/casting.glb", "models/late.glb").with("import/instance_layers.3dm", "rhino.3dm");
    dir.write("fine.obj", fine_ring());
    dir.write("stone.fbx", STONE_FBX);
    dir.succeed(
        "export models/late.glb --ring-size US8 --prices prices.toml --samples 1 --surroundings none -o order.gemcube",
    );
    let report = visit(&dir, "studio.js");
    let offered: Vec<&str> = report["offered"].as_str().unwrap().split(',').map(|own| &own[1..]).collect();
    // A page cannot start Blender.
    let readable: Vec<&str> = Subject::extensions().into_iter().filter(|&own| own != "blend").collect();
    assert!(offered.starts_with(&readable) && offered.contains(&"zip"), "{offered:?}");

    assert_alike(&dir, "ring.png", "ring.json --size 128x128", 0.02);
    assert_alike(&dir, "design.png", "design.json --size 128x128", 0.02);
    assert_eq!(saved(&dir, "design.json")["light"]["env"], "lobes.exr");
    dir.succeed("render sunflower.asc --bake design.ktx2 --size 8x8 -o want.png");
    assert_eq!(Bake::from_ktx2(&dir.read("design.ktx2")).unwrap().resolution(), 256);
    for (quote, input) in [("order-quote.csv", "order.gemcube"), ("stone-quote.csv", "stone.fbx --prices prices.toml")]
    {
        dir.succeed(&format!("inspect {input} -o want.csv"));
        assert_eq!(figures(&dir, quote), figures(&dir, "want.csv"));
    }

    dir.succeed("inspect rhino.gemcube -o want.pdf");
    assert_eq!(run(&dir, "pdftotext rhino-quote.pdf -"), run(&dir, "pdftotext want.pdf -"));
    run(&dir, "unzip -q rhino-listing.zip -d listing");
    let pictures = dir.names_in("listing");
    assert!(pictures.len() >= 4 && pictures.last().unwrap().ends_with("dimensions.jpg"), "{pictures:?}");
    for picture in pictures {
        let view = picture.trim_end_matches(".jpg").rsplit('-').next().unwrap();
        let line = format!("rhino.3dm --preset catalogue --view {view} --size 160 --samples 1 --surroundings none");
        assert_alike(&dir, &format!("listing/{picture}"), &line, 0.03);
    }
    let facts = "ffprobe -v error -count_frames -show_entries stream=codec_name,width,nb_read_frames -of csv=p=0";
    assert_eq!(run(&dir, &format!("{facts} rhino.mp4")).trim(), "h264,96,25");
    run(&dir, "ffmpeg -v error -i rhino.mp4 -frames:v 1 -pix_fmt rgb24 first.png");
    dir.succeed("render rhino.gemcube --size 96 --turntable 25 --frames 0 -o {frame}.png");
    let want = dir.picture("0000.png");
    assert!(error(&dir.picture("first.png"), &want, &want) < 0.1);
    run(&dir, "unzip -q rhino-page.zip");
    assert!(String::from_utf8(dir.read("rhino/index.html")).unwrap().contains("Ours &lt;b&gt;"));
    assert!(dir.path("rhino/prices.bin").exists());
    let shown = dir.node("studio-site.js", "rhino");
    assert!(shown["title"] == "Ours <b>" && shown["covered"].as_f64().unwrap() > 0.02, "{shown}");
    assert!(report["bytes"].as_u64().unwrap() < FIRST_DOWNLOAD_BYTES);
}

#[test]
#[ignore = "it needs scripts/studio.sh"]
fn the_studio_opens_folders_and_zips_and_loses_nothing_to_a_bad_file_a_reload_or_a_crash() {
    let dir = shop().with("lopsided.glb", "jobs/first.glb").with("pieces/bezel.glb", "jobs/more/second.glb");
    run(&dir, "python3 -m zipfile -c jobs.zip jobs");
    dir.write("cut.zip", &dir.read("jobs.zip")[..500]);
    let corners = "v 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";
    for (name, text) in [
        ("job/ring.obj", &format!("mtllib ring.mtl\nusemtl Paint\n{corners}")[..]),
        ("job/ring.mtl", "newmtl Paint\nKd 1 0 0\n"),
        ("job/.ring.stl", "hidden"),
        ("letters/note.txt", "Dear Ann"),
        ("lit.json", &look("lobes.exr")),
        ("dark.json", &look("bad.hdr")),
        ("bad.hdr", "#?RADIANCE\n"),
        ("worse.stl", "solid"),
    ] {
        dir.write(name, text);
    }
    std::fs::create_dir(dir.path("empty")).unwrap();
    (0..2001).for_each(|number| dir.write(&format!("crowd/{number}.txt"), ""));
    std::fs::File::create(dir.path("huge.stl")).unwrap().set_len(1_000_000_001).unwrap();
    let triangles = 4_000_000u32;
    dir.write("vast.stl", [&[0; 80][..], &triangles.to_le_bytes()].concat());
    let vast = std::fs::File::options().write(true).open(dir.path("vast.stl"));
    vast.unwrap().set_len(84 + 50 * u64::from(triangles)).unwrap();
    visit(&dir, "studio-files.js");
    assert!(String::from_utf8(dir.read("mine-order-quote.csv")).unwrap().contains("moissanite"));
}

#[test]
#[ignore = "it needs scripts/studio.sh"]
fn the_studio_is_used_by_touch_on_a_phone() {
    let dir = shop();
    visit(&dir, "studio-phone.js");
    let [before, pinched] = ["before.gemcube", "pinched.gemcube"].map(|order| saved(&dir, order));
    let chosen = [&before["stones"]["gem"], &before["parts"]["engrave"], &before["sale"]["customer"]];
    assert_eq!(chosen, ["moissanite", "Ever", "Ann"]);
    let point = |settings: &Value, key| {
        let text = settings["camera"][key].as_str().unwrap();
        DVec3::from_slice(&Vec::from_iter(text.split(',').map(|number| number.parse().unwrap())))
    };
    let distance = |settings| point(settings, "eye").distance(point(&pinched, "target"));
    let nearer = distance(&before) / distance(&pinched);
    assert!((nearer - 2.0).abs() < 0.1, "fingers that part to twice as far bring the ring {nearer} times nearer");
}

#[test]
#[ignore = "it needs scripts/studio.sh"]
fn the_studio_is_used_by_keys_by_a_screen_reader_and_while_frames_are_slow() {
    let dir = shop();
    visit(&dir, "studio-access.js");
    let settings = saved(&dir, "by-keys.gemcube");
    let chosen = [&settings["stones"]["gem"], &settings["parts"]["engrave-font"], &settings["sale"]["customer"]];
    assert_eq!(chosen, ["moissanite", "script", "Ann"]);
}

#[test]
#[ignore = "it needs scripts/studio.sh"]
fn the_studio_and_a_shops_page_are_published_together_below_any_path() {
    let (dir, mut site) = (TestDir::new(), Command::new(in_checkout("scripts/site.sh")));
    site.env("GEMCUBE", env!("CARGO_BIN_EXE_gemcube")).arg(dir.path("site"));
    succeed(site.args(["--quality", "draft", "--samples", "1", "--size", "128"]));
    let shown = dir.node("studio-site.js", "site front");
    assert!(shown["title"] == "A sample ring" && shown["covered"].as_f64().unwrap() > 0.02, "{shown}");
}
