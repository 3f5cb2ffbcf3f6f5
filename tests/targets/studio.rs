use crate::{TestDir, built, common::error, succeed};
use gemcube::bake::Bake;
use std::fmt::Write;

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

#[test]
#[ignore = "it needs scripts/studio.sh"]
fn the_studio_gives_what_the_command_gives_and_never_holds_up_its_page() {
    let dir = TestDir::new().with("../../meshes/ring.glb", "a ring.glb");
    let dir = dir.with("../../meshes/sunflower.asc", "sunflower.asc").with("lobes.exr", "lobes.exr");
    dir.write("look.json", r#"{"version": 1, "settings": {"stones": {"gem": "ruby"}, "picture": {"samples": 2}}}"#);
    dir.write("fine.obj", fine_ring());
    dir.write("bad.glb", "glTF");
    let dir = dir.with("pieces/casting.glb", "late.glb").with("pieces/casting.glb", "models/late.glb");
    let dir = dir.with("../../examples/prices.toml", "prices.toml");
    dir.succeed(
        "export models/late.glb --ring-size US8 --prices prices.toml --samples 1 --surroundings none -o order.gemcube",
    );
    let report = dir.node("studio.js", &built("studio").to_string_lossy());
    println!("{report}");
    assert!(report["bytes"].as_u64().unwrap() < 4_000_000);

    for (model, saved) in [("a ring.glb", "ring"), ("sunflower.asc", "design")] {
        succeed(dir.command(&format!("render --preset {saved}.json --size 128x128 -o want.png")).arg(model));
        let want = dir.picture("want.png");
        assert!(error(&dir.picture(&format!("{saved}.png")), &want, &want) < 0.02, "{model}");
    }
    let total = dir.json("inspect order.gemcube")["price"]["total"].as_str().unwrap().to_owned();
    assert!(String::from_utf8(dir.read("quote.csv")).unwrap().contains(&total));
    let preset = String::from_utf8(dir.read("design.json")).unwrap();
    assert!(preset.contains("ruby") && preset.contains("lobes.exr"), "{preset}");
    dir.succeed("render sunflower.asc --bake design.ktx2 --size 8x8 -o want.png");
    assert_eq!(Bake::from_ktx2(&dir.read("design.ktx2")).unwrap().resolution(), 256);
}
