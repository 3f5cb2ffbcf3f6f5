//! `analyze`, `export` and `cuts`.

use crate::TestDir;
use serde_json::Value;

fn dir() -> TestDir {
    TestDir::new().with("designs/pinwheel.asc", "pinwheel.ASC")
}

#[track_caller]
fn assert_near(got: &Value, want: &Value, tolerance: f64) {
    assert!((got.as_f64().unwrap() - want.as_f64().unwrap()).abs() <= tolerance, "got {got}, and wanted {want}");
}

#[test]
fn a_design_takes_the_gem_of_its_index_unless_one_is_named() {
    let dir = dir();
    let own = dir.json("analyze pinwheel.ASC --carat 2");
    assert_eq!((&own["gem"], &own["ior"]), (&"ruby".into(), &1.76.into()));
    let width = &own["size_mm"]["width"];
    let quartz = dir.json(&format!("analyze pinwheel.ASC --gem quartz --width-mm {width}"));
    assert_near(&quartz["carat"], &(2.0 * 2.65 / 4.0).into(), 1e-6);
    assert!(quartz["light_return"]["leakage"].as_f64() > own["light_return"]["leakage"].as_f64());
}

#[test]
fn an_exported_stone_measures_as_its_source_does() {
    let dir = dir();
    let want = dir.json("analyze pinwheel.ASC --pavilion-angle 44");
    for file in ["copy.glb", "copy.asc"] {
        dir.succeed(&format!("export pinwheel.ASC --pavilion-angle 44 -o {file}"));
        let got = dir.json(&format!("analyze {file}"));
        assert_eq!((&got["gem"], &got["facets"]), (&want["gem"], &want["facets"]));
        assert_near(&got["proportions"]["pavilion_angle"], &44.into(), 0.01);
        assert_near(&got["light_return"]["direct"], &want["light_return"]["direct"], 0.3);
        assert_near(&got["size_mm"]["length"], &want["size_mm"]["length"], 0.01);
    }
    dir.succeed("export round --crown-angle 30 -o round.asc");
    assert!(String::from_utf8(dir.read("round.asc")).unwrap().contains("\r\na 30.000000 "));
}

#[test]
fn the_exported_ring_has_the_same_stones_and_materials_and_is_small() {
    let dir = TestDir::new();
    dir.succeed("export ring --gem sapphire -o ring.glb");
    let (read, built_in) = (dir.json("inspect ring.glb"), dir.json("inspect ring"));
    assert_eq!((&read["stones"], read["shapes"].as_array().unwrap().len()), (&built_in["stones"], 1));
    assert_near(&read["shapes"][0]["width"], &0.0074.into(), 2e-5);
    let material = &read["parts"][0]["material"];
    assert_eq!(material["gem"], "sapphire");
    assert_near(&material["dispersion"], &0.018.into(), 1e-4);
    let want = dir.json("inspect round --part-gem 0=sapphire");
    assert_near(&material["absorption_per_width"][0], &want["parts"][0]["material"]["absorption_per_width"][0], 0.02);
    assert!(dir.read("ring.glb").len() < 400_000);
}

#[test]
fn analyze_writes_its_map_curves_sweep_and_report_with_names_as_text() {
    let dir = dir();
    let design = String::from_utf8(dir.read("pinwheel.ASC")).unwrap();
    dir.write("a&b.asc", design.replace("Pinwheel", "<script>").replace("n A", "n <b>"));
    let outputs =
        "-o map.png --curves tilt.csv --curves tilt.svg --sweep sweep.csv --sweep sweep.png --report page.svg";
    let found = dir.json(&format!("analyze a&b.asc --size 64x48 --samples 1 --steps 3 --objective direct {outputs}"));
    assert_eq!((dir.picture("map.png").dimensions(), dir.picture("sweep.png").width()), ((64, 48), 820));

    let text = |name: &str| String::from_utf8(dir.read(name)).unwrap();
    assert!(
        text("tilt.csv")
            .starts_with("about,degrees,contrast,direct,indirect,leakage,iso,cos,window,head_shadow\nlength,0.00,")
    );
    assert_eq!((text("tilt.csv").lines().count(), text("sweep.csv").lines().count()), (27, 10));
    let scores = text("sweep.csv").lines().filter_map(|line| line.rsplit(',').next()?.parse().ok()).fold(0.0, f64::max);
    assert_near(&found["sweep"]["best"]["score"], &scores.into(), 0.01);

    for name in ["tilt.svg", "page.svg"] {
        let svg = text(name);
        let page = roxmltree::Document::parse(&svg).unwrap();
        assert!(page.descendants().any(|node| node.text().is_some_and(|text| text.starts_with("a&b"))));
        assert!(!page.descendants().any(|node| node.has_tag_name("script") || node.has_tag_name("b")));
    }
}

#[test]
fn errors_are_named_and_nothing_is_written() {
    let dir = dir();
    dir.write("open.asc", "g 96 0\na 90 1 0 32 64\na 0 1 0\n");
    dir.write("many.asc", format!("g 9000 0\n{}", "a 45 1 1 2 3 4 5 6 7 8 9 10\n".repeat(401)));
    dir.run("analyze open.asc -o map.png").assert_refused(1, &["open.asc", "open below"]);
    dir.run("export many.asc -o many.glb").assert_refused(1, &["many.asc", "limit of 4000"]);
    dir.run("analyze rose --sweep s.csv -o map.png --size 8x8").assert_refused(1, &["rose", "no pavilion"]);
    dir.run("analyze ring --part shank").assert_refused(1, &["ring", "no stone"]);
    dir.run("analyze round --table 99").assert_refused(2, &["--table 99"]);
    dir.run("analyze round --carat 0").assert_refused(2, &["--carat 0"]);
    dir.run("analyze round --curves x.png --report x.png").assert_refused(2, &["x.png", "twice"]);
    dir.run("export pinwheel.ASC -o pinwheel.ASC").assert_refused(1, &["overwritten"]);
    assert_eq!(dir.names_in("."), ["many.asc", "open.asc", "pinwheel.ASC"]);
}

#[test]
fn a_setting_that_cannot_apply_is_pointed_out() {
    let said = dir().succeed("export pinwheel.ASC --table 60 --cut-grade poor -o out.asc").stderr;
    assert!(said.contains("--table") && said.contains("--cut-grade"), "{said}");
}

#[test]
fn every_listed_cut_exports_and_a_folder_of_designs_reads_back() {
    let dir = TestDir::new();
    let cuts = dir.json("cuts");
    let names: Vec<&str> = cuts["cuts"].as_array().unwrap().iter().map(|cut| cut["name"].as_str().unwrap()).collect();
    dir.succeed(&format!("export {} -o designs/{{name}}.asc", names.join(" ")));
    dir.succeed("export designs -o models/{name}.glb");
    assert_eq!((names.len(), dir.names_in("models").len()), (19, 19));
}

#[test]
fn a_built_in_cut_leaks_less_at_the_angles_that_suit_its_gem() {
    let dir = TestDir::new();
    let leakage = |flags: &str| {
        dir.json(&format!("analyze emerald --gem emerald {flags}"))["light_return"]["leakage"].as_f64().unwrap()
    };
    let [own, suited] = ["--keep-angles", ""].map(leakage);
    assert!(suited < 0.8 * own, "{suited} {own}");
}

#[test]
fn an_opaque_gem_outlives_an_export_and_is_not_analysed() {
    let dir = TestDir::new();
    for (gem, stones) in [("pearl", 15), ("turquoise", 14), ("star-ruby", 15)] {
        dir.succeed(&format!("export ring --part-gem centre={gem} -o ring.glb"));
        assert_eq!(dir.json("inspect ring.glb")["stones"], stones, "{gem}");
    }
    dir.run("analyze ring.glb --part centre").assert_refused(1, &["opaque"]);
    dir.run("bake round --gem jade -o a.ktx2").assert_refused(1, &["round", "opaque"]);
    dir.run("analyze ring --part-gem centre=pearl").assert_refused(1, &["opaque"]);
    dir.run("analyze round --gem pearl").assert_refused(2, &["opaque"]);
}
