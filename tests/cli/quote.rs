//! True sizes, a quote, and a customer's changes.

use crate::TestDir;
use gemcube::{Scene, Settings, glam::DVec3};
use serde_json::Value;

#[track_caller]
fn assert_near(value: &Value, wanted: f64, slack: f64) {
    assert!((value.as_f64().unwrap() - wanted).abs() <= slack, "{value} is not {wanted}");
}

/// The sample ring as one mesh with no names, in units of this many millimetres and turned off every axis.
fn write_ring(dir: &TestDir, name: &str, unit_mm: f64) {
    let (ring, mut text, mut first) = (Scene::open("ring", &Settings::default()).unwrap(), String::new(), 1);
    for part in ring.parts() {
        let mesh = part.mesh();
        for &point in &mesh.positions {
            let DVec3 { x, y, z } =
                (part.transform().transform_point3(point) * 1e3 / unit_mm).rotate_x(0.7).rotate_y(0.4);
            text += &format!("v {x} {y} {z}\n");
        }
        text += if part.is_stone() { "usemtl Diamond\n" } else { "usemtl Gold\n" };
        mesh.triangles.iter().for_each(|[a, b, c]| text += &format!("f {} {} {}\n", first + a, first + b, first + c));
        first += mesh.positions.len() as u32;
    }
    dir.write(name, text);
}

#[test]
fn a_ring_has_one_quote_in_any_unit_and_says_how_it_knows() {
    let dir = TestDir::new();
    let own = dir.json("inspect ring");
    assert_eq!((&own["unit_basis"], &own["ring_size"]["us"]), (&"stated".into(), &6.0.into()));
    for (unit_mm, flags, basis) in [(25.4, "", "guessed-from-bore"), (10.0, "--units cm", "stated")] {
        write_ring(&dir, "a.obj", unit_mm);
        let quote = dir.json(&format!("inspect a.obj {flags}"));
        assert_eq!((&quote["unit_basis"], &quote["metal_is_unsure"]), (&basis.into(), &false.into()));
        assert_near(&quote["ring_inner_diameter_mm"], 16.5, 0.02);
        assert_near(&quote["stone_list"][0]["width_mm"], 7.4, 0.005);
        assert_near(&quote["total_carats"], own["total_carats"].as_f64().unwrap(), 0.001);
        assert_near(&quote["metal_volume_mm3"], own["metal_volume_mm3"].as_f64().unwrap(), 0.5);
        assert_near(&dir.json(&format!("analyze a.obj {flags}"))["carat"], 1.496, 0.002);
    }
    write_ring(&dir, "a.obj", 4.0);
    assert!(dir.succeed("analyze pear").stdout.contains("ct, assumed"));
    let (told, table) = (dir.succeed("inspect a.obj -o a.csv").stdout, String::from_utf8(dir.read("a.csv")).unwrap());
    assert!(told.contains("not known") && !told.contains(" g\n") && !told.contains("ct in all"), "{told}");
    assert!(!table.contains("all metal in") && table.contains("round,diamond,7.77,7.77,4.73,,,"), "{table}");
    assert!(dir.json("inspect a.obj")["metal_grams"][0]["grams"].is_null());
    assert_near(&dir.json("inspect a.obj --scale-to bore=US6")["stone_list"][0]["width_mm"], 7.4, 0.02);
    dir.run("inspect round --scale-to bore=US6").assert_refused(1, &["--scale-to", "bore"]);
}

#[test]
fn open_metal_is_unsure_and_names_stay_text_in_every_file() {
    let dir = TestDir::new();
    let stone = "o =1+1 <戒指>\nusemtl Ruby\nv 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";
    dir.write(
        "戒指.obj",
        format!("{stone}o Shank\nusemtl Gold\nv 5 0 0\nv 9 0 0\nv 5 4 0\nv 5 0 4\nf 5 7 6\nf 5 6 8\nf 8 7 5\n"),
    );
    let ran = dir.succeed("inspect 戒指.obj --units mm -o a.csv -o a.pdf --samples 1 --surroundings none");
    assert!(ran.stdout.contains("unsure") && ran.stdout.lines().count() < 25, "{}", ran.stdout);
    let table = String::from_utf8(dir.read("a.csv")).unwrap();
    assert!(table.contains("stone,'=1+1 <戒指>,1,fancy,ruby,") && table.contains(",0.0400,"), "{table}");
    let text = pdf_text(&dir, "a.pdf");
    assert!(text.contains("戒指") && text.contains("ruby") && text.matches('\x0c').count() == 2, "{text}");
}

pub fn pdf_text(dir: &TestDir, name: &str) -> String {
    String::from_utf8(std::process::Command::new("pdftotext").arg(dir.path(name)).arg("-").output().unwrap().stdout)
        .unwrap()
}

#[test]
fn a_new_stone_keeps_the_axis_and_survives_an_export() {
    let dir = TestDir::new();
    write_ring(&dir, "a.obj", 1.0);
    dir.succeed("export princess -o own.asc");
    let ran =
        dir.succeed("export a.obj -o b.glb --part-cut centre=own.asc --part-carat centre=3 --part-gem centre=ruby");
    assert!(!ran.stderr.contains("no longer fits"), "{}", ran.stderr);
    let stone = &dir.json("inspect b.glb")["stone_list"][0];
    assert_eq!((&stone["cut"], &stone["gem"]), (&"princess".into(), &"ruby".into()));
    assert_near(&stone["carats"], 3.0, 1e-3);

    let changed = Scene::open(dir.path("b.glb"), &Settings::default()).unwrap();
    let centre = &changed.parts()[changed.select("centre").unwrap()[0]];
    let points = centre
        .mesh()
        .positions
        .into_iter()
        .map(|point| centre.transform().transform_point3(point).rotate_y(-0.4).rotate_x(-0.7));
    let mut points: Vec<DVec3> = points.collect();
    points.sort_by(|a, b| b.with_y(0.0).length().total_cmp(&a.with_y(0.0).length()));
    // The girdle's eight corners, which are lifted from 14 mm by as much as the pavilion is deeper than the old one's 3.2.
    let (girdle, culet) =
        (points[..8].iter().sum::<DVec3>() / 8.0, points.iter().map(|point| point.y).fold(1.0, f64::min));
    assert!(
        girdle.with_y(0.0).length() < 1e-5 && girdle.y > 0.0142 && (0.0106..0.0122).contains(&culet),
        "{girdle} {culet}"
    );

    assert!(!dir.succeed("inspect a.obj --part-cut centre=round --part-carat centre=1.52").stdout.contains("fits"));
    let pearl = dir.json("inspect round --part-gem 0=pearl --part-carat 0=5");
    assert_near(&pearl["stone_list"][0]["carats"], 5.0, 0.01);
    assert_eq!((&pearl["stone_list"][0]["is_pearl"], &pearl["total_carats"]), (&true.into(), &0.0.into()));
    dir.run("inspect a.obj --part-cut centre=ovall").assert_refused(1, &["--part-cut ovall", "oval"]);
    dir.run("inspect a.obj --part-carat centre=0").assert_refused(2, &["out of range"]);
}

#[test]
fn one_mesh_of_metal_has_a_head_and_a_band() {
    let dir = TestDir::new();
    write_ring(&dir, "a.obj", 1.0);
    let volumes = |line: &str| {
        let quote = dir.json(line);
        let rows = quote["chosen_metals"].as_array().unwrap().clone();
        ["platinum", "rose-gold"]
            .map(|metal| rows.iter().find(|row| row["metal"] == metal).unwrap()["volume_mm3"].clone())
    };
    let named =
        dir.json("inspect ring --part-metal prongs=platinum --part-metal gallery=platinum --part-metal base=platinum");
    let by_name = [0, 1].map(|row| named["chosen_metals"][row]["volume_mm3"].clone());
    for flags in
        ["--part-metal band=rose-gold --part-metal head=platinum", "--metal rose-gold --part-metal head=platinum"]
    {
        let found = volumes(&format!("inspect a.obj {flags}"));
        found.iter().zip(&by_name).for_each(|(found, wanted)| assert_near(found, wanted.as_f64().unwrap(), 2.0));
    }
    assert!(dir.succeed("inspect round --part-metal head=silver").stdout.contains("it is no ring"));
}

#[test]
fn a_fused_head_is_cut_from_its_band_with_no_gap() {
    // A signet: one closed surface, which swells at the top.
    let (mut text, steps) = (String::new(), 96);
    for step in 0..steps {
        let angle = std::f64::consts::TAU * f64::from(step) / f64::from(steps);
        let outer = if angle.cos() > 0.95 { 14.0 } else { 10.0 };
        for (radius, z) in [(8.5, -2), (outer, -2), (outer, 2), (8.5, 2)] {
            text += &format!("v {} {} {z}\n", radius * angle.sin(), radius * angle.cos());
        }
    }
    for (step, side) in (0..steps).flat_map(|step| (0..4).map(move |side| (step, side))) {
        let [a, b, c, d] =
            [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(on, round)| (step + on) % steps * 4 + (side + round) % 4 + 1);
        text += &format!("f {a} {b} {c} {d}\n");
    }
    let dir = TestDir::new();
    dir.write("signet.obj", text);
    let [whole, cut] = ["", "--part-metal head=platinum"].map(|flags| dir.json(&format!("inspect signet.obj {flags}")));
    assert_eq!((&cut["parts"][1]["name"], &cut["metal_is_unsure"]), (&"head".into(), &false.into()));
    assert_near(&cut["metal_volume_mm3"], whole["metal_volume_mm3"].as_f64().unwrap(), 0.5);
    assert_near(&cut["chosen_metals"][0]["volume_mm3"], 120.0, 25.0);
}

#[test]
fn a_quote_tells_of_an_unusual_colour_and_a_setting_widens_for_a_cabochon() {
    let dir = TestDir::new();
    write_ring(&dir, "a.obj", 1.0);
    let summary = dir.succeed("inspect a.obj --part-colour sides=#2050e0").stdout;
    assert!(summary.contains("diamond, blue") && summary.contains("diamond  "), "{summary}");
    assert!(!dir.succeed("inspect a.obj --gem sapphire").stdout.contains("sapphire, "));
    let [plain, opal] =
        ["", "--part-gem centre=opal --part-carat centre=5"].map(|flags| dir.json(&format!("inspect a.obj {flags}")));
    let depth = |quote: &Value| {
        quote["piece_size_mm"][2].as_f64().unwrap() - quote["stone_list"][0]["width_mm"].as_f64().unwrap()
    };
    assert!(!opal["notes"].to_string().contains("fits") && (depth(&opal) - depth(&plain)).abs() < 0.3, "{opal}");
    dir.run("inspect a.obj --part-cut head=oval").assert_refused(1, &["ring's metal"]);
}

/// A tube about Z with a square section, in OBJ. Its volume is 64 sin(π / 32) times its wall, mean radius and length.
pub fn tube(name: &str, [inner, outer]: [f64; 2], [back, front]: [f64; 2]) -> String {
    let mut text = format!("o {name}\nusemtl {name}\n");
    for angle in (0..64).map(|step| std::f64::consts::TAU * f64::from(step) / 64.0) {
        for (radius, z) in [(inner, back), (outer, back), (outer, front), (inner, front)] {
            text += &format!("v {} {} {z}\n", radius * angle.cos(), radius * angle.sin());
        }
    }
    for (step, side) in (0..64).flat_map(|step| (0..4).map(move |side| (step, side))) {
        let [a, b, c, d] =
            [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(on, round)| (step + on) % 64 * 4 + (side + round) % 4 - 256);
        text += &format!("f {a} {b} {c} {d}\n");
    }
    text
}

#[test]
fn two_rings_are_sized_and_weighed_apart_and_every_metal_is_listed() {
    let dir = TestDir::new();
    dir.write("set.obj", tube("Platinum", [8.66, 10.66], [0.0, 3.0]) + &tube("m2", [8.26, 9.26], [3.2, 5.2]));
    let quote = dir.json("inspect set.obj --part-metal m2=14k-palladium-white-gold");
    let per_mm3 = 64.0 * (std::f64::consts::PI / 32.0).sin();
    for (piece, (size, mm3, metal, basis)) in quote["pieces"]
        .as_array()
        .unwrap()
        .iter()
        .zip([(7.0, 6.0 * 9.66, "platinum", "named"), (6.0, 2.0 * 8.76, "14k-palladium-white-gold", "chosen")])
    {
        let own = &piece["chosen_metals"][0];
        assert_eq!(
            [&piece["kind"], &piece["ring_size"]["us"], &own["metal"], &own["basis"]],
            [&Value::from("ring"), &size.into(), &metal.into(), &basis.into()]
        );
        assert_near(&piece["metal_volume_mm3"], per_mm3 * mm3, 0.5);
    }
    assert_near(&quote["chosen_metals"][0]["grams"], 0.0144 * per_mm3 * 2.0 * 8.76, 0.01);
    assert_near(&quote["chosen_metals"][1]["grams"], 0.0207 * per_mm3 * 6.0 * 9.66, 0.02);
    assert_eq!(dir.succeed("inspect set.obj").stdout.matches("piece   ring, bore").count(), 2);
}

#[test]
fn a_hollow_bead_weighs_only_its_wall() {
    let cube = |side: f64, is_inward: bool| {
        let corners = (0..8).map(|bits| [1, 2, 4].map(|bit| if bits & bit > 0 { side } else { -side } / 2.0));
        let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        let faces = faces.map(|[a, b, c, d]| if is_inward { [d, c, b, a] } else { [a, b, c, d] }.map(|at| at - 8));
        let corners = corners.map(|[x, y, z]| format!("v {x} {y} {z}\n"));
        corners.chain(faces.map(|[a, b, c, d]| format!("f {a} {b} {c} {d}\n"))).collect::<String>()
    };
    let dir = TestDir::new();
    for is_inside_out in [false, true] {
        dir.write("bead.obj", cube(8.0, is_inside_out) + &cube(7.0, !is_inside_out));
        assert_near(&dir.json("inspect bead.obj")["metal_volume_mm3"], 512.0 - 343.0, 0.5);
    }
}

#[test]
fn weights_and_a_closed_stl_follow_a_whole_order() {
    let dir = TestDir::new();
    dir.write("band.obj", tube("gold", [8.0, 9.5], [-1.0, 1.0]));
    let order = "--ring-size US9 --engrave Zoë♥∞ --engrave-font script --engrave-size 1";
    let quote = dir.json(&format!("inspect band.obj {order}"));
    assert_near(&quote["ring_inner_diameter_mm"], 18.945, 0.04);
    assert_near(&quote["metal_volume_mm3"], 3.0 * std::f64::consts::PI * (18.95 + 1.55), 1.5);
    assert!(!quote["notes"].to_string().contains("not weighed"), "{quote}");

    dir.succeed(&format!("export band.obj -o band.stl {order}"));
    let (bytes, mut edges) = (std::fs::read(dir.path("band.stl")).unwrap(), std::collections::HashMap::new());
    for face in bytes[84..].chunks(50) {
        for [from, to] in [[1, 2], [2, 3], [3, 1]].map(|ends| ends.map(|corner| &face[12 * corner..12 * corner + 12])) {
            *edges.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(to) as i32;
        }
    }
    assert!(edges.len() > 5000 && edges.values().all(|&excess| excess == 0));

    let set = dir.json("inspect ring --add band.obj --ring-size JP14 --hide beads --part-metal piece2=platinum");
    assert_eq!([0, 1].map(|piece| set["pieces"][piece]["ring_size"]["us"].as_f64()), [Some(7.0); 2]);
    assert_eq!(set["pieces"][1]["chosen_metals"][0]["metal"], "platinum");
    let two = dir.json("inspect band.obj --add ring --add ring --part-metal head=silver --part-gem centre=ruby");
    assert_eq!([1, 2].map(|piece| two["pieces"][piece]["chosen_metals"][0]["metal"].as_str()), [Some("silver"); 2]);
    assert_eq!((&two["stone_list"][0]["count"], &two["stone_list"][1]["count"]), (&1.into(), &1.into()));
    dir.run("inspect ring --ring-size 7").assert_refused(2, &["US8"]);
    dir.run("export ring --add band.stl -o band.stl").assert_refused(1, &["is an input"]);
}
