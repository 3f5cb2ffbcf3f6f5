//! The table by which `selectors.js` finds the parts that a selector means.

use gemcube_model::{BAND, CENTER, CENTRE, HEAD, SIDES, Scene};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// The parts' names, and the parts that each number and each built-in selector, such as `centre`, matches.
pub fn parts(scene: &Scene) -> Value {
    let pieces = scene.pieces.iter().map(|piece| format!("piece{}", piece.number + 1));
    let words = [CENTRE, CENTER, SIDES, HEAD, BAND].map(String::from).into_iter().chain(pieces);
    json!({
        "names": scene.parts.iter().map(|part| part.name.to_lowercase()).collect::<Vec<_>>(),
        "byNumber": (0..scene.parts.len()).map(|number| scene.parts_matching(&number.to_string())).collect::<Vec<_>>(),
        "byWord": words.map(|word| (word.clone(), scene.parts_matching(&word))).collect::<BTreeMap<_, _>>(),
    })
}

#[test]
fn a_page_selects_the_parts_that_the_command_does() {
    use gemcube_core::{Settings, Subject, internal::SceneInternals};
    use std::{collections::BTreeSet, process::Command};
    let scene = super::Scenes::of(&Subject::open("ring").unwrap(), &Settings::default()).unwrap().parted;
    let scene = scene.model();
    let of_name = |name: &str| [name.to_uppercase(), format!(" {name} "), format!("{}*", &name[..2]), name[..2].into()];
    let typed = "centre,Center,sides,head,band,piece1,*,0,1-2,1 - 2,2-1,0-999,999,-,constructor".split(',');
    let typed: Vec<_> =
        typed.map(String::from).chain(scene.parts.iter().flat_map(|part| of_name(&part.name))).collect();

    let script = "import { selected } from './web/selectors.js'; import { partOf } from './web/picks.js';
        const [table, typed] = JSON.parse(process.argv[1]);
        const tried = (selector) => { try { return selected(table, selector); } catch { return null; } };
        console.log(JSON.stringify([typed.map(tried), partOf('gem', typed[1])]));";
    let arguments = ["--input-type=module", "--eval", script, &json!([parts(scene), typed]).to_string()];
    let output = Command::new("node").args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let (selected, spelling): (Vec<Option<BTreeSet<usize>>>, String) = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((selected.len(), &spelling[..]), (typed.len(), CENTRE));
    for (selector, selected) in typed.iter().zip(selected) {
        assert_eq!(selected, scene.select_parts(selector).ok().map(BTreeSet::from_iter), "{selector:?}");
    }
}
