//! What a faceter takes to the machine.

use crate::{TestDir, quote::pdf_text};

fn text(dir: &TestDir, name: &str) -> String {
    String::from_utf8(dir.read(name)).unwrap()
}

#[test]
fn a_design_keeps_its_symmetry_and_its_shape_in_every_format() {
    let dir = TestDir::new();
    dir.succeed("export round -o a.asc");
    assert!(text(&dir, "a.asc").contains("\r\ny 8 y\r\n"));
    dir.write("a.asc", text(&dir, "a.asc").replace("y 8 y", "y 4 n"));
    let own = dir.json("inspect a.asc");
    for name in ["b.gcs", "b.stl"] {
        dir.succeed(&format!("export a.asc -o {name}"));
        let back = dir.json(&format!("inspect {name}"));
        let [own, back] =
            [&own, &back].map(|all| (&all["shapes"][0]["facets"], all["stone_list"][0]["depth_mm"].as_f64().unwrap()));
        assert!(own.0 == back.0 && (own.1 - back.1).abs() < 1e-4, "{name}");
    }
    dir.succeed("export b.gcs -o c.asc");
    assert!(text(&dir, "c.asc").contains("\r\ny 4 n\r\n"));
}

#[test]
fn a_gear_leaves_whole_indices_and_nearly_the_same_stone() {
    let dir = TestDir::new();
    assert!(dir.succeed("export oval -o a.asc").stderr.contains("--gear"));
    for (cut, teeth) in [("oval", 96), ("marquise", 120), ("heart", 80), ("cushion", 64)] {
        dir.succeed(&format!("export {cut} -o a.asc --gear {teeth}"));
        let design = text(&dir, "a.asc");
        let mut indices = design.lines().filter(|line| line.starts_with("a ")).flat_map(|line| line.split(' ').skip(3));
        assert!(
            design.contains(&format!("g {teeth} "))
                && design.contains(" y\r\nI")
                && indices.all(|word| !word.contains('.')),
            "{design}"
        );
        let [own, snapped] =
            [cut, "a.asc"].map(|input| dir.json(&format!("inspect {input}"))["shapes"][0]["volume"].as_f64().unwrap());
        assert!((snapped / own - 1.0).abs() < 0.01, "{cut}");
    }
}

#[test]
fn the_cutting_sheet_has_every_tier_twice_and_the_footnotes() {
    let dir = TestDir::new();
    dir.succeed("export oval -o a.asc --gear 96");
    dir.write("a.asc", text(&dir, "a.asc") + "F Polish the table last\r\n");
    dir.succeed("analyze a.asc --report a.pdf --samples 1 --max-tilt 5");
    let sheet = pdf_text(&dir, "a.pdf");
    let count = |label: &str| sheet.split_whitespace().filter(|word| *word == label).count();
    assert_eq!(["P1", "P9", "C1", "C9", "T", "end"].map(count), [2, 2, 2, 2, 2, 1], "{sheet}");
    assert!(sheet.contains("Polish the table last"));
}

#[test]
fn a_gcs_has_the_dispersion_that_was_asked_for_and_one_colour_in_any_cut() {
    let dir = TestDir::new();
    let [round, marquise] = ["round", "marquise"].map(|cut| {
        dir.succeed(&format!("export {cut} --colour #d05070 --dispersion 0.1 -o a.gcs"));
        let written = text(&dir, "a.gcs");
        let xml = roxmltree::Document::parse(&written).unwrap();
        ["dispersion", "r", "g", "b"]
            .map(|key| xml.descendants().find_map(|node| node.attribute(key)?.parse::<f32>().ok()).unwrap())
    });
    let wanted = glam::vec4(0.1, 208.0 / 255.0, 80.0 / 255.0, 112.0 / 255.0);
    assert!([round, marquise].iter().all(|&own| wanted.abs_diff_eq(own.into(), 0.005)), "{round:?} {marquise:?}");
}

#[test]
fn the_cutting_sheet_warns_of_a_main_below_the_critical_angle() {
    let dir = TestDir::new();
    let stone = dir.json("analyze oval --gem quartz --keep-angles --report a.pdf --samples 1 --max-tilt 5");
    assert!((stone["critical_angle"].as_f64().unwrap() - 40.366).abs() < 1e-3);
    assert!(stone["notes"].to_string().contains("main at 36.27° is below the critical angle of 40.37°"));
    let sheet = pdf_text(&dir, "a.pdf");
    let places = ["Warning: a pavilion main at 36.27°", "Pavilion", "Crown"].map(|words| sheet.find(words).unwrap());
    assert!(places.is_sorted() && sheet.matches("— below the critical angle").count() == 4, "{sheet}");
    let pages: Vec<&str> = sheet.split_terminator('\x0c').collect();
    assert!(pages.len() == 2 && pages.iter().all(|page| page.contains("oval") && page.contains("40.37°")));
    assert!(pages[1].contains("indices, of 96") && pages[1].contains("Page 2 of 2"));
    assert!((dir.json("analyze cube")["volume_over_width_cubed"].as_f64().unwrap() - 1.0).abs() < 1e-5);
}
