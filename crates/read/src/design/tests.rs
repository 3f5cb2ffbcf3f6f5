use super::read;
use gemcube_model::cut::{Design, Gear};
use glam::{DVec3, DVec4};

const PINWHEEL: &str = include_str!("../../../../tests/data/designs/pinwheel.asc");

fn planes(design: &Design) -> Vec<DVec4> {
    design.half_spaces().planes
}

fn text(text: &str) -> Design {
    read(text.as_bytes(), "asc").unwrap()
}

#[track_caller]
fn assert_same_stone(got: &Design, want: &Design) {
    let (got, want) = (planes(got), planes(want));
    assert!(got.len() == want.len() && want.iter().all(|want| got.iter().any(|got| got.abs_diff_eq(*want, 1e-6))));
}

fn z_up(plane: DVec4) -> DVec3 {
    DVec3::new(plane.x, -plane.z, plane.y)
}

fn gem_file(design: &Design) -> Vec<u8> {
    let string = |text: &str| [&[text.len() as u8], text.as_bytes()].concat();
    let mut bytes = Vec::new();
    for (tier, number) in design.tiers.iter().zip(1i32..) {
        for &plane in &tier.planes {
            bytes.extend((z_up(plane) / plane.w).to_array().map(f64::to_le_bytes).concat());
            bytes.extend([&number.to_le_bytes()[..], &string(&format!("{}\tPolish", tier.name))].concat());
            bytes.extend([&1i32.to_le_bytes()[..], &[0; 24], &[0; 4]].concat());
        }
    }
    bytes.extend(
        [&(-99999f64).to_le_bytes()[..], &[1, 0, -96].map(i32::to_le_bytes).concat(), &1.76f64.to_le_bytes()].concat(),
    );
    [bytes, vec![0; 12], string("Pinwheel"), vec![0; 7]].concat()
}

fn gcs_file(design: &Design) -> String {
    let facet = |&plane: &DVec4| {
        let DVec3 { x, y, z } = z_up(plane);
        format!("<facet nx=\"{x}\" ny=\"{y}\" nz=\"{z}\"><vertex x=\"9\" y=\"9\" z=\"9\"/></facet>\n")
    };
    let tiers = design.tiers.iter().map(|tier| {
        let facets: String = tier.planes.iter().map(facet).collect();
        format!(
            "<tier depth=\"{}\" name=\"{}\" visible=\"true\" guide=\"false\">\n{facets}</tier>\n",
            tier.planes[0].w, tier.name
        )
    });
    let uncut = r#"<tier depth="0.1" guide="true"><facet nx="0" ny="0" nz="1"/></tier>
        <tier depth="0.1" visible="false"><facet nx="0" ny="0" nz="1"/></tier>"#;
    let rest = r#"<render refractive_index="1.76"/><info title="Pin &amp; wheel"/>"#;
    format!(
        "<GemCutStudio version=\"1000\">\n<index gear=\"96\"/>\n{}{uncut}{rest}</GemCutStudio>",
        tiers.collect::<String>()
    )
}

#[test]
fn an_index_turns_by_the_signed_gear_from_its_offset() {
    let toward = |gear: &str, tier: &str| planes(&text(&format!("{gear}\na {tier}")))[0];
    let half = 0.5f64.sqrt();
    for (gear, tier, want) in [
        ("g 96 0", "90 2 96", DVec4::new(0.0, 0.0, -1.0, 2.0)),
        ("g 96 0", "45 1 24", DVec4::new(half, half, 0.0, 1.0)),
        ("g -96 0", "-45 1 24", DVec4::new(-half, -half, 0.0, 1.0)),
        ("96 48.0", "-90 1 -96", DVec4::new(0.0, 0.0, 1.0, 1.0)),
        ("g 10", "90 1 2.5", DVec4::new(1.0, 0.0, 0.0, 1.0)),
        ("g 96 0", "0 -0.4 0", DVec4::new(0.0, -1.0, 0.0, 0.4)),
        ("g 96 0", "-0.00 0.4 0", DVec4::new(0.0, -1.0, 0.0, 0.4)),
    ] {
        assert!(toward(gear, tier).abs_diff_eq(want, 1e-12), "{gear}, {tier}");
    }
}

#[test]
fn names_and_instructions_are_not_indices() {
    let design = text("g 96 0\na 40 1 3 n 12 9 n G 15 n\n 7 21\n 27 G Meet 1 2\n G and 3\na 0 1 96 n G");
    let rows = design.rows(1e-9);
    assert_eq!(rows[0].indices.iter().map(|index| index.round()).collect::<Vec<_>>(), [3.0, 9.0, 15.0, 21.0, 27.0]);
    assert_eq!([&rows[0].name, &rows[0].instruction, &rows[1].name], ["12", "Meet 1 2 and 3", "G"]);
}

#[test]
fn a_design_saved_another_way_reads_as_the_clean_one() {
    let utf16 = format!("\u{feff}{PINWHEEL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        PINWHEEL.replace('\n', "\r\n") + "\x1a",
        PINWHEEL.replace('\n', "\r"),
        format!("\u{feff}{PINWHEEL}"),
        PINWHEEL.replace('\n', " \n\n\t \n  "),
        PINWHEEL.replace(' ', "\t"),
        PINWHEEL.to_uppercase(),
        PINWHEEL.to_lowercase(),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let design = read(&bytes, "ASC").unwrap();
        assert_eq!((planes(&design), design.ior), (planes(&text(PINWHEEL)), Some(1.76)));
    }
    assert_eq!(
        read(&[PINWHEEL.as_bytes(), b"F 41\xb0 \x96 caf\xe9"].concat(), "asc").unwrap().footnotes,
        ["41° – café"]
    );
}

#[test]
fn a_malformed_line_is_reported_with_its_number() {
    for (clean, broken, words) in [
        ("a -42.0 0.66", "a -42,0 0.66", "line 7: the angle `-42,0` is not a number: write decimals with a point"),
        ("a -42.0", "a -142.0", "line 7: the angle -142.0 is not between"),
        ("0.66 5", "NaN 5", "line 8: the distance NaN"),
        ("27 65", "27 6S", "line 10: the index `6S`"),
        ("0.55 7 n B 27 65", "0.55", "line 10: the tier has no index"),
        ("a 38.0", "x 38.0", "line 9: a GemCad line starts with"),
        ("a 38.0", "38.0", "line 9: it looks like a tier that has lost its `a`"),
        ("g -96 0.0", "g 0 0", "line 2: the gear has no teeth"),
        ("g -96 0.0", "", "names no index gear"),
        ("I 1.76", "I 176", "line 4: the refractive index 176"),
    ] {
        let error = read(PINWHEEL.replace(clean, broken).replace('\n', "\r\n").as_bytes(), "asc").unwrap_err();
        assert!(format!("{error:#}").contains(words), "{error:#}");
    }
}

#[test]
fn the_three_formats_give_one_stone() {
    let want = text(PINWHEEL);
    let (gem, gcs) = (read(&gem_file(&want), "gem").unwrap(), read(gcs_file(&want).as_bytes(), "gcs").unwrap());
    for design in [&gem, &gcs] {
        assert_same_stone(design, &want);
        assert_eq!(
            (design.ior, design.tiers.iter().map(|tier| &*tier.name).collect::<String>()),
            (Some(1.76), "G12ABT".into())
        );
    }
    assert_eq!((gem.gear, &*gem.tiers[0].instruction), (Gear { teeth: -96.0, offset: 0.0 }, "Polish"));
    assert_eq!([&gem.titles[..], &gcs.titles[..]], [["Pinwheel"], ["Pin & wheel"]]);
    let error = read(gcs_file(&want).replacen("ny=\"", "ny=\"x", 1).as_bytes(), "gcs").unwrap_err();
    assert!(format!("{error:#}").starts_with("line 4: ny `x"), "{error:#}");
}

#[test]
fn a_damaged_file_gives_a_stone_or_an_error_and_never_a_panic() {
    let (clean, mut random) = (text(PINWHEEL), fastrand::Rng::with_seed(1));
    for (extension, whole) in
        [("asc", PINWHEEL.into()), ("gem", gem_file(&clean)), ("gcs", gcs_file(&clean).into_bytes())]
    {
        let mut refused = 0;
        for _ in 0..400 {
            let (mut bytes, place) = (whole.clone(), random.usize(..whole.len()));
            match random.u8(..4) {
                0 => bytes.truncate(place),
                1 => _ = bytes.remove(place),
                2 => bytes[place] = random.u8(..),
                _ => bytes[place] = *random.choice(b"0123456789-e. \n").unwrap(),
            }
            match read(&bytes, extension).and_then(|design| design.shape()) {
                Ok(shape) => assert!(shape.mesh.volume().is_normal()),
                Err(_) => refused += 1,
            }
        }
        assert!((40..400).contains(&refused), "{extension}: {refused} refused");
    }
}

#[test]
fn a_tier_that_cuts_nothing_is_found() {
    let design = text(&format!("{PINWHEEL}a 20 5 12 n Far\n"));
    let shape = design.shape().unwrap();
    assert_eq!(design.idle_tiers(&shape).map(|tier| &*tier.name).collect::<Vec<_>>(), ["Far"]);
}

#[test]
fn a_turned_mesh_gives_back_its_tiers_on_whole_indices() {
    let round = gemcube_model::cut::BuiltIn::named("round").unwrap().design(&Default::default()).unwrap();
    let (mesh, turn) = (round.shape().unwrap().mesh, glam::DQuat::from_scaled_axis([0.3, 1.1, -0.7].into()));
    let positions: Vec<_> = mesh.positions().iter().map(|point| turn * point.as_dvec3()).collect();
    let turned = gemcube_model::Shape::from_mesh("", gemcube_bake::GemMesh::new(&positions, mesh.triangles()).unwrap());
    let mut rows = Design::of_mesh(&turned).unwrap().rows(1e-9);
    assert_eq!(rows.len(), round.rows(1e-6).len());
    rows.retain(|row| row.angle.abs() < 89.0);
    assert!(rows.iter().flat_map(|row| &row.indices).all(|index| (index - index.round()).abs() < 1e-6), "{rows:?}");
}

#[test]
fn a_glued_gear_and_a_letter_after_the_tiers_change_no_facet() {
    assert_same_stone(&text(&PINWHEEL.replace("g -96", "g-96")), &text(PINWHEEL));
    let signed = text(&format!("{PINWHEEL}\nA fine cut for quartz.\nI polish the table last\n2 hours\n"));
    assert_same_stone(&signed, &text(PINWHEEL));
    assert_eq!((signed.ior, signed.notes.len()), (Some(1.76), 1));
    let interrupted = read(PINWHEEL.replace("a 38.0", "Now the crown\na 38.0").as_bytes(), "asc").unwrap_err();
    assert!(format!("{interrupted:#}").contains("line 9"), "{interrupted:#}");
}

#[test]
fn titles_are_read_in_utf_8_and_in_windows_1252() {
    const TITLE: &str = "Été à 42°";
    let asc = format!("H {TITLE}\n{PINWHEEL}");
    let gcs = gcs_file(&text(PINWHEEL)).replace("Pin &amp; wheel", TITLE);
    for (file, extension) in [(asc, "asc"), (gcs, "gcs")] {
        for encoding in [encoding_rs::UTF_8, encoding_rs::WINDOWS_1252] {
            assert_eq!(read(&encoding.encode(&file).0, extension).unwrap().titles[0], TITLE);
        }
    }
}

#[test]
fn a_gcs_of_corners_alone_gives_its_stone_its_colour_and_its_dispersion() {
    let mesh = text(PINWHEEL).shape().unwrap().mesh;
    let vertex = |corner: glam::Vec3| {
        let DVec3 { x, y, z } = z_up((mesh.centre() + mesh.radius() * corner.as_dvec3()).extend(0.0));
        format!("<vertex x='{x}' y='{y}' z='{z}'/>")
    };
    let facets: String =
        mesh.faces().map(|([a, b, c], _)| format!("<facet>{}</facet>", [c, b, a].map(vertex).concat())).collect();
    let render = "<render refractive_index='1.54' dispersion='0.03'><color r='0' g='1' b='0'/></render>";
    let file = format!("<GemCutStudio><tier>{facets}</tier>{render}</GemCutStudio>");
    let scene =
        crate::Subject::from_bytes("a.gcs", file.into(), &|_| None).unwrap().scene(&Default::default()).unwrap();
    assert!((scene.shapes[0].mesh.volume() / mesh.volume() - 1.0).abs() < 1e-3);
    let gem = scene.stones[0].material;
    assert_eq!((gem.dispersion, gem.absorption.coefficients().min_position()), (0.03, 1));
}

#[test]
fn an_index_alone_gives_no_colour() {
    for (ior, name) in [("1.54", Some("quartz")), ("1.76", None), ("2.42", Some("diamond"))] {
        let file = PINWHEEL.replace("I 1.76", &format!("I {ior}"));
        let scene =
            crate::Subject::from_bytes("a.asc", file.into(), &|_| None).unwrap().scene(&Default::default()).unwrap();
        assert_eq!(
            (scene.stones[0].material.name(), scene.stones[0].material.absorption.coefficients()),
            (name, glam::Vec3::ZERO)
        );
    }
}

#[test]
fn the_most_facets_may_all_meet_in_two_points() {
    let indices: String = (0..2000).map(|index| format!(" {index}")).collect();
    let mesh = text(&format!("g 2000 0\na 45 1{indices}\na -45 1{indices}\n")).shape().unwrap().mesh;
    assert!((mesh.volume() - 2.0 / 3.0 * std::f64::consts::PI * 8f64.sqrt()).abs() < 1e-3);
}
