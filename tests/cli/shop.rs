//! The `<gem-viewer>` element as a shopper meets it, and the npm package as a developer does.

use crate::TestDir;
use gemcube_measure::bench::scenes::SCENES;
use serde_json::json;
use std::collections::BTreeSet;

const OFFERS: &str = "--offer-gem centre=diamond,ruby --offer-metal yellow-gold,platinum";

fn dir_with_a_ring() -> TestDir {
    TestDir::new().with("../../meshes/ring.glb", "ring.glb")
}

/// A triangle of metal, which is red in its one variant.
fn with_a_variant(name: &str) -> String {
    let variants = |own: serde_json::Value| json!({ "KHR_materials_variants": own });
    let primitive = json!({
        "attributes": { "POSITION": 0 }, "material": 0,
        "extensions": variants(json!({ "mappings": [{ "material": 1, "variants": [0] }] })),
    });
    let corners = "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";
    json!({
        "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": [primitive] }],
        "materials": [{}, { "pbrMetallicRoughness": { "baseColorFactor": [1, 0.5, 0.4, 1] } }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "buffers": [{ "byteLength": 36, "uri": corners }],
        "extensions": variants(json!({ "variants": [{ "name": name }] })),
    })
    .to_string()
}

#[test]
#[ignore = "it takes minutes"]
fn a_shopper_can_scroll_turn_zoom_and_choose() {
    let dir = dir_with_a_ring();
    let quick = "--engine web --samples 1 --surroundings none --occlusion=false --background transparent";
    dir.succeed(&format!(
        "export ring.glb {quick} --size 200x200 {OFFERS} --title Our_{{name}} --alt Gold -o site/ring"
    ));
    dir.succeed(&format!("export ring.glb {quick} --size 320x180 --view top -o site/top"));
    dir.succeed(&format!("export round {quick} --size 64x64 -o site/stone"));
    dir.succeed(&format!("export round {quick} --size 64x64 --gem ruby -o site/ruby"));
    dir.succeed(&format!(
        "export ring.glb --engine web --samples 1 --size 32x32 --surroundings baked {OFFERS} -o site/whole"
    ));
    let gems = "--part-gem centre=ruby --offer-gem diamond,sapphire:#ff88aa,sapphire:#ffa0c0,sapphire:#f8e050";
    let metals = "--offer-metal yellow-gold,#8899aa --offer-metal head=white-gold,platinum";
    dir.succeed(&format!("export ring.glb {quick} --size 32x32 {gems} {metals} -o site/named"));
    dir.write("variants.gltf", with_a_variant("Gold: rose"));
    dir.succeed(&format!(
        "export variants.gltf {quick} --size 32x32 --offer-variants --offer-metal #ffffff,platinum -o site/variants"
    ));
    assert_eq!(dir.node("shop.js", "site"), json!({}));
}

#[test]
fn a_still_picture_is_traced_in_small_turns_or_else_stays_baked() {
    let dir = TestDir::new();
    dir.succeed("export cube --engine web --samples 8 --size 32x32 --env probe -o site/stone");
    assert_eq!(dir.node("refining.js", "site"), json!({}));
}

#[test]
#[ignore = "it takes minutes"]
fn a_shopper_builds_the_ring_that_render_shows_at_the_price_that_inspect_gives() {
    let dir = dir_with_a_ring().with("../../examples/prices.toml", "prices.toml");
    let look = "ring.glb --size 240x240 --samples 1 --surroundings none --occlusion=false --background transparent";
    let offers = "--offer-cut round,oval --offer-carat 2 --offer-gem centre=diamond,ruby,pearl --offer-size US7 \
        --offer-metal yellow-gold,platinum --offer-engraving --sku R100 --prices prices.toml";
    let notes = dir.succeed(&format!("export {look} {offers} --engine web -o site/builder")).stderr;
    assert!(!notes.contains("no price"), "{notes}");
    assert_eq!(dir.node("builder.js", "site"), json!({}));

    let steps = "open cut:oval carat:2 gem:centre=ruby metal:platinum size:US7 engraving:Anna♥Tom gem:centre=pearl";
    let orders = dir.visit(&format!("site/builder 240x240 {steps}"))["orders"].take();
    let flags = "|--part-cut centre=oval|--part-carat centre=2|--part-gem centre=ruby|--metal platinum|--ring-size US7\
        |--engrave Anna♥Tom|--part-gem centre=pearl";
    let flags: Vec<&str> = flags.split('|').collect();
    for step in 0..flags.len() {
        // A pearl has no cut and no weight.
        let flags = flags[if step + 1 == flags.len() { 4 } else { 0 }..=step].join(" ");
        let price = &dir.json(&format!("inspect ring.glb {flags} --prices prices.toml"))["price"];
        assert!(price["total"].is_string(), "{flags}");
        assert_eq!(
            [&orders[step]["price"]["total"], &orders[step]["price"]["caveats"]],
            [&price["total"], &price["caveats"]],
            "{flags}"
        );
        // With one sample, many pixels lie on the other side of an edge.
        assert!(dir.linear_error(step, &format!("{look} {flags}")) < 0.06, "{flags}");
        std::fs::rename(dir.path("want.exr"), dir.path(&format!("{step}.exr"))).unwrap();
    }

    let ink = |[blank, engraved]: [Vec<f32>; 2]| -> Vec<bool> {
        blank.iter().zip(&engraved).step_by(4).map(|(blank, engraved)| *engraved < 0.25 * blank).collect()
    };
    let typed = ink([5, 6].map(|step| bytemuck::pod_collect_to_vec(&dir.read(&format!("{step}.f32")))));
    let cut = ink([5, 6].map(|step| image::open(dir.path(&format!("{step}.exr"))).unwrap().into_rgba32f().into_raw()));
    let count = |is_meant: fn((&bool, &bool)) -> bool| typed.iter().zip(&cut).filter(|&both| is_meant(both)).count();
    let (both, either) = (count(|(typed, cut)| typed & cut), count(|(typed, cut)| typed | cut));
    assert!(both > 30 && 2 * both > either, "the letters lie where they are cut: {both} of {either} pixels");

    let prices = dir.inflated("site/builder/prices.bin");
    let prices: serde_json::Value = serde_json::from_slice(&prices[4..]).unwrap();
    let keys = |object: &serde_json::Value| object.as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>();
    let told = [&prices, &prices["till"], &prices["tables"][""][""], &prices["tables"][""][""]["metal"][""]].map(keys);
    let told = told.map(|keys| Vec::from_iter(keys).join(" "));
    assert_eq!(told, ["engraving tables till", "addedTax currency tax", "gem metal", "amount doubts"]);
    assert_eq!(prices["tables"][""][""]["metal"][""]["amount"], 0, "no amount is a line of the quote");
}

#[test]
fn a_loose_cut_is_priced_at_its_shown_weight_and_a_later_export_leaves_no_price_behind() {
    let dir = TestDir::new().with("../../examples/prices.toml", "prices.toml");
    let export = "export oval --engine web --samples 1 --size 16x16 --env probe --surroundings none -o site";
    dir.succeed(&format!("{export} --offer-carat 1,2 --prices prices.toml"));
    let total = dir.json("inspect oval --part-carat centre=1 --prices prices.toml")["price"]["total"].take();
    assert!(total.is_string() && dir.visit("site 16x16 open")["orders"][0]["price"]["total"] == total);
    dir.write("site/mine.bin", "mine");
    dir.succeed(export);
    let left = dir.names_in("site");
    assert!(
        left.contains(&"mine.bin".into())
            && !left.iter().any(|name| name.starts_with("stage-") || name == "prices.bin")
    );
}

#[test]
fn the_ring_of_200_stones_comes_in_2_mb() {
    let dir = TestDir::new();
    let scene = SCENES.iter().find(|scene| scene.0 == "200-stone-ring").unwrap().1().unwrap();
    dir.write("ring.glb", gemcube_export::models::gltf::glb(&scene, &Default::default()).unwrap());
    dir.succeed("export ring.glb --engine web --samples 2 --size 200x200 -o site");
    let cost = dir.node("cost.js", "site");
    println!("{cost}");
    let files = dir.names_in("site");
    assert!(files.iter().map(|name| dir.read(&format!("site/{name}")).len()).sum::<usize>() <= 4_000_000);
    assert!((200_000..=2_000_000).contains(&cost["bytes"].as_u64().unwrap()), "{cost}");
}

#[test]
fn an_offer_that_cannot_be_kept_is_refused() {
    let dir = dir_with_a_ring();
    let export = "export ring.glb --size 8x8 --samples 1 --surroundings none";
    dir.run(&format!("{export} --engine web -o site --offer-gem rubby")).assert_refused(2, &["--offer-gem", "rubby"]);
    dir.run(&format!("{export} --engine web -o site --offer-size US6,huge"))
        .assert_refused(2, &["--offer-size", "huge"]);
    dir.run(&format!("{export} --engine web -o site --offer-cut round,ovul")).assert_refused(1, &["ovul"]);
    dir.run(&format!("{export} --engine web -o site --offer-engraving --engrave A")).assert_refused(1, &["blank"]);
    for (offers, cause) in [
        ("--offer-cut oval --offer-cut center=pear", "twice for one part"),
        ("--offer-carat 1,1.0", "two choices"),
        ("--offer-carat 1 --part-size center=7", "--part-carat"),
        ("--offer-cut oval --part-gem centre=pearl --offer-gem centre=pearl,ruby", "clear gem"),
    ] {
        dir.run(&format!("{export} --engine web -o site {offers}")).assert_refused(1, &[cause]);
    }
    let sizes = (0..100).map(|size| format!("{:.1}mm", 14.0 + f64::from(size) / 10.0)).collect::<Vec<_>>().join(",");
    dir.run(&format!("{export} --engine web -o site --offer-size {sizes} --offer-carat 1,2,3,4 --offer-cut oval,pear"))
        .assert_refused(1, &["different pieces", "1000"]);
    dir.run(&format!("{export} -o a.glb --title A")).assert_refused(2, &["--engine web"]);
    assert!(dir.names_in("site").is_empty());
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "it needs `scripts/setup.sh all`"]
fn firefox_and_webkit_draw_what_chromium_draws() {
    let dir = dir_with_a_ring();
    dir.succeed(&format!("export ring.glb --engine web --samples 16 --size 128x128 {OFFERS} -o site"));
    let errors = dir.node("other-browsers.js", "site");
    println!("{errors}");
    for browser in ["firefox", "webkit"] {
        assert!(errors[browser].as_f64().is_some_and(|error| error < 0.04), "{errors}");
    }
}

#[test]
#[ignore = "it installs Vite and React from npm"]
fn the_package_works_from_its_tarball_in_a_new_vite_project() {
    let dir = dir_with_a_ring();
    dir.succeed("export ring.glb --engine web --samples 1 --size 128x128 --surroundings none -o app/public/ring");
    dir.succeed("export round --engine web --with-model --samples 1 --size 128x128 -o app/public/diamond");
    let example = include_str!("../../engines/example/fifty-gems.js");
    dir.succeed(
        &example.lines().find_map(|line| line.strip_prefix("//   gemcube ")).unwrap().replace("public", "app/public"),
    );
    let covered = dir.node("package.js", "app");
    assert!(covered["fifty-gems"].as_f64() > Some(0.5), "{covered}");
    for page in ["element", "manual", "fiber", "babylon"] {
        assert!(covered[page].as_f64().is_some_and(|share| (0.05..0.8).contains(&share)), "{covered}");
    }
}
