//! An order is one file: it is an input, it moves with its model, and it knows that model.

use crate::TestDir;
use serde_json::Value;

const CHOICES: &str = "--part-gem centre=sapphire --part-carat centre=1.5 --metal platinum --finish satin";
const SMALL: &str = "--size 48x32 --samples 2 --surroundings none";

fn with_ring(name: &str) -> TestDir {
    TestDir::new().with("../../meshes/ring.glb", name)
}

fn centre(quote: &Value) -> (&str, f64) {
    let stone = &quote["stone_list"][0];
    (stone["gem"].as_str().unwrap(), (100.0 * stone["carats"].as_f64().unwrap()).round() / 100.0)
}

fn notes(quote: &Value) -> String {
    quote["notes"].to_string()
}

#[test]
fn an_order_is_an_input_of_every_job_and_flags_override_it() {
    let dir = with_ring("ring.glb");
    dir.succeed(&format!("export ring.glb {CHOICES} {SMALL} -o order.gemcube"));
    let picture = |input: &str| {
        dir.succeed(&format!("render {input} -o out.png"));
        dir.picture("out.png")
    };
    let wanted = picture(&format!("ring.glb {CHOICES} {SMALL}"));
    assert!(picture("order.gemcube") == wanted && picture("ring.glb --preset order.gemcube") == wanted);
    assert!(
        picture(&format!("order.gemcube --preset catalogue {SMALL}"))
            == picture(&format!("ring.glb --preset catalogue {CHOICES} {SMALL}")),
        "a preset shows the order's piece"
    );
    assert_eq!(centre(&dir.json("inspect order.gemcube")), ("sapphire", 1.5));
    assert_eq!(centre(&dir.json("inspect order.gemcube --gem ruby")), ("ruby", 1.5));
    dir.succeed("export order.gemcube -o {name}.glb");
    assert_eq!(centre(&dir.json("inspect order.glb")).1, 1.5);
}

#[test]
fn an_order_and_what_it_names_are_never_overwritten() {
    let dir = with_ring("ring.glb");
    dir.succeed("export ring.glb --gem ruby -o order.json");
    let before = [dir.read("ring.glb"), dir.read("order.json")];
    for line in ["order.json -o ring.glb", "order.json round -o ./{name}/../ring.glb", "order.json -o order.json"] {
        dir.run(&format!("export {line}")).assert_refused(1, &["is an input"]);
    }
    assert!(before == [dir.read("ring.glb"), dir.read("order.json")]);
}

#[test]
fn a_folder_of_orders_and_models_can_be_moved() {
    let dir = with_ring("shop/models/ring.glb");
    let orders = ["order.gemcube", "models/order.gemcube", "orders/order.gemcube"];
    for order in orders {
        dir.succeed(&format!("export shop/models/ring.glb {CHOICES} -o shop/{order}"));
    }
    std::fs::rename(dir.path("shop"), dir.path("moved")).unwrap();
    for order in orders {
        let quote = dir.json(&format!("inspect moved/{order}"));
        assert!(centre(&quote) == ("sapphire", 1.5) && !notes(&quote).contains("saved"), "{order}");
    }
    let from_windows = r#"{"version": 2, "model": "C:\\CAD\\ring.glb", "settings": {"stones": {"gem": "ruby"}}}"#;
    dir.write("moved/models/mailed.json", from_windows);
    assert_eq!(centre(&dir.json("inspect moved/models/mailed.json")).0, "ruby");
}

#[test]
fn an_order_knows_its_model_under_any_name_and_warns_of_a_change_or_of_another() {
    let dir = with_ring("ring.glb").with("lopsided.glb", "stone.glb");
    dir.succeed("export ring.glb --part-gem 0=ruby -o order.json");
    std::fs::rename(dir.path("ring.glb"), dir.path("renamed.glb")).unwrap();
    dir.run("inspect order.json").assert_refused(1, &["order.json", "ring.glb", "missing", "--preset"]);
    let renamed = dir.json("inspect renamed.glb --preset order.json");
    assert!(centre(&renamed).0 == "ruby" && !notes(&renamed).contains("saved"));

    let another = dir.json("inspect stone.glb --preset order.json");
    assert!(notes(&another).contains("saved with ring.glb, and this is another model") && centre(&another).0 != "ruby");
    dir.succeed("export renamed.glb --metal silver -o ring.glb");
    assert!(notes(&dir.json("inspect order.json")).contains("ring.glb has changed since order.json was saved"));
}

#[test]
fn a_change_to_a_side_file_is_a_change_to_the_model() {
    let dir = TestDir::new();
    dir.write(
        "gem.obj",
        "mtllib gem.mtl\nusemtl A\nv 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n",
    );
    dir.write("gem.mtl", "newmtl A\nNi 2.4\n");
    dir.succeed("export gem.obj -o order.json");
    dir.write("gem.mtl", "newmtl A\nNi 1.7\n");
    assert!(notes(&dir.json("inspect order.json")).contains("gem.mtl has changed"));
}

#[test]
fn a_bad_order_fails_alone_and_says_why() {
    let dir = TestDir::new();
    dir.succeed("export round --gem ruby -o good.json");
    dir.write("half.json", &dir.read("good.json")[..200]);
    dir.write("look.json", r#"{"version": 1, "settings": {}}"#);
    dir.run("export half.json look.json absent.json good.json -o {name}.glb")
        .assert_refused(1, &["half.json", "EOF", "look.json names no model", "no such file", "3 of 4"]);
    assert!(dir.path("good.glb").is_file());
}

#[test]
fn orders_of_every_version_open_by_themselves() {
    let dir = TestDir::new().with("presets/version-2.gemcube", "order.gemcube").with("lopsided.glb", "stone.glb");
    let quote = dir.json("inspect order.gemcube");
    assert!(centre(&quote) == ("sapphire", 1.5) && !notes(&quote).contains("saved"), "{quote}");
    dir.write("old.json", r#"{"version": 1, "model": "stone.glb", "settings": {"parts": {"part-gem": ["0=ruby"]}}}"#);
    assert_eq!(centre(&dir.json("inspect old.json")).0, "ruby");
}
