//! The `<gem-viewer>` element as a shopper meets it, and the npm package as a developer does.

use crate::TestDir;
use gemcube_measure::bench::scenes::SCENES;
use serde_json::json;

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
fn a_shopper_can_scroll_turn_zoom_and_choose() {
    let dir = dir_with_a_ring();
    let quick = "--engine web --samples 1 --surroundings none --occlusion=false --background transparent";
    dir.succeed(&format!(
        "export ring.glb {quick} --size 200x200 {OFFERS} --title Our_{{name}} --alt Gold -o site/ring"
    ));
    dir.succeed(&format!("export ring.glb {quick} --size 320x180 --view top -o site/top"));
    dir.succeed(&format!("export round {quick} --size 64x64 -o site/stone"));
    dir.succeed(&format!("export round {quick} --size 64x64 --gem ruby -o site/ruby"));
    dir.succeed(&format!("export ring.glb --engine web --samples 1 --size 32x32 {OFFERS} -o site/whole"));
    let gems = "--part-gem centre=ruby --offer-gem diamond,sapphire:#ff88aa,sapphire:#ffa0c0,sapphire:#f8e050";
    let metals = "--offer-metal yellow-gold,#8899aa --offer-metal head=white-gold,platinum";
    dir.succeed(&format!("export ring.glb {quick} --size 32x32 {gems} {metals} -o site/named"));
    dir.write("variants.gltf", with_a_variant("Gold: rose"));
    dir.succeed(&format!("export variants.gltf {quick} --size 32x32 --offer-variants -o site/variants"));
    assert_eq!(dir.node("shop.js", "site"), json!({}));
}

#[test]
fn the_ring_of_200_stones_comes_in_2_mb() {
    let dir = TestDir::new();
    let scene = SCENES.iter().find(|scene| scene.0 == "200-stone-ring").unwrap().1().unwrap();
    dir.write("ring.glb", gemcube_export::models::gltf::glb(&scene, &Default::default()).unwrap());
    dir.succeed("export ring.glb --engine web --samples 2 --size 200x200 -o site");
    let cost = dir.node("cost.js", "site");
    println!("{cost}");
    assert!((200_000..=2_000_000).contains(&cost["bytes"].as_u64().unwrap()), "{cost}");
}

#[test]
fn an_offer_that_cannot_be_kept_is_refused() {
    let dir = dir_with_a_ring();
    let export = "export ring.glb --size 8x8 --samples 1 --surroundings none";
    dir.run(&format!("{export} --engine web -o site --offer-gem rubby")).assert_refused(2, &["--offer-gem", "rubby"]);
    dir.run(&format!("{export} --engine web -o site --offer-gem pearl")).assert_refused(1, &["pearl", "another shape"]);
    dir.run(&format!("{export} -o a.glb --title A")).assert_refused(2, &["--engine web"]);
    assert!(dir.names_in("site").is_empty());
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "it needs `scripts/setup.sh all`"]
fn firefox_and_webkit_draw_what_chromium_draws() {
    let dir = dir_with_a_ring();
    dir.succeed(&format!("export ring.glb --engine web --samples 4 --size 128x128 {OFFERS} -o site"));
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
    let covered = dir.node("package.js", "app");
    for page in ["element", "manual", "fiber"] {
        assert!(covered[page].as_f64().is_some_and(|share| (0.05..0.8).contains(&share)), "{covered}");
    }
}
