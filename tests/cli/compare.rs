use crate::TestDir;

#[test]
fn compare_measures_every_tracer_and_says_when_sdf_has_only_a_hull() {
    let dir = TestDir::new().with("lopsided.glb", "a<b&c.glb");
    let report = dir.json("compare a<b&c.glb -o sheet.png --size 32x32 --samples 1");
    let rows = report["tracers"].as_array().unwrap();
    assert_eq!(
        rows.iter().map(|row| row["tracer"].as_str().unwrap()).collect::<Vec<_>>(),
        ["exact", "baked", "distance", "cheap", "sdf"]
    );
    let figure = |row: usize, key: &str| rows[row][key].as_f64().unwrap();
    assert!(figure(1, "pixels_right") > 99.0 && figure(1, "error") < 1.0 && figure(3, "error") > 10.0);
    assert!(!cfg!(feature = "flip") || figure(3, "flip") > 10.0 * figure(1, "flip"));
    assert!(
        rows.iter().all(|row| row["milliseconds"].is_f64()) && rows[4]["notes"][0].as_str().unwrap().contains("hull")
    );
    let sheet = dir.picture("sheet.png");
    assert!((12..200).any(|x| sheet.get_pixel(x, 28)[0] > 150), "the title is drawn");
}

#[test]
fn compare_holds_a_pieces_surroundings_to_traced_for_stones_and_metal_apart() {
    let dir = TestDir::new().with("pieces/collar.glb", "collar.glb");
    let report = dir.json("compare collar.glb -o sheet.png --size 32x32 --samples 1 --env probe --traced-samples 64");
    let [traced, baked, none] = &report["surroundings"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!([traced, baked, none].map(|row| row["surroundings"].as_str().unwrap()), ["traced", "baked", "none"]);
    for key in ["stones_error", "metal_error"] {
        assert!(traced[key] == 0.0 && baked[key].as_f64() < none[key].as_f64(), "{key}: {baked} {none}");
    }
    assert!(
        baked["moving_error"].as_f64() < none["moving_error"].as_f64() && traced["moving_error"].as_f64() > Some(0.0)
    );
}
