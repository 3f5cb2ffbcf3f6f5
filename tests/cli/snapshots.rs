//! A few small pictures, held to how they looked when someone last judged them. `UPDATE_SNAPSHOTS=1` takes new ones.

use crate::TestDir;
use gemcube_measure::compare::flip;
use std::path::Path;

const SNAPSHOTS: [(&str, &str); 6] = [
    ("diamond", "round"),
    ("ring", "ring --preset catalogue --metal rose-gold --gem sapphire --shadow 0.5 --surroundings none"),
    ("baked", "ring --view top --surroundings baked"),
    ("traced", "ring --view top"),
    ("included", "emerald --gem emerald --clarity i1 --fire spectral --env showroom --glints 1"),
    ("showpiece", "--preset pleochroic"),
];
/// The mean of FLIP. Adapters differ by less, and a tenth of a stop of exposure makes more.
const MAX_DIFFERENCE: f32 = 0.02;

#[test]
fn pictures_look_as_their_snapshots_do() {
    let dir = TestDir::new();
    for (name, flags) in SNAPSHOTS {
        let difference_with = |more: &str| {
            dir.succeed(&format!("render {flags} --size 96x96 --samples 8 -o new.png {more}"));
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/data/snapshots/{name}.png"));
            if more.is_empty() && std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
                std::fs::copy(dir.path("new.png"), &path).unwrap();
            }
            let map = flip(&dir.picture("new.png"), &image::open(path).unwrap().into_rgba8()).unwrap();
            map.iter().sum::<f32>() / map.len() as f32
        };
        let difference = difference_with("");
        assert!(difference < MAX_DIFFERENCE, "{name}: {difference}");
        assert!(name != "diamond" || difference_with("--exposure 0.1") > MAX_DIFFERENCE, "the measure is too lax");
    }
}
